// The kernels of one shape of image. IMAGE is its type, and AT cuts four coordinates to its own.
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif

#define HERE (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0)

kernel void sample(read_only IMAGE image, sampler_t sampler, global float4 *places) {
    global float4 *place = places + get_global_id(0);
    *place = read_imagef(image, sampler, place->AT);
}

constant sampler_t bordered = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

// Adds the pixel to the left, or the border.
kernel void add_left(read_only IMAGE from, global uint4 *out) {
    const int4 at = HERE;
    out[(at.z * get_global_size(1) + at.y) * get_image_width(from) + at.x] =
        read_imageui(from, at.AT) + read_imageui(from, bordered, (at - (int4)(1, 0, 0, 0)).AT);
}

kernel void number(write_only IMAGE to) {
    const int4 at = HERE;
    write_imageui(to, at.AT, (uint4)(convert_uint3(at.xyz), LAYERS(to)));
}

#if __OPENCL_C_VERSION__ >= 200
// The second read must see the first write.
kernel void double_twice(read_write IMAGE image) {
    for (int round = 0; round < 2; round++) {
        write_imageui(image, HERE.AT, 2 * read_imageui(image, HERE.AT));
        // NVIDIA has no narrower scope.
        atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_group);
    }
}
#endif
