# A user's project. package_test.sh copies it, with saxpy.c, out of the checkout.
cmake_minimum_required(VERSION 3.21)
set(LANGUAGE C CACHE STRING "The only one that this project enables")
project(consumer ${LANGUAGE})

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
set_source_files_properties(saxpy.c PROPERTIES LANGUAGE ${LANGUAGE})
target_link_libraries(saxpy PRIVATE clcuda::clcuda)
