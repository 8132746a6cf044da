# Builds on the systems that scripts/cross.sh only imitates. The runners have no GPU.
name: Native builds

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: MSVC, runner: windows-2022, toolset: -T v143 }
          - { name: clang-cl, runner: windows-2022, toolset: -T ClangCL }
          - { name: macOS, runner: macos-15, toolset: "" }
    steps:
      - uses: actions/checkout@v4
      # The versions that Debian 12 has.
      - name: Fetch the headers
        run: |
          git clone --depth 1 --branch v0.8.1 https://github.com/Cyan4973/xxHash build-deps/xxhash
          git clone --depth 1 --branch v0.6 https://github.com/dmlc/dlpack build-deps/dlpack
          git clone --depth 1 --branch v2023.02.06 https://github.com/KhronosGroup/OpenCL-Headers build-deps/opencl
      - name: Build and install
        run: |
          cmake -S . -B build ${{ matrix.toolset }} \
            -DXXHASH_INCLUDE_DIR="$PWD/build-deps/xxhash" \
            -DDLPACK_INCLUDE_DIR="$PWD/build-deps/dlpack/include" \
            -DOPENCL_INCLUDE_DIR="$PWD/build-deps/opencl"
          cmake --build build --config Release --parallel 4
          cmake --install build --config Release --prefix "$PWD/build/installed"
      - name: Run the command and a sample
        run: |
          build/installed/bin/clcuda devices
          samples=build/samples
          [[ $RUNNER_OS != Windows ]] || samples=build/samples/Release
          "$samples/saxpy" | grep '^12 24 36 48'
      - name: Use the installed package from C++
        run: |
          cmake -S tests/cross/consumer -B build/consumer ${{ matrix.toolset }} \
            -DCMAKE_PREFIX_PATH="$PWD/build/installed"
          cmake --build build/consumer --config Release
          ctest --test-dir build/consumer --build-config Release --output-on-failure

  arm:
    name: 64-bit ARM Linux
    runs-on: ubuntu-24.04-arm
    container: debian:12
    timeout-minutes: 60
    steps:
      - name: Install what the actions need
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - name: Build, and test on PoCL
        run: scripts/test.sh -DCLCUDA_BENCH_PEERS=OFF -DCLCUDA_REQUIRED_TESTS=opencl:pocl

  mingw-build:
    name: MinGW-w64, built on Debian
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - name: Install what the actions need
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: scripts/cross.sh windows
      - uses: actions/upload-artifact@v4
        with:
          name: mingw
          if-no-files-found: error
          path: |
            build/windows/libclcuda.dll
            build/windows/unit_tests.exe

  mingw-test:
    name: MinGW-w64, tested on Windows
    needs: mingw-build
    runs-on: windows-2022
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: mingw
      - run: ./unit_tests.exe --host
