#!/usr/bin/env bash
# Fetches the programs that icd_clients.sh and icd_speed.sh run, each into a folder of its own under
# $ICD_CLIENTS. A folder has only what is run, in at most 40 MiB, and works wherever it is copied to:
# it needs this host's glibc or a later one, libstdc++ and zlib. One that is there already is kept.
#   $PYTHON_VERSION  of the host that will run them, such as 3.12; this one's by default
# usage: icd_fetch.sh [clinfo] [piglit] [pyopencl] [clblast] [hashcat] [openmm] [clpeak] [ffmpeg]
# shellcheck disable=SC2317 # each client's function is called by its name
set -euo pipefail
# shellcheck source=scripts/icd_common.sh
source "$(dirname "$0")/icd_common.sh"

most_mebibytes=40

# Each fetch_CLIENT fills the current folder, and may use $scratch.

# take PACKAGE FOLDER PATTERN...: the Debian package's files that match, side by side in FOLDER.
take() {
    local package=$1 folder=$2
    shift 2
    debian_files "$package" "$scratch/files" 0 "$@"
    mkdir -p "$folder"
    find "$scratch/files" ! -type d -exec mv -t "$folder" {} +
    rm -r "$scratch/files"
}

# from_wheels COMMAND ARGUMENT...: pip, for the Python that will run them.
from_wheels() {
    need_packages python3-pip
    python3 -m pip "$1" -q --disable-pip-version-check --only-binary :all: \
        ${PYTHON_VERSION:+--python-version "$PYTHON_VERSION"} "${@:2}"
}

# NumPy stays in its wheel, which has a third of its size.
python_packages() {
    from_wheels install --no-compile --target packages "$@"
    from_wheels download numpy
}

# Every folder has this one's files: the scripts find their platform with it.
fetch_clinfo() {
    take clinfo . '*/bin/clinfo'
    take ocl-icd-libopencl1 . '*/libOpenCL.so.1*'
}

fetch_piglit() {
    take piglit . '*/piglit/bin/cl-api-*' '*/piglit/bin/cl-custom-*' \
        '*/piglit/lib/libpiglitutil.so*' '*/piglit/lib/libpiglitutil_cl.so*'
    take libegl1 . '*/libEGL.so.*'
    take libglvnd0 . '*/libGLdispatch.so.*'
}

fetch_pyopencl() {
    local release=pyopencl==2025.2.7
    python_packages --no-deps $release pytools platformdirs siphash24 typing_extensions mako markupsafe \
        pytest iniconfig packaging pluggy pygments
    # The tests are only in the source archive.
    python3 -m pip download -q --disable-pip-version-check --no-deps --no-binary pyopencl -d "$scratch" $release
    tar -xf "$scratch"/pyopencl-*.tar.gz --strip-components 1 --wildcards '*/test'
}

fetch_clblast() {
    take clblast-tests . "${routines[@]/#/*/clblast_test_}"
    take libclblast1 . '*/libclblast.so.*'
    take libblas3 . '*/libblas.so.*'
}

fetch_hashcat() {
    take hashcat . '*/bin/hashcat'
    take hashcat modules '*/module_'{00000,01400,00400}.so
    debian_files hashcat-data "$scratch/data" 4 '*/share/hashcat/*'
    mkdir OpenCL
    mv "$scratch"/data/{hashcat.hcstat2,tunings} .
    # It looks for the last, and for its module, to see that it is installed.
    mv "$scratch"/data/OpenCL/{inc_*,markov_*,shared.cl,m00000_a3-*,m01400_a3-*,m00400-pure.cl} OpenCL
    take libminizip1 . '*/libminizip.so.*'
    take libxxhash0 . '*/libxxhash.so.*'
    ln -s libOpenCL.so.1 libOpenCL.so # which it tries first
}

fetch_openmm() {
    python_packages --no-deps openmm==8.6.1
    rm -r packages/OpenMM.libs/include
    find packages/OpenMM.libs/lib/plugins -type f ! -name libOpenMMOpenCL.so -delete
    find packages/openmm/app/data -type f ! -name test.pdb ! -name 'tip3p.*' ! -name amber99sb.xml \
        ! -name residues.xml ! -name pdbNames.xml -delete
    # shellcheck disable=SC2016 # the dynamic loader fills these in
    patchelf --set-rpath '$ORIGIN/..:$ORIGIN/../../../..' packages/OpenMM.libs/lib/plugins/*
}

# Debian's build needs some 200 libraries, so this builds its source with little but OpenCL's filters.
fetch_ffmpeg() {
    need_packages gcc libc6-dev make xz-utils ocl-icd-opencl-dev
    local target=$PWD
    cd "$scratch"
    debian_source ffmpeg .
    {
        ./configure --disable-{everything,autodetect,asm,debug,doc,network,ffprobe,swresample} \
            --optflags=-O1 --enable-opencl --enable-indev=lavfi --enable-protocol=file \
            --enable-{decoder,encoder,muxer}=rawvideo --enable-decoder=wrapped_avframe \
            --enable-filter='*_opencl,testsrc2,format,scale,hwupload,hwdownload' &&
            make -j "$jobs" ffmpeg
    } >build.log 2>&1 || {
        cat build.log >&2
        return 1
    }
    mv ffmpeg "$target"
}

fetch_clpeak() {
    take clpeak . '*/bin/clpeak'
}

# Has the folder's programs look beside themselves, and fails unless that is enough.
make_portable() {
    local file files=() outside mebibytes
    for file in *; do
        [[ -L $file ]] || ! patchelf --print-needed "$file" &>/dev/null || files+=("$file")
    done
    # shellcheck disable=SC2016 # the dynamic loader fills it in
    patchelf --force-rpath --set-rpath '$ORIGIN' "${files[@]}"
    outside=$(LD_LIBRARY_PATH='' ldd "${files[@]/#/$PWD/}" | grep -F '=>' | grep -vF "=> $PWD/" |
        grep -vE '^\s*lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z)\.so') || true
    mebibytes=$(du -sm --apparent-size . | cut -f1)
    [[ -z $outside ]] || echo "$client needs libraries from outside its folder: $outside" >&2
    ((mebibytes <= most_mebibytes)) || echo "$client has $mebibytes MiB; the limit is $most_mebibytes." >&2
    [[ -z $outside ]] && ((mebibytes <= most_mebibytes))
}

# ensure CLIENT
ensure() (
    client=$1
    [[ ! -d $clients/$client ]] || return 0
    need_packages patchelf
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch" "$clients/$client.part"' EXIT
    chmod go+rx "$scratch" # apt downloads as another user
    mkdir -p "$clients/$client.part"
    cd "$clients/$client.part"
    ("fetch_$client")
    [[ $client == clinfo ]] || cp -a "$clients"/clinfo/* .
    make_portable
    mv "$clients/$client"{.part,}
)

(($#)) || set -- clinfo piglit pyopencl clblast hashcat openmm clpeak ffmpeg
require_functions fetch "$@"
ensure clinfo
for client; do
    ensure "$client"
    du -sh "$clients/$client"
done
