"""Counts the public CUDA kernels that build on an OpenCL device. scripts/cuda_survey.sh fetches
them and runs this."""

import argparse
import ast
import json
import re
import subprocess
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from cuda_source import Nvrtc, device_code, kernel_names, preprocess

TIME_LIMIT = 600
HEADERS = (".h", ".hh", ".hpp", ".cuh")
# Those of the toolkit that are for device code. Any other that a package lacks is left empty.
DEVICE_HEADERS = re.compile(
    r"cooperative_groups|cuda_(fp|bf|pipeline|awbarrier)|cuComplex|math_constants|mma\.h|cuda/"
    r"|curand_kernel|cub/(block|warp|thread)"
)


def sources_of(package: Path) -> Iterator[tuple[Path, str, str]]:
    """Each CUDA file, and each string in Python that has a kernel: its file, its name, its text."""
    for path in (one for end in ("cu", "cuh", "py") for one in sorted(package.rglob(f"*.{end}"))):
        text = path.read_text("latin-1") if path.is_file() else ""
        name = str(path.relative_to(package.parent))
        if path.suffix != ".py":
            yield path, name, text
        elif "__global__" in text:
            try:
                nodes = [*ast.walk(ast.parse(text))]
            except SyntaxError:  # Python 2
                continue
            for node in nodes:
                if isinstance(node, ast.Constant) and "__global__" in str(node.value):
                    yield path, f"{name}:{node.lineno}", str(node.value)


def include_options(package: Path, stubs: Path, toolkit: Path) -> list[str]:
    files = [path for path in package.rglob("*") if path.suffix in (*HEADERS, ".cu", ".py")]
    for path in filter(Path.is_file, files):
        for name in re.findall(r'#\s*include\s*[<"](\w[\w/.-]*)[>"]', path.read_text("latin-1")):
            is_toolkits = any((toolkit / "include" / sub / name).is_file() for sub in (".", "cccl"))
            stub = stubs / name
            if ".." not in name and not any(parent.is_file() for parent in stub.parents):
                stub.parent.mkdir(parents=True, exist_ok=True)
                is_kept = is_toolkits and DEVICE_HEADERS.match(name)
                if not stub.is_dir():
                    stub.write_text(f"#pragma once\n#pragma include <{name}>\n" if is_kept else "")
    folders = sorted({path.parent for path in files if path.suffix in HEADERS})
    roots = [package, *package.rglob("include"), *package.glob("Common"), *package.glob("src")]
    return [*(f"-I{root}" for root in [*roots, stubs]), *(f"-iquote{one}" for one in folders)]


def extract(package: Path, folder: Path, toolkit: Path) -> None:
    """Writes each program's device code, and last an index. A kernel counts once in a package."""
    nvrtc = Nvrtc(toolkit)
    options = include_options(package, folder / "stubs", toolkit)
    folder.mkdir(parents=True, exist_ok=True)
    index, seen = {}, set[str]()
    for path, name, text in sources_of(package):
        source = preprocess(text, [f"-iquote{path.parent}", f"-I{path.parent}", *options])
        if kernel_names(source) <= seen:
            continue
        code = device_code(nvrtc, source)
        new = {*code.kernels} - seen
        seen |= new
        if new:
            file = re.sub(r"\W", "_", name) + ".cu"
            (folder / file).write_text(code.text)
            index[name] = {"file": file, "instances": code.instances, "kernels": len(new)}
    (folder / "index.json").write_text(json.dumps(index, indent=1))


def first_error(command: list[str]) -> str:
    """Nothing if the program builds."""
    try:
        result = subprocess.run(
            command, capture_output=True, errors="replace", timeout=TIME_LIMIT, check=False
        )
    except subprocess.TimeoutExpired:
        return "the time ran out"
    found = re.search(r"error: (.*)", result.stderr)
    return "" if not result.returncode else found[1] if found else f"status {result.returncode}"


def is_held_out(name: str) -> bool:
    return zlib.crc32(name.encode()) % 3 == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--command", "--corpus", "--toolkit"):
        parser.add_argument(option, type=Path, required=True)
    parser.add_argument("--target", default="opencl:pocl")
    parser.add_argument("--held-out", action="store_true", help="the third that guides no change")
    arguments = parser.parse_args()
    programs, kernels = Counter[bool](), Counter[bool]()
    for package in sorted((arguments.corpus / "packages").iterdir()):
        folder = arguments.corpus / "device" / package.name
        if not (folder / "index.json").exists():
            extract(package, folder, arguments.toolkit)
        for name, program in json.loads((folder / "index.json").read_text()).items():
            if is_held_out(name) != arguments.held_out:
                continue
            command = [str(arguments.command), "compile", "--target", arguments.target]
            command += [word for one in program["instances"] for word in ("--instance", one)]
            error = first_error([*command, "--language", "c++", str(folder / program["file"])])
            programs[not error] += 1
            kernels[not error] += program["kernels"]
            if error:
                print(f"{name}: {error}", flush=True)
    for what, counts in (("programs", programs), ("kernels", kernels)):
        print(f"{counts[True]} of {counts.total()} {what} build")


if __name__ == "__main__":
    main()
