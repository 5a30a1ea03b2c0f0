"""The command under ulimit -d: it does the work or refuses it, and neither hangs nor aborts.

STEP_MIB=N tries the work that fits under every N-th limit, and not just the ends.
"""

import os
import resource
import subprocess
import sys
import unittest

COPPICE = os.environ["COPPICE"]
MIB = 1 << 20
SKIPPED = 77
ROOM_MIB = 768

# OpenBLAS would start a thread with a buffer for each core, before main.
ENVIRONMENT = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "STARPU_NCPU": "2", "STARPU_NCUDA": "0"}

FITTING = [
    "solve poisson3d:24",
    "solve poisson2d:300 --method cg",
    "spmv solid3d:20",
    "scc rmat:17",
    "toposort dag:17",
    "mst random:17",
    "paths random:17 --from 1,2",
    "paths grid:40",
    "chain chain:1500 --method table",
    "loadflow feeder:100000",
]

TOO_LARGE = [
    "solve poisson2d:600 --ordering natural",
    "spmv poisson3d:300",
    "scc rmat:25",
    "toposort dag:26",
    "mst random:26",
    "paths random:26 --from 1",
    "chain chain:40000 --method table",
    "chain chain:100000000",
    "loadflow feeder:9000000",
]


def run(arguments, mebibytes, text="", **variables):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (mebibytes * MIB, mebibytes * MIB))

    return subprocess.run(
        [COPPICE, *arguments.split()],
        input=text,
        capture_output=True,
        text=True,
        env=ENVIRONMENT | variables,
        preexec_fn=limit,
        timeout=100,
        check=False,
    )


def lowest_limit():
    """What it takes to start depends on the libraries that the build loads."""
    subprocess.run([COPPICE, "info"], env=ENVIRONMENT, capture_output=True, check=True)
    starting = (limit for limit in range(128, 1025, 64) if run("info", limit).returncode == 0)
    return next(starting, None)


class Limits(unittest.TestCase):
    lowest = None

    def assert_refused(self, done):
        self.assertEqual(done.returncode, 3, done.stderr)
        self.assertIn("memory", done.stderr)

    def test_what_cannot_fit_is_refused(self):
        for arguments in TOO_LARGE:
            with self.subTest(arguments):
                self.assert_refused(run(arguments, self.lowest + ROOM_MIB))
        self.assert_refused(run("scc -", self.lowest + ROOM_MIB, "p sp 400000000 0\n"))

    def test_no_room_for_the_buffers_of_blas(self):
        done = run("solve poisson3d:12", self.lowest + 32)
        if done.returncode != 0:  # another BLAS needs none
            self.assert_refused(done)

    def test_threads_of_blas_without_buffers_do_not_hold_up_the_exit(self):
        done = run("solve poisson3d:12", self.lowest + 32, OPENBLAS_NUM_THREADS="2")
        if done.returncode != 0:
            self.assert_refused(done)

    def test_what_fits_is_done_under_some_limit_and_refused_below(self):
        step = int(os.environ.get("STEP_MIB", ROOM_MIB))
        for arguments in FITTING:
            with self.subTest(arguments):
                for limit in range(self.lowest, self.lowest + ROOM_MIB + step, step):
                    done = run(arguments, limit)
                    if done.returncode == 0:
                        break
                    with self.subTest(mebibytes=limit):
                        self.assert_refused(done)
                self.assertEqual(done.returncode, 0, done.stderr)


if __name__ == "__main__":
    Limits.lowest = lowest_limit()
    if Limits.lowest is None:
        print("skipped: this build does not start in 1 GiB of data, as under a sanitizer")
        sys.exit(SKIPPED)
    unittest.main()
