#ifndef CLCUDA_ICD_PROGRAM_H
#define CLCUDA_ICD_PROGRAM_H

#include "archive.h"
#include "context.h"

/* What a program is for one device. It has an executable, an archive, or neither. */
typedef struct icd_build {
    cl_build_status status;
    char *options, *log; /* may be NULL */
    clcuda_program *executable;
    icd_archive *archive;
} icd_build;

struct _cl_program {
    icd_object object; /* its lock guards the builds, which only a build in progress changes */
    char *source;      /* NULL unless it was made from source */
    bool is_linked;    /* it was made by the linker */
    cl_uint slot_count;
    cl_uint slots[ICD_MAX_DEVICES];    /* of its devices, in its own order */
    icd_build builds[ICD_MAX_DEVICES]; /* by slot */
    atomic_uint kernel_count;          /* while it has kernels, it cannot be built again */
};

/* With no `devices`, it has all of the context's. */
cl_int icd_program_create(cl_context context, cl_uint count, const cl_device_id *devices,
                          cl_program *result);
/* CL_INVALID_DEVICE if the program lacks the device. */
cl_int icd_program_slot(cl_program program, cl_device_id device, cl_uint *slot);
void icd_build_clear(icd_build *build);

/* For these two the caller holds the lock. NULL if there is none that has been built. */
clcuda_program *icd_executable(cl_program program, cl_uint slot);
clcuda_program *icd_any_executable(cl_program program);

#endif
