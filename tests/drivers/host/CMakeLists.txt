# The host executor: a libcuda and a libnvrtc in one folder. `run` there puts a command on it.
find_program(HOST_EXECUTOR_COMPILER clang++)
# The system's comes first, since a version manager's wrapper takes longer than a small kernel.
find_program(HOST_EXECUTOR_PYTHON python3 HINTS /usr/bin)
find_library(REAL_NVRTC nvrtc HINTS ${CUDA_DRIVER_INCLUDE_DIR}/.. PATH_SUFFIXES lib64 lib)
# ThreadSanitizer cannot follow the fibers.
if(NOT HOST_EXECUTOR_COMPILER OR NOT HOST_EXECUTOR_PYTHON OR NOT REAL_NVRTC
    OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" OR CLCUDA_SANITIZE MATCHES thread)
  return()
endif()

add_stand_in(host libcuda.so.1 ${CUDA_DRIVER_INCLUDE_DIR} ../cuda.c ../machine.c processor.c group.c fiber.c)
target_compile_options(stand_in_host PRIVATE -O2)
add_stand_in(host_nvrtc libnvrtc.so ${CUDA_DRIVER_INCLUDE_DIR} nvrtc.c)
target_compile_definitions(stand_in_host_nvrtc PRIVATE "REAL_NVRTC=\"${REAL_NVRTC}\""
  "PYTHON=\"${HOST_EXECUTOR_PYTHON}\"" "COMPILE_SCRIPT=\"${CMAKE_CURRENT_SOURCE_DIR}/compile.py\""
  "HOST_COMPILER=\"${HOST_EXECUTOR_COMPILER}\"" "SANITIZERS=\"${CLCUDA_SANITIZE}\"")
set_target_properties(stand_in_host stand_in_host_nvrtc PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lib)
cmake_path(GET REAL_NVRTC PARENT_PATH REAL_NVRTC_FOLDER)
configure_file(run.in run @ONLY)
