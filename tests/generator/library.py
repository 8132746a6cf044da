"""Calls of the builtin functions whose results are exact: conversions and integer functions."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from datatypes import SCALARS, Integer
from syntax import Code, Syntax

# Those whose arguments and result all have one type, and how many they take.
UNIFORM = {"clz": 1, "popcount": 1, "bitselect": 3}
UNIFORM |= dict.fromkeys(
    ["min", "max", "add_sat", "sub_sat", "hadd", "rhadd", "mul_hi", "rotate"], 2
)
ROUNDINGS = ["", "_rte", "_rtz", "_rtp", "_rtn"]

Signature = tuple[str, list[Integer]]


def conversions(random: Random, result: Integer) -> list[Signature]:
    scalar = random.choice(SCALARS)
    source = replace(scalar, lanes=result.lanes)
    lanes = result.size // scalar.size
    same_size = replace(scalar, lanes=lanes)
    if result.lanes == 3 or not 1 <= lanes <= 16:
        same_size = result.unsigned
    return [
        (f"convert_{result}", [source]),
        (f"convert_{result}_sat", [source]),
        (f"as_{result}", [same_size]),
    ]


def integer_functions(random: Random, result: Integer) -> list[Signature]:
    either = random.choice([result.signed, result.unsigned])
    signatures = [(name, [result] * count) for name, count in UNIFORM.items()]
    signatures.append(("select", [result, result, either]))
    if not result.is_signed:
        signatures += [("abs", [either]), ("abs_diff", [either, either])]
    if result.bits > 8:
        half = replace(result, bits=result.bits // 2)
        signatures.append(("upsample", [half, half.unsigned]))
    if result.lanes not in (1, 3):
        source = replace(result, lanes=random.choice([2, 4, 8]))
        signatures.append(("shuffle", [source, result.unsigned]))
    return signatures


def builtin_call(
    random: Random, syntax: Syntax, result: Integer, argument: Callable[[Integer, bool], Code]
) -> Code:
    """`argument` gives a value of just that type, and is told whether it is the first."""
    if random.random() < 0.1:  # a float holds a quarter of any short exactly
        source = Integer(random.choice([8, 16]), random.random() < 0.7, result.lanes)
        to_float = f"convert_float{result.lanes if result.is_vector else ''}"
        quarter = syntax.infix(syntax.call(to_float, [argument(source, True)]), "*", Code("0.25f"))
        return syntax.call(f"convert_{result}_sat{random.choice(ROUNDINGS)}", [quarter])
    name, types = random.choice(random.choice([conversions, integer_functions])(random, result))
    return syntax.call(name, [argument(wanted, i == 0) for i, wanted in enumerate(types)])
