#!/usr/bin/env bash
# Tests the clcuda command on the default device. usage: command_test.sh PATH_OF_CLCUDA
set -euo pipefail
clcuda=$1
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/expect.sh"

expect 0 compile "$clcuda" --help
expect 0 --json "$clcuda" devices --help
expect 0 --target "$clcuda" compile --help
expect 0 'info|clear' "$clcuda" cache -h
expect 0 --instance "$clcuda" compile a.cl -DX -h
expect 0 'clcuda 1.' "$clcuda" --version
# shellcheck disable=SC2016 # $0 is the inner shell's
expect 1 'cannot write' bash -c '"$0" --help >/dev/full' "$clcuda"
expect 2 'no command' "$clcuda"
expect 2 'unknown argument: --js' "$clcuda" devices --js
expect 2 'unknown argument: all' "$clcuda" devices all
expect 2 'must follow -D' "$clcuda" compile a.cl -D
expect 2 'must follow -o' "$clcuda" compile a.cl -o
expect 2 'opencl or c++, not c' "$clcuda" compile a.cl --language=c
expect 1 'no device matches' "$clcuda" compile a.cl --target=opencl:99
expect 2 'unknown command' "$clcuda" frobnicate
expect 2 'no file' "$clcuda" compile -DX
expect 2 'must follow --target' "$clcuda" compile a.cl --target
expect 1 'no device matches' "$clcuda" compile a.cl --target opencl:99
expect 2 'starts with cuda: or hip:' "$clcuda" compile a.cl --target sm_90
"$clcuda" devices --json | python3 -m json.tool >/dev/null
if [[ $("$clcuda" devices) != *'[default]'* ]]; then
    echo 'SKIP compiling: there is no device'
    exit 77
fi
expect 0 '"max_image_3d": [' "$clcuda" devices --json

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

# Each way to spell an option, before and after the file.
mkdir 'my headers'
echo 'typedef uint T;' >'my headers/type.h'
printf '#include "type.h"\n#ifndef GONE\nkernel void kept(T a) {}\n#endif\n' >c.cl
expect 0 'kept(' "$clcuda" compile -I 'my headers' -DGONE -U GONE c.cl -o=first --strip
expect 0 'kept(' "$clcuda" compile c.cl '-Imy headers' -D GONE -UGONE -cl-mad-enable -w -o second
grep -q typedef second || fail 'the binary lacks its source'
(($(wc -c <first) < $(wc -c <second))) || fail '--strip left the source in'
cp a.cl ./-dashed.cl
expect 0 'first(' "$clcuda" compile --language opencl -- -dashed.cl b.cl
echo 'template <class T> __global__ void fill(T *p) { *p = 1; }' >fill.cu
expect 0 'fill<int>' "$clcuda" compile fill.cu --instance 'fill<int>' --instance='fill<float>' --language=c++
grep -qF 'fill<float>' output || fail 'the second instance is missing'
expect 0 'nothing is saved without -o' "$clcuda" compile b.cl --strip
expect 0 'does nothing beside --native' "$clcuda" compile b.cl --native --strip -o b.native
expect 0 'needs --instance' "$clcuda" compile fill.cu
expect 1 "--output is not this command's" "$clcuda" compile fill.cu --output fill.bin

# What only looks like one of the command's own options reaches the build whole. The build refuses
# a word with a second option in it, and quotes that.
for word in -opt-info=inline -hx -target=x --targ=x --o=x --str -:x; do
    expect 1 "build option '$word -DX'" "$clcuda" compile a.cl "$word -DX" b.cl
done
expect 1 "'-cl-std=CL2' names no version" "$clcuda" compile a.cl -cl-std=CL2 b.cl
expect 2 'no file' "$clcuda" compile --str -t

export CLCUDA_CACHE_DIR=$work/cache
expect 0 scale "$clcuda" compile 'my kernel.k' -DT=short
expect 0 'entries: 1' "$clcuda" cache info
expect 0 'Removed 1 entries' "$clcuda" cache clear
expect 2 'info or clear' "$clcuda" cache
expect 0 scale env -u HOME -u XDG_CACHE_HOME -u CLCUDA_CACHE_DIR "$clcuda" compile 'my kernel.k' -DT=int

expect 0 --forget "$clcuda" tune --help
expect 2 'exclude each other' "$clcuda" tune --show --only scan
expect 1 "'scan:3' cannot be tuned" "$clcuda" tune --only reduce,scan:3
expect 1 "'wide' is not a shape" "$clcuda" tune --remember wide
expect 0 'No shapes are remembered' "$clcuda" tune --show
expect 0 'scan:8=64x2x2x1' "$clcuda" tune --remember scan:8=64x2x2x1
expect 0 '"shapes": "scan:8=64x2x2x1"' "$clcuda" tune --show --json
expect 0 'No shapes are remembered' env CLCUDA_CACHE=off "$clcuda" tune --show
expect 0 'No shapes are remembered' "$clcuda" tune --forget
expect 0 'No shapes are remembered' "$clcuda" tune --show
expect 0 'before  ' "$clcuda" tune --only reduce:4 --tries 1 --count 32768
if [[ $("$clcuda" devices) == *Portable* ]]; then
    # As if the driver miscompiled all groups but those of one work-item, which the search starts from.
    POCL_EXTRA_BUILD_FLAGS=-Dget_local_id=get_global_offset POCL_CACHE_DIR=$PWD/pocl \
        CLCUDA_TUNING=gpu,reduce=1x1x1x1 "$clcuda" tune --device opencl:pocl --only reduce:4 --tries 1 \
        --count 32768 --json >wrong.json
    expect 0 '"after": ""' python3 -m json.tool wrong.json
    expect 0 '"wrong": 1' python3 -m json.tool wrong.json
fi
echo 'The command works.'
