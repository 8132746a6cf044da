#!/usr/bin/env bash
# Runs the whole suite and piglit on the host executor of tests/drivers/host, which needs clang++ and
# a CUDA toolkit. Compiling takes most of the time: about a quarter of an hour for each width.
# usage: host_executor.sh [LANES...]    (by default 32 and 64)
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

run=$build/tests/drivers/host/run
[[ -x $run ]] || {
    echo "$build has no host executor. Install clang++ and a CUDA toolkit, and build again." >&2
    exit 1
}
(($#)) || set -- 32 64

status=0
for lanes in "$@"; do
    echo "== $lanes lanes"
    "$run" "$lanes" "$build/unit_tests" || status=1
    "$run" "$lanes" "$root/scripts/piglit.sh" || status=1
    if ((lanes == 32)); then
        echo "== the primitives, with the inline PTX that NVIDIA's OpenCL gets"
        CLCUDA_TUNING=ptx CK_INCLUDE_TAGS=primitives "$run" 32 "$build/unit_tests" || status=1
    fi
done
exit $status
