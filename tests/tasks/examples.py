"""The examples of docs/tasks.md, copied out of the tree and built against the installed library."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def run(*command, **variables):
    done = subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, f"{command}: {done.stdout}{done.stderr}"
    return done


def plain_pagerank(pages, links):
    degrees = [0] * pages
    for source, _ in links:
        degrees[source] += 1
    ranks = [1 / pages] * pages
    for _ in range(200):
        stuck = sum(rank for rank, degree in zip(ranks, degrees) if degree == 0)
        following = [(0.15 + 0.85 * stuck) / pages] * pages
        for source, target in links:
            following[target] += 0.85 * ranks[source] / degrees[source]
        ranks = following
    return ranks


class Examples(unittest.TestCase):
    make_options = ()

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        for name in ("diffusion", "pagerank"):
            shutil.copytree(EXAMPLES / name, cls.folder / name, copy_function=shutil.copyfile)
            (cls.folder / name).chmod(0o755)
            compiler = f"CC={os.environ['MPICC']}"
            run("make", "-C", cls.folder / name, compiler, *cls.make_options, MAKEFLAGS="")

    def example(self, name, *arguments, ranks=1, **variables):
        launcher = (os.environ["MPIEXEC"], "-n", str(ranks))
        return run(*launcher, self.folder / name / name, *map(str, arguments), **variables)

    def diffusion(self, side, steps, **layout):
        """Returns the tasks of the trace; the example itself compares with its serial version."""
        trace, dag = self.folder / "trace.json", self.folder / "dag.dot"
        self.example("diffusion", side, steps, trace, dag, **layout)
        self.assertIn('label="assemble', dag.read_text())
        tasks = [e for e in json.loads(trace.read_text())["traceEvents"] if e["ph"] == "X"]
        self.assertLessEqual({"rims", "assemble", "grow"}, {task["name"] for task in tasks})
        return tasks

    def pagerank(self, **layout):
        draw = random.Random(1)
        pages = 300
        links = [(draw.randrange(250), int(pages * draw.random() ** 3)) for _ in range(900)]
        lines = ["%%MatrixMarket matrix coordinate pattern general", f"{pages} {pages} 900"]
        lines += [f"{source + 1} {target + 1}" for source, target in links]
        given, result = self.folder / "links.mtx", self.folder / "ranks.mtx"
        given.write_text("\n".join(lines) + "\n")
        self.example("pagerank", given, result, **layout)
        found = [float(line) for line in result.read_text().splitlines()[2:]]
        self.assertEqual(len(found), pages)
        for rank, expected in zip(found, plain_pagerank(pages, links)):
            self.assertAlmostEqual(rank, expected, delta=1e-11)


class OnCores(Examples):
    def test_diffusion(self):
        self.diffusion(190, 1)
        for ranks in (2, 3, 4):
            tasks = self.diffusion(30, 4, ranks=ranks, STARPU_NCPU="1")
            self.assertEqual(len({t["pid"] for t in tasks if t["name"] == "assemble"}), ranks)

    def test_pagerank(self):
        self.pagerank()
        self.pagerank(ranks=3, STARPU_NCPU="1")


class OnGpus(Examples):
    make_options = ("NVCC=nvcc",)

    def test_one_gpu(self):
        self.diffusion(200, 3)
        self.pagerank()

    def test_presented_gpus(self):
        layout = {
            "LD_PRELOAD": os.environ["PRESENTED_GPUS"],
            "COPPICE_PRESENTED_GPUS": "3",
            "STARPU_LIMIT_CUDA_MEM": "2000",
        }
        tasks = self.diffusion(200, 3, **layout)
        self.assertEqual(len({t["args"]["owner"] for t in tasks if t["name"] == "assemble"}), 3)
        self.pagerank(**layout)

    def test_ranks(self):
        for ranks in (2, 4):
            self.diffusion(100, 3, ranks=ranks, COPPICE_SHARE_GPU="1", STARPU_LIMIT_CUDA_MEM="2000")

    def transfers_to_host(self, steps):
        printed = self.example("diffusion", 400, steps, STARPU_BUS_STATS="1", STARPU_PROFILING="1")
        counts = re.findall(r"CUDA \d+ +-> +NUMA.*transfers : (\d+)", printed.stderr)
        self.assertTrue(counts, printed.stderr)
        return sum(map(int, counts))

    def test_nothing_returns_to_the_host_between_steps(self):
        self.assertEqual(self.transfers_to_host(6), self.transfers_to_host(2))


if __name__ == "__main__":
    if "OnGpus" in sys.argv:
        info = json.loads(run(os.environ["COPPICE"], "info", "--json").stdout)
        if info["run"]["gpus"] == 0 or shutil.which("nvcc") is None:
            print("skipped: there is no GPU, or no nvcc")
            sys.exit(77)
    unittest.main()
