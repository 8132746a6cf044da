/* Kernels in the styles of the well-known benchmark suites give what NVRTC's build gave. */
#include "cuda_kernels/digest.h"
#include "support.h"

#include <math.h>

/* Spoils the last element: by a bit, or by a twentieth of the root mean square. */
static void spoil(const operand *of, void *elements, const digest *whole) {
    const size_t last = (size_t)of->count - 1;
    const double change = whole->norm / sqrt(of->count) / 20;
    if (of->type == ELEMENT_FLOAT)
        ((float *)elements)[last] += (float)change;
    else if (of->type == ELEMENT_DOUBLE)
        ((double *)elements)[last] += change;
    else
        ((uint8_t *)elements)[last * element_bytes(of->type)] ^= 1;
}

static bool is_as_recorded(const kernel_case *launch, size_t index, clcuda_buffer *buffer) {
    const operand *of = &launch->operands[index];
    digest wanted;
    ck_assert_msg(find_digest(recorded_results(), launch, index, &wanted),
                  "results.txt lacks argument %zu of %s", index, launch->kernel);
    void *elements = read_result(of, buffer, queue);
    const digest got = digest_of(of, elements);
    spoil(of, elements, &wanted);
    const digest spoiled = digest_of(of, elements);
    free(elements);
    EXPECT_OK(CLCUDA_OK);
    const double distance = digest_distance(&got, &wanted);
    if (distance > launch->tolerance) {
        printf("Argument %zu of %s is off by %g, where %g is allowed\n", index, launch->kernel,
               distance, launch->tolerance);
        return false;
    }
    ck_assert_msg(digest_distance(&spoiled, &wanted) > launch->tolerance,
                  "a wrong element in argument %zu of %s would pass", index, launch->kernel);
    return true;
}

static int count_wrong_results(const kernel_case *launch, clcuda_program *program) {
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, launch->kernel);
    const case_buffers buffers = create_case_buffers(launch, queue);
    EXPECT_OK(launch_case(launch, kernel, &buffers, queue, NULL));
    int wrong = 0;
    for (size_t i = 0; launch->operands[i].role; i++)
        wrong += is_result(&launch->operands[i]) && !is_as_recorded(launch, i, buffers.of[i]);
    release_case_buffers(&buffers);
    return wrong;
}

START_TEST(results_are_those_of_nvrtc_on_a_gpu) {
    const kernel_file *file = &kernel_files[_i];
    if (file->needs_doubles && !info->has_fp64) {
        skip(file->name, "the device has no double");
        return;
    }
    if (file->needs_lockstep && is_host_executor()) {
        skip(file->name, "the host executor's lanes do not move in step");
        return;
    }
    CLCUDA_AUTO(program) program = build_kernel_file(context, file);
    EXPECT_OK(CLCUDA_OK);
    const case_list list = file->list(SIZE_FOR_TESTS);
    int wrong = 0;
    for (const kernel_case *launch = list.cases; launch->kernel; launch++)
        wrong += count_wrong_results(launch, program);
    ck_assert_msg(!wrong, "%d results of %s are wrong", wrong, file->name);
}
END_TEST

void add_cuda_kernels_tests(Suite *suite) {
    if (is_rusticl()) {
        skip("the CUDA kernels", "rusticl 22 runs no group of more than 32 work-items");
        return;
    }
    tcase_add_loop_test(add_case(suite, "cuda kernels"), results_are_those_of_nvrtc_on_a_gpu, 0,
                        KERNEL_FILES);
}
