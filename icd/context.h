/* A context has one of the library's for each of its devices. A device's place among those is its
 * slot, by which the context's objects index what they have on each. */
#ifndef CLCUDA_ICD_CONTEXT_H
#define CLCUDA_ICD_CONTEXT_H

#include "platform.h"

typedef void(CL_CALLBACK *icd_error_callback)(const char *message, const void *details,
                                              size_t bytes, void *user);

/* The library measures from one event to another. An epoch is an event whose start is known on the
 * host's clock, in nanoseconds. */
typedef struct icd_epoch {
    clcuda_event *event; /* held; NULL on a queue without profiling */
    cl_ulong time;
} icd_epoch;

/* What a device's queues with profiling share. */
typedef struct icd_clock {
    size_t queue_count;
    icd_epoch latest; /* the first epoch of the latest, while there are any */
} icd_clock;

struct _cl_context {
    icd_object object; /* its lock guards the clocks */
    cl_uint device_count;
    cl_device_id devices[ICD_MAX_DEVICES];
    clcuda_context *inner[ICD_MAX_DEVICES];
    icd_clock clocks[ICD_MAX_DEVICES];
    icd_error_callback notify;
    void *user;
    /* Of the commands that wait for a user event, and of the moves of memory that are put off for
     * them. While there are any, commands may run in another order than they are enqueued in. */
    atomic_size_t undecided;
};

/* CL_INVALID_DEVICE if the context lacks the device. */
cl_int icd_find_slot(cl_context context, cl_device_id device, cl_uint *slot);

#endif
