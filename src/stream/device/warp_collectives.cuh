// Matches and reductions, out of shuffles and ballots. See supplement.h.
#if defined(__HIPCC_RTC__) || __CUDA_ARCH__ < 800
template <class Lanes> __device__ inline int clcuda_first_lane(Lanes lanes) {
    return sizeof lanes > 4 ? __ffsll((unsigned long long)lanes) - 1 : __ffs(unsigned(lanes)) - 1;
}

template <class Mask, class T, class Combine>
__device__ inline T clcuda_reduce(Mask mask, T value, Combine combine) {
    auto rest = clcuda_ballot_sync(mask, 1);
    if (!~rest) {
        for (int step = 4 * sizeof rest; step; step /= 2)
            value = combine(value, clcuda_shfl_xor_sync(mask, value, step));
        return value;
    }
    T total = clcuda_shfl_sync(mask, value, clcuda_first_lane(rest));
    while (rest &= rest - 1)
        total = combine(total, clcuda_shfl_sync(mask, value, clcuda_first_lane(rest)));
    return total;
}

#define CLCUDA_REDUCTION(name, combined)                                                           \
    template <class Mask, class T>                                                                 \
    __device__ inline auto clcuda_reduce_##name##_sync(Mask mask, T value)->decltype(+value) {     \
        typedef decltype(+value) Number;                                                           \
        return clcuda_reduce(mask, +value, [](Number a, Number b) { return combined; });           \
    }
CLCUDA_REDUCTION(add, a + b)
CLCUDA_REDUCTION(min, b < a ? b : a)
CLCUDA_REDUCTION(max, a < b ? b : a)
CLCUDA_REDUCTION(and, (a & b))
CLCUDA_REDUCTION(or, a | b)
CLCUDA_REDUCTION(xor, a ^ b)
#define __reduce_add_sync clcuda_reduce_add_sync
#define __reduce_min_sync clcuda_reduce_min_sync
#define __reduce_max_sync clcuda_reduce_max_sync
#define __reduce_and_sync clcuda_reduce_and_sync
#define __reduce_or_sync clcuda_reduce_or_sync
#define __reduce_xor_sync clcuda_reduce_xor_sync
#endif

#if defined(__HIPCC_RTC__) || __CUDA_ARCH__ < 700
// Values match by their bits.
template <class T> __device__ inline T clcuda_bits(T value) {
    return value;
}
__device__ inline int clcuda_bits(float value) {
    return __float_as_int(value);
}
__device__ inline long long clcuda_bits(double value) {
    return __double_as_longlong(value);
}

template <class Mask, class T>
__device__ inline auto clcuda_match_any_sync(Mask mask, T value)
    -> decltype(clcuda_ballot_sync(mask, 1)) {
    const auto bits = clcuda_bits(+value);
    auto rest = clcuda_ballot_sync(mask, 1);
    auto peers = rest;
    while (rest) {
        const bool matches = bits == clcuda_shfl_sync(mask, bits, clcuda_first_lane(rest));
        const auto group = clcuda_ballot_sync(mask, matches);
        peers = matches ? group : peers;
        rest &= ~group;
    }
    return peers;
}

template <class Mask, class T>
__device__ inline auto clcuda_match_all_sync(Mask mask, T value, int *all_match)
    -> decltype(clcuda_ballot_sync(mask, 1)) {
    const auto bits = clcuda_bits(+value);
    const int first = clcuda_first_lane(clcuda_ballot_sync(mask, 1));
    *all_match = !clcuda_ballot_sync(mask, bits != clcuda_shfl_sync(mask, bits, first));
    return *all_match ? mask : 0;
}
#define __match_any_sync clcuda_match_any_sync
#define __match_all_sync clcuda_match_all_sync
#endif
