#!/usr/bin/env bash
# Runs piglit, the samples and the tests of the language and the primitives with checks on, on
# $CLCUDA_DEVICE. Each must give its usual result, and no report.
# usage: checked.sh [piglit | samples | GROUP OF TESTS]...
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

export CLCUDA_CHECK=1
(($#)) || set -- piglit samples language image collectives tiles primitives
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cat "$root"/tests/piglit/{excused,faulty}.txt >"$scratch/excused"

# failures LOG: the file and the name of each case that failed.
failures() {
    grep -oP '^(WRONG|REFUSED) \K[^:]+: [^:]+' "$1" | LC_ALL=C sort
}

# An OpenCL driver fails some cases by itself, so those that fail are tried again without checks.
piglit() {
    "$root/scripts/piglit.sh" --excused "$scratch/excused" | tee "$scratch/checked" && return
    grep -q ' 0 lost in crashes' "$scratch/checked" && [[ -n $(failures "$scratch/checked") ]] || return 1
    echo "Those files without checks:"
    CLCUDA_CHECK=0 ONLY=$(failures "$scratch/checked" | cut -d : -f 1 | sed 's,^,/,') \
        "$root/scripts/piglit.sh" | tee "$scratch/plain"
    ! LC_ALL=C comm -23 <(failures "$scratch/checked") <(failures "$scratch/plain") |
        sed 's/^/Only with checks: /' | grep .
}

failed=()
for part in "$@"; do
    case $part in
    piglit) piglit ;;
    samples) "$root/tests/samples_test.sh" "$build" ;;
    primitives) CK_INCLUDE_TAGS=primitives "$build/unit_tests" ;;
    *) CK_RUN_CASE=$part "$build/unit_tests" ;;
    esac || failed+=("$part")
done
((${#failed[@]} == 0)) || { echo "Failed with checks: ${failed[*]}" >&2 && exit 1; }
