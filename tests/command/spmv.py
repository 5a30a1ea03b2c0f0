"""`coppice spmv`, alone or under the launcher that $LAUNCHER gives."""

import math
import os
import shlex
import unittest

from harness import GENERAL, SYMMETRIC, CommandTest, parse_json

WIDE = GENERAL + "3 4 5\n1 1 1\n1 4 2\n3 2 -1\n3 3 1\n3 3 3\n"


class Products(CommandTest):
    launcher = shlex.split(os.environ.get("LAUNCHER", ""))

    def product(self, matrix, *arguments):
        return self.report("spmv", self.write("a", matrix), "-o", "y", "--check", *arguments)

    def test_rectangle_with_an_empty_row_and_repeats(self):
        report = self.product(WIDE)
        self.assertEqual([report[key] for key in ("rows", "columns", "entries")], [3, 4, 4])
        self.assertAlmostEqual(report["norm"], math.sqrt(18), places=14)
        self.assert_array("y", [3, 0, 3])

    def test_forced_layout(self):
        report = self.product(WIDE, "--kernel", "regular", "--strip-height", "2")
        self.assertEqual((report["kernel"], report["strip_height"]), ("regular", 2))
        self.assert_array("y", [3, 0, 3])

    def test_several_vectors_from_standard_input(self):
        matrix = self.write("a", WIDE)
        vectors = b"1 0\n2 0\n3 1\n4 0\n"
        report = self.report("spmv", matrix, "--x", "-", "-o", "y", "--check", input=vectors)
        self.assertEqual((report["vectors"], report["checked_error"]), (2, 0))
        self.assert_array("y", [9, 0, 10], [0, 0, 4])

    def test_mirror_images(self):
        self.product(SYMMETRIC + "2 2 3\n1 1 2\n2 1 1\n2 2 2\n")
        self.assert_array("y", [3, 3])
        self.product(SYMMETRIC.replace("symmetric", "skew-symmetric") + "2 2 1\n2 1 5\n")
        self.assert_array("y", [-5, 5])

    def test_a_triangle_is_mirrored_only_if_asked(self):
        upper = GENERAL + "2 2 4\n1 1 2\n1 2 1\n2 1 0\n2 2 2\n"
        self.product(upper)
        self.assert_array("y", [3, 2])
        for matrix in (upper, SYMMETRIC + "2 2 3\n1 1 2\n2 1 1\n2 2 2\n"):
            self.product(matrix, "--mirror")
            self.assert_array("y", [3, 3])
        both = self.write("a", GENERAL + "2 2 2\n1 2 1\n2 1 1\n")
        self.failure(2, "invalid_argument", "both sides", "spmv", both, "--mirror")
        self.failure(2, "not_square", "--mirror", "spmv", self.write("a", WIDE), "--mirror")
        self.failure(2, "invalid_argument", "not for a graph", "spmv", "rmat:3", "--mirror")

    def test_no_entries(self):
        self.assertEqual(self.product(GENERAL + "2 3 0\n")["norm"], 0)
        self.assert_array("y", [0, 0])

    def test_norm_whose_squares_are_out_of_range(self):
        for power in ("e300", "e-300"):
            report = self.product(GENERAL + f"2 1 2\n1 1 3{power}\n2 1 4{power}\n")
            self.assertAlmostEqual(report["norm"] / float("5" + power), 1, places=14)

    def test_overflow(self):
        matrix = self.write("a", GENERAL + "2 2 2\n2 1 1.5e308\n2 2 1.5e308\n")
        self.failure(3, "limit_exceeded", "row 2", "spmv", matrix, "-o", "y")
        self.assertFalse((self.folder / "y").exists())
        report = self.product(GENERAL + "2 1 2\n1 1 1.5e308\n2 1 1.5e308\n")
        self.assertIsNone(report["norm"])
        self.assertIn("norm overflows", " ".join(report["warnings"]))

    def test_wrong_length_is_refused_with_both_lengths(self):
        vector = self.write("x", "1\n" * 7)
        report = self.report("spmv", self.write("a", WIDE), "--x", vector, status=2)
        self.assertRegex(report["message"], r"\b7 rows.*\b4\b")

    def test_repeats_are_traced(self):
        once = self.report("spmv", "poisson2d:10")
        report = self.report("spmv", "poisson2d:10", "--repeat", "3", "--trace", "t")
        self.assertAlmostEqual(report["norm"], math.sqrt(4 * 4 + 32), places=13)
        events = parse_json((self.folder / "t").read_bytes())["traceEvents"]
        traced = sum(event["ph"] == "X" for event in events)
        self.assertEqual(traced, sum(report["run"]["tasks_by_rank"]))
        self.assertGreater(traced, sum(once["run"]["tasks_by_rank"]))

    def test_rmat_is_the_matrix_that_generate_writes(self):
        written = self.report("generate", "rmat:8:4", "--seed", "0", "-o", "a", "--check")
        lines = (self.folder / "a").read_text().splitlines()[2:]
        arcs = [tuple(map(int, line.split())) for line in lines]
        self.assertEqual(written["entries"], len(arcs))
        sums = [0] * 256
        for row, _, weight in arcs:
            sums[row - 1] += weight
        report = self.report("spmv", "rmat:8:4", "--seed", "0", "-o", "y")
        self.assert_array("y", sums)
        self.assertEqual(report["entries"], len({arc[:2] for arc in arcs}))
        self.assertLess(report["entries"], len(arcs))
        self.assertNotEqual(self.report("spmv", "rmat:8:4", "--check")["norm"], report["norm"])

    def test_undirected_graph(self):
        self.report("generate", "rmat:6:4", "--undirected", "-o", "a")
        read = self.report("spmv", "a", "-o", "read")
        generated = self.report("spmv", "rmat:6:4", "--undirected", "-o", "y")
        self.assertEqual(generated["entries"], read["entries"])
        self.assertEqual((self.folder / "y").read_text(), (self.folder / "read").read_text())
        self.failure(2, "invalid_argument", "graph spec", "spmv", "a", "--undirected")


if __name__ == "__main__":
    unittest.main()
