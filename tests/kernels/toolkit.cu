#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda_fp16.h>
#include <limits.h>

__global__ void sums(int *out) {
    __shared__ cub::BlockReduce<int, 64>::TempStorage block;
    __shared__ cub::WarpScan<int>::TempStorage warps[2];
    int rank = 0;
    cub::WarpScan<int>(warps[threadIdx.x / 32]).InclusiveSum(1, rank);
    rank *= __shfl(rank, 0) * (CHAR_BIT / 8); // what the library supplies gets on with CUB
    const int total = cub::BlockReduce<int, 64>(block).Sum(rank);
    if (threadIdx.x == 0)
        out[0] = total + __half2int_rn(__hadd(__float2half(1.5f), __float2half(2.5f)));
}
