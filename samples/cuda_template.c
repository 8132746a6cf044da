/* A kernel in CUDA C++, on any back end: a template, with dynamic shared memory. */
#include <clcuda.h>
#include <stdio.h>

static const char source[] = "template <class T> __global__ void running_sum(T *data) {\n"
                             "    extern __shared__ char shared[];\n"
                             "    T *tile = reinterpret_cast<T *>(shared), sum = 0;\n"
                             "    tile[threadIdx.x] = data[threadIdx.x];\n"
                             "    __syncthreads();\n"
                             "    for (unsigned i = 0; i <= threadIdx.x; i++) sum += tile[i];\n"
                             "    data[threadIdx.x] = sum;\n"
                             "}\n";

int main(void) {
    enum { N = 8 };
    int values[N] = {0, 1, 2, 3, 4, 5, 6, 7};
    CLCUDA_AUTO(device) device = clcuda_device_open(NULL);
    CLCUDA_AUTO(context) context = clcuda_context_create(device);
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(program) program = clcuda_program_create(context, source);
    clcuda_program_add_instance(program, "running_sum<int>");
    clcuda_program_build(program, NULL);
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "running_sum<int>");

    CLCUDA_AUTO(buffer) data = clcuda_buffer_create_from_host(context, sizeof values, 0, values);
    clcuda_range range = clcuda_range_1d(N, N);
    range.shared_bytes = sizeof values;
    CLCUDA_LAUNCH(kernel, queue, range, data);
    clcuda_buffer_read(data, queue, 0, sizeof values, values);
    if (clcuda_last_error())
        return 1;
    puts(clcuda_kernel_signature(kernel)->text);
    for (int i = 0; i < N; i++)
        printf("%d%c", values[i], i + 1 < N ? ' ' : '\n');
    return 0;
}
