// What sources test to choose between CUDA's functions. 9.0 is the first with the *_sync ones.
#ifndef CUDART_VERSION
#define CUDART_VERSION 9000
#endif
#ifndef CUDA_VERSION
#define CUDA_VERSION CUDART_VERSION
#endif
