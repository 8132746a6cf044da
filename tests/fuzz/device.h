#ifndef FUZZ_DEVICE_H
#define FUZZ_DEVICE_H

#include "compiler/compiler.h"

static inline clc_capabilities fuzzed_device(clcuda_language language) {
    return (clc_capabilities){
        .language = language,
        .device_name = "fuzz",
        .family_macro = "FUZZ",
        .opencl_version = 300,
        .extensions = "cl_khr_fp64 cl_khr_fp16",
        .features = "",
        .shuffle_lanes = language == CLCUDA_LANGUAGE_CUDA_CXX ? 32 : 0,
    };
}

#endif
