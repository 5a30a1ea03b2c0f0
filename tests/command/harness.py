"""Running the `coppice` that $COPPICE names, in a scratch folder."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

COPPICE = os.environ["COPPICE"]
SYMMETRIC = "%%MatrixMarket matrix coordinate real symmetric\n"
GENERAL = "%%MatrixMarket matrix coordinate real general\n"
RUN_KEYS = {
    "ranks",
    "scheduler",
    "cpu_workers",
    "gpus",
    "cpu_tasks",
    "cuda_tasks",
    "tasks_by_rank",
    "bytes_sent",
}


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


def parse_json(data):
    return json.loads(data.decode("utf-8"), parse_constant=refuse_constant)


def number(parts):
    """From the words of a real or a complex value."""
    return float(*parts) if len(parts) == 1 else complex(*map(float, parts))


class CommandTest(unittest.TestCase):
    launcher = ()

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def coppice(self, *arguments, status=0, **options):
        options.setdefault("stdout", subprocess.PIPE)
        options.setdefault("stderr", subprocess.PIPE)
        options.setdefault("input", b"")
        command = [*self.launcher, COPPICE, *arguments]
        done = subprocess.run(command, cwd=self.folder, check=False, **options)
        allowed = status if isinstance(status, tuple) else (status,)
        self.assertIn(done.returncode, allowed, f"{command}: {done.stderr}")
        return done

    def report(self, *arguments, **options):
        """The JSON of a run, checked for the keys that every run has."""
        done = self.coppice(*arguments, "--json", **options)
        report = parse_json(done.stdout)
        self.assertGreaterEqual(report["seconds"]["compute"], 0)
        self.assertEqual(set(report["run"]), RUN_KEYS)
        self.assertEqual(len(report["run"]["tasks_by_rank"]), report["run"]["ranks"])
        self.assertIsInstance(report["warnings"], list)
        self.assertEqual("error" in report, done.returncode != 0)
        return report

    def failure(self, status, error, fragment, *arguments, **options):
        report = self.report(*arguments, status=status, **options)
        self.assertEqual(report["error"], error, report["message"])
        self.assertIn(fragment, report["message"])
        return report

    def assert_array(self, name, *columns):
        banner, sizes, *values = (self.folder / name).read_text().splitlines()
        expected = [value for column in columns for value in column]
        field = "complex" if any(isinstance(value, complex) for value in expected) else "real"
        self.assertEqual(banner, f"%%MatrixMarket matrix array {field} general")
        self.assertEqual(sizes, f"{len(columns[0])} {len(columns)}")
        self.assertEqual(len(values), len(expected))
        for value, right in zip(values, expected):
            self.assertAlmostEqual(number(value.split()), right, places=11)
