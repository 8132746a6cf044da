#!/usr/bin/env bash
# Compares the time and memory of translation with those of release 1.0.0, which it builds from the
# repository's history. It needs no GPU.
# usage: translation_cost.sh [OPTIONS OF bench/translation]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

folder=$build/translation
options=(-DCMAKE_BUILD_TYPE=Release -DCLCUDA_BUILD_TESTS=OFF -DCLCUDA_BENCH_PEERS=OFF)
need_packages "${build_packages[@]}"
CUDA_HOME=$(cuda_toolkit)
export CUDA_HOME
build_release "$folder/old" "${options[@]}"
build_in "$folder/new" "${options[@]}"

# The same program runs on both libraries.
"$folder/new/bench/translation" "$@" | tee "$folder/new.txt"
LD_PRELOAD=$folder/old/libclcuda.so.1 "$folder/new/bench/translation" "$@" >"$folder/old.txt"
printf '\n%-44s %10s %10s %15s\n' work clcuda 1.0.0 ratio
awk 'FNR <= 2 { next }
     { figure = substr($0, 46, 10) }
     NR == FNR { old[FNR] = figure; next }
     { printf "%.55s %10.3f %-6s %8.3f\n", $0, old[FNR], substr($0, 68, 6), figure / old[FNR] }' \
    "$folder/old.txt" "$folder/new.txt"
