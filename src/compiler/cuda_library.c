#include "compiler/cuda_library.h"

#include "compiler/device/standard.h"
#include "compiler/tree/tree.h"
#include "embedded.h"

#include <string.h>

/* ---- Headers ---- */

/* What the vendors' own headers have, and those in device/standard/ leave to them. */
static const struct {
    const char *names, *text;
} additions[] = {
    {"cuda_fp16.h hip/hip_fp16.h", clc_embedded_cuda_fp16_cu},
    {"cuda_bf16.h", clc_embedded_cuda_bf16_cu},
    {"clcuda/narrow.h", clc_embedded_cuda_narrow_cu},
    {"cuComplex.h", clc_embedded_cuda_complex_cu},
    {"curand_kernel.h", clc_embedded_cuda_random_cu},
    {"cuda/std/limits", clc_embedded_cuda_limits_cu},
    {"cooperative_groups.h", clc_embedded_cuda_groups_cu},
    {"cooperative_groups/reduce.h cooperative_groups/scan.h cooperative_groups/memcpy_async.h "
     "hip/hip_cooperative_groups.h",
     "#include <cooperative_groups.h>\n"},
    {"cuda_pipeline_primitives.h", clc_embedded_cuda_pipeline_cu},
    {"cuda_pipeline.h", "#include <cuda_pipeline_primitives.h>\n"},
};

static const char *text_of(clc_reader *reader, const char *name) {
    for (size_t i = 0; i < CLC_COUNT(additions); i++)
        if (clc_has_word(additions[i].names, name))
            return additions[i].text;
    const char *standard = clc_standard_header(name);
    if (!standard)
        return NULL;
    clc_text text = {0};
    clc_add_yielding_macros(&text, standard);
    clc_text_add(&text, clc_standard_addition(name));
    return clc_reader_need(reader, clc_text_finish(&text, &reader->arena));
}

static bool starts_with_any(const char *name, const char *prefixes) {
    for (const char *at = prefixes; *at; at += strspn(at, " ")) {
        const size_t length = strcspn(at, " ");
        if (strncmp(name, at, length) == 0)
            return true;
        at += length;
    }
    return false;
}

/* Programs name the toolkit's folder with -I, and its headers are written in assembly. */
static bool comes_before_folders(const char *name) {
    return starts_with_any(name, "cuda_ cuda.h cuComplex.h cooperative_groups hip/ "
                                 "device_launch_parameters.h curand_kernel.h cuda/std/limits");
}

static const char *why_missing(const char *name) {
    static const char standard[] =
        "algorithm any array atomic bit bitset cctype cerrno cfenv chrono compare complex concepts "
        "condition_variable csignal cstdarg deque exception filesystem fstream functional future "
        "initializer_list iomanip ios iosfwd iostream istream iterator limits list locale map "
        "memory mutex new numbers numeric optional ostream queue random ranges ratio regex set "
        "span "
        "sstream stack stdexcept string string_view thread tuple type_traits typeinfo "
        "unordered_map "
        "unordered_set utility valarray variant vector complex.h ctype.h errno.h fcntl.h fenv.h "
        "getopt.h locale.h malloc.h omp.h pthread.h setjmp.h signal.h stdarg.h stdatomic.h "
        "strings.h tgmath.h unistd.h wchar.h";
    static const char toolkit[] =
        "cuda/ cuda_ cub/ thrust/ crt/ nv/ cooperative_groups mma.h cublas cufft curand cusolver "
        "cusparse cudnn nccl.h nvfunctional nvrtc.h nvToolsExt nvtx3/ surface_ texture_ sm_ hip/ "
        "hipcub/ hiprand rocprim/ rocwmma/";
    if (clc_has_word(standard, name) || clc_starts_with(name, "sys/"))
        return "it is part of the standard library, which is " CLT_OUTSIDE_SUBSET;
    return starts_with_any(name, toolkit)
               ? "it is part of a vendor's toolkit that is " CLT_OUTSIDE_SUBSET
               : NULL;
}

const clc_own_headers clc_cuda_headers = {text_of, comes_before_folders, why_missing};

/* ---- Names ---- */

const char *clc_cuda_name_left_out(const char *name) {
    static const struct {
        const char *what, *names, *prefixes;
    } groups[] = {
        {"for textures and surfaces", "texture surface",
         "tex1D tex2D tex3D texCubemap surf1D surf2D surf3D surfCubemap cudaTexture cudaSurface "
         "cudaReadMode cudaBoundaryMode hipTexture hipSurface"},
        {"for the device's heap", "malloc free alloca __nv_aligned_device_malloc", ""},
        {"for the device's clock", "clock clock64 clock_t wall_clock64", ""},
        {"a fused product that rounds in a direction", "", "__fma_r __fmaf_r __fmaf_ieee_r"},
        {"for dynamic programming", "", "__viadd __vibm __vim"},
        {"for NVIDIA's hardware",
         "__fns __isConstant __isGridConstant __brkpt __prof_trigger nvcuda",
         "__cvta_ __cluster __threadfence_cluster __barrier_sync __pipeline_arrive __nv_"},
        {"for AMD's hardware", "", "__builtin_amdgcn_ __hip_atomic_"},
        {"part of the runtime library", "",
         "cudaLaunch cudaMalloc cudaMem cudaStream cudaDevice cudaEvent cudaError cudaFree "
         "cudaGet"},
        {"one of cuRAND's rarer generators or distributions", "", "curand"},
    };
    for (size_t i = 0; i < CLC_COUNT(groups); i++)
        if (clc_has_word(groups[i].names, name) || starts_with_any(name, groups[i].prefixes))
            return groups[i].what;
    return NULL;
}
