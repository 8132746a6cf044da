/* What the files of the shared CUDA and HIP code call in each other. */
#ifndef CLC_STREAM_H
#define CLC_STREAM_H

#include "stream/driver.h"

struct clc_stream_queue;

/* Takes each native launch in the driver's place, and returns the driver's code. */
typedef struct clc_diversion {
    int (*take)(const struct clc_stream_queue *queue, const clc_grid *grid);
    void *state;
} clc_diversion;

typedef struct clc_stream_queue {
    const clc_stream_context *context;
    void *stream;
    bool timing, is_borrowed;
    bool launches_anywhere;         /* as in driver.h, unless it is a default stream */
    const clc_diversion *diversion; /* NULL, unless it stands for a graph */
} clc_stream_queue;

/* Such a handle means the stream of whichever context is current. */
static inline bool clc_is_default_stream(const void *stream) {
    return (uintptr_t)stream <= CLC_STREAM_PER_THREAD;
}

static inline clc_located clc_stream_located(const clc_stream_context *context, uintptr_t address) {
    const size_t offset = address % context->spec->info.buffer_alignment;
    return (clc_located){address - offset, offset, CLCUDA_BUFFER_READ_WRITE};
}

static inline clcuda_status clc_stream_check(const clc_stream_driver *driver, int code,
                                             const char *action) {
    if (!code)
        return CLCUDA_OK;
    const clcuda_status status = driver->fail(code, action);
    return status ? status : CLCUDA_ERROR_DRIVER; /* never OK; this tells the analyser so */
}

/* Sets `code` to the result of `expression`, evaluated with the context current. */
#define CLC_IN_CONTEXT(context, code, expression)                                                  \
    do {                                                                                           \
        clc_activation activation_;                                                                \
        (code) = (context)->driver->enter(context, &activation_);                                  \
        if (!(code)) {                                                                             \
            (code) = (expression);                                                                 \
            (context)->driver->leave(&activation_);                                                \
        }                                                                                          \
    } while (0)

/* The same for destroying, where a failure leaves nothing to do. It is tried even if the context
 * cannot be made current: most such calls need none, and the object would leak. */
#define CLC_DESTROY_IN_CONTEXT(context, expression)                                                \
    do {                                                                                           \
        clc_activation activation_;                                                                \
        const bool entered_ = !(context)->driver->enter(context, &activation_);                    \
        (void)(expression);                                                                        \
        if (entered_)                                                                              \
            (context)->driver->leave(&activation_);                                                \
    } while (0)

/* command.c */
clcuda_status clc_stream_submit(void *native, const clc_command *commands, size_t count,
                                clc_native_event *event);
/* Needs the context current, and returns the driver's code. */
int clc_stream_enqueue(const clc_stream_queue *queue, const clc_command *command);
void clc_stream_event_destroy(void *native, const clc_native_event *event);
/* Needs the context current, and returns the driver's code. */
int clc_stream_copy(const clc_stream_queue *queue, const clc_copy *copy);

/* image_copy.c. Likewise. */
int clc_stream_copy_image(const clc_stream_queue *queue, const clc_image_copy *given);

/* texture.c */
/* Succeeds with 0 in `*memory` if the image is not for the texture units. */
clcuda_status clc_stream_texture_create(const clc_stream_context *context,
                                        const clcuda_image_info *image, clc_memory *memory);
void clc_stream_texture_destroy(const clc_stream_context *context, clc_memory memory);
void *clc_stream_array(clc_memory memory); /* NULL for plain memory */
void clc_stream_image_describe(clc_memory memory, clc_image_parameter *parameter);
clcuda_status clc_stream_image_texture(void *native, clc_memory memory, unsigned sampler,
                                       const uint64_t **object);

/* foreign.c */
clcuda_status clc_stream_admit_context(clc_stream_context *context, const clc_foreign *foreign);
clcuda_status clc_stream_admit_queue(const clc_stream_context *context, void *stream);
clcuda_status clc_stream_locate(void *native, const clc_foreign *foreign, size_t bytes,
                                clc_located *located);

/* graph.c */
clcuda_status clc_stream_graph_create(void *native, const clc_command *commands, size_t count,
                                      void **result);
clcuda_status clc_stream_graph_change(void *native, void *handle, size_t position,
                                      const clc_command *command);
void clc_stream_graph_destroy(void *native, void *handle);
void *clc_stream_graph_handle(const void *graph);

/* host_memory.c */
void clc_stream_fill_host_memory(clc_backend *backend);
/* import.c */
void clc_stream_offer_imports(const clc_stream_calls *calls, clcuda_device_info *info);
clcuda_status clc_stream_import_open(void *native, clc_import *import);
void clc_stream_import_close(void *native, const clc_import *import);
/* Needs the context current, and returns the driver's code. */
int clc_stream_hand_over(const clc_stream_queue *queue, const clc_handover *handover);

/* module.c */
clcuda_status clc_stream_module_open(void *native, const clc_device_spec *device, clc_code *code,
                                     void **module);
clcuda_status clc_stream_module_variable(void *native, void *module, const char *symbol,
                                         clc_located *located, size_t *bytes);

/* peer.c */
bool clc_stream_reach_peer(void *native, void *other);
/* Needs the context current, and returns the driver's code. */
int clc_stream_copy_peer(const clc_stream_queue *queue, const clc_copy *copy);

/* kernel.c */
clcuda_status clc_stream_kernel_describe(void *native, void *handle, clcuda_kernel_info *info);
clcuda_status clc_stream_kernel_groups_per_unit(void *native, void *handle, size_t group_size,
                                                size_t local_bytes, size_t *groups);
clcuda_status clc_stream_kernel_create(void *native, void *module, const clc_kernel_info *info,
                                       void **result, clc_kernel_limits *limits);
void clc_stream_kernel_destroy(void *native);
void *clc_stream_kernel_handle(const void *native);
/* These need the context current, and return the driver's code. */
int clc_stream_launch(const clc_stream_queue *queue, const clc_launch *launch);
int clc_stream_launch_grid(const clc_stream_queue *queue, const clc_grid *grid);

#endif
