# The peers of bench/primitives: plain C++, Boost.Compute if it is found, and CUB if it is asked for.
include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
  return()
endif()
enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(clcuda_headers $<TARGET_PROPERTY:clcuda,INTERFACE_INCLUDE_DIRECTORIES>)

function(add_peer name)
  string(TOUPPER ${name} upper)
  add_library(peer_${name} SHARED ${name}.cpp)
  clcuda_set_flags(peer_${name})
  target_include_directories(peer_${name} PRIVATE ${clcuda_headers})
  target_link_libraries(bench_primitives PRIVATE peer_${name})
  target_compile_definitions(bench_primitives PRIVATE HAS_${upper})
endfunction()

add_peer(serial)
target_compile_options(peer_serial PRIVATE -O2) # in every type of build

find_path(BOOST_COMPUTE_INCLUDE_DIR boost/compute.hpp)
find_library(OPENCL_LOADER NAMES OpenCL libOpenCL.so.1)
if(CLCUDA_HAS_OPENCL AND BOOST_COMPUTE_INCLUDE_DIR AND OPENCL_LOADER)
  add_peer(boost)
  target_compile_options(peer_boost PRIVATE $<$<CONFIG:Release>:-O2>) # its work is in kernels
  target_link_libraries(peer_boost PRIVATE ${OPENCL_LOADER})
  target_include_directories(peer_boost SYSTEM PRIVATE ${BOOST_COMPUTE_INCLUDE_DIR} ${OPENCL_INCLUDE_DIR})
endif()

# A module that the benchmark opens, so that one copy serves the builds for all back ends.
set(CLCUDA_BENCH_CCCL "" CACHE PATH "CCCL's headers, from which nvcc builds CUB for bench/primitives")
if(CLCUDA_BENCH_CCCL)
  if(NOT EXISTS ${CLCUDA_BENCH_CCCL}/cub/version.cuh)
    message(FATAL_ERROR "CLCUDA_BENCH_CCCL is ${CLCUDA_BENCH_CCCL}, which has no cub/version.cuh")
  endif()
  set(CMAKE_CUDA_ARCHITECTURES 90-real CACHE STRING "The GPUs that CUB is compiled for")
  set(CMAKE_CUDA_STANDARD 17)
  enable_language(CUDA)
  add_library(peer_cub MODULE cub.cu cub_fold.cu cub_histogram.cu cub_select.cu cub_sort.cu)
  target_include_directories(peer_cub PRIVATE ${CLCUDA_BENCH_CCCL} ${clcuda_headers})
  target_link_options(peer_cub PRIVATE -s LINKER:--exclude-libs,ALL)
endif()
