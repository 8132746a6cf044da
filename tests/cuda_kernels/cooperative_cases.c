/* The launches of reductions.cu, searches.cu, warps.cu and lockstep.cu. */
#include "describe.h"

case_list reduction_cases(problem_size size) {
    const int n = pick(size, 2003, (1 << 26) + 3), even = pick(size, 2048, 1 << 26);
    const int grid = pick(size, 3, 2048), rows = pick(size, 4, 1 << 16),
              cols = pick(size, 300, 1000);
    const int tiles = pick(size, 3, 1 << 17), points = pick(size, 500, 1 << 23);
    const int side = pick(size, 12, 1024), bins = 50;
    return (case_list){{
        {"block_sums<int,128,false>", .grid = {grid}, .block = {128}, .shared_bytes = 128 * 4,
         .operands = {ints(n, -999, 999), result(ints(grid, 0, 0)), SCALAR((unsigned)n)}},
        {"block_sums<float,256,true>", .grid = {grid}, .block = {256}, .shared_bytes = 256 * 4,
         .tolerance = TOLERANCE_FLOAT,
         .operands = {floats(even, 0, 1), result(floats(grid, 0, 0)), SCALAR((unsigned)even)}},
        {"reduce_rows<Maximum<int>>", .grid = {rows}, .block = {128},
         .operands = {ints(rows * cols, -(1 << 30), 0), result(ints(rows, 0, 0)),
                      SCALAR((size_t)cols)}},
        {"layer_norm", .grid = {rows}, .block = {128}, .tolerance = TOLERANCE_FLOAT,
         .operands = {result(floats(rows * cols, 0, 0)), floats(rows * cols, -1, 3),
                      floats(cols, 0.5, 2), SCALAR(clcuda_arg_null()), SCALAR(cols)}},
        {"single_pass_sum", .grid = {grid}, .block = {128},
         .operands = {ints(n, 0, 1 << 30), SCALAR(n), result(ints(grid * 2, 0, 0)),
                      result(ints(2, 0, 0))}},
        {"tree_scan", .grid = {tiles}, .block = {128}, .shared_bytes = (256 + 8) * 4,
         .operands = {result(ints(tiles * 256, 0, 0)), ints(tiles * 256, 0, 1000),
                      result(ints(tiles, 0, 0))}},
        {"byte_histogram", .grid = {grid}, .block = {192},
         .operands = {result(ints(256, 0, 0)), bytes(n * 4, 0, 256), SCALAR((unsigned)n)}},
        {"bin_statistics", .grid = {grid}, .block = {128}, .shared_bytes = bins * 12,
         .tolerance = TOLERANCE_FAST,
         .operands = {bytes(points, 0, bins), floats(points, 0, 1), SCALAR(points), SCALAR(bins),
                      result(floats(bins, 0, 0)), result(floats(bins, 0, 0)),
                      result(ints(bins * 2, 0, 0))}},
        {"deposit_charge", .grid = {blocks(points, 256)}, .block = {256},
         .tolerance = TOLERANCE_FAST,
         .operands = {floats(points * 2, 0, 1), SCALAR(points), result(floats(side * side, 0, 0)),
                      SCALAR(side)}},
    }};
}

case_list search_cases(problem_size size) {
    const int nodes = pick(size, 600, 1 << 22), edges = (nodes + 1) * 4;
    const int tiles = 3, side = tiles * 16 + 1, pairs = pick(size, 2, 30000);
    const int scores = pairs * side * side;
    const int cols = pick(size, 300, 1 << 22), points = pick(size, 500, 1 << 22);
    const int clusters = pick(size, 5, 32), runs = pick(size, 3, 1 << 15);
    const int keys = pick(size, 700, 1 << 23), capacity = pick(size, 1024, 1 << 22);
    return (case_list){{
        {"expand_frontier", .grid = {blocks(nodes, 256)}, .block = {256},
         .operands = {ints(nodes * 2, 0, edges - 8), ints(edges, 0, nodes),
                      result(bytes(nodes, 0, 2)), result(bytes(nodes, 0, 0)), bytes(nodes, 0, 2),
                      result(ints(nodes, -1, 3)), SCALAR(3), SCALAR(nodes)}},
        {"relax_edges", .grid = {blocks(nodes, 128)}, .block = {128},
         .operands = {rising(nodes + 1, 4), ints(edges, 0, nodes), bytes(edges, 1, 200),
                      ints(nodes, 0, 1000), result(ints(nodes, 0, 1000)), result(bytes(1, 0, 0)),
                      SCALAR(nodes)}},
        {"align_tiles", .grid = {tiles, pairs}, .block = {16},
         .operands = {ints(scores, -4, 11), result(ints(scores, -30, 30)), SCALAR(side), SCALAR(3),
                      SCALAR(tiles - 1)}},
        {"cheapest_path", .grid = {blocks(cols, 128 - 2 * 10)}, .block = {128},
         .operands = {SCALAR(10), ints(cols * 10, 0, 10), ints(cols, 0, 10),
                      result(ints(cols, 0, 0)), SCALAR(cols)}},
        {"cluster::assign<8>", .grid = {blocks(points, 128)}, .block = {128},
         .operands = {whole(floats(points * 8, 0, 100)), SCALAR(points),
                      whole(floats(clusters * 8, 0, 100)), SCALAR(clusters),
                      result(ints(points, 0, clusters)), result(ints(1, 0, 0))}},
        {"bitonic_sort", .grid = {runs}, .block = {128},
         .operands = {result(ints(runs * 256, 0, 1000)), result(ints(runs * 256, 0, 1 << 30)),
                      SCALAR((bool)true)}},
        {"merge_by_rank", .grid = {blocks(keys, 256)}, .block = {256},
         .operands = {rising(keys, 5), rising(keys, 3), result(ints(keys * 2, 0, 0)),
                      SCALAR(keys)}},
        {"count_distinct", .grid = {blocks(keys, 128)}, .block = {128},
         .operands = {ints(keys, 1, capacity * 3 / 4), SCALAR((unsigned)keys),
                      with_role(OPERAND_RESULT_IN_ANY_ORDER, ints(capacity, 0, 0)),
                      SCALAR((unsigned)capacity), result(ints(1024, 0, 0))}},
    }};
}

case_list warp_cases(problem_size size) {
    const int n = pick(size, 1500, 1 << 26), grid = pick(size, 3, 2048);
    const int tiles = pick(size, 3, 1 << 17), values = pick(size, 700, 1 << 23), divisor = 29;
    const int rows = pick(size, 10, 1 << 15), cols = pick(size, 75, 1000);
    const int sparse_rows = pick(size, 96, 1 << 20), entries = (sparse_rows + 1) * 20;
    const int runs = pick(size, 4, 1 << 18);
    return (case_list){{
        {"dot_product", .grid = {grid}, .block = {256}, .tolerance = TOLERANCE_FAST,
         .operands = {floats(n, 0, 1), floats(n, 0, 1), result(floats(1, 0, 0)), SCALAR(n)}},
        {"shuffled_tail<256>", .grid = {grid}, .block = {256},
         .operands = {ints(n, -(1 << 29), 1 << 30), result(ints(grid * 2, 0, 0)),
                      SCALAR((unsigned)n)}},
        {"synchronised_tail", .grid = {grid}, .block = {64},
         .operands = {ints(n, 0, 1 << 30), result(ints(grid, 0, 0)), SCALAR(n)}},
        {"shuffle_scan", .grid = {tiles}, .block = {256}, .shared_bytes = 8 * 4,
         .operands = {result(ints(tiles * 256, -50, 100)), result(ints(tiles, 0, 0))}},
        {"compact<IsMultiple>", .grid = {blocks(values, 128)}, .block = {128},
         .operands = {with_role(OPERAND_RESULT_IN_ANY_ORDER, ints(values, 0, 0)),
                      result(ints(1, 0, 0)), ints(values, 1, 1 << 20), SCALAR(values),
                      STRUCT(divisor)}},
        {"softmax", .grid = {blocks(rows, 4)}, .block = {32, 4}, .tolerance = TOLERANCE_FAST,
         .operands = {result(floats(rows * cols, 0, 0)), floats(rows * cols, -1, 1), SCALAR(rows),
                      SCALAR(cols)}},
        {"spmv_vector<8>", .grid = {pick(size, 4, 4096)}, .block = {128},
         .tolerance = TOLERANCE_FLOAT,
         .operands = {SCALAR(sparse_rows), rising(sparse_rows + 1, 20),
                      ints(entries, 0, sparse_rows), floats(entries, -1, 1),
                      floats(sparse_rows, -1, 1), result(floats(sparse_rows, 0, 0))}},
        {"warp_sort", .grid = {runs / 2}, .block = {64},
         .operands = {result(ints(runs * 32, 0, 1 << 30)), result(ints(runs, 0, 0))}},
    }};
}

case_list lockstep_cases(problem_size size) {
    const int n = pick(size, 1500, 1 << 26), grid = pick(size, 3, 2048);
    return (case_list){{
        {"volatile_tail<256>", .grid = {grid}, .block = {256}, .shared_bytes = 256 * 4,
         .operands = {ints(n, -999, 999), result(ints(grid, 0, 0)), SCALAR((unsigned)n)}},
    }};
}
