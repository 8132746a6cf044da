// Back-projections of CT, which do little but blend pixels. `rays` has a direction for each angle.
constant sampler_t linear = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

// Parallel beams: each row of the image is one projection.
kernel void slice(read_only image2d_t in, global const float2 *rays, global float *out,
                  int angles) {
    const int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);
    const float2 here = (float2)(x, y) - side / 2.0f;
    const float middle = get_image_width(in) / 2.0f;
    float sum = 0;
    for (int i = 0; i < angles; i++)
        sum += read_imagef(in, linear, (float2)(middle + dot(here, rays[i]), i + 0.5f)).x;
    out[y * side + x] = sum;
}

// A cone beam: each layer is one projection.
kernel void volume(read_only image2d_array_t in, global const float2 *rays, global float *out,
                   int angles) {
    const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    const int side = get_global_size(0);
    const float3 here = (float3)(x, y, z) - side / 2.0f;
    const float2 middle = convert_float2(get_image_dim(in)) / 2;
    float sum = 0;
    for (int i = 0; i < angles; i++) {
        const float2 ray = rays[i];
        const float scale =
            native_divide(4.0f * side, 4.0f * side + here.y * ray.x - here.x * ray.y);
        const float2 at = middle + scale * (float2)(dot(here.xy, ray), here.z);
        sum += scale * scale * read_imagef(in, linear, (float4)(at, i, 0)).x;
    }
    out[(z * side + y) * side + x] = sum;
}
