// The sub-group functions. A sub-group is a warp or wave: work-items with consecutive linear ids.

// A work-item's linear id, and its group's size. Functions take the launch as this.
struct cl_member {
    uint item, items;
    __device__ __forceinline__ cl_member(const cl_launch &launch)
        : item(cl_get_local_linear_id(launch)),
          items(uint(cl_get_local_size(launch, 0)) * uint(cl_get_local_size(launch, 1)) *
                uint(cl_get_local_size(launch, 2))) {}
};

CL_FUNCTION uint cl_get_max_sub_group_size() {
    return CL_LANES;
}

CL_FUNCTION uint cl_get_num_sub_groups(cl_member self) {
    return (self.items + CL_LANES - 1) / CL_LANES;
}

CL_FUNCTION uint cl_get_enqueued_num_sub_groups(const cl_launch &launch) {
    const uint items = uint(cl_get_enqueued_local_size(launch, 0)) *
                       uint(cl_get_enqueued_local_size(launch, 1)) *
                       uint(cl_get_enqueued_local_size(launch, 2));
    return (items + CL_LANES - 1) / CL_LANES;
}

CL_FUNCTION uint cl_get_sub_group_id(cl_member self) {
    return self.item / CL_LANES;
}

CL_FUNCTION uint cl_get_sub_group_local_id(cl_member self) {
    return self.item % CL_LANES;
}

CL_FUNCTION bool cl_sub_groups_are_full(cl_member self) {
    return self.items % CL_LANES == 0;
}

CL_FUNCTION uint cl_get_sub_group_size(cl_member self) {
    const uint from_here_on = self.items - cl_get_sub_group_id(self) * CL_LANES;
    return cl_sub_groups_are_full(self) ? CL_LANES : cl_min(from_here_on, CL_LANES);
}

// A barrier orders memory among those that meet in it. A wider scope takes this on both sides.
CL_FUNCTION void cl_fence_beyond(int own_scope, uint flags, int scope) {
    if (scope != own_scope && scope != cl_scope_sub_group)
        cl_atomic_work_item_fence(flags, cl_order_acq_rel, scope);
}

CL_FUNCTION void cl_sub_group_barrier(uint flags, int scope = cl_scope_sub_group) {
    cl_fence_beyond(cl_scope_sub_group, flags, scope);
    cl___clcuda_sub_group_barrier();
    cl_fence_beyond(cl_scope_sub_group, flags, scope);
}

CL_FUNCTION int cl_sub_group_any(int predicate) {
    return cl___clcuda_ballot(predicate) != 0;
}

CL_FUNCTION int cl_sub_group_all(int predicate) {
    return !cl_sub_group_any(!predicate);
}

// ---- Folds that the whole sub-group reaches ----

enum cl_fold {
    cl_fold_add,
    cl_fold_mul,
    cl_fold_min,
    cl_fold_max,
    cl_fold_and,
    cl_fold_or,
    cl_fold_xor
};

// Whose values a work-item gets the fold of: all, or those up to its own, with or without it.
enum cl_span { cl_span_all, cl_span_inclusive, cl_span_exclusive };

template <cl_fold Fold, class T> CL_FUNCTION T cl_join(T a, T b) {
    if constexpr (Fold == cl_fold_min || Fold == cl_fold_max)
        return Fold == cl_fold_min ? cl_min(a, b) : cl_max(a, b);
    else if constexpr (!cl_limits<T>::is_integer)
        return Fold == cl_fold_add ? a + b : a * b;
    else if constexpr (Fold == cl_fold_add || Fold == cl_fold_mul)
        return T(Fold == cl_fold_add ? ulong(a) + ulong(b) : ulong(a) * ulong(b));
    else
        return T(Fold == cl_fold_and ? a & b : Fold == cl_fold_or ? a | b : a ^ b);
}

// For two lanes that join each other's values. Fused with a product that made a lane's own, their
// sums would differ.
template <cl_fold Fold, class T> CL_FUNCTION T cl_join_alike(T a, T b) {
    if constexpr (Fold == cl_fold_add && !cl_limits<T>::is_integer) {
#ifdef __HIPCC_RTC__
#pragma clang fp contract(off)
        return a + b;
#else
        return sizeof(T) == 4 ? T(__fadd_rn(a, b)) : T(__dadd_rn(a, b));
#endif
    }
    return cl_join<Fold>(a, b);
}

template <cl_fold Fold, class T> CL_FUNCTION T cl_identity() {
    if constexpr (Fold != cl_fold_min && Fold != cl_fold_max)
        return T(Fold == cl_fold_mul ? 1 : Fold == cl_fold_and ? -1 : 0);
    else if constexpr (cl_limits<T>::is_integer)
        return Fold == cl_fold_min ? T(cl_limits<T>::top) : T(cl_limits<T>::bottom);
    else
        return Fold == cl_fold_min ? CL_INFINITY : -CL_INFINITY;
}

// Some reductions are one instruction, whichever lanes there are.
#if __CUDA_ARCH__ >= 800
#define CL_REDUCE_AT_ONCE(Fold, lanes, x)                                                          \
    if constexpr (cl_limits<decltype(x)>::is_integer && sizeof(x) <= 4 && Fold != cl_fold_mul)     \
    return Fold == cl_fold_add   ? __reduce_add_sync(lanes, +x)                                    \
           : Fold == cl_fold_min ? __reduce_min_sync(lanes, +x)                                    \
           : Fold == cl_fold_max ? __reduce_max_sync(lanes, +x)                                    \
           : Fold == cl_fold_and ? __reduce_and_sync(lanes, uint(x))                               \
           : Fold == cl_fold_or  ? __reduce_or_sync(lanes, uint(x))                                \
                                 : __reduce_xor_sync(lanes, uint(x))
#else
#define CL_REDUCE_AT_ONCE(Fold, lanes, x)
#endif

template <cl_fold Fold, class T> CL_FUNCTION T cl_reduce_full(T x, uint width = CL_LANES) {
    return cl_butterfly<true>(
        x, [](T a, T b) { return cl_join_alike<Fold>(a, b); }, width);
}

// The inclusive scan, in the first `count` lanes. No lane takes from a later one.
template <cl_fold Fold, class T> CL_FUNCTION T cl_scan(T x, uint lane, uint count = CL_LANES) {
#pragma unroll
    for (uint by = 1; by < CL_LANES; by *= 2) {
        if (by >= count)
            continue; // with a "break", hiprtc 5 warns that it cannot unroll
        const T before = cl___clcuda_scan_source(x, by);
        if (cl___clcuda_scan_takes(lane, by))
            x = cl_join<Fold>(before, x);
    }
    return x;
}

// Makes an inclusive scan exclusive. `start` is what the first lane gets.
template <cl_fold Fold, class T> CL_FUNCTION T cl_without_own(T scanned, T x, uint lane, T start) {
    if constexpr (Fold == cl_fold_add && cl_limits<T>::is_integer)
        return T(ulong(scanned) - ulong(x));
    const T before = cl___clcuda_shuffle_up(scanned, 1);
    return lane ? before : start;
}

template <cl_fold Fold, cl_span Span, class T>
CL_FUNCTION T cl_sub_group_fold(cl_member self, T x) {
    if constexpr (Span == cl_span_all) {
        CL_REDUCE_AT_ONCE(Fold, ~0U, x);
        if (cl_sub_groups_are_full(self))
            return cl_reduce_full<Fold>(x);
    }
    const uint lane = cl_get_sub_group_local_id(self);
    const T scanned = cl_scan<Fold>(x, lane);
    if constexpr (Span == cl_span_all)
        return cl___clcuda_broadcast(scanned, cl_get_sub_group_size(self) - 1);
    else if constexpr (Span == cl_span_exclusive)
        return cl_without_own<Fold>(scanned, x, lane, cl_identity<Fold, T>());
    else
        return scanned;
}

// ---- Sets of lanes ----

CL_FUNCTION cl_lane_mask cl_first_lanes(uint count) {
    return cl_low_bits<cl_lane_mask>(count);
}

CL_FUNCTION uint cl_last_lane(cl_lane_mask lanes) {
    return cl_limits<cl_lane_mask>::bits - 1 - cl_clz(lanes);
}

// The `width` lanes among which this one is; `width` is a power of two.
CL_FUNCTION cl_lane_mask cl_cluster_of(uint lane, uint width) {
    return cl_first_lanes(width) << (lane & -width);
}

template <cl_span Span> CL_FUNCTION cl_lane_mask cl_lanes_in(uint lane, uint width = CL_LANES) {
    const cl_lane_mask own = cl_lane_mask(1) << lane;
    return Span == cl_span_all         ? cl_cluster_of(lane, width)
           : Span == cl_span_inclusive ? own | (own - 1)
                                       : own - 1;
}

CL_FUNCTION cl_vector<uint, 4> cl_ballot_of(ulong lanes) {
    return {{uint(lanes), uint(lanes >> 32), 0, 0}};
}

CL_FUNCTION cl_lane_mask cl_lanes_of(cl_vector<uint, 4> ballot) {
    return cl_lane_mask(ulong(ballot.s[1]) << 32 | ballot.s[0]) & cl_first_lanes(CL_LANES);
}

CL_FUNCTION cl_vector<uint, 4> cl_get_sub_group_eq_mask(cl_member self) {
    return cl_ballot_of(cl_cluster_of(cl_get_sub_group_local_id(self), 1));
}

template <cl_span Span> CL_FUNCTION cl_vector<uint, 4> cl_mask_of(cl_member self) {
    return cl_ballot_of(cl_lanes_in<Span>(cl_get_sub_group_local_id(self)));
}

template <cl_span Span> CL_FUNCTION cl_vector<uint, 4> cl_mask_after(cl_member self) {
    return cl_ballot_of(cl_first_lanes(CL_LANES) &
                        ~cl_lanes_in<Span>(cl_get_sub_group_local_id(self)));
}

CL_FUNCTION int cl_sub_group_ballot_bit_extract(cl_vector<uint, 4> ballot, uint lane) {
    return cl_lanes_of(ballot) >> lane % CL_LANES & 1;
}

CL_FUNCTION int cl_sub_group_inverse_ballot(cl_member self, cl_vector<uint, 4> ballot) {
    return cl_sub_group_ballot_bit_extract(ballot, cl_get_sub_group_local_id(self));
}

template <cl_span Span>
CL_FUNCTION uint cl_ballot_count(cl_member self, cl_vector<uint, 4> ballot) {
    return cl_popcount(cl_lanes_of(ballot) & cl_lanes_in<Span>(cl_get_sub_group_local_id(self)));
}

CL_FUNCTION uint cl_sub_group_ballot_find_lsb(cl_vector<uint, 4> ballot) {
    return cl_ctz(cl_lanes_of(ballot));
}

CL_FUNCTION uint cl_sub_group_ballot_find_msb(cl_vector<uint, 4> ballot) {
    return cl_last_lane(cl_lanes_of(ballot));
}

// ---- Among the active lanes ----

// From sm_70 on, lanes may part at any instruction. So each function asks once which are with it,
// and names those in all of its exchanges, which then wait for them. AMD's exchanges name none.
CL_FUNCTION cl_lane_mask cl_partners() {
#ifdef __HIPCC_RTC__
    return 0;
#else
    return __activemask();
#endif
}

// Joins the lanes that are active here, however they leave the block. pass/rejoin.c places it.
#if __CUDA_ARCH__ >= 700
struct cl_rejoiner {
    cl_lane_mask lanes;
    __device__ __forceinline__ ~cl_rejoiner() {
        __syncwarp(lanes);
    }
};
#define CL_REJOIN_AT_END() const cl_rejoiner rejoiner = {cl_partners()}
#else
#define CL_REJOIN_AT_END()
#endif

CL_FUNCTION cl_lane_mask cl_votes_among(cl_lane_mask lanes, int predicate) {
#ifdef __AMDGCN__ // hiprtc 5 would move a bare vote out of its branch, to merge it with a twin
    [[clang::nomerge]] {
        asm volatile("" : "+v"(predicate));
    }
    cl_lane_mask votes = __ballot(predicate);
    asm volatile("" : "+s"(votes));
    return votes;
#elif defined(__HIPCC_RTC__)
    return __ballot(predicate);
#else
    return __ballot_sync(lanes, predicate);
#endif
}

CL_FUNCTION cl_lane_mask cl_active_lanes() {
#ifdef __HIPCC_RTC__
    return cl_votes_among(cl_partners(), 1);
#else
    return cl_partners();
#endif
}

CL_FUNCTION cl_vector<uint, 4> cl_sub_group_ballot(int predicate) {
    return cl_ballot_of(cl_votes_among(cl_partners(), predicate));
}

CL_FUNCTION int cl_sub_group_elect(cl_member self) {
    return !(cl_active_lanes() & cl_first_lanes(cl_get_sub_group_local_id(self)));
}

#define CL_SHUFFLE_FUNCTION(name, kind)                                                            \
    template <class T> CL_FUNCTION T name(T x, uint by, cl_lane_mask lanes = cl_partners()) {      \
        return cl_exchange(x, [=](uint word) { return CL_SHUFFLE_AMONG(lanes, kind, word, by); }); \
    }
CL_SHUFFLE_FUNCTION(cl_sub_group_shuffle, );
CL_SHUFFLE_FUNCTION(cl_sub_group_shuffle_xor, _xor);
CL_SHUFFLE_FUNCTION(cl_sub_group_shuffle_up, _up);
CL_SHUFFLE_FUNCTION(cl_sub_group_shuffle_down, _down);

template <class T>
CL_FUNCTION T cl_sub_group_rotate(cl_member self, T x, int by, uint width = CL_LANES) {
    const uint lane = cl_get_sub_group_local_id(self);
    return cl_sub_group_shuffle(x, (lane & -width) | ((lane + by) & (width - 1)));
}

template <class T>
CL_FUNCTION T cl_broadcast_among(T x, uint lane, cl_lane_mask lanes = cl_partners()) {
#ifdef __HIPCC_RTC__
    return cl___clcuda_broadcast(x, lane);
#else
    return cl_sub_group_shuffle(x, lane, lanes);
#endif
}

template <class T> CL_FUNCTION T cl_sub_group_broadcast_first(T x) {
    const cl_lane_mask lanes = cl_active_lanes();
    return cl_broadcast_among(x, cl_ctz(lanes), lanes);
}

template <class T> CL_FUNCTION int cl_sub_group_non_uniform_all_equal(T x) {
    const cl_lane_mask lanes = cl_active_lanes();
    return !cl_votes_among(lanes, x != cl_broadcast_among(x, cl_last_lane(lanes), lanes));
}

template <cl_fold Fold, cl_span Span>
CL_FUNCTION int cl_active_vote(cl_member self, int predicate, uint width = CL_LANES) {
    const cl_lane_mask decisive =
        cl_votes_among(cl_partners(), Fold == cl_fold_and ? !predicate : predicate) &
        cl_lanes_in<Span>(cl_get_sub_group_local_id(self), width);
    return Fold == cl_fold_xor ? cl_popcount(decisive) & 1 : !decisive == (Fold == cl_fold_and);
}

// Clusters of 1, 2, 4 lanes and so on are joined in pairs. The last active lane of each has the
// fold of all of it, also in a scan.
template <cl_fold Fold, bool IsScan, class T>
CL_FUNCTION T cl_fold_scattered(T x, uint lane, cl_lane_mask lanes, uint width) {
#pragma unroll
    for (uint by = 1; by < CL_LANES; by *= 2) {
        if (by >= width)
            continue;
        const cl_lane_mask others = lanes & cl_cluster_of(lane ^ by, by);
        const T theirs = cl_sub_group_shuffle(x, cl_last_lane(others), lanes);
        if (others && (!IsScan || lane & by))
            x = cl_join_alike<Fold>(theirs, x);
    }
    return x;
}

template <cl_fold Fold, cl_span Span, class T>
CL_FUNCTION T cl_active_fold(cl_member self, T x, uint width = CL_LANES) {
    const cl_lane_mask lanes = cl_active_lanes();
    const uint lane = cl_get_sub_group_local_id(self);
    if (Span == cl_span_all && width == CL_LANES) {
        CL_REDUCE_AT_ONCE(Fold, lanes, x);
    }
    if (lanes == cl_first_lanes(CL_LANES)) {
        if constexpr (Span == cl_span_all)
            return cl_reduce_full<Fold>(x, width);
        else
            return cl_sub_group_fold<Fold, Span>(self, x);
    }
    x = cl_fold_scattered<Fold, Span != cl_span_all>(x, lane, lanes, width);
    if constexpr (Span != cl_span_exclusive)
        return x;
    const cl_lane_mask earlier = lanes & cl_first_lanes(lane);
    const T before = cl_sub_group_shuffle(x, cl_last_lane(earlier), lanes);
    return earlier ? before : cl_identity<Fold, T>();
}
