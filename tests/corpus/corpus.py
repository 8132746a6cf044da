"""Compiles public kernels, and fails on any that we refuse and clang accepts. scripts/corpus.sh
fetches them and runs this."""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from packages import Program, programs

LATER_IMAGES = re.compile(r"image2d_depth_t")
TIME_LIMIT = 900
SHOWN = 4  # programs and lines of each kind of refusal


class Verdict(Enum):
    TAKEN = "taken"
    EXCUSED = "excused"  # refused for an image type that we lack
    INVALID = "invalid"  # clang refuses it too
    FAILED = "FAILED"


@dataclass(frozen=True)
class Case:
    program: Program
    target: str
    command: list[str]

    def __str__(self) -> str:
        return f"{self.target} {self.program.package}/{self.program.name}"


@dataclass(frozen=True)
class Outcome:
    case: Case
    verdict: Verdict
    seconds: float
    errors: list[str]


def run(command: list[str]) -> tuple[int, str]:
    try:
        done = subprocess.run(
            command,
            env={**os.environ, "CLCUDA_CACHE": "off"},
            capture_output=True,
            errors="replace",
            timeout=TIME_LIMIT,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return -1, f"error: no answer in {TIME_LIMIT} s"
    return done.returncode, done.stderr


def clang_refuses(program: Program, target: str) -> bool:
    """Without a clang, every program counts as valid."""
    clang = shutil.which(os.environ.get("CLANG", "clang"))
    if not clang:
        return False
    architecture = target.partition(":")[2]
    machine = ["-target", "amdgcn-amd-amdhsa", f"-mcpu={architecture}"]
    if architecture.startswith("sm_"):
        machine = ["-target", "nvptx64-nvidia-nvcl"]
    # As in the vendors' drivers, `asm` is a keyword, and the whole header declares their builtins.
    language = ["-x", "cl", "-cl-std=CL1.2", "-fasm", "-nogpulib", "-cl-no-stdinc"]
    language += ["-Xclang", "-finclude-default-header"]
    command = [clang, "-fsyntax-only", *machine, *language, *program.options, str(program.path)]
    # Only an error at a line is about the program, and not about this clang or its options.
    return bool(re.search(r":\d+:\d+: (fatal )?error:", run(command)[1]))


def judge(case: Case) -> Outcome:
    start = time.monotonic()
    status, log = run(case.command)
    seconds = time.monotonic() - start
    errors = [line for line in log.splitlines() if "error:" in line]
    if status == 0:
        verdict, errors = Verdict.TAKEN, []
    elif status != 1 or not errors:  # a crash has no excuse
        verdict, errors = Verdict.FAILED, [f"error: exit status {status}", *log.splitlines()]
    elif all(LATER_IMAGES.search(line.partition("error:")[2]) for line in errors):
        verdict = Verdict.EXCUSED
    else:
        verdict = Verdict.INVALID if clang_refuses(case.program, case.target) else Verdict.FAILED
    return Outcome(case, verdict, seconds, errors)


def print_refusals(outcomes: list[Outcome]) -> None:
    """By their first message, less its names and numbers. The commonest come first."""
    groups: dict[tuple[Verdict, str], list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.errors:
            message = outcome.errors[0].partition("error:")[2].strip()
            groups[outcome.verdict, re.sub(r"'[^']*'|\d+", "", message)].append(outcome)
    for (verdict, _), group in sorted(groups.items(), key=lambda item: -len(item[1])):
        names = ", ".join(str(outcome.case) for outcome in group[:SHOWN])
        print(f"\n{len(group)} {verdict.value}: {names}{', ...' if len(group) > SHOWN else ''}")
        print("\n".join(f"    {line}" for line in group[0].errors[:SHOWN]))


def print_table(outcomes: list[Outcome]) -> None:
    rows: dict[tuple[str, str], list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        rows[outcome.case.target, outcome.case.program.package].append(outcome)
    heads = "".join(f"{verdict.value:>9}" for verdict in Verdict)
    print(f"\n{'target':14}{'package':10}{'programs':>9}{heads}{'seconds':>9}{'slowest':>9}")
    for (target, package), row in rows.items():
        counts = "".join(f"{sum(o.verdict is verdict for o in row):9}" for verdict in Verdict)
        times = [outcome.seconds for outcome in row]
        print(f"{target:14}{package:10}{len(row):9}{counts}{sum(times):9.1f}{max(times):9.2f}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["front-end", "compile"])
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--target", action="append", help="by default cuda:sm_90 and hip:gfx90a")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--only", default="", help="a pattern to find in PACKAGE/NAME")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--verbose", action="store_true", help="list each program as it ends")
    parser.add_argument("--commands", action="store_true", help="only print what would be run")
    return parser.parse_args()


def chosen_cases(args: argparse.Namespace) -> Iterator[Case]:
    compiles = args.mode == "compile"
    tool = [str(args.build / "tests/corpus/corpus_front_end")]
    if compiles:
        tool = [str(args.build / "clcuda"), "compile", "--target"]
    for target in args.target or ["cuda:sm_90", "hip:gfx90a"]:
        chosen = [
            program
            for program in programs(args.corpus.resolve(), target, args.build / "tests/corpus")
            if (program.is_compiled or not compiles)
            and re.search(args.only, f"{program.package}/{program.name}")
        ]
        for program in chosen[:: args.every]:
            yield Case(program, target, [*tool, target, str(program.path), *program.options])


def main() -> int:
    args = parse_arguments()
    cases = list(chosen_cases(args))
    if not cases:
        sys.exit(f"no program matches '{args.only}'")
    if args.commands:
        print("\n".join(shlex.join(case.command) for case in cases))
        return 0
    outcomes = []
    with ThreadPoolExecutor(args.jobs) as pool:
        for outcome in pool.map(judge, cases):
            outcomes.append(outcome)
            if args.verbose:
                print(
                    f"{outcome.verdict.value}: {outcome.case}, {outcome.seconds:.2f} s", flush=True
                )
    print_refusals(outcomes)
    print_table(outcomes)
    return int(any(outcome.verdict is Verdict.FAILED for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())
