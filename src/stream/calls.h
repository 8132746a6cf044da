/* The entry points and constants that CUDA and HIP share. Plain enough to include from C++. */
#ifndef CLC_STREAM_CALLS_H
#define CLC_STREAM_CALLS_H

#include <stddef.h>
#include <stdint.h>

enum {
    CLC_RESULT_INVALID_VALUE = 1,
    CLC_RESULT_OUT_OF_MEMORY = 2,
    CLC_RESULT_NO_DEVICE = 100,
    CLC_RESULT_INVALID_CONTEXT = 201,
    CLC_RESULT_NOT_FOUND = 500,
    CLC_RESULT_NOT_READY = 600,
    CLC_RESULT_ILLEGAL_ADDRESS = 700,
    CLC_RESULT_LAUNCH_OUT_OF_RESOURCES = 701,
    CLC_RESULT_LAUNCH_TIMEOUT = 702,
    CLC_RESULT_PEER_ALREADY_ENABLED = 704,
    CLC_RESULT_ASSERT = 710,
    CLC_RESULT_ALREADY_REGISTERED = 712,
    CLC_RESULT_LAUNCH_FAILED = 719,
    CLC_RESULT_TOO_MANY_TO_COOPERATE = 720,
    CLC_STREAM_NON_BLOCKING = 1,
    CLC_STREAM_PER_THREAD = 2, /* the last of the handles that stand for a default stream */
    CLC_EVENT_DISABLE_TIMING = 2,
    CLC_CAPTURE_RELAXED = 2,
    CLC_HOST_PORTABLE = 1, /* to allocate, and to register */
    CLC_HOST_MAPPED = 2,
    CLC_MANAGED_GLOBAL = 1,
    CLC_FUNCTION_MAX_THREADS = 0,
    CLC_FUNCTION_SHARED_BYTES = 1,
    CLC_FUNCTION_PRIVATE_BYTES = 3,
    CLC_FUNCTION_REGISTERS = 4,
    CLC_JIT_LOG = 5,
    CLC_JIT_LOG_BYTES = 6,
};

/* One native launch, laid out as the first version of CUDA_KERNEL_NODE_PARAMS. */
typedef struct clc_grid {
    void *function;
    unsigned groups[3], local[3], shared_bytes;
    void **parameters, **extra;
} clc_grid;

/* What both vendors take to import memory and semaphores. HIP's early structs lack the last room.
 * Each type of handle for Windows has the next number. */
enum { CLC_EXTERNAL_FD = 1, CLC_EXTERNAL_TIMELINE_FD = 9, CLC_EXTERNAL_DEDICATED = 1 };

typedef struct clc_external_handle {
    int type;
    union {
        intptr_t windows[2]; /* a handle, and a name */
        int file;
    };
} clc_external_handle;

typedef struct clc_external_memory {
    clc_external_handle handle;
    uint64_t bytes;
    unsigned flags, reserved[16];
} clc_external_memory;

typedef struct clc_external_part {
    uint64_t offset, bytes;
    unsigned flags, reserved[16];
} clc_external_part;

typedef struct clc_external_semaphore {
    clc_external_handle handle;
    unsigned flags, reserved[16];
} clc_external_semaphore;

/* For a signal or a wait. The rest is for other APIs' semaphores. */
typedef struct clc_semaphore_value {
    uint64_t value, rest[17];
} clc_semaphore_value;

typedef struct clc_stream_calls {
    int (*init)(unsigned flags);
    int (*driver_version)(int *version);
    int (*device_count)(int *count);
    int (*device_get)(int *device, int ordinal);
    int (*device_name)(char *name, int bytes, int device);
    int (*device_uuid)(void *uuid, int device);
    int (*device_pci_address)(char *address, int bytes, int device);
    int (*device_memory)(size_t *bytes, int device);
    int (*device_attribute)(int *value, int attribute, int device);

    int (*stream_create)(void **stream, unsigned flags);
    int (*stream_create_ranked)(void **stream, unsigned flags, int priority);
    int (*priority_range)(int *least, int *greatest);
    int (*can_access_peer)(int *can, int device, int peer);
    int (*stream_destroy)(void *stream);
    int (*stream_synchronize)(void *stream);
    int (*stream_query)(void *stream); /* may be NULL */
    int (*stream_wait)(void *stream, void *event, unsigned flags);

    int (*event_create)(void **event, unsigned flags);
    int (*event_destroy)(void *event);
    int (*event_record)(void *event, void *stream);
    int (*event_query)(void *event);
    int (*event_synchronize)(void *event);
    int (*event_elapsed)(float *ms, void *from, void *to);

    int (*allocate)(uintptr_t *address, size_t bytes);
    int (*deallocate)(uintptr_t address);
    int (*address_range)(uintptr_t *start, size_t *bytes, uintptr_t address);
    int (*host_allocate)(void **data, size_t bytes, unsigned flags);
    int (*host_deallocate)(void *data);
    int (*host_register)(void *data, size_t bytes, unsigned flags);
    int (*host_unregister)(void *data);
    int (*allocate_managed)(uintptr_t *address, size_t bytes, unsigned flags);
    int (*memory_info)(size_t *free_bytes, size_t *total_bytes);
    int (*copy_in)(uintptr_t to, const void *from, size_t bytes, void *stream);
    int (*copy_out)(void *to, uintptr_t from, size_t bytes, void *stream);
    int (*copy_within)(uintptr_t to, uintptr_t from, size_t bytes, void *stream);
    int (*set_8)(uintptr_t to, unsigned char value, size_t count, void *stream);
    int (*set_16)(uintptr_t to, unsigned short value, size_t count, void *stream);
    int (*set_32)(uintptr_t to, unsigned value, size_t count, void *stream);

    int (*capture_begin)(void *stream, int mode);
    int (*capture_end)(void *stream, void **graph);
    int (*graph_destroy)(void *graph);
    int (*graph_instantiate)(void **executable, void *graph, unsigned long long flags);
    int (*graph_launch)(void *executable, void *stream);
    int (*executable_destroy)(void *executable);
    /* These two may be NULL. The second takes the vendor's own description of a launch. */
    int (*capture_info)(void *stream, int *state, unsigned long long *id, void **graph,
                        void *const **last_nodes, size_t *last_count);
    int (*set_kernel_node)(void *executable, void *node, const void *launch);

    /* These eight may be NULL. */
    int (*host_address)(uintptr_t *address, void *host, unsigned flags);
    int (*import_memory)(void **import, const clc_external_memory *memory);
    int (*import_map)(uintptr_t *address, void *import, const clc_external_part *part);
    int (*import_destroy)(void *import);
    int (*import_semaphore)(void **semaphore, const clc_external_semaphore *description);
    int (*semaphore_wait)(void *const *semaphores, const clc_semaphore_value *values,
                          unsigned count, void *stream);
    int (*semaphore_signal)(void *const *semaphores, const clc_semaphore_value *values,
                            unsigned count, void *stream);
    int (*semaphore_destroy)(void *semaphore);

    int (*module_load)(void **module, const void *image);
    int (*module_unload)(void *module);
    int (*module_function)(void **function, void *module, const char *name);
    int (*function_attribute)(int *value, int attribute, void *function);
    int (*launch)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                  unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                  void *stream, void **parameters, void **extra);
    /* These four may be NULL. */
    int (*module_load_with)(void **module, const void *image, unsigned option_count, int *options,
                            void **values);
    int (*module_global)(uintptr_t *address, size_t *bytes, void *module, const char *name);
    int (*occupancy)(int *groups, void *function, int group_size, size_t shared_bytes);
    int (*launch_together)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                           unsigned block_x, unsigned block_y, unsigned block_z,
                           unsigned shared_bytes, void *stream, void **parameters);
} clc_stream_calls;

/* NVRTC and hiprtc. */
typedef struct clc_rtc_calls {
    const char *(*error_string)(int result);
    int (*create)(void **program, const char *source, const char *name, int header_count,
                  const char *const *headers, const char *const *header_names);
    int (*destroy)(void **program);
    int (*add_name)(void *program, const char *expression);
    int (*compile)(void *program, int option_count, const char *const *options);
    int (*lowered_name)(void *program, const char *expression, const char **name);
    int (*log_size)(void *program, size_t *bytes);
    int (*log)(void *program, char *log);
    int (*code_size)(void *program, size_t *bytes); /* of PTX or a code object */
    int (*code)(void *program, char *code);
} clc_rtc_calls;

enum { CLC_RTC_OUT_OF_MEMORY = 1 };

#endif
