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

add_stand_in(host libcuda.so.1 ${CUDA_DRIVER_INCLUDE_DIR} ../cuda.c ${machine} processor.c group.c fiber.c)
target_compile_options(stand_in_host PRIVATE -O2)
add_stand_in(host_nvrtc libnvrtc.so ${CUDA_DRIVER_INCLUDE_DIR} nvrtc.c)
target_compile_definitions(stand_in_host_nvrtc PRIVATE "REAL_NVRTC=\"${REAL_NVRTC}\""
  "PYTHON=\"${HOST_EXECUTOR_PYTHON}\"" "COMPILE_SCRIPT=\"${CMAKE_CURRENT_SOURCE_DIR}/compile.py\""
  "HOST_COMPILER=\"${HOST_EXECUTOR_COMPILER}\"" "SANITIZERS=\"${CLCUDA_SANITIZE}\"")
set_target_properties(stand_in_host stand_in_host_nvrtc PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lib)
cmake_path(GET REAL_NVRTC PARENT_PATH REAL_NVRTC_FOLDER)
configure_file(run.in run @ONLY)

# A sample, at 32 lanes and at 64. scripts/host_executor.sh runs the whole suite, and piglit.
set(run ${CMAKE_CURRENT_BINARY_DIR}/run)
add_skippable_test(executed:32 CK_EXCLUDE_TAGS=primitives ${run} 32 $<TARGET_FILE:unit_tests>)
set_tests_properties(executed:32 PROPERTIES LABELS long)
foreach(case language collectives image)
  add_skippable_test(executed:64:${case} CK_RUN_CASE=${case} ${run} 64 $<TARGET_FILE:unit_tests>)
endforeach()
if(NOT CLCUDA_SANITIZE)
  add_skippable_test(executed:shape-search "CK_RUN_CASE=shape search" ${run} 32 $<TARGET_FILE:unit_tests>)
endif()

function(expect_fault kernel reason)
  expect_kernel_to_fail(executed:fault:${kernel} "${run};32" ${kernel} "${reason}")
endfunction()
expect_fault(diverged "others of their mask do not reach.*DEVICE_LOST")
if(CLCUDA_SANITIZE MATCHES "address.*undefined")
  expect_fault(past_global "heap-buffer-overflow.*past_global")
  expect_fault(past_local "global-buffer-overflow.*past_local")
  expect_fault(past_dynamic_local "use-after-poison.*past_dynamic_local")
  expect_fault(overflow "faults.cu:.*signed integer overflow")
else()
  expect_fault(stray "an illegal address.*DEVICE_LOST")
  expect_fault(misaligned "a misaligned access.*DEVICE_LOST")
endif()
