#include "tuner/space.h"

#include "base/size.h"

/* Each ascends. */
static const size_t gpu_groups[] = {64, 128, 192, 256, 384, 512, 1024};
static const size_t gpu_items[] = {1, 2, 4, 6, 8, 12, 16, 20, 24, 32, 48, 64};
static const size_t gpu_odd_items[] = {1, 3, 5, 7, 9, 11, 15, 17, 19, 23, 31};
static const size_t gpu_crowds[] = {256, 384, 512, 640, 768, 1024, 1536, 2048, 3072, 8192, 262144};
static const size_t cpu_items[] = {16, 32, 64, 128, 256, 512, 1024, 2048, 4096};
static const size_t powers_of_two[] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512};

/* Those of the values that are not above `most`. */
static void vary(clc_space *space, size_t axis, const size_t *values, size_t count, size_t most) {
    while (count > 1 && values[count - 1] > most)
        count--;
    space->values[axis] = values;
    space->lengths[axis] = count;
}

#define VARY(space, axis, values, most) vary(space, axis, values, CLC_COUNT(values), most)

static void fix(clc_space *space, size_t axis, size_t value) {
    space->only_value[axis] = value;
    vary(space, axis, &space->only_value[axis], 1, value);
}

/* These two give the lighter guess. */

static clc_shape lay_out_for_cpu(clc_space *space, const clc_algorithm_row *row, bool is_serial) {
    const clc_shape shipped = row->shapes[CLC_CPU];
    fix(space, CLC_AXIS_GROUP, 1);
    VARY(space, CLC_AXIS_CROWD, powers_of_two, 16);
    if (is_serial) { /* their tiles only round the spans off */
        fix(space, CLC_AXIS_ITEMS, shipped.rows * shipped.run);
        fix(space, CLC_AXIS_RUN, shipped.run);
    } else {
        VARY(space, CLC_AXIS_ITEMS, cpu_items, SIZE_MAX);
        VARY(space, CLC_AXIS_RUN, powers_of_two, SIZE_MAX);
    }
    return (clc_shape){1, 16, 16, is_serial ? 1 : 4};
}

static clc_shape lay_out_for_gpu(clc_space *space, clc_shape shipped, size_t bytes) {
    /* More than this in each work-item would spill, and takes long to compile. */
    enum { MOST_BYTES = 256, USUAL_BYTES = 64, VECTOR_BYTES = 16 };
    const size_t held = clc_larger(bytes, sizeof(uint32_t));
    VARY(space, CLC_AXIS_GROUP, gpu_groups, SIZE_MAX);
    VARY(space, CLC_AXIS_CROWD, gpu_crowds, SIZE_MAX);
    /* Kernels that ship with one odd run walk it in local memory, where an even one would put
     * neighbours in the same banks. */
    if (shipped.rows == 1 && shipped.run % 2) {
        VARY(space, CLC_AXIS_ITEMS, gpu_odd_items, MOST_BYTES / held);
        fix(space, CLC_AXIS_RUN, MOST_BYTES);
    } else {
        VARY(space, CLC_AXIS_ITEMS, gpu_items, MOST_BYTES / held);
        VARY(space, CLC_AXIS_RUN, powers_of_two, 32);
    }
    const size_t run = VECTOR_BYTES / bytes;
    return (clc_shape){256, USUAL_BYTES / held / run, run, 4};
}

void clc_space_lay_out(clc_space *space, const clc_tuning *tuning, clc_algorithm algorithm,
                       clc_size_class size) {
    const clc_algorithm_row *row = &clc_algorithms[algorithm];
    clc_shape guess =
        tuning->family == CLC_CPU
            ? lay_out_for_cpu(space, row, tuning->prefers_serial && row->serial.kernels.name)
            : lay_out_for_gpu(space, row->shapes[tuning->family], clc_bytes_of_class(size));
    space->grid = (clc_grid){space->lengths, CLC_AXIS_COUNT, .is_ordered = true};
    space->guesses[0] = clc_space_nearest(space, guess);
    guess.rows *= 2;
    guess.spans = clc_pieces(guess.spans, 2);
    space->guesses[1] = clc_space_nearest(space, guess);
}

static size_t value_at(const clc_space *space, size_t point, size_t axis) {
    return space->values[axis][clc_grid_coordinate(space->grid, point, axis)];
}

clc_shape clc_space_shape(const clc_space *space, size_t point) {
    const size_t group = value_at(space, point, CLC_AXIS_GROUP);
    const size_t items = value_at(space, point, CLC_AXIS_ITEMS);
    const size_t spans = (value_at(space, point, CLC_AXIS_CROWD) + group / 2) / group;
    size_t run = clc_smaller(value_at(space, point, CLC_AXIS_RUN), items);
    while (items % run)
        run /= 2;
    return (clc_shape){group, items / run, run, clc_larger(spans, 1)};
}

size_t clc_space_nearest(const clc_space *space, clc_shape shape) {
    const size_t wanted[CLC_AXIS_COUNT] = {[CLC_AXIS_ITEMS] = shape.rows * shape.run,
                                           [CLC_AXIS_GROUP] = shape.group,
                                           [CLC_AXIS_CROWD] = shape.group * shape.spans,
                                           [CLC_AXIS_RUN] = shape.run};
    size_t point = 0;
    for (size_t axis = 0; axis < CLC_AXIS_COUNT; axis++) {
        const size_t *values = space->values[axis];
        size_t at = 0;
        while (at + 1 < space->lengths[axis] && values[at] + values[at + 1] < 2 * wanted[axis])
            at++;
        point += at * clc_grid_stride(space->grid, axis);
    }
    return point;
}
