// Each kernel runs as 2 blocks of 96 threads, with 1 for `one`. out[0] gets the line of a check
// that fails, and out[1] counts the checks.
#define CHECK(got, wanted) note(out, (got) == (wanted), __LINE__)
#define ALL 0xffffffffU

__device__ void note(int *out, bool holds, int line) {
    atomicMax(out, holds ? 0 : line);
    atomicAdd(out + 1, 1);
}

#ifdef FUNCTIONS
__global__ void test(int *out, int one) {
    const int id = threadIdx.x, lane = id % 32;
    CHECK(__shfl_sync(ALL, id, 11, 8), id / 8 * 8 + 3);
    CHECK(__shfl_up_sync(ALL, id * 0.5f, 2, 16), (id % 16 < 2 ? id : id - 2) * 0.5f);
    CHECK(__shfl_down_sync(ALL, (long long)id << 31, 3), (long long)(lane < 29 ? id + 3 : id)
                                                             << 31);
    CHECK(__shfl_xor_sync(ALL, id, 5), id ^ 5);
    CHECK(__ballot_sync(ALL, lane == id / 32), 1U << id / 32);
    CHECK(__all_sync(ALL, id != 40) != 0, id / 32 != 1);
    CHECK(__match_any_sync(ALL, id / 4), 15U << (lane & 28));
    CHECK(__syncthreads_count(id % 3 == one), 32);
}
#endif

#ifdef BRANCHES
__device__ int first_of_odd_warp(int id) {
    if (id / 32 % 2 == 0)
        return -1;
    return __shfl_sync(ALL, id, 0);
}

__global__ void test(int *out, int one) {
    const int id = threadIdx.x, warp = id / 32;
    CHECK(first_of_odd_warp(id), warp == 1 ? 32 : -1);
    int got = id;
    if (warp != 1) {
        got += one ? __shfl_xor_sync(ALL, id, 1) : 0;
        const unsigned thirds = __ballot_sync(ALL, id % 32 % 3 == 0);
        if (id % 32 % 3 == 0)
            CHECK(__ballot_sync(thirds, id % 2), 0x08208208U);
    }
    CHECK(got, warp == 1 ? id : id + (id ^ 1));
    if (blockIdx.x == one || warp == 0)
        return;
    switch (warp) {
    case 1: got = __shfl_sync(ALL, id, 1); // falls through
    default: got += __any_sync(ALL, id == 70) != 0;
    }
    CHECK(got, warp == 1 ? 33 : id + (id ^ 1) + 1);
}
#endif

#ifdef LOOPS
__global__ void test(int *out, int one) {
    const int id = threadIdx.x, warp = id / 32;
    int sum = 0, round = 0;
    for (; round < 2 * warp + one; round++) {
        if (round == 1)
            continue;
        if (__any_sync(ALL, id + round == 98))
            break;
        for (int by = 1; by < 4; by *= 2)
            sum += __shfl_sync(ALL, id, by);
    }
    CHECK(round, warp ? 3 : 1);
    CHECK(sum, (64 * warp + 3) * (warp ? 2 : 1));
    int left = warp + 2 * one;
    while (left--) {
        sum = __shfl_sync(ALL, id + left, 15);
        if (warp != one)
            break;
    }
    CHECK(sum, 32 * warp + 15 + (warp == 1 ? 0 : warp + 1));
again:
    round += __shfl_sync(ALL, one, 0);
    if (round < 3 + warp)
        goto again;
    CHECK(round, 3 + warp);
}
#endif

#ifdef BARRIERS
__global__ void test(int *out, int one) {
    __shared__ int tile[96];
    const int id = threadIdx.x;
    tile[id] = id;
    if (id >= 64)
        return;
    __syncthreads();
    const int other = tile[63 - id];
    __syncthreads();
    tile[id] = one;
    __syncthreads();
    CHECK(other + tile[63 - id], 64 - id);
}
#endif

#ifdef KEPT
// Left to itself, PoCL 7.1 reads `other` again after the barriers.
__global__ void test(int *out, int one) {
    __shared__ int tile[96];
    const unsigned id = threadIdx.x;
    tile[id] = id;
    __syncthreads();
    const int other = tile[id ^ 1];
    __syncthreads();
    tile[id] = one;
    __syncthreads();
    CHECK(other + tile[id ^ 2], (id ^ 1) + 1);
}
#endif

#ifdef TURNS
// NVIDIA's and AMD's barriers count warps, wherever in the code those wait.
__global__ void test(int *out, int one) {
    __shared__ int tile[96];
    const int id = threadIdx.x;
    if (id < 64) {
        tile[id] = id;
        __syncthreads();
        CHECK(tile[id / 2 + 64], -id / 2 - 64);
    } else {
        tile[id] = -id * one;
        __syncthreads();
        CHECK(tile[id % 32], id % 32);
    }
}
#endif

#ifdef GROUPS
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

__device__ int from_opposite(cg::thread_group group, int *room, int own) {
    room[group.thread_rank()] = own;
    group.sync();
    return room[group.size() - 1 - group.thread_rank()];
}

struct peak {
    float height;
    short place;
};

__device__ peak higher(peak a, peak b) {
    return a.height > b.height ? a : b;
}

__device__ int squares[5] = {0, 1, 4, 9, 16};

__global__ void test(int *out, int one) {
    __shared__ int room[96];
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    auto eight = cg::tiled_partition<8>(warp);
    const int id = block.thread_rank();
    CHECK(cg::this_grid().thread_rank(), block.group_index().x * block.size() + id);
    CHECK(warp.meta_group_rank() * 4 + eight.meta_group_rank(), id / 8);
    CHECK(from_opposite(block, room, id), 95 - id);
    cg::sync(block);
    CHECK(from_opposite(cg::tiled_partition(block, 4), room + id / 4 * 4, id), id ^ 3);
    CHECK(eight.ballot(id % 8 == id / 32), 1U << id / 32);
    CHECK(cg::reduce(eight, id, cg::greater<int>()), id | 7);
    CHECK(cg::exclusive_scan(eight, one), id % 8);
    if (id % 4 == one) {
        cg::coalesced_group active = cg::coalesced_threads();
        CHECK(active.shfl(id, active.thread_rank()), id);
    }
    CHECK(cg::reduce(eight, peak{float(id % 8 == 5), short(id)}, higher).place, id / 8 * 8 + 5);
    CHECK(cg::inclusive_scan(eight, peak{1, short(id)}, higher).place, id / 8 * 8);
    CHECK(cg::reduce(cg::binary_partition(eight, id % 8 < 3), id % 8, cg::plus<int>()),
          id % 8 < 3 ? 3 : 25);
    CHECK(cg::labeled_partition(warp, id % 4).match_any(id % 8), id & 4 ? 0xaa : 0x55);
    cg::memcpy_async(block, room, squares, 4 * sizeof(int));
    if (id == 9)
        __pipeline_memcpy_async(room + 4, squares + 4, sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    cg::wait(block);
    CHECK(room[id % 5], id % 5 * (id % 5));
}
#endif
