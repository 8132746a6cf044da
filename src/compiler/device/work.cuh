// Work-item functions, barriers, fences and copies by a whole group.

template <class T> CL_FUNCTION T cl_pick(uint d, T x, T y, T z, T beyond) {
    return d == 0 ? x : d == 1 ? y : d == 2 ? z : beyond;
}
template <class T> CL_FUNCTION T cl_pick(uint d, const T (&values)[3], T beyond) {
    return cl_pick(d, values[0], values[1], values[2], beyond);
}

CL_FUNCTION uint cl_get_work_dim(const cl_launch &launch) {
    return launch.range.dimensions;
}

CL_FUNCTION ulong cl_get_global_offset(const cl_launch &launch, uint d) {
    return cl_pick(d, launch.range.offset, 0ULL);
}

CL_FUNCTION ulong cl_get_num_groups(const cl_launch &launch, uint d) {
    return cl_pick(d, launch.range.groups, 1U);
}

CL_FUNCTION ulong cl_get_local_size(const cl_launch &launch, uint d) {
#ifndef CL_RAGGED
    if (launch.required[0])
        return cl_pick(d, launch.required, 1U);
#endif
    return cl_pick<uint>(d, blockDim.x, blockDim.y, blockDim.z, 1);
}

CL_FUNCTION ulong cl_get_enqueued_local_size(const cl_launch &launch, uint d) {
#ifdef CL_RAGGED
    return launch.required[0] ? cl_pick(d, launch.required, 1U)
                              : cl_pick(d, launch.range.enqueued, 1U);
#else
    return cl_get_local_size(launch, d);
#endif
}

CL_FUNCTION ulong cl_get_local_id(const cl_launch &launch, uint d) {
    return cl_pick(d, launch.required, 1U) == 1
               ? 0
               : cl_pick<uint>(d, threadIdx.x, threadIdx.y, threadIdx.z, 0);
}

CL_FUNCTION ulong cl_get_group_id(const cl_launch &launch, uint d) {
    return cl_pick<uint>(d, blockIdx.x, blockIdx.y, blockIdx.z, 0) +
           cl_pick(d, launch.range.first_group, 0U);
}

CL_FUNCTION ulong cl_get_global_size(const cl_launch &launch, uint d) {
#ifdef CL_RAGGED
    return cl_pick(d, launch.range.global, 1ULL);
#else
    return cl_get_num_groups(launch, d) * cl_get_local_size(launch, d);
#endif
}

CL_FUNCTION ulong cl_get_global_id(const cl_launch &launch, uint d) {
    return cl_get_group_id(launch, d) * cl_get_enqueued_local_size(launch, d) +
           cl_get_local_id(launch, d) + cl_get_global_offset(launch, d);
}

CL_FUNCTION ulong cl_get_local_linear_id(const cl_launch &launch) {
    const uint width = cl_get_local_size(launch, 0), height = cl_get_local_size(launch, 1);
    const uint row = uint(cl_get_local_id(launch, 2)) * height + uint(cl_get_local_id(launch, 1));
    return row * width + uint(cl_get_local_id(launch, 0));
}

CL_FUNCTION ulong cl_get_global_linear_id(const cl_launch &launch) {
    ulong id = 0;
#pragma unroll
    for (int d = 2; d >= 0; d--)
        id = id * cl_get_global_size(launch, d) + cl_get_global_id(launch, d) -
             cl_get_global_offset(launch, d);
    return id;
}

CL_FUNCTION void cl_barrier(uint) {
    __syncthreads();
}

// For a cooperative launch NVIDIA's driver lends a counter, whose lower 31 bits are zero between
// barriers. What the groups add comes to 2^31, so the top bit changes as the last one arrives.
CL_FUNCTION void cl_grid_barrier() {
#ifdef __HIPCC_RTC__
    __ockl_grid_sync();
#else
    __syncthreads();
    if (!(threadIdx.x | threadIdx.y | threadIdx.z)) {
        uint high, low;
        asm("mov.u32 %0, %%envreg1;" : "=r"(high));
        asm("mov.u32 %0, %%envreg2;" : "=r"(low));
        uint *const counter = (uint *)((ulong)high << 32 | low) + 1;
        const uint top = 1U << 31, others = gridDim.x * gridDim.y * gridDim.z - 1;
        __threadfence();
        const uint before =
            atomicAdd(counter, blockIdx.x | blockIdx.y | blockIdx.z ? 1 : top - others);
        while (!((before ^ *(volatile uint *)counter) & top)) {
        }
        __threadfence();
    }
    __syncthreads();
#endif
}

CL_FUNCTION void cl_mem_fence(uint flags) {
    if (flags & 2) // CLK_GLOBAL_MEM_FENCE
        __threadfence();
    else
        __threadfence_block();
}

template <class T>
CL_FUNCTION int cl_async_work_group_strided_copy(bool gathers, T *to, T *from, ulong count,
                                                 ulong stride, int event) {
    const uint first = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    for (ulong i = first; i < count; i += blockDim.x * blockDim.y * blockDim.z)
        to[gathers ? i : i * stride] = from[gathers ? i * stride : i];
    return event;
}

template <class T>
CL_FUNCTION int cl_async_work_group_copy(T *to, T *from, ulong count, int event) {
    return cl_async_work_group_strided_copy(true, to, from, count, 1, event);
}

CL_FUNCTION void cl_wait_group_events(int, int *) {
    __syncthreads();
}

CL_FUNCTION void cl_prefetch(void *, ulong) {}
