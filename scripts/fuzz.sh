#!/usr/bin/env bash
# Fuzzes the front end under ASan and UBSan, starting from the test kernels.
# usage: fuzz.sh [LIBFUZZER OPTION...], such as -max_total_time=600
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}" clang libclang-rt-dev
folder=$build/fuzz
build_in "$folder" -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=RelWithDebInfo -DBACKEND=none \
    -DBUILD_SHARED_LIBS=OFF -DCLCUDA_BUILD_EXTRAS=OFF -DCLCUDA_BUILD_TESTS=OFF -DCLCUDA_BUILD_FUZZERS=ON \
    -DCLCUDA_SANITIZE=address,undefined,fuzzer-no-link -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
mkdir -p "$folder/corpus"
"$folder/tests/fuzz/fuzz_front_end" -artifact_prefix="$folder/" -max_len=6000 -timeout=30 "$@" \
    "$folder/corpus" "$root/tests/kernels"
