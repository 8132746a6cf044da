// What nvcc has with no #include. Each thread gives -1 if all is as it should be.
struct record {
    uint8_t tag;
    int64_t value;
};
static_assert(offsetof(record, value) == 8 && UINT16_MAX == 65535 && sizeof(uchar) == 1, "");

__global__ void check(int *out) {
    const float x = threadIdx.x;
    const bool holds = x + FLT_MAX < INFINITY && isnan(x * NAN) && x < CUDART_INF_F &&
                       min(INT_MAX, (int)x) + (int)(x * CUDART_ZERO_F + M_PI) == threadIdx.x + 3;
    out[threadIdx.x] = holds ? -1 : __LINE__;
}
