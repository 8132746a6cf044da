#!/usr/bin/env bash
# Gets clcuda in each way that a user's project can, and runs saxpy.
# usage: package_test.sh FOLDER_OF_A_SHARED_BUILD
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
# shellcheck source=tests/expect.sh
source "$root/tests/expect.sh"
export CLCUDA_CACHE=off CLCUDA_DEVICE=opencl
mkdir consumer
cp "$root/tests/package/CMakeLists.txt" "$root/samples/saxpy.c" consumer

# consume FOLDER CMAKE_OPTION...
consume() {
    expect 0 'Build files' cmake -S consumer -B "$@"
    expect 0 'saxpy' cmake --build "$1" -j "$(nproc)"
    expect 0 '12 24 36 48' "$1/saxpy"
}

# consume_installed PREFIX: through CMake, and through pkg-config.
consume_installed() {
    local pc flags
    consume "$1-cmake" -DCMAKE_PREFIX_PATH="$work/$1"
    pc=$(dirname "$(find "$work/$1" -name clcuda.pc)")
    read -ra flags < <(PKG_CONFIG_PATH=$pc pkg-config --cflags --libs clcuda)
    cc consumer/saxpy.c "${flags[@]}" -o "$1-pkg-config"
    expect 0 '12 24 36 48' env LD_LIBRARY_PATH="$pc/.." "./$1-pkg-config"
}

expect 0 '.deb generated' cpack --config "$build/CPackConfig.cmake" -B packages
expect 0 'libc6' dpkg-deb --field packages/clcuda_*.deb Depends
dpkg-deb --extract packages/clcuda_*.deb deb
mkdir tar
tar -xf packages/clcuda-*.tar.gz -C tar --strip-components=1
for prefix in deb/usr tar; do
    consume_installed "$prefix"
    expect 0 '[libclcuda.so.1]' readelf -d "$prefix-cmake/saxpy"
    expect 0 'opencl:0' "$prefix/bin/clcuda" devices
    if grep -rlF -e "$root" -e "$build" "$prefix"; then fail "$prefix names the checkout"; fi
done
for vendors in deb/etc/OpenCL/vendors tar/etc/OpenCL/vendors; do
    [[ $(<"$vendors/clcuda.icd") == libclcuda_icd.so ]] || fail "$vendors does not name the OpenCL driver"
done
expect 0 'clcuda.icd' cmake --install "$build" --prefix plain
expect 0 "libclcuda.so.1 => $work/plain/" ldd "$(<plain/etc/OpenCL/vendors/clcuda.icd)"

# A repository of the files as they are now, whatever state the checkout's history is in.
git -C "$root" ls-files -z -co --exclude-standard | tar -C "$root" --null --ignore-failed-read -T - -c |
    tar -x --one-top-level=origin
git -C origin init -q -b main
git -C origin add -A
git -C origin -c user.name=test -c user.email=test@localhost commit -q -m test
consume fetched -DGIT_URL="file://$work/origin" -DCLCUDA_INSTALL=ON
if grep -E '^(CHECK_|BACKEND|BUILD_SHARED_LIBS|CMAKE_BUILD_TYPE:STRING=.)' fetched/CMakeCache.txt; then
    fail "a subproject looks for Check, or sets its parent's variables"
fi
[[ -z $(find fetched -name unit_tests -o -name 'libclcuda.so*') ]] || fail 'a subproject builds too much'
expect 0 'libclcuda.a' cmake --install fetched --prefix static
consume_installed static
consume cxx -DCMAKE_PREFIX_PATH="$work/static" -DLANGUAGE=CXX

unset CLCUDA_DEVICE
consume added -DSOURCE_FOLDER="$work/origin" -DBACKEND=none -DLANGUAGE=CXX
grep -q 'No device' output || fail 'a subproject ignores BACKEND'
echo 'The packages work.'
