#!/usr/bin/env bash
# Times other projects' OpenCL programs on clcuda's OpenCL driver and on a reference driver, and prints
# each rate with its ratio to the reference's. A benchmark's ratio is the geometric mean of its rows'.
# It fails if one is under 0.85, or if their geometric mean is under 1. Beside what icd_common.sh reads:
#   $SMALL  1 takes sizes that suit a CPU, to try the script
# usage: icd_speed.sh [clpeak] [clblast] [hashcat] [openmm]
# shellcheck disable=SC2317 # each client's function is called by its name
set -euo pipefail
# shellcheck source=scripts/icd_common.sh
source "$(dirname "$0")/icd_common.sh"

if [[ ${SMALL-} ]]; then
    clpeak_tests=(--global-bandwidth --kernel-latency) matrix_sizes=(128) water_nm=2.1 seconds=0.5
else
    clpeak_tests=(--all-tests) matrix_sizes=(1024 4096) water_nm=6.2 seconds=1
fi

# Each time_CLIENT is for on_side, and prints lines of "BENCHMARK ROW RATE", where more is better.

# Its copies from and to a mapping involve no driver.
time_clpeak() {
    timeout -s KILL 1800 clpeak --platform "$platform_index" --device 0 "${clpeak_tests[@]}" |
        tee "$logs/clpeak.log" | awk -F ' *: *' '
            function joined(text) { gsub(/^ +| *\(G.*/, "", text); gsub(/ +/, "-", text); return text }
            /latency/ { print "clpeak launch-latency(1/ms)", 1000 / $2; next }
            /\(G[A-Z]*\)$/ { section = joined($0); next }
            section && $2 + 0 > 0 && !/memcpy/ { print "clpeak", section "/" joined($1), $2 }'
}

time_clblast() {
    timeout -s KILL 1800 python3 -m gemm_speed "$folder" "$platform_index" "$seconds" "${matrix_sizes[@]}"
}

# It gives a rate even for a kernel that has failed its self-test.
time_hashcat() {
    local pair log
    for pair in MD5:0 SHA-256:1400; do
        log=$logs/${pair%:*}.log
        own_hashcat --benchmark --machine-readable --hash-type "${pair#*:}" >"$log" 2>&1
        ! grep 'self-test failed' "$log" >&2 || return
        awk -F: -v name="${pair%:*}" 'NF == 6 { print name, "MH/s", $6 / 1e6 }' "$log"
    done
}

time_openmm() {
    timeout -s KILL 1800 python3 -m openmm_client speed "$platform_index" "$seconds" "$water_nm" |
        tee "$logs/openmm.log" | grep ^OpenMM
}

(($#)) || set -- clpeak clblast hashcat openmm
require_functions time "$@"
need_folders "$@"
status=0 tables=()
for client; do
    for side in reference ours; do
        # A client that fails should not cost the others their figures.
        on_side "$side" "$client" "time_$client" &
        if ! wait $! || [[ ! -s $results/$side/time_$client.txt ]]; then
            echo "$client has failed on the side '$side'; see $results/$side/time_$client." >&2
            status=1
        fi
    done
    tables+=("side=ours" "$results/ours/time_$client.txt" "side=reference" "$results/reference/time_$client.txt")
done
awk '
    BEGIN { format = "%-8s %-58s %10s %10s %6s\n"; printf format, "", "", "clcuda", "reference", "ratio" }
    side == "ours" { ours[$1, $2] = $3; next }
    !(ours[$1, $2] > 0) { printf format, $1, $2, "none", $3, ""; has_failed = 1; next }
    {
        ratio = ours[$1, $2] / $3
        printf format, $1, $2, ours[$1, $2], $3, sprintf("%.3f", ratio)
        if (!rows[$1]++) names[++count] = $1
        sums[$1] += log(ratio)
    }
    END {
        if (!count) exit 1
        print ""
        for (i = 1; i <= count; i++) {
            mean = sums[names[i]] / rows[names[i]]
            printf "%-14s %.3f\n", names[i], exp(mean)
            has_failed = has_failed || exp(mean) < 0.85
            total += mean
        }
        printf "%-14s %.3f\n", "geometric mean", exp(total / count)
        exit has_failed || total < 0
    }' "${tables[@]}" || status=1
exit $status
