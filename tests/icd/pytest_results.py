"""A pytest plugin for scripts/icd_clients.sh.

It keeps each $EVERY-th test, and appends "TEST pass", "TEST skip" or "TEST fail" to $RESULTS as
each ends, under a name that is the same on every platform.
"""

import os
import re

WORDS = {"passed": "pass", "skipped": "skip", "failed": "fail"}


def pytest_collection_modifyitems(items):
    items[:] = items[:: int(os.environ["EVERY"])]


def pytest_runtest_logreport(report):
    if report.when == "call" or (report.when == "setup" and not report.passed):
        name = re.sub(r"<(context factory for |pyopencl\.).*>|\s", "", report.nodeid)
        with open(os.environ["RESULTS"], "a", encoding="utf-8") as results:
            print(name, WORDS[report.outcome], file=results)
