#!/usr/bin/env bash
# Runs piglit's OpenCL program tests on $CLCUDA_DEVICE. They are fetched from Debian's package into
# the build folder on first use. $EVERY=10 takes only each tenth file, $ONLY the files that it names,
# one a line, and $JOBS is the number of processes.
# usage: piglit.sh [--fetch | OPTIONS OF piglit_runner]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

tests=${PIGLIT_DIR:-$build/piglit}
debian_files piglit "$tests" 5 '*/tests/cl/program/execute' '*/generated_tests/cl'
[[ ${1-} == --fetch ]] && exit

mapfile -t files < <(find "$tests" -name '*.cl' -o -name '*.program_test' | LC_ALL=C sort |
    grep -F "${ONLY-}" | awk -v every="${EVERY:-1}" 'NR % every == 0')
CLCUDA_CACHE=off "$build/tests/piglit_runner" --jobs "${JOBS:-$(nproc)}" \
    --excused "$root/tests/piglit/excused.txt" "$@" "${files[@]}"
