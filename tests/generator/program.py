"""Whole programs. All names of a program end in its seed, so that many fit in one source."""

from dataclasses import replace
from random import Random

from arithmetic import Arithmetic
from datatypes import INT, LANES, SCALARS, ULONG, Array, Integer, Pointer, Record, Type, declaration
from expressions import Expressions, Function, Names
from places import Place
from statements import RESULT_BYTES, Body, Lines, Scope, braced, some_type
from syntax import CONDITIONAL, Code, Syntax

WORK_ITEMS = 8  # each runs the program on other inputs
INPUTS = 4
ITEM_BYTES = 2 * RESULT_BYTES  # the results, then a variable in global memory


def is_storage(variable: Place) -> bool:
    """Other pointers lead to the inputs or to these."""
    return not isinstance(variable.type, Pointer) or variable.code.text in ("far", "near")


class Program:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = Random(seed)
        self.syntax = Syntax(self.random)
        self.names = Names()

    def text(self) -> str:
        lines = [f"// Seed {self.seed}", *self.enumeration()]
        parts = [
            (self.record, "record", 2),
            (self.constant, "table", 1),
            (self.function, "helper", 2),
        ]
        for part, prefix, most in parts:
            for number in range(self.random.randint(0, most)):
                lines += part(f"{prefix}{number}_{self.seed}")
        return "\n".join([*lines, *self.entry(), ""])

    def constants(self) -> Expressions:
        return Expressions(self.random, self.syntax, self.names, [])

    def enumeration(self) -> Lines:
        lines = []
        for number in range(self.random.randint(1, 3)):
            name = f"E{number}_{self.seed}"
            value = Arithmetic(self.random, self.syntax).exactly(self.constants().scalar(2), INT)
            lines.append(f"{name} = {self.syntax.operand(value.code, CONDITIONAL)},")
            self.names.enumerators.append(name)
        return braced("enum", lines, ";")

    def union_member(self, size: int) -> Type:
        scalar = self.random.choice([scalar for scalar in SCALARS if scalar.size <= size])
        lanes = size // scalar.size
        if lanes <= 4 and self.random.random() < 0.5:
            return Array(scalar, lanes)
        return replace(scalar, lanes=lanes)

    def record(self, name: str) -> Lines:
        is_union, size = self.random.random() < 0.3, self.random.choice([4, 8, 16])
        is_packed = not is_union and self.random.random() < 0.2
        types = [
            self.union_member(size) if is_union else some_type(self.random, self.names.records, 3)
            for _ in range(self.random.randint(2, 3))
        ]
        members = tuple((f"m{number}", member) for number, member in enumerate(types))
        head = "union" if is_union else "struct"
        attribute = " __attribute__((packed))" * is_packed
        lines = [f"{declaration(*member)};" for member in members]
        has_typedef = self.random.random() < 0.5
        spelling = name if has_typedef else f"{head} {name}"
        self.names.records.append(Record(spelling, members, is_union, is_packed))
        if has_typedef:
            return braced(f"typedef {head}{attribute}", lines, f" {name};")
        return braced(f"{head} {name}", lines, f"{attribute};")

    def constant(self, name: str) -> Lines:
        declared = some_type(self.random, self.names.records)
        self.names.constants.append(Place(Code(name), declared, "constant", is_writable=False))
        value = self.constants().initialiser(declared, 2)
        return [f"constant {declaration(name, declared)} = {value};"]

    def passed_type(self) -> Integer | Record:
        chosen = some_type(self.random, self.names.records)
        return self.passed_type() if isinstance(chosen, Array | Pointer) else chosen

    def function(self, name: str) -> Lines:
        types: list[Type] = [self.passed_type() for _ in range(self.random.randint(1, 2))]
        if self.random.random() < 0.6:
            types.append(Pointer(self.passed_type(), 1, is_const=self.random.random() < 0.4))
        parameters = [Place(Code(f"a{number}"), passed) for number, passed in enumerate(types)]
        function = Function(name, self.passed_type(), types)
        body = Body(self.random, self.syntax, self.names, function.result)
        scope = Scope([*self.names.constants, *parameters], ("return",), nesting=1)
        lines = [*body.statements(scope, self.random.randint(0, 2)), f"{body.returned(scope)};"]
        self.names.functions.append(function)
        listed = ", ".join(
            declaration(parameter.code.text, parameter.type) for parameter in parameters
        )
        storage = self.random.choice(["", "static ", "static inline "])
        return braced(f"{storage}{function.result} {name}({listed})", lines)

    def first_variables(self, body: Body, scope: Scope) -> Lines:
        """A scalar for side effects, a vector, and what the functions' pointers can point at."""
        pointers = [p for f in self.names.functions for p in f.parameters if isinstance(p, Pointer)]
        vector = replace(self.random.choice(SCALARS), lanes=self.random.choice(LANES))
        types = [self.random.choice(SCALARS), vector, *(pointer.element for pointer in pointers)]
        lines: Lines = []
        for declared in types:
            name = f"v{next(body.numbers)}"
            value = body.full(scope).initialiser(declared, 0)
            scope.variables.append(Place(Code(name), declared, has_address=bool(lines)))
            lines.append(f"{declaration(name, declared)} = {value};")
        return lines + body.variable(scope)

    def shared_variable(self, body: Body, scope: Scope) -> Lines:
        """One in global or local memory, or none."""
        way = self.random.randrange(3)
        if way == 0:
            pointer = Pointer(self.passed_type(), 1, "global")
            scope.variables.append(Place(Code("far"), pointer))
            address = f"({declaration('', pointer)})(out + {RESULT_BYTES})"
            return [f"{declaration('far', pointer)} = {address};"]
        if way == 1:
            lines = [f"near[{i}] = {body.full(scope).initialiser(INT, 0)};" for i in range(2)]
            scope.variables.append(Place(Code("near"), Pointer(INT, 2, "local")))
            return lines
        return []

    def entry(self) -> Lines:
        arithmetic = Arithmetic(self.random, self.syntax)
        numbers = ", ".join(f"{arithmetic.number():#x}" for _ in range(WORK_ITEMS + INPUTS))
        inputs = Place(Code("in"), Pointer(ULONG, INPUTS, "constant"))
        body = Body(self.random, self.syntax, self.names, None)
        scope = Scope([*self.names.constants, inputs])
        lines = [f"constant ulong *in = inputs_{self.seed} + item;"]
        lines += self.first_variables(body, scope) + self.shared_variable(body, scope)
        lines += body.statements(scope, self.random.randint(3, 6))
        lines += body.store_all([variable for variable in scope.variables if is_storage(variable)])
        head = f"void program_{self.seed}(global uchar *out, local int *near, size_t item)"
        table = f"constant ulong inputs_{self.seed}[] = {{{numbers}}};"
        return [table, *braced(f"__attribute__((noinline)) {head}", lines)]


def source(seeds: range) -> str:
    """Its kernel gives each program a group, and each work-item ITEM_BYTES of a zeroed buffer."""
    cases = [
        f"case {group}: program_{seed}(out, near[item], item); break;"
        for group, seed in enumerate(seeds)
    ]
    body = [f"local int near[{WORK_ITEMS}][2];", "const size_t item = get_local_id(0);"]
    body += [f"out += get_global_id(0) * {ITEM_BYTES};", *braced("switch (get_group_id(0))", cases)]
    kernel = braced("kernel void check(global uchar *out)", body)
    return "\n".join([*(Program(seed).text() for seed in seeds), *kernel, ""])
