// What printed OpenCL C starts with. The front end has done the warning.
#pragma clang diagnostic ignored "-Weverything"
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_byte_addressable_store
#pragma OPENCL EXTENSION cl_khr_byte_addressable_store : enable
#endif
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif
#ifdef cl_khr_global_int32_base_atomics
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#endif
#ifdef cl_khr_global_int32_extended_atomics
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#endif
#ifdef cl_khr_local_int32_base_atomics
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
#endif
#ifdef cl_khr_local_int32_extended_atomics
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// For __launch_bounds__, which no other driver takes for a single kernel.
#ifdef __AMDGCN__
#define cl_most_work_items(count) __attribute__((amdgpu_flat_work_group_size(1, count)))
#else
#define cl_most_work_items(count)
#endif

__CLCUDA_INLINE__ void cl_clear_bytes(__private uchar *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        bytes[i] = 0;
}
#define cl_clear(object) cl_clear_bytes((__private uchar *)(object), sizeof *(object))

// For pass/meet.h. Only a change of the counter matters, so it needs no clearing.
__CLCUDA_INLINE__ int cl_none_in_group(__local uint *counter, int is_one) {
    const uint before = *counter;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_one)
        *counter = before + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    return *counter == before;
}

// PoCL has two ways to compile barriers. The first miscompiles some that stand among branches. It
// takes the other, with continuations, for a kernel that has barriers in a loop with two exits.
__CLCUDA_INLINE__ void cl_ask_for_continuations(void) {
    for (volatile uint round = 0;; round++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (round == 0)
            break;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (round == 1)
            break;
    }
}
