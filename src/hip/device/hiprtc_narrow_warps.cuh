// Makes all that tells a warp's size say 32, as on NVIDIA's GPUs. It follows hiprtc_warps.cuh.
#pragma clang diagnostic ignored "-Wmacro-redefined"

static constexpr int clcuda_warp_size = 32;
#define warpSize clcuda_warp_size

#define CLCUDA_WITHOUT_MASK(name)                                                                  \
    template <class... Rest>                                                                       \
    __device__ inline auto name(Rest... rest)->decltype(name##_sync(~0U, rest...)) {               \
        return name##_sync(~0U, rest...);                                                          \
    }
CLCUDA_WITHOUT_MASK(clcuda_shfl)
CLCUDA_WITHOUT_MASK(clcuda_shfl_up)
CLCUDA_WITHOUT_MASK(clcuda_shfl_down)
CLCUDA_WITHOUT_MASK(clcuda_shfl_xor)
CLCUDA_WITHOUT_MASK(clcuda_ballot)
CLCUDA_WITHOUT_MASK(clcuda_any)
CLCUDA_WITHOUT_MASK(clcuda_all)
#define __shfl(...) clcuda_shfl(__VA_ARGS__)
#define __shfl_up(...) clcuda_shfl_up(__VA_ARGS__)
#define __shfl_down(...) clcuda_shfl_down(__VA_ARGS__)
#define __shfl_xor(...) clcuda_shfl_xor(__VA_ARGS__)
#define __ballot(...) clcuda_ballot(__VA_ARGS__)
#define __ballot64(...) clcuda_ballot(__VA_ARGS__)
#define __any(...) clcuda_any(__VA_ARGS__)
#define __all(...) clcuda_all(__VA_ARGS__)

__device__ inline unsigned clcuda_lane_id() {
    return __lane_id() % 32;
}
#define __lane_id() clcuda_lane_id()
#define __lanemask_eq() (1U << clcuda_lane_id())
#define __lanemask_lt() ((1U << clcuda_lane_id()) - 1)
#define __lanemask_gt() (~1U << clcuda_lane_id())
