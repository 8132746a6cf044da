# Each stand-in is FOLDER/lib/ its driver's own file name, for a test to put on the loader's path.
add_library(stand_in SHARED stand_in.c exported.c)
clcuda_set_flags(stand_in)
target_link_libraries(stand_in PRIVATE Threads::Threads)

set(machine ${CMAKE_CURRENT_SOURCE_DIR}/machine_host.c ${CMAKE_CURRENT_SOURCE_DIR}/machine_import.c
  ${CMAKE_CURRENT_SOURCE_DIR}/machine.c ${CMAKE_CURRENT_SOURCE_DIR}/machine_module.c)

function(add_stand_in folder file headers)
  add_library(stand_in_${folder} MODULE ${ARGN})
  clcuda_set_flags(stand_in_${folder})
  if(file MATCHES "^lib(cuda|amdhip)")
    string(REPLACE amd "" vendor ${CMAKE_MATCH_1})
    target_sources(stand_in_${folder} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${vendor}_texture.c
      ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/machine_texture.c)
  endif()
  target_include_directories(stand_in_${folder} SYSTEM PRIVATE ${headers})
  target_link_libraries(stand_in_${folder} PRIVATE stand_in ${CMAKE_DL_LIBS})
  target_link_options(stand_in_${folder} PRIVATE LINKER:-Bsymbolic)
  set_target_properties(stand_in_${folder} PROPERTIES PREFIX "" OUTPUT_NAME ${file} SUFFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder}/lib)
  target_compile_definitions(stand_in_${folder} PRIVATE "REAL_LOADER=\"${OPENCL_LOADER}\""
    IS_HIP=$<NOT:$<STREQUAL:${file},libcuda.so.1>>)
endfunction()

clcuda_add_program(stand_in_test stand_in_test.c)
clcuda_add_program(sweep sweep.c workload.c allocation.c)
target_link_libraries(stand_in_test PRIVATE test_support stand_in)
target_link_libraries(sweep PRIVATE test_support stand_in)

# add_stand_in_test(NAME FOLDER ENVIRONMENT COMMAND...). The real compilers make the code.
function(add_stand_in_test name folder environment)
  set(path ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  add_skippable_test(${name} "LD_LIBRARY_PATH=${path}/lib;HIP_PATH=${path};${environment}" ${ARGN})
endfunction()

# A kernel of the calling folder's faults.cu. `run` is the command that puts it on a processor. The
# pool would round its buffer up, and hide an overrun.
clcuda_add_program(run_kernel run_kernel.c)
function(expect_kernel_to_fail name run kernel reason)
  add_skippable_test(${name} CLCUDA_POOL=off ${run} $<TARGET_FILE:run_kernel> ${CMAKE_CURRENT_SOURCE_DIR}/faults.cu ${kernel})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION ${reason})
endfunction()

set(sweeping_backends opencl cuda hip)
function(test_stand_in folder backend sweeps)
  set(only_pocl OCL_ICD_VENDORS=pocl.icd)
  add_stand_in_test(stand-in:${folder} ${folder} "${only_pocl};CK_EXCLUDE_TAGS=primitives" stand_in_test ${backend})
  if(sweeps AND BUILD_SHARED_LIBS)
    add_stand_in_test(sweep:${folder} ${folder} ${only_pocl} sweep ${backend})
    list(FIND sweeping_backends ${backend} third)
    sample_third(${third} sweep:${folder})
  endif()
endfunction()

find_library(OPENCL_LOADER NAMES libOpenCL.so.1)
if(CLCUDA_HAS_OPENCL AND OPENCL_LOADER)
  add_stand_in(opencl libOpenCL.so.1 ${OPENCL_INCLUDE_DIR} opencl.c opencl_import.c)
  test_stand_in(opencl opencl ON)
  add_stand_in_test(trace:vulkan opencl "OCL_ICD_VENDORS=pocl.icd;CLCUDA_DEVICE=opencl;CLCUDA_TRACE=/dev/stdout"
    unit_tests --scenario vulkan)
  set_tests_properties(trace:vulkan PROPERTIES PASS_REGULAR_EXPRESSION "\"wait\".*\"begin use\".*\"end use\".*\"signal\"")
endif()

if(TARGET stand_in_opencl)
  clcuda_add_program(build_primitives build_primitives.c)
  target_link_libraries(build_primitives PRIVATE test_support)
  # A sample: segments, a scan, a sort and a histogram.
  add_stand_in_test(primitives:ptx opencl OCL_ICD_VENDORS=pocl.icd
    ${CMAKE_CURRENT_SOURCE_DIR}/ptx_test.sh $<TARGET_FILE:build_primitives> 2 4 5 14)
endif()

find_path(CUDA_DRIVER_INCLUDE_DIR cuda.h HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)
if(CLCUDA_HAS_CUDA AND CUDA_DRIVER_INCLUDE_DIR)
  add_stand_in(cuda libcuda.so.1 ${CUDA_DRIVER_INCLUDE_DIR} cuda.c ${machine} pretend.c)
  test_stand_in(cuda cuda ON)
  add_stand_in_test(primitives:sm_90 cuda CK_INCLUDE_TAGS=primitives stand_in_test cuda)
  add_subdirectory(host)
endif()

set(CLCUDA_HIP_HEADERS "" CACHE STRING "Include folders of ROCm versions, for a stand-in of each")
if(CLCUDA_HAS_HIP AND HIP_PLATFORM STREQUAL "amd")
  foreach(headers IN LISTS CLCUDA_HIP_HEADERS)
    file(STRINGS ${headers}/hip/hip_version.h major REGEX "define HIP_VERSION_MAJOR")
    string(REGEX MATCH "[0-9]+" major "${major}")
    add_stand_in(rocm${major} libamdhip64.so.${major} ${headers} hip.c ${machine} pretend.c)
    # ROCm 5's compiler lives in the library that is stood in for, so the real one gets its later name.
    find_library(ROCM5_RUNTIME NAMES libamdhip64.so.5)
    if(major EQUAL 5 AND ROCM5_RUNTIME)
      file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/rocm5/lib)
      file(CREATE_LINK ${ROCM5_RUNTIME} ${CMAKE_CURRENT_BINARY_DIR}/rocm5/lib/libhiprtc.so.5 SYMBOLIC)
    endif()
    string(COMPARE EQUAL ${major} 6 is_rocm6)
    test_stand_in(rocm${major} hip ${is_rocm6})
    if(is_rocm6)
      # gfx90a has no texture units.
      add_stand_in_test(images:gfx1030 rocm6 "STAND_IN_ARCHITECTURE=gfx1030;CK_INCLUDE_TAGS=images" stand_in_test hip)
      add_stand_in(rocm_lacking libamdhip64.so.6 ${headers} hip.c ${machine} pretend.c)
      target_compile_definitions(stand_in_rocm_lacking PRIVATE hipGraphLaunch=absent)
      add_stand_in_test(primitives:gfx90a rocm6 "CK_INCLUDE_TAGS=primitives;CLCUDA_TUNING=wide" stand_in_test hip)
    endif()
  endforeach()
endif()

if(TARGET stand_in_opencl AND TARGET stand_in_cuda AND TARGET stand_in_rocm6 AND CLCUDA_BUILD_EXTRAS)
  add_stand_in(cuda_lacking libcuda.so.1 ${CUDA_DRIVER_INCLUDE_DIR} cuda.c ${machine} pretend.c)
  add_stand_in(opencl_lacking libOpenCL.so.1 ${OPENCL_INCLUDE_DIR} opencl.c)
  target_compile_definitions(stand_in_cuda_lacking PRIVATE cuGraphLaunch=absent)
  target_compile_definitions(stand_in_opencl_lacking PRIVATE clEnqueueFillBuffer=absent)
  add_test(NAME loading COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/loading_test.sh $<TARGET_FILE:clcuda_command>
    ${CMAKE_CURRENT_BINARY_DIR})
endif()

add_subdirectory(amd)
