#!/usr/bin/env bash
# Fuzzes each parser under ASan and UBSan. $TARGETS picks among them.
# usage: fuzz.sh [LIBFUZZER OPTION...], such as -max_total_time=600
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}" clang libclang-rt-dev
folder=$build/fuzz
build_in "$folder" -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug -DBACKEND=all \
    '-DCMAKE_C_FLAGS_DEBUG=-O1 -gline-tables-only' \
    -DBUILD_SHARED_LIBS=OFF -DCLCUDA_BUILD_EXTRAS=OFF -DCLCUDA_BUILD_TESTS=OFF -DCLCUDA_BUILD_FUZZERS=ON \
    -DCLCUDA_SANITIZE=address,undefined,fuzzer-no-link -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
for target in ${TARGETS:-front_end cuda_c container object selector options}; do
    mkdir -p "$folder/corpus/$target"
    start=(-max_len=600 "-dict=$root/tests/fuzz/words.dict")
    [[ $target == front_end ]] && start=(-max_len=10000 "$root/tests/kernels")
    program=$target
    if [[ $target == cuda_c ]]; then # the front end again, with only that dialect to start from
        program=front_end
        cp "$root"/tests/kernels/*.cu "$root"/tests/cuda_kernels/kernels/*.cu "$folder/corpus/$target"
        start=(-max_len=30000 "-dict=$root/tests/fuzz/cuda_c.dict")
    fi
    echo "Fuzzing $target" >&2
    # The selectors have PoCL's device to match. It keeps memory to the end.
    OCL_ICD_VENDORS=pocl.icd LSAN_OPTIONS=suppressions=$root/tests/leaks.supp:print_suppressions=0 \
        "$folder/tests/fuzz/fuzz_$program" -artifact_prefix="$folder/" -timeout=30 "$@" \
        "$folder/corpus/$target" "${start[@]}"
done
