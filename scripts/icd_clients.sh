#!/usr/bin/env bash
# Runs other projects' OpenCL programs on clcuda's OpenCL driver and on a reference driver, and fails
# if ours does worse on a test, unless tests/icd/excused.txt says why. Beside what icd_common.sh reads:
#   $EVERY           10 takes each tenth of piglit's programs and of PyOpenCL's tests
#   $PYOPENCL_FILES  PyOpenCL's test files, and $ROUTINES CLBlast's routines
#   $ONE_CONTEXT     1 has PyOpenCL's tests share one, since NVIDIA's drivers take half a second for each
#   $SIDES           "ours" keeps the reference's results from the run before, if there was one
# usage: icd_clients.sh [clinfo] [piglit] [pyopencl] [clblast] [hashcat] [openmm] [ffmpeg] [debugging]
# shellcheck disable=SC2317 # each client's function is called by its name
set -euo pipefail
# shellcheck source=scripts/icd_common.sh
source "$(dirname "$0")/icd_common.sh"

every=${EVERY:-1}

# logged NAME COMMAND...: starts the command once fewer than $jobs are running. `wait` ends a series.
logged() {
    local name=$1
    shift
    while (($(jobs -rp | wc -l) >= jobs)); do wait -n || true; done
    timeout -s KILL 3600 "$@" >"$logs/$name.log" 2>&1 </dev/null &
}

# verdict NAME COMMAND...: a line of results, by the command's exit status.
verdict() {
    local name=$1
    shift
    if "$@" >"$logs/$name.log" 2>&1; then echo "$name pass"; else echo "$name fail"; fi
}

# Each run_CLIENT is for on_side, and prints lines of "TEST pass", "TEST skip" or "TEST fail".

# It prints a failed query in angle brackets, and goes on.
clinfo_has_no_error() {
    local text
    text=$(timeout -s KILL 300 clinfo "$1" --device "$platform_index:0") || return
    echo "$text"
    ! grep -q '<.*\(error\|mismatch\).*>' <<<"$text"
}

run_clinfo() {
    verdict clinfo--human clinfo_has_no_error --human
    verdict clinfo--raw clinfo_has_no_error --raw
}

run_piglit() {
    local name names result
    names=$(find "$folder" -name 'cl-*' -printf '%f\n' | LC_ALL=C sort | awk -v every="$every" 'NR % every == 0')
    for name in $names; do
        PIGLIT_CL_PLATFORM=$platform_name logged "$name" timeout -s KILL 300 "$name"
    done
    wait
    for name in $names; do
        result=$(sed -n 's/^PIGLIT: {"result": "\(pass\|skip\)" *}/\1/p' "$logs/$name.log")
        echo "$name ${result:-fail}"
    done
}

run_pyopencl() {
    local file files part
    cd "$folder/test"
    export PYOPENCL_TEST=$platform_index PYOPENCL_CTX=$platform_index XDG_CACHE_HOME=$results/cache
    export EVERY=$every PARTS=$jobs RESULTS=$logs/results
    read -ra files <<<"${PYOPENCL_FILES:-$(echo test_*.py)}"
    : >"$RESULTS"
    for file in "${files[@]}"; do
        for ((part = 0; part < jobs; part++)); do
            PART=$part PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 logged "$file.$part" \
                python3 -m pytest -q -c /dev/null --rootdir . -p no:cacheprovider -p pytest_results "$file"
        done
    done
    wait
    cat "$RESULTS"
}

# A result for each precision, such as HGEMM for half. One that has started and not ended has failed.
# GEMM goes through them twice, with other kernels.
run_clblast() {
    local routine chosen
    read -ra chosen <<<"${ROUTINES:-${routines[*]}}"
    for routine in "${chosen[@]}"; do
        logged "$routine" "clblast_test_$routine" -platform "$platform_index" -device 0
    done
    wait
    for routine in "${chosen[@]}"; do
        sed 's/\x1b\[[0-9;]*m//g' "$logs/$routine.log" | awk -v routine="$routine" '
            /Starting tests for the/ {
                split($0, words, "\047")
                name = words[2] (words[2] in result ? "-again" : "")
                result[name] = "fail"
            }
            /All tests skipped/ { is_skipped[name] }
            /test\(s\) passed/ { passed = $1 }
            /test\(s\) failed/ && !$1 { result[name] = passed ? "pass" : "skip" }
            END {
                for (name in result) { print name, name in is_skipped ? "skip" : result[name]; count++ }
                if (!count) print routine, "fail"
            }'
    done
}

# hashcat_finds MODE SUM_COMMAND OPTION...
hashcat_finds() {
    local mode=$1 password=cuda7 sum found
    sum=$(printf %s "$password" | "$2" | cut -d' ' -f1)
    shift 2
    found=$(own_hashcat --potfile-disable --hash-type "$mode" --attack-mode 3 "$@" "$sum" '?l?l?l?l?d')
    echo "$found"
    grep -qx "$sum:$password" <<<"$found"
}

run_hashcat() {
    verdict md5 hashcat_finds 0 md5sum
    verdict sha256-optimized hashcat_finds 1400 sha256sum --optimized-kernel-enable
}

# The test itself passes where a platform is missing or gives an error.
openmm_is_installed() {
    local text
    text=$(timeout -s KILL 1800 python3 -m openmm_client installation "$platform_index") || return
    echo "$text"
    grep -q '^Reference vs. OpenCL: [0-9]' <<<"$text"
}

run_openmm() {
    verdict installation openmm_is_installed
}

# ffmpeg_agrees FILTER: on our side, no byte of the frames is further than 1 from the reference's.
ffmpeg_agrees() {
    local frames=$logs/${1%%=*}.yuv
    local expected=${frames/\/ours\/run_ffmpeg/\/reference\/run_ffmpeg}
    timeout -s KILL 300 ffmpeg -nostdin -v error -init_hw_device "opencl=chosen:$platform_index.0" \
        -filter_hw_device chosen -f lavfi -i testsrc2=size=322x182 -frames:v 3 \
        -vf "format=yuv420p,hwupload,$1,hwdownload,format=yuv420p" -f rawvideo "$frames" || return
    python3 -m compare_bytes "$expected" "$frames"
}

run_ffmpeg() {
    local filter
    for filter in avgblur_opencl=3 unsharp_opencl sobel_opencl erosion_opencl transpose_opencl \
        nlmeans_opencl=s=4:p=3:r=5; do
        verdict "${filter%%=*}" ffmpeg_agrees "$filter"
    done
}

# Checked kernels and traces, in a script that knows nothing of them. The reference has neither.
run_debugging() {
    [[ $side == ours ]] || return 0
    CLCUDA_CHECK=1 CLCUDA_TRACE=$logs/timeline.json PYOPENCL_CTX=$platform_index XDG_CACHE_HOME=$results/cache \
        logged script python3 -m overrun
    wait
    verdict overrun grep "source:4: in kernel 'shift'.* the argument 'to'" "$logs/script.log"
    verdict timeline python3 -m find_in_trace "$logs/timeline.json" shift write read
}

# A test that has no result on our side has failed, since a crash ends a whole file of them.
compare() {
    awk -v client="$1" '
        function judge(name, test) {
            test = name
            sub(/\[.*/, "", test)
            if (test in excused) { excuses++; return }
            printf "%s: %s: %s on the reference, and on clcuda: %s\n", client, name,
                name in theirs ? theirs[name] : "no result", name in ours ? ours[name] : "no result"
            worse++
        }
        FILENAME == ARGV[1] { if (NF && $1 !~ /^#/) excused[$1]; next }
        FILENAME == ARGV[2] { ours[$1] = $2; our_count[$2]++; next }
        { theirs[$1] = $2; their_count[$2]++; their_total++ }
        END {
            for (name in theirs)
                if (theirs[name] == "pass" && !(name in ours && ours[name] != "skip")) judge(name)
            for (name in ours)
                if (ours[name] == "fail" && !(name in theirs && theirs[name] == "fail")) judge(name)
            printf "%s: clcuda %d pass, %d skip, %d fail; reference %d pass, %d skip, %d fail; %d excused\n", client,
                our_count["pass"], our_count["skip"], our_count["fail"],
                their_count["pass"], their_count["skip"], their_count["fail"], excuses
            # A reference that passes nothing would excuse anything.
            is_unjudged = their_total && !their_count["pass"] && our_count["skip"] + our_count["fail"]
            exit worse || !our_count["pass"] || is_unjudged
        }' "$root/tests/icd/excused.txt" "$results"/{ours,reference}/"run_$1.txt"
}

(($#)) || set -- clinfo piglit pyopencl clblast hashcat openmm ffmpeg debugging
require_functions run "$@"
status=0
for client; do
    need_folders "${client/debugging/pyopencl}"
    for side in ${SIDES:-reference ours}; do
        on_side "$side" "${client/debugging/pyopencl}" "run_$client"
    done
    mkdir -p "$results/reference" && touch "$results/reference/run_$client.txt"
    compare "$client" || status=1
done
echo "The logs are in $results."
exit $status
