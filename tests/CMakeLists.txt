# Check is linked statically where it can be, so that a build runs on a GPU host that lacks it.
clcuda_require_header(CHECK_INCLUDE_DIR check.h check)
find_library(CHECK_LIBRARY NAMES check_pic check REQUIRED)
find_library(SUBUNIT_LIBRARY NAMES libsubunit.a subunit)

# These run on the stand-in drivers too.
set(shared_suites buffer_test.c memory_test.c host_call_test.c across_test.c
  native_test.c staging_test.c interop_test.c foreign_test.c model_test.c primitives/every.c)
list(APPEND shared_suites image_transfer_test.c texture_test.c tensor_test.c vulkan_test.c)
set(system linux/system.c)
if(WIN32)
  set(system windows/system.c windows/posix.c)
  list(REMOVE_ITEM shared_suites vulkan_test.c)
  add_compile_options(-include ${CMAKE_CURRENT_SOURCE_DIR}/windows/posix.h)
  add_link_options(-static) # with MinGW's threads, which the library does without
  find_package(Threads REQUIRED)
endif()
add_library(test_support OBJECT support.c ${system} model/commands.c model/steps.c image_shapes.c ${shared_suites})
clcuda_set_flags(test_support)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.c* kernels/language/*.cl kernels/tiles/*.cl fixtures/*.clcuda)
clcuda_embed(test_support kernel ${kernels} ../doc/collectives.md)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_BINARY_DIR}/test_support_embedded)
target_include_directories(test_support SYSTEM PUBLIC ${CHECK_INCLUDE_DIR} ${DLPACK_INCLUDE_DIR} ${OPENCL_INCLUDE_DIR})
target_link_libraries(test_support PUBLIC clcuda::clcuda ${CHECK_LIBRARY}
  $<$<BOOL:${SUBUNIT_LIBRARY}>:${SUBUNIT_LIBRARY}> Threads::Threads m ${CMAKE_DL_LIBS})

file(GLOB suites RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.c primitives/*.c tiles/*.c)
list(REMOVE_ITEM suites ${shared_suites} vulkan_test.c)
clcuda_add_program(unit_tests main.c scenario.c group_calls.c own_cache.c ${suites})
target_link_libraries(unit_tests PRIVATE clcuda_options test_support cuda_kernels)
set_target_properties(unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(WIN32 OR CMAKE_CROSSCOMPILING) # the other tests are scripts for Linux, or run what they build
  return()
endif()

if(NOT EXISTS ${CMAKE_CURRENT_BINARY_DIR}/locale/tr_TR.UTF-8/LC_NUMERIC)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/locale)
  execute_process(COMMAND localedef -i tr_TR -f UTF-8 ${CMAKE_CURRENT_BINARY_DIR}/locale/tr_TR.UTF-8
    OUTPUT_QUIET ERROR_QUIET)
endif()

clcuda_add_program(piglit_runner piglit/runner.c piglit/parse.c piglit/number.c)
target_link_libraries(piglit_runner PRIVATE clcuda_options m)

set(CLCUDA_REQUIRED_TESTS "" CACHE STRING "Devices and targets whose absence fails, and not skips")

function(add_skippable_test name environment)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900
    ENVIRONMENT "RUSTICL_ENABLE=llvmpipe;CLCUDA_CACHE_DIR=${PROJECT_BINARY_DIR}/cache;${environment}")
endfunction()

# Which third of its long series a test runs when $CLCUDA_TEST_SAMPLE is set.
function(sample_third third)
  set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT CLCUDA_TEST_THIRD=${third})
endfunction()

function(add_suite name subject environment)
  if(NOT subject IN_LIST CLCUDA_REQUIRED_TESTS)
    list(APPEND ARGN --skip-if-absent)
  endif()
  add_skippable_test(${name} "${environment}" unit_tests ${ARGN})
endfunction()

add_test(NAME host COMMAND unit_tests --host)
add_test(NAME contracts COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/contracts_test.py ${PROJECT_SOURCE_DIR}/include)
set(devices "")
set(targets "")
if(CLCUDA_HAS_OPENCL)
  list(APPEND devices opencl:pocl opencl:rusticl opencl:gpu)
endif()
if(CLCUDA_HAS_CUDA)
  list(APPEND devices cuda)
  list(APPEND targets cuda:sm_90)
endif()
if(CLCUDA_HAS_HIP)
  list(APPEND devices hip)
  if(HIP_PLATFORM STREQUAL "amd")
    list(APPEND targets hip:gfx90a hip:gfx1030)
  endif()
endif()
foreach(device IN LISTS devices)
  add_suite(${device} ${device} "CLCUDA_DEVICE=${device};CK_EXCLUDE_TAGS=primitives")
  add_suite(primitives:${device} ${device} "CLCUDA_DEVICE=${device};CK_INCLUDE_TAGS=primitives")
  set_tests_properties(primitives:${device} PROPERTIES COST 100) # the long ones start first
endforeach()
if(CLCUDA_HAS_OPENCL)
  set_tests_properties(primitives:opencl:rusticl PROPERTIES LABELS long)
  set_tests_properties(opencl:pocl PROPERTIES COST 50)
  add_suite(shapes:opencl:pocl opencl:pocl "CLCUDA_DEVICE=opencl:pocl;CK_RUN_CASE=shapes")
  sample_third(0 opencl:pocl primitives:opencl:pocl)
  sample_third(1 primitives:opencl:rusticl)
endif()
foreach(target IN LISTS targets)
  add_suite(${target} ${target} "" --target ${target})
endforeach()

if(BUILD_SHARED_LIBS AND NOT CLCUDA_SANITIZE)
  add_skippable_test(api-page "" ${CMAKE_CURRENT_SOURCE_DIR}/api_page_test.sh ${CMAKE_C_COMPILER} ${PROJECT_BINARY_DIR})
endif()

if(CLCUDA_BUILD_EXTRAS)
  add_skippable_test(command "" ${CMAKE_CURRENT_SOURCE_DIR}/command_test.sh $<TARGET_FILE:clcuda_command>)
  add_test(NAME saxpy COMMAND saxpy)
  set_tests_properties(saxpy PROPERTIES ENVIRONMENT CLCUDA_CACHE=off PASS_REGULAR_EXPRESSION "\n12 24 36 48\n$")
  foreach(device IN LISTS devices)
    add_skippable_test(samples:${device} CLCUDA_DEVICE=${device}
      ${CMAKE_CURRENT_SOURCE_DIR}/samples_test.sh ${PROJECT_BINARY_DIR})
  endforeach()
  if(CLCUDA_HAS_OPENCL)
    add_skippable_test(trace:opencl:pocl CLCUDA_DEVICE=opencl:pocl
      python3 ${CMAKE_CURRENT_SOURCE_DIR}/trace_test.py ${PROJECT_BINARY_DIR})
  endif()
  # A reader's program is not linked with the sanitizers' libraries, nor with gcov's.
  if(CLCUDA_HAS_OPENCL AND CLCUDA_INSTALL AND NOT CLCUDA_SANITIZE AND NOT CLCUDA_COVERAGE)
    add_skippable_test(tutorial CLCUDA_DEVICE=opencl:pocl ${CMAKE_CURRENT_SOURCE_DIR}/tutorial_test.sh ${PROJECT_BINARY_DIR})
  endif()
  if(TARGET heat_mpi AND CLCUDA_HAS_OPENCL)
    add_skippable_test(heat_mpi "CLCUDA_DEVICE=opencl:pocl;POCL_DEVICES=pthread pthread"
      ${CMAKE_CURRENT_SOURCE_DIR}/mpi_test.sh ${PROJECT_BINARY_DIR} 2)
  endif()
  if(TARGET sample_clblast)
    add_skippable_test(clblast "" sample_clblast opencl:pocl)
  endif()
endif()

# Oclgrind's race detector, on a GPU's shapes made small. Groups that wait for each other race by
# design, so there it checks only bounds and results.
find_file(OCLGRIND_DRIVER liboclgrind-rt-icd.so PATHS /usr/lib/oclgrind)
if(CLCUDA_HAS_OPENCL AND OCLGRIND_DRIVER)
  file(CONFIGURE OUTPUT oclgrind/oclgrind.icd CONTENT "${OCLGRIND_DRIVER}\n")
  set(on_oclgrind OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/oclgrind CLCUDA_DEVICE=opencl)
  set(oclgrind ${on_oclgrind} CK_INCLUDE_TAGS=primitives)
  set(small reduce=64x2x2,scan=64x2x2,select=64x2x2,runs=64x2x4,difference=64x2x2,histogram=64x2x2)
  string(APPEND small ,keys=64x4x1,pairs=64x4x1,merge=64x1x3x3)
  set(complaint "data race|Invalid (read|write)|exceeds|[Dd]ivergence|Unaligned|OCLGRIND")
  add_skippable_test(oclgrind:races "${oclgrind};OCLGRIND_DATA_RACES=1;CLCUDA_TUNING=gpu,${small}" unit_tests)
  add_skippable_test(oclgrind:single-pass "${oclgrind};CLCUDA_TUNING=amd,wide,${small}" unit_tests)
  set_tests_properties(oclgrind:races oclgrind:single-pass PROPERTIES FAIL_REGULAR_EXPRESSION ${complaint}
    LABELS long)
  sample_third(1 oclgrind:single-pass) # rusticl's, which has no double
  sample_third(2 oclgrind:races)
  add_skippable_test(oclgrind:tiles "${on_oclgrind};OCLGRIND_DATA_RACES=1" unit_tests --only tiles)
  set_tests_properties(oclgrind:tiles PROPERTIES FAIL_REGULAR_EXPRESSION ${complaint} LABELS long)
  sample_third(2 oclgrind:tiles)
  add_skippable_test(oclgrind:sees-a-race "${oclgrind};OCLGRIND_DATA_RACES=1" unit_tests --scenario race)
  set_tests_properties(oclgrind:sees-a-race PROPERTIES PASS_REGULAR_EXPRESSION ${complaint})
endif()

# Its command must win over the other drivers, and over the pool, which would hide this.
find_program(OCLGRIND_COMMAND oclgrind)
if(CLCUDA_HAS_OPENCL AND OCLGRIND_COMMAND AND NOT CLCUDA_SANITIZE)
  add_skippable_test(oclgrind:command CLCUDA_DEVICE= ${OCLGRIND_COMMAND} $<TARGET_FILE:unit_tests> --scenario overrun)
  set_tests_properties(oclgrind:command PROPERTIES PASS_REGULAR_EXPRESSION "Invalid write of size 4")
endif()

add_subdirectory(corpus)
add_subdirectory(drivers)
add_subdirectory(generator)
add_subdirectory(icd)
add_subdirectory(clcudaapi)
