#!/usr/bin/env bash
# Builds what gpu_check.sh runs into build-gpu/, which needs no GPU and may be copied to one.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}" check libsubunit-dev locales g++ libboost-dev
build_in "$root/build-gpu/default"
build_hip_on_nvidia "$root/build-gpu/hip-nvidia"
PIGLIT_DIR=$root/build-gpu/piglit "$root/scripts/piglit.sh" --fetch
