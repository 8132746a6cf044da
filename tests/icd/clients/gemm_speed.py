"""usage: gemm_speed.py FOLDER PLATFORM SECONDS SIZE...

Times the products of square matrices by the CLBlast in that folder, on the first device of the
OpenCL platform with that index, and prints "GEMM ROW RATE", in GFLOPS.
"""

import ctypes
import sys
import time
from ctypes import byref, c_double, c_float, c_size_t, c_uint64, c_void_p

ALL_DEVICES, READ_WRITE = c_uint64(0xFFFFFFFF), c_uint64(1)
COLUMN_MAJOR, NOT_TRANSPOSED = 102, 111
ZERO = c_size_t(0)
NO_EVENTS = 0, None, None

folder, platform_index, duration, *edges = sys.argv[1:]
opencl = ctypes.CDLL(f"{folder}/libOpenCL.so.1")
clblast = ctypes.CDLL(f"{folder}/libclblast.so.1")


def call(library: ctypes.CDLL, name: str, *arguments: object) -> None:
    if code := library[name](*arguments):
        sys.exit(f"{name} has failed with {code}")


def create(name: str, *arguments: object) -> c_void_p:
    function = opencl[name]
    function.restype = c_void_p
    return c_void_p(function(*arguments, None) or sys.exit(f"{name} has failed"))


def gigaflops(
    routine: str, real: type[c_float] | type[c_double], size: int, seconds: float
) -> float:
    width, count = c_size_t(ctypes.sizeof(real)), c_size_t(size)
    total = c_size_t(size * size * width.value)
    matrices = [create("clCreateBuffer", context, READ_WRITE, total, None) for _ in range(3)]
    for matrix in matrices:
        call(
            opencl,
            "clEnqueueFillBuffer",
            queue,
            matrix,
            byref(real(0.5)),
            width,
            ZERO,
            total,
            *NO_EVENTS,
        )
    left, right, product = ((matrix, ZERO, count) for matrix in matrices)
    arguments = COLUMN_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, count, count, count
    operands = real(1), *left, *right, real(0), *product

    def run(repeats: int) -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            call(clblast, f"CLBlast{routine}", *arguments, *operands, byref(queue), None)
        call(opencl, "clFinish", queue)
        return time.perf_counter() - start

    repeats = 1
    run(repeats)  # this builds the kernels
    while (elapsed := run(repeats)) < seconds / 2:
        repeats *= 2
    last, offset = real(), c_size_t(total.value - width.value)
    call(
        opencl, "clEnqueueReadBuffer", queue, matrices[2], 1, offset, width, byref(last), *NO_EVENTS
    )
    if last.value != size / 4:
        sys.exit(f"{routine} gives {last.value}, not {size / 4}")
    for matrix in matrices:
        call(opencl, "clReleaseMemObject", matrix)
    return 2 * size**3 * repeats / elapsed / 1e9


platforms, device = (c_void_p * 16)(), c_void_p()
call(opencl, "clGetPlatformIDs", len(platforms), platforms, None)
call(
    opencl,
    "clGetDeviceIDs",
    c_void_p(platforms[int(platform_index)]),
    ALL_DEVICES,
    1,
    byref(device),
    None,
)
context = create("clCreateContext", None, 1, byref(device), None, None)
queue = create("clCreateCommandQueue", context, device, c_uint64(0))
for edge in edges:
    for name, number in ("Sgemm", c_float), ("Dgemm", c_double):
        rate = gigaflops(name, number, int(edge), float(duration))
        print(f"GEMM {name}-{edge}(GFLOPS) {rate:.5g}", flush=True)
