// <cuda_pipeline.h>'s functions. A copy is done at once, so there is nothing to wait for.
#pragma once

static __device__ void __pipeline_memcpy_async(void *to, const void *from, size_t bytes,
                                               size_t zeros = 0) {
    if (zeros) {
        memcpy(to, from, bytes - zeros);
        memset((char *)to + bytes - zeros, 0, zeros);
    } else { // of 4, 8 or 16 aligned bytes
        for (size_t i = 0; i < bytes / sizeof(int); i++)
            ((int *)to)[i] = ((const int *)from)[i];
    }
}
static __device__ void __pipeline_commit() {}
static __device__ void __pipeline_wait_prior(size_t) {}
