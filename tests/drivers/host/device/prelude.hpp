// What a GPU's compiler has built in, for the CPU. compile.py puts this before each module.
//
// With 64 lanes, a translation takes the branches that it has for hiprtc, since NVIDIA's are
// written for 32.
#pragma once

#if EXECUTOR_LANES == 64 && defined(EXECUTOR_IS_TRANSLATION)
#define __HIPCC_RTC__ 1
#include "amd.hpp"
#else
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDA_ARCH__ EXECUTOR_ARCHITECTURE
#include "nvidia.hpp"
#endif

#include "bits.hpp"
#include "entry.hpp"
#include "math.hpp"
#include "memory.hpp"
#include "texture.hpp"
#include "work.hpp"

#if !defined(EXECUTOR_IS_TRANSLATION) || defined(EXECUTOR_IS_CUDA_C)
#include "cuda_api.hpp"
#endif
