#!/usr/bin/env bash
# Fetches the programs that icd_clients.sh and icd_speed.sh run, each into a folder of its own under
# $ICD_CLIENTS. A folder has only what is run, and works wherever it is copied to, on a host with
# this one's glibc or a later one. One that is there already is kept.
#   $PYTHON_VERSION  of the host that will run them, such as 3.12; this one's by default
# usage: icd_fetch.sh [clinfo] [piglit] [pyopencl] [clblast] [hashcat] [openmm] [ffmpeg] [clpeak] [python]
# Every run needs clinfo. "python" has NumPy and pytest, for a host that lacks them.
# shellcheck disable=SC2317 # each client's function is called by its name
set -euo pipefail
# shellcheck source=scripts/icd_common.sh
source "$(dirname "$0")/icd_common.sh"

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

wheels() {
    need_packages python3-pip
    python3 -m pip install -q --disable-pip-version-check --no-compile --only-binary :all: \
        ${PYTHON_VERSION:+--python-version "$PYTHON_VERSION"} --target packages "$@"
}

fetch_clinfo() {
    take clinfo . '*/bin/clinfo'
    take ocl-icd-libopencl1 . '*/libOpenCL.so.1*'
}

fetch_piglit() {
    take piglit . '*/piglit/bin/cl-api-*' '*/piglit/bin/cl-custom-*' \
        '*/piglit/lib/libpiglitutil.so*' '*/piglit/lib/libpiglitutil_cl.so*'
}

fetch_python() {
    wheels numpy pytest
}

fetch_pyopencl() {
    local release=pyopencl==2025.2.7
    wheels --no-deps $release pytools platformdirs siphash24 typing_extensions mako markupsafe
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
    take hashcat modules '*/module_00000.so' '*/module_01400.so'
    debian_files hashcat-data "$scratch/data" 4 '*/share/hashcat/*'
    mkdir OpenCL
    mv "$scratch"/data/{hashcat.hcstat2,tunings} .
    mv "$scratch"/data/OpenCL/{inc_*,markov_*,shared.cl,m00000_a3-*,m01400_a3-*} OpenCL
    take libminizip1 . '*/libminizip.so.*'
    take libxxhash0 . '*/libxxhash.so.*'
}

fetch_openmm() {
    wheels --no-deps openmm==8.6.1
    rm -r packages/OpenMM.libs/include
    find packages/OpenMM.libs/lib/plugins -type f ! -name libOpenMMOpenCL.so -delete
    find packages/openmm/app/data -type f ! -name test.pdb ! -name 'tip3p.*' ! -name amber99sb.xml \
        ! -name residues.xml ! -name pdbNames.xml -delete
}

# Debian's build needs some 200 libraries, so this builds its source with little but OpenCL's filters.
fetch_ffmpeg() {
    need_packages gcc libc6-dev make xz-utils ocl-icd-opencl-dev
    local target=$PWD
    cd "$scratch"
    mkdir -p lists/partial
    # shellcheck disable=SC2016 # apt fills these in
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' | sort -u >sources.list
    local apt=(apt-get -qq "-oDir::Etc::SourceList=$PWD/sources.list" -oDir::Etc::SourceParts=-
        "-oDir::State::Lists=$PWD/lists" "-oDir::Cache=$PWD")
    "${apt[@]}" update
    "${apt[@]}" source --download-only ffmpeg
    tar -xf ffmpeg_*.orig.tar.xz --strip-components 1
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

(($#)) || set -- clinfo piglit pyopencl clblast hashcat openmm ffmpeg clpeak python
require_functions fetch "$@"
for client; do
    [[ -d $clients/$client ]] || (
        scratch=$(mktemp -d)
        trap 'rm -rf "$scratch" "$clients/$client.part"' EXIT
        chmod go+rx "$scratch" # apt downloads as another user
        mkdir -p "$clients/$client.part"
        cd "$clients/$client.part"
        "fetch_$client"
        mv "$clients/$client"{.part,}
    )
    du -sh "$clients/$client"
done
