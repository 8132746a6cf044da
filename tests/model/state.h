/* What a play knows of its handles, and of the bytes that they should hold. */
#ifndef MODEL_STATE_H
#define MODEL_STATE_H

#include "model.h"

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

size_t below(model *m, size_t limit);
void randomise(model *m, unsigned char *bytes, size_t count);

unsigned char *modelled_bytes(const window *w);
size_t offset_in_buffer(const window *w);
window part_of(model *m, const window *whole, size_t bytes, bool from_start);

command choose_command(model *m);
void issue_command(const model *m, const command *c, clcuda_queue *on);
/* Does to the model what issue_command does to the device. */
void apply_command(const command *c);

#endif
