typedef struct {
    int count;
    float scale;
    long offset;
} settings;

__kernel void saxpy(int n, float a, __global const float *x, __global float *y) {
    const size_t i = get_global_id(0);
    if (i < (size_t)n)
        y[i] += a * x[i];
}

// Adds one to each work-item's own element, so a missed or doubled item shows.
__kernel void visit(__global int *out, int nx, int ny, int nz) {
    const int x = (int)get_global_id(0), y = (int)get_global_id(1), z = (int)get_global_id(2);
    if (x < nx && y < ny && z < nz)
        out[((size_t)z * ny + y) * nx + x] += 1;
}

__kernel void add(__global int *out, int value) {
    out[get_global_id(0)] += value;
}

__kernel void scalars(__global long *out, char a, unsigned char b, short c, unsigned short d, int e,
                      unsigned f, long g, float h) {
    out[0] = (signed char)a, out[1] = b, out[2] = c, out[3] = d;
    out[4] = e, out[5] = f, out[6] = g, out[7] = (long)(h * 4);
}

__kernel void aggregates(__global int *out, settings s, float4 v) {
    out[0] = s.count, out[1] = (int)s.scale, out[2] = (int)s.offset, out[3] = (int)(v.x + v.w);
}

__kernel void is_null(__global int *out, __global const int *maybe) {
    out[0] = maybe == 0 ? 1 : 2;
}

__kernel void group_size(__global int *out) {
    out[0] = (int)get_local_size(0);
}

__kernel void reverse_16(__global int *data) {
    __local int tile[16];
    tile[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[15 - get_local_id(0)];
}

// Takes long enough for the host to get ahead, then writes the result of its work.
__kernel void slow(__global unsigned *out, int rounds) {
    unsigned x = 1;
    for (int i = 0; i < rounds; i++)
        for (int j = 0; j < 100; j++)
            x = (x ^ (x >> 7)) * 1664525u + 1013904223u;
    out[0] = x;
}

__kernel void nothing(void) {}
