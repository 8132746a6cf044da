/* Looks for the cheapest point of a grid, where each look is costly. The caller asks for points and
 * says what they cost, and may ask for several before it answers. No point is given twice. */
#ifndef CLC_SEARCH_H
#define CLC_SEARCH_H

#include "base/fault.h"

/* A point is one number. The first axis is its lowest digit. */
typedef struct clc_grid {
    const size_t *lengths;
    size_t axes;
    bool is_ordered; /* neighbours on an axis are alike */
} clc_grid;

size_t clc_grid_stride(clc_grid grid, size_t axis);
size_t clc_grid_coordinate(clc_grid grid, size_t point, size_t axis);

typedef struct clc_search {
    clc_grid grid;
    size_t best;
    double least_cost; /* INFINITY while no point has been of use */
    size_t points_given;
    size_t scattered;    /* where clc_search_anywhere goes on */
    unsigned char *seen; /* a bit for each point */
    unsigned *losses;    /* for each value of each axis, how often it was on the dearer side */
} clc_search;

/* `cost` is what the points around `start` must beat, or INFINITY. Whatever this returns,
 * clc_search_end must follow. */
clcuda_status clc_search_begin(clc_search *search, clc_grid grid, size_t start, double cost);
void clc_search_end(clc_search *search);

/* These three are false if they have no new point to give. */

/* The likeliest point that differs from the best on one axis, or in an ordered grid by a step on
 * each of two. */
bool clc_search_nearby(clc_search *search, size_t *point);
/* Points from all over the grid, starting from point 0. */
bool clc_search_anywhere(clc_search *search, size_t *point);
/* A point that the caller has thought of. */
bool clc_search_claim(clc_search *search, size_t point);

/* `cost` is INFINITY for a point that is of no use. */
void clc_search_report(clc_search *search, size_t point, double cost);

/* Whether a point's failure says nothing about that point, and every other would meet it too. */
static inline bool clc_ends_search(clcuda_status status) {
    return status == CLCUDA_ERROR_DEVICE_LOST || status == CLCUDA_ERROR_OUT_OF_HOST_MEMORY;
}

#endif
