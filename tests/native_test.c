/* Programs from PTX, cubins, code objects, drivers' binaries and SPIR-V. */
#include "support.h"

static const char cxx_source[] =
    "struct pair { int a; double b; };\n"
    "extern \"C\" __global__ void plain(int *out, long big, float x, pair p, char c) {\n"
    "    *out = int(big >> 32) + int(x) + p.a + int(p.b) + c;\n"
    "}\n"
    "namespace ns { __global__ void mangled(int *out, const pair *p, long big, float x) { *out = "
    "1; } }\n"
    "__global__ void twin(int *out) { *out = 2; }\n"
    "__global__ void twin(float *out) {}\n"
    "__global__ void none() {}\n";

static clcuda_program *from_native_code_of(clcuda_program *program) {
    size_t bytes = 0;
    const void *code = clcuda_program_native_code(program, &bytes);
    clcuda_program *opened = clcuda_program_create_from_native(context, code, bytes);
    ck_assert_msg(opened, "%s", clcuda_last_error()->message);
    clcuda_program_release(program);
    return opened;
}

static clcuda_program *without_checks(const char *source) {
    CLCUDA_AUTO(context) plain = context_with("CLCUDA_CHECK", "0");
    return built(clcuda_program_create(plain, source), NULL);
}

static const char *signature_of(clcuda_program *program, const char *name) {
    for (size_t i = 0; i < clcuda_program_kernel_count(program); i++)
        if (strcmp(clcuda_program_kernel_signature(program, i)->name, name) == 0)
            return clcuda_program_kernel_signature(program, i)->text;
    return "absent";
}

/* The code of a saved binary, which on NVIDIA is a cubin. Its size stands before it. */
static const char *machine_code_of(clcuda_program *program, size_t *bytes) {
    size_t size = 0;
    const char *binary = clcuda_program_stripped_binary(program, &size);
    const char *code = memmem(binary, size, "\177ELF", 4);
    ck_assert_ptr_nonnull(code);
    memcpy(bytes, code - sizeof *bytes, sizeof *bytes);
    return code;
}

START_TEST(opencl_c_comes_back_from_its_native_code) {
    if (_i) /* for the stand-in for OpenCL */
        setenv("STAND_IN_HIDES_PARAMETERS", "1", 1);
    CLCUDA_AUTO(program)
    program = from_native_code_of(without_checks(
        "kernel void turn(global int *data, local int *tile, int plus, long big) {"
        "    tile[get_local_id(0)] = data[get_global_id(0)];"
        "    barrier(CLK_LOCAL_MEM_FENCE);"
        "    data[get_global_id(0)] = tile[1 - get_local_id(0)] + plus + (int)(big >> 32);"
        "}"));
    unsetenv("STAND_IN_HIDES_PARAMETERS");
    ck_assert_uint_eq(clcuda_program_kernel_count(program), 1);
    ck_assert_uint_eq(clcuda_program_kernel_signature(program, 0)->parameter_count, 4);
    if (!queue || (is_stand_in() && info->backend != CLCUDA_BACKEND_OPENCL))
        return;
    CLCUDA_AUTO(buffer) data = clcuda_buffer_create_from_host(context, 16, 0, (int[]){1, 2, 3, 4});
    CLCUDA_AUTO(kernel) turn = kernel_of(clcuda_program_retain(program), "turn");
    CLCUDA_AUTO(kernel) saved = kernel_of(reopened(clcuda_program_retain(program), false), "turn");
    clcuda_range range = clcuda_range_1d(2, 2);
    const clcuda_arg tile = clcuda_arg_local(8);
    EXPECT_OK(CLCUDA_LAUNCH(turn, queue, range, data, tile, 10, (int64_t)100 << 32));
    range.offset[0] = 2;
    EXPECT_OK(CLCUDA_LAUNCH(saved, queue, range, data, tile, 20, (int64_t)0));
    EXPECT_FAILURE(CLCUDA_LAUNCH(turn, queue, range, data, tile), INVALID_ARGUMENT, "4 arguments");
    EXPECT_FAILURE(CLCUDA_LAUNCH(turn, queue, range, (int64_t)8, tile, 1, (int64_t)0),
                   INVALID_ARGUMENT, "parameter 0");
    EXPECT_FAILURE(CLCUDA_LAUNCH(turn, queue, range, data, tile, data, (int64_t)0),
                   INVALID_ARGUMENT, "parameter 2");
    EXPECT_INTS(data, 112, 111, 24, 23);
}
END_TEST

static void run_cxx(clcuda_program *program) {
    const struct {
        int a;
        double b;
    } pair = {30, 4};
    const clcuda_arg by_value = clcuda_arg_bytes(&pair, sizeof pair);
    const clcuda_range one = clcuda_range_1d(1, 1);
    const int64_t big = (int64_t)1000 << 32;
    CLCUDA_AUTO(buffer) out = zeros(4);
    CLCUDA_AUTO(kernel) plain = clcuda_kernel_create(program, "plain");
    CLCUDA_AUTO(kernel) twin = clcuda_kernel_create(program, "_Z4twinPi");
    CLCUDA_AUTO(kernel) mangled = clcuda_kernel_create(program, "_ZN2ns7mangledEPiPK4pairlf");
    ck_assert_str_eq(clcuda_kernel_name(mangled), "ns::mangled");
    EXPECT_OK(CLCUDA_LAUNCH(plain, queue, one, out, big, 200.0F, by_value, (char)1));
    EXPECT_FAILURE(CLCUDA_LAUNCH(plain, queue, one, out, 1, 200.0F, by_value, (char)1),
                   INVALID_ARGUMENT, "parameter 1", "8 bytes");
    EXPECT_FAILURE(CLCUDA_LAUNCH(plain, queue, one, out, big, out, by_value, (char)1),
                   INVALID_ARGUMENT, "parameter 2");
    EXPECT_FAILURE(CLCUDA_LAUNCH(mangled, queue, one, out, out, out, 1.0F), INVALID_ARGUMENT,
                   "parameter 2");
    if (is_stand_in())
        return;
    EXPECT_INTS(out, 1235);
    EXPECT_OK(CLCUDA_LAUNCH(twin, queue, one, out));
    EXPECT_INTS(out, 2);
}

START_TEST(the_signatures_of_cxx_are_what_its_code_tells) {
    const bool is_amd = info->vendor == CLCUDA_VENDOR_AMD;
    CLCUDA_AUTO(program) source = without_checks(cxx_source);
    size_t bytes = 0;
    const char *code =
        _i ? machine_code_of(source, &bytes) : clcuda_program_native_code(source, &bytes);
    CLCUDA_AUTO(program) program = clcuda_program_create_from_native(context, code, bytes);
    ck_assert_msg(program, "%s", clcuda_last_error()->message);
    ck_assert_uint_eq(clcuda_program_kernel_count(program), 5);
    /* PTX marks its pointers from sm_100 on. */
    const bool tells_pointers = is_amd || (!_i && strstr(code, ".ptr "));
    const char *start = tells_pointers ? "plain(void *" : "plain(byte[8]";
    ck_assert_mem_eq(signature_of(program, "plain"), start, strlen(start));
    ck_assert_str_eq(signature_of(program, "plain") + strlen(start),
                     is_amd || _i ? ", byte[8], byte[4], byte[16], byte[1])"
                                  : ", byte[8], float32, byte[16], int8)");
    ck_assert_str_eq(signature_of(program, "ns::mangled"),
                     "ns::mangled(void *, const void *, int64, float32)");
    ck_assert_str_eq(signature_of(program, "none"), "none()");
    ck_assert_str_eq(signature_of(program, "_Z4twinPf"), "_Z4twinPf(void *)");
    for (size_t cut = 1; (_i || is_amd) && cut < bytes; cut += 1 + bytes / 50)
        EXPECT_NULL(clcuda_program_create_from_native(context, code, cut), INVALID_BINARY, "code");
    if (queue)
        run_cxx(program);
}
END_TEST

/* The stand-ins take it for the kernel of mix.cl, which it is. */
static const char ptx[] =
    "/* .entry commented(.param .u32 x) {} */\n"
    ".version 7.0\n.target sm_50\n.address_size 64\n"
    ".visible .entry\tmix_in_cl (.param .u64 .ptr .global .align 1 to, .param .u64 from, // ,\n"
    "    .param .u32 count,.param .b32 salt) .reqntid 4 {\n"
    "    .reg .pred p; .reg .b32 r<4>; .reg .b64 a<3>;\n"
    "    mov.u32 r0, %tid.x; ld.param.u32 r1, [count]; setp.ge.u32 p, r0, r1; @p ret;\n"
    "    cvt.u64.u32 a2, r0; ld.param.u64 a0, [to]; ld.param.u64 a1, [from];\n"
    "    add.u64 a0, a0, a2; add.u64 a1, a1, a2;\n"
    "    ld.global.u8 r1, [a0]; ld.global.u8 r2, [a1]; ld.param.b32 r3, [salt];\n"
    "    mad.lo.u32 r1, r1, 3, r2; add.u32 r1, r1, r3; st.global.u8 [a0], r1;\n"
    "    ret;\n"
    "}\n";

START_TEST(ptx_that_a_person_wrote_runs) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create_from_native(context, ptx, sizeof ptx - (size_t)_i);
    ck_assert_msg(program, "%s", clcuda_last_error()->message);
    ck_assert_uint_eq(clcuda_program_kernel_count(program), 1);
    ck_assert_str_eq(signature_of(program, "mix_in_cl"),
                     "mix_in_cl(void *, byte[8], int32, byte[4])");
    ck_assert_mem_eq(clcuda_program_kernel_signature(program, 0)->required_local,
                     ((size_t[]){4, 1, 1}), 3 * sizeof(size_t));
    if (!queue)
        return;
    CLCUDA_AUTO(kernel) mix = clcuda_kernel_create(program, "mix_in_cl");
    CLCUDA_AUTO(buffer) to = clcuda_buffer_create_from_host(context, 4, 0, "\1\2\3\4");
    CLCUDA_AUTO(buffer) from = clcuda_buffer_create_from_host(context, 4, 0, "\1\1\1\1");
    EXPECT_OK(CLCUDA_LAUNCH(mix, queue, clcuda_range_1d(4, 0), to, from, 3, 'a' - 4));
    EXPECT_BYTES(to, "adg\4", 4);
    if (!is_real_gpu())
        return;
    char wrong[sizeof ptx];
    *strstr(memcpy(wrong, ptx, sizeof ptx), "mad.lo") = 'b';
    EXPECT_NULL(clcuda_program_create_from_native(context, wrong, sizeof wrong), INVALID_BINARY,
                "PTX", "line 12");
}
END_TEST

START_TEST(a_bundle_gives_the_code_for_this_gpu) {
    CLCUDA_AUTO(program) source = without_checks(cxx_source);
    size_t bytes = 0;
    const char *code = clcuda_program_native_code(source, &bytes);
    struct {
        char magic[24];
        uint64_t count;
        struct {
            uint64_t offset, bytes, name_bytes;
            char name[64];
        } entries[2];
    } head = {"", 2, {{0, 0, 64, "host-x86_64-unknown-linux"}, {sizeof head, bytes, 64, ""}}};
    memcpy(head.magic, "__CLANG_OFFLOAD_BUNDLE__", sizeof head.magic);
    snprintf(head.entries[1].name, 64, "hipv4-amdgcn-amd-amdhsa--%s:xnack-", info->architecture);
    char *bundle = memcpy(malloc(sizeof head + bytes), &head, sizeof head);
    memcpy(bundle + sizeof head, code, bytes);
    CLCUDA_AUTO(program)
    program = clcuda_program_create_from_native(context, bundle, sizeof head + bytes);
    ck_assert_uint_eq(clcuda_program_kernel_count(program), 5);
    EXPECT_NULL(clcuda_program_create_from_native(context, bundle, bytes), INVALID_BINARY,
                "truncated");
    ((char *)memmem(bundle, sizeof head, "gfx", 3))[3] = '7';
    EXPECT_NULL(clcuda_program_create_from_native(context, bundle, sizeof head + bytes),
                INVALID_BINARY, info->architecture, "gfx7");
    free(bundle);
}
END_TEST

/* kernel void set(global uint *out, uint x) { *out = x; } */
#define OP(words, code) ((words) << 16 | (code))
/* clang-format off */
static const uint32_t spirv[] = {
    0x07230203, 0x10000, 0, 9, 0,
    OP(2, 17), 4, OP(2, 17), 6,       /* the capabilities Addresses and Kernel */
    OP(3, 14), 2, 2,                  /* OpenCL's memory, with 64-bit addresses */
    OP(4, 15), 6, 5, 0x746573,        /* %5 is the kernel "set" */
    OP(2, 19), 1,                     /* %1 is void */
    OP(4, 21), 2, 32, 0,              /* %2 is uint */
    OP(4, 32), 3, 5, 2,               /* %3 is global uint * */
    OP(5, 33), 4, 1, 3, 2,            /* %4 is the kernel's type */
    OP(5, 54), 1, 5, 0, 4,            /* the function */
    OP(3, 55), 3, 6, OP(3, 55), 2, 7, /* its parameters */
    OP(2, 248), 8,                    /* its block */
    OP(5, 62), 6, 7, 2, 4,            /* the store */
    OP(1, 253), OP(1, 56),
};
/* clang-format on */

START_TEST(spirv_runs_where_the_driver_takes_it) {
    EXPECT_NULL(clcuda_program_create_from_native(context, spirv, sizeof spirv - 4), INVALID_BINARY,
                "SPIR-V", "truncated");
    CLCUDA_AUTO(program) program = clcuda_program_create_from_native(context, spirv, sizeof spirv);
    if (info->backend != CLCUDA_BACKEND_OPENCL) {
        EXPECT_ERROR(INVALID_BINARY, "is SPIR-V", info->selector);
    } else if (!clcuda_device_has_feature(device, CLCUDA_FEATURE_SPIRV)) {
        EXPECT_ERROR(UNSUPPORTED, "'spirv'");
    } else {
        ck_assert_msg(program, "%s", clcuda_last_error()->message);
        CLCUDA_AUTO(kernel) set = kernel_of(reopened(clcuda_program_retain(program), true), "set");
        CLCUDA_AUTO(buffer) out = zeros(4);
        EXPECT_OK(CLCUDA_LAUNCH(set, queue, clcuda_range_1d(1, 1), out, 7));
        EXPECT_INTS(out, 7);
    }
}
END_TEST

START_TEST(what_is_no_code_for_this_device_is_refused) {
    CLCUDA_AUTO(program) source = without_checks(kernel_mix_cl);
    size_t bytes = 0;
    const void *binary = clcuda_program_binary(source, &bytes);
#define REFUSED(code, size, ...)                                                                   \
    EXPECT_NULL(clcuda_program_create_from_native(context, code, size), INVALID_BINARY, __VA_ARGS__)
    REFUSED(binary, bytes, "clcuda_program_create_from_binary");
    REFUSED("", 0, "empty");
    REFUSED("\x50\xed\x55\xba", 4, "fat binary", info->selector);
    REFUSED(kernel_mix_cl, strlen(kernel_mix_cl), info->selector);
    if (is_rusticl())
        REFUSED("\1\2\3\4", 4, "rusticl");
    if (info->vendor != CLCUDA_VENDOR_NVIDIA)
        REFUSED(ptx, sizeof ptx, "is PTX");
    const char *code = clcuda_program_native_code(source, &bytes);
    for (size_t cut = 8; strncmp(code, "poclbin", 7) == 0 && cut < bytes; cut += 1 + bytes / 50)
        REFUSED(code, cut, "truncated");
    if (info->backend == CLCUDA_BACKEND_OPENCL)
        return;
    char *altered = memcpy(malloc(bytes), code, bytes);
    altered[bytes - 2] = altered[bytes - 2] == '0' ? '1' : '0';
    REFUSED(altered, bytes, "last line", "checksum");
    free(altered);
}
END_TEST

void add_native_tests(Suite *suite) {
    if (is_host_executor()) {
        skip("native code", "the host executor runs no PTX");
        return;
    }
    TCase *tests = add_case(suite, "native code");
    tcase_add_loop_test(tests, opencl_c_comes_back_from_its_native_code, 0,
                        1 + (info->backend == CLCUDA_BACKEND_OPENCL));
    tcase_add_test(tests, spirv_runs_where_the_driver_takes_it);
    tcase_add_test(tests, what_is_no_code_for_this_device_is_refused);
    if (info->backend == CLCUDA_BACKEND_OPENCL)
        return;
    tcase_add_loop_test(tests, the_signatures_of_cxx_are_what_its_code_tells, 0,
                        1 + (info->backend == CLCUDA_BACKEND_CUDA));
    if (info->vendor == CLCUDA_VENDOR_NVIDIA)
        tcase_add_loop_test(tests, ptx_that_a_person_wrote_runs, 0, 2);
    else
        tcase_add_test(tests, a_bundle_gives_the_code_for_this_gpu);
}
