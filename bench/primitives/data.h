/* The inputs, on the host. They are the same in every run. */
#ifndef DATA_H
#define DATA_H

#include "library.h"

/* Each set is made once, of `most_elements`, and a smaller job takes its start. */
typedef struct data_sets {
    size_t most_elements;
    void *made[PATTERN_COUNT][ELEMENT_COUNT];
    void *bounds;
} data_sets;

/* What the job has in an array before OUT. From BOUNDS on, each lasts until the next call. */
const void *input_of(data_sets *sets, const job *work, array which);
void free_data_sets(data_sets *sets);
/* Gives the number of the row's segments, which cover `count` elements. `offsets` may be NULL. */
size_t cut_segments(const row *of, size_t count, uint32_t *offsets);

#endif
