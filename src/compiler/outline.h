/* What a scan sees in C++ that has not been preprocessed, in all of a program's files. It cannot
 * tell which lines the compiler will skip. */
#ifndef CLC_OUTLINE_H
#define CLC_OUTLINE_H

#include "base/arena.h"

#define CLC_STANDARD_PREFIX "clcuda_standard_"

typedef enum clc_mention {
    CLC_NOT_MENTIONED,
    CLC_USED,
    CLC_DECLARED /* somewhere it is declared, defined as a macro, or tested for being one */
} clc_mention;

typedef struct clc_outline {
    clc_strings used, declared; /* both sorted; a name may be in both */
    /* The headers that are ours to supply. Each is included with CLC_STANDARD_PREFIX. */
    clc_strings standard_headers;
    bool has_foreign_header; /* one that is neither the user's nor ours */
    bool
        has_computed_include; /* an #include MACRO, which may name one of ours without the prefix */
    clc_strings namespaces;   /* such as "a::b", each after those around it */
    clc_strings c_kernels;    /* the full names of extern "C" kernels that are in a namespace */
} clc_outline;

clc_mention clc_outline_mention(const clc_outline *outline, const char *name, size_t length);

#endif
