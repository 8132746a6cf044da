/* cuBLAS works on our buffers and our queue, between two of our own commands. */
#include <clcuda/interop.h>
#include <stdio.h>

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

enum { N = 1000 };

int main(void) {
    static float x[N];
    for (int i = 0; i < N; i++)
        x[i] = (float)i;
    CLCUDA_AUTO(device) device = clcuda_device_open("cuda");
    CLCUDA_AUTO(context) context = clcuda_context_create(device);
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) xs = clcuda_buffer_create_from_host(context, sizeof x, 0, x);
    CLCUDA_AUTO(buffer) ys = clcuda_buffer_create(context, sizeof x, 0);
    CLCUDA_AUTO(buffer) total = clcuda_buffer_create(context, sizeof(float), 0);
    if (clcuda_last_error())
        return 1;

    /* cuBLAS uses the current device's primary context, which is ours too. */
    cublasHandle_t blas = NULL;
    if (cudaSetDevice((int)clcuda_device_native(device)) || cublasCreate(&blas) ||
        cublasSetStream(blas, clcuda_queue_native(queue))) {
        fputs("cuBLAS does not start\n", stderr);
        return 1;
    }

    /* All three run on one queue, so nothing needs to wait between them. */
    clcuda_buffer_fill_async(ys, queue, 0, sizeof x, &(float){1}, sizeof(float), NULL);
    const cublasStatus_t status = cublasSaxpy(blas, N, &(float){2}, clcuda_buffer_native(xs, NULL),
                                              1, clcuda_buffer_native(ys, NULL), 1);
    clcuda_reduce(queue, ys, total, N, CLCUDA_FLOAT, CLCUDA_SUM, NULL);

    float sum = 0;
    clcuda_buffer_read(total, queue, 0, sizeof sum, &sum);
    cublasDestroy(blas);
    printf("cuBLAS gave status %d, and the first %d odd numbers add up to %.0f\n", (int)status, N,
           sum);
    return status || clcuda_last_error() || sum != N * N;
}
