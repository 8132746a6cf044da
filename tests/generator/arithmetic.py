"""Literals and operators that are defined for all inputs.

Each value carries a bound on its magnitude. Where a signed result could overflow, the operands are
first made smaller by ordinary operators. OpenCL defines every shift. A conversion to a narrower
signed type is left to the implementation, and all of them wrap.
"""

from dataclasses import dataclass
from math import isqrt
from random import Random

from datatypes import BOOL, INT, LONG, SCALARS, UINT, ULONG, Integer, common_type
from syntax import Code, Syntax

ARITHMETIC = ["+", "+", "-", "-", "*", "*", "/", "%", "&", "|", "^", "^", "<<", ">>"]
TESTS = ["==", "!=", "<", ">", "<=", ">=", "&&", "||"]


@dataclass(frozen=True)
class Value:
    code: Code
    type: Integer
    bound: int


def any_value(code: Code, of: Integer) -> Value:
    return Value(code, of, of.magnitude)


def converted(code: Code, value: Value, to: Integer) -> Value:
    keeps_value = to.is_signed and value.bound <= to.largest
    return Value(code, to, value.bound) if keeps_value else any_value(code, to)


def truth(code: Code, operands: Integer) -> Value:
    return Value(code, operands.signed if operands.is_vector else INT, 1)


def reach(left: int, operator: str, right: int) -> int:
    return left * right if operator == "*" else left + right


class Arithmetic:
    def __init__(self, random: Random, syntax: Syntax) -> None:
        self.random = random
        self.syntax = syntax

    def number(self) -> int:
        """Often small, or beside the limit of a type."""
        bits = self.random.choice([7, 8, 15, 16, 31, 32, 63, 64])
        edge = ((1 << bits) + self.random.randint(-2, 1)) & ULONG.largest
        return self.random.choice([edge, self.random.getrandbits(bits), self.random.randrange(10)])

    def literal(self) -> Value:
        if self.random.random() < 0.05:
            text = self.random.choice(["'a'", r"'\n'", r"'\x7f'", r"'\377'", r"'\0'", r"'\''"])
            return Value(Code(text), INT, 127)
        number = self.number()
        form = self.random.choice(["{}", "{}", "{:#x}", "0{:o}"])
        suffix = self.random.choice(["", "", "", "u", "U", "L", "l", "UL", "lu"])
        if number > LONG.largest and form == "{}":
            suffix = "UL"
        is_unsigned = "u" in suffix.lower()
        fitting = next(
            candidate
            for candidate in ([LONG, ULONG] if "l" in suffix.lower() else [INT, UINT, LONG, ULONG])
            if number <= candidate.largest
            and (not is_unsigned if candidate.is_signed else is_unsigned or form != "{}")
        )
        return Value(Code(form.format(number) + suffix), fitting, number)

    def cast(self, value: Value, to: Integer) -> Value:
        """Of a scalar."""
        return converted(self.syntax.cast(str(to), value.code), value, to)

    def exactly(self, value: Value, to: Integer) -> Value:
        return value if value.type == to else self.cast(value, to)

    def beside(self, scalar: Value, other: Integer) -> Value:
        """A scalar operand may not outrank the lanes of a vector, and is converted to them."""
        if not other.is_vector:
            return scalar
        if scalar.type != BOOL and scalar.type.bits < other.bits:
            return converted(scalar.code, scalar, other.element)
        return self.exactly(scalar, other.element)

    def constant(self, number: int, other: Integer) -> Value:
        code = Code(str(number)) if number >= 0 else self.syntax.prefix("-", Code(str(-number)))
        return self.beside(Value(code, INT if number <= INT.largest else LONG, abs(number)), other)

    def with_constant(self, value: Value, operator: str, number: int, bound: int) -> Value:
        constant = self.constant(number, value.type)
        code = self.syntax.infix(value.code, operator, constant.code)
        return Value(code, common_type(value.type, constant.type), bound)

    def masked(self, value: Value, mask: int) -> Value:
        return self.with_constant(value, "&", mask, mask)

    def within(self, value: Value, limit: int) -> Value:
        """Its type is the same or promoted, or else it is a narrower scalar."""
        if value.bound <= limit:
            return value
        bits = min(limit, value.type.promoted.largest).bit_length() - 1
        narrower = [scalar for scalar in SCALARS if scalar.magnitude <= limit]
        way = self.random.randrange(4)
        if way == 0 and narrower and not value.type.is_vector:
            return self.cast(value, self.random.choice(narrower))
        if way == 1:
            return self.masked(value, (1 << bits) - 1)
        if way == 2:
            return self.with_constant(value, "%", (1 << bits) - 1, 1 << bits)
        count = min(value.bound.bit_length() - bits, value.type.bits - 1)
        return self.with_constant(value, ">>", count, 1 << bits)

    def divisor(self, value: Value) -> Value:
        """Neither 0 nor -1."""
        if not value.type.is_signed:
            return self.with_constant(value, "|", 1, value.bound | 1)
        offset = self.random.choice([1, 3, -65, -60])
        return self.with_constant(self.masked(value, 31), "+", offset, 65)

    def index(self, value: Value, length: int) -> Value:
        if length & (length - 1) == 0:
            return self.masked(value, length - 1)
        unsigned = self.cast(value, value.type.unsigned) if value.type.is_signed else value
        return self.with_constant(unsigned, "%", length, length)

    def right_operand(self, left: Integer, operator: str, right: Value) -> Value:
        if operator in ("/", "%"):
            right = self.divisor(right)
        is_shift = operator in ("<<", ">>") and right.type != BOOL
        return right if right.type.is_vector or is_shift else self.beside(right, left)

    def unary(self, operator: str, value: Value) -> Value:
        if operator == "!":
            return truth(self.syntax.prefix("!", value.code), value.type)
        if operator == "-" and value.type.promoted.is_signed:
            value = self.within(value, value.type.promoted.largest)
        code, result = self.syntax.prefix(operator, value.code), value.type.promoted
        if not result.is_signed:
            return any_value(code, result)
        return Value(code, result, min(value.bound + (operator == "~"), result.magnitude))

    def binary(self, left: Value, operator: str, right: Value) -> Value:
        """Two vectors have one type, and a scalar is not shifted by a vector."""
        result = common_type(left.type, right.type)
        if result.is_vector and not left.type.is_vector:
            left = self.beside(left, result)
        right = self.right_operand(left.type, operator, right)
        bound = None
        if operator in "+-*" and result.is_signed:
            if reach(left.bound, operator, right.bound) > result.largest:
                limit = isqrt(result.largest) if operator == "*" else result.largest // 2
                left, right = (self.operand_within(side, limit, result) for side in (left, right))
            bound = reach(left.bound, operator, right.bound)
        code = self.syntax.infix(left.code, operator, right.code)
        result = (
            left.type.promoted if operator in ("<<", ">>") else common_type(left.type, right.type)
        )
        if operator in TESTS:
            return truth(code, result)
        if bound is None or not result.is_signed:
            return any_value(code, result)
        if bound > result.largest:  # the operands have become narrower, and the result with them
            return self.binary(self.cast(left, LONG), operator, right)
        return Value(code, result, bound)

    def operand_within(self, value: Value, limit: int, result: Integer) -> Value:
        smaller = self.within(value, limit)
        return smaller if smaller is value or value.type.is_vector else self.beside(smaller, result)

    def compound(self, target: Code, of: Integer, value: Value) -> Code:
        """An assignment with some operator."""
        operator = self.random.choice(ARITHMETIC)
        result = common_type(of, value.type)
        overflows = reach(of.magnitude, operator, value.bound) > result.largest
        if operator in "+-*" and result.is_signed and overflows:
            if of.is_vector:
                operator = "^"
            else:
                value = self.cast(value, result.unsigned)
        return self.syntax.infix(
            target, f"{operator}=", self.right_operand(of, operator, value).code
        )
