"""Fails if a public function has no comment of its own. usage: contracts_test.py INCLUDE_FOLDER"""

import re
import sys
from pathlib import Path

DECLARATION = re.compile(r"^CLCUDA_API\b[^;(]*?(\w+)\(", re.MULTILINE)


def has_contract(text_before: str) -> bool:
    """Whether the text ends in a comment on lines of its own, which is no section's heading."""
    last_comment = text_before[text_before.rfind("/*") - 1 :]
    return bool(re.fullmatch(r"\n/\* \w(?:(?!\*/).)*\*/\n", last_comment, re.DOTALL))


def main() -> int:
    count = 0
    missing = 0
    for header in sorted(Path(sys.argv[1]).rglob("*.h")):
        text = header.read_text(encoding="utf-8")
        for declaration in DECLARATION.finditer(text):
            count += 1
            before = text[: declaration.start()]
            if not has_contract(before):
                line = before.count("\n") + 1
                print(f"{header}:{line}: {declaration[1]} has no comment directly above it")
                missing += 1
    print(f"{count - missing} of {count} public functions have a contract.")
    return 0 if count and not missing else 1


if __name__ == "__main__":
    sys.exit(main())
