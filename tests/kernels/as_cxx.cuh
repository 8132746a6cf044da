// Enough of OpenCL C's spelling for the simple test kernels to compile as CUDA/HIP C++.
#define __kernel extern "C" __global__
#define __global
#define __local __shared__
#define barrier(flags) __syncthreads()
#define PICK(vector, d) ((size_t)((d) == 0 ? vector.x : (d) == 1 ? vector.y : vector.z))
#define get_local_id(d) PICK(threadIdx, d)
#define get_local_size(d) PICK(blockDim, d)
#define get_group_id(d) PICK(blockIdx, d)
#define get_global_id(d) (get_group_id(d) * get_local_size(d) + get_local_id(d))
#define get_global_size(d) (PICK(gridDim, d) * get_local_size(d))
