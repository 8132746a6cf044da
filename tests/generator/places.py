"""Variables, and the ways from them to members, elements and lanes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from datatypes import Array, Integer, Pointer, Record, Type, Wanted, holds
from syntax import COMMA, Code, Syntax


@dataclass(frozen=True)
class Place:
    code: Code
    type: Type
    space: str = "private"
    is_writable: bool = True
    has_address: bool = True  # never in a union or a packed struct
    is_in_union: bool = False


def has_union(whole: Type) -> bool:
    return holds(whole, lambda part: isinstance(part, Record) and part.is_union)


def leads_to_writable(place: Place) -> bool:
    if isinstance(place.type, Pointer):
        return not place.type.is_const and place.type.space != "constant"
    return place.is_writable


class Places:
    def __init__(self, random: Random, syntax: Syntax, index: Callable[[int], Code]) -> None:
        """`index` gives an expression whose value is below its argument."""
        self.random = random
        self.syntax = syntax
        self.index = index

    def find(self, variables: list[Place], wanted: Wanted) -> Place | None:
        fitting = [variable for variable in variables if holds(variable.type, wanted)]
        if not fitting:
            return None
        place = self.random.choice(fitting)
        while not wanted(place.type):
            place = self.part(place, wanted)
        return place

    def part(self, place: Place, wanted: Wanted) -> Place:
        whole = place.type
        if isinstance(whole, Record):
            return self.member(place, ".", whole, wanted)
        assert not isinstance(whole, Integer)
        if isinstance(whole, Pointer):
            place = Place(place.code, whole, whole.space, leads_to_writable(place))
            record = whole.element
            if isinstance(record, Record) and not wanted(record) and self.random.random() < 0.6:
                return self.member(place, "->", record, wanted)
        return replace(place, code=self.element(place, whole), type=whole.element)

    def member(self, place: Place, access: str, record: Record, wanted: Wanted) -> Place:
        name, member = self.random.choice([m for m in record.members if holds(m[1], wanted)])
        return replace(
            place,
            code=self.syntax.postfix(place.code, access + name),
            type=member,
            has_address=place.has_address and not record.is_union and not record.is_packed,
            is_in_union=place.is_in_union or record.is_union,
        )

    def element(self, place: Place, whole: Array | Pointer) -> Code:
        way = self.random.randrange(8) if place.has_address else None
        if way == 0 or (place.has_address and whole.length == 1 and way != 3):
            return self.syntax.prefix("*", place.code)
        base, index = place.code, self.index(whole.length)
        if way == 1:
            return self.syntax.prefix("*", self.syntax.infix(base, "+", index))
        if way == 2:
            base, index = index, base
        return self.syntax.postfix(base, f"[{self.syntax.operand(index, COMMA)}]")

    def address(self, variables: list[Place], pointer: Pointer) -> Code | None:
        """A value for such a pointer."""

        def is_long_enough(whole: Type) -> bool:
            return (
                isinstance(whole, Array | Pointer)
                and whole.element == pointer.element
                and whole.length >= pointer.length
            )

        def is_wanted(part: Type) -> bool:
            return is_long_enough(part) or (pointer.length == 1 and part == pointer.element)

        needs_writing = not pointer.is_const and pointer.space != "constant"
        fitting = [
            variable
            for variable in variables
            if variable.has_address
            and (variable.type if isinstance(variable.type, Pointer) else variable).space
            == pointer.space
            and (leads_to_writable(variable) or not needs_writing)
        ]
        place = self.find(fitting, is_wanted)
        if not place or not place.has_address:
            return None
        if place.type == pointer.element:
            return self.syntax.prefix("&", place.code)
        assert isinstance(place.type, Array | Pointer)
        way = self.random.randrange(3)
        if way == 0:
            return place.code
        index = self.index(place.type.length - pointer.length + 1)
        if way == 1:
            return self.syntax.infix(place.code, "+", index)
        return self.syntax.prefix("&", self.syntax.postfix(place.code, f"[{index.text}]"))

    def swizzle(self, code: Code, have: int, lanes: int, is_target: bool = False) -> Code:
        """Selects `lanes` lanes from a vector that has `have`. A target names none twice."""
        if have != 3 and have >= 2 * lanes and self.random.random() < 0.4:
            half = self.syntax.postfix(code, self.random.choice([".lo", ".hi", ".even", ".odd"]))
            return half if have == 2 * lanes else self.swizzle(half, have // 2, lanes, is_target)
        forms = [(".s", "0123456789abcdef"), (".S", "0123456789ABCDEF")]
        start, names = self.random.choice(forms + [(".", "xyzw")] * (3 if have <= 4 else 0))
        if is_target:
            return self.syntax.postfix(
                code, start + "".join(self.random.sample(names[:have], lanes))
            )
        return self.syntax.postfix(
            code, start + "".join(self.random.choices(names[:have], k=lanes))
        )
