// Adjacent difference, by clc_subtract.
#include "tile.cl"

DEFINE_RUNS(clc_input)

KERNEL clc_adjacent_difference(INPUT(in), OUTPUT(out), clc_argument arg, ulong count, ulong span) {
    global const clc_input *in = OPEN(const clc_input, in);
    EACH_TILE (first, count, span) {
        const clc_tile tile = clc_tile_at(first, count);
        clc_input_run runs[ROWS], results[ROWS];
        clc_input_load(runs, in, tile);
        EACH (row, ROWS) {
            const clc_index index = clc_index_of(tile, row, 0);
            results[row].at[0] = runs[row].at[0];
            if (index)
                results[row].at[0] = clc_subtract(in[index - 1], runs[row].at[0], arg);
            EACH (k, RUN - 1) {
                results[row].at[k + 1] = clc_subtract(runs[row].at[k], runs[row].at[k + 1], arg);
            }
        }
        clc_input_store(OPEN(clc_input, out), results, tile);
    }
}
