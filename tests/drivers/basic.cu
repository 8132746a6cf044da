#include "../kernels/as_cxx.cuh"

#include "../kernels/basic.cl"
