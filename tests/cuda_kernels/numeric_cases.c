/* The launches of matrices.cu, stencils.cu, physics.cu and doubles.cu. */
#include "describe.h"

case_list matrix_cases(problem_size size) {
    const int m = pick(size, 37, 2000), n = pick(size, 45, 2040), k = pick(size, 40, 1000);
    const int side = pick(size, 64, 4096), depth = pick(size, 24, 1024);
    const int width = pick(size, 70, 8190), height = pick(size, 45, 8100);
    const int dim = pick(size, 64, 8192), batch = pick(size, 5, 1 << 17);
    const int rows = pick(size, 700, 1 << 22), entries = (rows + 1) * 8;
    const int samples = pick(size, 5, 1 << 14), inputs = pick(size, 90, 500);
    const int units = pick(size, 40, 200);
    return (case_list){{
        {"tiled_product<16>", .grid = {blocks(n, 16), blocks(m, 16)}, .block = {16, 16},
         .tolerance = TOLERANCE_FLOAT,
         .operands = {result(floats(m * n, 0, 1)), floats(m * k, -1, 1), floats(k * n, -1, 1),
                      SCALAR(m), SCALAR(n), SCALAR(k)}},
        {"blocked_product<32,32,8,4>", .grid = {side / 32, side / 32}, .block = {64},
         .tolerance = TOLERANCE_FLOAT,
         .operands = {SCALAR(side), SCALAR(depth), SCALAR(1.5F), floats(side * depth, -1, 1),
                      floats(depth * side, -1, 1), SCALAR(0.5F),
                      result(floats(side * side, -1, 1))}},
        {"transpose<int>", .grid = {blocks(width, 32), blocks(height, 32)}, .block = {32, 8},
         .operands = {result(ints(width * height, 0, 0)), ints(width * height, 0, 1 << 30),
                      SCALAR(width), SCALAR(height)}},
        {"transposed_times_vector", .grid = {blocks(width, 64)}, .block = {64},
         .tolerance = TOLERANCE_FLOAT,
         .operands = {SCALAR(k), SCALAR(width), floats(k * width, -1, 1), floats(k, -1, 1),
                      result(floats(width, 0, 1))}},
        {"rank_2k_update", .grid = {blocks(m, 32), blocks(m, 8)}, .block = {32, 8},
         .tolerance = TOLERANCE_FLOAT,
         .operands = {SCALAR(m), SCALAR(20), SCALAR(1.2F), SCALAR(0.7F), floats(m * 20, -1, 1),
                      floats(m * 20, -1, 1), result(floats(m * m, -1, 1))}},
        {"lu_update", .grid = {dim / 16 - 2, dim / 16 - 2}, .block = {16, 16},
         .tolerance = TOLERANCE_FLOAT,
         .operands = {result(floats(dim * dim, -1, 1)), SCALAR(dim), SCALAR(1)}},
        {"lu_factorise", .grid = {batch}, .block = {16}, .tolerance = TOLERANCE_FLOAT,
         .operands = {result(dominant(16, floats(batch * 256, -3, 3)))}},
        {"spmv_csr<int,float>", .grid = {pick(size, 2, 4096)}, .block = {128},
         .tolerance = TOLERANCE_FLOAT,
         .operands = {SCALAR(rows), rising(rows + 1, 8), ints(entries, 0, rows),
                      floats(entries, -1, 1), floats(rows, -1, 1), result(floats(rows, -1, 1)),
                      SCALAR((bool)true)}},
        {"dense_layer", .grid = {samples}, .block = {blocks(units, 64) * 64},
         .shared_bytes = units * 4, .tolerance = TOLERANCE_FLOAT,
         .operands = {floats(samples * inputs, -1, 1), floats((inputs + 1) * units, -0.3, 0.3),
                      result(floats(samples * units, 0, 0)), SCALAR(inputs), SCALAR(units)}},
    }};
}

case_list stencil_cases(problem_size size) {
    const int width = pick(size, 50, 8000), height = pick(size, 27, 4100), area = width * height;
    const struct { float capacitance, rx, ry, rz, ambient; } chip = {4, 2, 3, 10, 0.5F};
    const int dims[3] = {pick(size, 20, 510), pick(size, 11, 500), pick(size, 8, 200)};
    const int volume = dims[0] * dims[1] * dims[2];
    const int nx = pick(size, 32, 1024), ny = pick(size, 16, 512), nz = pick(size, 5, 100);
    const int line = pick(size, 300, 8000), lines = pick(size, 4, 8000);
    const int rows = pick(size, 9, 1000), cells = width * rows;
    return (case_list){{
        {"chip_temperature", .grid = {blocks(width, 12), blocks(height, 12)}, .block = {16, 16},
         .tolerance = TOLERANCE_FLOAT,
         .operands = {SCALAR(2), floats(area, 0, 1), floats(area, 0, 1), result(floats(area, 0, 0)),
                      SCALAR(width), SCALAR(height), STRUCT(chip)}},
        {"seven_point", .grid = {blocks(dims[0], 32), blocks(dims[1], 4), blocks(dims[2], 2)},
         .block = {32, 4, 2}, .tolerance = TOLERANCE_FLOAT,
         .operands = {SCALAR(0.4F), SCALAR(0.1F), floats(volume, -1, 1),
                      result(floats(volume, 0, 0.1)), STRUCT(dims)}},
        {"wave_3d<4>", .grid = {nx / 32, ny / 8}, .block = {32, 8}, .tolerance = TOLERANCE_FLOAT,
         .operands = {result(floats(nx * ny * nz, 0, 0)),
                      floats((nx + 8) * (ny + 8) * (nz + 8), -1, 1), SCALAR(nx), SCALAR(ny),
                      SCALAR(nz)}},
        {"blur_rows", .grid = {blocks(line, 128), lines}, .block = {128},
         .tolerance = TOLERANCE_FLOAT,
         .operands = {result(floats(line * lines, 0, 0)), floats(line * lines, -1, 1),
                      SCALAR(line)}},
        {"sobel", .grid = {blocks(width, 16), blocks(height, 16)}, .block = {16, 16},
         .operands = {bytes(area * 4, 0, 256), result(bytes(area, 1, 9)), SCALAR(width),
                      SCALAR(height), SCALAR((short)40)}},
        {"median_filter", .grid = {blocks(width, 32), blocks(height, 4)}, .block = {32, 4},
         .operands = {bytes(area, 0, 256), result(bytes(area, 0, 256)), SCALAR((unsigned)width),
                      SCALAR((unsigned)height)}},
        {"diffusion_coefficient", .grid = {blocks(area, 256)}, .block = {256},
         .tolerance = TOLERANCE_FLOAT,
         .operands = {SCALAR((int64_t)area), SCALAR(height), SCALAR(width), SCALAR(0.05F),
                      floats(area, 1, 2.7), result(floats(area * 4, 0, 0)),
                      result(floats(area, 0, 0))}},
        {"lattice_boltzmann", .grid = {blocks(width, 64), rows}, .block = {64},
         .tolerance = TOLERANCE_FLOAT,
         .operands = {floats(cells * 9, 0.05, 0.15), result(floats(cells * 9, 0, 0)),
                      input(ELEMENT_BYTE, cells, 0, 1.1), SCALAR(width), SCALAR(rows),
                      SCALAR(1.7F)}},
    }};
}

case_list physics_cases(problem_size size) {
    const int bodies = pick(size, 128, 1 << 15), atoms = pick(size, 200, 1 << 20);
    const int items = pick(size, 300, 1 << 23), paths = pick(size, 128, 1 << 21);
    const struct {
        float gravity[3];
        bool has_floor;
        _Alignas(8) float damping[2];
        short substeps;
    } world = {{0.5F, -9.8F, 0.1F}, true, {0.05F, 0.8F}, 3};
    const int signals = pick(size, 3, 1 << 17), voxels = pick(size, 128, 1 << 19);
    const int samples = pick(size, 20, 512), width = pick(size, 36, 4000),
              height = pick(size, 28, 4000);
    const float light[3] = {-4, 6, -1};
    return (case_list){{
        {"n_body<float>", .grid = {bodies / 64}, .block = {64}, .shared_bytes = 64 * 16,
         .tolerance = TOLERANCE_FLOAT,
         .operands = {floats(bodies * 4, 0, 2), result(floats(bodies * 4, -1, 1)), SCALAR(bodies),
                      SCALAR(0.1F)}},
        {"pair_forces", .grid = {blocks(atoms, 128)}, .block = {128}, .tolerance = TOLERANCE_FLOAT,
         .operands = {result(floats(atoms * 3, 0, 0)), floats(atoms * 3, 0, 1.5),
                      ints(atoms * 24, 0, atoms), SCALAR(24), SCALAR(atoms), SCALAR(1.5F)}},
        {"move_particles", .grid = {blocks(items, 128)}, .block = {128},
         .tolerance = TOLERANCE_FLOAT,
         .operands = {result(floats(items * 8, -1, 1)), SCALAR((unsigned)items), STRUCT(world),
                      SCALAR(0.1F)}},
        {"black_scholes", .grid = {blocks(items, 128)}, .block = {128}, .tolerance = TOLERANCE_FAST,
         .operands = {result(floats(items * 2, 0, 0)), result(floats(items * 2, 0, 0)),
                      floats(items * 2, 10, 40), floats(items * 2, 10, 50),
                      floats(items * 2, 0.25, 10), SCALAR(0.02F), SCALAR(0.3F), SCALAR(items)}},
        {"asian_option", .grid = {paths / 64}, .block = {64}, .tolerance = TOLERANCE_FAST,
         .operands = {result(floats(paths, 0, 0)), result(ints(paths, 0, 0)), SCALAR(20260101ULL),
                      SCALAR(24), SCALAR(90.0F)}},
        {"fft<256>", .grid = {signals}, .block = {128}, .tolerance = TOLERANCE_FAST,
         .operands = {result(floats(signals * 512, -1, 1)), SCALAR((bool)false)}},
        {"resonance_sum", .grid = {voxels / 128}, .block = {128}, .tolerance = TOLERANCE_FAST,
         .operands = {SCALAR(samples), floats(samples * 4, -1, 1), floats(voxels, -1, 1),
                      floats(voxels, -1, 1), floats(voxels, -1, 1), result(floats(voxels, -1, 1)),
                      result(floats(voxels, -1, 1))}},
        /* Reflections near the rims of spheres magnify rounding errors. */
        {"trace_rays", .grid = {blocks(width, 8), blocks(height, 8)}, .block = {8, 8},
         .tolerance = 2 * TOLERANCE_FAST,
         .operands = {result(floats(width * height * 3, 0, 0)), SCALAR(width), SCALAR(height),
                      STRUCT(light)}},
    }};
}

case_list double_cases(problem_size size) {
    const int nx = pick(size, 45, 4000), ny = pick(size, 20, 4000);
    const int options = pick(size, 4, 1 << 16), places = pick(size, 500, 1 << 24);
    const int cells = pick(size, 384, 192 << 13), columns = pick(size, 100, 1 << 15);
    const int rows = pick(size, 20, 500);
    return (case_list){{
        {"jacobi<double>", .grid = {blocks(nx, 32), blocks(ny, 4)}, .block = {32, 4},
         .shared_bytes = 128 * 8, .tolerance = TOLERANCE_DOUBLE,
         .operands = {result(doubles(nx * ny, 0, 1)), doubles(nx * ny, 0, 1), SCALAR(nx),
                      SCALAR(ny), result(doubles(blocks(ny, 4), 0, 0))}},
        /* The chance of a move up comes from the difference of two numbers near 1. */
        {"binomial_tree", .grid = {options}, .block = {64}, .tolerance = 100 * TOLERANCE_DOUBLE,
         .operands = {doubles(options * 3, 3, 6), result(doubles(options, 0, 0)), SCALAR(0.04),
                      SCALAR(0.3)}},
        {"great_circle", .grid = {blocks(places, 256), 2}, .block = {128},
         .tolerance = TOLERANCE_FLOAT,
         .operands = {floats(places * 2, -80, 80), result(floats(places, 0, 0)), SCALAR(places),
                      SCALAR(30.0F), SCALAR(12.5F)}},
        {"euler_flux", .grid = {cells / 192}, .block = {192}, .tolerance = TOLERANCE_DOUBLE,
         .operands = {SCALAR(cells), ints(cells * 4, -cells / 8, cells), doubles(cells * 12, -1, 1),
                      doubles(cells * 5, 0.8, 1.4), result(doubles(cells * 2, 0, 0))}},
        {"column_deviations", .grid = {blocks(columns, 64)}, .block = {64},
         .tolerance = TOLERANCE_DOUBLE,
         .operands = {SCALAR(columns), SCALAR(rows), result(doubles(columns, 0, 1)),
                      result(doubles(columns, 0, 1)), doubles(columns * rows, 0, 9)}},
    }};
}
