clcuda_add_program(clcuda_command main.c devices.c compile.c cache.c tune.c output.c)
target_link_libraries(clcuda_command PRIVATE clcuda_options)
target_include_directories(clcuda_command PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(clcuda_command PROPERTIES
  OUTPUT_NAME clcuda RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(MSVC) # or the linker's files would be the library's: clcuda.pdb and clcuda.ilk
  set_target_properties(clcuda_command PROPERTIES PDB_NAME clcuda_command)
  target_link_options(clcuda_command PRIVATE /INCREMENTAL:NO)
endif()
