/* The commands that can be recorded, on the device and on the model. */
#include "state.h"

#include <clcuda/interop.h>

size_t below(model *m, size_t limit) {
    return limit ? split_mix(&m->state) % limit : 0;
}

void randomise(model *m, unsigned char *bytes, size_t count) {
    uint64_t word = 0;
    for (size_t i = 0; i < count; i++)
        bytes[i] = (unsigned char)(word = i % 8 ? word >> 8 : split_mix(&m->state));
}

unsigned char *modelled_bytes(const window *w) {
    return w->memory->bytes + w->offset;
}

static bool overlap(const window *a, const window *b) {
    return a->memory == b->memory && a->offset < b->offset + b->bytes &&
           b->offset < a->offset + a->bytes;
}

window part_of(model *m, const window *whole, size_t bytes, bool from_start) {
    const size_t at = from_start ? 0 : below(m, whole->bytes - bytes + 1);
    return (window){whole->buffer, whole->memory, whole->offset + at, bytes};
}

command choose_command(model *m) {
    const window *to = &m->windows[below(m, BUFFERS)];
    const window *from = &m->windows[below(m, BUFFERS)];
    command c = {.kind = (command_kind)below(
                     m, m->play->runs_only_mix_in || below(m, 4) ? RUNNING_SUM : SORT + 1),
                 .pattern_bytes = (size_t)1 << below(m, 5)};
    randomise(m, c.pattern, sizeof c.pattern);
    if (c.kind == MIX_IN && to->memory == from->memory)
        c.kind = COPY;
    if (c.kind != COPY && c.kind != MIX_IN)
        from = to;
    size_t bytes = below(m, (to->bytes < from->bytes ? to->bytes : from->bytes) + 1);
    if (c.kind == FILL)
        bytes -= bytes % c.pattern_bytes;
    c.to = part_of(m, to, bytes, c.kind >= MIX_IN && c.kind != UPLOAD);
    c.from = part_of(m, from, bytes, c.kind >= MIX_IN);
    if (c.kind == COPY && overlap(&c.to, &c.from))
        c.to.bytes = c.from.bytes = 0;
    return c;
}

size_t offset_in_buffer(const window *w) {
    size_t start = 0;
    clcuda_buffer_root(w->buffer, &start);
    return w->offset - start;
}

/* Its host buffer is released while the transfer is still to come. */
static void upload(const command *c, clcuda_queue *on) {
    CLCUDA_AUTO(host_buffer) pinned = clcuda_host_buffer_create(context, c->to.bytes);
    unsigned char *data = clcuda_host_buffer_data(pinned);
    for (size_t i = 0; data && i < c->to.bytes; i++)
        data[i] = c->pattern[i % 13];
    clcuda_buffer_write_async(c->to.buffer, on, offset_in_buffer(&c->to), c->to.bytes, data, NULL);
}

/* One group can cooperate on every stand-in, and an odd scalar takes the kernel of native code. */
static void mix(const model *m, const command *c, clcuda_queue *on) {
    const size_t bytes = c->to.bytes;
    clcuda_range range = clcuda_cover(clcuda_range_1d(bytes, 32));
    if (bytes <= 32 && clcuda_device_has_feature(device, CLCUDA_FEATURE_COOPERATIVE_LAUNCH))
        range = clcuda_cooperative(range);
    /* On OpenCL that needs aligned views, which a graph's changes may not be. Queue 0 records none.
     */
    const bool is_aligned = (c->to.offset | c->from.offset) % info->buffer_alignment == 0;
    const bool may_be_native =
        info->backend != CLCUDA_BACKEND_OPENCL || (is_aligned && on == m->queues[0]);
    CLCUDA_LAUNCH(may_be_native && c->pattern[0] % 2 ? m->play->native_mix_in : m->play->mix_in, on,
                  range, c->to.buffer, c->from.buffer, (uint32_t)bytes, (uint32_t)c->pattern[0]);
}

/* The image is released while its copies are still to come, and some are moved before that. */
static void copy_through_an_image(const command *c, clcuda_queue *on) {
    CLCUDA_AUTO(image)
    image = clcuda_image_create_1d(context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT8,
                                   c->to.bytes / 4, 0);
    clcuda_image_fill_async(image, on, NULL, c->pattern, 4, NULL);
    clcuda_image_copy_from_buffer_async(image, on, NULL, c->from.buffer, offset_in_buffer(&c->from),
                                        NULL);
    if (c->pattern[1] % 4 == 0)
        clcuda_image_native(image);
    clcuda_image_copy_to_buffer_async(image, on, NULL, c->to.buffer, offset_in_buffer(&c->to),
                                      NULL);
}

static bool suits_an_image(size_t bytes) {
    return bytes && bytes % 4 == 0 && bytes / 4 <= info->max_image_2d[0] && !is_rusticl();
}

void issue_command(const model *m, const command *c, clcuda_queue *on) {
    clcuda_buffer *to = c->to.buffer;
    const size_t at = offset_in_buffer(&c->to);
    const size_t bytes = c->to.bytes;
    if (c->kind == FILL)
        clcuda_buffer_fill_async(to, on, at, bytes, c->pattern, c->pattern_bytes, NULL);
    else if (c->kind == COPY && c->pattern[0] % 2 && suits_an_image(bytes))
        copy_through_an_image(c, on);
    else if (c->kind == COPY)
        clcuda_buffer_copy_async(c->from.buffer, on, offset_in_buffer(&c->from), bytes, to, at,
                                 NULL);
    else if (c->kind == MIX_IN)
        mix(m, c, on);
    else if (c->kind == UPLOAD)
        upload(c, on);
    else if (c->kind == RUNNING_SUM)
        clcuda_scan_inclusive(on, to, to, bytes, CLCUDA_UINT8, CLCUDA_SUM, NULL);
    else
        clcuda_sort_keys(on, to, bytes, CLCUDA_UINT8, 0, NULL);
}

void apply_command(const command *c) {
    unsigned char *to = modelled_bytes(&c->to);
    const unsigned char *from = modelled_bytes(&c->from);
    size_t counts[256] = {0};
    for (size_t i = 0; i < c->to.bytes; i++) {
        counts[to[i]]++;
        to[i] = c->kind == FILL          ? c->pattern[i % c->pattern_bytes]
                : c->kind == COPY        ? from[i]
                : c->kind == MIX_IN      ? (unsigned char)(to[i] * 3 + from[i] + c->pattern[0])
                : c->kind == UPLOAD      ? c->pattern[i % 13]
                : c->kind == RUNNING_SUM ? (unsigned char)(to[i] + (i ? to[i - 1] : 0))
                                         : 0;
    }
    for (int value = 0; c->kind == SORT && value < 256; to += counts[value++])
        memset(to, value, counts[value]);
}
