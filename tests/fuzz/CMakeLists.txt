# Needs clang, and -DBUILD_SHARED_LIBS=OFF to reach the library's insides. scripts/fuzz.sh runs it.
clcuda_add_program(fuzz_front_end front_end.c)
target_include_directories(fuzz_front_end PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_options(fuzz_front_end PRIVATE -fsanitize=fuzzer)
