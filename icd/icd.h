/* What every file of the OpenCL driver shares: objects, errors and the answers to queries.
 *
 * Each entry point is defined under the name and the prototype that Khronos's headers give it, and
 * reached through dispatch.c's table. The driver checks what the library cannot know, or cannot
 * tell apart as OpenCL's codes do, and leaves all else to it. */
#ifndef CLCUDA_ICD_H
#define CLCUDA_ICD_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>

#include <clcuda.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define ICD_COUNT(array) (sizeof(array) / sizeof *(array))

#define ICD_TRY(step)                                                                              \
    do {                                                                                           \
        const cl_int code_ = (step);                                                               \
        if (code_)                                                                                 \
            return code_;                                                                          \
    } while (0)

enum { ICD_MAX_DEVICES = 16 };

extern const cl_icd_dispatch icd_dispatch;

static inline bool icd_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* ---- Objects (object.c) ---- */

/* Each is also the code for a handle that is not of that kind. */
typedef enum icd_kind {
    ICD_PLATFORM = CL_INVALID_PLATFORM,
    ICD_DEVICE = CL_INVALID_DEVICE,
    ICD_CONTEXT = CL_INVALID_CONTEXT,
    ICD_QUEUE = CL_INVALID_COMMAND_QUEUE,
    ICD_MEMORY = CL_INVALID_MEM_OBJECT,
    ICD_SAMPLER = CL_INVALID_SAMPLER,
    ICD_PROGRAM = CL_INVALID_PROGRAM,
    ICD_KERNEL = CL_INVALID_KERNEL,
    ICD_EVENT = CL_INVALID_EVENT,
    ICD_INTERNAL = CL_INVALID_VALUE /* the program never has its handle */
} icd_kind;

/* The first member of what any handle points to. */
typedef struct icd_object {
    const cl_icd_dispatch *dispatch; /* where the loader looks */
    icd_kind kind;
    atomic_uint references;
    cl_context context;            /* held; NULL in a platform, a device or a context */
    void (*dispose)(void *handle); /* lets go of what the kind adds; may be NULL */
    pthread_mutex_t lock;          /* each kind says what it guards */
    _Atomic(struct icd_destructor *) destructors; /* the lock guards adding one */
    void *properties;                             /* the list that it was made with */
    size_t property_bytes;
} icd_object;

/* Gives zeroed memory with one reference, or NULL. */
void *icd_create(icd_kind kind, size_t bytes, cl_context context, void (*dispose)(void *handle));
/* These two take NULL. */
void *icd_hold(void *handle);
void icd_drop(void *handle);
/* For the handles that a program passes. */
cl_int icd_retain(void *handle, icd_kind kind);
cl_int icd_release(void *handle, icd_kind kind);

static inline cl_int icd_require(const void *handle, icd_kind kind) {
    const icd_object *object = handle;
    return object && object->dispatch == &icd_dispatch && object->kind == kind ? CL_SUCCESS : kind;
}

cl_int icd_require_in(cl_context context, const void *handle, icd_kind kind);

/* While a thread holds any object's lock, its message for a context's callback is held back. */
void icd_lock(void *handle);
void icd_unlock(void *handle);

/* `list` is NULL, or has `pairs` names and values and then a zero. */
cl_int icd_keep_properties(void *handle, const void *list, size_t pairs, size_t item_bytes);
/* Ends a constructor: gives the handle, or after a failure drops it and gives NULL. */
void *icd_hand_over(void *handle, cl_int code, cl_int *errcode_ret);

/* ---- Errors (error.c). Each tells the context's callback; the context may be NULL. ---- */

__attribute__((format(printf, 2, 3))) void icd_tell(cl_context context, const char *format, ...);
/* These nest. The outermost end tells the latest message since its start. */
void icd_start_postponing(void);
void icd_end_postponing(void);
#define ICD_REFUSE(context, code, ...) (icd_tell(context, __VA_ARGS__), (code))

/* Makes calls of the library, and gives OpenCL's code for how they went. */
#define ICD_CALL(context, call) ICD_CALL_AS(context, CL_INVALID_VALUE, call)
/* The same where OpenCL has a code of its own for the one value that the library can refuse. */
#define ICD_CALL_AS(context, invalid_value, call)                                                  \
    (icd_enter_library(), (void)(call), icd_leave_library(context, invalid_value))
void icd_enter_library(void);
cl_int icd_leave_library(cl_context context, cl_int invalid_value);

/* ---- Queries (reply.c) ---- */

/* The last three parameters of every clGet...Info. */
typedef struct icd_reply {
    size_t capacity;
    void *value;
    size_t *size;
} icd_reply;

static inline icd_reply icd_reply_to(size_t capacity, void *value, size_t *size) {
    return (icd_reply){capacity, value, size};
}

cl_int icd_reply_bytes(icd_reply reply, const void *data, size_t bytes);
cl_int icd_reply_text(icd_reply reply, const char *text);
/* The names, with spaces between them. */
cl_int icd_reply_names(icd_reply reply, const cl_name_version *names, size_t count);
#define ICD_REPLY(reply, type, value) icd_reply_bytes(reply, &(type){value}, sizeof(type))

#endif
