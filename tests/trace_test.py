"""Traces programs on $CLCUDA_DEVICE, and reads the results. usage: trace_test.py BUILD_FOLDER"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import unittest
from itertools import pairwise
from pathlib import Path
from typing import Any
from unittest import mock

BUILD = Path(sys.argv[1]).resolve()
TRACED = ("unit_tests", "--scenario", "traced")
Event = dict[str, Any]


def slices(events: list[Event], category: str, name: str = "") -> list[Event]:
    return [e for e in events if e.get("cat") == category and name in e["name"]]


class Trace(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def trace(self, to: str, status: int, *command: str) -> "subprocess.CompletedProcess[str]":
        """Runs under a locale with a decimal comma."""
        settings = {
            "CLCUDA_TRACE": to,
            "CLCUDA_CACHE": "on",
            "CLCUDA_CACHE_DIR": str(self.folder / "cache"),
            "LOCPATH": str(BUILD / "tests/locale"),
            "LC_ALL": "tr_TR.UTF-8",
        }
        result = subprocess.run(
            [str(BUILD / command[0]), *command[1:]],
            cwd=self.folder,
            env=os.environ | settings,
            capture_output=True,
            encoding="latin-1",
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def test_each_kind_of_image_copy_has_its_name_and_size(self) -> None:
        self.trace("t.json", 42, "unit_tests", "--scenario", "traced-images")
        transfers = slices(json.loads((self.folder / "t.json").read_bytes()), "transfer")
        self.assertEqual(
            [(e["name"], e["args"]["bytes"]) for e in transfers if "image" in e["name"]],
            [
                ("write image", 32),
                ("fill image", 12),
                ("copy image", 16),
                ("copy image to buffer", 32),
                ("copy buffer to image", 32),
                ("read image", 32),
            ],
        )

    def test_a_timeline_has_each_command_once_on_its_queues_track(self) -> None:
        result = self.trace("t.json", 42, *TRACED)
        self.assertEqual(result.stderr, "")
        events = json.loads((self.folder / "t.json").read_bytes())
        self.assertEqual(len(slices(events, "build")), 2)
        self.assertEqual(len(slices(events, "cache hit", "cache hit source: add")), 1)
        pokes, slow = slices(events, "kernel", "poke"), slices(events, "kernel", "slow")
        self.assertEqual([e["tid"] for e in slow], [1, 1])
        self.assertEqual(sorted(e["tid"] for e in pokes), [1, 2, 2, 2])
        replayed = next(e for e in pokes if e["tid"] == 2)
        self.assertEqual(replayed["args"], {"global": "6 x 1 x 1", "local": "2 x 1 x 1"})
        fills, writes = slices(events, "transfer", "fill"), slices(events, "transfer", "write")
        self.assertEqual([e["args"]["bytes"] for e in fills], [1000] * 3)
        self.assertEqual(sum(e["args"]["bytes"] for e in writes), 8 << 20)
        for e in writes:
            self.assertAlmostEqual(e["args"]["GB/s"] * e["dur"] * 1e3 / e["args"]["bytes"], 1, 1)

        # The program's own event spans the kernel, and the tracks agree on what came first.
        self.assertTrue(1000 < slow[1]["dur"] <= int(result.stdout) + 5, (slow, result.stdout))
        self.assertLess(writes[-1]["ts"], slow[1]["ts"] + slow[1]["dur"])
        self.assertLess(slow[1]["ts"], fills[0]["ts"])
        for queue in (1, 2):
            track = [e for e in events if e["tid"] == queue]
            self.assertIn("queue on ", track[0]["args"]["name"])
            for a, b in pairwise(track[1:]):
                self.assertLessEqual(a["ts"] + a["dur"], b["ts"] + 1)

    def test_host_calls_and_copies_across_contexts_are_in_their_order(self) -> None:
        self.trace("t.json", 42, "unit_tests", "--scenario", "held-work")
        events = json.loads((self.folder / "t.json").read_bytes())
        (call,), (copy,) = slices(events, "host call"), slices(events, "staging", "copy across")
        _, held = slices(events, "kernel", "poke")
        self.assertEqual(copy["args"]["bytes"], 4)
        self.assertGreaterEqual(call["dur"], 20000)
        self.assertLessEqual(call["ts"] + call["dur"], copy["ts"] + 1)
        self.assertLessEqual(copy["ts"] + copy["dur"], held["ts"] + 1)
        (abroad,) = (e for e in slices(events, "transfer", "read") if e["args"]["bytes"] == 3)
        self.assertNotEqual(abroad["tid"], held["tid"])
        self.assertLess(call["ts"] + call["dur"], abroad["ts"])

    def test_the_summary_has_a_row_for_each_kernel(self) -> None:
        rows = [line.split() for line in self.trace("summary", 42, *TRACED).stderr.splitlines()]
        kernels = [row for row in rows if row[0] == "kernel"]
        self.assertEqual({row[-1]: row[1] for row in kernels}, {"slow": "2", "poke": "4"})
        for row in kernels:
            mean, least, most = map(float, row[3:6])
            self.assertTrue(least <= mean <= most, row)
        self.assertEqual(sum(row[0] == "clcuda" for row in rows), 1)
        self.assertFalse((self.folder / "summary").exists())

    def test_checks_add_no_commands(self) -> None:
        def commands(check: str) -> list[str]:
            with mock.patch.dict(os.environ, CLCUDA_CHECK=check):
                self.trace("t.json", 42, *TRACED)
            events = json.loads((self.folder / "t.json").read_bytes())
            return sorted(e["name"] for e in slices(events, "kernel") + slices(events, "transfer"))

        self.assertEqual(commands("1"), commands("0"))

    def test_a_long_run_is_written_as_it_goes_and_survives_a_kill(self) -> None:
        self.trace("t-%p.json", -signal.SIGKILL, "unit_tests", "--scenario", "long-run")
        (path,) = self.folder.glob("t-[0-9]*.json")
        events = json.loads(path.read_bytes() + b"]")
        self.assertGreaterEqual(len(slices(events, "kernel")), 5000 - 1024)

    def test_native_code_and_a_changed_graph_are_shown(self) -> None:
        self.trace("t.json", 0, "unit_tests", "--scenario", "native")
        events = json.loads((self.folder / "t.json").read_bytes())
        self.assertEqual([load["name"] for load in slices(events, "load")], ["load binary: poke"])
        self.assertEqual(len(slices(events, "kernel", "poke")), 3)

    def test_a_name_stays_text(self) -> None:
        name = 'a "b" \\ \t é %s.cl'
        (self.folder / name).write_text("kernel void k(global int *p) { *p = 1; }")
        self.trace("t.json", 0, "clcuda", "compile", name)
        (build,) = slices(json.loads((self.folder / "t.json").read_bytes()), "build")
        self.assertEqual(build["name"], f"build {name}: k")

    def test_a_long_name_is_cut_between_characters(self) -> None:
        for start in "", "a", "ab":
            name = start + "\u20ac" * 60 + ".cl"
            (self.folder / name).write_text("kernel void k(global int *p) { *p = 1; }")
            self.trace("t.json", 0, "clcuda", "compile", name)
            (build,) = slices(json.loads((self.folder / "t.json").read_bytes()), "build")
            self.assertEqual(build["name"], "build " + name.encode()[:127].decode(errors="ignore"))

    def test_a_trace_that_cannot_be_written_is_told_and_stops_nothing(self) -> None:
        for path, cause in ("no/t.json", "No such file"), ("/dev/full", "No space left"):
            result = self.trace(path, 0, "samples/saxpy")
            self.assertIn(cause, result.stderr)
            self.assertIn("12 24 36 48", result.stdout)

    def test_on_and_off_are_no_file_names(self) -> None:
        self.assertIn("saxpy", self.trace("1", 0, "samples/saxpy").stderr)
        self.assertEqual(self.trace("off", 0, "samples/saxpy").stderr, "")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["cache"])


if __name__ == "__main__":
    if subprocess.run([BUILD / "samples/device_info"], capture_output=True, check=False).returncode:
        sys.exit(77)
    unittest.main(argv=sys.argv[:1])
