/* Looks for the quickest point of a grid, where each look is costly. */
#ifndef CLC_SEARCH_H
#define CLC_SEARCH_H

#include "base/fault.h"

/* A point is one number. The first axis is its lowest digit. */
typedef struct clc_grid {
    const size_t *lengths;
    size_t axes;
} clc_grid;

size_t clc_grid_coordinate(clc_grid grid, size_t point, size_t axis);

/* Gives a point's time, or INFINITY if it is of no use. `to_beat` is the best so far, so that it
 * need not be exact about a point that is far behind. A failure ends the search. */
typedef clcuda_status (*clc_measure)(void *state, size_t point, double to_beat, double *seconds);

typedef struct clc_finding {
    size_t point, points_tried;
    double seconds; /* INFINITY if no point was of use */
} clc_finding;

/* Starts from point 0, and measures no point twice. It ends when it has seen them all, or when
 * `seconds` are over. */
clcuda_status clc_search(clc_grid grid, double seconds, clc_measure measure, void *state,
                         clc_finding *best);

#endif
