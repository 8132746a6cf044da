# Needs clang, and -DBUILD_SHARED_LIBS=OFF to reach the library's insides. scripts/fuzz.sh runs them.
foreach(target front_end container object selector options)
  clcuda_add_program(fuzz_${target} ${target}.c)
  target_include_directories(fuzz_${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
endforeach()
