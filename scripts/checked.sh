#!/usr/bin/env bash
# Runs piglit, the samples and the tests of the language and the primitives with checks on, on
# $CLCUDA_DEVICE. Each must give its usual result, and no report.
# usage: checked.sh [piglit | samples | GROUP OF TESTS]...
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

export CLCUDA_CHECK=1
(($#)) || set -- piglit samples language image collectives primitives
excused=$(mktemp)
trap 'rm "$excused"' EXIT
cat "$root"/tests/piglit/{excused,faulty}.txt >"$excused"
failed=()
for part in "$@"; do
    case $part in
    piglit) "$root/scripts/piglit.sh" --excused "$excused" ;;
    samples) "$root/tests/samples_test.sh" "$build" ;;
    primitives) CK_INCLUDE_TAGS=primitives "$build/unit_tests" ;;
    *) CK_RUN_CASE=$part "$build/unit_tests" ;;
    esac || failed+=("$part")
done
((${#failed[@]} == 0)) || { echo "Failed with checks: ${failed[*]}" >&2 && exit 1; }
