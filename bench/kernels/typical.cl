// Typical kernels, each with a twin in typical.cu. All take (out, in, n).
#include <clcuda/collectives.h>

kernel void saxpy(global float *out, global const float *in, int n) {
    const int i = get_global_id(0);
    if (i < n)
        out[i] += 2 * in[i];
}

kernel void matrix_product(global float *out, global const float *in, int n) {
    local float a[16][16], b[16][16];
    const int tx = get_local_id(0), ty = get_local_id(1), x = get_global_id(0),
              y = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k += 16) {
        a[ty][tx] = in[y * n + k + tx];
        b[ty][tx] = in[(n + k + ty) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 16; i++)
            sum += a[ty][i] * b[i][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[y * n + x] = sum;
}

kernel void stencil(global float *out, global const float *in, int n) {
    const int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

kernel void n_body(global float4 *out, global const float4 *in, int n) {
    local float4 tile[256];
    const float4 own = in[get_global_id(0)];
    float3 pull = 0;
    for (int first = 0; first < n; first += 256) {
        tile[get_local_id(0)] = in[first + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 256; i++) {
            const float3 d = tile[i].xyz - own.xyz;
            const float r = rsqrt(dot(d, d) + 0.01f);
            pull += d * (tile[i].w * r * r * r);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = (float4)(pull, 0);
}

kernel void reduction(global float *out, global const float *in, int n) {
    local float sums[256];
    const int t = get_local_id(0);
    float sum = 0;
    for (int i = get_global_id(0); i < n; i += (int)get_global_size(0))
        sum += in[i];
    sums[t] = sum;
    for (int step = 128; step; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < step)
            sums[t] += sums[t + step];
    }
    if (t == 0)
        out[get_group_id(0)] = sums[0];
}

kernel void histogram(global uint *out, global const float *in, int n) {
    local uint bins[256];
    bins[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += (int)get_global_size(0))
        atomic_inc(&bins[(int)(in[i] * 256)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&out[get_local_id(0)], bins[get_local_id(0)]);
}

#if !defined(__CLCUDA_OPENCL__) && __OPENCL_C_VERSION__ >= 200
#define COLLECTIVE(name, x) name(x)
#else
#define COLLECTIVE(name, x) clcuda_##name(x, scratch)
#endif

// n dependent rounds of one collective. Only the first work-item keeps a reduction, as with CUB.
#define ROUNDS(name, T, collective, keeps)                                                         \
    kernel __attribute__((reqd_work_group_size(256, 1, 1))) void name(                             \
        global float *out, global const float *in, int n) {                                        \
        local T scratch[CLCUDA_SCRATCH_SIZE(256)];                                                 \
        T x = (T)(in[get_global_id(0)] * 8);                                                       \
        for (int i = 0; i < n; i++) {                                                              \
            const T result = COLLECTIVE(collective, x);                                            \
            if (keeps)                                                                             \
                x = result / 512 + 1;                                                              \
        }                                                                                          \
        out[get_global_id(0)] = x;                                                                 \
    }
ROUNDS(warp_reduce_float, float, sub_group_reduce_add, get_local_id(0) % 32 == 0)
ROUNDS(warp_reduce_uint, uint, sub_group_reduce_add, get_local_id(0) % 32 == 0)
ROUNDS(warp_scan_float, float, sub_group_scan_inclusive_add, true)
ROUNDS(warp_scan_uint, uint, sub_group_scan_inclusive_add, true)
ROUNDS(block_reduce_float, float, work_group_reduce_add, get_local_id(0) == 0)
ROUNDS(block_reduce_uint, uint, work_group_reduce_add, get_local_id(0) == 0)
ROUNDS(block_scan_float, float, work_group_scan_inclusive_add, true)
ROUNDS(block_scan_uint, uint, work_group_scan_inclusive_add, true)
