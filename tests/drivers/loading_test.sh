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
absent cuda opencl 'no OpenCL driver is installed' OCL_ICD_VENDORS="$work/nothing" OCL_ICD_FILENAMES=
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

# picks INDEX SELECTOR [VARIABLE=VALUE...]: with two GPUs, that is the device which is opened.
picks() {
    local index=$1 selector=$2
    shift 2
    expect 0 "Stand-in $index" with cuda "$@" CLCUDA_DEVICE="$selector" "$(dirname "$clcuda")/samples/device_info"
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
