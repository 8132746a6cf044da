/* Runs a kernel that the simulator must stop, and prints the status. The device is then lost to the
 * process, so each kind takes a run of its own.
 * usage: simulator_fault instruction|modifier|global|local */
#include <clcuda.h>
#include <stdio.h>
#include <stdlib.h>

static const char source[] =
    "__global__ void instruction(int *out, int far) {\n"
    "    asm volatile(\"v_lerp_u8 %0, %0, %0, %0\" : \"+v\"(far));\n"
    "}\n"
    "__global__ void modifier(int *out, int far) {\n"
    "    *out = __builtin_amdgcn_update_dpp(0, far, 0x121, 15, 15, false);\n"
    "}\n"
    "__global__ void global(int *out, int far) { out[far << 20] = 1; }\n"
    "__global__ void local(int *out, int far) {\n"
    "    __shared__ int shared[4];\n"
    "    shared[far] = far;\n"
    "    __syncthreads();\n"
    "    *out = shared[threadIdx.x];\n"
    "}\n";

int main(int argc, char **argv) {
    if (argc != 2)
        return EXIT_FAILURE;
    CLCUDA_AUTO(context) context = clcuda_context_create(clcuda_device_open("hip:simulated"));
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create(context, sizeof(int), 0);
    CLCUDA_AUTO(program) program = clcuda_program_create(context, source);
    clcuda_program_build(program, NULL);
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, argv[1]);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 1000);
    puts(clcuda_status_name(clcuda_queue_finish(queue)));
    return EXIT_SUCCESS;
}
