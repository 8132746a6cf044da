constant sampler_t exact =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

#define COPY(name, read, write)                                                                    \
    kernel void name(read_only image2d_t from, write_only image2d_t to) {                          \
        const int2 at = (int2)(get_global_id(0), get_global_id(1));                                \
        write(to, (int2)(get_image_width(to) - 1 - at.x, at.y), read(from, exact, at));            \
    }
COPY(mirror_f, read_imagef, write_imagef)
COPY(mirror_i, read_imagei, write_imagei)
COPY(mirror_ui, read_imageui, write_imageui)

kernel void paint_f(write_only image2d_t image, float4 color) {
    write_imagef(image, (int2)(0), color);
}

kernel void paint_i(write_only image2d_t image, float4 color) {
    write_imagei(image, (int2)(0), convert_int4(color));
}

kernel void paint_ui(write_only image2d_t image, float4 color) {
    write_imageui(image, (int2)(0), convert_uint4(color));
}

kernel void sample_2d(global float4 *out, read_only image2d_t image, sampler_t sampler, float x,
                      float y) {
    *out = read_imagef(image, sampler, (float2)(x, y));
}

kernel void sample_3d(global float *out, read_only image3d_t image, sampler_t sampler) {
    out[0] = read_imagef(image, exact, (int4)(1, 2, 3, 0)).x;
    out[1] = read_imagef(image, sampler, (float4)(1, 1, 1, 0)).x;
    out[2] = get_image_dim(image).y * 10 + get_image_depth(image);
    out[3] = get_image_channel_order(image) == CLK_RGBA &&
             get_image_channel_data_type(image) == CLK_FLOAT;
}

#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
kernel void paint_3d(write_only image3d_t image) {
    write_imagef(image, (int4)(1, 2, 3, 0), (float4)(-5));
}
#endif
