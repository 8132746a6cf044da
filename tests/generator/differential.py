"""Runs generated programs on a device and on PoCL, and fails if any result differs.
scripts/differential.sh runs this."""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from program import ITEM_BYTES, WORK_ITEMS, source
from statements import RESULT_BYTES

TIME_LIMIT = 600
MOST_REPORTS = 3
NO_DEVICE = 77  # the status of run_programs, and a skip for CTest


@dataclass(frozen=True)
class Side:
    name: str
    command: list[str]
    options: list[str]


class RunError(Exception):
    """A build or a launch failed."""


class NoPoclError(Exception):
    """There is nothing to compare with."""


def results(side: Side, text: str, programs: int) -> list[bytes]:
    """Those of each work-item."""
    with tempfile.TemporaryDirectory(prefix="clcuda-differential-") as folder:
        path = Path(folder, "programs.cl")
        path.write_text(text, "ascii")
        sizes = map(str, (programs, WORK_ITEMS, ITEM_BYTES))
        try:
            done = subprocess.run(
                [*side.command, str(path), *sizes, *side.options],
                env={**os.environ, "CLCUDA_CACHE": "off", "POCL_CACHE_DIR": folder},
                capture_output=True,
                timeout=TIME_LIMIT,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise RunError(f"{side.name} gives no answer in {TIME_LIMIT} s") from None
    if done.returncode == NO_DEVICE and side.name == "PoCL":
        raise NoPoclError
    total = programs * WORK_ITEMS * ITEM_BYTES
    if done.returncode or len(done.stdout) != total:
        log = done.stderr.decode(errors="replace").replace(f"{folder}/", "").strip()
        raise RunError(f"{side.name} ends with status {done.returncode}:\n{log}")
    return [done.stdout[start : start + RESULT_BYTES] for start in range(0, total, ITEM_BYTES)]


def first_difference(item: int, got: bytes, expected: bytes) -> str:
    offset = next(i for i in range(RESULT_BYTES) if got[i] != expected[i]) // 8 * 8
    words = [int.from_bytes(side[offset : offset + 8], "little") for side in (got, expected)]
    return f"work-item {item} has {words[0]:#018x} at out + {offset}, and on PoCL {words[1]:#018x}"


def first_fault(subject: Side, reference: Side, seeds: range) -> str | None:
    """A batch that goes wrong is taken apart, so that the report has a single program."""
    text = source(seeds)
    try:
        pairs = zip(
            *(results(side, text, len(seeds)) for side in (subject, reference)), strict=True
        )
        differences = {i: pair for i, pair in enumerate(pairs) if pair[0] != pair[1]}
        if not differences:
            return None
        item = min(differences)
        reason = first_difference(item % WORK_ITEMS, *differences[item])
        parts = [seeds[i : i + 1] for i in sorted({i // WORK_ITEMS for i in differences})]
    except RunError as error:
        reason = str(error)
        parts = [seeds[: len(seeds) // 2], seeds[len(seeds) // 2 :]]
    if len(seeds) == 1:
        return f"seed {seeds[0]}: {reason}\n\n{text}"
    for part in parts:
        if found := first_fault(subject, reference, part):
            return found
    return f"seeds {seeds[0]} to {seeds[-1]}, only when together: {reason}\n\n{text}"


def compare(subject: Side, reference: Side, batches: list[range], jobs: int) -> int:
    agreeing = reports = 0
    with ThreadPoolExecutor(jobs) as pool:
        faults = pool.map(lambda batch: first_fault(subject, reference, batch), batches)
        for batch, fault in zip(batches, faults, strict=True):
            if not fault:
                agreeing += len(batch)
                continue
            print(fault, flush=True)
            reports += 1
            if reports == MOST_REPORTS:
                pool.shutdown(cancel_futures=True)
                break
    print(f"batches that failed: {reports}; programs in those that agreed: {agreeing}")
    return int(reports > 0)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runner", required=True, help="the path of run_programs")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--batch", type=int, default=100, help="programs in one build")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--print", action="store_true", help="only print the source")
    parser.add_argument("wrapper", nargs="+", help="a command that puts another on the device")
    args = parser.parse_args()
    if args.first < 0 or min(args.count, args.batch, args.jobs) < 1:
        parser.error("--first must be 0 or more, and --count, --batch and --jobs 1 or more")
    return args


def main() -> int:
    args = parse_arguments()
    seeds = range(args.first, args.first + args.count)
    if args.print:
        print(source(seeds), end="")
        return 0
    subject = Side("the device", [*args.wrapper, args.runner], ["-w"])
    on_pocl = ["env", "CLCUDA_DEVICE=opencl:pocl", args.runner]
    reference = Side("PoCL", on_pocl, ["-w", "-cl-opt-disable"])
    batches = [seeds[start : start + args.batch] for start in range(0, len(seeds), args.batch)]
    try:
        return compare(subject, reference, batches, args.jobs)
    except NoPoclError:
        print("SKIP: PoCL is not installed")
        return NO_DEVICE


if __name__ == "__main__":
    sys.exit(main())
