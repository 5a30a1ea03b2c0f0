"""The command on two ranks, under the launcher that $MPIEXEC names."""

import os
import unittest

from harness import GENERAL, SYMMETRIC, CommandTest, parse_json


class TwoRanks(CommandTest):
    launcher = (os.environ["MPIEXEC"], "-n", "2")

    def test_generated_shares(self):
        report = self.report("solve", "solid3d:4", "-o", "x.mtx", "--trace", "t.json")
        self.assertAlmostEqual(report["log_determinant"], 842.768477075, places=8)
        self.assertEqual(report["run"]["ranks"], 2)
        self.assertGreater(report["run"]["bytes_sent"], 0)
        self.assert_array("x.mtx", [1] * 192)
        events = parse_json((self.folder / "t.json").read_bytes())["traceEvents"]
        threads = {(event["pid"], event["tid"]) for event in events}
        self.assertEqual(len({tid for _, tid in threads}), len(threads))
        self.assertFalse(any(tid in (0, pid) for pid, tid in threads))
        traced = [event["pid"] for event in events if event["ph"] == "X"]
        self.assertEqual([traced.count(0), traced.count(1)], report["run"]["tasks_by_rank"])

    def test_rank_zero_reads_every_input(self):
        matrix = (SYMMETRIC + "2 2 3\n1 1 4\n2 1 2\n2 2 3\n").encode()
        inputs = (
            "--rhs",
            self.write("b", "6 4\n5 2\n"),
            "--load-ordering",
            self.write("p", "2 1"),
        )
        self.report(
            "solve",
            "-",
            *inputs,
            "--save-ordering",
            "q",
            "--check",
            "-o",
            "x",
            input=matrix,
        )
        self.assert_array("x", [1, 1], [1, 0])
        self.assertEqual((self.folder / "q").read_text(), "2\n1\n")

    def test_a_lone_triangle_needs_mirror(self):
        # Its entry is so small that the solvers would take the matrix for symmetric.
        slight = self.write("slight", GENERAL + "2 2 3\n1 1 4\n1 2 1e-7\n2 2 3\n")
        lower = self.write("lower", GENERAL + "2 2 3\n1 1 4\n2 1 -1\n2 2 3\n")
        for method in ("cholesky", "cg"):
            given = ("--method", method, "--rhs", self.write("b", "2\n5\n"), "--check", "-o", "x")
            self.failure(2, "not_symmetric", "--mirror", "solve", slight, *given)
            self.report("solve", lower, *given, "--mirror")
            self.assert_array("x", [1, 2])

    def test_check_of_a_generated_matrix(self):
        report = self.report("solve", "poisson3d:12", "--check", "--tile-size", "32")
        self.assertLessEqual(report["checked_backward_error"], 1e-14)

    def test_info_is_printed_once(self):
        text = self.coppice("info", "--check").stdout
        self.assertEqual([text.count(part) for part in (b"StarPU", b"rank 0", b"rank 1")], [1] * 3)

    def test_all_ranks_exit_alike(self):
        """A shell around each rank shows its exit status, and keeps the launcher from killing."""
        self.launcher += ("sh", "-c", '"$0" "$@"; echo "exit $?"')
        matrix = self.write("a.mtx", GENERAL + "2 2 4\n1 1 1\n1 2 2\n2 1 2\n2 2 1\n")
        cases = (
            (1, f"{matrix} --method cholesky"),
            (2, "absent.mtx"),
            (2, "--colour"),
            (3, "poisson2d:2 -o /dev/full"),
        )
        for status, line in cases:
            with self.subTest(line):
                done = self.coppice("solve", *line.split())
                self.assertEqual(done.stdout.count(b"exit %d" % status), 2)
                errors = done.stderr.count(b"coppice: ") - done.stderr.count(b"coppice: warning")
                self.assertEqual(errors, 1)


if __name__ == "__main__":
    unittest.main()
