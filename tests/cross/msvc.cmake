# clang-cl, with Wine's headers and import libraries in place of Microsoft's.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER clang-cl-14)
set(CMAKE_LINKER lld-link-14 CACHE STRING "")
set(CMAKE_AR llvm-lib-14 CACHE STRING "")
set(CMAKE_MSVC_RUNTIME_LIBRARY "")
set(headers /usr/include/wine/wine)
set(libraries /usr/lib/x86_64-linux-gnu/wine/x86_64-windows)
set(flags --target=x86_64-pc-windows-msvc -fms-compatibility-version=19.39 /GS- -D_UCRT
  /imsvc${headers}/msvcrt /imsvc${headers}/windows)
# Then CMake and our code take it for MSVC itself, and it refuses the extensions that it can tell
# from ISO C. dialect_test.py finds the others.
if(POSE_AS_MSVC)
  list(APPEND flags -U__clang__ -Wno-unused-command-line-argument /clang:-pedantic-errors -Wvla
    -Wsigned-enum-bitfield)
else() # for Clang, Wine defines a function that Clang has built in
  list(APPEND flags -D_InterlockedCompareExchange128=wine_compare_exchange_128)
endif()
list(JOIN flags " " CMAKE_C_FLAGS_INIT)
set(CMAKE_EXE_LINKER_FLAGS_INIT "/nodefaultlib /manifest:no")
# Microsoft's static start-up library gives two functions of the C library these names.
string(JOIN " " CMAKE_SHARED_LINKER_FLAGS_INIT /nodefaultlib /manifest:no /entry:DllMainCRTStartup
  /include:__intrinsic_setjmp /alternatename:_setjmp=__intrinsic_setjmp
  /include:_crt_atexit /alternatename:__imp_atexit=__imp__crt_atexit)
# MinGW's start-up code has the table of thread-local variables, which Wine's lacks.
set(archives ${libraries}/libwinecrt0.a ${libraries}/libucrtbase.a ${libraries}/libkernel32.a
  ${libraries}/libntdll.a /usr/x86_64-w64-mingw32/lib/libmingw32.a)
list(JOIN archives " " archives)
set(CMAKE_C_STANDARD_LIBRARIES "${archives}" CACHE STRING "")
