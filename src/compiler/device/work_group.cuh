// The work-group functions of OpenCL C 2.0.

// pass/local.c leaves room for this. A function that uses it has two barriers. It may write
// `totals` before the first, and read them between the two; it may write `results` between the two,
// and read them after the second. So one can follow another with nothing between them.
struct cl_group_scratch {
    ulong totals[32], results[32]; // for each sub-group, of any type
};
CL_FUNCTION cl_group_scratch &cl_own_group_scratch() {
    __shared__ cl_group_scratch scratch;
    return scratch;
}

CL_FUNCTION void cl_work_group_barrier(uint flags, int scope = cl_scope_group) {
    cl_fence_beyond(cl_scope_group, flags, scope);
    cl_barrier(flags);
    cl_fence_beyond(cl_scope_group, flags, scope);
}

template <class T>
CL_FUNCTION T cl_work_group_broadcast(const cl_launch &launch, T value, uint x, uint y = 0,
                                      uint z = 0) {
    const uint width = cl_get_local_size(launch, 0), height = cl_get_local_size(launch, 1);
    T *const result = (T *)cl_own_group_scratch().results;
    __syncthreads();
    if (uint(cl_get_local_linear_id(launch)) == (z * height + y) * width + x)
        *result = value;
    __syncthreads();
    return *result;
}

// The last work-item of each sub-group brings its total. Gives the inclusive scan of those. There
// must be several sub-groups, so that the first, which does the work, is full.
template <cl_fold Fold, class T> CL_FUNCTION const T *cl_scan_totals(cl_member self, T x) {
    T *const totals = (T *)cl_own_group_scratch().totals;
    T *const results = (T *)cl_own_group_scratch().results;
    const uint item = self.item, count = cl_get_num_sub_groups(self);
    if (cl_get_sub_group_local_id(self) == cl_get_sub_group_size(self) - 1)
        totals[cl_get_sub_group_id(self)] = x;
    __syncthreads();
    if (item < CL_LANES) {
        const T scanned = cl_scan<Fold>(item < count ? totals[item] : T(0), item, count);
        if (item < count)
            results[item] = scanned;
    }
    __syncthreads();
    return results;
}

// Of what the last work-item of each sub-group brings.
template <cl_fold Fold, class T> CL_FUNCTION T cl_reduce_totals(cl_member self, T total) {
    const uint count = cl_get_num_sub_groups(self);
    return count == 1 ? total : cl_scan_totals<Fold>(self, total)[count - 1];
}

template <cl_fold Fold, cl_span Span, class T> CL_FUNCTION T cl_fold_group(cl_member self, T x) {
    if constexpr (Span == cl_span_all)
        return cl_reduce_totals<Fold>(self, cl_sub_group_fold<Fold, Span>(self, x));
    const uint lane = cl_get_sub_group_local_id(self), sub_group = cl_get_sub_group_id(self);
    T scanned = cl_scan<Fold>(x, lane), start = cl_identity<Fold, T>();
    if (cl_get_num_sub_groups(self) > 1) {
        const T *const up_to = cl_scan_totals<Fold>(self, scanned);
        if (sub_group) {
            start = up_to[sub_group - 1];
            scanned = cl_join<Fold>(start, scanned);
        }
    }
    return Span == cl_span_inclusive ? scanned : cl_without_own<Fold>(scanned, x, lane, start);
}

// Where the last groups may be smaller, the others get a copy in which their size is a constant.
template <cl_fold Fold, cl_span Span, class T>
CL_FUNCTION T cl_work_group_fold(const cl_launch &launch, T x) {
    const uint required = launch.required[0] * launch.required[1] * launch.required[2];
    cl_member self = launch;
    if (!required || self.items != required)
        return cl_fold_group<Fold, Span>(self, x);
    self.items = required;
    return cl_fold_group<Fold, Span>(self, x);
}

CL_FUNCTION int cl_work_group_any(cl_member self, int predicate) {
#ifdef __HIPCC_RTC__
    return cl_reduce_totals<cl_fold_or>(self, cl_sub_group_any(predicate));
#else
    return __syncthreads_or(predicate) != 0;
#endif
}

CL_FUNCTION int cl_work_group_all(cl_member self, int predicate) {
    return !cl_work_group_any(self, !predicate);
}
