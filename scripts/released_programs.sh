#!/usr/bin/env bash
# Runs the unit tests and the samples of release 1.0.0 on today's library: as that release built
# them, and the samples also compiled again. It builds the release from the repository's history.
# They run on $CLCUDA_DEVICE. CK_EXCLUDE_TAGS=primitives leaves out the slowest tests.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}" check libsubunit-dev
build_in "$build"
old=$build/release-programs
build_release "$old" -DCMAKE_BUILD_TYPE=Debug -DCLCUDA_BENCH_PEERS=OFF
# Its trials of the primitives pick their sizes by a plan that they read from the context's private
# fields, which no program can. They get a plan of their own.
trials=$old/source/tests/primitives/trial.c
if grep -q 'latest->plan' "$trials"; then
    sed -i -e '/context->primitives/d' \
        -e '/latest->plan/c const clc_plan fixed = {.variant.shape = {.rows = 4, .run = 4}, .tile = 4096, .spans = 8, .shortest_span = 4}, plans[2] = {fixed, fixed};' \
        "$trials"
    cmake --build "$old" --target unit_tests >/dev/null
fi
ln -sf "$build/libclcuda.so.1" "$old/libclcuda.so.1" # as an upgrade does
[[ $("$old/clcuda" --version) == "$("$build/clcuda" --version)" ]]

cd "$old"
for sample in saxpy device_info blur cuda_template cg particles mandelbrot; do
    cc "source/samples/$sample.c" "-I$root/include" "-I$build/include" "-L$build" "-Wl,-rpath,$build" \
        -lclcuda -lm -o "samples/$sample.again"
    "samples/$sample" >/dev/null
    "samples/$sample.again" >/dev/null
    echo "$sample runs"
done

# Its exit status tells of the outdated tests too, so the log is judged.
CK_MAX_MSG_SIZE=1000000 ./unit_tests >tests.log 2>&1 || true
[[ $(grep -c '%: Checks:' tests.log) == 2 ]] || {
    echo "The tests did not finish; see $old/tests.log" >&2
    exit 1
}
grep '%: Checks:' tests.log
if grep -oP '^[^:]+:\d+:[FE]:[^:]+:\K\w+' tests.log | sort -u |
    grep -vxFf <(grep -oP '^\w+' "$root/tests/abi/outdated_tests.txt"); then
    echo "Those tests of the release fail; see $old/tests.log" >&2
    exit 1
fi
echo "The release's programs work. The failures above are those of tests/abi/outdated_tests.txt."
