# shellcheck shell=bash disable=SC2034
# What the scripts share: installing missing packages, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${CLCUDA_BUILD_DIR:-$root/build}
# Downloads that several build folders share.
deps=$root/build-deps

build_packages=(gcc libc6-dev make cmake libxxhash-dev libdlpack-dev opencl-c-headers ocl-icd-libopencl1)

has_device_driver() {
    [[ -e /dev/nvidiactl || -e /dev/kfd || -e /dev/dxg ]] && return
    compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null && compgen -G '/dev/dri/renderD*' >/dev/null
}

# Installs those of the given Debian packages that are missing. Elsewhere it only names them.
need_packages() {
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. You need your system's counterparts of: $*" >&2
        return
    fi
    local package missing=() sudo=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing with apt-get: ${missing[*]}" >&2
    if ((EUID != 0)); then
        sudo=(sudo)
        command -v sudo >/dev/null || {
            echo "That needs root, and there is no sudo. Install them, and run this again." >&2
            return 1
        }
    fi
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# build_in FOLDER CMAKE_OPTION...: configures and builds, and is quiet unless that fails.
build_in() {
    local folder=$1
    shift
    mkdir -p "$folder"
    echo "Building in $folder" >&2
    { cmake -S "$root" -B "$folder" "$@" && cmake --build "$folder" -j "$(nproc)"; } \
        >"$folder/build.log" 2>&1 || {
        cat "$folder/build.log" >&2
        return 1
    }
}

# build_release FOLDER CMAKE_OPTION...: builds release 1.0.0 from the repository's history, once.
# Its source is in FOLDER/source.
build_release() {
    local folder=$1
    [[ -e $folder/complete ]] && return
    need_packages git
    mkdir -p "$folder/source"
    git -C "$root" archive f3042a4 | tar -x -C "$folder/source"
    root=$folder/source build_in "$@"
    touch "$folder/complete"
}

# debian_files PACKAGE FOLDER DEPTH PATTERN...: unpacks the files of a Debian package that match into
# FOLDER, once, without the first DEPTH parts of their paths. The package is not installed.
debian_files() (
    package=$1 folder=$2 depth=$3
    shift 3
    [[ -d $folder ]] && return
    download=$(mktemp -d)
    trap 'rm -rf "$download"' EXIT
    chmod go+rwx "$download"
    (cd "$download" && { apt-get download -qq "$package" || { apt-get update -qq && apt-get download -qq "$package"; }; })
    mkdir -p "$download/files" "$(dirname "$folder")"
    dpkg-deb --fsys-tarfile "$download"/*.deb |
        tar -x -C "$download/files" --strip-components "$depth" --wildcards "$@"
    mv "$download/files" "$folder"
)

# debian_source PACKAGE FOLDER: unpacks the upstream source of a package of Debian 12 into FOLDER.
# It uses lists of its own, since few systems have a deb-src line.
debian_source() (
    package=$1 folder=$2
    download=$(mktemp -d)
    trap 'rm -rf "$download"' EXIT
    chmod go+rwx "$download"
    mkdir -p "$download/lists/partial" "$folder"
    # shellcheck disable=SC2016 # the fields are apt's
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main contrib' |
        grep ' bookworm main' | sort -u >"$download/sources.list"
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$download/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$download/lists" -o "Dir::Cache=$download")
    "${apt[@]}" update
    (cd "$download" && "${apt[@]}" source --only-source --download-only --tar-only "$package")
    tar -xf "$download/$package"_*.orig.tar.?z -C "$folder" --strip-components 1
)

# conda_packages NAME PACKAGE...: unpacks packages from conda-forge into $deps/NAME, once.
conda_packages() {
    local folder=$deps/$1
    shift
    [[ -e $folder/complete ]] && return
    command -v micromamba >/dev/null || {
        echo "micromamba is needed to fetch $*" >&2
        return 1
    }
    rm -rf "$folder"
    micromamba create -y -q -p "$folder" -c conda-forge "$@" >&2
    touch "$folder/complete"
}

# The folder of a CUDA toolkit with NVRTC and the driver's headers, fetched if none is installed.
cuda_toolkit() {
    local folder=${CUDA_HOME:-/usr/local/cuda}
    if [[ ! -e $folder/include/nvrtc.h ]]; then
        conda_packages cuda cuda-version=13.0 cuda-nvrtc-dev cuda-cudart-dev cuda-driver-dev cuda-cccl \
            libnvjitlink-dev
        folder=$deps/cuda/targets/x86_64-linux
    fi
    echo "$folder"
}

# Builds for HIP's NVIDIA platform in the given folder. Debian's HIP 5.2 headers do not compile
# against CUDA 13's runtime headers, so 12.9's are fetched.
build_hip_on_nvidia() {
    need_packages libamdhip64-dev
    conda_packages cudart12 cuda-cudart-dev_linux-64=12.9.79 cuda-cudart-static_linux-64=12.9.79 \
        cuda-crt-dev_linux-64=12.9.86
    CUDA_HOME=$(cuda_toolkit) build_in "$@" -DBACKEND=hip -DHIP_PLATFORM=nvidia \
        -DHIP_CUDART_ROOT="$deps/cudart12/targets/x86_64-linux"
}
