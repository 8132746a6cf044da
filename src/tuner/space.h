/* The shapes that are worth trying for one algorithm and size of element, as an ordered grid. */
#ifndef CLC_SPACE_H
#define CLC_SPACE_H

#include "primitives/tuning.h"
#include "tuner/search.h"

/* Not quite a shape's own numbers, since a step on one axis should not call for one on another:
 * the elements that a work-item holds in all, and the work-items for each compute unit. */
enum { CLC_AXIS_ITEMS, CLC_AXIS_GROUP, CLC_AXIS_CROWD, CLC_AXIS_RUN, CLC_AXIS_COUNT };

enum { CLC_GUESSES = 2 };

/* It points into itself, and so stays where it is made. */
typedef struct clc_space {
    const size_t *values[CLC_AXIS_COUNT];
    size_t lengths[CLC_AXIS_COUNT];
    size_t only_value[CLC_AXIS_COUNT]; /* of an axis that does not vary */
    clc_grid grid;
    /* Most kernels like one of two: many work-items that hold little, or few that hold much. */
    size_t guesses[CLC_GUESSES];
} clc_space;

void clc_space_lay_out(clc_space *space, const clc_tuning *tuning, clc_algorithm algorithm,
                       clc_size_class size);
clc_shape clc_space_shape(const clc_space *space, size_t point);
size_t clc_space_nearest(const clc_space *space, clc_shape shape);

#endif
