/* What follows from a row of the table: its types, and what its jobs read and write. */
#ifndef JOB_H
#define JOB_H

#include "library.h"

#include <clcuda/primitives.h>

typedef struct element_type {
    clcuda_element described;
    clcuda_type type; /* of a scalar */
} element_type;

extern const element_type element_types[ELEMENT_COUNT];

/* What a job writes: bytes of OUT, in OUT_VALUES either bytes or a number of counts, and bytes of
 * OUT_THIRD. */
typedef struct extent {
    size_t bytes, value_bytes, counts, third_bytes;
} extent;

job job_of(size_t row_index, size_t count);
bool has_segments(const row *of);
size_t out_counts_of(const row *of); /* that every library writes: 0, 1 or 2 */
bool is_sort(const row *of);
/* `out_counts` is what the job wrote to OUT_COUNT, and then zeros. */
extent extent_of(const job *work, const size_t out_counts[2]);
/* The most that the job uses of an array, in any library. */
size_t bytes_of(const job *work, array which);
/* Raises each of `bytes` to what the job needs, and to more than 0. */
void make_room(size_t bytes[ARRAY_COUNT], const job *work);

#endif
