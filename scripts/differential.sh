#!/usr/bin/env bash
# Runs generated OpenCL C programs on the host executor and on PoCL, and compares the results. A
# failure prints the seed, the first word that differs and the program. By default there are 5,000.
# $ON replaces the host executor: ON='env CLCUDA_DEVICE=cuda' is a GPU.
# usage: differential.sh [--first SEED] [--count N] [--batch N] [--jobs N] [--print]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

wrapper=("$build/tests/drivers/host/run" 32)
[[ -z ${ON-} ]] || read -ra wrapper <<<"$ON"
runner=$build/tests/generator/run_programs
for program in "$runner" "${wrapper[0]}"; do
    command -v "$program" >/dev/null || {
        echo "$program is missing. Build first; the host executor needs clang++ and a CUDA toolkit." >&2
        exit 1
    }
done

exec python3 -B "$root/tests/generator/differential.py" --runner "$runner" "$@" -- "${wrapper[@]}"
