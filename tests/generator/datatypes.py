"""The types of generated programs."""

from collections.abc import Callable
from dataclasses import dataclass, replace

LANES = [*[2, 3, 4] * 5, 8, 8, 16]  # wide vectors take long to compile


@dataclass(frozen=True)
class Integer:
    """A scalar or a vector. One bit is a bool."""

    bits: int
    is_signed: bool
    lanes: int = 1

    def __str__(self) -> str:
        if self.bits == 1:
            return "bool"
        name = {8: "char", 16: "short", 32: "int", 64: "long"}[self.bits]
        return f"{'' if self.is_signed else 'u'}{name}{self.lanes if self.is_vector else ''}"

    @property
    def is_vector(self) -> bool:
        return self.lanes > 1

    @property
    def largest(self) -> int:
        return (1 << (self.bits - self.is_signed)) - 1

    @property
    def magnitude(self) -> int:
        """No value is further from zero."""
        return self.largest + self.is_signed

    @property
    def size(self) -> int:
        return self.bits // 8 * (4 if self.lanes == 3 else self.lanes)

    @property
    def element(self) -> "Integer":
        return replace(self, lanes=1)

    @property
    def signed(self) -> "Integer":
        return replace(self, is_signed=True)

    @property
    def unsigned(self) -> "Integer":
        return replace(self, is_signed=False)

    @property
    def promoted(self) -> "Integer":
        return self if self.is_vector or self.bits >= 32 else INT

    @property
    def may_step(self) -> bool:
        """Whether ++ and -- are defined for every value."""
        return self != BOOL and (not self.is_signed or self.promoted != self)


BOOL = Integer(1, False)
INT, UINT, LONG, ULONG = (Integer(bits, sign) for bits in (32, 64) for sign in (True, False))
SCALARS = [Integer(bits, sign) for bits in (8, 16, 32, 64) for sign in (True, False)]


def common_type(left: Integer, right: Integer) -> Integer:
    """By the usual arithmetic conversions."""
    return max(left.promoted, right.promoted, key=lambda t: (t.lanes, t.bits, not t.is_signed))


@dataclass(frozen=True)
class Array:
    element: "Type"
    length: int


@dataclass(frozen=True)
class Record:
    """The members of a union all have one size and no padding, so that any may be read."""

    name: str
    members: tuple[tuple[str, "Type"], ...]
    is_union: bool = False
    is_packed: bool = False

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Pointer:
    """Always points at `length` elements or more."""

    element: "Type"
    length: int
    space: str = "private"
    is_const: bool = False


Type = Integer | Array | Record | Pointer
Wanted = Callable[[Type], bool]


def holds(whole: Type, wanted: Wanted) -> bool:
    """Whether members and elements lead from `whole` to a wanted type."""
    if wanted(whole):
        return True
    if isinstance(whole, Record):
        return any(holds(member, wanted) for _, member in whole.members)
    return not isinstance(whole, Integer) and holds(whole.element, wanted)


def leaves(path: str, whole: Type) -> list[tuple[str, Integer]]:
    """Expressions that between them read all of an object."""
    if isinstance(whole, Integer):
        return [(path, whole)]
    if isinstance(whole, Record):
        members = whole.members[:1] if whole.is_union else whole.members
        return [leaf for name, member in members for leaf in leaves(f"{path}.{name}", member)]
    return [leaf for i in range(whole.length) for leaf in leaves(f"{path}[{i}]", whole.element)]


def declaration(declarator: str, declared: Type) -> str:
    if isinstance(declared, Array):
        inner = f"({declarator})" if declarator.startswith("*") else declarator
        return declaration(f"{inner}[{declared.length}]", declared.element)
    if isinstance(declared, Pointer):
        space = "" if declared.space == "private" else f"{declared.space} "
        return (
            space + "const " * declared.is_const + declaration(f"*{declarator}", declared.element)
        )
    return f"{declared} {declarator}"
