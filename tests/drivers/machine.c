#include "machine_parts.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 256 }; /* of the real drivers' memory */

/* On HIP a thread starts with device 0, and on CUDA with none. */
enum { FIRST_DEVICE = IS_HIP ? 0 : -1 };

typedef struct stream stream;

/* A point in a stream's work. It keeps the stream's memory, though not the stream, alive. */
typedef struct {
    stream *on;
    size_t after;
} point;

typedef struct command {
    struct command *next;
    enum { COPY, FILL, LAUNCH, WAIT } kind;
    side to, from;
    size_t width, height;
    uint32_t value;
    point awaited;
    const loaded_kernel *kernel;
    launch_shape shape;
    void *arguments; /* an enqueued command owns them */
    size_t node;     /* of a launch that was captured; else 0 */
} command;

/* A graph is a stream that is never run. */
struct stream {
    command *first, *last;
    size_t enqueued, done, references;
    bool captures;
    void *context;
};

/* What a null handle means on each device. */
static stream default_streams[] = {{.references = 1}, {.references = 1}};

typedef struct {
    point at;
    bool has_time, was_polled;
} event;

int machine_code(fault kind) {
    static const int codes[] = {0, UNKNOWN, NO_MEMORY, ILLEGAL_ADDRESS};
    return codes[kind];
}

const char *machine_code_name(int code) {
    return code == NO_MEMORY         ? "out of memory"
           : code == ILLEGAL_ADDRESS ? "illegal address"
                                     : "some error";
}

static _Thread_local int last_error;

int machine_note_result(int code) {
    if (code && code != NOT_READY)
        last_error = code;
    return code;
}

int machine_take_last_error(void) {
    const int code = last_error;
    last_error = 0;
    return code;
}

int *machine_current(void) {
    static _Thread_local int current = FIRST_DEVICE;
    return &current;
}

void **machine_context(void) {
    static _Thread_local void *current;
    return &current;
}

__attribute__((destructor)) static void require_that_the_device_was_restored(void) {
    REQUIRE(*machine_current() == FIRST_DEVICE, "the thread's device was not restored");
}

/* After a failure the library may have been unable to make the device current. */
void *machine_use(void *handle, const char *kind) {
    REQUIRE(stand_in_find(handle, kind)->device == *machine_current() || stand_in_failed_call(),
            "the object's device is not current");
    return handle;
}

static stream *use_stream(void *handle) {
    if (handle)
        return machine_use(handle, "stream");
    REQUIRE(*machine_current() >= 0, "no device is current");
    return &default_streams[*machine_current()];
}

static void *allocate_aligned(size_t bytes) {
    void *memory = memalign(ALIGNMENT, bytes);
    REQUIRE(memory, "the host is out of memory");
    return memory;
}

static void *make_unset(const char *kind, size_t bytes) {
    REQUIRE(*machine_current() >= 0, "no device is current");
    return stand_in_track(allocate_aligned(bytes), kind, bytes, *machine_current());
}

void *machine_make(const char *kind, size_t bytes) {
    return memset(make_unset(kind, bytes), 0, bytes);
}

void machine_name(char *name, int bytes, int device) {
    snprintf(name, (size_t)bytes, "%s %d", stand_in_text("STAND_IN_NAME", processor_name), device);
}

void machine_pci_address(char *address, int bytes, int device) {
    snprintf(address, (size_t)bytes, "0000:C%d:00.0", device);
}

size_t machine_memory_bytes(int device) {
    return (size_t)(device + 1) << 30;
}

/* ---- Running ---- */

static point hold(stream *s) {
    s->references++;
    return (point){s, s->enqueued};
}

static void discard(command *c) {
    free(c->arguments);
    free(c);
}

static void let_go(stream *s) {
    if (!s || --s->references)
        return;
    for (command *c = s->first, *next; c; c = next) {
        next = c->next;
        discard(c);
    }
    free(s);
}

static unsigned char *row_of(side s, size_t row, size_t width) {
    unsigned char *start = (unsigned char *)s.start + row * s.pitch;
    REQUIRE(s.is_host || machine_can_address(start, width), "an access is in no allocation");
    return start;
}

static void reach(point p);

static void run(const command *c) {
    if (c->kind == WAIT) {
        reach(c->awaited);
        let_go(c->awaited.on);
    }
    if (c->kind == LAUNCH && !stand_in_is_lost() &&
        !processor_run(c->kernel, &c->shape, c->arguments))
        stand_in_lose_device();
    for (size_t row = 0; row < c->height; row++) {
        unsigned char *to = row_of(c->to, row, c->width);
        if (c->kind == COPY)
            memcpy(to, row_of(c->from, row, c->width), c->width);
        for (size_t i = 0; c->kind == FILL && i < c->width; i++)
            to[i] = (unsigned char)(c->value >> i % 4 * 8);
    }
}

static void reach(point p) {
    while (p.on && p.on->done < p.after) {
        command *c = p.on->first;
        p.on->first = c->next;
        run(c);
        discard(c);
        p.on->done++;
    }
}

static void enqueue(stream *s, command c) {
    command *copy = malloc(sizeof *copy);
    REQUIRE(copy, "the host is out of memory");
    *copy = c;
    copy->next = NULL;
    *(s->first ? &s->last->next : &s->first) = copy;
    s->last = copy;
    s->enqueued++;
}

void machine_finish(void *handle) {
    stream *s = use_stream(handle);
    REQUIRE(!s->captures, "a stream that captures is waited for");
    reach((point){s, s->enqueued});
}

int machine_query(void *handle) {
    const stream *s = use_stream(handle);
    REQUIRE(!s->captures, "a stream that captures is asked about");
    return s->done < s->enqueued ? NOT_READY : 0;
}

void machine_finish_all(void) {
    for (stream *s = default_streams; s < default_streams + 2; s++)
        reach((point){s, s->enqueued});
    for (const record *r = stand_in_records(); r; r = r->next)
        if (strcmp(r->kind, "stream") == 0 && !((stream *)r->handle)->captures)
            reach((point){r->handle, ((stream *)r->handle)->enqueued});
}

/* ---- Memory ---- */

int machine_allocate(void **memory, size_t bytes, bool is_pinned) {
    size_t total = bytes;
    for (const record *r = stand_in_records(); r; r = r->next)
        total += r->device == *machine_current() ? r->bytes : 0;
    REQUIRE(bytes, "nothing is allocated");
    if (bytes > total || total > machine_memory_bytes(*machine_current()))
        return NO_MEMORY;
    *memory = make_unset(is_pinned ? "pinned memory" : "memory", bytes);
    enum { POISON = 0xa5, MOST_POISON = 4 << 20 }; /* so that a read of unwritten memory shows */
    memset(*memory, POISON, bytes < MOST_POISON ? bytes : MOST_POISON);
    return 0;
}

int machine_find(void **memory, size_t *bytes, const void *address) {
    const record *found = stand_in_memory(address, 1, "memory");
    if (!found)
        return NOT_FOUND;
    *memory = found->handle;
    *bytes = found->bytes;
    return 0;
}

void machine_free(void *memory, bool is_pinned) {
    const char *kind = is_pinned ? "pinned memory" : "memory";
    machine_finish_all();
    stand_in_forget(machine_use(memory, kind), kind);
    if (!machine_is_imported(memory))
        free(memory);
}

void machine_copy(side to, side from, size_t width, size_t height, void *handle) {
    stream *s = use_stream(handle);
    const side *host = to.is_host ? &to : from.is_host ? &from : NULL;
    enqueue(s, (command){.kind = COPY, .to = to, .from = from, .width = width, .height = height});
    if (host && !stand_in_memory(host->start, width, "pinned memory"))
        machine_finish(s);
}

void machine_fill(void *to, uint32_t value, size_t value_bytes, size_t count, void *handle) {
    REQUIRE((uintptr_t)to % value_bytes == 0, "a fill is misaligned");
    const uint32_t word = value * (value_bytes == 1   ? 0x01010101U
                                   : value_bytes == 2 ? 0x00010001U
                                                      : 1);
    enqueue(use_stream(handle), (command){.kind = FILL,
                                          .to.start = to,
                                          .width = count * value_bytes,
                                          .height = 1,
                                          .value = word});
}

/* ---- Streams and events ---- */

void *machine_stream(bool is_non_blocking) {
    REQUIRE(is_non_blocking, "a stream would wait for the null stream");
    stream *s = hold(machine_make("stream", sizeof *s)).on;
    s->context = *machine_context();
    return s;
}

void *machine_stream_context(void *handle) {
    return handle ? ((stream *)stand_in_find(handle, "stream")->handle)->context
                  : *machine_context();
}

int machine_stream_device(void *handle) {
    return handle ? stand_in_find(handle, "stream")->device : *machine_current();
}

void machine_destroy_stream(void *handle) {
    if (!((stream *)machine_use(handle, "stream"))->captures)
        machine_finish(handle);
    stand_in_forget(handle, "stream");
    let_go(handle);
}

void *machine_event(bool has_time) {
    event *e = machine_make("event", sizeof *e);
    e->has_time = has_time;
    return e;
}

void machine_destroy_event(void *handle) {
    let_go(((event *)machine_use(handle, "event"))->at.on);
    stand_in_forget(handle, "event");
    free(handle);
}

void machine_record(void *handle, void *on) {
    event *e = machine_use(handle, "event");
    let_go(e->at.on);
    e->at = hold(use_stream(on));
}

/* The event may be any device's. */
void machine_wait(void *on, void *handle) {
    const event *e = stand_in_find(handle, "event")->handle;
    REQUIRE(e->at.on, "an event that was never recorded is waited for");
    e->at.on->references++;
    enqueue(use_stream(on), (command){.kind = WAIT, .awaited = e->at});
}

int machine_poll(void *handle) {
    event *e = machine_use(handle, "event");
    if (e->was_polled)
        reach(e->at);
    e->was_polled = true;
    return e->at.on->done < e->at.after ? NOT_READY : 0;
}

void machine_await(void *handle) {
    reach(((event *)machine_use(handle, "event"))->at);
}

float machine_elapsed(void *from, void *to) {
    const event *ends[] = {machine_use(from, "event"), machine_use(to, "event")};
    for (size_t i = 0; i < 2; i++)
        REQUIRE(ends[i]->has_time && ends[i]->at.on->done >= ends[i]->at.after,
                "an event has no time");
    /* Each command takes the same time, and so does getting from one stream to another. */
    const point start = ends[0]->at;
    const point end = ends[1]->at;
    return 1.5F * (start.on == end.on ? (float)end.after - (float)start.after : 1);
}

/* ---- Graphs ---- */

static void *pack(const loaded_kernel *kernel, const launch_shape *shape, void **parameters) {
    const size_t bytes = processor_needs(kernel).argument_bytes;
    void *arguments = memset(allocate_aligned(bytes), 0, bytes);
    processor_pack(kernel, shape, parameters, arguments);
    return arguments;
}

static void *append_all(stream *to, const stream *from) {
    for (const command *c = from->first; c; c = c->next) {
        command copy = *c;
        if (c->kind == LAUNCH) {
            const size_t bytes = processor_needs(c->kernel).argument_bytes;
            copy.arguments = memcpy(allocate_aligned(bytes), c->arguments, bytes);
        }
        enqueue(to, copy);
    }
    return to;
}

void machine_begin_capture(void *handle) {
    machine_finish(handle);
    ((stream *)handle)->captures = true;
}

/* The library captures on a stream that serves nothing else, so the stream keeps what it has. */
void *machine_end_capture(void *handle) {
    return append_all(hold(machine_make("graph", sizeof(stream))).on, use_stream(handle));
}

void *machine_instantiate(void *graph) {
    return append_all(hold(machine_make("executable", sizeof(stream))).on,
                      machine_use(graph, "graph"));
}

void machine_destroy_graph(void *graph, bool is_executable) {
    const char *kind = is_executable ? "executable" : "graph";
    stand_in_forget(machine_use(graph, kind), kind);
    let_go(graph);
}

void machine_launch_graph(void *executable, void *on) {
    append_all(use_stream(on), machine_use(executable, "executable"));
}

void *const *machine_last_node(void *handle) {
    static size_t nodes;
    stream *s = use_stream(handle);
    REQUIRE(s->captures && s->last, "nothing has been captured");
    s->last->node = ++nodes;
    return (void *const *)&s->last->node;
}

static command *find_node(const stream *graph, const void *node) {
    command *c = graph->first;
    while (c && c->node != (size_t)node)
        c = c->next;
    return c;
}

void machine_change_node(void *executable, void *node, void *function, launch_shape shape,
                         void **parameters) {
    bool is_alive = false;
    for (const record *r = stand_in_records(); r && !is_alive; r = r->next)
        is_alive = strcmp(r->kind, "graph") == 0 && find_node(r->handle, node);
    REQUIRE(is_alive, "the node's graph is gone");
    command *c = find_node(machine_use(executable, "executable"), node);
    REQUIRE(c && c->kind == LAUNCH, "the node is none of this graph's launches");
    c->kernel = machine_kernel_of(function);
    c->shape = shape;
    free(c->arguments);
    c->arguments = pack(c->kernel, &shape, parameters);
}

/* ---- Launches ---- */

void machine_enqueue_launch(void *on, const loaded_kernel *kernel, launch_shape shape,
                            void **parameters) {
    REQUIRE(!shape.is_cooperative || !use_stream(on)->captures, "a cooperative launch is captured");
    void *arguments = pack(kernel, &shape, parameters);
    enqueue(on ? on : use_stream(NULL),
            (command){.kind = LAUNCH, .kernel = kernel, .shape = shape, .arguments = arguments});
}
