clcuda_add_program(rocm_test rocm_test.c)
target_link_libraries(rocm_test PRIVATE test_support)

# The real hiprtc makes the code object that the stand-ins are given.
set(code_object ${CMAKE_CURRENT_BINARY_DIR}/gfx90a.bin)
add_test(NAME stand-in:compile COMMAND clcuda_command compile ${CMAKE_CURRENT_SOURCE_DIR}/../kernels/basic.cl
  --target hip:gfx90a --strip -o ${code_object})
set_tests_properties(stand-in:compile PROPERTIES ENVIRONMENT CLCUDA_CACHE=off FIXTURES_SETUP code_object)

foreach(headers IN LISTS CLCUDA_HIP_HEADERS)
  file(STRINGS ${headers}/hip/hip_version.h major REGEX "define HIP_VERSION_MAJOR")
  string(REGEX MATCH "[0-9]+" major "${major}")
  set(root ${CMAKE_CURRENT_BINARY_DIR}/rocm${major})
  add_library(stand_in_hip${major} MODULE hip.c)
  clcuda_set_flags(stand_in_hip${major})
  target_include_directories(stand_in_hip${major} SYSTEM PRIVATE ${headers})
  set_target_properties(stand_in_hip${major} PROPERTIES
    OUTPUT_NAME amdhip64 SUFFIX .so.${major} LIBRARY_OUTPUT_DIRECTORY ${root}/lib)
  add_test(NAME stand-in:rocm${major} COMMAND rocm_test ${major} ${code_object})
  set_tests_properties(stand-in:rocm${major} PROPERTIES
    ENVIRONMENT ROCM_PATH=${root} FIXTURES_REQUIRED code_object)
endforeach()
