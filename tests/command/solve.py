"""`coppice solve` in one process."""

import gzip
import math
import os
import pty
import unittest

from harness import GENERAL, SYMMETRIC, CommandTest, parse_json

SMALL = SYMMETRIC + "2 2 3\n1 1 4\n2 1 2\n2 2 3\n"


class Answers(CommandTest):
    def test_generated_matrix(self):
        report = self.report("solve", "solid3d:4", "--check", "--repeat", "2", "-o", "x.mtx")
        self.assertEqual(report["n"], 192)
        self.assertAlmostEqual(report["log_determinant"], 842.768477075, places=8)
        self.assertLessEqual(report["backward_error"], 1e-14)
        self.assertLessEqual(report["checked_backward_error"], 1e-14)
        self.assertTrue(0 < report["min_pivot_ratio"] <= 1)
        self.assertLessEqual({"analyse", "factor", "solve"}, set(report["seconds"]))
        self.assertEqual(report["seconds"]["compute"], report["seconds"]["factor"])
        self.assert_array("x.mtx", [1] * 192)

    def test_many_right_hand_sides_and_gzipped_standard_input(self):
        rhs = self.write("b.csv", "first;second\r\n6;1,0\r\n5;-1,5\r\n")
        matrix = gzip.compress(SMALL.encode())
        report = self.report("solve", "-", "--rhs", rhs, "--check", "-o", "x.mtx", input=matrix)
        self.assertEqual((report["factor_entries"], report["factor_flops"]), (3, 5))
        self.assert_array("x.mtx", [1, 1], [0.75, -1])

    def test_diagonal_is_not_doubled_and_d_is_an_exponent(self):
        matrix = self.write("a.mtx", SYMMETRIC + "2 2 3\n1 1 2\n2 1 1\n2 2 2\n")
        rhs = self.write("b.txt", "3 1.5D-02\n3 1.5D-02\n")
        self.coppice("solve", matrix, "--rhs", rhs, "-o", "x.mtx")
        self.assert_array("x.mtx", [1, 1], [0.005, 0.005])

    def test_laplacian(self):
        graph = self.write("path.graph", "3 2\n2\n1 3\n2\n")
        report = self.report("solve", graph, "--laplacian")
        self.assertAlmostEqual(report["log_determinant"], math.log(8))
        self.failure(2, "malformed_input", "--laplacian", "solve", graph)
        table = self.write("g.csv", "from,to\na,b\n")
        self.failure(2, "malformed_input", "reads METIS", "solve", table, "--laplacian")

    def test_laplacian_of_a_spec(self):
        # A ring of four, whose Laplacian has the eigenvalues 0, 2, 2 and 4.
        report = self.report("solve", "grid:2", "--laplacian", "--check")
        self.assertAlmostEqual(report["log_determinant"], math.log(45))

    def test_tuning_options_reach_the_solver(self):
        tuning = ("--tile-size", "16", "--subtree-memory", "8KiB", "--reproducible")
        report = self.report("solve", "poisson3d:8", "--check", *tuning)
        self.assertGreater(report["tiled_fronts"], 0)
        self.assertGreater(report["subtrees"], 1)

    def test_nearly_singular_matrix_is_a_warning(self):
        matrix = self.write("a.mtx", SYMMETRIC + "2 2 3\n1 1 1\n2 1 1\n2 2 1.0000000000000004\n")
        done = self.coppice("solve", matrix, "--ordering", "natural", "--json")
        report = parse_json(done.stdout)
        self.assertTrue(report["nearly_singular"])
        self.assertIn("column 2", report["warnings"][-1])
        self.assertEqual(done.stderr.count(report["warnings"][-1].encode()), 1)

    def test_unsupported_springs_are_singular(self):
        # The stiffest spring's last bits keep the pivots positive on any worker.
        springs = "4 4 7\n1 1 1\n2 1 -1\n2 2 2\n3 2 -1\n3 3 100001\n4 3 -1e5\n"
        matrix = self.write("a.mtx", SYMMETRIC + springs + "4 4 100000.00000000006\n")
        arguments = ("solve", matrix, "--rhs", self.write("b", "1\n1\n1\n1\n"), "-o", "x")
        self.failure(1, "singular", "outside its range", *arguments)
        self.failure(1, "check_failed", "forward error", *arguments, "--allow-singular", "--check")
        self.assertFalse((self.folder / "x").exists())
        self.report(*arguments, "--allow-singular")
        self.assertTrue((self.folder / "x").exists())

    def test_overflowed_solution_is_not_written(self):
        matrix = self.write("a.mtx", SYMMETRIC + "1 1 1\n1 1 1e-300\n")
        arguments = (
            "solve",
            matrix,
            "--rhs",
            self.write("b", "1e300\n"),
            "--check",
            "-o",
            "x",
        )
        self.failure(2, "not_finite", "overflows", *arguments)
        self.assertFalse((self.folder / "x").exists())


class Orderings(CommandTest):
    def test_names(self):
        for asked, used in (
            ("dissection", "dissection"),
            ("metis", "metis"),
            ("AMD", "amd"),
            ("natural", "natural"),
        ):
            report = self.report("solve", "poisson2d:12", "--ordering", asked, "--analyse-only")
            self.assertEqual(report["ordering"], used)
            self.assertGreaterEqual(report["factor_bytes"], 8 * report["factor_entries"])
            self.assertNotIn("factor", report["seconds"])

    def test_saved_ordering_gives_the_same_factor(self):
        first = self.report("solve", "poisson2d:20", "--analyse-only", "--save-ordering", "p")
        rows = [int(line) for line in (self.folder / "p").read_text().splitlines()]
        self.assertEqual(sorted(rows), list(range(1, 401)))
        second = self.report("solve", "poisson2d:20", "--load-ordering", "p", "--check")
        self.assertEqual(second["ordering"], "given")
        self.assertEqual(second["factor_entries"], first["factor_entries"])


class Failures(CommandTest):
    def test_not_positive_definite(self):
        matrix = self.write("a.mtx", GENERAL + "2 2 4\n1 1 1\n1 2 2\n2 1 2\n2 2 1\n")
        arguments = (
            "solve",
            matrix,
            "--method=cholesky",
            "--ordering=natural",
            "-o",
            self.write("x", "earlier"),
        )
        report = self.failure(1, "not_positive_definite", "column 2", *arguments)
        self.assertEqual(report["column"], 2)
        self.assertEqual((self.folder / "x").read_text(), "earlier")

    def test_unfit_matrices(self):
        cases = (
            ("not_finite", "a.mtx, line 4", "2 2 4\n1 1 4\n1 2 NaN\n2 1 NaN\n2 2 3\n"),
            ("not_square", "a.mtx: ", "2 3 1\n1 1 4\n"),
            ("not_symmetric", "--mirror", "2 2 3\n1 1 4\n2 1 1\n2 2 3\n"),
            ("malformed_input", "a.mtx, line 3", "2 2 3\n1 1 4\n"),
        )
        for error, fragment, text in cases:
            with self.subTest(error):
                self.failure(2, error, fragment, "solve", self.write("a.mtx", GENERAL + text))

    def test_other_inputs_are_read_before_the_analysis(self):
        short = self.write("short", "1\n2\n3\n")
        for option in ("--rhs", "--load-ordering"):
            arguments = ("solve", "poisson2d:2", option, short)
            report = self.failure(2, "malformed_input", "short, line 3", *arguments)
            self.assertNotIn("analyse", report["seconds"])

    def test_unwritable_outputs_are_found_first(self):
        for option in ("-o", "--trace", "--save-ordering", "--null-space"):
            arguments = ("solve", "poisson2d:2", option, "absent/x")
            report = self.failure(3, "write_failed", "absent/x", *arguments)
            self.assertNotIn("read", report["seconds"])

    def test_misspelt_generator(self):
        self.failure(2, "read_failed", "poisson3d:N", "solve", "poison3d:4")


class Presentation(CommandTest):
    def test_summary_without_progress(self):
        done = self.coppice("solve", self.write("a.mtx", SMALL))
        self.assertRegex(done.stdout, rb"(?s)a\.mtx: 2 rows.*ln det 2\.0794.*backward error")
        self.assertNotIn(b"factoring", done.stderr)

    def test_progress_on_a_terminal(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.coppice("solve", "poisson2d:2", stderr=terminal)
        self.assertIn(b"factoring...", os.read(screen, 1 << 16))

    def test_trace_holds_every_task(self):
        run = self.report("solve", "poisson2d:30", "--trace", "t.json")["run"]
        events = parse_json((self.folder / "t.json").read_bytes())["traceEvents"]
        tasks = [event for event in events if event["ph"] == "X"]
        named = {event["tid"] for event in events if event["name"] == "thread_name"}
        self.assertEqual(len(tasks), run["cpu_tasks"] + run["cuda_tasks"])
        self.assertEqual({task["tid"] for task in tasks}, named)
        self.assertGreater(sum(task["dur"] for task in tasks), 0)

    def test_dag_holds_every_task(self):
        run = self.report("solve", "poisson2d:30", "--dag", "g.dot")["run"]
        graph = (self.folder / "g.dot").read_text()
        self.assertEqual(graph.count("label="), run["cpu_tasks"] + run["cuda_tasks"])
        self.assertIn(" -> ", graph)


if __name__ == "__main__":
    unittest.main()
