// Each of these must be stopped: the first three by the executor, and the rest by a sanitizer.

__global__ void stray(int *out, int far) {
    out[static_cast<long long>(far) << 34] = 1;
}

__global__ void misaligned(int *out, int far) {
    *reinterpret_cast<short *>(reinterpret_cast<char *>(out) + far % 3) = 1;
}

__global__ void diverged(int *out, int far) {
    if (threadIdx.x % 2)
        *out = __shfl_sync(~0U, far, 0);
    __syncthreads();
}

__global__ void past_global(int *out, int far) {
    out[far / 1000] = 1;
}

__global__ void past_local(int *out, int far) {
    __shared__ int shared[1000];
    volatile int *start = shared;
    *out = start[far];
}

__global__ void past_dynamic_local(int *out, int far) {
    extern __shared__ int none[];
    *out = none[far];
}

__global__ void overflow(int *out, int far) {
    *out = far * far * far * far;
}
