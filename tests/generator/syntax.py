"""The text of expressions, with the parentheses that precedence needs and some spare ones."""

from dataclasses import dataclass
from random import Random

COMMA, ASSIGNMENT, CONDITIONAL = range(3)
BINARY = {
    operator: level
    for level, operators in enumerate(
        ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"], CONDITIONAL + 1
    )
    for operator in operators.split()
}
CAST, UNARY, POSTFIX = range(BINARY["*"] + 1, BINARY["*"] + 4)


@dataclass(frozen=True)
class Code:
    text: str
    level: int = POSTFIX


class Syntax:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.spare_share = random.choice([0, 0, 0.1, 0.5])

    def operand(self, code: Code, level: int = ASSIGNMENT) -> str:
        text = code.text if code.level >= level else f"({code.text})"
        while self.spare_share and self.random.random() < self.spare_share:
            text = f"({text})"
        return text

    def listed(self, codes: list[Code]) -> str:
        return ", ".join(self.operand(code) for code in codes)

    def prefix(self, operator: str, code: Code) -> Code:
        text = self.operand(code, UNARY if operator in ("++", "--") else CAST)
        return Code(f"{operator}{' ' * (text[0] in '+-&')}{text}", UNARY)

    def postfix(self, code: Code, suffix: str) -> Code:
        return Code(self.operand(code, POSTFIX) + suffix)

    def cast(self, type_name: str, code: Code) -> Code:
        return Code(f"({type_name}){self.operand(code, CAST)}", CAST)

    def call(self, callee: str, arguments: list[Code]) -> Code:
        return Code(f"{callee}({self.listed(arguments)})")

    def infix(self, left: Code, operator: str, right: Code) -> Code:
        """Assignments too."""
        if level := BINARY.get(operator):
            text = f"{self.operand(left, level)} {operator} {self.operand(right, level + 1)}"
            return Code(text, level)
        return Code(f"{self.operand(left, UNARY)} {operator} {self.operand(right)}", ASSIGNMENT)

    def comma(self, left: Code, right: Code) -> Code:
        return Code(f"{self.operand(left, COMMA)}, {self.operand(right)}", COMMA)

    def conditional(self, test: Code, chosen: Code, other: Code) -> Code:
        text = f"{self.operand(test, CONDITIONAL + 1)} ? {self.operand(chosen, COMMA)}"
        return Code(f"{text} : {self.operand(other, CONDITIONAL)}", CONDITIONAL)
