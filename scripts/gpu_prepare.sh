#!/usr/bin/env bash
# Builds what gpu_check.sh runs into build-gpu/, which needs no GPU and may be copied to one.
# $CLIENTS picks the programs for the OpenCL driver, which need $PYTHON_VERSION as in icd_fetch.sh.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# Prints the folder of CCCL's headers, which it fetches once. This wheel has CUB 3.6, which is newer
# than the toolkit's and than conda-forge's.
cccl_headers() {
    local version=1.2.1
    local folder=$deps/cuda-cccl-$version
    if [[ ! -d $folder ]]; then
        rm -rf "$folder.part"
        python3 -m pip install -q --disable-pip-version-check --no-deps --no-compile \
            --target "$folder.part" "cuda-cccl==$version" >&2 || return
        mv "$folder.part" "$folder"
    fi
    echo "$folder/cuda/cccl/headers/include"
}

need_packages "${build_packages[@]}" check libsubunit-dev locales g++ libboost-dev libopenmpi-dev python3-pip
PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
cccl=
if command -v nvcc >/dev/null; then
    cccl=$(cccl_headers)
else
    echo "There is no nvcc, so bench/primitives will not race CUB." >&2
fi
build_in "$build/gpu/default" "-DCLCUDA_BENCH_CCCL=$cccl"
build_hip_on_nvidia "$build/gpu/hip-nvidia"
rm -rf "$root/build-gpu"/{default,hip-nvidia}
mkdir -p "$root/build-gpu"
tar -C "$build/gpu" -c --exclude=CMakeFiles --exclude='*_embedded' --exclude=drivers . | tar -C "$root/build-gpu" -x
[[ -z $cccl ]] || cp "$root"/build-gpu/{default/bench/peers/libpeer_cub.so,hip-nvidia/bench/peers/}
PIGLIT_DIR=$root/build-gpu/piglit "$root/scripts/piglit.sh" --fetch
# shellcheck disable=SC2086 # a list
ICD_CLIENTS=$root/build-gpu/clients "$root/scripts/icd_fetch.sh" ${CLIENTS-}
