// What only one of the vendors has built in. Each thread gives the first line that is wrong, or -1.
#include <hip/hip_fp16.h>

#define EXPECT(...)                                                                                \
    if (!(__VA_ARGS__) && wrong < 0)                                                               \
    wrong = __LINE__

__global__ void check(int *out) {
    __shared__ int count;
    __shared__ half2 sums;
    const int id = threadIdx.x;
    int wrong = -1;
    if (id == 0) {
        count = 0;
        sums = __float2half2_rn(0);
    }
    __syncthreads();
    atomicAdd((half *)&sums + id % 2, __float2half(1 + id % 2));
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 610
    atomicAdd_block(&count, 2);
#if __CUDACC_VER_MAJOR__ != 11 // NVRTC 11.7 declares these, and cannot link them
    EXPECT(__dp4a(0x01ff0203, 0x01010101 * (id % 16), 5) == 5 + 5 * (id % 16));
    EXPECT(__dp4a(0x01ff0203U, 0x02020202U, unsigned(id)) == 522U + id);
    EXPECT(__dp2a_hi(-0x10000 + id, 0x03020000, 0) == 2 * id - 3);
#endif
    __syncthreads();
    EXPECT(count == 192);
#endif
    __syncthreads();
    EXPECT(__low2float(sums) == 48 && __high2float(sums) == 96);

    __stcg(out + id, id);
    __nanosleep(100);
    EXPECT(__ldcg(out + id) == id && umin(id, -1) == id && llmax(-1, id) == id);

    __syncthreads(); // so that all lanes are active
    const int lane = __lane_id();
    EXPECT(lane == id % warpSize && __popcll(__lanemask_lt()) == lane);
    EXPECT(__shfl(id, 1) == id - lane + 1 && __shfl_xor(id, 3) == (id ^ 3));
    EXPECT(__shfl_down(id, 2, 4) == (id | 2) && __shfl_up(id, 2, 4) == (id & ~2));
    EXPECT(__ballot(lane == 5) == 32 && __any(lane == 5) && !__all(lane == 5));
    out[id] = wrong;
}
