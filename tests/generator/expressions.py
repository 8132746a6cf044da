"""Random expressions and initialisers over the variables in scope.

Side effects are kept apart from all else: a full expression sets a few variables aside, to which no
pointer leads, and uses each at most once. Only functions that write nothing are called from here.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random
from typing import TypeVar

from arithmetic import ARITHMETIC, TESTS, Arithmetic, Value, any_value, converted
from datatypes import (
    BOOL,
    INT,
    LANES,
    LONG,
    SCALARS,
    ULONG,
    Array,
    Integer,
    Pointer,
    Record,
    Type,
    common_type,
    leaves,
)
from library import builtin_call
from places import Place, Places
from syntax import COMMA, UNARY, Code, Syntax

Result = TypeVar("Result")


@dataclass(frozen=True)
class Function:
    name: str
    result: Integer | Record
    parameters: list[Type]

    @property
    def is_pure(self) -> bool:
        return all(not isinstance(p, Pointer) or p.is_const for p in self.parameters)


@dataclass
class Names:
    """What a program has declared outside its functions."""

    records: list[Record] = field(default_factory=list)
    enumerators: list[str] = field(default_factory=list)
    constants: list[Place] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)


def is_scalar(candidate: Type) -> bool:
    return isinstance(candidate, Integer) and not candidate.is_vector


def is_vector(candidate: Type) -> bool:
    return isinstance(candidate, Integer) and candidate.is_vector


class Expressions:
    """Makes the parts of one full expression. With no variables, they are constant expressions."""

    def __init__(
        self, random: Random, syntax: Syntax, names: Names, variables: list[Place]
    ) -> None:
        self.random = random
        self.syntax = syntax
        self.names = names
        self.arithmetic = Arithmetic(random, syntax)
        self.places = Places(random, syntax, self.index)
        self.is_constant = not variables
        self.aside = [
            variable
            for variable in variables
            if isinstance(variable.type, Integer)
            and variable.is_writable
            and not variable.has_address
            and random.random() < 0.4
        ]
        self.variables = [variable for variable in variables if variable not in self.aside]

    def pick(self, *choices: tuple[int, Callable[[], Result | None]]) -> Result:
        """Tries the choices, by their weights, until one can be made here."""
        weights = [weight for weight, _ in choices]
        while (result := self.random.choices(choices, weights)[0][1]()) is None:
            pass
        return result

    def some_vector_type(self, element: Integer | None = None) -> Integer:
        return replace(element or self.random.choice(SCALARS), lanes=self.random.choice(LANES))

    def index(self, length: int) -> Code:
        if self.random.random() < 0.6:
            return Code(str(self.random.randrange(length)))
        return self.arithmetic.index(self.scalar(0), length).code

    def value(self, of: Integer, depth: int) -> Value:
        """Of just that type."""
        if of.is_vector:
            return self.vector(of, depth)
        return self.arithmetic.exactly(self.scalar(depth), of)

    def assignable(self, to: Type, depth: int) -> Code | None:
        if isinstance(to, Integer):
            return (self.vector(to, depth) if to.is_vector else self.scalar(depth)).code
        if isinstance(to, Pointer):
            return self.places.address(self.variables, to)
        return self.record(to, depth) if isinstance(to, Record) else None

    def scalar(self, depth: int) -> Value:
        """Of any type."""
        runs = not self.is_constant
        if depth <= 0:
            return self.pick(
                (3, self.arithmetic.literal),
                (1, self.enumerator),
                (12 * runs, self.scalar_variable),
                (3 * runs, lambda: self.effect(is_scalar, 0)),
            )
        depth -= 1
        arithmetic, choice = self.arithmetic, self.random.choice
        return self.pick(
            (24, lambda: self.binary(choice(ARITHMETIC), depth)),
            (8, lambda: self.binary(choice(TESTS), depth)),
            (5, lambda: arithmetic.unary(choice("--~~!+"), self.scalar(depth))),
            (4, lambda: arithmetic.cast(self.scalar(depth), choice([*SCALARS, BOOL]))),
            (4, lambda: self.conditional(self.scalar(depth), self.scalar(self.less(depth)), depth)),
            (1, lambda: self.size(depth)),
            (4 * runs, lambda: self.swizzled(choice(SCALARS), depth)),
            (1 * runs, lambda: self.vector_test(depth)),
            (1 * runs, self.pointer_difference),
            (2 * runs, lambda: self.comma(self.scalar(depth))),
            (2 * runs, lambda: self.effect(is_scalar, depth)),
            (4 * runs, lambda: self.call_for(is_scalar, depth)),
            (5 * runs, lambda: self.builtin(choice(SCALARS), depth)),
        )

    def vector(self, of: Integer, depth: int) -> Value:
        if depth <= 0 or self.is_constant:
            return self.pick(
                (1, lambda: self.vector_literal(of, 0)),
                (6, lambda: self.vector_variable(of)),
                (1, lambda: self.effect(lambda other: other == of, 0)),
            )
        depth -= 1
        choice = self.random.choice
        prefixes = "-~+!" if of.is_signed else "-~+"
        return self.pick(
            (14, lambda: self.vector_binary(of, choice(ARITHMETIC), depth)),
            (4 * of.is_signed, lambda: self.vector_binary(of, choice(TESTS), depth)),
            (3, lambda: self.arithmetic.unary(choice(prefixes), self.vector(of, depth))),
            (2, lambda: self.conditional(self.vector(of, depth), self.vector(of, 0), depth)),
            (3, lambda: self.vector_literal(of, depth)),
            (3, lambda: self.swizzled(of, depth)),
            (1, lambda: self.comma(self.vector(of, depth))),
            (2, lambda: self.effect(lambda other: other == of, depth)),
            (4, lambda: self.call_for(lambda other: other == of, depth)),
            (6, lambda: self.builtin(of, depth)),
        )

    def less(self, depth: int) -> int:
        return self.random.randint(0, depth)

    def enumerator(self) -> Value | None:
        if not self.names.enumerators:
            return None
        return any_value(Code(self.random.choice(self.names.enumerators)), INT)

    def scalar_variable(self) -> Value | None:
        place = self.places.find(self.variables, lambda part: isinstance(part, Integer))
        if not place or not isinstance(place.type, Integer):
            return None
        if not place.type.is_vector:
            return any_value(place.code, place.type)
        return any_value(self.places.swizzle(place.code, place.type.lanes, 1), place.type.element)

    def vector_variable(self, of: Integer) -> Value | None:
        def has_same_lanes(part: Type) -> bool:
            return isinstance(part, Integer) and part.is_vector and part.element == of.element

        place = self.places.find(self.variables, has_same_lanes)
        place = place or self.places.find(self.variables, is_vector)
        if not place or not isinstance(place.type, Integer):
            return None
        code = place.code
        if place.type.lanes != of.lanes or self.random.random() < 0.2:
            code = self.places.swizzle(code, place.type.lanes, of.lanes)
        if place.type.element != of.element:
            code = self.syntax.call(f"convert_{of}", [code])
        return any_value(code, of)

    def vector_literal(self, of: Integer, depth: int) -> Value:
        if self.random.random() < (0.6 if of.lanes > 4 else 0.25):
            scalar = self.scalar(depth)
            scalar = self.arithmetic.cast(scalar, INT) if scalar.type == BOOL else scalar
            code = self.syntax.cast(str(of), scalar.code)
            if code.text.startswith(f"({of})("):  # it would be read as a literal
                code = self.syntax.call(f"({of})", [scalar.code])
            return converted(code, scalar, of)
        parts, missing = [], of.lanes
        while missing:
            sizes = [size for size in (*[1] * 6, *LANES) if size <= missing and size < of.lanes]
            lanes = 1 if self.is_constant else self.random.choice(sizes)
            if lanes > 1:
                parts.append(self.vector(replace(of, lanes=lanes), 0).code)
            else:
                parts.append(self.scalar(0 if parts else depth).code)
            missing -= lanes
        return any_value(self.syntax.call(f"({of})", parts), of)

    def swizzled(self, of: Integer, depth: int) -> Value:
        whole = self.vector(self.some_vector_type(of), depth)
        return Value(self.places.swizzle(whole.code, whole.type.lanes, of.lanes), of, whole.bound)

    def binary(self, operator: str, depth: int) -> Value:
        left, right = self.random.sample([self.scalar(depth), self.scalar(self.less(depth))], 2)
        return self.arithmetic.binary(left, operator, right)

    def vector_binary(self, of: Integer, operator: str, depth: int) -> Value:
        if operator in TESTS and self.random.random() < 0.5:
            of = of.unsigned
        left, right = self.vector(of, depth), self.operand_for(of, self.less(depth))
        if operator not in ("<<", ">>") and self.random.random() < 0.4:
            left, right = right, left
        return self.arithmetic.binary(left, operator, right)

    def operand_for(self, of: Integer, depth: int) -> Value:
        if of.is_vector and self.random.random() < 0.65:
            return self.vector(of, depth)
        return self.scalar(depth)

    def conditional(self, chosen: Value, other: Value, depth: int) -> Value:
        result = common_type(chosen.type, other.type)
        mask = self.random.choice([result.signed, result.unsigned])
        test = self.operand_for(mask, self.less(depth))
        chosen, other = self.random.sample([chosen, other], 2)
        code = self.syntax.conditional(test.code, chosen.code, other.code)
        return converted(code, max(chosen, other, key=lambda value: value.bound), result)

    def comma(self, right: Value) -> Value:
        left = self.effect(lambda _: True, 0) or self.scalar(0)
        return replace(right, code=self.syntax.comma(left.code, right.code))

    def size(self, depth: int) -> Value:
        way = self.random.randrange(3)
        if way == 0 and self.names.records:
            text = f"({self.random.choice(self.names.records)})"
        elif way == 1:
            constants = Expressions(self.random, self.syntax, self.names, [])
            length = self.arithmetic.masked(constants.scalar(depth), 255)
            text = f"(char[{self.arithmetic.with_constant(length, '+', 1, 256).code.text}])"
        else:
            operand = self.scalar(depth)
            operand = self.arithmetic.unary("+", operand) if operand.type == BOOL else operand
            text = self.syntax.operand(operand.code, UNARY)
            text = f"({text})" if text.startswith("(") else f" {text}"
        return any_value(Code(f"sizeof{text}", UNARY), ULONG)

    def vector_test(self, depth: int) -> Value:
        vector = self.vector(self.some_vector_type().signed, depth)
        return Value(self.syntax.call(self.random.choice(["any", "all"]), [vector.code]), INT, 1)

    def pointer_difference(self) -> Value | None:
        """Or a comparison."""
        rows = [v for v in self.variables if isinstance(v.type, Array | Pointer) and v.has_address]
        if not rows:
            return None
        row = self.random.choice(rows)
        assert isinstance(row.type, Array | Pointer)
        ends = [self.syntax.infix(row.code, "+", self.index(row.type.length + 1)) for _ in range(2)]
        operator = self.random.choice(["-", "-", "<", ">=", "=="])
        code = self.syntax.infix(ends[0], operator, ends[1])
        return Value(code, LONG if operator == "-" else INT, row.type.length)

    def effect(self, wanted: Callable[[Type], bool], depth: int) -> Value | None:
        variable = next((variable for variable in self.aside if wanted(variable.type)), None)
        if not variable or not isinstance(variable.type, Integer):
            return None
        self.aside.remove(variable)
        return any_value(self.update(variable.code, variable.type, depth), variable.type)

    def update(self, target: Code, of: Integer, depth: int) -> Code:
        way = self.random.randrange(8)
        if way < 2 and of.may_step:
            step = self.random.choice(["++", "--"])
            return self.syntax.prefix(step, target) if way else self.syntax.postfix(target, step)
        if way < 6:
            return self.arithmetic.compound(target, of, self.operand_for(of, depth))
        value = self.vector(of, depth) if of.is_vector else self.scalar(depth)
        return self.syntax.infix(target, "=", value.code)

    def call(self, function: Function, depth: int) -> Code | None:
        arguments = [
            self.assignable(parameter, self.less(depth)) for parameter in function.parameters
        ]
        if None in arguments:
            return None
        return self.syntax.call(function.name, [argument for argument in arguments if argument])

    def call_for(self, wanted: Callable[[Type], bool], depth: int) -> Value | None:
        """A call, or a member of what it returns."""
        choices = [
            (function, suffix, part)
            for function in self.names.functions
            if function.is_pure
            for suffix, part in leaves("", function.result)
            if wanted(part) and "[" not in suffix
        ]
        if not choices:
            return None
        function, suffix, part = self.random.choice(choices)
        code = self.call(function, depth)
        return any_value(self.syntax.postfix(code, suffix), part) if code else None

    def builtin(self, of: Integer, depth: int) -> Value:
        def argument(wanted: Integer, is_first: bool) -> Code:
            return self.value(wanted, depth if is_first else 0).code

        return any_value(builtin_call(self.random, self.syntax, of, argument), of)

    def record(self, of: Record, depth: int) -> Code:
        def variable() -> Code | None:
            place = self.places.find(self.variables, lambda part: part == of)
            return place.code if place else None

        def call() -> Code | None:
            fitting = [f for f in self.names.functions if f.is_pure and f.result == of]
            return self.call(self.random.choice(fitting), depth - 1) if fitting else None

        def conditional() -> Code:
            return self.syntax.conditional(
                self.scalar(0).code, self.record(of, 0), self.record(of, 0)
            )

        return self.pick(
            (6, variable),
            (3 * (depth > 0), call),
            (1 * (depth > 0), conditional),
            (1, lambda: Code(f"({of}){self.braces(of, 0)}")),
        )

    def initialiser(self, of: Type, depth: int) -> str:
        prefers_braces = self.is_constant or self.random.random() < 0.7
        if isinstance(of, Array) or (isinstance(of, Record) and prefers_braces):
            return self.braces(of, max(depth - 1, 0))
        code = self.assignable(of, depth)
        assert code
        return self.syntax.operand(code)

    def braces(self, of: Array | Record, depth: int) -> str:
        """Some parts may be left out, and the rest named in any order."""
        if isinstance(of, Array):
            parts = [(f"[{index}]", of.element) for index in range(of.length)]
        else:
            parts = [(f".{name}", member) for name, member in of.members]
        count = self.random.choice([len(parts), self.random.randint(1, len(parts))])
        count = 1 if isinstance(of, Record) and of.is_union else count
        if self.random.random() < 0.35:
            chosen = self.random.sample(parts, count)
            items = [f"{name} = {self.initialiser(part, depth)}" for name, part in chosen]
        else:
            items = [self.positional(part, depth) for _, part in parts[:count]]
        return f"{{{', '.join(items)}{self.random.choice(['', '', ','])}}}"

    def positional(self, of: Type, depth: int) -> str:
        """A row of scalars may go without its braces."""
        if isinstance(of, Array) and is_scalar(of.element) and self.random.random() < 0.3:
            return self.syntax.listed([self.scalar(0).code for _ in range(of.length)])
        return self.initialiser(of, depth)

    def condition(self, depth: int) -> str:
        value = self.binary(self.random.choice([*TESTS, "&"]), depth)
        return self.syntax.operand(value.code, COMMA)
