"""usage: find_in_trace.py TRACE WORD...

Fails unless, for each word, the trace has a span with a duration whose name starts with it.
"""

import json
import sys
from pathlib import Path

trace = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
names = sorted({event["name"] for event in trace if "dur" in event})
print(*names, sep="\n")
sys.exit(not all(any(name.startswith(word) for name in names) for word in sys.argv[2:]))
