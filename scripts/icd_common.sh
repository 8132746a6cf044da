# shellcheck shell=bash disable=SC2034
# What the scripts share that run other projects' programs on our OpenCL driver and on a reference.
#   $CLCUDA_ICD_DEVICES  our device; opencl:pocl by default
#   $REFERENCE           the other driver's library; PoCL's by default
#   $ICD_CLIENTS         where icd_fetch.sh puts the programs; build-deps/icd-clients by default
#   $ICD_RESULTS         where the logs go; icd-clients in the build folder by default
#   $JOBS                how many tests run at once
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

export CLCUDA_ICD_DEVICES=${CLCUDA_ICD_DEVICES:-opencl:pocl}
build=$(realpath -m "$build")
clients=$(realpath -m "${ICD_CLIENTS:-$deps/icd-clients}")
results=$(realpath -m "${ICD_RESULTS:-$build/icd-clients}")
jobs=${JOBS:-$(nproc)}
routines=(xaxpy xdot xnrm2 xscal xswap xamax xgemv xger xgemm)

# require_functions PREFIX CLIENT...: ends the script unless it has PREFIX_CLIENT for each.
require_functions() {
    local prefix=$1 client
    shift
    for client; do
        declare -F "${prefix}_$client" >/dev/null && continue
        echo "There is no client '$client'; use $(compgen -A function "${prefix}_" | cut -d_ -f2 | xargs)." >&2
        exit 2
    done
}

# Fetches only what is missing, so a host that was given the folders needs no network.
need_folders() {
    local folder
    for folder; do
        [[ -d $clients/$folder ]] || "$root/scripts/icd_fetch.sh" "$folder" >&2
    done
}

# For a folder of Python's packages, until the shell ends.
unpack_numpy() {
    local version
    version=$(python3 -c 'import sys; print(*sys.version_info[:2], sep=".")')
    compgen -G "$folder/numpy-*-cp${version/./}-*.whl" >/dev/null || {
        echo "$folder is for another Python. Delete it, and fetch it with PYTHON_VERSION=$version." >&2
        exit 1
    }
    unpacked=$(mktemp -d)
    trap 'rm -r "$unpacked"' EXIT
    python3 -m zipfile --extract "$folder"/numpy-*.whl "$unpacked"
    PYTHONPATH+=:$folder/packages:$unpacked
}

# on_side SIDE FOLDER FUNCTION: calls the function with the loader set up for "ours" or "reference",
# and keeps what it prints in $results/SIDE/FUNCTION.txt. The function is given $side, the client's
# $folder, the platform's $platform_name and $platform_index, and an empty folder for $logs.
on_side() {
    (
        enter_side "$@"
        "$3" >"$logs.txt"
    )
}

enter_side() {
    side=$1 folder=$clients/$2 logs=$results/$1/$3
    rm -rf "$logs"
    mkdir -p "$logs/vendors"
    pattern=.
    if [[ $side == ours ]]; then
        pattern=clcuda
        echo "$build/libclcuda_icd.so" >"$logs/vendors/clcuda.icd"
    fi
    if [[ $side == reference || $CLCUDA_ICD_DEVICES == *opencl* ]]; then
        echo "${REFERENCE:-$(cat /etc/OpenCL/vendors/pocl.icd)}" >"$logs/vendors/reference.icd"
    fi
    unset OCL_ICD_FILENAMES
    export OCL_ICD_VENDORS=$logs/vendors/ PYTHONDONTWRITEBYTECODE=1
    export LD_LIBRARY_PATH=$build${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} PYTHONPATH=$root/tests/icd/clients
    [[ ! -d $folder/packages ]] || unpack_numpy
    PATH=$folder:$PATH
    read -r platform_index platform_name < <(clinfo --list | grep -B1 'Device #0' |
        sed -n "s/^Platform #\([0-9]*\): \($pattern.*\)/\1 \2/p") || {
        echo "No platform with a device matches '$pattern' in $OCL_ICD_VENDORS." >&2
        exit 1
    }
}

# Runs hashcat on the side's device. It writes beside its own file, so each side has a copy.
own_hashcat() {
    [[ -d $logs/hashcat ]] || cp -r "$folder" "$logs/hashcat"
    local device hashcat=("$logs/hashcat/hashcat" --backend-ignore-cuda --backend-ignore-hip)
    device=$("${hashcat[@]}" --backend-info | awk -v platform="OpenCL Platform ID #$((platform_index + 1))" '
        $0 == platform { is_ours = 1 }
        is_ours && $2 == "Device" && !found++ { print substr($4, 2) }')
    timeout -s KILL 1800 "${hashcat[@]}" --backend-devices "$device" --opencl-device-types 1,2 \
        --hwmon-disable --quiet "$@" </dev/null
}
