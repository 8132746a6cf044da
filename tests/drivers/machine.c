#include "machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NO_MEMORY = 2, NOT_FOUND = 500, NOT_READY = 600, ILLEGAL_ADDRESS = 700, UNKNOWN = 999 };

/* On HIP a thread starts with device 0, and on CUDA with none. */
enum { FIRST_DEVICE = STARTS_CURRENT ? 0 : -1 };

typedef struct stream stream;

/* A point in a stream's work. It keeps the stream's memory, though not the stream, alive. */
typedef struct {
    stream *on;
    size_t after;
} point;

typedef struct command {
    struct command *next;
    enum { COPY, FILL, MIX, OTHER_KERNEL, WAIT } kind;
    side to, from;
    size_t width, height;
    uint32_t value;
    point awaited;
} command;

/* A graph is a stream that is never run. */
struct stream {
    command *first, *last;
    size_t enqueued, done, references;
    bool captures;
};

typedef struct {
    point at;
    bool has_time, was_polled;
} event;

/* A function is the address of one of the two members. */
typedef struct {
    char mix, other;
} module;

int machine_code(fault kind) {
    static const int codes[] = {0, UNKNOWN, NO_MEMORY, ILLEGAL_ADDRESS};
    return codes[kind];
}

const char *machine_code_name(int code) {
    return code == NO_MEMORY         ? "out of memory"
           : code == ILLEGAL_ADDRESS ? "illegal address"
                                     : "some error";
}

int *machine_current(void) {
    static _Thread_local int current = FIRST_DEVICE;
    return &current;
}

__attribute__((destructor)) static void require_that_the_device_was_restored(void) {
    REQUIRE(*machine_current() == FIRST_DEVICE, "the thread's device was not restored");
}

/* After a failure the library may have been unable to make the device current. */
static void *use(void *handle, const char *kind) {
    REQUIRE(stand_in_find(handle, kind)->device == *machine_current() || stand_in_failed_call(),
            "the object's device is not current");
    return handle;
}

static void *make(const char *kind, size_t bytes) {
    REQUIRE(*machine_current() >= 0, "no device is current");
    void *made = NULL; /* aligned as the real drivers' memory is */
    REQUIRE(!posix_memalign(&made, 256, bytes), "the host is out of memory");
    return stand_in_track(memset(made, 0, bytes), kind, bytes, *machine_current());
}

void machine_name(char *name, int bytes, int device) {
    snprintf(name, (size_t)bytes, "%s %d", stand_in_text("STAND_IN_NAME", "Stand-in"), device);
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

static void let_go(stream *s) {
    if (!s || --s->references)
        return;
    for (command *c = s->first, *next; c; c = next) {
        next = c->next;
        free(c);
    }
    free(s);
}

static unsigned char *row_of(side s, size_t row, size_t width) {
    unsigned char *start = (unsigned char *)s.start + row * s.pitch;
    REQUIRE(s.is_host || stand_in_memory(start, width, "memory"), "an access is in no allocation");
    return start;
}

static void reach(point p);

static void run(const command *c) {
    if (c->kind == WAIT) {
        reach(c->awaited);
        let_go(c->awaited.on);
    }
    for (size_t row = 0; row < c->height; row++) {
        unsigned char *to = row_of(c->to, row, c->width);
        const unsigned char *from = c->kind == FILL ? NULL : row_of(c->from, row, c->width);
        if (c->kind == COPY)
            memcpy(to, from, c->width);
        for (size_t i = 0; c->kind != COPY && i < c->width; i++)
            to[i] = (unsigned char)(from ? to[i] * 3U + from[i] + c->value : c->value >> i % 4 * 8);
    }
}

static void reach(point p) {
    while (p.on && p.on->done < p.after) {
        command *c = p.on->first;
        p.on->first = c->next;
        run(c);
        free(c);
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
    stream *s = use(handle, "stream");
    REQUIRE(!s->captures, "a stream that captures is waited for");
    reach((point){s, s->enqueued});
}

/* ---- Memory ---- */

int machine_allocate(void **memory, size_t bytes, bool is_pinned) {
    size_t total = bytes;
    for (const record *r = stand_in_records(); r; r = r->next)
        total += r->device == *machine_current() ? r->bytes : 0;
    REQUIRE(bytes, "nothing is allocated");
    if (bytes > total || total > machine_memory_bytes(*machine_current()))
        return NO_MEMORY;
    *memory = make(is_pinned ? "pinned memory" : "memory", bytes);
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

/* As the real drivers do, this waits for the device. */
void machine_free(void *memory, bool is_pinned) {
    const char *kind = is_pinned ? "pinned memory" : "memory";
    for (const record *r = stand_in_records(); r; r = r->next)
        if (strcmp(r->kind, "stream") == 0 && !((stream *)r->handle)->captures)
            reach((point){r->handle, ((stream *)r->handle)->enqueued});
    stand_in_forget(use(memory, kind), kind);
    free(memory);
}

void machine_copy(side to, side from, size_t width, size_t height, void *handle) {
    stream *s = use(handle, "stream");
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
    enqueue(use(handle, "stream"), (command){.kind = FILL,
                                             .to.start = to,
                                             .width = count * value_bytes,
                                             .height = 1,
                                             .value = word});
}

/* ---- Streams and events ---- */

void *machine_stream(bool is_non_blocking) {
    REQUIRE(is_non_blocking, "a stream would wait for the null stream");
    return hold(make("stream", sizeof(stream))).on;
}

void machine_destroy_stream(void *handle) {
    if (!((stream *)use(handle, "stream"))->captures)
        machine_finish(handle);
    stand_in_forget(handle, "stream");
    let_go(handle);
}

void *machine_event(bool has_time) {
    event *e = make("event", sizeof *e);
    e->has_time = has_time;
    return e;
}

void machine_destroy_event(void *handle) {
    let_go(((event *)use(handle, "event"))->at.on);
    stand_in_forget(handle, "event");
    free(handle);
}

void machine_record(void *handle, void *on) {
    event *e = use(handle, "event");
    let_go(e->at.on);
    e->at = hold(use(on, "stream"));
}

void machine_wait(void *on, void *handle) {
    const event *e = use(handle, "event");
    REQUIRE(e->at.on, "an event that was never recorded is waited for");
    e->at.on->references++;
    enqueue(use(on, "stream"), (command){.kind = WAIT, .awaited = e->at});
}

int machine_poll(void *handle) {
    event *e = use(handle, "event");
    if (e->was_polled)
        reach(e->at);
    e->was_polled = true;
    return e->at.on->done < e->at.after ? NOT_READY : 0;
}

void machine_await(void *handle) {
    reach(((event *)use(handle, "event"))->at);
}

float machine_elapsed(void *from, void *to) {
    const event *ends[] = {use(from, "event"), use(to, "event")};
    for (size_t i = 0; i < 2; i++)
        REQUIRE(ends[i]->has_time && ends[i]->at.on->done >= ends[i]->at.after,
                "an event has no time");
    return from == to ? 0.0F : 1.5F;
}

/* ---- Graphs ---- */

static void *append_all(stream *to, const stream *from) {
    for (const command *c = from->first; c; c = c->next)
        enqueue(to, *c);
    return to;
}

void machine_begin_capture(void *handle) {
    machine_finish(handle);
    ((stream *)handle)->captures = true;
}

/* The library captures on a stream that serves nothing else, so the stream keeps what it has. */
void *machine_end_capture(void *handle) {
    return append_all(hold(make("graph", sizeof(stream))).on, use(handle, "stream"));
}

void *machine_instantiate(void *graph) {
    return append_all(hold(make("executable", sizeof(stream))).on, use(graph, "graph"));
}

void machine_destroy_graph(void *graph, bool is_executable) {
    const char *kind = is_executable ? "executable" : "graph";
    stand_in_forget(use(graph, kind), kind);
    let_go(graph);
}

void machine_launch_graph(void *executable, void *on) {
    append_all(use(on, "stream"), use(executable, "executable"));
}

/* ---- Kernels ---- */

void *machine_module(const void *image, int machine_type) {
    enum { MACHINE_AT = 18 };
    const unsigned char *elf = image;
    REQUIRE(memcmp(elf, "\177ELF", 4) == 0 ? elf[MACHINE_AT] == machine_type
                                           : strstr(image, ".version") != NULL,
            "the image is no code for this vendor");
    return make("module", sizeof(module));
}

void machine_destroy_module(void *handle) {
    stand_in_forget(use(handle, "module"), "module");
    free(handle);
}

void *machine_function(void *handle, const char *name) {
    module *m = use(handle, "module");
    return strcmp(name, "mix_in_cl") == 0 ? &m->mix : &m->other;
}

void machine_launch(void *function, size_t groups, size_t group_size, void *on, void **parameters) {
    const record *owner = stand_in_memory(function, 1, "module");
    REQUIRE(owner && owner->device == stand_in_find(on, "stream")->device,
            "the function's module is gone, or is another device's");
    REQUIRE(groups && group_size && group_size <= 1024, "the launch's sizes are impossible");
    command c = {.kind = OTHER_KERNEL};
    if (function == owner->handle) {
        const size_t count = *(const uint32_t *)parameters[2];
        c = (command){.kind = MIX,
                      .to.start = *(void **)parameters[0],
                      .from.start = *(void **)parameters[1],
                      .width = count < groups * group_size ? count : groups * group_size,
                      .height = 1,
                      .value = *(const uint32_t *)parameters[3]};
    }
    enqueue(on, c);
}
