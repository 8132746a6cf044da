// The kinds of kernel that a photo editor runs. All take (out, in, n) and a work-item a pixel.
constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

#define IMAGE_KERNEL(name) kernel void name(write_only image2d_t out, read_only image2d_t in, int n)
#define HERE (int2)(get_global_id(0), get_global_id(1))

IMAGE_KERNEL(image_curve) {
    const float4 pixel = read_imagef(in, nearest, HERE);
    const float light = dot(pixel.xyz, (float3)(0.25f, 0.625f, 0.125f));
    write_imagef(out, HERE, pixel * native_powr(light + 0.125f, 1.0f / n));
}

IMAGE_KERNEL(image_blur) {
    float4 sum = 0;
    for (int y = -n; y <= n; y++)
        for (int x = -n; x <= n; x++)
            sum += read_imagef(in, nearest, HERE + (int2)(x, y));
    write_imagef(out, HERE, sum / ((2 * n + 1) * (2 * n + 1)));
}

IMAGE_KERNEL(image_edges) {
#define AT(x, y) read_imagef(in, nearest, HERE + (int2)(x, y))
    const float4 across =
        AT(n, -n) + 2 * AT(n, 0) + AT(n, n) - AT(-n, -n) - 2 * AT(-n, 0) - AT(-n, n);
    const float4 down =
        AT(-n, n) + 2 * AT(0, n) + AT(n, n) - AT(-n, -n) - 2 * AT(0, -n) - AT(n, -n);
    write_imagef(out, HERE, (fabs(across) + fabs(down)) * (1 / 7.0f)); // bytes then meet no tie
}

IMAGE_KERNEL(image_warp) {
    const float2 here = convert_float2(HERE);
    write_imagef(out, HERE, read_imagef(in, linear, here * 0.875f + here.yx * (0.125f / n)));
}
