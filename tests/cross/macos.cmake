# Clang and LLVM's ld64 for Apple's processors. CMAKE_OSX_SYSROOT has the C library's headers and
# its list of symbols.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_VERSION 20.1.0) # macOS 11
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_C_COMPILER clang-14)
set(CMAKE_C_COMPILER_TARGET arm64-apple-macos11)
# The headers ask about targets that Clang 14 has never heard of, and take its answer for a yes.
set(CMAKE_C_FLAGS_INIT "'-D__is_target_environment(name)=0' -Wno-builtin-macro-redefined")
set(CMAKE_INSTALL_NAME_TOOL llvm-install-name-tool-14 CACHE STRING "")
set(CMAKE_EXE_LINKER_FLAGS_INIT -fuse-ld=lld)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -fuse-ld=lld)
# CMake uses @rpath only where it can ask macOS its version. It clears the flag after this file.
set(CMAKE_USER_MAKE_RULES_OVERRIDE_C ${CMAKE_CURRENT_LIST_FILE})
set(CMAKE_SHARED_LIBRARY_RUNTIME_C_FLAG -Wl,-rpath,)
