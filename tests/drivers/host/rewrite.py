"""Turns the two things in CUDA C++ that no header can define for a CPU into plain C++."""

import re

STRING = r'"(?:[^"\\]|\\.)*"'
ASSEMBLY = re.compile(rf"\basm(?:\s+volatile)?\s*\(((?:\s*{STRING})+)((?:{STRING}|[^;\"])*)\);")
OPERAND = re.compile(r'"[=+]?\w"\s*\(((?:[^()]|\([^()]*\))*)\)')
COMPOSED_ASSEMBLY = re.compile(r'\basm volatile\(text :(.*): "memory"\)')
REGISTER_TYPES = {".pred": "bool", ".b32": "unsigned", ".u32": "unsigned", ".f32": "float"}


def instruction(text: str) -> str:
    """'@!p not.b32 x, %1' becomes 'if (!p) x = ptx::not_b32(operand1);'. See device/ptx.hpp."""
    text = re.sub(r"%%(\w+)", r"executor::ptx::\1()", text)
    words = re.sub(r"%(\d+)", r"operand\1", text).replace(",", " ").split()
    if words[0] == ".reg":
        return f"{REGISTER_TYPES[words[1]]} {', '.join(words[2:])};"
    guard = f"if ({words.pop(0)[1:]}) " if words[0].startswith("@") else ""
    opcode, *operands = words
    if "|" in operands[0]:  # a second result, which says whether a shuffle's source is in range
        operands[0] = f"executor::ptx::both{{{operands[0].replace('|', ', ')}}}"
    result = "" if opcode.startswith(("bar.", "membar.", "tex.")) else f"{operands.pop(0)} = "
    return f"{guard}{result}executor::ptx::{opcode.replace('.', '_')}({', '.join(operands)});"


def statement(assembly: re.Match[str]) -> str:
    text = "".join(piece[1:-1] for piece in re.findall(STRING, assembly[1]))
    if ";" not in text:  # not PTX
        return assembly[0]
    operands = [
        f"auto &&operand{index} = ({expression});"
        for index, expression in enumerate(OPERAND.findall(assembly[2]))
    ]
    parts = re.sub(r"[][{}]|\\[nt]", " ", text).split(";")
    body = " ".join(operands + [instruction(part) for part in parts if part.strip()])
    return f"{{ {body} }}" + "\n" * assembly[0].count("\n")


def composed(assembly: re.Match[str]) -> str:
    """In a macro that is handed its text, which is then read as it runs. See device/memory.hpp."""
    operands = re.findall(r"\((\w+)\)", assembly[1])
    return f"executor::ptx::access({', '.join(['text', *operands])})"


def for_host(source: str) -> str:
    """Replaces inline PTX and dynamic shared memory. Lines stay in place."""
    return re.sub(
        r"\bextern\s+__shared__\b([^;]*);",
        r'extern\1 __asm__("executor_dynamic_local");',
        ASSEMBLY.sub(statement, COMPOSED_ASSEMBLY.sub(composed, source)),
    )
