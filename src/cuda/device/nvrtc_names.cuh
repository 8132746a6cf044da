// What hiprtc has and NVRTC lacks. See stream/supplement.h.
typedef unsigned long long hipTextureObject_t;
typedef unsigned long long hipSurfaceObject_t;

__device__ inline unsigned clcuda_lane_id() {
    return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
}
#define __lane_id() clcuda_lane_id()
#define __lanemask_eq() (1U << clcuda_lane_id())
#define __lanemask_lt() ((1U << clcuda_lane_id()) - 1)
#define __lanemask_gt() (~1U << clcuda_lane_id())
#define abort() __trap()
#define register

#if __CUDA_ARCH__ < 700
// Any time from none to twice that asked for is allowed.
#define __nanosleep(nanoseconds) ((void)(nanoseconds))
#endif
