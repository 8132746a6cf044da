/* Two GPUs in host memory, behind the stand-ins for CUDA and HIP. A stream puts its work off for as
 * long as the rules allow, so that a missing wait gives wrong data. Kernels go to a
 * processor (processor.h). Results are the codes that both vendors share. */
#ifndef MACHINE_H
#define MACHINE_H

#include "processor.h"
#include "stand_in.h"

/* The body of a driver's function. One that destroys does so even if it reports a failure. */
#define CALL(...) MACHINE_CALL(false, __VA_ARGS__)
#define DESTROYING_CALL(...) MACHINE_CALL(true, __VA_ARGS__)
#define MACHINE_CALL(always, ...)                                                                  \
    const int failure = machine_code(stand_in_enter(__func__));                                    \
    int code = 0;                                                                                  \
    if (!failure || (always)) {                                                                    \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    code = failure ? failure : stand_in_is_lost() ? machine_code(DEVICE_LOST) : code;              \
    stand_in_leave();                                                                              \
    return (RESULT)machine_note_result(code)

int machine_code(fault kind);
const char *machine_code_name(int code);
/* Keeps a failure as this thread's last error, as HIP does, and returns the code. */
int machine_note_result(int code);
int machine_take_last_error(void);

/* This thread's device, or -1. Objects may be used only while theirs is current. */
int *machine_current(void);
void **machine_context(void); /* this thread's too, where the driver has contexts */

void machine_name(char *name, int bytes, int device);
void machine_pci_address(char *address, int bytes, int device);
size_t machine_memory_bytes(int device);

int machine_allocate(void **memory, size_t bytes, bool is_pinned);
int machine_find(void **memory, size_t *bytes, const void *address);
void machine_free(void *memory, bool is_pinned);
int machine_allocate_on_host(void **memory, size_t bytes, unsigned flags);
void machine_free_on_host(void *memory);
int machine_register(void *start, size_t bytes);
void machine_unregister(void *start);
int machine_allocate_managed(void **memory, size_t bytes);
size_t machine_free_bytes(void);

/* The first device has none, so that both kinds of shared buffer are tried. */
static inline bool machine_has_managed_memory(int device) {
    return device > 0;
}

/* Here and below, `on` is a stream, and `handle` what the function is named for, or else a stream.
 */
void *machine_stream(bool is_non_blocking);
void *machine_stream_context(void *handle);
int machine_stream_device(void *handle);
void machine_destroy_stream(void *handle);
void machine_finish(void *handle);
int machine_query(void *handle);
void machine_wait(void *on, void *handle);

void *machine_event(bool has_time);
void machine_destroy_event(void *handle);
void machine_record(void *handle, void *on);
int machine_poll(void *handle);
void machine_await(void *handle);
float machine_elapsed(void *from, void *to);

typedef struct side {
    const void *start;
    size_t pitch;
    bool is_host;
} side;

void machine_copy(side to, side from, size_t width, size_t height, void *handle);
void machine_fill(void *to, uint32_t value, size_t value_bytes, size_t count, void *handle);

/* The second device reaches the first's memory, and not the other way round. */
int machine_can_reach(int device, int peer);
int machine_enable_peer(int peer);
void machine_copy_peer(void *to, int to_device, const void *from, int from_device, size_t bytes,
                       void *handle);

int machine_device_pointer(void **address, void *host);
/* Of memory or a semaphore, as exported.h has them. */
int machine_import(void **handle, int file, size_t bytes, bool is_timeline);
void *machine_map_import(void *handle, size_t bytes);
void machine_destroy_import(void *handle);
void machine_use_semaphore(void *handle, bool signals, uint64_t value, void *on);

void machine_begin_capture(void *handle);
void *machine_end_capture(void *handle);
void *machine_instantiate(void *graph);
void machine_destroy_graph(void *graph, bool is_executable);
void machine_launch_graph(void *executable, void *on);
void *const *machine_last_node(void *handle); /* that the stream has captured */
void machine_change_node(void *executable, void *node, void *function, launch_shape shape,
                         void **parameters);

int machine_module(void **handle, const void *image);
void machine_destroy_module(void *handle);
int machine_function(void **handle, void *in, const char *name);
int machine_variable(void **address, size_t *bytes, void *in, const char *name);
/* The groups that one compute unit holds, if it has `unit_bytes` of local memory. */
int machine_occupancy(void *handle, int group_size, size_t dynamic_bytes, int unit_bytes);
int machine_function_attribute(void *handle, int attribute);
void machine_allow_dynamic_local(void *handle, int bytes);
/* `local_bytes` is what a group may have in all, unless the function was allowed more. */
int machine_launch(void *handle, launch_shape shape, int local_bytes, void *on, void **parameters);

#endif
