#include "describe.h"
#include "embedded.h"

const kernel_file kernel_files[KERNEL_FILES] = {
    {"matrices.cu", cuda_matrices_cu, .list = matrix_cases},
    {"stencils.cu", cuda_stencils_cu, .list = stencil_cases},
    {"reductions.cu", cuda_reductions_cu, .list = reduction_cases},
    {"searches.cu", cuda_searches_cu, .list = search_cases},
    {"physics.cu", cuda_physics_cu, .list = physics_cases},
    {"doubles.cu", cuda_doubles_cu, .list = double_cases, .needs_doubles = true},
    {"warps.cu", cuda_warps_cu, .list = warp_cases, .uses_warps = true},
    {"lockstep.cu", cuda_lockstep_cu, .list = lockstep_cases, .uses_warps = true,
     .needs_lockstep = true},
};

const char *recorded_results(void) {
    return cuda_results_txt;
}
