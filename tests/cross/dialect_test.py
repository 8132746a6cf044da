"""Refuses what clang-cl and Wine's headers take, and MSVC and its C library do not."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("include", "src", "tools", "samples")
NOT_FOR_MSVC = re.compile(
    r"src/os/(posix|linux|macos)/|/device/(\w+/|library\.h)|src/hip/nvidia_platform\.c"
)
# What a file has in a branch for other compilers or systems.
EXCUSED = {
    "include/clcuda.h": "__attribute__ __extension__",
    "include/clcuda/macros.h": "__attribute__",
    "src/base/portable.h": "__attribute__ __builtin_clzll __builtin_ctzll __builtin_mul_overflow "
    "max_align_t",
    "src/core/argument.c": "__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__",
    "tools/output.c": "<unistd.h>",
}
SHARED_NAMES = (
    "__func__|__FILE__|__LINE__|__VA_ARGS__|__cplusplus|__typeof__|__declspec|__stdcall|"
    "__APPLE__|__GNUC__|__MINGW32__|__clang__|__clang_analyzer__"
)
# Each pattern, something that it must find, and what to do.
RULES = (
    (rf"\b(?!(?:{SHARED_NAMES})\b)__\w+", "__builtin_clz(1)", "see base/portable.h"),
    (r"\bmax_align_t\b", "max_align_t a;", "use clc_max_align"),
    (r"\blong\s+double\b", "long double a;", "it is only a double there"),
    (r"\[\s*(?:static|const|restrict)\b", "void f(int a[static 2]);", "use a plain array"),
    (r"/\s*0(?:\.0*)?[fF]?(?![\w.])", "1.0 / 0.0", "use base/real.h"),
    (r"\b(?:_Complex|_Float16|ssize_t|aligned_alloc)\b", "ssize_t a;", "it has none"),
    (r"\bstrn?casecmp\b", "strcasecmp(a, b)", "see base/text.h"),
    (r"<(?:unistd|dirent|sys/unistd)\.h>", "#include <unistd.h>", "that belongs in src/os"),
)
NOT_CODE = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.DOTALL)


def complaints(source: str, excused: list[str]) -> list[str]:
    code = NOT_CODE.sub(lambda match: " " + "\n" * match[0].count("\n"), source)
    found = []
    for pattern, _, advice in RULES:
        for match in re.finditer(pattern, code):
            line = code.count("\n", 0, match.start()) + 1
            if match[0] not in excused:
                found.append(f"{line}: '{match[0]}' does not suit MSVC; {advice}")
    return found


def main() -> int:
    for _, example, _ in RULES:
        assert complaints(example, []), example
        assert not complaints(f'/* {example} */ puts("{example}");', []), example
    status = 0
    for path in sorted(path for folder in FOLDERS for path in (ROOT / folder).rglob("*")):
        name = path.relative_to(ROOT).as_posix()
        if path.suffix in (".c", ".h", ".hpp") and not NOT_FOR_MSVC.search(name):
            for complaint in complaints(path.read_text("utf-8"), EXCUSED.get(name, "").split()):
                print(f"{name}:{complaint}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
