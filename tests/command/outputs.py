"""However a run ends, earlier files and inputs are intact; and names stay text in every output."""

import contextlib
import csv
import os
import resource
import signal
import subprocess
import unittest
from xml.etree import ElementTree

from harness import COPPICE, SYMMETRIC, CommandTest

PATIENCE = 60
LIKE_NFS = ("env", "LD_PRELOAD=" + os.environ["NO_UNNAMED_FILES"])

# A shell's background job ignores SIGINT, and its children would too.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Endings(CommandTest):
    @contextlib.contextmanager
    def writing(self, *launcher):
        """A run that waits for more scenarios, in the middle of its two outputs."""
        self.write("out.csv", "earlier")
        os.mkfifo(self.folder / "pipe")
        line = "loadflow feeder:5 --scenarios pipe -o out.csv --voltages new.csv"
        command = [*launcher, COPPICE, *line.split()]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with (
            subprocess.Popen(command, cwd=self.folder, **quiet) as run,
            open(self.folder / "pipe", "w") as pipe,
        ):
            # More than the pipe and the sample of a table's first rows hold.
            pipe.write("scale\n" + "1\n" * 1000 + "# more to come\n" * 200_000)
            pipe.flush()
            yield run
            self.assertNotEqual(run.wait(PATIENCE), 0)
        os.remove(self.folder / "pipe")
        self.assertEqual((self.folder / "out.csv").read_text(), "earlier")
        self.assertEqual(os.listdir(self.folder), ["out.csv"])

    def test_signals_leave_no_temporary_file_even_where_it_has_a_name(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            with self.writing(*LIKE_NFS) as run:
                self.assertEqual(len(list(self.folder.glob(".coppice-*.tmp"))), 2)
                run.send_signal(number)
            self.assertEqual(run.returncode, -number)

    def test_named_temporary_file_replaces_its_target(self):
        self.launcher = LIKE_NFS
        self.coppice("chain", "2", "3", "4", "-o", self.write("order", "earlier"))
        self.assertIn("(A1 A2)", (self.folder / "order").read_text())
        self.assertEqual(os.listdir(self.folder), ["order"])

    def test_killed_process(self):
        try:
            os.close(os.open(self.folder, os.O_TMPFILE | os.O_WRONLY))
        except OSError:
            self.skipTest("this file system has no O_TMPFILE")
        with self.writing() as run:
            run.kill()

    @unittest.skipUnless(os.environ.get("MPIEXEC"), "this build has no MPI")
    def test_killed_rank_ends_the_job(self):
        script = 'echo $$ >"rank$OMPI_COMM_WORLD_RANK$PMI_RANK"; exec "$0" "$@"'
        with self.writing(os.environ["MPIEXEC"], "-n", "2", "sh", "-c", script):
            victim = int((self.folder / "rank1").read_text())
            for name in ("rank0", "rank1"):
                os.remove(self.folder / name)
            os.kill(victim, signal.SIGKILL)

    def test_closed_pipe_stops_a_long_search(self):
        reader, writer = os.pipe()
        os.close(reader)
        line = "paths grid:300 --undirected --work-memory 16M -o -"
        done = self.coppice(*line.split(), stdout=writer, status=3, timeout=PATIENCE)
        os.close(writer)
        self.assertIn(b"Broken pipe", done.stderr)

    def test_matrix_that_does_not_fit_keeps_the_earlier_names(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (32 << 10, 32 << 10))

        names = [self.write("d.names.csv", "earlier"), self.write("d.npy", "earlier")]
        arguments = ("paths", "grid:8", "-o", "d.npy")
        self.failure(3, "write_failed", "d.npy", *arguments, preexec_fn=limit_file_size)
        self.assertEqual([(self.folder / name).read_text() for name in names], ["earlier"] * 2)


class SameFile(CommandTest):
    def test_no_output_replaces_an_input(self):
        text = SYMMETRIC + "1 1 1\n1 1 4\n"
        os.symlink(self.write("in.names.csv", text), self.folder / "link")
        for line in (
            "solve link -o in.names.csv",
            "solve poisson2d:1 --rhs link --save-ordering ./link",
            "spmv poisson2d:1 --x link --trace link",
            "scc - --sizes link",
            "paths grid:2 --to @link -o in.npy",
            "loadflow feeder:2 --scenarios link --plot link",
        ):
            with self.subTest(line), open(self.folder / "link") as given:
                self.failure(
                    2, "invalid_argument", "both an input", *line.split(), stdin=given, input=None
                )
        self.assertEqual((self.folder / "link").read_text(), text)

    def test_two_spellings_of_one_output(self):
        arguments = ("mst", "grid:2", "-o", "new", "--trees", self.folder / "new")
        self.failure(2, "invalid_argument", "two outputs", *arguments)
        (self.folder / "link").symlink_to("new")
        self.failure(2, "invalid_argument", "two outputs", *arguments[:-1], "link")


class Names(CommandTest):
    NAMES = ('say "hi"', "a,b;c", "</text><script>&", "=1+1", "@x", "+x", "-x", "\\n%s")
    CELLS = tuple("'" + name if name[0] in "=@+-" else name for name in NAMES)

    def save(self, name, rows):
        with open(self.folder / name, "w", newline="") as file:
            csv.writer(file).writerows(rows)
        return name

    def column(self, name, heading):
        with open(self.folder / name, newline="") as file:
            return tuple(row[heading] for row in csv.DictReader(file))

    def test_vertices(self):
        arcs = zip(self.NAMES, self.NAMES[1:] + self.NAMES[:1])
        ring = self.save("ring.csv", [("from", "to"), *arcs])
        self.assertEqual(self.report("toposort", ring, status=1)["cycle"], list(self.NAMES))
        self.coppice("paths", ring, "--from", "=1+1", "--routes", "-o", "paths.csv")
        self.assertEqual(self.column("paths.csv", "to"), self.CELLS)
        self.assertIn("'=1+1 -> @x", self.column("paths.csv", "route"))

    def test_buses_and_labels(self):
        header = ("from", "to", "r_ohm", "x_ohm", "p_kw", "q_kvar")
        rows = [("sub", name, 1, 1, 900 if "<" in name else 9, 0) for name in self.NAMES]
        network = self.save("star.csv", [header, *rows])
        scales = [(name, 2 if "<" in name else 1) for name in self.NAMES]
        scenarios = self.save("day.csv", [("label", "scale"), *scales])
        line = "--kv 11 -o rows.csv --buses buses.csv --plot plot.svg"
        report = self.report("loadflow", network, "--scenarios", scenarios, *line.split())
        self.assertEqual(self.column("rows.csv", "label"), self.CELLS)
        self.assertEqual(self.column("buses.csv", "bus"), ("sub", *self.CELLS))
        self.assertEqual(report["min_voltage_bus"], self.NAMES[2])
        self.assertEqual(report["min_voltage_label"], self.NAMES[2])
        plot = ElementTree.parse(self.folder / "plot.svg").getroot()
        self.assertIn(self.NAMES[2], "".join(plot.itertext()))


if __name__ == "__main__":
    unittest.main()
