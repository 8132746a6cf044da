"""Sorts a PyTorch tensor in place with no copy, on PyTorch's own stream.

usage: python torch_sort.py PATH/libclcuda.so
"""

import sys
from ctypes import CDLL, c_char_p, c_int, c_size_t, c_uint, c_void_p, py_object, pythonapi
from typing import Any

import torch  # type: ignore[import-not-found, unused-ignore]

CLCUDA_FLOAT = 4
USED = b"used_dltensor"  # a capsule keeps this pointer, and no copy
library = CDLL(sys.argv[1])


def call(name: str, *args: Any, result: Any = c_void_p) -> Any:
    """Calls clcuda_NAME. The library prints the cause of a failure."""
    function = getattr(library, f"clcuda_{name}")
    function.restype = result
    answer = function(*args)
    if library.clcuda_last_error():
        library.clcuda_clear_error()
        raise RuntimeError(f"clcuda_{name} failed")
    return c_void_p(answer) if result is c_void_p else answer


def sort_in_place(context: c_void_p, tensor: torch.Tensor) -> None:
    capsule = py_object(torch.utils.dlpack.to_dlpack(tensor))
    managed = c_void_p(pythonapi.PyCapsule_GetPointer(capsule, c_char_p(b"dltensor")))
    keys = call("buffer_import_dlpack", context, managed, c_uint(0))
    pythonapi.PyCapsule_SetName(capsule, c_char_p(USED))  # the buffer has taken it over
    stream = c_void_p(torch.cuda.current_stream().cuda_stream)
    queue = call("queue_wrap", context, stream, c_uint(0))
    call("sort_keys", queue, keys, c_size_t(tensor.numel()), CLCUDA_FLOAT, 0, None, result=c_int)
    call("buffer_release", keys, result=None)
    call("queue_release", queue, result=None)


def main() -> int:
    library.clcuda_last_error.restype = c_void_p
    pythonapi.PyCapsule_GetPointer.restype = c_void_p
    device = call("device_open", f"cuda:{torch.cuda.current_device()}".encode())
    context = call("context_create", device)

    whole = torch.randn(50_000_000, device="cuda")
    part = whole[1:-1]  # shares its memory, and is not aligned
    wanted = torch.cat([whole[:1], part.sort().values, whole[-1:]])
    sort_in_place(context, part)
    is_right = torch.equal(whole, wanted)
    print(f"Sorted {part.numel()} floats in place: {'right' if is_right else 'WRONG'}")
    call("context_release", context, result=None)
    return 0 if is_right else 1


if __name__ == "__main__":
    sys.exit(main())
