// Kernels that spend their time on memory. All take (out, in, n), in groups of 256.

kernel void load_vectors(global float *out, global const float *in, int n) {
    const size_t id = get_global_id(0);
    vstore4(vload4(id, in) * n + vload4(id, in + 1), id, out);
}

// Rows that start anywhere, and rows that start at a multiple of 16 bytes.
#define SUM_ROWS(name, pitch)                                                                      \
    kernel void name(global float *out, global const float *in, int n) {                           \
        float4 sum = 0;                                                                            \
        for (int row = 0; row < n; row++)                                                          \
            sum += vload4(get_global_id(0), in + row * (pitch));                                   \
        vstore4(sum, get_global_id(0), out);                                                       \
    }
SUM_ROWS(load_loose_rows, 4097)
SUM_ROWS(load_even_rows, 4096)

kernel void load_windows(global float *out, global const float *in, int n) {
    const size_t id = get_global_id(0);
    out[id] = dot(vload4(0, in + id), vload4(0, in + id + n));
}

kernel void load_triples(global float *out, global const float *in, int n) {
    const size_t id = get_global_id(0);
    vstore3(vload3(id, in).zxy * n, id, out);
}

kernel void load_bytes(global uchar *out, global const uchar *in, int n) {
    const size_t id = get_global_id(0);
    vstore16(max(vload16(id, in), (uchar)n), id, out);
}

// The input's bits are any half, and clamp takes the NaNs out.
kernel void load_halves(global half *out, global const half *in, int n) {
    const size_t id = get_global_id(0);
    vstore_half4(clamp(vload_half4(id, in), -8.0f, 8.0f) * n, id, out);
}

kernel void load_aligned_halves(global half *out, global const half *in, int n) {
    const size_t id = get_global_id(0);
    vstorea_half8_rtz(clamp(vloada_half8(id, in), -8.0f, 8.0f) * n, id, out);
}

kernel void blend_pixels(global uchar4 *out, global const uchar4 *in, int n) {
    const size_t id = get_global_id(0);
    const float4 above = convert_float4(in[id]), below = convert_float4(in[id + n]);
    out[id] = convert_uchar4_sat_rte(above * 1.5f - below * 0.25f);
}

typedef struct {
    float4 place, speed;
} particle;

kernel void move_structs(global particle *out, global const particle *in, int n) {
    particle p = in[get_global_id(0)];
    p.place += p.speed * n;
    out[get_global_id(0)] = p;
}

kernel void shuffle_floats(global float4 *out, global const float4 *in, int n) {
    float4 v = in[get_global_id(0)];
    const uint4 order = convert_uint4(v * 4096);
    for (int i = 0; i < n; i++)
        v = shuffle(v, order + i) * 0.5f + v.wzyx * 0.5f;
    out[get_global_id(0)] = v;
}

#define FOUR(i) (i) * 0x9e3779b1U, (i)*0x85ebca6bU, (i)*0xc2b2ae35U, (i)*0x27d4eb2fU
#define SIXTEEN(i) FOUR(i), FOUR(i + 1), FOUR(i + 2), FOUR(i + 3)
constant uint table[64] = {SIXTEEN(1), SIXTEEN(5), SIXTEEN(9), SIXTEEN(13)};

kernel void constant_uniform(global uint *out, global const uint *in, int n) {
    uint x = in[get_global_id(0)];
    for (int i = 0; i < n; i++)
        x = x * 33 ^ table[i & 63];
    out[get_global_id(0)] = x;
}

kernel void constant_scattered(global uint *out, global const uint *in, int n) {
    uint x = in[get_global_id(0)];
    for (int i = 0; i < n; i++)
        x = x >> 6 ^ table[x & 63];
    out[get_global_id(0)] = x;
}

kernel void private_array(global uint *out, global const uint *in, int n) {
    uint counts[16] = {0}, x = in[get_global_id(0)];
    for (int i = 0; i < n; i++, x = x * 1664525 + 1013904223)
        counts[x >> 28] += i;
    out[get_global_id(0)] = counts[x >> 28] + counts[3];
}

kernel void local_sort(global float *out, global const float *in, int n) {
    local float keys[512];
    const uint own = get_local_id(0);
    event_t copy = async_work_group_copy(keys, in + get_group_id(0) * 512, 512, 0);
    wait_group_events(1, &copy);
    for (uint size = 2; size <= n; size *= 2)
        for (uint stride = size / 2; stride; stride /= 2) {
            const uint low = 2 * own - (own & (stride - 1));
            const float a = keys[low], b = keys[low + stride];
            keys[low] = low & size ? fmax(a, b) : fmin(a, b);
            keys[low + stride] = low & size ? fmin(a, b) : fmax(a, b);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    copy = async_work_group_copy(out + get_group_id(0) * 512, keys, 512, 0);
    wait_group_events(1, &copy);
}

kernel void local_atomics(global uint *out, global const uint *in, int n) {
    local uint slots[256];
    uint x = in[get_global_id(0)];
    slots[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < n; i++, x = x * 1664525 + 1013904223) {
        atomic_max(&slots[x >> 25], x << 7);
        atomic_xor(&slots[128 + (x >> 25)], x);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = slots[get_local_id(0)];
}

kernel void global_atomics(global uint *out, global const uint *in, int n) {
    uint x = in[get_global_id(0)];
    for (int i = 0; i < n; i++)
        atomic_add(&out[(x = x * 1664525 + 1013904223) >> 14], i + 1);
}
