/* The steps of a play, and who may touch what when. */
#include "state.h"

#include <clcuda/interop.h>
#include <unistd.h>

static void *allocate(size_t bytes) {
    void *made = calloc(1, bytes + 1);
    if (!made)
        abort();
    return made;
}

static memory *hold(memory *held) {
    held->references++;
    return held;
}

static void let_go(memory *held) {
    if (held && !--held->references)
        free(held);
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

static void prepare(model *m, const command *c, size_t on) {
    hand_over(m, c->to.memory, on);
    hand_over(m, c->from.memory, on);
    apply_command(c);
}

static void run_command(model *m, size_t on) {
    const command c = choose_command(m);
    prepare(m, &c, on);
    issue_command(m, &c, m->queues[on]);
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
        issue_command(m, c, own);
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

/* Part of any buffer, ready for that queue. */
static window take_some(model *m, size_t on) {
    const window *whole = &m->windows[below(m, BUFFERS)];
    const window w = part_of(m, whole, below(m, whole->bytes + 1), false);
    hand_over(m, w.memory, on);
    return w;
}

static void write_some(model *m, size_t on) {
    const window w = take_some(m, on);
    randomise(m, modelled_bytes(&w), w.bytes);
    clcuda_buffer_write(w.buffer, m->queues[on], offset_in_buffer(&w), w.bytes, modelled_bytes(&w));
}

/* It looks at all that it maps, and changes half. */
static void map_some(model *m, size_t on) {
    const window w = take_some(m, on);
    unsigned char *data = clcuda_buffer_map(w.buffer, m->queues[on], offset_in_buffer(&w), w.bytes,
                                            CLCUDA_MAP_READ | CLCUDA_MAP_WRITE);
    if (!data)
        return;
    if (memcmp(data, modelled_bytes(&w), w.bytes) != 0)
        snprintf(m->play->failure, sizeof m->play->failure, "a mapping differs from the model");
    randomise(m, modelled_bytes(&w), w.bytes / 2);
    memcpy(data, modelled_bytes(&w), w.bytes / 2);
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
    if (memcmp(got, modelled_bytes(w), w->bytes) != 0)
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
        issue_command(m, &commands[i], m->queues[on]);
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

/* One queue takes over from another by way of a queue of another context. */
static void wait_abroad(model *m, size_t on) {
    memory *touched = m->windows[below(m, BUFFERS)].memory;
    CLCUDA_AUTO(event) done = NULL;
    CLCUDA_AUTO(event) seen = NULL;
    clcuda_queue_marker(m->queues[touched->last_queue], &done);
    clcuda_queue_wait_across(m->far, done);
    clcuda_queue_marker(m->far, &seen);
    clcuda_queue_wait_across(m->queues[on], seen);
    touched->last_queue = on;
}

/* Releasing the wrapper must wait for the write, since its memory is spoilt at once. */
static void write_from_wrapped_memory(model *m, size_t on) {
    /* It would not wait behind another thread's host event, which comes by the shared queue. */
    on = on ? on : 1;
    const window w = take_some(m, on);
    clcuda_queue_finish(m->queues[on]);
    randomise(m, modelled_bytes(&w), w.bytes);
    unsigned char *own = memcpy(allocate(w.bytes), modelled_bytes(&w), w.bytes);
    clcuda_host_buffer *wrapper = clcuda_host_buffer_wrap(context, own, w.bytes);
    clcuda_buffer_write_async(w.buffer, m->queues[on], offset_in_buffer(&w), w.bytes, own, NULL);
    clcuda_host_buffer_release(wrapper);
    randomise(m, own, w.bytes);
    free(own);
}

/* Four bytes go through a texture object, whose image is released before the kernel has run. */
static void copy_through_a_texture(model *m, size_t on) {
    command c = {.kind = COPY};
    const window *to = &m->windows[below(m, BUFFERS)];
    const window *from = &m->windows[below(m, BUFFERS)];
    if (!m->play->fetch || to->memory == from->memory || to->bytes < 4 || from->bytes < 4)
        return;
    c.to = part_of(m, to, 4, true);
    c.from = part_of(m, from, 4, false);
    prepare(m, &c, on);
    CLCUDA_AUTO(image)
    image = clcuda_image_create_2d(context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT8, 1, 1, 0);
    clcuda_image_copy_from_buffer_async(image, m->queues[on], NULL, c.from.buffer,
                                        offset_in_buffer(&c.from), NULL);
    CLCUDA_LAUNCH(m->play->fetch, m->queues[on], clcuda_range_1d(1, 1),
                  clcuda_arg_texture(image, 0), c.to.buffer);
}

/* These take longer than the other steps. */
static void take_a_detour(model *m, size_t on) {
    static void (*const steps[])(model *, size_t) = {map_some,
                                                     hold_back,
                                                     go_abroad,
                                                     wait_abroad,
                                                     write_from_wrapped_memory,
                                                     copy_through_a_texture};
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
        run_command, run_command, run_command, run_command,   run_command, run_command,
        run_command, run_command, create,      create,        create,      view,
        write_some,  read_one,    read_one,    record,        replay,      replay,
        overstep,    renew_queue, change,      take_a_detour, open_symbol, import_memory};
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
