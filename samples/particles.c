/* Counts each particle's neighbours. A sort brings the particles of each cell of a grid together, a
 * histogram and a scan say where each cell starts, and then nine cells hold all that is near. */
#include <clcuda/primitives.h>
#include <stdio.h>

#define CELL 256 /* its width, and how far is near */
#define SIDE 128 /* cells */
enum { COUNT = 200000, CELLS = SIDE * SIDE, CHECK_EVERY = 997 };

typedef struct {
    int32_t x, y;
} particle; /* an int2 */

static const char source[] =
    "kernel void locate(global const int2 *at, global uint *cell) {\n"
    "    int i = get_global_id(0);\n"
    "    cell[i] = at[i].y / CELL * SIDE + at[i].x / CELL;\n"
    "}\n"
    "kernel void count_near(global const int2 *at, global const ulong *starts, global int *near) "
    "{\n"
    "    int i = get_global_id(0), found = 0;\n"
    "    int2 own = at[i] / CELL, low = max(own - 1, 0), high = min(own + 1, SIDE - 1);\n"
    "    for (int y = low.y; y <= high.y; y++)\n"
    "        for (ulong j = starts[y * SIDE + low.x]; j < starts[y * SIDE + high.x + 1]; j++) {\n"
    "            int2 d = at[j] - at[i];\n"
    "            found += d.x * d.x + d.y * d.y < CELL * CELL;\n"
    "        }\n"
    "    near[i] = found;\n"
    "}\n";

static int count_near_on_host(const particle *all, particle own) {
    int found = 0;
    for (const particle *p = all; p < all + COUNT; p++)
        found += (p->x - own.x) * (p->x - own.x) + (p->y - own.y) * (p->y - own.y) < CELL * CELL;
    return found;
}

int main(void) {
    static particle given[COUNT], sorted[COUNT];
    static int near[COUNT];
    uint64_t random = 1;
    for (particle *p = given; p < given + COUNT; p++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        *p = (particle){(int32_t)(random >> 49), (int32_t)(random >> 34) % (CELL * SIDE)};
    }

    CLCUDA_AUTO(device) device = clcuda_device_open(NULL);
    CLCUDA_AUTO(context) context = clcuda_context_create(device);
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(program) program = clcuda_program_create(context, source);
    clcuda_program_build(program, (const char *[]){CLCUDA_DEFINE(CELL), CLCUDA_DEFINE(SIDE), NULL});
    CLCUDA_AUTO(kernel) locate = clcuda_kernel_create(program, "locate");
    CLCUDA_AUTO(kernel) count_near = clcuda_kernel_create(program, "count_near");
    CLCUDA_AUTO(buffer) at = clcuda_buffer_create_from_host(context, sizeof given, 0, given);
    CLCUDA_AUTO(buffer) cell = clcuda_buffer_create(context, COUNT * sizeof(uint32_t), 0);
    CLCUDA_AUTO(buffer) starts = clcuda_buffer_create(context, (CELLS + 1) * sizeof(uint64_t), 0);
    CLCUDA_AUTO(buffer) counts = clcuda_buffer_create(context, sizeof near, 0);

    CLCUDA_LAUNCH(locate, queue, clcuda_range_1d(COUNT, 0), at, cell);
    clcuda_sort_pairs(queue, cell, at, COUNT, CLCUDA_UINT32, sizeof(particle), 0, NULL);
    /* One more bin, which stays empty, becomes the end of the last cell. */
    clcuda_histogram_even(queue, cell, starts, COUNT, CELLS + 1, CLCUDA_UINT32, 0, CELLS + 1, NULL);
    clcuda_scan_exclusive(queue, starts, starts, CELLS + 1, CLCUDA_UINT64, CLCUDA_SUM, NULL);
    CLCUDA_LAUNCH(count_near, queue, clcuda_range_1d(COUNT, 0), at, starts, counts);
    clcuda_buffer_read(at, queue, 0, sizeof sorted, sorted);
    clcuda_buffer_read(counts, queue, 0, sizeof near, near);
    if (clcuda_last_error())
        return 1;

    int checked = 0;
    int wrong = 0;
    for (int i = 0; i < COUNT; i += CHECK_EVERY, checked++)
        wrong += !near[i] || near[i] != count_near_on_host(given, sorted[i]);
    printf("%d particles in %d cells; %d of %d counts differ from a search of all\n", COUNT, CELLS,
           wrong, checked);
    return wrong != 0;
}
