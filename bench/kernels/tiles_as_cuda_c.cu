// Put before tiles.cl, this makes it CUDA C.
#pragma nv_diag_suppress 177 // not every kernel uses its scratch
#define IS_CUDA_C
#define CLCUDA_ONE_ROW // as CUB's classes are told too
#define __typeof__ decltype
#define local __shared__
#define get_local_id(axis) threadIdx.x
#define get_group_id(axis) blockIdx.x
#define barrier(fence) __syncthreads()
#define as_float __uint_as_float
#define as_uint __float_as_uint
#define GLOBAL
#define KERNEL(name)                                                                               \
    extern "C" __global__ void CLCUDA_TILE_GROUP(block) name(uint *out, const uint *in, int n)
