#!/usr/bin/env bash
# The primitives' sources as NVIDIA's OpenCL gets them, with their inline PTX, through clang and
# ptxas. Nothing is run. The stand-in for OpenCL must be on the loader's path.
# usage: ptx_test.sh BUILD_PRIMITIVES [NUMBER...]
set -euo pipefail
program=$(realpath "$1")
builtins=/usr/lib/clc/nvptx64--nvidiacl.bc
PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
if ! hash clang-15 ptxas || [[ ! -e $builtins ]]; then
    echo "This needs ptxas, and clang and libclc of LLVM 15."
    exit 77
fi
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
export CLCUDA_CACHE=off STAND_IN_PLATFORM='NVIDIA CUDA'

mkdir nvidia gpu
CLCUDA_TUNING=nvidia STAND_IN_KEEPS_SOURCES=nvidia "$program" "${@:2}"
CLCUDA_TUNING=gpu STAND_IN_KEEPS_SOURCES=gpu "$program" 4
if grep -q 'shfl\.sync' gpu/00.cl; then fail "the family gpu has inline PTX"; fi

for source in nvidia/*.cl; do
    registers=$(sed -n '1s/.*-cl-nv-maxrregcount=\([0-9]*\).*/\1/p' "$source")
    clang-15 -x cl -cl-std=CL1.2 -fasm -w -O2 -target nvptx64-nvidia-nvcl -march=sm_80 \
        -Xclang -target-feature -Xclang +ptx70 -Xclang -mlink-builtin-bitcode -Xclang "$builtins" \
        -S "$source" -o "$source.ptx"
    ptxas -v -arch=sm_90 ${registers:+"--maxrregcount=$registers"} "$source.ptx" -o /dev/null 2>&1 |
        grep -E 'error|fatal|Overriding|entry function|spill|registers'
done
grep -q 'shfl\.sync' nvidia/*.ptx || fail "no kernel shuffles"
grep -q maxrregcount nvidia/*.cl || fail "no program limits its registers"
