#!/usr/bin/env bash
# Runs other projects' OpenCL tests on clcuda's OpenCL driver and on a reference driver, and fails
# if one that passes on the reference does not on ours, unless tests/icd/excused.txt says why.
#   $CLCUDA_ICD_DEVICES  our device; opencl:pocl by default
#   $REFERENCE           the other driver's library; PoCL's by default
#   $EVERY               10 takes each tenth of piglit's programs and of PyOpenCL's tests
#   $PYOPENCL_FILES      PyOpenCL's test files, and $ROUTINES CLBlast's routines
# usage: icd_clients.sh [clinfo] [piglit] [pyopencl] [clblast]
# shellcheck disable=SC2317 # each client's functions are called by its name
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

export CLCUDA_ICD_DEVICES=${CLCUDA_ICD_DEVICES:-opencl:pocl}
reference=${REFERENCE:-$(cat /etc/OpenCL/vendors/pocl.icd)}
every=${EVERY:-1}
results=$build/icd-clients
pyopencl_version=2025.2.7

mkdir -p "$results"/vendors/{ours,reference}
echo "$reference" | tee "$results"/vendors/{ours,reference}/reference.icd >/dev/null
cp "$build/vendors/clcuda.icd" "$results/vendors/ours"

sample() {
    awk -v every="$every" 'NR % every == 0'
}

# verdict NAME COMMAND...: a line of results, by the command's exit status.
verdict() {
    local name=$1
    shift
    if timeout -s KILL 1800 "$@" >"$logs/$name.log" 2>&1; then echo "$name pass"; else echo "$name fail"; fi
}

# Each run_CLIENT prints lines of "TEST pass", "TEST skip" or "TEST fail". It is given the
# platform's $platform_name and $platform_index, and a folder for $logs.

fetch_clinfo() { :; }

run_clinfo() {
    local flag result
    for flag in --human --raw; do
        result=$(verdict "clinfo$flag" clinfo "$flag" --device "$platform_index:0")
        # It prints a failed query in angle brackets, and goes on.
        if grep -q '<.*\(error\|mismatch\).*>' "$logs/clinfo$flag.log"; then result="clinfo$flag fail"; fi
        echo "$result"
    done
}

fetch_piglit() {
    debian_files piglit "$deps/piglit-api" 6 '*/piglit/bin/cl-api-*' '*/piglit/bin/cl-custom-*' \
        '*/piglit/lib/libpiglitutil.so*' '*/piglit/lib/libpiglitutil_cl.so*'
}

run_piglit() {
    local name result
    for name in $(find "$deps/piglit-api" -name 'cl-*' -printf '%f\n' | LC_ALL=C sort | sample); do
        LD_LIBRARY_PATH=$deps/piglit-api:${LD_LIBRARY_PATH-} PIGLIT_CL_PLATFORM=$platform_name \
            timeout -s KILL 300 "$deps/piglit-api/$name" >"$logs/$name.log" 2>&1 || true
        result=$(sed -n 's/^PIGLIT: {"result": "\(pass\|skip\)" *}/\1/p' "$logs/$name.log")
        echo "$name ${result:-fail}"
    done
}

fetch_pyopencl() {
    local folder=$deps/pyopencl-$pyopencl_version
    [[ -e $folder/complete ]] && return
    need_packages python3-pip
    rm -rf "$folder"
    python3 -m pip install -q --target "$folder/packages" "pyopencl==$pyopencl_version" pytest mako
    # The tests are only in the source archive.
    python3 -m pip download -q --no-deps --no-binary pyopencl -d "$folder" "pyopencl==$pyopencl_version"
    tar -xf "$folder"/pyopencl-*.tar.gz -C "$folder" --strip-components 1 --wildcards '*/test'
    touch "$folder/complete"
}

run_pyopencl() (
    cd "$deps/pyopencl-$pyopencl_version/test"
    export PYTHONPATH=../packages:$root/tests/icd PYOPENCL_TEST=$platform_index PYOPENCL_CTX=$platform_index
    export XDG_CACHE_HOME=$results/cache EVERY=$every RESULTS=$logs/results
    read -ra files <<<"${PYOPENCL_FILES:-$(echo test_*.py)}"
    : >"$RESULTS"
    for file in "${files[@]}"; do
        timeout -s KILL 3600 python3 -m pytest -q -p no:cacheprovider -p pytest_results "$file" \
            >"$logs/$file.log" 2>&1 || true
    done
    cat "$RESULTS"
)

fetch_clblast() {
    need_packages clblast-tests
}

run_clblast() {
    local routine
    for routine in ${ROUTINES:-xaxpy xdot xnrm2 xscal xswap xamax xgemv xger xgemm}; do
        verdict "$routine" "clblast_test_$routine" -platform "$platform_index" -device 0
    done
}

# run_on SIDE CLIENT
run_on() (
    export OCL_ICD_VENDORS=$results/vendors/$1
    logs=$results/$1/$2
    mkdir -p "$logs"
    pattern=.
    [[ $1 == reference ]] || pattern=clcuda
    read -r platform_index platform_name < <(clinfo --list | sed -n "s/^Platform #\([0-9]*\): \($pattern.*\)/\1 \2/p") || {
        echo "No platform matches '$pattern' in $OCL_ICD_VENDORS." >&2
        exit 1
    }
    "run_$2" >"$logs.txt"
)

# A test that has no result on our side has failed, since a crash ends a whole file of them.
compare() {
    awk -v client="$1" '
        FILENAME == ARGV[1] { if (NF && $1 !~ /^#/) excused[$1]; next }
        FILENAME == ARGV[2] { ours[$1] = $2; our_count[$2]++; next }
        { their_count[$2]++ }
        $2 == "pass" && ours[$1] != "pass" {
            test = $1
            sub(/\[.*/, "", test)
            if (test in excused) { excuses++; next }
            print client ": " $1 " passes on the reference, and on clcuda: " (ours[$1] ? ours[$1] : "no result")
            worse++
        }
        END {
            printf "%s: clcuda %d pass, %d skip, %d fail; reference %d pass, %d skip, %d fail; %d excused\n", client,
                our_count["pass"], our_count["skip"], our_count["fail"],
                their_count["pass"], their_count["skip"], their_count["fail"], excuses
            exit worse || !their_count["pass"]
        }' "$root/tests/icd/excused.txt" "$results"/{ours,reference}/"$1.txt"
}

need_packages clinfo
(($#)) || set -- clinfo piglit pyopencl clblast
status=0
for client; do
    declare -F "fetch_$client" >/dev/null || {
        echo "There is no client '$client'; use clinfo, piglit, pyopencl or clblast." >&2
        exit 2
    }
    "fetch_$client"
    run_on reference "$client"
    run_on ours "$client"
    compare "$client" || status=1
done
echo "The logs are in $results."
exit $status
