# The OpenCL driver, through the system's loader, which has only it and PoCL.
find_library(OPENCL_LOADER NAMES OpenCL libOpenCL.so.1)
find_file(POCL_ENTRY pocl.icd PATHS /etc/OpenCL/vendors)
if(NOT TARGET clcuda_icd OR NOT CLCUDA_HAS_OPENCL OR NOT OPENCL_LOADER OR NOT POCL_ENTRY)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
clcuda_add_program(icd_tests ${sources})
add_dependencies(icd_tests clcuda_icd)
target_include_directories(icd_tests SYSTEM PRIVATE ${CHECK_INCLUDE_DIR} ${OPENCL_INCLUDE_DIR})
target_link_libraries(icd_tests PRIVATE ${OPENCL_LOADER} ${CHECK_LIBRARY}
  $<$<BOOL:${SUBUNIT_LIBRARY}>:${SUBUNIT_LIBRARY}> Threads::Threads m)

set(vendors ${CMAKE_CURRENT_BINARY_DIR}/vendors)
configure_file(${POCL_ENTRY} ${vendors}/pocl.icd COPYONLY)
file(GENERATE OUTPUT ${vendors}/clcuda.icd CONTENT "$<TARGET_FILE:clcuda_icd>\n")
add_skippable_test(icd:opencl:pocl
  "OCL_ICD_VENDORS=${vendors};POCL_DEVICES=pthread pthread;CLCUDA_ICD_DEVICES=opencl:0,opencl:1" icd_tests)

# The first device of each works in the host's memory.
function(test_on_stand_in folder architecture backend)
  if(TARGET stand_in_${folder})
    set(path ${PROJECT_BINARY_DIR}/tests/drivers/${folder})
    add_skippable_test(icd:stand-in:${folder} "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/vendors;\
LD_LIBRARY_PATH=${path}/lib;HIP_PATH=${path};STAND_IN_INTEGRATED=0;STAND_IN_ARCHITECTURE=${architecture};\
CLCUDA_ICD_DEVICES=${backend}:0,${backend}:1" icd_tests --stand-in)
  endif()
endfunction()
test_on_stand_in(cuda 86 cuda)
test_on_stand_in(rocm6 gfx1030 hip)
