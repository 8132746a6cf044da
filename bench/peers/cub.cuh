// CUB at its best: 32-bit counts and offsets, scratch allocated beforehand, sorts that may end in
// either half of a double buffer, and partitions that reverse the rejected elements.
#ifndef CUB_CUH
#define CUB_CUH

#include "rows.hpp"

#include <cuda_runtime.h>

namespace peers {

struct cub_state {
    int ordinal;
    cudaStream_t stream;
    cudaEvent_t start, end;
    void *arrays[ARRAY_COUNT];
    void *spare, *spare_values; // as large as OUT and OUT_VALUES, with which a sort may swap them
    void *scratch;              // while null, a call only sets scratch_bytes
    size_t scratch_bytes;
    void *reserved; // the largest scratch so far
    size_t reserved_bytes;
};

inline void check(cudaError_t code) {
    if (code != cudaSuccess)
        peer_fail(cudaGetErrorString(code));
}

// Each file has some of the primitives, since nvcc is slow, and gives null for the others.
runner<cub_state> find_cub_fold(size_t row_index);
runner<cub_state> find_cub_select(size_t row_index);
runner<cub_state> find_cub_histogram(size_t row_index);
runner<cub_state> find_cub_sort(size_t row_index);

} // namespace peers

#endif
