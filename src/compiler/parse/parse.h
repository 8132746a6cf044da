/* Reads preprocessed OpenCL C or CUDA C into a tree. */
#ifndef CLT_PARSE_H
#define CLT_PARSE_H

#include "compiler/source/preprocess.h"
#include "compiler/tree/tree.h"

typedef struct clt_parse_job {
    const clc_preprocessed *input;
    bool is_cuda;
    /* CUDA C: other units may call its functions. Else only those that its kernels reach are read.
     */
    bool is_linked;
    bool has_float_constants;
    bool is_for_driver; /* an OpenCL driver's compiler comes next */
    /* Bodies are skipped, and the first error ends the work. */
    bool wants_only_signatures;
    bool keeps_attributes; /* their text */
    /* The text of a builtin's prototype, to the end of its line; NULL after the last. */
    const char *(*prototype_of)(const char *name, size_t index);
    /* CUDA C: what a name is that the prelude does not have; or NULL. */
    const char *(*left_out)(const char *name);
    clc_strings instances;
} clt_parse_job;

/* In CUDA C, `WORD 0 kernel<int>;` makes an instance, which the host opens by the first name in
 * `instances`. */
#define CLT_INSTANCE_WORD "__clcuda_instance"

/* Adds one unit to the tree. Logs as many errors as it can find before it leaves the stage. */
void clt_parse(clt_tree *tree, const clt_parse_job *job);
/* Whether the parser itself knows this one of clang's __builtin_ names. */
bool clt_is_intrinsic(const char *name);

#endif
