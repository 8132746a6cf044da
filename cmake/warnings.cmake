# The warnings and sanitizers that all of the project's own code is built with.
function(clcuda_set_flags target)
  if(WIN32 AND NOT MINGW)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  else()
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  endif()
  if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
    # It warns of standard C: flexible arrays, and minus on an unsigned number.
    target_compile_options(${target} PRIVATE /utf-8 /Zc:preprocessor /W3 /wd4200 /wd4146
      $<$<COMPILE_LANGUAGE:C>:/experimental:c11atomics> $<$<BOOL:${CLCUDA_WERROR}>:/WX>)
  else()
    # To clang-cl, -Wall means every warning that there is, and every enumeration is signed.
    target_compile_options(${target} PRIVATE
      $<IF:$<BOOL:${MSVC}>,/W4,-Wall> -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2
      -Wno-format-nonliteral $<IF:$<BOOL:${MSVC}>,-Wno-sign-conversion,-Wno-overlength-strings>
      $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
      $<$<BOOL:${CLCUDA_WERROR}>:-Werror>)
  endif()
  if(CLCUDA_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${CLCUDA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    # Under ASan, a C program aborts while loading Mesa's driver unless it links libstdc++.
    target_link_options(${target} PRIVATE
      -fsanitize=${CLCUDA_SANITIZE} -Wl,--push-state,--no-as-needed -lstdc++ -Wl,--pop-state)
  endif()
endfunction()

function(clcuda_add_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE clcuda::clcuda $<$<NOT:$<BOOL:${WIN32}>>:m>)
  clcuda_set_flags(${target})
endfunction()
