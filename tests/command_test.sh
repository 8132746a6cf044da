#!/usr/bin/env bash
# Tests the clcuda command on the default device. usage: command_test.sh PATH_OF_CLCUDA
set -euo pipefail
clcuda=$1
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/expect.sh"

expect 0 compile "$clcuda" --help
expect 0 --json "$clcuda" devices --help
expect 0 --target "$clcuda" compile --help
expect 2 'unknown command' "$clcuda" frobnicate
expect 2 'no file' "$clcuda" compile -DX
expect 2 'must follow --target' "$clcuda" compile a.cl --target
expect 1 'no device matches' "$clcuda" compile a.cl --target opencl:99
"$clcuda" devices --json | python3 -m json.tool >/dev/null
if [[ $("$clcuda" devices) != *'[default]'* ]]; then
    echo 'SKIP compiling: there is no device'
    exit 77
fi

echo 'kernel void scale(global float *x, T a) { *x *= a; }' >'my kernel.k'
expect 0 'scale(__global float *x, float a)' "$clcuda" compile 'my kernel.k' -D T=float -o saved
expect 0 '0 bytes local' "$clcuda" compile 'my kernel.k' -D T=float
expect 0 'my kernel.k"' "$clcuda" compile 'my kernel.k' -DT=float --emit-source
cp saved before
expect 1 'my kernel.k' "$clcuda" compile 'my kernel.k' -o saved
cmp saved before
expect 1 "cannot read 'absent.cl'" "$clcuda" compile absent.cl
expect 1 'cannot write' "$clcuda" compile 'my kernel.k' -DT=int -o no/such/folder
expect 2 'overwrite the source' "$clcuda" compile 'my kernel.k' -DT=int -o './my kernel.k'
echo 'int twice(int x); kernel void first(global int *x) { *x = twice(*x) + 1; }' >a.cl
echo 'int twice(int x) { return 2 * x; } kernel void second(global int *x) { *x += 1; }' >b.cl
expect 0 'second(__global int *x)' "$clcuda" compile a.cl b.cl
expect 1 "'a.cl' already" "$clcuda" compile a.cl a.cl
expect 2 'overwrite the source' "$clcuda" compile a.cl b.cl -o b.cl
export CLCUDA_CACHE_DIR=$work/cache
expect 0 scale "$clcuda" compile 'my kernel.k' -DT=short
expect 0 'entries: 1' "$clcuda" cache info
expect 0 'Removed 1 entries' "$clcuda" cache clear
expect 2 'info or clear' "$clcuda" cache
expect 0 scale env -u HOME -u XDG_CACHE_HOME -u CLCUDA_CACHE_DIR "$clcuda" compile 'my kernel.k' -DT=int
echo 'The command works.'
