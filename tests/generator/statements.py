"""Random statements. Every loop has a counter that its body cannot change, every variable is
initialised, and no pointer outlives what it points at."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from arithmetic import Arithmetic
from datatypes import (
    BOOL,
    INT,
    LANES,
    LONG,
    SCALARS,
    Array,
    Integer,
    Pointer,
    Record,
    Type,
    declaration,
    leaves,
)
from expressions import Expressions, Names
from places import Place, has_union, leads_to_writable
from syntax import BINARY, COMMA, Code, Syntax

RESULT_BYTES = 8192  # of one work-item
Lines = list[str]


@dataclass(frozen=True)
class Scope:
    variables: list[Place]
    exits: tuple[str, ...] = ()  # the jumps that may be made from here
    nesting: int = 0

    def inner(self, *exits: str) -> "Scope":
        return Scope(list(self.variables), (*self.exits, *exits), self.nesting + 1)


def indented(lines: Lines) -> Lines:
    return [f"    {line}" for line in lines]


def braced(head: str, lines: Lines, tail: str = "") -> Lines:
    return [f"{head} {{".lstrip(), *indented(lines), f"}}{tail}"]


def some_type(random: Random, records: list[Record], most_leaves: int = 8) -> Type:
    scalar = random.choice(SCALARS)
    chosen: Type = random.choice([scalar, replace(scalar, lanes=random.choice(LANES))])
    if records and random.random() < 0.3:
        chosen = random.choice(records)
    while random.random() < 0.25:
        chosen = Array(chosen, random.randint(1, 4))
    return chosen if len(leaves("", chosen)) <= most_leaves else scalar


class Body:
    """Makes the statements of one function. That of a program's entry has no result, and instead
    stores what it computes at `out`."""

    def __init__(self, random: Random, syntax: Syntax, names: Names, result: Type | None) -> None:
        self.random = random
        self.syntax = syntax
        self.names = names
        self.result = result
        self.numbers = count()
        self.stored_bytes = 0

    def full(self, scope: Scope) -> Expressions:
        return Expressions(self.random, self.syntax, self.names, scope.variables)

    def depth(self) -> int:
        return self.random.choice([1, 1, 2, 2, 3])

    def statements(self, scope: Scope, number: int) -> Lines:
        return [line for _ in range(number) for line in self.statement(scope)]

    def statement(self, scope: Scope) -> Lines:
        nests = max(2 - scope.nesting, 0)
        choices: dict[Callable[[Scope], Lines], int] = {
            self.assignment: 14,
            self.record_assignment: 1,
            self.pointer_assignment: 2,
            self.observation: 10,
            self.call: 3,
            self.variable: 3,
            self.pointer: 3,
            self.jump: 5,
            self.branch: 2 * nests,
            self.loop: 2 * nests,
            self.switch: nests,
            self.skip: nests,
        }
        while not (lines := self.random.choices(list(choices), list(choices.values()))[0](scope)):
            pass
        return lines

    def block(self, scope: Scope, *exits: str) -> Lines:
        """For the inside of braces. It may begin by hiding a name."""
        inner = scope.inner(*exits)
        hideable = [variable for variable in inner.variables if variable.code.text[0] == "v"]
        lines = []
        if len(hideable) > 2 and self.random.random() < 0.15:
            hidden = self.random.choice(hideable)
            inner.variables.remove(hidden)
            lines = self.variable(inner, hidden.code.text)
        return lines + self.statements(inner, self.random.randint(1, 2))

    def expression_statement(self, code: Code) -> Lines:
        return [f"{self.syntax.operand(code, COMMA)};"]

    def store(self, code: Code, of: Integer) -> Lines:
        """A scalar is widened, which shows whether it was signed."""
        stored = of if of.is_vector else LONG
        offset = -(-self.stored_bytes // stored.size) * stored.size
        if self.result or offset + stored.size > RESULT_BYTES:
            return []
        self.stored_bytes = offset + stored.size
        value = self.syntax.operand(code)
        if of.lanes == 3:  # an assignment may write a fourth lane
            return [f"vstore3({value}, 0, (global {of.element} *)(out + {offset}));"]
        return [f"*(global {stored} *)(out + {offset}) = {value};"]

    def store_all(self, variables: list[Place]) -> Iterator[str]:
        for variable in variables:
            for path, leaf in leaves(variable.code.text, variable.type):
                yield from self.store(Code(path), leaf)

    def observation(self, scope: Scope) -> Lines:
        if self.result:
            return []
        full = self.full(scope)
        if self.random.random() < 0.6:
            value = full.scalar(self.depth() + 1)
        else:
            value = full.vector(full.some_vector_type(), self.depth())
        return self.store(value.code, value.type)

    def target(self, full: Expressions, kind: type) -> Place | None:
        """What is stored in a union is not read from one, since the two could overlap."""
        writable = [variable for variable in full.variables if leads_to_writable(variable)]
        place = full.places.find(writable, lambda part: isinstance(part, kind))
        if place and place.is_in_union:
            full.variables = [v for v in full.variables if not has_union(v.type)]
        return place

    def assignment(self, scope: Scope) -> Lines:
        full = self.full(scope)
        place = self.target(full, Integer)
        if not place or not isinstance(place.type, Integer):
            return []
        code, of = place.code, place.type
        if of.is_vector and self.random.random() < 0.5:
            lanes = self.random.choice([n for n in (*[1] * 4, *LANES) if n <= of.lanes])
            code = full.places.swizzle(code, of.lanes, lanes, is_target=True)
            of = replace(of, lanes=lanes)
        code = full.update(code, of, self.depth())
        stored = self.store(code, of) if self.random.random() < 0.3 else []
        return stored or self.expression_statement(code)

    def record_assignment(self, scope: Scope) -> Lines:
        full = self.full(scope)
        place = self.target(full, Record)
        if not place or not isinstance(place.type, Record):
            return []
        value = full.record(place.type, 1)
        return self.expression_statement(self.syntax.infix(place.code, "=", value))

    def pointer_assignment(self, scope: Scope) -> Lines:
        """What was declared before the pointer lives as long."""
        position = self.random.randrange(len(scope.variables))
        pointer = scope.variables[position]
        if not isinstance(pointer.type, Pointer):
            return []
        address = self.full(scope).places.address(scope.variables[:position], pointer.type)
        if not address:
            return []
        return self.expression_statement(self.syntax.infix(pointer.code, "=", address))

    def call(self, scope: Scope) -> Lines:
        """Of any function, and so its result goes only to a new variable."""
        if not self.names.functions:
            return []
        function = self.random.choice(self.names.functions)
        code = self.full(scope).call(function, 1)
        if not code:
            return []
        variable = Place(Code(f"v{next(self.numbers)}"), function.result)
        scope.variables.append(variable)
        line = f"{declaration(variable.code.text, variable.type)} = {self.syntax.operand(code)};"
        return [line, *self.store_all([variable])]

    def variable(self, scope: Scope, name: str = "") -> Lines:
        name = name or f"v{next(self.numbers)}"
        declared = (
            BOOL if self.random.random() < 0.05 else some_type(self.random, self.names.records)
        )
        value = self.full(scope).initialiser(declared, self.random.randint(0, 2))
        is_const = self.random.random() < 0.1
        has_address = not isinstance(declared, Integer) or self.random.random() < 0.5
        scope.variables.append(Place(Code(name), declared, "private", not is_const, has_address))
        declarator = self.syntax.operand(Code(name))
        return [f"{'const ' * is_const}{declaration(declarator, declared)} = {value};"]

    def pointer(self, scope: Scope) -> Lines:
        full = self.full(scope)
        place = full.places.find(full.variables, lambda _: True)
        while place and not isinstance(place.type, Integer):
            if isinstance(place.type, Record) and self.random.random() < 0.5:
                break
            place = full.places.part(place, lambda _: True)
            if self.random.random() < 0.6:
                break
        if not place or isinstance(place.type, Pointer):
            return []
        is_const = not place.is_writable or self.random.random() < 0.2
        declared = Pointer(place.type, self.random.choice([1, 1, 2, 3]), place.space, is_const)
        address = self.full(scope).places.address(scope.variables, declared)
        if not address:
            return []
        name = f"p{next(self.numbers)}"
        scope.variables.append(Place(Code(name), declared))
        return [f"{declaration(name, declared)} = {self.syntax.operand(address)};"]

    def returned(self, scope: Scope) -> str:
        assert self.result
        code = self.full(scope).assignable(self.result, self.depth())
        assert code
        return f"return {self.syntax.operand(code, COMMA)}"

    def jump(self, scope: Scope) -> Lines:
        if not scope.exits:
            return []
        jump = self.random.choice(scope.exits)
        jump = self.returned(scope) if jump == "return" else jump
        return [f"if ({self.full(scope).condition(0)})", f"    {jump};"]

    def branch(self, scope: Scope) -> Lines:
        head = f"if ({self.full(scope).condition(self.random.randint(0, 1))})"
        way = self.random.randrange(5)
        if way == 0:  # the else belongs to the inner one
            inner = f"if ({self.full(scope).condition(0)})"
            lines = braced(inner, self.block(scope)) + braced("else", self.block(scope))
            return [head, *indented(lines)]
        if way == 1 and (simple := self.assignment(scope)):
            first, *rest = self.branch(scope)
            return [head, *indented(simple), f"else {first}", *rest]
        lines = braced(head, self.block(scope))
        return lines + braced("else", self.block(scope)) if way == 2 else lines

    def loop(self, scope: Scope) -> Lines:
        name, rounds = f"i{next(self.numbers)}", self.random.randint(1, 4)
        counter = Place(Code(name), self.random.choice([*SCALARS, INT, INT]), is_writable=False)
        start = f"{counter.type} {name} = 0;"
        also = ""
        if self.random.random() < 0.3:
            also = f" && {self.syntax.operand(self.full(scope).scalar(1).code, BINARY['|'])}"
        counted = replace(scope, variables=[*scope.variables, counter])
        way = self.random.randrange(6)
        if way == 0:
            body = braced(f"again_{name}:", self.block(counted))
            return [start, *body, f"if (++{name} < {rounds}{also})", f"    goto again_{name};"]
        body = self.block(counted, "break", "continue")
        if way == 1:
            return [start, *braced(f"while ({name}++ < {rounds}{also})", body)]
        if way == 2:
            return [start, *braced("do", body, f" while (++{name} < {rounds}{also});")]
        if way == 3:
            test = [f"if (({name} += 1) > {rounds})", "    break;"]
            return [start, *braced("for (;;)", test + body)]
        step = self.full(scope).effect(lambda _: True, 0)
        steps = self.syntax.listed([Code(f"{name}++"), *([step.code] if step else [])])
        return braced(f"for ({start} {name} < {rounds}{also}; {steps})", body)

    def switch(self, scope: Scope) -> Lines:
        """Cases may fall through, and jump past each other's declarations."""
        arithmetic = Arithmetic(self.random, self.syntax)
        subject = arithmetic.with_constant(self.full(scope).scalar(1), "%", 6, 5)
        labels = ["default"] if self.random.random() < 0.7 else []
        for pair in self.random.sample(range(-1, 3), self.random.randint(1, 3)):
            odd = arithmetic.cast(arithmetic.masked(self.full(Scope([])).scalar(1), 1), INT)
            labels.append(f"case {arithmetic.with_constant(odd, '+', 2 * pair, 5).code.text}")
        lines = []
        for label in self.random.sample(labels, len(labels)):
            body = self.statements(scope.inner("break"), 1)
            lines += [f"{label}:;", *indented(body + ["break;"] * (self.random.random() < 0.6))]
        return braced(f"switch ({self.syntax.operand(subject.code, COMMA)})", lines)

    def skip(self, scope: Scope) -> Lines:
        """A jump forward, perhaps past declarations, which are not used after it."""
        label = f"past{next(self.numbers)}"
        inner = scope.inner(f"goto {label}")
        jump = [f"if ({self.full(scope).condition(0)})", f"    goto {label};"]
        return [*jump, *self.statements(inner, self.random.randint(1, 2)), f"{label}:;"]
