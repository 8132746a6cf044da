/* What the host needs to make sense of a checked kernel's fault.
 *
 * Such a kernel takes more parameters after those of its source, and before any in parameters.h:
 * a 64-bit size for each buffer and each local memory, in their order, and then a buffer of
 * CLC_CHECK_BYTES. That starts with a clc_fault_record, which the host clears before the launch. */
#ifndef CLC_FAULT_TABLE_H
#define CLC_FAULT_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In a size: the kernel may not write this buffer. */
#define CLC_CHECK_READ_ONLY ((uint64_t)1 << 63)

/* The second half takes the accesses that are not allowed. */
enum { CLC_SPARE_BYTES = 128, CLC_CHECK_BYTES = 2 * CLC_SPARE_BYTES };

/* Of the first work-item to finish with a fault, its first. */
typedef struct clc_fault_record {
    uint32_t site; /* from 1; 0: there was no fault */
    uint32_t object;
    uint32_t count, count_high; /* of all work-items' faults */
    uint64_t offset;            /* or an index, or a coordinate */
    uint64_t size;              /* of an argument, or an image's extent */
    uint64_t item[3];
} clc_fault_record;

typedef enum clc_site_kind {
    CLC_SITE_POINTER,
    CLC_SITE_INDEX,
    CLC_SITE_PIXEL,
    CLC_SITE_DIVISION,
    CLC_SITE_ASSERTION
} clc_site_kind;

typedef struct clc_check_site {
    clc_site_kind kind;
    const char *name; /* of the array or image, or the text that is asserted */
    bool is_write;
    uint64_t bytes, alignment; /* of the access; for an index, of an element */
    uint64_t count;            /* of the array's elements */
    const char *file;
    uint32_t line;
} clc_check_site;

/* The objects of the table follow these, and the three axes and the layers of an image. */
enum { CLC_NULL_OBJECT, CLC_UNKNOWN_OBJECT, CLC_LAYER_AXIS = 3, CLC_FIRST_OBJECT };

typedef struct clc_checked_object {
    const char *name;
    const char *noun; /* "argument", "array" and so on */
    bool is_argument; /* then its size is in the record */
    uint64_t bytes;
    /* If it holds pointers that the checks have made larger, its offsets are not the source's. This
     * is then the size of an element, and else 0. */
    uint64_t grown_element;
} clc_checked_object;

typedef struct clc_fault_table {
    struct {
        clc_check_site *items;
        size_t count;
    } sites;
    struct {
        clc_checked_object *items;
        size_t count;
    } objects;
} clc_fault_table;

#endif
