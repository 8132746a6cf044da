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
template <cl_fold Fold, class T> CL_FUNCTION const T *cl_scan_totals(const cl_launch &launch, T x) {
    T *const totals = (T *)cl_own_group_scratch().totals;
    T *const results = (T *)cl_own_group_scratch().results;
    const uint item = cl_get_local_linear_id(launch), count = cl_get_num_sub_groups(launch);
    if (cl_get_sub_group_local_id(launch) == cl_get_sub_group_size(launch) - 1)
        totals[cl_get_sub_group_id(launch)] = x;
    __syncthreads();
    if (item < CL_LANES) {
        const T scanned = cl_scan<Fold>(item < count ? totals[item] : T(0), item, count);
        if (item < count)
            results[item] = scanned;
    }
    __syncthreads();
    return results;
}

template <cl_fold Fold, class T> CL_FUNCTION T cl_work_group_reduce(const cl_launch &launch, T x) {
    const uint count = cl_get_num_sub_groups(launch);
    const T total = cl_sub_group_fold<Fold, cl_span_all>(launch, x);
    return count == 1 ? total : cl_scan_totals<Fold>(launch, total)[count - 1];
}

template <cl_fold Fold, cl_span Span, class T>
CL_FUNCTION T cl_work_group_scan(const cl_launch &launch, T x) {
    const uint lane = cl_get_sub_group_local_id(launch), sub_group = cl_get_sub_group_id(launch);
    T scanned = cl_scan<Fold>(x, lane), start = cl_identity<Fold, T>();
    if (cl_get_num_sub_groups(launch) > 1) {
        const T *const up_to = cl_scan_totals<Fold>(launch, scanned);
        if (sub_group) {
            start = up_to[sub_group - 1];
            scanned = cl_join<Fold>(start, scanned);
        }
    }
    return Span == cl_span_inclusive ? scanned : cl_without_own<Fold>(scanned, x, lane, start);
}

CL_FUNCTION int cl_work_group_any(const cl_launch &launch, int predicate) {
#ifdef __HIPCC_RTC__
    const uint count = cl_get_num_sub_groups(launch);
    const int any = cl_sub_group_any(predicate);
    return count == 1 ? any : cl_scan_totals<cl_fold_or>(launch, any)[count - 1];
#else
    return __syncthreads_or(predicate) != 0;
#endif
}

CL_FUNCTION int cl_work_group_all(const cl_launch &launch, int predicate) {
    return !cl_work_group_any(launch, !predicate);
}
