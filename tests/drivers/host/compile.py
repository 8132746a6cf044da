"""Compiles what NVRTC was given into a shared library for the host executor.

usage: compile.py CLANG++ SANITIZERS LANES [NVRTC'S OPTION...] <REQUEST >LIBRARY
nvrtc.c writes the request.
"""

import math
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from rewrite import for_host

HERE = os.path.dirname(os.path.abspath(__file__))
SHARED_VARIABLE = re.compile(
    r"^\s*(?:\.weak |\.visible )?\.shared \.align \d+ \.\w(\d+) ([\w$]+)(?:\[(\d+)\])?;",
    re.MULTILINE,
)
# A kernel of CUDA C that the library has translated, for checks.
CUDA_C_ENTRY = re.compile(r"\.entry cuda\d+_\w+_cl\(")
GLOBAL_VARIABLE = re.compile(
    r"^(?:\.visible )?\.(?:global|const) \.align \d+ \.\w+ (?!__|clcuda_)(\w+)[\[ ;]",
    re.MULTILINE,
)


def entries(ptx: str) -> Iterator[tuple[str, str]]:
    """Each kernel's symbol and its text."""
    for entry in re.finditer(r"\.entry ([\w$]+).*?^}", ptx, re.MULTILINE | re.DOTALL):
        yield entry[1], entry[0]


def max_group_size(entry: str) -> int:
    bound = re.search(r"\.maxntid ([\d, ]+)", entry)
    return math.prod(int(size) for size in bound[1].split(",")) if bound else 1024


def static_local_bytes(entry: str, ptx: str) -> int:
    return sum(
        int(bits) // 8 * int(count or 1)
        for bits, name, count in SHARED_VARIABLE.findall(ptx)
        if name in entry
    )


def address_of(symbol: str) -> str:
    """A C++ expression for the kernel with that symbol."""
    if not symbol.startswith("_Z"):
        return symbol
    declaration = subprocess.check_output(["c++filt", symbol], text=True).strip()
    declaration = re.sub(r"^void |\(anonymous namespace\)::|_INTERNAL_\w+::", "", declaration)
    name, _, parameters = declaration.rpartition("(")
    return f"static_cast<void (*)({parameters}>({name})"


def variables(ptx: str) -> str:
    """Those that a source can name from outside."""
    table = ""
    for symbol in GLOBAL_VARIABLE.findall(ptx):
        name = symbol
        if symbol.startswith("_Z"):
            name = subprocess.check_output(["c++filt", symbol], text=True).strip()
        if re.fullmatch(r"[\w:]+", name) and "_INTERNAL_" not in name:
            table += f'{{"{symbol}", &::{name}, sizeof ::{name}}},\n'
    return f"\nstatic const host_variable executor_variables[] = {{{table} {{}}}};"


def exports(ptx: str) -> str:
    kernels = "".join(
        f'executor::describe<{address_of(symbol)}>("{symbol}", {max_group_size(entry)}, '
        f"{static_local_bytes(entry, ptx)}),\n"
        for symbol, entry in entries(ptx)
    )
    return f"{variables(ptx)}\nEXECUTOR_EXPORT({kernels} {{}})\n"


def is_toolkit_folder(folder: str) -> bool:
    return any(os.path.exists(f"{folder}/{name}") for name in ("cuda_fp16.h", "cuda/std"))


def host_options(source: str, options: list[str], sanitizers: str, lanes: str) -> list[str]:
    is_translation = "namespace clcuda {" in source
    fuses = "--fmad=false" not in options
    # A GPU faults on a misaligned access, where a CPU would not.
    checks = ["-fsanitize=alignment", "-fsanitize-trap=alignment"]
    if sanitizers:
        checks += [f"-fsanitize={sanitizers}", "-fno-sanitize-recover=all", "-gline-tables-only"]
    result = ["-std=c++17", f"-ffp-contract={'fast' if fuses else 'off'}", *checks]
    flushes = "--ftz=true" in options or "--use_fast_math" in options
    if not is_translation:  # only a translation has branches for 64 lanes
        lanes = "32"
    result += [f"-DEXECUTOR_LANES={lanes}", f"-DEXECUTOR_FLUSHES={int(flushes)}"]
    if is_translation:
        result.append("-DEXECUTOR_IS_TRANSLATION")
    if "--use_fast_math" in options:
        result.append("-D__USE_FAST_MATH__")
    for option in options:
        if architecture := re.fullmatch(r"-arch=[a-z]+_(\d+)\w?", option):
            result.append(f"-DEXECUTOR_ARCHITECTURE={architecture[1]}0")
        elif option.startswith(("-std=", "-D", "-U")) or (
            option.startswith("-I") and not is_toolkit_folder(option[2:])
        ):
            result.append(option)
    return result


def optimisation(source: str, lanes: str) -> list[str]:
    """device/branches.hpp needs code that is laid out as its source is."""
    halves_part = lanes == "64" and "cl___clcuda_warp_" in source
    if "__activemask" in source or halves_part:
        return ["-O0", "-fno-omit-frame-pointer", "-DEXECUTOR_FOLLOWS_BRANCHES"]
    return ["-O1"]


def exemptions(source: str) -> list[str]:
    """A checked kernel works out an address before it knows whether it may use it."""
    return ["-fno-sanitize=pointer-overflow"] if "u_spare_global" in source else []


def write_source(path: str, text: str) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(os.fsencode(text))


def main() -> int:
    compiler, sanitizers, lanes, *options = sys.argv[1:]
    source, *headers, ptx, _ = os.fsdecode(sys.stdin.buffer.read()).split("\0")
    with tempfile.TemporaryDirectory(prefix="clcuda-host-") as folder:
        for name, text in zip(headers[::2], headers[1::2], strict=True):
            # Only an #include of a macro asks for a header by the name that the user gave it.
            if not os.path.isabs(name) and ".." not in name:
                write_source(f"{folder}/{name}", for_host(text))
        write_source(f"{folder}/module.cpp", for_host(source) + exports(ptx))
        command = [
            compiler,
            *optimisation(source, lanes),
            *(["-DEXECUTOR_IS_CUDA_C"] if CUDA_C_ENTRY.search(ptx) else []),
            *("-march=native", "-fno-strict-aliasing", "-fno-exceptions", "-fno-rtti"),
            *("-w", "-Wno-c++11-narrowing", "-fbracket-depth=4096", "-nostdinc"),
            *("-shared", "-fPIC", "-fvisibility=hidden", "-nostdlib++", "-fuse-ld=gold"),
            "-Wl,--sort-section=name",  # for device/memory.hpp
            *("-include", f"{HERE}/device/prelude.hpp", f"-I{folder}"),
            *(f"-ffile-prefix-map={folder}=.", "-Wl,-soname,module"),  # so two builds are alike
            *host_options(source, options, sanitizers, lanes),
            *exemptions(source),
            *(f"{folder}/module.cpp", "-o", f"{folder}/module.so"),
        ]
        if subprocess.run(command, check=False).returncode:
            print("error: NVRTC takes this source, but the host executor does not", file=sys.stderr)
            return 1
        with open(f"{folder}/module.so", "rb") as library:
            sys.stdout.buffer.write(library.read())
    return 0


if __name__ == "__main__":
    sys.exit(main())
