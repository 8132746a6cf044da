set(CLCUDA_ROCM "" CACHE PATH "A ROCm 6 folder with hiprtc and comgr, for the simulated AMD GPU")
if(NOT CLCUDA_ROCM OR NOT TARGET stand_in_rocm6)
  return()
endif()

get_target_property(hip_headers stand_in_rocm6 INCLUDE_DIRECTORIES)
add_stand_in(simulator libamdhip64.so.6 "${hip_headers};${CLCUDA_ROCM}/include" ../hip.c ${machine}
  code_object.c compare.c decode.c dispatch.c flow.c host_call.c lanes.c memory_access.c memory_names.c
  number.c operand.c scalar.c start.c syntax.c vector.c vector_integer.c vector_real.c)
target_include_directories(stand_in_simulator PRIVATE ..)
target_link_libraries(stand_in_simulator PRIVATE ${CLCUDA_ROCM}/lib/libamd_comgr.so m)
# Quick in every kind of build. Each of its roundings stands for one of the GPU's.
target_compile_options(stand_in_simulator PRIVATE -O2 -ftree-vectorize -fno-semantic-interposition -ffp-contract=off)

# `run ARCHITECTURE COMMAND...`
configure_file(run.in run @ONLY)

clcuda_add_program(simulator_test simulator_test.c)
target_link_libraries(simulator_test PRIVATE test_support)

# A sample, at 64 lanes and at 32. scripts/amd_sim.sh runs the whole suite.
foreach(architecture gfx90a gfx1030)
  set(run ${CMAKE_CURRENT_BINARY_DIR}/run ${architecture})
  foreach(case language math collectives image)
    add_skippable_test(simulated:${architecture}:${case} CK_RUN_CASE=${case} ${run} $<TARGET_FILE:unit_tests>)
  endforeach()
  if(CLCUDA_HAS_OPENCL)
    add_skippable_test(simulated:${architecture}:own "" ${run} $<TARGET_FILE:simulator_test>)
  endif()
endforeach()
add_skippable_test(simulated:gfx90a:image_shapes "CK_RUN_CASE=image shapes"
  ${CMAKE_CURRENT_BINARY_DIR}/run gfx90a $<TARGET_FILE:unit_tests>)
add_skippable_test(simulated:gfx1030:half CK_RUN_CASE=half
  ${CMAKE_CURRENT_BINARY_DIR}/run gfx1030 $<TARGET_FILE:unit_tests>)

add_skippable_test(simulated:gfx90a:link "CK_RUN_CASE=link C++"
  ${CMAKE_CURRENT_BINARY_DIR}/run gfx90a $<TARGET_FILE:unit_tests>)
add_skippable_test(simulated:gfx90a:sub_group CK_RUN_CASE=sub_group
  ${CMAKE_CURRENT_BINARY_DIR}/run gfx90a $<TARGET_FILE:unit_tests>)

foreach(case atomic space portable tiles)
  add_skippable_test(simulated:gfx90a:${case} CK_RUN_CASE=${case}
    ${CMAKE_CURRENT_BINARY_DIR}/run gfx90a $<TARGET_FILE:unit_tests>)
endforeach()
sample_third(1 simulated:gfx90a:tiles)

# With no path to ROCm 6's hiprtc, the system's older one compiles. Its math takes other branches.
if(ROCM5_RUNTIME)
  foreach(case math portable)
    add_skippable_test(simulated:rocm5:${case} CK_RUN_CASE=${case}
      ${CMAKE_CURRENT_BINARY_DIR}/run gfx90a env -u HIP_PATH $<TARGET_FILE:unit_tests>)
  endforeach()
endif()

function(expect_fault kernel reason)
  expect_kernel_to_fail(simulated:fault:${kernel} "${CMAKE_CURRENT_BINARY_DIR}/run;gfx90a" ${kernel} "${reason}.*DEVICE_LOST")
endfunction()
expect_fault(instruction "v_lerp_u8.*lacks this instruction")
expect_fault(modifier "lacks the operand or modifier 'row_ror:1'")
expect_fault(global "4 bytes at 0x[0-9a-f]+ are in no allocation")
expect_fault(local "at byte 4000 of 16 of local memory")
