// Lets a kernel that is written in OpenCL C be built as CUDA C too.
#ifdef __cplusplus
#define kernel extern "C" __global__
#define GLOBAL // `global` is a word of the vendors' own attribute
#define local __shared__
#define FUNCTION __device__
#define barrier(fence) __syncthreads()
#define PAIR(x, y) make_uint2(x, y)
#else
#define GLOBAL global
#define FUNCTION
#define PAIR(x, y) ((uint2)(x, y))
#endif
