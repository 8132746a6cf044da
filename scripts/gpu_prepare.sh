#!/usr/bin/env bash
# Builds what gpu_check.sh runs into build-gpu/, which needs no GPU and may be copied to one.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}" check libsubunit-dev locales g++ libboost-dev libopenmpi-dev
build_in "$build/gpu/default"
build_hip_on_nvidia "$build/gpu/hip-nvidia"
rm -rf "$root/build-gpu"/{default,hip-nvidia}
mkdir -p "$root/build-gpu"
tar -C "$build/gpu" -c --exclude=CMakeFiles --exclude='*_embedded' --exclude=drivers . | tar -C "$root/build-gpu" -x
PIGLIT_DIR=$root/build-gpu/piglit "$root/scripts/piglit.sh" --fetch
