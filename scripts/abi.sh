#!/usr/bin/env bash
# Fails if a program built against the recorded ABI could break. Additions pass.
# usage: abi.sh [--record]
# A field at the end of an _info struct or of clcuda_signature is compatible too, but needs --record:
# abidiff's suppression for that also hides changes to every type that such a struct holds.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"

need_packages "${build_packages[@]}" abigail-tools
folder=$build/abi
recorded=tests/abi
build_in "$folder" -DCMAKE_BUILD_TYPE=Debug -DBACKEND=none -DCLCUDA_BUILD_EXTRAS=OFF -DCLCUDA_BUILD_TESTS=OFF \
    "-DCMAKE_C_FLAGS=-ffile-prefix-map=$root/="
abidw --headers-dir include --drop-private-types --drop-undefined-syms --no-corpus-path --no-comp-dir-path \
    --no-elf-needed --no-architecture --short-locs --type-id-style hash --out-file "$folder/clcuda.abi" \
    "$folder/libclcuda.so"
# What no function's type shows: macros, and the types that only data has.
printf '#include <clcuda/%s.h>\n' interop tuner | cc -Iinclude "-I$folder/include" -dM -E - |
    grep -oP '^#define \KCLCUDA_(?!IMPL_|VERSION|HAS_|IS_SHARED|API|(\w*_)?H )\w+(\(|.*)' |
    LC_ALL=C sort >"$folder/macros.txt"
cc -std=c11 -fsyntax-only -Iinclude "-I$folder/include" $recorded/values.c

compare() {
    abidiff --no-added-syms --no-default-suppression "$1" "$folder/clcuda.abi"
}

if [[ ${1:-} == --record ]]; then
    compare $recorded/clcuda.abi || echo "Recording the changes above. They must not break any program." >&2
    cp "$folder"/{clcuda.abi,macros.txt} $recorded
fi
compare $recorded/clcuda.abi
if LC_ALL=C comm -23 $recorded/macros.txt "$folder/macros.txt" | grep .; then
    echo "Those macros are gone or have changed." >&2
    exit 1
fi
# The comparison must be able to fail.
sed "s/\(name='CLCUDA_ERROR_BUILD' value=\)'11'/\1'99'/" $recorded/clcuda.abi >"$folder/altered.abi"
if compare "$folder/altered.abi" >/dev/null; then
    echo "abidiff does not see a changed enumerator." >&2
    exit 1
fi
echo "The ABI is compatible."
