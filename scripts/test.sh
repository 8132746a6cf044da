#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests.
# usage: test.sh [--whole] [CMAKE OPTION...]
# Without --whole, the CPU's drivers and the sweeps run a third of their long series, and tests that
# mostly repeat another for a second architecture or back end are left out.
# `ctest --test-dir build -L long` then runs those on the slowest drivers too.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

export CLCUDA_TEST_SAMPLE=1
repeats=(-E '^(hip:gfx1030|simulated:gfx1030:own|primitives:gfx90a|sweep:rocm6)$')
[[ ${1-} != --whole ]] || { shift && unset CLCUDA_TEST_SAMPLE && repeats=(); }

need_packages "${build_packages[@]}" pocl-opencl-icd check libsubunit-dev python3 locales
build_in "$build" -DCLCUDA_BUILD_TESTS=ON "$@"
ctest --test-dir "$build" -j "$(nproc)" --output-on-failure -LE long "${repeats[@]}"
