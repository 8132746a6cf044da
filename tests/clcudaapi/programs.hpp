/* Programs, kernels and launches, in both languages. */
#ifndef CLCUDAAPI_TEST_PROGRAMS_HPP
#define CLCUDAAPI_TEST_PROGRAMS_HPP

#include "harness.hpp"

namespace test {

constexpr const char *opencl_source = R"(
typedef struct { int low; float high; } pair;
kernel void number(global int *out, int step) {
    const int i = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
                  get_global_id(0);
    out[i] = BASE + step * i;
}
kernel void take(global int *out, global int *none, char a, ulong b, float c, pair d, uchar4 e,
                 local int *spare) {
    local int own[64];
    own[get_local_id(0)] = a;
    spare[get_local_id(0)] = b >> 32;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0))
        return;
    out[0] = !none; out[1] = own[1]; out[2] = spare[1]; out[3] = c; out[4] = d.low + d.high;
    out[5] = e.y;
})";

constexpr const char *cuda_source = R"(
extern "C" __global__ void number(int *out, const int step) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = BASE + step * i;
})";

inline Program built(Bench &bench, const char *source, const Strings &options) {
    Program program(bench.context, source);
    EXPECT(program.Build(bench.device, options) == BuildStatus::kSuccess);
    return program;
}

inline Ints numbered(Bench &bench, Kernel kernel, int step, const std::vector<size_t> &global = {4},
                     const std::vector<size_t> &local = {2}) {
    const Buffer<int> out(bench.context, std::accumulate(global.begin(), global.end(), size_t{1},
                                                         std::multiplies<size_t>()));
    kernel.SetArguments(out, step);
    kernel.Launch(bench.queue, global, local, nullptr);
    return contents(bench.queue, out);
}

inline void options_are_split_and_lose_their_architecture(Bench &) {
    using detail::PortOptions;
    EXPECT(PortOptions({" -DA=1 -D B=2\t--std=c++17 -w ", "", " "}) ==
           Strings{"-DA=1", "-D B=2", "--std=c++17", "-w"});
    const Strings whole = {"-DT=unsigned int", "-DA=(b -c)", "-DB=b -1", "-I\"my -files\""};
    EXPECT(PortOptions(whole) == whole);
    EXPECT(PortOptions({"-arch=sm_35", "-w -arch sm_50", "--gpu-architecture", "compute_35"}) ==
           Strings{"-w"});
    EXPECT(PortOptions({"-arch", "sm_90a", "-arch"}) == Strings{"-arch=sm_90a", "-arch"});
}

inline void either_language_runs_and_loads_again(Bench &bench) {
    const Strings options = {"--gpu-architecture=compute_35", "-DUNUSED -DBASE=10"};
    for (const char *source : {opencl_source, cuda_source}) {
        const Program program = built(bench, source, options);
        EXPECT(numbered(bench, Kernel(program, "number"), 2) == Ints{10, 12, 14, 16});
        const std::string code = program.GetIR();
        if (clcuda_platform_backend(bench.platform()) == CLCUDA_BACKEND_CUDA &&
            !std::getenv("CLCUDA_CHECK"))
            EXPECT(contains(code, ".entry"));
        EXPECT_THROW(CLCudaAPIError, "INVALID_BINARY",
                     Program(bench.device, bench.context, code.substr(0, 40)));
        if (contains(bench.device.Name(), "Host executor")) {
            std::puts("SKIP loading GetIR's code: the host executor runs no PTX");
            continue;
        }
        Program loaded(bench.device, bench.context, code);
        loaded.Build(bench.device, {"-DBASE=99"});
        EXPECT(numbered(bench, Kernel(loaded, "number"), 3) == Ints{10, 13, 16, 19});
        EXPECT(loaded.GetIR() == code);
    }
    EXPECT_THROW(CLCudaAPIError, "INVALID_BINARY", Program(bench.device, bench.context, ""));
}

inline void checks_survive_saving_and_throw(Bench &bench) {
    const std::string code = built(bench, cuda_source, {"-DBASE=1 -clcuda-check"}).GetIR();
    Kernel kernel(Program(bench.device, bench.context, code), "number");
    EXPECT(numbered(bench, kernel, 1) == Ints{1, 2, 3, 4});
    kernel.Launch(bench.queue, {6}, {2}, nullptr);
    EXPECT_THROW(CLCudaAPIError, "KERNEL_FAULT", bench.queue.Finish());
}

inline void a_program_is_built_again_after_failure_or_success(Bench &bench) {
    Program program;
    EXPECT_THROW(CLCudaAPIError, "NULL", program.Build(bench.device, {}));
    EXPECT_THROW(CLCudaAPIError, "NULL", Kernel(program, "number"));
    program = Program(bench.context, cuda_source);
    const Program copy = program;
    EXPECT_THROW(CLCudaAPIError, "not built", program.GetIR());
    clcuda_status status = CLCUDA_OK;
    try {
        program.Build(bench.device, {});
    } catch (const CLCudaAPIBuildError &error) {
        status = error.status();
        EXPECT(contains(error.what(), "BASE") && error.details() == "Program::Build");
    }
    EXPECT(program.StatusIsCompilationWarningOrError(status));
    EXPECT(!program.StatusIsCompilationWarningOrError(CLCUDA_ERROR_NO_COMPILER));
    EXPECT(contains(program.GetBuildInfo(bench.device), "BASE"));
    EXPECT_THROW(CLCudaAPIError, "build failed", Kernel(program, "number"));

    program.Build(bench.device, {"-DBASE=1"});
    const Kernel earlier(program, "number");
    program.Build(bench.device, {"-DBASE=2"});
    EXPECT(copy() == program() && !contains(copy.GetBuildInfo(bench.device), "error"));
    EXPECT(numbered(bench, Kernel(copy, "number"), 0) == Ints(4, 2));
    EXPECT(numbered(bench, earlier, 0) == Ints(4, 1));
    EXPECT_THROW(CLCudaAPIError, "its kernels are: number", Kernel(program, "numbers"));
}

inline void arguments_of_every_kind_arrive(Bench &bench, const Program &program) {
    struct Pair {
        int low;
        float high;
    };
    Kernel kernel(Kernel(program, "take")());
    EXPECT(kernel.GetFunctionName() == "take");
    Buffer<int> out(bench.context, 6);
    kernel.SetArguments(out(), nullptr, static_cast<signed char>(-3), uint64_t{7} << 32, 2.0F,
                        Pair{20, 1.0F}, 0x04030201U, clcuda_arg_local(8));
    EXPECT_THROW(CLCudaAPIError, "parameter 4", kernel.SetArgument(4, 2.0));
    EXPECT_THROW(CLCudaAPIError, "parameter 4", kernel.SetArgument(4, 2));
    EXPECT_THROW(CLCudaAPIError, "parameter 4", kernel.SetArgument(4, out));
    EXPECT_THROW(CLCudaAPIError, "parameter 0", kernel.SetArgument(0, &kernel));
    EXPECT_THROW(CLCudaAPIError, "take", kernel.SetArgument(8, 1));
    kernel.Launch(bench.queue, {2}, {2}, nullptr);
    EXPECT(contents(bench.queue, out) == Ints{1, -3, 7, 2, 21, 2});

    const unsigned char bytes[] = {9, 8, 7, 6};
    kernel.SetArguments();
    kernel.SetArgument(1, out);
    kernel.SetArgument(6, bytes);
    kernel.Launch(bench.queue, {2}, {2}, nullptr);
    EXPECT(contents(bench.queue, out) == Ints{0, -3, 7, 2, 21, 8});
    EXPECT(kernel.LocalMemUsage(bench.device) == clcuda_kernel_local_memory(kernel()));
}

inline void a_half_comes_from_an_integer(Bench &bench) {
    if (!bench.device.HasExtension("cl_khr_fp16")) {
        std::puts("SKIP an argument of half: the device has no cl_khr_fp16");
        return;
    }
    const char *source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                         "kernel void widen(global int *out, half value) { *out = value; }";
    Kernel kernel(built(bench, source, {}), "widen");
    const Buffer<int> out(bench.context, 1);
    const uint16_t three = 0x4200;
    kernel.SetArguments(out, three);
    kernel.Launch(bench.queue, {1}, {1}, nullptr);
    EXPECT(contents(bench.queue, out) == Ints{3});
}

inline void a_launch_has_up_to_three_dimensions(Bench &bench, const Program &program) {
    Kernel kernel(program, "number");
    EXPECT_THROW(CLCudaAPIError, "INVALID_ARGUMENT", kernel.Launch(bench.queue, {4}, {2}, nullptr));
    Ints expected(24);
    std::iota(expected.begin(), expected.end(), 10);
    EXPECT(numbered(bench, kernel, 1, {24}, {}) == expected);
    EXPECT(numbered(bench, kernel, 1, {4, 6}, {2, 3}) == expected);
    EXPECT(numbered(bench, kernel, 1, {4, 3, 2}, {2, 1, 1}) == expected);
    EXPECT_THROW(LogicError, "dimensions", kernel.Launch(bench.queue, {4, 6}, {2}, nullptr));
    EXPECT_THROW(LogicError, "dimensions", kernel.Launch(bench.queue, {}, {}, nullptr));
    EXPECT_THROW(LogicError, "dimensions", kernel.Launch(bench.queue, {1, 1, 1, 1}, {}, nullptr));
    EXPECT_THROW(CLCudaAPIError, "INVALID_RANGE", kernel.Launch(bench.queue, {5}, {2}, nullptr));
}

inline void an_event_has_the_latest_launch(Bench &bench, const Program &program) {
    Kernel kernel(program, "number");
    const Buffer<int> out(bench.context, 4);
    kernel.SetArguments(out, 1);
    Event event;
    const Event copy = event;
    kernel.Launch(bench.queue, {4}, {2}, event.pointer());
    const Event first(event());
    const Queue other(bench.context, bench.device);

    /* Were the wait list ignored, the second launch would overtake the first. */
    Event gate;
    gate() = clcuda_event_create(bench.context());
    kernel.Launch(bench.queue, {4}, {2}, &event, {gate});
    kernel.SetArgument(1, 5);
    kernel.Launch(other, {4}, {2}, event.pointer(), {Event(), event});
    int is_complete = 1;
    CheckError(clcuda_event_poll(event(), &is_complete));
    EXPECT(!is_complete);
    CheckError(clcuda_event_signal(gate()));
    bench.queue.Finish(event);
    EXPECT(contents(bench.queue, out) == Ints{10, 15, 20, 25});

    double ms = -1;
    CheckError(clcuda_event_elapsed_ms(copy(), &ms));
    EXPECT(ms >= 0 && event.GetElapsedTime() == static_cast<float>(ms));
    const Event latest(event());
    EXPECT_THROW(CLCudaAPIError, "INVALID_RANGE", kernel.Launch(other, {5}, {2}, event.pointer()));
    EXPECT(copy() == latest() && copy() != first());
}

inline void kernels_launch(Bench &bench) {
    const Program program = built(bench, opencl_source, {"-DUNUSED -DBASE=10"});
    arguments_of_every_kind_arrive(bench, program);
    a_launch_has_up_to_three_dimensions(bench, program);
    an_event_has_the_latest_launch(bench, program);
}

} // namespace test

#endif
