// The part of <cuda_fp16.h> that hiprtc lacks too. These are templates so that a function of the
// compiler's or the source's comes first.
#ifndef CLCUDA_HALVES
#define CLCUDA_HALVES
#define CLCUDA_FALLBACK(Result, declarator, value)                                                 \
    template <int = 0> __device__ inline Result declarator {                                       \
        return value;                                                                              \
    }
#define CLCUDA_BY_HALVES(name, name2, value)                                                       \
    CLCUDA_FALLBACK(__half, name(__half a, __half b), value)                                       \
    CLCUDA_FALLBACK(                                                                               \
        __half2, name2(__half2 a, __half2 b),                                                      \
        __halves2half2(name(__low2half(a), __low2half(b)), name(__high2half(a), __high2half(b))))
CLCUDA_BY_HALVES(__hmax, __hmax2, __float2half(fmaxf(__half2float(a), __half2float(b))))
CLCUDA_BY_HALVES(__hmin, __hmin2, __float2half(fminf(__half2float(a), __half2float(b))))
CLCUDA_FALLBACK(__half, __double2half(double a), __half(a))
CLCUDA_FALLBACK(__half, htanh(__half a), __float2half(tanhf(__half2float(a))))
CLCUDA_FALLBACK(__half2, h2tanh(__half2 a),
                __halves2half2(htanh(__low2half(a)), htanh(__high2half(a))))
CLCUDA_FALLBACK(__half, __hfma_relu(__half a, __half b, __half c),
                __hlt(__hfma(a, b, c), __half(0)) ? __half(0) : __hfma(a, b, c))

// Works on the word that holds the value.
template <class Half> __device__ inline Half clcuda_add_atomically(Half *address, Half added) {
    const size_t offset = size_t(address) % 4;
    unsigned *word = (unsigned *)((char *)address - offset);
    for (unsigned seen = *(volatile unsigned *)word;;) {
        Half old;
        memcpy(&old, (char *)&seen + offset, sizeof old);
        const Half sum = old + added;
        unsigned changed = seen;
        memcpy((char *)&changed + offset, &sum, sizeof sum);
        const unsigned found = atomicCAS(word, seen, changed);
        if (found == seen)
            return old;
        seen = found;
    }
}
CLCUDA_FALLBACK(__half, atomicAdd(__half *address, __half added),
                clcuda_add_atomically(address, added))
CLCUDA_FALLBACK(__half2, atomicAdd(__half2 *address, __half2 added),
                clcuda_add_atomically(address, added))
#endif
