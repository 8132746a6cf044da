#!/usr/bin/env bash
# Installs what is missing, builds, and runs the saxpy sample. Arguments go to CMake.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

has_device_driver || build_packages+=(pocl-opencl-icd)
need_packages "${build_packages[@]}"
# The tests need Check, so a first build leaves them to test.sh.
[[ -e $build/unit_tests ]] || set -- -DCLCUDA_BUILD_TESTS=OFF "$@"
build_in "$build" "$@"
"$build/samples/saxpy"
