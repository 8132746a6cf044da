#!/usr/bin/env bash
# Which DLLs the Windows build picks, under Wine. usage: windows_test.sh PATH_OF_CLCUDA_EXE
set -euo pipefail
clcuda=$(realpath "$1")
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
export WINEPREFIX=${WINEPREFIX:-$work/wine} WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' CLCUDA_CACHE=off
unset ROCM_PATH HIP_PATH
trap 'wineserver -w; rm -rf "$work"' EXIT
echo 'kernel void k(global int *p) { *p = 1; }' >k.cl

dll() {
    mkdir -p "$(dirname "$1")"
    echo "$2" | x86_64-w64-mingw32-gcc -shared -o "$1" -xc -
}

# sdk FOLDER HIPRTC COMGR ARCHITECTURE: the message shows the made-up GPU that comgr knows.
sdk() {
    dll "$1/$2" "$(printf 'void hiprtc%s(void) {}\n' GetErrorString {Create,Destroy,Compile}Program \
        AddNameExpression GetLoweredName GetProgramLog{,Size} GetCode{,Size})"
    dll "$1/$3" "int amd_comgr_get_isa_count(long long *count) { *count = 1; return 0; }
        int amd_comgr_get_isa_name(long long index, const char **name) { *name = \"$4\"; return 0; }"
}

compile() {
    env "$@" wine "$clcuda" compile k.cl --target hip:gfx90a
}

expect 1 'hiprtc07*.dll or hiprtc06*.dll was not found' compile

# Only the newest is whole, so taking any other fails in another way.
sdk new/bin hiprtc07013.dll amd_comgr0713.dll gfx713
for name in hiprtc0702 hiprtc0604 hiprtc-builtins0799 'hiprtc0799 - Copy' amd_comgr0702; do
    dll "new/bin/$name.dll" 'int of_no_use;'
done
expect 1 'it knows gfx713' compile HIP_PATH="Z:$work/new"
expect 1 'it knows gfx713' compile WINEPATH="Z:$work/absent;Z:$work/new/bin"
sdk old/bin hiprtc0507.dll amd_comgr.dll gfx507
expect 1 'it knows gfx507' compile HIP_PATH="Z:$work/old"

# The working folder is not searched.
cp new/bin/*.dll .
expect 1 'was not found' compile
echo 'The Windows build finds its DLLs.'
