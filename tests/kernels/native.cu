#include <stdint.h>

typedef float real;
enum class mode : short { off, on };
struct pair {
    int32_t a;
    int64_t b;
};

template <class T> __global__ void fill(T *out, T value) {
    out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

__global__ void __launch_bounds__(64) mangled(real *__restrict__ out, real value, mode m, pair p) {
    out[0] = m == mode::on ? value + p.a + (real)p.b : 0;
}

namespace outer {
__global__ void inner(int *out) {
    out[0] = 5;
}
} // namespace outer

#define CONSTANT_KERNEL(name, value)                                                               \
    extern "C" __global__ void name(int *out) {                                                    \
        out[0] = value;                                                                            \
    }
CONSTANT_KERNEL(from_macro, 6)

#if 0
__global__ void absent() {}
#endif

__global__ void reverse(int *data, int count) {
    extern __shared__ int tile[];
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        tile[i] = data[i];
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        data[i] = tile[count - 1 - i];
}
