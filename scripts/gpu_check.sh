#!/usr/bin/env bash
# On a host with an NVIDIA GPU: runs the suite, the samples and the benchmarks on CUDA, OpenCL and
# HIP from the builds of gpu_prepare.sh, and prints one table. Most tests wait for the compiler, so
# they run side by side. The others and the benchmarks then have the GPU to themselves.
# usage: gpu_check.sh [FOLDER_FOR_LOGS]
# It needs Open MPI, PyTorch and compute-sanitizer. $CHECKS picks the rows, where piglit@cuda is a
# single cell, and $DEVICES the columns. What has not ended after $LIMIT seconds is stopped, and fails.
# The rows `clients` and `clients_speed` take those that are in build-gpu/clients, on our OpenCL driver
# over CUDA and on NVIDIA's. With $REFERENCE as in icd_common.sh, they run over any device.
set -uo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
together='piglit checked suite primitives samples clcudaapi mpi trace interop clients'
# The first two fill the GPU's memory, and the third waits for the GPU thousands of times.
alone='pool huge model sanitizer launch language tiles cuda_c checks memcheck runtime sharing graph images cache peers tuning'
alone+=' clients_speed'
long_primitives=(sort fold select) short_primitives=(runs histogram keyed 'copy ranges' spmv 'primitive calls')
primitives=("${long_primitives[@]}" "${short_primitives[@]}")
not_run=77 stopped=137
export PIGLIT_DIR=$root/build-gpu/piglit ICD_CLIENTS=$root/build-gpu/clients JOBS=$((($(nproc) + 2) / 3))
# NVIDIA's driver makes about two contexts a second, for all processes together.
export CLCUDA_TEST_ONE_CONTEXT=1 ONE_CONTEXT=1
# Containers often have NVIDIA's OpenCL driver without its registration.
grep -qs nvidia /etc/OpenCL/vendors/*.icd || export OCL_ICD_FILENAMES=libnvidia-opencl.so.1

use_device() {
    build=$root/build-gpu/default
    [[ $1 == hip* ]] && build=$root/build-gpu/hip-nvidia
    export CLCUDA_DEVICE=$1 CLCUDA_BUILD_DIR=$build
}

# prepared CLIENT...: a line for each that has a folder.
prepared() {
    local client
    for client; do
        [[ ! -d $ICD_CLIENTS/${client/debugging/pyopencl} ]] || echo "$client"
    done
}

# parts_of CHECK: a line for each part that is a process of its own.
parts_of() {
    case $1 in
    suite) # in few processes, since the driver starts one at a time
        "$build/unit_tests" --groups | sed -n 's/^GROUP //p' | sort -u |
            grep -vxFf <(printf '%s\n' "${primitives[@]}" pool huge model) |
            awk '{ part[NR % 5] = part[NR % 5] "," $0 } END { for (i in part) print substr(part[i], 2) }'
        ;;
    primitives) # GROUP:THIRD:TUNING
        local parts=("${long_primitives[@]/%/:0}" "${long_primitives[@]/%/:1}" "${long_primitives[@]/%/:2}"
            "${short_primitives[@]/%/:}")
        printf '%s\n' "${parts[@]}"
        # Under cuda also AMD's shapes, which have no other GPU to run on.
        [[ $CLCUDA_DEVICE != cuda ]] || printf '%s:amd,wide\n' "${parts[@]}"
        # Under OpenCL also the family of all other GPUs, which has no inline PTX.
        [[ $CLCUDA_DEVICE != opencl* ]] || printf '%s:gpu\n' "${parts[@]}"
        ;;
    checked) printf '%s\n' piglit "${primitives[@]}" samples language image collectives tiles ;;
    clients) prepared pyopencl clblast hashcat openmm ffmpeg piglit clinfo debugging | grep . || echo none ;;
    *) echo all ;;
    esac
}

# run_part CHECK PART LOGS: exits with $not_run where the check does not apply.
run_part() {
    [[ $CLCUDA_DEVICE == cuda || ! $1 =~ ^(interop|sanitizer|memcheck|cuda_c|tiles)$ ]] || return $not_run
    case $1 in
    suite) "$build/unit_tests" --only "$2" ;;
    primitives)
        local group third tuning
        IFS=: read -r group third tuning <<<"$2"
        [[ -z $third ]] || export CLCUDA_TEST_SAMPLE=1 CLCUDA_TEST_THIRD=$third
        CLCUDA_TUNING=$tuning CK_RUN_CASE=$group "$build/unit_tests"
        ;;
    pool | huge | model) CK_RUN_CASE=$1 "$build/unit_tests" ;;
    samples) "$root/tests/samples_test.sh" "$build" || return 1 ;;
    clcudaapi) "$build/tests/clcudaapi/clcudaapi_cxx11" && "$build/tests/clcudaapi/clcudaapi_cxx20" ;;
    mpi) "$root/tests/mpi_test.sh" "$build" $(($(nvidia-smi -L | wc -l) > 1 ? 2 : 1)) || return 1 ;;
    trace)
        python3 "$root/tests/trace_test.py" "$build" &&
            CLCUDA_TRACE=$3/${CLCUDA_DEVICE%%:*}.json "$build/samples/cg" || return 1
        ;;
    interop)
        # The second time, a tensor spans several of the driver's allocations.
        local sort=(python3 "$root/samples/torch_sort.py" "$build/libclcuda.so")
        "$build/samples/cublas" && "${sort[@]}" && PYTORCH_ALLOC_CONF=expandable_segments:True "${sort[@]}"
        ;;
    piglit)
        [[ $CLCUDA_DEVICE != opencl* ]] || return $not_run
        "$root/scripts/piglit.sh"
        ;;
    checked) "$root/scripts/checked.sh" "$2" ;;
    sanitizer)
        # Tests provoke driver errors, and a kernel fault in a child process, on purpose.
        local sanitizer=(compute-sanitizer --error-exitcode 1 --leak-check full --report-api-errors no
            --target-processes application-only "$build/unit_tests")
        CLCUDA_POOL=on CLCUDA_TEST_STEPS=3000 CK_EXCLUDE_TAGS=primitives "${sanitizer[@]}" &&
            CLCUDA_POOL=off CK_RUN_CASE='primitive calls' "${sanitizer[@]}"
        ;;
    memcheck) compute-sanitizer --report-api-errors no "$build/bench/checks" --trials 1 --unchecked ;;
    peers) ls "$build/bench/peers/libpeer_cub.so" && "$build/bench/primitives" --json ;;
    tuning)
        [[ $CLCUDA_DEVICE != hip* ]] || return $not_run # the same kernels as under cuda
        "$root/scripts/tune_check.sh"
        ;;
    clients | clients_speed)
        local chosen=("$2")
        [[ $1 == clients ]] || mapfile -t chosen < <(prepared clpeak clblast hashcat openmm)
        [[ ${chosen[0]-none} != none && ($CLCUDA_DEVICE == cuda || ${REFERENCE-}) ]] || return $not_run
        CLCUDA_ICD_DEVICES=$CLCUDA_DEVICE REFERENCE=${REFERENCE:-libnvidia-opencl.so.1} \
            "$root/scripts/icd_${1#clients_}.sh" "${chosen[@]}"
        ;;
    *) "$build/bench/$1" ;;
    esac
}

# `timeout` needs a process, so each part is this script again.
if [[ ${1-} == --part ]]; then
    use_device "$2"
    run_part "${@:3}"
    exit
fi

logs=${1:-$root/build-gpu/logs}
read -ra devices <<<"${DEVICES:-cuda opencl:nvidia hip}"
read -ra rows <<<"${CHECKS:-$together $alone}"
[[ -x $root/build-gpu/default/unit_tests ]] || {
    echo "Run scripts/gpu_prepare.sh first." >&2
    exit 2
}
mkdir -p "$logs"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# attempt ROW DEVICE PART: adds its output to the device's log, and its status to the cell's file.
attempt() {
    local start=$SECONDS left=$((${LIMIT:-86400} - SECONDS)) status=$stopped output=$scratch/$BASHPID.part
    : >"$output"
    if ((left > 0)); then
        { timeout -s KILL $left "$0" --part "$2" "${1%@*}" "$3" "$logs"; } >"$output" 2>&1
        status=$?
    fi
    echo $status >>"$scratch/$1 $2"
    local heading="== ${1%@*} on $2, $3: status $status, from $start s to $SECONDS s"
    {
        flock 1
        echo "$heading" && cat "$output"
    } >>"$logs/${2%%:*}.log"
    ((left > 0 && status != not_run)) || return 0
    if ((status != 0)) || [[ $3 == all || $3 == piglit || $1 == clients* ]]; then
        printf '%s\n%s\n' "$heading" "$(grep -v ^SKIP "$output" | tail -n 6 | cut -c 1-300)"
    fi
}

# attempt_row ROW MOST: starts each part when fewer than MOST are running.
attempt_row() {
    local columns=("${devices[@]}") device parts part
    [[ $1 != *@* ]] || columns=("${1#*@}")
    for device in "${columns[@]}"; do
        use_device "$device"
        mapfile -t parts < <(parts_of "${1%@*}")
        ((${#parts[@]})) || echo 1 >>"$scratch/$1 $device"
        for part in "${parts[@]}"; do
            while (($(jobs -pr | wc -l) >= $2)); do wait -n; done
            attempt "$1" "$device" "$part" &
        done
    done
}

for row in "${rows[@]}"; do
    [[ " $together " != *" ${row%@*} "* ]] || attempt_row "$row" "$(nproc)"
done
for row in "${rows[@]}"; do
    [[ " $together " == *" ${row%@*} "* ]] || attempt_row "$row" 1
done
wait

# result_of ROW DEVICE
result_of() {
    local statuses=$scratch/"$1 $2"
    if [[ ! -e $statuses ]] || ! grep -qvx $not_run "$statuses"; then
        echo 'not run'
    elif grep -qvxE "0|$not_run|$stopped" "$statuses"; then
        echo FAIL
    elif grep -qx $stopped "$statuses"; then
        echo "STOPPED $(grep -cx $stopped "$statuses")/$(wc -l <"$statuses")"
    else
        echo pass
    fi
}

table=$(
    printf '%-24s' check && printf '%-16s' "${devices[@]}"
    for row in "${rows[@]}"; do
        printf '\n%-24s' "$row"
        for device in "${devices[@]}"; do
            printf '%-16s' "$(result_of "$row" "$device")"
        done
    done
)
echo
nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
echo "$table"
[[ $table != *FAIL* && $table != *STOPPED* ]]
