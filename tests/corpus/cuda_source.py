"""Cuts a public CUDA source down to the device code that NVRTC takes."""

import ctypes
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ARCHITECTURE = 75
ROUNDS = 8  # of dropping what NVRTC refuses
TOKEN = re.compile(r"""^#.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|[{}();]""", re.MULTILINE)
OPENS_SCOPE = re.compile(r'\s*((inline\s+)?namespace\s*[\w:]*|extern\s*"C(\+\+)?")\s*\{')
ON_DEVICE = re.compile(r"\b(__device__|__global__|__constant__|__shared__|__managed__)\b")
FOR_BOTH_SIDES = re.compile(
    r"\s*(template\s*<[^{;]*>\s*)?(typedef|using|enum|struct|class|union)\b[^(]*($|[{;])"
    r"|\s*(typedef|using)\b|[^({]*\bconstexpr\b|[^({*]*\bconst\b[^({*]*=|\s*struct\s+__align__"
)
KERNEL = re.compile(r"__global__(?:[^({;]|__launch_bounds__\s*\([^{;]*?\))*?(\w+)\s*\((?<!s__\()")
TEMPLATE = re.compile(r"\s*template\s*<([^{;(]+)>")


@dataclass(frozen=True)
class DeviceCode:
    text: str
    instances: list[str]
    kernels: list[str]


class Nvrtc:
    def __init__(self, toolkit: Path) -> None:
        self.library = ctypes.CDLL(str(next(toolkit.glob("lib*/libnvrtc.so"))))
        self.options = [f"-arch=compute_{ARCHITECTURE}", "-std=c++17", "-w", "-default-device"]
        self.options += [f"-I{toolkit}/include", f"-I{toolkit}/include/cccl"]

    def errors(self, text: str, instances: list[str]) -> str:
        """The log of a build that fails; else nothing."""
        program = ctypes.c_void_p()
        self.library.nvrtcCreateProgram(ctypes.byref(program), text.encode(), b"k", 0, None, None)
        for instance in instances:
            self.library.nvrtcAddNameExpression(program, instance.encode())
        words = [word.encode() for word in [*self.options, "-fdevice-syntax-only"]]
        status = self.library.nvrtcCompileProgram(
            program, len(words), (ctypes.c_char_p * len(words))(*words)
        )
        size = ctypes.c_size_t()
        self.library.nvrtcGetProgramLogSize(program, ctypes.byref(size))
        log = ctypes.create_string_buffer(size.value)
        self.library.nvrtcGetProgramLog(program, log)
        self.library.nvrtcDestroyProgram(ctypes.byref(program))
        return (log.value.decode(errors="replace") or "failed") if status else ""


def preprocess(text: str, options: list[str]) -> str:
    """Headers of the toolkit leave a `#pragma include`, which becomes an #include again."""
    macros = ["__CUDACC__", "__NVCC__", f"__CUDA_ARCH__={ARCHITECTURE}0", "__CUDACC_VER_MAJOR__=12"]
    command = ["cpp", "-xc++", "-P", "-w", "-nostdinc", *(f"-D{macro}" for macro in macros)]
    output = subprocess.run(
        command + options, input=text, capture_output=True, errors="replace", check=False
    )
    # A source that stops at an #error may still have device code for NVRTC to judge.
    return output.stdout.replace("#pragma include", "#include")


def declarations(text: str) -> Iterator[str]:
    """Those outside functions and classes. A namespace's head and its end are one each."""
    start = depth = 0
    for token in TOKEN.finditer(text):
        sign, piece = token[0], text[start : token.end()]
        if not depth and (sign[0] == "#" or sign in ";}" or OPENS_SCOPE.fullmatch(piece)):
            ends = True
        else:
            depth += (sign in "{(") - (sign in "})")
            head = piece.partition("{")[0]
            is_function = "(" in head and not re.search(r"\b(struct|union)\s[^(]*\bali|=\s*$", head)
            is_function &= not re.search(r"\b(struct|union|class)\s+__a", head)
            ends = not depth and sign == "}" and is_function
            ends &= not re.match(r"\s*[,;{]", text[token.end() : token.end() + 80])
        if ends:
            yield piece.strip()
            start = token.end()


def is_frame(piece: str) -> bool:
    return piece == "}" or bool(OPENS_SCOPE.fullmatch(piece))


def is_device_code(piece: str) -> bool:
    if is_frame(piece) or piece.startswith("#"):
        return True
    is_shared = FOR_BOTH_SIDES.match(piece) and "<<<" not in piece
    return bool(ON_DEVICE.search(piece) or is_shared)


def guessed_argument(parameter: str) -> str:
    words = parameter.split()
    if words[0] in ("class", "typename"):
        return "float"
    return "true" if "bool" in words else "32" if {"int", "unsigned", "size_t"} & {*words} else "0"


def kernels_of(pieces: list[str]) -> Iterator[tuple[str, str]]:
    """Each kernel's full name, and the parameters of its template."""
    scopes: list[str] = []
    for piece in pieces:
        if piece == "}":
            del scopes[-1:]
        elif is_frame(piece):
            named = re.search(r"namespace\s+([\w:]+)", piece)
            scopes.append(f"{named[1]}::" if named else "")
        elif (kernel := KERNEL.search(piece)) and piece.endswith("}"):
            template = TEMPLATE.match(piece)
            yield "".join(scopes) + kernel[1], template[1] if template else ""


def candidate_instances(name: str, parameters: str, source: str) -> list[str]:
    """As the source's host code launches it, or else with plain arguments."""
    launched = re.findall(rf"\b{name.split('::')[-1]}\s*(<[^;(){{}}]*?>)\s*<<<", source)
    guessed = ", ".join(guessed_argument(part) for part in parameters.split(",") if part.strip())
    return [name + " ".join(arguments.split()) for arguments in [*launched[:1], f"<{guessed}>"]]


def without_refused(nvrtc: Nvrtc, pieces: list[str]) -> list[str]:
    for _ in range(ROUNDS):
        if not any(kernels_of(pieces)):
            break
        log = nvrtc.errors("\n".join(pieces), [])
        if not log:
            return pieces
        lines = {int(line) for line in re.findall(r"(?m)^k\((\d+)\): (?:catastrophic )?error", log)}
        kept, first = [], 1
        for piece in pieces:
            after = first + piece.count("\n") + 1
            if is_frame(piece) or lines.isdisjoint(range(first, after)):
                kept.append(piece)
            first = after
        if len(kept) == len(pieces):
            break
        pieces = kept
    return []


def kernel_names(source: str) -> set[str]:
    return {name for name, _ in kernels_of([*declarations(source)])}


def device_code(nvrtc: Nvrtc, source: str) -> DeviceCode:
    pieces = without_refused(nvrtc, [*filter(is_device_code, declarations(source))])
    code = DeviceCode("\n".join(pieces) + "\n", [], [])
    for name, parameters in kernels_of(pieces):
        if parameters:
            candidates = candidate_instances(name, parameters, source)
            taken = next((one for one in candidates if not nvrtc.errors(code.text, [one])), None)
            if not taken:
                continue
            code.instances.append(taken)
        code.kernels.append(name)
    return code
