#include "primitives/element.h"

#include "primitives/tuning.h"

#include <string.h>

static const clc_stock stock[] = {
    [CLCUDA_INT32] = {"int", 4, CLC_SIGNED, "INT_MIN", "INT_MAX"},
    [CLCUDA_UINT32] = {"uint", 4, CLC_UNSIGNED, "0", "UINT_MAX"},
    [CLCUDA_INT64] = {"long", 8, CLC_SIGNED, "LONG_MIN", "LONG_MAX"},
    [CLCUDA_UINT64] = {"ulong", 8, CLC_UNSIGNED, "0", "ULONG_MAX"},
    [CLCUDA_FLOAT] = {"float", 4, CLC_REAL, "(-INFINITY)", "INFINITY"},
    [CLCUDA_DOUBLE] = {"double", 8, CLC_REAL, "(-INFINITY)", "INFINITY"},
    [CLCUDA_INT8] = {"char", 1, CLC_SIGNED, "SCHAR_MIN", "SCHAR_MAX"},
    [CLCUDA_UINT8] = {"uchar", 1, CLC_UNSIGNED, "0", "UCHAR_MAX"},
    [CLCUDA_INT16] = {"short", 2, CLC_SIGNED, "SHRT_MIN", "SHRT_MAX"},
    [CLCUDA_UINT16] = {"ushort", 2, CLC_UNSIGNED, "0", "USHRT_MAX"},
    /* Not "half", which is the user's own type on a device that computes with those. */
    [CLCUDA_HALF] = {"clcuda_half", 2, CLC_REAL, "(-INFINITY)", "INFINITY"},
};

/* Names an element whose size is the bad value, for the call that gets it to report. */
static const char no_such_type[] = "no such type";

clcuda_element clcuda_element_of(clcuda_type type) {
    if ((size_t)type >= CLC_COUNT(stock))
        return (clcuda_element){no_such_type, (unsigned)type};
    return (clcuda_element){stock[type].name, stock[type].bytes};
}

clcuda_element clc_unsigned_of(size_t bytes) {
    return clcuda_element_of(bytes == 1   ? CLCUDA_UINT8
                             : bytes == 2 ? CLCUDA_UINT16
                             : bytes == 4 ? CLCUDA_UINT32
                                          : CLCUDA_UINT64);
}

const clc_stock *clc_stock_of(clcuda_element element) {
    for (size_t i = 0; element.name && i < CLC_COUNT(stock); i++)
        if (element.bytes == stock[i].bytes && strcmp(element.name, stock[i].name) == 0)
            return &stock[i];
    return NULL;
}

bool clc_is_half(clcuda_element element) {
    return element.bytes == stock[CLCUDA_HALF].bytes &&
           clc_stock_of(element) == &stock[CLCUDA_HALF];
}

clcuda_element clc_computed_as(clcuda_element element) {
    return clc_is_half(element) ? clcuda_element_of(CLCUDA_FLOAT) : element;
}

clcuda_status clc_check_index_type(clcuda_element type, const char *what) {
    const clc_stock *number = clc_stock_of(type);
    if (number && number->kind != CLC_REAL && number->bytes >= sizeof(uint32_t))
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                    "the type of the %s is %s; it must be an integer of 32 or 64 bits", what,
                    number ? number->name : "no clcuda_type");
}

clcuda_status clc_check_element_size(const clcuda_context *context, size_t bytes,
                                     const char *what) {
    if (!bytes)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "an element of the %s cannot have 0 bytes",
                        what);
    if (bytes > CLCUDA_MAX_ELEMENT_BYTES)
        return CLC_FAIL(CLCUDA_ERROR_LIMIT,
                        "an element of the %s has %zu bytes, and the limit is %d; work on indices "
                        "instead",
                        what, bytes, CLCUDA_MAX_ELEMENT_BYTES);
    if (bytes > 2 && bytes % 4 && clc_is_llvmpipe(clc_info(context)))
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "an element of the %s has %zu bytes, and '%s' copies such structs wrongly; "
                        "pad it to a multiple of 4",
                        what, bytes, clc_info(context)->name);
    return CLCUDA_OK;
}

clcuda_status clc_check_element(const clcuda_context *context, clcuda_element element,
                                const char *what) {
    static const char *const for_tensors[] = {"bfloat16", "bool"};
    if (element.name == no_such_type && element.bytes - CLCUDA_BFLOAT16 < CLC_COUNT(for_tensors))
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "the type of the %s is %s, which only tensors have", what,
                        for_tensors[element.bytes - CLCUDA_BFLOAT16]);
    if (element.name == no_such_type)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the type of the %s, %d, is no clcuda_type",
                        what, (int)element.bytes);
    if (!element.name || !*element.name)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the type of the %s has no name; clcuda_element_of gives the stock ones",
                        what);
    if (clc_stock_of(element) == &stock[CLCUDA_DOUBLE] && !clc_info(context)->has_fp64)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "the type of the %s is double, and '%s' has no fp64", what,
                        clc_info(context)->name);
    return clc_check_element_size(context, element.bytes, what);
}
