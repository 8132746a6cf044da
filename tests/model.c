#include "model.h"

#include <clcuda/interop.h>
#include <unistd.h>

enum { QUEUES = 3, BUFFERS = 10, GRAPHS = 2, MOST_RECORDED = 5 };

/* The model of a buffer's memory. */
typedef struct {
    size_t references, last_queue;
    unsigned char bytes[];
} memory;

typedef struct {
    clcuda_buffer *buffer;
    memory *memory;
    size_t offset, bytes; /* in the memory */
} window;

typedef enum { FILL, COPY, MIX_IN, UPLOAD, RUNNING_SUM, SORT } command_kind;

typedef struct {
    command_kind kind;
    window to, from; /* `offset` and `bytes` are the command's own */
    unsigned char pattern[16];
    size_t pattern_bytes;
} command;

typedef struct {
    clcuda_graph *graph;
    command commands[MOST_RECORDED];
    size_t count;
} recording;

typedef struct {
    play *play;
    uint64_t state;
    clcuda_queue *queues[QUEUES];
    clcuda_queue *far; /* of another context */
    window windows[BUFFERS];
    recording recordings[GRAPHS];
} model;

static size_t below(model *m, size_t limit) {
    return limit ? split_mix(&m->state) % limit : 0;
}

static void *allocate(size_t bytes) {
    void *made = calloc(1, bytes + 1);
    if (!made)
        abort();
    return made;
}

static void randomise(model *m, unsigned char *bytes, size_t count) {
    uint64_t word = 0;
    for (size_t i = 0; i < count; i++)
        bytes[i] = (unsigned char)(word = i % 8 ? word >> 8 : split_mix(&m->state));
}

static memory *hold(memory *held) {
    held->references++;
    return held;
}

static void let_go(memory *held) {
    if (held && !--held->references)
        free(held);
}

static unsigned char *bytes_of(const window *w) {
    return w->memory->bytes + w->offset;
}

/* What a careful user does before another queue touches the same memory. */
static void hand_over(model *m, memory *touched, size_t to) {
    clcuda_queue *last = m->queues[touched->last_queue];
    if (touched->last_queue == to)
        return;
    touched->last_queue = to;
    CLCUDA_AUTO(event) done = NULL;
    const size_t way = below(m, 8);
    if (way == 0)
        clcuda_queue_finish(last);
    else if (!clcuda_queue_marker(last, &done) && way == 1)
        clcuda_event_wait(done);
    else
        clcuda_queue_wait(m->queues[to], done);
}

/* ---- Commands, which can be recorded ---- */

static bool overlap(const window *a, const window *b) {
    return a->memory == b->memory && a->offset < b->offset + b->bytes &&
           b->offset < a->offset + a->bytes;
}

static window part_of(model *m, const window *whole, size_t bytes, bool from_start) {
    const size_t at = from_start ? 0 : below(m, whole->bytes - bytes + 1);
    return (window){whole->buffer, whole->memory, whole->offset + at, bytes};
}

static command choose_command(model *m) {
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

static size_t offset_in_buffer(const window *w) {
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

static void issue(const model *m, const command *c, clcuda_queue *on) {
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

static void apply(const command *c) {
    unsigned char *to = bytes_of(&c->to);
    const unsigned char *from = bytes_of(&c->from);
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

static void prepare(model *m, const command *c, size_t on) {
    hand_over(m, c->to.memory, on);
    hand_over(m, c->from.memory, on);
    apply(c);
}

/* ---- Steps ---- */

static void run_command(model *m, size_t on) {
    const command c = choose_command(m);
    prepare(m, &c, on);
    issue(m, &c, m->queues[on]);
}

static void forget(recording *r) {
    clcuda_graph_release(r->graph);
    for (size_t i = 0; i < r->count; i++) {
        let_go(r->commands[i].to.memory);
        let_go(r->commands[i].from.memory);
    }
}

static void record(model *m, size_t on) {
    recording *r = &m->recordings[below(m, GRAPHS)];
    clcuda_queue *own = m->queues[on ? on : 1];
    forget(r);
    *r = (recording){.count = below(m, MOST_RECORDED + 1)};
    clcuda_queue_begin_recording(own);
    for (command *c = r->commands; c < r->commands + r->count; c++) {
        *c = choose_command(m);
        hold(c->to.memory);
        hold(c->from.memory);
        issue(m, c, own);
    }
    r->graph = clcuda_queue_end_recording(own);
}

static void replay(model *m, size_t on) {
    const recording *r = &m->recordings[below(m, GRAPHS)];
    for (size_t i = 0; i < r->count; i++)
        prepare(m, &r->commands[i], on);
    if (r->graph)
        clcuda_graph_launch(r->graph, m->queues[on], NULL);
}

/* Gives a recorded launch another scalar, and perhaps another source. */
static void change(model *m, size_t on) {
    (void)on;
    recording *r = &m->recordings[below(m, GRAPHS)];
    size_t launch = 0;
    for (command *c = r->commands; c < r->commands + r->count; launch += c++->kind == MIX_IN) {
        if (c->kind != MIX_IN || !below(m, 3))
            continue;
        c->pattern[0] = (unsigned char)below(m, 256);
        clcuda_graph_set_arg(r->graph, launch, 3, CLCUDA_ARG((uint32_t)c->pattern[0]));
        const window *from = &m->windows[below(m, BUFFERS)];
        if (from->offset % info->buffer_alignment || from->memory == c->to.memory ||
            from->bytes < c->to.bytes)
            continue;
        memory *earlier = c->from.memory;
        c->from = (window){from->buffer, hold(from->memory), from->offset, c->to.bytes};
        let_go(earlier);
        clcuda_graph_set_arg(r->graph, launch, 1, CLCUDA_ARG(from->buffer));
    }
}

/* Takes over the new window's references. The old buffer may still be at work. */
static void replace(window *old, window fresh) {
    clcuda_buffer_release(old->buffer);
    let_go(old->memory);
    *old = fresh;
}

/* Few sizes, so that the pool hands a block on as soon as it dares. */
static void create_in(model *m, window *slot, size_t on) {
    const size_t bytes = !below(m, 300) ? 4 << 20 : !below(m, 20) ? 100000 : below(m, 4) * 1000;
    memory *made = hold(allocate(sizeof *made + bytes));
    made->last_queue = on;
    randomise(m, made->bytes, bytes);
    replace(slot, (window){0});
    *slot = (window){below(m, 12) ? clcuda_buffer_create(context, bytes, 0)
                                  : clcuda_buffer_create_shared(context, bytes, 0),
                     made, 0, bytes};
    clcuda_buffer_write(slot->buffer, m->queues[on], 0, bytes, made->bytes);
}

static void create(model *m, size_t on) {
    create_in(m, &m->windows[below(m, BUFFERS)], on);
}

/* The buffer alone keeps its program alive. */
static void open_symbol(model *m, size_t on) {
    enum { BYTES = 1000 };
    if (below(m, 16) || !clcuda_device_has_feature(device, CLCUDA_FEATURE_SYMBOLS))
        return;
    CLCUDA_AUTO(program)
    program = clcuda_program_create(context, "global uchar v[1000] __attribute__((aligned(128)));"
                                             "kernel void k(void) { v[0]++; }");
    clcuda_program_build(program, OPTIONS("-cl-std=CL2.0"));
    window *slot = &m->windows[below(m, BUFFERS)];
    memory *made = hold(allocate(sizeof *made + BYTES));
    made->last_queue = on;
    replace(slot, (window){clcuda_program_open_symbol(program, "v"), made, 0, BYTES});
    clcuda_buffer_fill(slot->buffer, m->queues[on], 0, BYTES, "", 1);
}

static void import_memory(model *m, size_t on) {
    enum { BYTES = 2000 };
    if (below(m, 8) || !takes_exported_files())
        return;
    const int file = exported_file(BYTES, 0);
    window *slot = &m->windows[below(m, BUFFERS)];
    memory *made = hold(allocate(sizeof *made + BYTES));
    made->last_queue = on;
    replace(slot, (window){clcuda_buffer_import_vulkan(context, file, BYTES, 0), made, 0, BYTES});
    close(file);
    clcuda_buffer_begin_use(slot->buffer, m->queues[on], NULL);
}

static void view(model *m, size_t on) {
    (void)on;
    const window *whole = &m->windows[below(m, BUFFERS)];
    size_t at = below(m, whole->bytes + 1);
    at -= below(m, 2) ? at % info->buffer_alignment : 0;
    const size_t bytes = whole->bytes - at - below(m, (whole->bytes - at) / 2);
    replace(&m->windows[below(m, BUFFERS)],
            (window){clcuda_buffer_create_view(whole->buffer, at, bytes), hold(whole->memory),
                     whole->offset + at, bytes});
}

static void write_some(model *m, size_t on) {
    const window *whole = &m->windows[below(m, BUFFERS)];
    const window w = part_of(m, whole, below(m, whole->bytes + 1), false);
    hand_over(m, w.memory, on);
    randomise(m, bytes_of(&w), w.bytes);
    clcuda_buffer_write(w.buffer, m->queues[on], offset_in_buffer(&w), w.bytes, bytes_of(&w));
}

/* It looks at all that it maps, and changes half. */
static void map_some(model *m, size_t on) {
    const window *whole = &m->windows[below(m, BUFFERS)];
    const window w = part_of(m, whole, below(m, whole->bytes + 1), false);
    hand_over(m, w.memory, on);
    unsigned char *data = clcuda_buffer_map(w.buffer, m->queues[on], offset_in_buffer(&w), w.bytes,
                                            CLCUDA_MAP_READ | CLCUDA_MAP_WRITE);
    if (!data)
        return;
    if (memcmp(data, bytes_of(&w), w.bytes) != 0)
        snprintf(m->play->failure, sizeof m->play->failure, "a mapping differs from the model");
    randomise(m, bytes_of(&w), w.bytes / 2);
    memcpy(data, bytes_of(&w), w.bytes / 2);
    clcuda_buffer_unmap(w.buffer, m->queues[on], data, NULL);
}

static void compare(model *m, const window *w, size_t on) {
    unsigned char *got = allocate(w->bytes);
    CLCUDA_AUTO(event) done = NULL;
    hand_over(m, w->memory, on);
    if (below(m, 2))
        clcuda_buffer_read(w->buffer, m->queues[on], 0, w->bytes, got);
    else if (!clcuda_buffer_read_async(w->buffer, m->queues[on], 0, w->bytes, got, &done))
        clcuda_event_wait(done);
    if (memcmp(got, bytes_of(w), w->bytes) != 0)
        snprintf(m->play->failure, sizeof m->play->failure, "%zu bytes differ from the model",
                 w->bytes);
    m->play->bytes_compared += w->bytes;
    free(got);
}

static void read_one(model *m, size_t on) {
    compare(m, &m->windows[below(m, BUFFERS)], on);
}

static void do_nothing(void *user) {
    (void)user;
}

/* Commands pile up behind a host event, or behind a host call. */
static void hold_back(model *m, size_t on) {
    CLCUDA_AUTO(event) gate = clcuda_event_create(context);
    command commands[3];
    for (size_t i = 0; i < COUNT(commands); i++) {
        commands[i] = choose_command(m);
        prepare(m, &commands[i], on);
    }
    if (below(m, 2))
        clcuda_queue_wait(m->queues[on], gate);
    else
        clcuda_queue_call(m->queues[on], do_nothing, NULL, NULL);
    for (size_t i = 0; i < COUNT(commands); i++)
        issue(m, &commands[i], m->queues[on]);
}

/* A copy that goes by way of another context. */
static void go_abroad(model *m, size_t on) {
    const command c = choose_command(m);
    if (c.kind != COPY)
        return;
    prepare(m, &c, on);
    const size_t bytes = c.to.bytes;
    CLCUDA_AUTO(buffer) abroad = clcuda_buffer_create(clcuda_queue_context(m->far), bytes, 0);
    clcuda_buffer_copy_across(c.from.buffer, m->queues[on], offset_in_buffer(&c.from), bytes,
                              abroad, m->far, 0, NULL);
    clcuda_buffer_copy_across(abroad, m->far, 0, bytes, c.to.buffer, m->queues[on],
                              offset_in_buffer(&c.to), NULL);
}

/* These take longer than the other steps. */
static void involve_the_host(model *m, size_t on) {
    static void (*const steps[])(model *, size_t) = {map_some, hold_back, go_abroad};
    steps[below(m, COUNT(steps))](m, on);
}

static void overstep(model *m, size_t on) {
    const window *w = &m->windows[below(m, BUFFERS)];
    if (clcuda_buffer_fill_async(w->buffer, m->queues[on], w->bytes / 2, w->bytes + 1, "", 1,
                                 NULL) == CLCUDA_ERROR_OUT_OF_BOUNDS)
        clcuda_clear_error();
    else
        snprintf(m->play->failure, sizeof m->play->failure, "a fill past the end was not refused");
}

static void renew_queue(model *m, size_t on) {
    clcuda_queue **own = &m->queues[on ? on : 1];
    CLCUDA_AUTO(queue) old = *own;
    CLCUDA_AUTO(event) done = NULL;
    *own = clcuda_queue_create(context, (below(m, 2) ? CLCUDA_QUEUE_NO_TIMING : 0) |
                                            (below(m, 8) ? 0 : CLCUDA_QUEUE_SLEEP));
    clcuda_queue_marker(old, &done);
    clcuda_queue_wait(*own, done);
    if (!below(m, 8))
        clcuda_context_trim_pool(context);
}

static bool goes_well(const model *m) {
    return !*m->play->failure && !clcuda_last_error();
}

void *run_play(void *given) {
    static void (*const steps[])(model *, size_t) = {
        run_command, run_command, run_command, run_command,      run_command, run_command,
        run_command, run_command, create,      create,           create,      view,
        write_some,  read_one,    read_one,    record,           replay,      replay,
        overstep,    renew_queue, change,      involve_the_host, open_symbol, import_memory};
    play *p = given;
    model m = {p, p->seed, .queues = {clcuda_queue_retain(p->shared)}};
    m.far = clcuda_queue_create(p->far, 0);
    for (size_t i = 1; i < QUEUES; i++)
        m.queues[i] = clcuda_queue_create(context, 0);
    for (size_t i = 0; i < BUFFERS; i++)
        create_in(&m, &m.windows[i], 0);
    size_t step = 0;
    for (; step < p->steps && goes_well(&m); step++)
        steps[below(&m, COUNT(steps))](&m, below(&m, QUEUES));
    for (size_t i = 0; i < BUFFERS && goes_well(&m); i++)
        compare(&m, &m.windows[i], 0);
    const size_t said = strlen(p->failure);
    if (!goes_well(&m))
        snprintf(p->failure + said, sizeof p->failure - said, " (at step %zu) %.800s", step,
                 clcuda_last_error() ? clcuda_last_error()->message : "");
    clcuda_queue_release(m.far);
    for (size_t i = 0; i < QUEUES; i++)
        clcuda_queue_release(m.queues[i]);
    for (size_t i = 0; i < BUFFERS; i++)
        replace(&m.windows[i], (window){0});
    for (size_t i = 0; i < GRAPHS; i++)
        forget(&m.recordings[i]);
    return NULL;
}
