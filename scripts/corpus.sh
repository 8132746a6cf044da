#!/usr/bin/env bash
# Gives the compiler the kernels of hashcat, darktable and silx, with those programs' own options.
# Nothing is run. They are fetched from Debian's packages into $CORPUS_DIR or the build folder on
# first use. $EVERY=10 takes only each tenth program.
#   front-end  all of them through our own compiler alone
#   compile    thirty of hashcat's and all the others, through NVRTC and hiprtc too
# usage: corpus.sh --fetch | front-end|compile [--target TARGET]... [--only PATTERN] [--jobs N]
#                                                [--verbose | --commands]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

corpus=${CORPUS_DIR:-$build/corpus}
debian_files hashcat-data "$corpus/hashcat" 5 ./usr/share/hashcat/OpenCL
debian_files darktable "$corpus/darktable" 5 ./usr/share/darktable/kernels
debian_files python3-silx "$corpus/silx" 8 '*/silx/resources/opencl/*.cl'
[[ ${1-} == --fetch ]] && exit
[[ " $* " == *" front-end "* ]] && cmake --build "$build" --target corpus_front_end >&2

exec python3 -B "$root/tests/corpus/corpus.py" --build "$build" --corpus "$corpus" --every "${EVERY:-1}" "$@"
