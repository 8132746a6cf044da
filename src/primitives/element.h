/* The types of elements. */
#ifndef CLC_ELEMENT_H
#define CLC_ELEMENT_H

#include "core/handles.h"

#include <clcuda/primitives.h>

typedef enum clc_number_kind { CLC_UNSIGNED, CLC_SIGNED, CLC_REAL } clc_number_kind;

typedef struct clc_stock {
    const char *name;
    size_t bytes;
    clc_number_kind kind;
    const char *lowest, *highest; /* in OpenCL C */
} clc_stock;

/* One of the types of clcuda_type, or NULL for the user's own. */
const clc_stock *clc_stock_of(clcuda_element element);

/* A kernel holds a half as its bits, and computes with it as a float; see device/half.cl. */
bool clc_is_half(clcuda_element element);
clcuda_element clc_computed_as(clcuda_element element);

/* For offsets and the like, which `what` names. */
clcuda_status clc_check_index_type(clcuda_element type, const char *what);

/* `what` is its role, such as "input". */
clcuda_status clc_check_element(const clcuda_context *context, clcuda_element element,
                                const char *what);
/* For elements that are only moved. They have no name, and a recipe makes up a type. */
clcuda_status clc_check_element_size(const clcuda_context *context, size_t bytes, const char *what);

/* The most that a type of this size can need. */
static inline size_t clc_alignment_of(size_t bytes) {
    return (bytes | 128) & (0 - (bytes | 128));
}

clcuda_element clc_unsigned_of(size_t bytes);

/* OpenCL C for `a sign b`, for a stock type or NULL. Integers are computed unsigned, where wrapping
 * around is defined. */
#define CLC_ARITHMETIC(number, a, sign, b)                                                         \
    (!(number) || (number)->kind == CLC_REAL ? a sign b                                            \
     : (number)->bytes == sizeof(uint64_t)   ? "(ulong)" a sign "(ulong)" b                        \
                                             : "(uint)" a sign "(uint)" b)

#endif
