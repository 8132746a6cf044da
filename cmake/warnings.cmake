# The warnings and sanitizers that all of the project's own code is built with.
function(clcuda_set_flags target)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wno-format-nonliteral
    -Wno-overlength-strings
    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
    $<$<BOOL:${CLCUDA_WERROR}>:-Werror>)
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
  target_link_libraries(${target} PRIVATE clcuda::clcuda)
  clcuda_set_flags(${target})
endfunction()
