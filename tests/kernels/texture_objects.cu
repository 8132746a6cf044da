extern "C" __global__ void look(cudaTextureObject_t texture, float x, float y, float *out) {
    *out = tex2D<float>(texture, x, y);
}

extern "C" __global__ void look_in_layer(hipTextureObject_t texture, int layer, int *out) {
    *out = tex2DLayered<int>(texture, 1.5f, 0.5f, layer);
}

extern "C" __global__ void paint(cudaSurfaceObject_t surface, float value) {
    surf2Dwrite(value, surface, int(threadIdx.x * sizeof value), 1);
}
