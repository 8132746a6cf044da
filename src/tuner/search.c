/* Values that have lost before are tried last. So an axis that has just been searched waits for the
 * others, and on an ordered one a direction that pays is followed. */
#include "tuner/search.h"

#include <math.h>
#include <stdlib.h>

/* How much each counts against a point. */
enum { A_STEP = 2, A_LOSS = 3, A_SECOND_AXIS = 1 };

size_t clc_grid_stride(clc_grid grid, size_t axis) {
    size_t stride = 1;
    for (size_t lower = 0; lower < axis; lower++)
        stride *= grid.lengths[lower];
    return stride;
}

size_t clc_grid_coordinate(clc_grid grid, size_t point, size_t axis) {
    return point / clc_grid_stride(grid, axis) % grid.lengths[axis];
}

static size_t values_before(clc_grid grid, size_t axis) {
    size_t values = 0;
    for (size_t lower = 0; lower < axis; lower++)
        values += grid.lengths[lower];
    return values;
}

clcuda_status clc_search_begin(clc_search *search, clc_grid grid, size_t start, double cost) {
    *search = (clc_search){
        .grid = grid,
        .best = start,
        .least_cost = cost,
        .seen = calloc(clc_grid_stride(grid, grid.axes) / 8 + 1, 1),
        .losses = calloc(values_before(grid, grid.axes) + 1, sizeof *search->losses),
    };
    return search->seen && search->losses ? CLCUDA_OK : CLC_NO_MEMORY();
}

void clc_search_end(clc_search *search) {
    free(search->seen);
    free(search->losses);
}

static bool is_seen(const clc_search *search, size_t point) {
    return search->seen[point / 8] >> point % 8 & 1;
}

bool clc_search_claim(clc_search *search, size_t point) {
    if (is_seen(search, point))
        return false;
    search->seen[point / 8] |= (unsigned char)(1U << point % 8);
    search->points_given++;
    return true;
}

typedef struct {
    size_t point, doubt;
} proposal;

/* In an ordered grid, all that lies on the way counts against the move. */
static proposal moved(const clc_search *search, proposal from, size_t axis, size_t to) {
    const unsigned *losses = search->losses + values_before(search->grid, axis);
    const size_t stride = clc_grid_stride(search->grid, axis);
    const size_t origin = clc_grid_coordinate(search->grid, from.point, axis);
    proposal result = {from.point - origin * stride + to * stride, from.doubt};
    if (!search->grid.is_ordered)
        result.doubt += losses[to];
    for (size_t at = to; search->grid.is_ordered && at != origin;
         at = at < origin ? at + 1 : at - 1)
        result.doubt += A_STEP + (size_t)A_LOSS * losses[at];
    return result;
}

static void consider(const clc_search *search, proposal offered, proposal *likeliest) {
    if (offered.doubt < likeliest->doubt && !is_seen(search, offered.point))
        *likeliest = offered;
}

static void consider_steps(const clc_search *search, proposal from, size_t axis,
                           proposal *likeliest) {
    const size_t origin = clc_grid_coordinate(search->grid, from.point, axis);
    from.doubt += A_SECOND_AXIS;
    if (origin + 1 < search->grid.lengths[axis])
        consider(search, moved(search, from, axis, origin + 1), likeliest);
    if (origin)
        consider(search, moved(search, from, axis, origin - 1), likeliest);
}

bool clc_search_nearby(clc_search *search, size_t *point) {
    const clc_grid grid = search->grid;
    proposal likeliest = {.doubt = SIZE_MAX};
    for (size_t axis = 0; axis < grid.axes && search->least_cost < INFINITY; axis++) {
        const size_t origin = clc_grid_coordinate(grid, search->best, axis);
        for (size_t to = 0; to < grid.lengths[axis] && likeliest.doubt; to++) {
            const proposal along = moved(search, (proposal){search->best, 0}, axis, to);
            consider(search, along, &likeliest);
            if (grid.is_ordered && (to == origin + 1 || to + 1 == origin))
                for (size_t second = axis + 1; second < grid.axes; second++)
                    consider_steps(search, along, second, &likeliest);
        }
    }
    *point = likeliest.point;
    return likeliest.doubt < SIZE_MAX && clc_search_claim(search, likeliest.point);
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

bool clc_search_anywhere(clc_search *search, size_t *point) {
    const size_t points = clc_grid_stride(search->grid, search->grid.axes);
    if (search->points_given >= points)
        return false;
    const size_t step = scattering_step(points);
    while (!clc_search_claim(search, search->scattered))
        search->scattered = (search->scattered + step) % points;
    *point = search->scattered;
    return true;
}

void clc_search_report(clc_search *search, size_t point, double cost) {
    const clc_grid grid = search->grid;
    const bool wins = cost < search->least_cost;
    const size_t loser = wins ? search->best : point;
    for (size_t axis = 0; axis < grid.axes; axis++)
        if (clc_grid_coordinate(grid, point, axis) != clc_grid_coordinate(grid, search->best, axis))
            search->losses[values_before(grid, axis) + clc_grid_coordinate(grid, loser, axis)]++;
    if (wins) {
        search->best = point;
        search->least_cost = cost;
    }
}
