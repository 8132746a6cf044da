#!/usr/bin/env bash
# On a host with an NVIDIA GPU: runs the suite, the samples and the benchmarks on CUDA, OpenCL and
# HIP from the builds of gpu_prepare.sh, and prints one table.
# usage: gpu_check.sh [FOLDER_FOR_LOGS]
# It needs Open MPI, PyTorch and compute-sanitizer. $CHECKS picks the rows, and $DEVICES the columns.
set -uo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
logs=${1:-$root/build-gpu/logs}
read -ra devices <<<"${DEVICES:-cuda opencl:nvidia hip}"
read -ra checks <<<"${CHECKS:-suite primitives samples mpi trace interop sanitizer piglit checked launch language cuda_c checks runtime cache peers}"
[[ -x $root/build-gpu/default/unit_tests ]] || {
    echo "Run scripts/gpu_prepare.sh first." >&2
    exit 2
}
mkdir -p "$logs"
# Containers often have NVIDIA's OpenCL driver without its registration.
grep -qs nvidia /etc/OpenCL/vendors/*.icd || export OCL_ICD_FILENAMES=libnvidia-opencl.so.1

# side_by_side BUILD_FOLDER TUNING...: the primitives' tests mostly wait for the compiler.
side_by_side() {
    local tuning tests job jobs=() status=0
    for tuning in "${@:2}"; do
        for tests in fold runs sort select histogram 'primitive calls'; do
            CLCUDA_TUNING=$tuning CK_RUN_CASE=$tests "$1/unit_tests" &
            jobs+=($!)
        done
    done
    for job in "${jobs[@]}"; do wait "$job" || status=1; done
    return $status
}

# run_check CHECK BUILD_FOLDER: exits with 77 where the check does not apply.
run_check() {
    case $1 in
    suite) CK_EXCLUDE_TAGS=primitives "$2/unit_tests" ;;
    primitives)
        # Under cuda also AMD's shapes, which have no other GPU to run on.
        local tunings=('')
        [[ $CLCUDA_DEVICE == cuda ]] && tunings+=('amd,wide')
        side_by_side "$2" "${tunings[@]}" && CK_RUN_CASE=huge "$2/unit_tests"
        ;;
    cuda_c)
        [[ $CLCUDA_DEVICE == cuda ]] || return 77
        "$2/bench/cuda_c"
        ;;
    peers) "$2/bench/primitives" --json ;;
    samples) "$root/tests/samples_test.sh" "$2" || return 1 ;;
    mpi)
        local gpus
        gpus=$(nvidia-smi -L | wc -l)
        "$root/tests/mpi_test.sh" "$2" $((gpus > 1 ? 2 : 1)) || return 1
        ;;
    trace)
        python3 "$root/tests/trace_test.py" "$2" &&
            CLCUDA_TRACE=$logs/${CLCUDA_DEVICE%%:*}.json "$2/samples/cg" || return 1
        ;;
    interop)
        [[ $CLCUDA_DEVICE == cuda ]] || return 77
        # The second time, a tensor spans several of the driver's allocations.
        local sort=(python3 "$root/samples/torch_sort.py" "$2/libclcuda.so")
        "$2/samples/cublas" && "${sort[@]}" && PYTORCH_ALLOC_CONF=expandable_segments:True "${sort[@]}"
        ;;
    piglit)
        [[ $CLCUDA_DEVICE != opencl* ]] || return 77
        PIGLIT_DIR=$root/build-gpu/piglit CLCUDA_BUILD_DIR=$2 "$root/scripts/piglit.sh"
        ;;
    checked)
        PIGLIT_DIR=$root/build-gpu/piglit CLCUDA_BUILD_DIR=$2 "$root/scripts/checked.sh" piglit samples language image collectives &&
            CLCUDA_CHECK=1 side_by_side "$2" ''
        ;;
    sanitizer)
        [[ $CLCUDA_DEVICE == cuda ]] || return 77
        # Tests provoke driver errors, and a kernel fault in a child process, on purpose.
        local sanitizer=(compute-sanitizer --error-exitcode 1 --leak-check full --report-api-errors no
            --target-processes application-only "$2/unit_tests")
        CLCUDA_POOL=on CLCUDA_TEST_STEPS=3000 CK_EXCLUDE_TAGS=primitives "${sanitizer[@]}" &&
            CLCUDA_POOL=off CK_RUN_CASE='primitive calls' "${sanitizer[@]}"
        ;;
    *) "$2/bench/$1" ;;
    esac
}

failed=0
table=$(printf '%-12s' check && printf '%-16s' "${devices[@]}")
for check in "${checks[@]}"; do
    table+=$(printf '\n%-12s' "$check")
    for device in "${devices[@]}"; do
        folder=$root/build-gpu/default
        [[ $device == hip* ]] && folder=$root/build-gpu/hip-nvidia
        log=$logs/${device%%:*}.log
        echo "== $check on $device (at $SECONDS s)" | tee -a "$log"
        CLCUDA_DEVICE=$device run_check "$check" "$folder" >"$log.part" 2>&1
        case $? in
        0) result=pass ;;
        77) result='not run' ;;
        *) result=FAIL failed=1 ;;
        esac
        [[ $result == FAIL || $check != samples ]] && tail -n 40 "$log.part"
        cat "$log.part" >>"$log" && rm "$log.part"
        table+=$(printf '%-16s' "$result")
    done
done
echo
nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
echo "$table"
exit $failed
