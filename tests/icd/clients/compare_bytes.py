"""usage: compare_bytes.py EXPECTED FOUND

Fails unless the two pictures have the same size, are not blank, and differ by at most 1 in each byte.
"""

import sys
from pathlib import Path

expected, found = (Path(name).read_bytes() for name in sys.argv[1:])
if len(expected) != len(found) or len(set(found)) < 2:
    sys.exit(
        f"{len(found)} bytes with {len(set(found))} values, where {len(expected)} were expected"
    )
gaps = [abs(one - other) for one, other in zip(expected, found, strict=True)]
print(f"{len(gaps) - gaps.count(0)} of {len(gaps)} bytes differ, by at most {max(gaps)}")
sys.exit(max(gaps) > 1)
