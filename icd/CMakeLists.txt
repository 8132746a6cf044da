# The OpenCL driver. It needs OpenCL 3.0's headers, which a build without that back end may lack.
find_path(OPENCL_INCLUDE_DIR CL/cl.h)
if(NOT EXISTS ${OPENCL_INCLUDE_DIR}/CL/cl_half.h)
  message(STATUS "Leaving out the OpenCL driver: it needs the headers of OpenCL 3.0")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(clcuda_icd MODULE ${sources})
clcuda_set_flags(clcuda_icd)
target_include_directories(clcuda_icd SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_link_libraries(clcuda_icd PRIVATE clcuda::clcuda Threads::Threads m)
# The entry points have the names of the loader's, and must not be taken for those. A thread of the
# driver's may outlive a dlclose.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(clcuda_icd PRIVATE LINKER:--version-script=${exports},-Bsymbolic,-z,nodelete)
if(NOT CLCUDA_SANITIZE)
  target_link_options(clcuda_icd PRIVATE LINKER:-z,defs)
endif()
set_target_properties(clcuda_icd PROPERTIES LINK_DEPENDS ${exports} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# For OCL_ICD_VENDORS, to use it where it is built.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/vendors/clcuda.icd CONTENT "$<TARGET_FILE:clcuda_icd>\n")
