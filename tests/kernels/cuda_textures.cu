// Pixel number i of each image has the channels 100 * i, 1, 2 and 3.
__device__ float weight = 2;

template <class T> __device__ T at(const cudaTextureObject_t texture, float2 place) {
    return tex2D<T>(texture, place.x, place.y);
}

__device__ float difference(cudaTextureObject_t first, float2 place, cudaTextureObject_t second) {
    return at<float4>(first, place).x - at<float4>(second, place).x;
}

// It has all of the hidden parameters.
__global__ void planes(int *out, cudaTextureObject_t blended, cudaTextureObject_t unused, float x,
                       cudaTextureObject_t nearest) {
    extern __shared__ float4 kept[];
    const float2 place = make_float2(x, 0.5f);
    tex2D(kept, nearest, x, 1.5f);
    __syncthreads();
    out[0] = weight * difference(blended, place, nearest) + 0.5f;
    out[1] = kept->x + kept->w;
    out[2] = at<float4>(blended, make_float2(-5, 0.5f)).z;
    out[3] = nearest && unused;
}

__global__ void shapes(int *out, cudaTextureObject_t line, cudaTextureObject_t lines,
                       cudaTextureObject_t layers, cudaTextureObject_t volume) {
    out[0] = tex1D<int4>(line, 1.5f).x;
    out[1] = tex1DLayered<int4>(lines, 0.5f, 1).x;
    out[2] = tex2DLayered<int4>(layers, 1.5f, 0.5f, 1).x;
    out[3] = tex3D<uint4>(volume, 0.5f, 1.5f, 1.5f).x;
    out[4] = tex1D<int4>(line, 0.5f).y;
}

__global__ void choices(int *out, cudaTextureObject_t blended, cudaTextureObject_t nearest,
                        int one) {
    const float2 place = make_float2(0.75f, 0.5f);
    const cudaTextureObject_t first = one ? blended : nearest;
    cudaTextureObject_t second = first;
    for (int i = 0; i < 2; i++, second = nearest)
        *out++ = difference(second, place, one < 0 ? first : nearest) + 0.5f;
    float4 pixel;
    tex2D(&pixel, one++ == 1 ? nearest : blended, 1.25f, 0.5f);
    *out++ = pixel.x + one;
    *out = first == blended && second != first;
}
