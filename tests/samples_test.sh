#!/usr/bin/env bash
# Runs each sample on $CLCUDA_DEVICE. usage: samples_test.sh BUILD_FOLDER
set -euo pipefail
cd "$1/samples"
if ! ./device_info; then
    echo "SKIP samples: there is no device $CLCUDA_DEVICE"
    exit 77
fi
output=$(./saxpy)
echo "$output"
[[ $output == "Device: "*$'\n12 24 36 48' ]]
./blur
./cg
./particles
./two_devices
picture=$(mktemp)
trap 'rm -f "$picture"' EXIT
./mandelbrot "$picture"
[[ $(head -n 1 "$picture") == 'P6 1200 900 255' && $(wc -c <"$picture") == $((16 + 3 * 1200 * 900)) ]]
# rusticl 22 aborts on kernels with images, and has no event times.
if [[ $CLCUDA_DEVICE != *rusticl* ]]; then
    ./tomography "$picture" 96
    [[ $(head -n 1 "$picture") == 'P5 96 96 255' ]]
    ./tuned
fi
[[ $(./cuda_template) == $'running_sum<int>(int *data)\n0 1 3 6 10 15 21 28' ]]
