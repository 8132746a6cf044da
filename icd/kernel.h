#ifndef CLCUDA_ICD_KERNEL_H
#define CLCUDA_ICD_KERNEL_H

#include "program.h"

/* The arguments are kept here, and not by the library: OpenCL's do not keep memory alive, and which
 * of the library's buffers one stands for depends on the queue. */
typedef struct icd_argument {
    clcuda_arg value; /* unset at first, and for memory */
    void *bytes;      /* owned: what `value` points to, if it is a struct or a vector */
    cl_mem memory;
} icd_argument;

struct _cl_kernel {
    icd_object object;
    cl_program program; /* held */
    const clcuda_signature *signature;
    clcuda_kernel *inner[ICD_MAX_DEVICES]; /* by slot; NULL where the program is not built */
    icd_argument arguments[];
};

/* kernel.c */
cl_int icd_find_declaration(cl_kernel kernel, const clcuda_declaration **declaration);

/* argument.c */
void icd_argument_clear(icd_argument *argument);
cl_int icd_argument_copy(const icd_argument *from, icd_argument *to);
/* The kernel's own, and that of its arguments so far. */
cl_ulong icd_local_memory(cl_kernel kernel, cl_uint slot);

#endif
