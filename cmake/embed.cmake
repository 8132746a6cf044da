# clcuda_embed(TARGET PREFIX FILE...) compiles files into TARGET. "embedded.h" then declares
# each as a string: kernels/blur.cl becomes `const char PREFIX_blur_cl[]`.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(clcuda_embed target prefix)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded)
    set(header "")
    foreach(file IN LISTS ARGN)
      cmake_path(ABSOLUTE_PATH file)
      cmake_path(GET file FILENAME name)
      string(MAKE_C_IDENTIFIER ${prefix}_${name} symbol)
      string(APPEND header "extern const char ${symbol}[];\n")
      add_custom_command(OUTPUT ${folder}/${symbol}.c
        COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DSYMBOL=${symbol} -DOUTPUT=${folder}/${symbol}.c
          -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${file} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM)
      target_sources(${target} PRIVATE ${folder}/${symbol}.c)
    endforeach()
    file(CONFIGURE OUTPUT ${folder}/embedded.h CONTENT "${header}")
    target_include_directories(${target} PRIVATE ${folder})
  endfunction()
  return()
endif()

file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
string(REPLACE "\\x0a" "\\n\"\n\"" escaped "${escaped}")
file(WRITE ${OUTPUT} "const char ${SYMBOL}[] =\n\"${escaped}\";\n")
