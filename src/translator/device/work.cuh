// Work-item functions, barriers, fences and copies by a whole group.

//@ pick
template <class T> CL_FUNCTION T cl_pick(uint d, T x, T y, T z, T beyond) {
    return d == 0 ? x : d == 1 ? y : d == 2 ? z : beyond;
}
template <class T> CL_FUNCTION T cl_pick(uint d, const T (&values)[3], T beyond) {
    return cl_pick(d, values[0], values[1], values[2], beyond);
}

//@ get_work_dim : launch - uint()
CL_FUNCTION uint cl_get_work_dim(const cl_launch &launch) { return launch.range.dimensions; }

//@ get_global_offset : launch - ulong(uint)
CL_FUNCTION ulong cl_get_global_offset(const cl_launch &launch, uint d) {
    return cl_pick(d, launch.range.offset, 0ULL);
}

//@ get_num_groups : launch - ulong(uint)
CL_FUNCTION ulong cl_get_num_groups(const cl_launch &launch, uint d) {
    return cl_pick(d, launch.range.groups, 1U);
}

//@ get_local_size : launch - ulong(uint)
CL_FUNCTION ulong cl_get_local_size(const cl_launch &launch, uint d) {
    return launch.required[0] ? cl_pick(d, launch.required, 1U)
                              : cl_pick<uint>(d, blockDim.x, blockDim.y, blockDim.z, 1);
}

//@ get_local_id : launch - ulong(uint)
CL_FUNCTION ulong cl_get_local_id(const cl_launch &launch, uint d) {
    return cl_pick(d, launch.required, 1U) == 1
               ? 0
               : cl_pick<uint>(d, threadIdx.x, threadIdx.y, threadIdx.z, 0);
}

//@ get_group_id : launch - ulong(uint)
CL_FUNCTION ulong cl_get_group_id(const cl_launch &launch, uint d) {
    return cl_pick<uint>(d, blockIdx.x, blockIdx.y, blockIdx.z, 0) +
           cl_pick(d, launch.range.first_group, 0U);
}

//@ get_global_size : launch - ulong(uint)
CL_FUNCTION ulong cl_get_global_size(const cl_launch &launch, uint d) {
    return cl_get_num_groups(launch, d) * cl_get_local_size(launch, d);
}

//@ get_global_id : launch - ulong(uint)
CL_FUNCTION ulong cl_get_global_id(const cl_launch &launch, uint d) {
    return cl_get_group_id(launch, d) * cl_get_local_size(launch, d) + cl_get_local_id(launch, d) +
           cl_get_global_offset(launch, d);
}

//@ barrier : whole - void(uint)
CL_FUNCTION void cl_barrier(uint) { __syncthreads(); }

//@ mem_fence read_mem_fence write_mem_fence : whole - void(uint)
CL_FUNCTION void cl_NAME(uint flags) {
    if (flags & 2) // CLK_GLOBAL_MEM_FENCE
        __threadfence();
    else
        __threadfence_block();
}

//@ in_local
// The address of a volatile __local object, for one access. AMD's compiler infers the address space
// of every other access, and would reach this one through the slower flat addressing.
template <class T> CL_FUNCTION auto cl_in_local(T *address) {
#ifdef __AMDGCN__
    return (__attribute__((address_space(3))) T *)address;
#else
    return address;
#endif
}

//@ async_work_group_strided_copy : spaced number event_t(*G,*G,ulong,ulong,event_t)
template <class T>
CL_FUNCTION int cl_async_work_group_strided_copy(bool gathers, T *to, T *from, ulong count,
                                                 ulong stride, int event) {
    const uint first = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    for (ulong i = first; i < count; i += blockDim.x * blockDim.y * blockDim.z)
        to[gathers ? i : i * stride] = from[gathers ? i * stride : i];
    return event;
}

//@ async_work_group_copy : whole number event_t(*G,*G,ulong,event_t)
template <class T>
CL_FUNCTION int cl_async_work_group_copy(T *to, T *from, ulong count, int event) {
    return cl_async_work_group_strided_copy(true, to, from, count, 1, event);
}

//@ wait_group_events : whole - void(int,*event_t)
CL_FUNCTION void cl_wait_group_events(int, int *) { __syncthreads(); }

//@ prefetch : whole number void(*G,ulong)
CL_FUNCTION void cl_prefetch(void *, ulong) {}
