# A user's project on any platform: the program that uses all of <clcuda/clcudaapi.hpp>, built against
# an installed clcuda.
cmake_minimum_required(VERSION 3.21)
project(consumer CXX)

find_package(clcuda 1.0 REQUIRED)
add_executable(consumer ../../clcudaapi/main.cpp)
target_compile_features(consumer PRIVATE cxx_std_11)
target_link_libraries(consumer PRIVATE clcuda::clcuda)
if(WIN32) # a program finds a DLL beside it
  add_custom_command(TARGET consumer POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:clcuda::clcuda> $<TARGET_FILE_DIR:consumer> VERBATIM)
endif()

enable_testing()
add_test(NAME consumer COMMAND consumer --skip-if-absent)
set_tests_properties(consumer PROPERTIES SKIP_RETURN_CODE 77)
