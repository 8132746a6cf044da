/* From the best point so far it tries each axis in turn, until none gives a better one. The rest of
 * the time goes to points from all over the grid, and it climbs again from any that is better. */
#include "tuner/search.h"

#include "os/os.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    clc_grid grid;
    double deadline;
    clc_measure measure;
    void *state;
    unsigned char *seen; /* a bit for each point */
    clc_finding best;
} search;

static size_t stride_of(clc_grid grid, size_t axis) {
    size_t stride = 1;
    for (size_t lower = 0; lower < axis; lower++)
        stride *= grid.lengths[lower];
    return stride;
}

size_t clc_grid_coordinate(clc_grid grid, size_t point, size_t axis) {
    return point / stride_of(grid, axis) % grid.lengths[axis];
}

static bool is_over(const search *s) {
    return s->best.points_tried && clc_seconds() >= s->deadline;
}

static clcuda_status visit(search *s, size_t point) {
    const unsigned bit = 1U << point % 8;
    if (s->seen[point / 8] & bit)
        return CLCUDA_OK;
    s->seen[point / 8] |= (unsigned char)bit;
    s->best.points_tried++;
    double seconds = INFINITY;
    CLC_TRY(s->measure(s->state, point, s->best.seconds, &seconds));
    if (seconds < s->best.seconds)
        s->best = (clc_finding){point, s->best.points_tried, seconds};
    return CLCUDA_OK;
}

static clcuda_status try_axis(search *s, size_t axis) {
    const size_t stride = stride_of(s->grid, axis);
    const size_t first = s->best.point - clc_grid_coordinate(s->grid, s->best.point, axis) * stride;
    for (size_t i = 0; i < s->grid.lengths[axis] && !is_over(s); i++)
        CLC_TRY(visit(s, first + i * stride));
    return CLCUDA_OK;
}

static clcuda_status climb(search *s) {
    for (size_t from = SIZE_MAX; from != s->best.point;) {
        from = s->best.point;
        for (size_t axis = 0; axis < s->grid.axes; axis++)
            CLC_TRY(try_axis(s, axis));
    }
    return CLCUDA_OK;
}

static size_t common_divisor(size_t a, size_t b) {
    while (b) {
        const size_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Steps of this length reach every point once, and by the golden ratio spread evenly. */
static size_t scattering_step(size_t points) {
    size_t step = (size_t)((double)points * 0.618);
    while (common_divisor(step, points) != 1)
        step++;
    return step;
}

static clcuda_status explore(search *s, size_t points) {
    const size_t step = scattering_step(points);
    for (size_t point = 0; s->best.points_tried < points && !is_over(s);
         point = (point + step) % points) {
        const double before = s->best.seconds;
        CLC_TRY(visit(s, point));
        if (s->best.seconds < before)
            CLC_TRY(climb(s));
    }
    return CLCUDA_OK;
}

clcuda_status clc_search(clc_grid grid, double seconds, clc_measure measure, void *state,
                         clc_finding *best) {
    const size_t points = stride_of(grid, grid.axes);
    search s = {grid,  clc_seconds() + seconds,   measure,
                state, calloc(points / 8 + 1, 1), {.seconds = INFINITY}};
    if (!s.seen)
        return CLC_NO_MEMORY();
    const clcuda_status status = explore(&s, points);
    free(s.seen);
    *best = s.best;
    return status;
}
