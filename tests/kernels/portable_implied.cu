// What nvcc has with no #include. Each thread gives -1 if all is as it should be.
struct record {
    uint8_t tag;
    int64_t value;
};
static_assert(offsetof(record, value) == 8 && UINT16_MAX == 65535 && sizeof(uchar) == 1, "");

void launch_check(int *out); // the host's, as in a header that both share

__global__ void check(int *out) {
    const float x = threadIdx.x;
    const bool holds = x + FLT_MAX < INFINITY && isnan(x * NAN) && x < CUDART_INF_F &&
                       min(INT_MAX, (int)x) + (int)(x * CUDART_ZERO_F + M_PI) == threadIdx.x + 3;
    register const int four = blockDim.y * 4;
    const bool promotes = sqrt(four) == 2 && fmax(x, -0.5) == x && fabs(pow(2, four) - 16) < 1e-4 &&
                          max(x, 0) == x && min(four, sizeof x * 2) == 4 && ldexp(3, four) == 48 &&
                          ceil(four / 3) == 1 && !isnan(four) && sizeof fmod(x, 2.0) == sizeof 2.0;
    out[threadIdx.x] = holds && promotes ? -1 : __LINE__;
}
