# clcuda_embed(TARGET PREFIX FILE...) compiles files into TARGET. "embedded.h" then declares
# each as a string: kernels/blur.cl becomes `const char PREFIX_blur_cl[]`.
function(clcuda_embedded_symbol result prefix file)
  cmake_path(GET file FILENAME name)
  string(MAKE_C_IDENTIFIER ${prefix}_${name} symbol)
  set(${result} ${symbol} PARENT_SCOPE)
endfunction()

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(clcuda_embed target prefix)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded)
    set(files "")
    set(header "")
    foreach(file IN LISTS ARGN)
      cmake_path(ABSOLUTE_PATH file)
      list(APPEND files ${file})
      clcuda_embedded_symbol(symbol ${prefix} ${file})
      string(APPEND header "extern const char ${symbol}[];\n")
    endforeach()
    file(CONFIGURE OUTPUT ${folder}/embedded.h CONTENT "${header}")
    # The list is in a file, since Windows limits a command's length.
    file(CONFIGURE OUTPUT ${folder}/files.txt CONTENT "@files@" @ONLY)
    add_custom_command(OUTPUT ${folder}/embedded.c
      COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DPREFIX=${prefix} -DMSVC=${MSVC}
        -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${files} ${folder}/files.txt ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM)
    target_sources(${target} PRIVATE ${folder}/embedded.c)
    target_include_directories(${target} PRIVATE ${folder})
  endfunction()
  return()
endif()

file(READ ${FOLDER}/files.txt files)
string(STRIP "${files}" files)
set(source "")
foreach(file IN LISTS files)
  clcuda_embedded_symbol(symbol ${PREFIX} ${file})
  file(READ ${file} bytes HEX)
  if(MSVC) # it limits a string's length. Others are much quicker with a string than with a list.
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," escaped "${bytes}")
    string(REPLACE "'\\x0a'," "'\\n',\n" escaped "${escaped}")
    string(APPEND source "const char ${symbol}[] = {\n${escaped}0};\n")
  else()
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
    string(REPLACE "\\x0a" "\\n\"\n\"" escaped "${escaped}")
    string(APPEND source "const char ${symbol}[] =\n\"${escaped}\";\n")
  endif()
endforeach()
file(WRITE ${FOLDER}/embedded.c "${source}")
