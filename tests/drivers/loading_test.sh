#!/usr/bin/env bash
# Awkward installations, made of the stand-ins. usage: loading_test.sh CLCUDA FOLDER_OF_STAND_INS
set -euo pipefail
clcuda=$1 drivers=$2
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
export CLCUDA_CACHE_DIR=$work/cache
unset CLCUDA_DEVICE CLCUDA_CACHE
echo 'kernel void k(global int *p) { *p = 1; }' >k.cl

# with FOLDERS [VARIABLE=VALUE...] COMMAND...: runs it with those stand-ins on the loader's path.
with() {
    local folder path=
    for folder in $1; do path+=$drivers/$folder/lib:; done
    shift
    LD_LIBRARY_PATH=${path%:} env "$@"
}

# absent FOLDER BACKEND TEXT [VARIABLE=VALUE...]: that back end says why, and another still works.
absent() {
    local folder=$1 backend=$2 text=$3 other=opencl
    shift 3
    [[ $backend == opencl ]] && other=cuda && folder+=' cuda'
    expect 1 "$text" with "$folder" "$@" "$clcuda" compile k.cl --target "$backend"
    expect 0 "$text" with "$folder" "$@" "$clcuda" devices
    if [[ $other == cuda ]]; then
        expect 0 'cuda:1' with "$folder" "$clcuda" devices
    else
        expect 0 'k(' with "$folder" "$@" "$clcuda" compile k.cl
    fi
}

absent cuda_lacking cuda 'libcuda.so.1 lacks the symbol cuGraphLaunch'
absent rocm_lacking hip 'libamdhip64 lacks the symbol hipGraphLaunch'
absent opencl_lacking opencl 'libOpenCL.so.1 lacks the symbol clEnqueueFillBuffer'
absent cuda cuda 'starting the driver' STAND_IN_DEVICES=0
absent rocm6 hip 'finds no GPU' STAND_IN_DEVICES=0
absent rocm6 hip 'HIP 5.1 is too old' STAND_IN_VERSION=50100000
mkdir nothing
absent cuda opencl "OCL_ICD_VENDORS=$work/nothing names no OpenCL driver" OCL_ICD_VENDORS="$work/nothing" OCL_ICD_FILENAMES=
expect 1 'opencl: the driver reports no device' with opencl STAND_IN_DEVICES=0 "$clcuda" compile k.cl --target opencl
expect 1 'OpenCL 1.1' with opencl STAND_IN_VERSION='OpenCL 1.1' "$clcuda" compile k.cl --target opencl

# A driver with no NVRTC that suits it is passed over by default, and says so if it is asked for.
mkdir -p broken/lib
cp "$drivers/rocm6/lib/libamdhip64.so.6" broken/lib/libnvrtc.so.13
expect 1 'NVRTC lacks the symbol' with cuda CUDA_HOME="$work/broken" "$clcuda" compile k.cl --target cuda
expect 0 'k(' with cuda CUDA_HOME="$work/broken" "$clcuda" compile k.cl --emit-source
grep -q '__CLCUDA_OPENCL__' output
expect 1 'needs NVRTC' with cuda STAND_IN_VERSION=11040 "$clcuda" compile k.cl --target cuda
expect 1 'cannot compile for gfx9ff' with rocm6 STAND_IN_ARCHITECTURE=gfx9ff "$clcuda" compile k.cl --target hip

# picks_on FOLDERS WANTED SELECTOR [VARIABLE=VALUE...]: of two GPUs each, the selector opens WANTED.
picks_on() {
    local folders=$1 wanted=$2 selector=$3
    shift 3
    expect 0 "$wanted" with "$folders" OCL_ICD_VENDORS=pocl.icd POCL_DEVICES='pthread pthread' "$@" \
        CLCUDA_DEVICE="$selector" "$clcuda" devices
    grep -q "^$wanted .*\[default\]$" output || fail "'$selector' with $folders $* is not $wanted: $(cat output)"
}

# picks INDEX SELECTOR [VARIABLE=VALUE...]: the same on CUDA.
picks() {
    local index=$1
    shift
    picks_on cuda "cuda:$index" "$@"
}

picks 0 cuda:rank
for variable in OMPI_COMM_WORLD_LOCAL_RANK MPI_LOCALRANKID MV2_COMM_WORLD_LOCAL_RANK PALS_LOCAL_RANKID SLURM_LOCALID; do
    picks 1 cuda:rank "$variable=1"
done
picks 0 cuda SLURM_LOCALID=1
picks 0 'CUDA:gpu: Rank' SLURM_LOCALID=2
picks 1 rank SLURM_LOCALID=0 MPI_LOCALRANKID=3
picks 1 cuda:1:rank SLURM_LOCALID=0
expect 1 "SLURM_LOCALID is '-1'" with cuda SLURM_LOCALID=-1 "$clcuda" compile k.cl --target rank

# A discrete GPU goes before an integrated one, unless the selector says which.
for pair in cuda:cuda rocm6:hip opencl:opencl; do
    folder=${pair%:*} backend=${pair#*:}
    picks_on "$folder" "$backend:1" '' STAND_IN_INTEGRATED=0
    picks_on "$folder" "$backend:1" "$backend" STAND_IN_INTEGRATED=0
    picks_on "$folder" "$backend:0" "$backend:0" STAND_IN_INTEGRATED=0
    picks_on "$folder" "$backend:0" "$backend:gpu" STAND_IN_INTEGRATED=0
done
picks 0 '' STAND_IN_INTEGRATED=1
picks_on rocm6 hip:1 hip STAND_IN_FIRST_ARCHITECTURE=gfx90c
picks 1 cuda:rank STAND_IN_INTEGRATED=0 SLURM_LOCALID=0
picks 0 cuda:rank STAND_IN_INTEGRATED=0 SLURM_LOCALID=1
picks 0 cuda:gpu:rank STAND_IN_INTEGRATED=0 SLURM_LOCALID=0

# A GPU that no compiler knows is the default only if there is nothing else.
picks 1 '' STAND_IN_FIRST_ARCHITECTURE=20 STAND_IN_INTEGRATED=1
picks 1 cuda STAND_IN_FIRST_ARCHITECTURE=20
picks_on rocm6 hip:1 '' STAND_IN_FIRST_ARCHITECTURE=gfx9ff
picks_on cuda opencl:0 '' STAND_IN_ARCHITECTURE=20
picks_on rocm6 opencl:0 '' STAND_IN_ARCHITECTURE=gfx9ff
picks 0 '' STAND_IN_ARCHITECTURE=20 OCL_ICD_VENDORS="$work/nothing" OCL_ICD_FILENAMES=
expect 1 'cannot compile for sm_20' with cuda STAND_IN_ARCHITECTURE=20 "$clcuda" compile k.cl --target cuda

echo '__global__ void k(int *p) { *p = 1; }' >k.cu
expect 1 'kernels need C++11' "$clcuda" compile k.cu --target cuda:sm_90 -std=c++03

# The OpenCL stand-in counts local memory as NVIDIA's driver does.
expect 0 'Checks: 5, Failures: 0' with opencl OCL_ICD_VENDORS=pocl.icd CLCUDA_DEVICE=opencl CK_RUN_CASE='local memory' \
    "$(dirname "$clcuda")/unit_tests"

# library FILE SONAME SOURCE [OPTION...]: makes a shared library.
library() {
    mkdir -p "$(dirname "$1")"
    echo "$3" | "${CC:-cc}" -shared -fPIC -o "$1" "-Wl,-soname,$2" -xc - -xnone "${@:4}"
}

# The program's own HIP runtime is the one, whatever its file is called, and so is the hiprtc beside it.
for name in libamdhip64.so.6 libamdhip64.so libamdhip64-1a2b3c4d.so.6; do
    mkdir -p "wheel$name"
    cp "$drivers/rocm6/lib/libamdhip64.so.6" "wheel$name/$name"
    own=(LD_PRELOAD="$work/wheel$name/$name" LD_LIBRARY_PATH="$drivers" ROCM_PATH="$work/system" CLCUDA_DEVICE=hip)
    library system/lib/libamdhip64.so.7 libamdhip64.so.7 'int of_no_use;'
    expect 0 'hip:1' env "${own[@]}" "$clcuda" devices
done
expect 0 'k(' env "${own[@]}" "$clcuda" compile k.cl

# A hiprtc and a comgr that know one made-up GPU show in the message which of each was taken.
compiler_calls=$(printf 'void hiprtc%s(void) {}\n' GetErrorString {Create,Destroy,Compile}Program AddNameExpression \
    GetLoweredName GetProgramLog{,Size} GetCode{,Size})
# rocm FOLDER HIPRTC_FILE ARCHITECTURE
rocm() {
    library "$1/$2" libhiprtc.so.6 "$compiler_calls"
    library "$1/libamd_comgr.so.2" libamd_comgr.so.2 "int amd_comgr_get_isa_count(long *count) { *count = 1; return 0; }
        int amd_comgr_get_isa_name(long index, const char **name) { *name = \"$3\"; return 0; }"
}
rocm system/lib libhiprtc.so.6 gfx111
rocm "wheel$name" libhiprtc.so gfx222
expect 1 'it knows gfx222' env "${own[@]}" "$clcuda" compile k.cl
for case in :gfx111 libhiprtc.so:gfx222 libamd_comgr.so.2:gfx222; do
    file=${case%:*}
    expect 1 "it knows ${case#*:}" env LD_PRELOAD="${file:+$work/wheel$name/$file}" ROCM_PATH="$work/system" \
        "$clcuda" compile k.cl --target hip:gfx90a
done

# An OpenCL driver that brings a newer libstdc++ gets it, though HIP asks for one first.
library conda/lib/libstdc++.so.6.0.999 libstdc++.so.6 'int only_in_the_newer;'
ln -s libstdc++.so.6.0.999 conda/lib/libstdc++.so.6
# shellcheck disable=SC2016 # $ORIGIN is the loader's
library conda/lib/vendor/libdriver.so libdriver.so 'extern int only_in_the_newer; int puts(const char *);
    __attribute__((constructor)) static void start(void) { if (!only_in_the_newer) puts("the driver has started"); }' \
    conda/lib/libstdc++.so.6 '-Wl,-rpath,$ORIGIN/..'
library old/lib/libamdhip64.so.6 libamdhip64.so.6 'int of_no_use;' -Wl,--no-as-needed -l:libstdc++.so.6
echo "$work/conda/lib/vendor/libdriver.so" >conda/vendor.icd
for vendors in conda conda/vendor.icd conda/lib/vendor/libdriver.so; do
    expect 0 'the driver has started' env OCL_ICD_VENDORS="$work/$vendors" ROCM_PATH="$work/old" "$clcuda" devices
done
expect 0 'installed, and could not be loaded' env OCL_ICD_VENDORS="$work/conda" OCL_ICD_FILENAMES= \
    LD_PRELOAD=libstdc++.so.6 "$clcuda" devices

# misses ARGUMENT...: compiling with these adds an entry to the cache, and doing it again does not.
misses() {
    local before after
    for after in 1 0; do
        before=$(find cache -name '*.clcuda' | wc -l)
        expect 0 'k(' with "$@" "$clcuda" compile k.cl --target "${1/rocm6/hip}"
        (($(find cache -name '*.clcuda' | wc -l) == before + after)) || fail "the cache, for $*"
    done
}

misses cuda
misses cuda STAND_IN_VERSION=13010
misses cuda STAND_IN_ARCHITECTURE=80
misses rocm6
misses rocm6 STAND_IN_VERSION=60400000
misses opencl
misses opencl STAND_IN_VERSION='OpenCL 3.0 later'
mkdir -p later/lib
echo 'another compiler' >later/lib/libnvrtc.so.13
misses cuda CUDA_PATH="$work/later"

name=$'a "GPU" \\ </script>\n\t\xe9 \xc3\xa9'
with 'cuda opencl' STAND_IN_NAME="$name" "$clcuda" devices --json | python3 -c '
import json, sys
name = "a \"GPU\" \\ </script>\n\t\xe9 \xe9"
sys.exit(json.dumps(json.load(sys.stdin)).count(json.dumps(name)[:-1]) < 3)' || fail 'a name in JSON'
expect 0 'k(' with opencl STAND_IN_NAME='../../a/b' "$clcuda" compile k.cl --target opencl
[[ -z $(find cache -mindepth 1 -regextype egrep ! -regex 'cache/[0-9a-f]{32}\.clcuda') ]] ||
    fail 'the names of cache entries'
