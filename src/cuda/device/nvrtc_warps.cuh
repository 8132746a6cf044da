// The warp functions without a mask, which HIP still has. They work among the lanes that are
// active. See stream/supplement.h.
#define CLCUDA_WITH_MASK(name)                                                                     \
    template <class T>                                                                             \
    __device__ inline T clcuda_##name##_sync(unsigned mask, T value, int lane) {                   \
        return __##name##_sync(mask, value, lane);                                                 \
    }
CLCUDA_WITH_MASK(shfl)
CLCUDA_WITH_MASK(shfl_xor)
__device__ inline unsigned clcuda_ballot_sync(unsigned mask, int predicate) {
    return __ballot_sync(mask, predicate);
}
#define __ballot64(predicate) clcuda_ballot_sync(__activemask(), predicate)

#if __CUDA_ARCH__ >= 700
#define CLCUDA_WITHOUT_MASK(name)                                                                  \
    template <class T> __device__ inline T clcuda_##name(T value, int lane, int width = 32) {      \
        return __##name##_sync(__activemask(), value, lane, width);                                \
    }
CLCUDA_WITHOUT_MASK(shfl)
CLCUDA_WITHOUT_MASK(shfl_up)
CLCUDA_WITHOUT_MASK(shfl_down)
CLCUDA_WITHOUT_MASK(shfl_xor)
#define __shfl(...) clcuda_shfl(__VA_ARGS__)
#define __shfl_up(...) clcuda_shfl_up(__VA_ARGS__)
#define __shfl_down(...) clcuda_shfl_down(__VA_ARGS__)
#define __shfl_xor(...) clcuda_shfl_xor(__VA_ARGS__)

__device__ inline unsigned clcuda_ballot(int predicate) {
    return __ballot_sync(__activemask(), predicate);
}
#define __ballot(...) clcuda_ballot(__VA_ARGS__)
#define __any(...) int(clcuda_ballot(__VA_ARGS__) != 0)
#define __all(...) int(clcuda_ballot(!int(__VA_ARGS__)) == 0)
#endif
