#!/usr/bin/env bash
# Tests the build on real drivers and compilers other than the system's, which it fetches: Intel's
# OpenCL runtime for the CPU, PoCL 7, and the oldest and the newest NVRTC. --sample runs a fixed part.
# usage: drivers.sh [--fetch | --sample] [intel | pocl7 | nvrtc11 | nvrtc12 | nvrtc13 | mixed]...
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

mode=whole
[[ ${1-} == --fetch || ${1-} == --sample ]] && mode=${1#--} && shift
(($#)) || set -- intel pocl7 nvrtc11 nvrtc12 nvrtc13 mixed

# NVRTC's wheel, the folder in it that serves as CUDA_HOME, and its oldest and newest architecture.
declare -A nvrtcs=(
    [nvrtc11]='nvidia-cuda-nvrtc-cu11==11.7.99 cuda_nvrtc 35 87'
    [nvrtc12]='nvidia-cuda-nvrtc-cu12==12.9.86 cuda_nvrtc 50 121'
    [nvrtc13]='nvidia-cuda-nvrtc==13.5.79 cu13 75 121'
)

# describe_nvrtc NAME: sets wheel, version, home, oldest and newest.
describe_nvrtc() {
    read -r wheel home oldest newest <<<"${nvrtcs[$1]}"
    home=$deps/$1/nvidia/$home version=${wheel#*==}
    version=${version%.*}
}

fetch() {
    case $1 in
    intel) conda_packages intel intel-opencl-rt=2026.2.0 ;;
    pocl7) conda_packages pocl7 pocl-cpu=7.1 ;;
    nvrtc11 | nvrtc12 | nvrtc13)
        describe_nvrtc "$1"
        [[ -d $home/lib ]] && return
        # A download that is cut short must not pass for a whole one.
        rm -rf "${deps:?}/$1" "$deps/$1.part"
        python3 -m pip install -q --disable-pip-version-check --no-deps --target "$deps/$1.part" "$wheel"
        mv "$deps/$1.part" "$deps/$1"
        ;;
    mixed) fetch nvrtc12 && fetch nvrtc13 ;;
    *) echo "There is no driver '$1' here." >&2 && return 2 ;;
    esac
}

for name in "$@"; do fetch "$name"; done
[[ $mode == fetch ]] && exit

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CLCUDA_CACHE_DIR=$work/cache POCL_CACHE_DIR=$work/pocl
unset CLCUDA_DEVICE CK_RUN_CASE CK_INCLUDE_TAGS CK_EXCLUDE_TAGS OCL_ICD_FILENAMES
failures=0

# check TITLE COMMAND...: anything but success is a failure, a skip of the whole command too.
check() {
    local title=$1 start=$SECONDS
    shift
    if "$@" >"$work/output" 2>&1; then
        echo "PASS $title ($((SECONDS - start)) s)"
        grep '^SKIP' "$work/output" | sort -u | sed 's/^/    /' || true
    else
        echo "FAIL $title"
        tail -n 40 "$work/output"
        failures=$((failures + 1))
    fi
}

# prints TEXT COMMAND...: whatever its status.
prints() {
    local output
    output=$("${@:2}" 2>&1) || true
    echo "$output"
    [[ $output == *"$1"* ]]
}

# test_opencl NAME SELECTOR
test_opencl() {
    local -x OCL_ICD_VENDORS=$deps/$1/etc/OpenCL/vendors
    check "$1: is listed after the other back ends" prints opencl:0 "$build/clcuda" devices
    local -x CLCUDA_DEVICE=$2
    check "$1: samples" "$root/tests/samples_test.sh" "$build"
    if [[ $mode == whole ]]; then
        check "$1: unit tests" env CK_EXCLUDE_TAGS=primitives "$build/unit_tests"
        check "$1: primitives" env CK_INCLUDE_TAGS=primitives "$build/unit_tests"
        return
    fi
    local -x CLCUDA_TEST_SAMPLE=1 CLCUDA_TEST_THIRD=1
    local group
    for group in language buffer launch binary collectives select; do
        check "$1: $group" env CK_RUN_CASE="$group" "$build/unit_tests"
    done
}

# on_gpu ARCHITECTURE COMMAND...: with the stand-in driver, which has that kind of GPU.
on_gpu() {
    LD_LIBRARY_PATH=$build/tests/drivers/cuda/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
        STAND_IN_ARCHITECTURE=$1 "${@:2}"
}

test_nvrtc() {
    describe_nvrtc "$1"
    local -x CUDA_HOME=$home
    # Another NVRTC would quietly serve if this one did not load.
    check "$1: is the one in use" prints "NVRTC $version cannot" \
        "$build/clcuda" compile "$root/tests/kernels/mix.cl" --target cuda:sm_999
    local architecture architectures=("$oldest" "$newest")
    # What each adds to the system's NVRTC: the older ones old GPUs, and the newest new ones.
    [[ $mode == whole ]] || if [[ $1 == nvrtc13 ]]; then architectures=("$newest"); else architectures=("$oldest"); fi
    for architecture in "${architectures[@]}"; do
        local target=cuda:sm_$architecture
        check "$1, $target: unit tests" "$build/unit_tests" --target "$target"
        check "$1, $target: piglit" env EVERY=40 "$root/scripts/piglit.sh" --target "$target"
        check "$1, $target: primitives" on_gpu "$architecture" \
            env CK_INCLUDE_TAGS=primitives "$build/tests/drivers/stand_in_test" cuda
    done
}

# compiles_with VERSION SELECTOR: the PTX for that device is by that NVRTC.
compiles_with() {
    "$build/clcuda" compile "$root/tests/kernels/mix.cl" --target "$2" --native -o "$work/ptx" &&
        prints "release $1," grep release "$work/ptx"
}

# A machine with an old GPU and a new one, and NVRTC 12 behind 13.
test_mixed() {
    describe_nvrtc nvrtc12
    local -x CUDA_PATH=$home STAND_IN_FIRST_ARCHITECTURE=61
    local older=$version
    describe_nvrtc nvrtc13
    local -x CUDA_HOME=$home
    check "mixed: the old GPU gets NVRTC $older" on_gpu 90 compiles_with "$older" cuda:0
    check "mixed: the new GPU gets NVRTC $version" on_gpu 90 compiles_with "$version" cuda:1
    # Dealing out the GPUs asks for the compiler of each.
    SLURM_LOCALID=1 CLCUDA_CACHE=off check "mixed: also with both in one process" \
        on_gpu 90 compiles_with "$version" cuda:rank
    mkdir -p "$work/unversioned/lib"
    ln -s "$home/lib/libnvrtc.so.13" "$work/unversioned/lib/libnvrtc.so"
    CUDA_HOME=$work/unversioned STAND_IN_VERSION=12090 check "mixed: an older driver gets NVRTC $older" \
        on_gpu 90 compiles_with "$older" cuda:1
}

for name in "$@"; do
    case $name in
    intel) test_opencl intel 'opencl:Intel(R) OpenCL' ;;
    pocl7) test_opencl pocl7 opencl:pocl ;;
    mixed) test_mixed ;;
    *) test_nvrtc "$name" ;;
    esac
done
echo "$failures failed, in $SECONDS s"
((failures == 0))
