#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to CMake.
# `ctest --test-dir build -L long` then runs the primitives on the slowest drivers too.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}" pocl-opencl-icd check libsubunit-dev python3 locales
build_in "$build" -DCLCUDA_BUILD_TESTS=ON "$@"
ctest --test-dir "$build" -j "$(nproc)" --output-on-failure -LE long
