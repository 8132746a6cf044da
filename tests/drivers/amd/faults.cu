// The simulator must stop each of these.

__global__ void instruction(int *out, int far) {
    asm volatile("v_lerp_u8 %0, %0, %0, %0" : "+v"(far));
}

__global__ void modifier(int *out, int far) {
    *out = __builtin_amdgcn_update_dpp(0, far, 0x121, 15, 15, false);
}

__global__ void global(int *out, int far) {
    out[far << 20] = 1;
}

__global__ void local(int *out, int far) {
    __shared__ int shared[4];
    shared[far] = far;
    __syncthreads();
    *out = shared[threadIdx.x];
}
