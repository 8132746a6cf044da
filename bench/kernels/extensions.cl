// Kernels on optional types and atomics, of which extensions.cu has the twins. All take
// (out, in, n), in groups of 256.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// A recurrence that stays between 0 and 4, with a rectifier as in a neural network.
kernel void half_pairs(global float2 *out, global const float2 *in, int n) {
    const half2 x = convert_half2(in[get_global_id(0)] * 0.5f);
    half2 fast = x, slow = x.yx;
    for (int i = 0; i < n; i++) {
        fast = fast * x + (half)1;
        slow = fmax(fma(slow, x, fast) - x, (half)0);
    }
    out[get_global_id(0)] = convert_float2(fast + slow);
}

kernel void half_stream(global half8 *out, global const ushort8 *in, int n) {
    const half8 x = as_half8(in[get_global_id(0)] & (ushort)0x3fff); // any in [0, 2)
    out[get_global_id(0)] = x * (half)n;
}

#define ADD(address, value, scope)                                                                 \
    atomic_fetch_add_explicit(address, value, memory_order_relaxed, memory_scope_##scope)

// Particles leave their charge on a grid.
kernel void float_atomics(global atomic_float *out, global const float *in, int n) {
    const float charge = in[get_global_id(0)];
    uint place = as_uint(charge);
    for (int i = 0; i < n; i++) {
        place = place * 1664525 + 1013904223;
        ADD(&out[place >> 14], charge, device);
    }
}

kernel void local_float_atomics(global float *out, global const float *in, int n) {
    local atomic_float cells[256];
    const float charge = in[get_global_id(0)];
    uint place = as_uint(charge);
    atomic_init(&cells[get_local_id(0)], 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < n; i++) {
        place = place * 1664525 + 1013904223;
        ADD(&cells[place >> 24], charge, work_group);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = atomic_load_explicit(&cells[get_local_id(0)], memory_order_relaxed,
                                                 memory_scope_work_group);
}
