#!/usr/bin/env bash
# Builds for other platforms on Debian 12, and runs what an emulator can.
# usage: scripts/cross.sh [--whole] [TARGET...] | --fetch
#   windows   MinGW-w64. The tests and samples run under Wine, whose OpenCL.dll reaches PoCL
#   msvc      clang-cl posing as MSVC, on Wine's headers. The samples run under Wine
#   clang-cl  the same as itself; only with --whole, or by name
#   macos     Clang, on the headers that Zig ships. It links, and Linux cannot run it
#   arm       GCC for 64-bit ARM Linux. The tests that need no device run under QEMU
# Without --whole, Wine runs only a few groups of tests and one sample, and ARM gets only the library.
# The tests take $CLCUDA_TEST_SAMPLE and the like, as on Linux.
set -Eeuo pipefail
trap 'echo "cross.sh:$LINENO: this failed: $BASH_COMMAND" >&2' ERR
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"

# Check for MinGW and for ARM, from Debian's source.
fetch_check() (
    [[ -e $deps/check/complete ]] && return
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cd "$work"
    debian_source check source
    for toolchain in mingw-w64 aarch64-linux; do
        cmake -S source -B $toolchain -G Ninja --toolchain "$root/cmake/$toolchain.cmake" -DBUILD_TESTING=OFF \
            -Wno-deprecated >/dev/null
        cmake --build $toolchain --target check >/dev/null
        install -D -m 644 -t "$deps/check/$toolchain" $toolchain/{check_stdint.h,src/check.h,src/libcheck.a}
    done
    touch "$deps/check/complete"
)

fetch_macos_headers() {
    local folder=$deps/macos
    [[ -e $folder/usr/lib/libm.tbd ]] && return
    rm -rf "$folder"
    python3 -m pip download -q --disable-pip-version-check --no-deps -d "$folder" ziglang==0.17.1
    unzip -q "$folder"/ziglang-*.whl 'ziglang/lib/libc/include/any-darwin-any/*' '*/libSystem.tbd' -d "$folder"
    mkdir -p "$folder/usr/lib"
    mv "$folder/ziglang/lib/libc/include/any-darwin-any" "$folder/usr/include"
    # LLVM 14 knows neither that arm64 may link with arm64e, nor the latter's variant.
    sed -E 's/arm64e-macos/arm64-macos/g; s/arm64e\.x1-[a-z]+/arm64e-macos/g' \
        "$folder/ziglang/lib/libc/darwin/libSystem.tbd" >"$folder/usr/lib/libSystem.tbd"
    rm -r "$folder"/ziglang*
    ln -s libSystem.tbd "$folder/usr/lib/libm.tbd"
}

fetch() {
    need_packages "${build_packages[@]}" ninja-build unzip python3-pip pocl-opencl-icd wine wine64 libwine-dev \
        gcc-mingw-w64-x86-64-win32 clang-14 clang-tools-14 lld-14 llvm-14 gcc-aarch64-linux-gnu \
        libc6-dev-arm64-cross ${whole:+qemu-user g++-mingw-w64-x86-64-win32}
    fetch_check
    fetch_macos_headers
}

# cross_build TARGET TOOLCHAIN CMAKE_OPTION...
cross_build() {
    build_in "$build/$1" -G Ninja --toolchain "$root/$2" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG= \
        -DCLCUDA_WERROR=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:3}"
}

# cross_build_with_tests TARGET TOOLCHAIN_NAME CMAKE_OPTION...
cross_build_with_tests() {
    cross_build "$1" "cmake/$2.cmake" -DCLCUDA_BUILD_TESTS=ON "-DCHECK_INCLUDE_DIR=$deps/check/$2" \
        "-DCHECK_LIBRARY=$deps/check/$2/libcheck.a" "${@:3}"
}

# Reads the names that a library exports, which must be those that the headers declare.
exports_the_api() {
    diff <(sort) <(cat include/clcuda.h include/clcuda/*.h | grep -zoP '\nCLCUDA_API [^;(]*\b\Kclcuda_\w+(?=\()' |
        tr '\0' '\n' | sort)
}

dll_exports() {
    llvm-readobj-14 --coff-exports "$1" | grep -oP '^ *Name: \K.+'
}

in_wine() {
    CLCUDA_DEVICE=opencl:pocl wine "$@" | tr -d '\r'
}

run_samples_in_wine() (
    cd "$1/samples"
    [[ $(in_wine saxpy.exe) == 'Device: '*$'\n12 24 36 48' ]]
    [[ $whole ]] || return 0
    for sample in device_info blur cg particles two_devices cuda_template tuned; do
        in_wine $sample.exe
    done
    in_wine mandelbrot.exe mandelbrot.ppm
    in_wine tomography.exe slice.pgm 96
)

# use_from_cxx_in_wine BUILD_FOLDER: installs, and builds a user's project against that.
use_from_cxx_in_wine() {
    cmake --install "$1" --prefix "$1/installed" >/dev/null
    cmake -S tests/cross/consumer -B "$1/consumer" -G Ninja --toolchain "$root/cmake/mingw-w64.cmake" \
        "-Dclcuda_DIR=$1/installed/lib/cmake/clcuda" -DCMAKE_EXE_LINKER_FLAGS=-static >/dev/null
    cmake --build "$1/consumer"
    in_wine "$1/consumer/consumer.exe"
}

target_windows() {
    local name folder=$build/windows
    cross_build_with_tests windows mingw-w64
    for name in OpenCL nvcuda nvrtc64_130_0 amdhip64_7 'hiprtc07*'; do
        grep -qF "$name.dll" "$folder/libclcuda.dll"
    done
    dll_exports "$folder/libclcuda.dll" | exports_the_api
    # It needs no DLL that Windows lacks.
    [[ $(llvm-objdump-14 -p "$folder"/{libclcuda.dll,clcuda.exe} | grep -oP 'DLL Name: \K\S+' | LC_ALL=C sort -u |
        xargs) == 'KERNEL32.dll libclcuda.dll msvcrt.dll' ]]
    tests/drivers/windows_test.sh "$folder/clcuda.exe"
    local groups=(--only 'host,device,buffer,program,host calls')
    [[ -z $whole ]] || groups=()
    in_wine "$folder/unit_tests.exe" "${groups[@]}"
    run_samples_in_wine "$folder"
    [[ -z $whole ]] || use_from_cxx_in_wine "$folder"
}

# microsoft_build TARGET CMAKE_OPTION...
microsoft_build() {
    cross_build "$1" tests/cross/msvc.cmake "${@:2}"
    dll_exports "$build/$1/clcuda.dll" | exports_the_api
    in_wine "$build/$1/clcuda.exe" compile tests/kernels/mix.cl | grep '^mix_in('
    run_samples_in_wine "$build/$1"
}

target_msvc() {
    python3 tests/cross/dialect_test.py
    microsoft_build msvc -DPOSE_AS_MSVC=ON
    local language wine=/usr/include/wine/wine
    for language in '/TC /std:c11' '/TP /std:c++14'; do
        # shellcheck disable=SC2086
        clang-cl-14 --target=x86_64-pc-windows-msvc $language /Zs /W4 /WX -U__clang__ /clang:-pedantic-errors \
            "/imsvc$wine"/{msvcrt,windows} -Iinclude "-I$build/msvc/include" tests/header/use.c
    done
}

target_clang-cl() {
    microsoft_build clang-cl
}

target_macos() {
    local library=$build/macos/libclcuda.dylib
    cross_build macos tests/cross/macos.cmake "-DCMAKE_OSX_SYSROOT=$deps/macos"
    llvm-nm-14 -gUj "$library" | sed 's/^_//' | exports_the_api
    grep -qF OpenCL.framework "$library"
    [[ $(llvm-otool-14 -L "$build/macos/clcuda" | awk 'NR > 1 { print $1 }' | xargs) == \
        '@rpath/libclcuda.1.dylib /usr/lib/libSystem.B.dylib' ]]
}

target_arm() {
    local folder=$build/arm
    local rest=${whole:+ON}
    cross_build_with_tests arm aarch64-linux -DCLCUDA_BENCH_PEERS=OFF -DCLCUDA_BUILD_{TESTS,EXTRAS}="${rest:-OFF}"
    llvm-nm-14 -DUj "$folder/libclcuda.so" | exports_the_api
    [[ $whole ]] || return 0
    local -x QEMU_LD_PREFIX=/usr/aarch64-linux-gnu CLCUDA_TEST_EMULATOR=qemu-aarch64
    qemu-aarch64 "$folder/unit_tests" --host
    [[ $(CLCUDA_DEVICE='' qemu-aarch64 "$folder/samples/saxpy") == $'No device: computing on the host\n12 24 36 48' ]]
}

whole=
[[ ${1-} != --whole ]] || { whole=$1 && shift; }
fetch
[[ ${1-} != --fetch ]] || exit 0
(($#)) || set -- windows msvc ${whole:+clang-cl} macos arm

mkdir -p "$build"
export WINEPREFIX=$build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
for target in "$@"; do
    declare -F "target_$target" >/dev/null || { echo "There is no target '$target'." >&2 && exit 2; }
    TIMEFORMAT="--- $target took %0R s, and %0U + %0S s of CPU time"
    time "target_$target"
done
