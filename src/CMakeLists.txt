set(CLCUDA_IS_SHARED ${BUILD_SHARED_LIBS})
configure_file(../include/clcuda/config.h.in ${PROJECT_BINARY_DIR}/include/clcuda/config.h)
clcuda_require_header(XXHASH_INCLUDE_DIR xxhash.h libxxhash-dev)
clcuda_require_header(DLPACK_INCLUDE_DIR dlpack/dlpack.h libdlpack-dev)

function(clcuda_add_folder folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  target_sources(clcuda PRIVATE ${sources})
endfunction()

add_library(clcuda)
add_library(clcuda::clcuda ALIAS clcuda)
clcuda_set_flags(clcuda)
set_target_properties(clcuda PROPERTIES
  C_VISIBILITY_PRESET hidden
  DEFINE_SYMBOL CLCUDA_IMPL_BUILDING
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(clcuda
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
  PRIVATE .)
target_include_directories(clcuda SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${DLPACK_INCLUDE_DIR})
if(WIN32)
  clcuda_add_folder(os/windows)
else()
  clcuda_add_folder(os/posix)
  target_link_libraries(clcuda PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endif()
# Fork handlers and worker threads point into the library, so dlclose must leave it loaded. On macOS
# it does that for any library with thread-local variables.
if(APPLE)
  clcuda_add_folder(os/macos)
  set_source_files_properties(os/companion.c PROPERTIES HEADER_FILE_ONLY ON)
elseif(NOT WIN32)
  clcuda_add_folder(os/linux)
  target_link_options(clcuda PRIVATE LINKER:-z,nodelete)
elseif(MINGW)
  target_link_options(clcuda PRIVATE -static-libgcc)
endif()

if(CLCUDA_COVERAGE)
  target_compile_options(clcuda PRIVATE --coverage -fprofile-update=atomic)
  target_link_options(clcuda PUBLIC --coverage)
endif()

# A launch passes through a few small functions in as many files.
if(BUILD_SHARED_LIBS AND NOT WIN32 AND NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  include(CheckIPOSupported)
  check_ipo_supported(RESULT can_inline_across_files LANGUAGES C)
  set_target_properties(clcuda PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ${can_inline_across_files})
endif()

foreach(folder base os object core trace compiler compiler/source compiler/tree compiler/parse compiler/pass
    compiler/print compiler/device primitives interop tuner)
  clcuda_add_folder(${folder})
endforeach()
file(GLOB device_files CONFIGURE_DEPENDS */device/*.cu */device/*.cuh */device/*.cl */device/*.clh
  compiler/device/standard/*.h compiler/device/tiles/*.h)
clcuda_embed(clcuda clc_embedded ${device_files})

if(CLCUDA_HAS_OPENCL)
  clcuda_require_header(OPENCL_INCLUDE_DIR CL/cl.h opencl-c-headers)
  target_include_directories(clcuda SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
  clcuda_add_folder(opencl)
endif()
if(CLCUDA_HAS_CUDA OR CLCUDA_HAS_HIP)
  clcuda_add_folder(stream)
endif()
if(CLCUDA_HAS_CUDA)
  clcuda_add_folder(cuda)
endif()
if(CLCUDA_HAS_HIP AND HIP_PLATFORM STREQUAL "amd")
  target_sources(clcuda PRIVATE hip/driver.c hip/rocm.c hip/rocm_compiler.c hip/rocm_files.c hip/rocm_link.c
    hip/rocm_texture.c)
elseif(CLCUDA_HAS_HIP)
  # HIP's headers must suit the CUDA runtime's, which may be older than the toolkit's.
  set(HIP_CUDART_ROOT "" CACHE PATH "A CUDA runtime for HIP's NVIDIA platform, if not the toolkit's")
  set(hints HINTS ${HIP_CUDART_ROOT} ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda)
  set(suffixes PATH_SUFFIXES include lib64 lib lib64/stubs lib/stubs)
  clcuda_require_header(HIP_INCLUDE_DIR hip/nvidia_detail/nvidia_hiprtc.h libamdhip64-dev
    HINTS ENV HIP_PATH /opt/rocm ${suffixes})
  clcuda_require_header(CUDART_INCLUDE_DIR cuda_runtime_api.h nvidia-cuda-dev ${hints} ${suffixes})
  clcuda_require_header(NVRTC_INCLUDE_DIR nvrtc.h nvidia-cuda-dev ${hints} ${suffixes})
  find_library(CUDART_LIBRARY cudart_static ${hints} ${suffixes} REQUIRED)
  find_library(NVRTC_LIBRARY nvrtc ${hints} ${suffixes} REQUIRED)
  find_library(CUDA_DRIVER_LIBRARY cuda ${hints} ${suffixes} REQUIRED)
  cmake_path(GET CUDA_DRIVER_LIBRARY PARENT_PATH stubs)
  target_sources(clcuda PRIVATE hip/driver.c hip/nvidia_platform.c cuda/nvidia.c cuda/link.c cuda/linkage.c
    cuda/texture.c)
  target_include_directories(clcuda SYSTEM PRIVATE
    ${CUDART_INCLUDE_DIR} ${NVRTC_INCLUDE_DIR} ${HIP_INCLUDE_DIR})
  # By -L and not by path, which would put the driver's stub on the run-time search path.
  set(vendor_libraries ${CUDART_LIBRARY} ${NVRTC_LIBRARY} -L${stubs} -lcuda -lrt)
  target_link_libraries(clcuda PRIVATE ${vendor_libraries})
  set(CLCUDA_VENDOR_LIBRARIES ${vendor_libraries} PARENT_SCOPE)
  target_link_options(clcuda PRIVATE LINKER:--exclude-libs,ALL INTERFACE LINKER:--allow-shlib-undefined)
endif()
