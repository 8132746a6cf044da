# For the tests and for bench/cuda_c.
add_library(cuda_kernels STATIC cases.c cooperative_cases.c digest.c launch.c numeric_cases.c)
clcuda_set_flags(cuda_kernels)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cu)
clcuda_embed(cuda_kernels cuda ${kernels} results.txt)
target_link_libraries(cuda_kernels PUBLIC clcuda::clcuda m)

clcuda_add_program(record_cuda_kernels record.c)
target_link_libraries(record_cuda_kernels PRIVATE cuda_kernels)
set_target_properties(record_cuda_kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
