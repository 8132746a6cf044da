// CUDA's warp functions, as written for warps of 32. Each thread gives the first line that is
// wrong, or -1. 96 threads leave half of the second wavefront empty.
#define EXPECT(...)                                                                                \
    if (!(__VA_ARGS__) && wrong < 0)                                                               \
    wrong = __LINE__

constexpr unsigned ALL = 0xffffffff;

__global__ void check(int *out) {
    __shared__ int posted[96];
    const int id = threadIdx.x, lane = id % warpSize, first = id - lane;
    int wrong = -1;
    EXPECT(warpSize == 32);

    EXPECT(__shfl_sync(ALL, id, 3) == first + 3);
    EXPECT(__shfl_sync(ALL, id, lane + 33) == first + (lane + 1) % 32);
    EXPECT(__shfl_sync(ALL, id + 0.5, 2, 8) == id / 8 * 8 + 2.5);
    EXPECT(__shfl_up_sync(ALL, id * 0.25F, 5) == (lane < 5 ? id : id - 5) * 0.25F);
    EXPECT(__shfl_up_sync(ALL, id, 1, 4) == id - (id % 4 != 0));
    EXPECT(__shfl_down_sync(ALL, (long long)id << 30, 16) == (long long)(id | 16) << 30);
    EXPECT(__shfl_down_sync(ALL, (short)id, 3, 16) == (id % 16 < 13 ? id + 3 : id));
    EXPECT(__shfl_xor_sync(ALL, unsigned(id), 21) == unsigned(id ^ 21));

    EXPECT(__ballot_sync(ALL, id % 33 == 0) == 1U << id / 32);
    EXPECT(!!__any_sync(ALL, id == 40) == (first == 32));
    EXPECT(!!__all_sync(ALL, id != 40) == (first != 32));
    EXPECT(!!__uni_sync(ALL, id < 70) == (first != 64));
    __syncwarp();
    EXPECT(__activemask() == ALL);

    const unsigned some = __ballot_sync(ALL, lane < 4 + id / 32);
    if (some >> lane & 1) {
        EXPECT(__ballot_sync(some, 1) == (16U << id / 32) - 1);
        EXPECT(__all_sync(some, 1));
        EXPECT(__reduce_add_sync(some, lane) == (4 + id / 32) * (3 + id / 32) / 2);
    }
    EXPECT(__reduce_max_sync(ALL, id) == first + 31);
    EXPECT(__reduce_or_sync(ALL, 1U << lane) == ALL);
    int all_match = 0;
    EXPECT(__match_any_sync(ALL, lane / 8) == 0xffU << lane / 8 * 8);
    EXPECT(__match_all_sync(ALL, id == 40, &all_match) == (first == 32 ? 0 : ALL));
    EXPECT(!!all_match == (first != 32));

    posted[id] = id;
    __syncwarp(ALL);
    EXPECT(posted[id ^ 31] == first + 31 - lane);
    out[id] = wrong;
}
