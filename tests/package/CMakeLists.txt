# A user's project. package_test.sh copies it, with saxpy.c, out of the checkout.
cmake_minimum_required(VERSION 3.21)
project(consumer C)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(clcuda GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(clcuda)
elseif(SOURCE_FOLDER)
  add_subdirectory(${SOURCE_FOLDER} clcuda)
else()
  find_package(clcuda 1.0 REQUIRED)
endif()

add_executable(saxpy saxpy.c)
target_link_libraries(saxpy PRIVATE clcuda::clcuda)
