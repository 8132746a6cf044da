clcuda_add_program(run_programs run_programs.c)

# A sample. The script's default is 5,000.
if(TARGET stand_in_host AND CLCUDA_HAS_OPENCL)
  add_skippable_test(differential CLCUDA_BUILD_DIR=${PROJECT_BINARY_DIR}
    ${PROJECT_SOURCE_DIR}/scripts/differential.sh --count 25)
endif()
