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
