#!/usr/bin/env bash
# Starts from shapes that are bad on purpose, runs `clcuda tune` on $CLCUDA_DEVICE with cold caches,
# and races the result against the shipped shapes. It fails if their geometric mean takes over 5%
# longer, or if a shape gave wrong results. Your own shapes stay as they are.
# usage: tune_check.sh [TUNE_OPTION...] [-- BENCH_OPTION...]
#    as: tune_check.sh --only scan:4 --seconds 30 -- --only scan/uint --size 4194304
set -euo pipefail
if [[ ${1-} == -h || ${1-} == --help ]]; then
    sed -n '2,/^set /s/^# //p' "$0"
    exit
fi
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

tune_options=()
while (($#)) && [[ $1 != -- ]]; do
    tune_options+=("$1")
    shift
done
(($# == 0)) || shift

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
unset CLCUDA_TUNING CLCUDA_CACHE CLCUDA_CACHE_MIB
export CLCUDA_CACHE_DIR=$work/clcuda CUDA_CACHE_PATH=$work/cuda POCL_CACHE_DIR=$work/pocl

# One small group for each compute unit, with one element for each work-item.
"$build/clcuda" tune --remember all=64x1x1x1 >/dev/null
start=$SECONDS
"$build/clcuda" tune "${tune_options[@]}" | tee "$work/tuned"
seconds=$((SECONDS - start))
"$build/bench/primitives" --tuned "$@" | tee "$work/raced"

status=0
if grep -E '\([1-9][0-9]* were wrong' "$work/tuned"; then
    status=1
fi
awk -v seconds=$seconds '
    /^mean of all / { time = 1 / $5 }
    END {
        printf "After %d s of tuning, the primitives take %.3f times as long as with the shipped " \
            "shapes. The target is 1.05.\n", seconds, time
        exit !(time > 0 && time <= 1.05)
    }' "$work/raced" || status=1
exit $status
