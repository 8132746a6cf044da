"""A pytest plugin for scripts/icd_clients.sh.

It keeps each $EVERY-th test, and of those the share $PART of $PARTS. As each ends it appends
"TEST pass", "TEST skip" or "TEST fail" to $RESULTS, under a name that is the same on every platform.
With $ONE_CONTEXT, the tests that ask for a context on a device all get the same one.
"""

import functools
import importlib
import os
import re
from typing import Protocol

WORDS = {"passed": "pass", "skipped": "skip", "failed": "fail"}


class Report(Protocol):
    nodeid: str
    when: str
    outcome: str


class Factory(Protocol):
    device: object


def pytest_sessionstart() -> None:
    if os.environ.get("ONE_CONTEXT"):
        pyopencl, tools = map(importlib.import_module, ("pyopencl", "pyopencl.tools"))
        context_on = functools.cache(lambda device: pyopencl.Context([device]))

        def share_context(factory: Factory) -> object:
            tools.clear_first_arg_caches()
            return context_on(factory.device)

        tools._ContextFactory.__call__ = share_context


def pytest_collection_modifyitems(items: list[object]) -> None:
    every, part, parts = (int(os.environ[name]) for name in ("EVERY", "PART", "PARTS"))
    items[:] = items[::every][part::parts]


def pytest_runtest_logreport(report: Report) -> None:
    if report.when == "call" or (report.when == "setup" and report.outcome != "passed"):
        name = re.sub(r"<(context factory for |pyopencl\.).*>|\s", "", report.nodeid)
        with open(os.environ["RESULTS"], "a", encoding="utf-8") as results:
            results.write(f"{name} {WORDS[report.outcome]}\n")
