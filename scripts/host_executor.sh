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
done
exit $status
