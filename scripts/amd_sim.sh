#!/usr/bin/env bash
# Runs the whole suite as AMD machine code, on the simulator of tests/drivers/amd. hiprtc takes most
# of the time: some minutes for each architecture. The build folder must have been configured with
# CLCUDA_ROCM, as .ci/run does.
# usage: amd_sim.sh [ARCHITECTURE...]    (by default gfx90a and gfx1030)
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

simulator=$build/tests/drivers/amd
[[ -x $simulator/run ]] || {
    echo "$build has no simulator. Configure it with -DCLCUDA_ROCM=FOLDER, a ROCm 6 with hiprtc and" \
        "comgr, and with that version's headers in CLCUDA_HIP_HEADERS." >&2
    exit 1
}
(($#)) || set -- gfx90a gfx1030

failed=()
for architecture in "$@"; do
    echo "== $architecture"
    "$simulator/run" "$architecture" "$build/unit_tests" || failed+=("$architecture:unit_tests")
    "$simulator/run" "$architecture" "$simulator/simulator_test" || failed+=("$architecture:simulator_test")
done
((${#failed[@]} == 0)) || {
    echo "Failed: ${failed[*]}" >&2
    exit 1
}
