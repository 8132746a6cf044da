// Runs half_test.c's statements on vectors of WIDTH lanes, or on scalars if that is empty.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF
#define PASTE(name, width) name##width
#define EXPAND(name, width) PASTE(name, width)
#define WIDE(name) EXPAND(name, WIDTH)
#if WIDTH + 0
#define LANES WIDTH
#define LANE(vector, i) vector[i]
#else
#define LANES 1
#define LANE(scalar, i) scalar
#endif

typedef struct {
    half x, y, z;
    short n;
    double wide;
} sample;

#define PUT(expression)                                                                            \
    result = WIDE(convert_float)(expression);                                                      \
    for (int i = 0; i < LANES; i++)                                                                \
        out[first + i] = LANE(result, i);                                                          \
    out += get_global_size(0) * LANES

kernel void evaluate(global float *out, global const sample *samples) {
    const size_t first = get_global_id(0) * LANES;
    WIDE(half) x, y, z, spare;
    WIDE(int) n, count;
    WIDE(double) wide;
    WIDE(float) result;
    for (int i = 0; i < LANES; i++) {
        const sample in = samples[first + i];
        LANE(x, i) = in.x, LANE(y, i) = in.y, LANE(z, i) = in.z;
        LANE(n, i) = in.n, LANE(wide, i) = in.wide;
    }
#include "statements.cl"
}
