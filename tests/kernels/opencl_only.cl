__kernel void reverse(__global int *data, __local char *first, __local int *tile, int count) {
    first[0] = 1;
    for (int i = (int)get_local_id(0); i < count; i += (int)get_local_size(0))
        tile[i] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = (int)get_local_id(0); i < count; i += (int)get_local_size(0))
        data[i] = tile[count - 1 - i] * first[0];
}

__kernel __attribute__((reqd_work_group_size(8, 2, 1))) void fixed(__global int *out) {
    out[0] = (int)(get_local_size(0) * 10 + get_local_size(1));
}

__kernel void where(__global int *out) {
    const size_t x = get_global_id(0) - get_global_offset(0);
    out[x] = (int)(get_global_id(0) * 100 + get_global_id(1) * 10 + get_work_dim());
}

typedef float real;
typedef struct {
    char tag;
    real values[2];
    float4 wide;
} record;

__kernel void typed(__global real *out, real scale, record r) {
    out[0] = scale * (r.tag + r.values[1] + r.wide.w);
}

__kernel void far_groups(__global uint *out) {
    const size_t d = get_work_dim() - 1;
    if (get_group_id(d) + 1 == get_num_groups(d) && get_global_id(0) == 0 && get_local_id(d) == 0)
        out[1] = (uint)get_global_id(d), out[2] = (uint)get_global_size(d);
    atomic_inc(out);
}
