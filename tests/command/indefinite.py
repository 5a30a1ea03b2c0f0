"""`coppice solve` on indefinite and singular matrices, alone or under $LAUNCHER.

$NEEDS_GPU and $TURN are as in public_graphs.py. RealMatrices needs $COPPICE_TEST_DATA.
"""

import csv
import gzip
import itertools
import math
import os
import random
import shlex
import sys
import unittest

from harness import SYMMETRIC, CommandTest, number
from public_data import DATA, SKIPPED
from public_graphs import NEEDS_GPU, has_gpu


def in_this_turn(cases):
    turn, turns = map(int, os.environ.get("TURN", "0/1").split("/"))
    return list(cases)[turn::turns]


def dot(x, y):
    return math.fsum(one * other for one, other in zip(x, y, strict=True))


def largest(x):
    return max(map(abs, x))


class Matrix:
    """Both triangles, as a dictionary of columns for each row."""

    def __init__(self, n, lower):
        self.rows = [{} for _ in range(n)]
        for i, j, value in lower:
            self.rows[i][j] = self.rows[j][i] = self.rows[i].get(j, 0) + value

    def text(self):
        rows = enumerate(self.rows)
        lines = [f"{i + 1} {j + 1} {a!r}\n" for i, row in rows for j, a in row.items() if j <= i]
        return f"{SYMMETRIC}{len(self.rows)} {len(self.rows)} {len(lines)}\n" + "".join(lines)

    def times(self, x):
        return [math.fsum(a * x[j] for j, a in row.items()) for row in self.rows]

    def equilibration(self):
        """Scales under which the largest entry of each row is about 1."""
        scales = [1] * len(self.rows)
        for _ in range(8):
            sizes = [max(abs(a) * scales[j] for j, a in row.items()) for row in self.rows]
            scales = [math.sqrt(scale / size) for scale, size in zip(scales, sizes)]
        return scales

    def backward_error(self, b, x, scales=None):
        """Of the system whose rows and columns are multiplied by `scales`."""
        scales = scales or [1] * len(b)
        sums = [sum(abs(a) * scales[j] for j, a in row.items()) for row in self.rows]
        residual = [wanted - found for wanted, found in zip(b, self.times(x), strict=True)]
        a_norm, b_norm, r_norm = (
            largest(scale * value for scale, value in zip(scales, vector))
            for vector in (sums, b, residual)
        )
        return r_norm / (a_norm * largest(v / scale for v, scale in zip(x, scales)) + b_norm)


def read_matrix(path):
    with gzip.open(path, "rt") as file:
        sizes, *lines = (line.split() for line in file if not line.startswith("%"))
    return Matrix(int(sizes[0]), ((int(i) - 1, int(j) - 1, float(a)) for i, j, a in lines))


def free_grid(side, weight=lambda: 1.0):
    """The Laplacian of a square grid with no fixed node."""
    lower = []
    for node, step in itertools.product(range(side * side), (1, side)):
        if node // step % side > 0:
            link, other = weight(), node - step
            lower += [(node, other, -link), (node, node, link), (other, other, link)]
    return Matrix(side * side, lower)


def draw(count, seed=1):
    dice = random.Random(seed)
    return [dice.uniform(-1, 1) for _ in range(count)]


class SolveTest(CommandTest):
    launcher = shlex.split(os.environ.get("LAUNCHER", ""))

    def rhs(self, *columns):
        lines = (" ".join(map(repr, row)) + "\n" for row in zip(*columns))
        return "--rhs", self.write("b", "".join(lines))

    def columns(self, name):
        _, sizes, *values = (self.folder / name).read_text().splitlines()
        rows, count = map(int, sizes.split())
        self.assertEqual(len(values), rows * count)
        values = [number(line.split()) for line in values]
        return [values[k * rows : (k + 1) * rows] for k in range(count)]

    def assert_inertia(self, report, positive, negative, zero):
        self.assertEqual(report["inertia"], [positive, negative, zero])
        self.assertEqual(report["null_pivots"], zero)
        self.assertEqual(report["determinant_sign"], 0 if zero else (-1) ** negative)
        self.assertEqual(report["log_determinant"] is None, zero > 0)

    def assert_null_space(self, matrix, name, count):
        basis = self.columns(name)
        self.assertEqual(len(basis), count)
        for vector in basis:
            self.assertLessEqual(matrix.backward_error([0] * len(vector), vector), 1e-13)
            for other in basis:
                self.assertAlmostEqual(dot(vector, other), int(other is vector), places=12)


class KnownAnswers(SolveTest):
    def test_shifted_laplacian(self):
        side = 14
        waves = [2 - 2 * math.cos(k * math.pi / (side + 1)) for k in range(1, side + 1)]
        eigenvalues = [sum(three) - 0.5 for three in itertools.product(waves, repeat=3)]
        negative = sum(value < 0 for value in eigenvalues)
        report = self.report("solve", f"shifted3d:{side}", "--check", "--tile-size", "96")
        self.assertEqual(report["method"], "ldlt")
        self.assert_inertia(report, side**3 - negative, negative, 0)
        logarithm = math.fsum(math.log(abs(value)) for value in eigenvalues)
        self.assertAlmostEqual(report["log_determinant"], logarithm, places=7)
        self.assertLessEqual(report["checked_backward_error"], 1e-14)
        self.assertTrue(report["run"]["cuda_tasks"] > 0 or not NEEDS_GPU)

    def test_saddle_points(self):
        for family, positive in (("kkt3d", 2), ("stokes3d", 3)):
            with self.subTest(family):
                report = self.report("solve", f"{family}:9", "--check", "--null-space", "z")
                self.assert_inertia(report, positive * 729, 729, 0)
                self.assertLessEqual(report["checked_backward_error"], 1e-14)
                self.assertEqual(self.columns("z"), [])

    def test_free_grids_always_solve(self):
        for side in in_this_turn(range(3, 41)):
            with self.subTest(side):
                matrix = free_grid(side)
                b = matrix.times(draw(side * side, side))
                method = ("auto", "cholesky", "auto", "ldlt")[side % 4]
                arguments = (self.write("a", matrix.text()), *self.rhs(b), "--method", method)
                report = self.report("solve", *arguments, "--check", "-o", "x")
                self.assert_inertia(report, side * side - 1, 0, 1)
                self.assertLessEqual(matrix.backward_error(b, *self.columns("x")), 1e-14)

    def test_a_load_outside_the_range_is_singular_unless_projected(self):
        matrix, b = free_grid(12), [1 + value for value in draw(144)]
        arguments = ("solve", self.write("a", matrix.text()), *self.rhs(b), "-o", "x", "--check")
        report = self.failure(1, "singular", "range", *arguments, "--null-space", "z")
        self.assert_inertia(report, 143, 0, 1)
        self.assert_null_space(matrix, "z", 1)
        self.assertFalse((self.folder / "x").exists())

        self.report(*arguments, "--project")
        (x,) = self.columns("x")
        balanced = [value - math.fsum(b) / 144 for value in b]
        self.assertLessEqual(matrix.backward_error(balanced, x), 1e-14)
        self.assertAlmostEqual(math.fsum(x), 0, places=10)


class Options(SolveTest):
    def test_method_is_what_was_used(self):
        for asked, used in (("auto", "cholesky"), ("cholesky", "cholesky"), ("ldlt", "ldlt")):
            report = self.report("solve", "solid3d:4", "--method", asked, "--check")
            self.assertEqual(report["method"], used)
            self.assertEqual((report["analyses"], report["perturbed_pivots"]), (1, 0))
            self.assert_inertia(report, 192, 0, 0)
            self.assertAlmostEqual(report["log_determinant"], 842.768477075, places=8)
            self.assertIn("inertia", report["seconds"])

    def test_precision_is_what_was_used(self):
        for asked, used in ((), "double"), (("--precision", "mixed"), "mixed"):
            report = self.report("solve", "stokes3d:5", "--check", *asked)
            self.assertEqual(report["precision"], used)
            self.assertEqual(report["inertia"], None if asked else [375, 125, 0])
            self.assertLessEqual(report["checked_backward_error"], 1e-14)
        singular = self.write("a.mtx", Matrix(2, [(0, 0, 1), (1, 0, -1), (1, 1, 1)]).text())
        report = self.report("solve", singular, "--precision", "mixed")
        self.assertEqual((report["precision"], report["inertia"]), ("double", [1, 0, 1]))

    def test_cholesky_refuses_a_negative_eigenvalue(self):
        for spec in ("shifted3d:8", "kkt3d:3"):
            arguments = ("solve", spec, "--method", "cholesky")
            report = self.failure(1, "not_positive_definite", "column", *arguments)
            self.assertEqual(report["method"], "cholesky")
            self.assertIn(f"column {report['column']} ", report["message"])

    def test_quasi_definite(self):
        matrix = self.write("a", SYMMETRIC + "3 3 5\n1 1 2\n2 2 3\n3 1 1\n3 2 1\n3 3 -1\n")
        report = self.report("solve", matrix, "--quasi-definite", "--check", "-o", "x")
        self.assert_inertia(report, 2, 1, 0)
        self.assertAlmostEqual(report["log_determinant"], math.log(11))
        self.assert_array("x", [1, 1, 1])

    def test_projection_of_a_saddle_point_with_an_empty_row(self):
        matrix = Matrix(4, [(0, 0, 1.0), (1, 0, 1.0), (2, 0, 1.0)])
        loads = self.rhs([4, 1, 3, 5], [0, 1, -1, 0])
        arguments = (self.write("a", matrix.text()), *loads, "--null-space", "z", "-o", "x")
        self.assert_inertia(self.report("solve", *arguments, "--project", "--check"), 1, 1, 2)
        self.assert_array("x", [2, 1, 1, 0], [0, 0, 0, 0])
        self.assert_null_space(matrix, "z", 2)

    def test_the_default_load_is_in_range_where_ones_are_a_null_vector(self):
        matrix = free_grid(10, random.Random(1).random)
        report = self.report("solve", self.write("a", matrix.text()), "--check", "-o", "x")
        self.assert_inertia(report, 99, 0, 1)
        b = matrix.times([math.sin(row) for row in range(1, 101)])
        self.assertLessEqual(matrix.backward_error(b, *self.columns("x")), 1e-14)

    def test_an_inertia_in_doubt_is_null_and_the_solve_goes_on(self):
        """Each block has an eigenvalue just above those that count as zero."""
        block = ((0, 0, -1.0), (1, 0, 1.0), (1, 1, -1 - 1e-12), (2, 1, 1e-6 / 3), (2, 2, 1.0))
        lower = [(k + i, k + j, a) for k in range(0, 9000, 3) for i, j, a in block]
        arguments = ("solve", self.write("a", Matrix(9000, lower).text()), "--ordering=natural")
        report = self.report(*arguments, "--check")
        for key in ("inertia", "null_pivots", "determinant_sign", "log_determinant"):
            self.assertIsNone(report[key])
        self.assertIn("in doubt", report["warnings"][-1])
        self.failure(1, "no_convergence", "in doubt", *arguments, "--null-space", "z")
        self.assertFalse((self.folder / "z").exists())

    def test_summary(self):
        text = self.coppice("solve", self.write("a", SYMMETRIC + "2 2 1\n2 1 2\n")).stdout
        self.assertRegex(text, rb"(?s)LDL\^T.*1 positive, 1 negative, 0 zero; ln -det 1\.386")
        text = self.coppice("solve", self.write("a", free_grid(3).text())).stdout
        self.assertIn(b"8 positive, 0 negative, 1 zero; singular, with 1 null pivot\n", text)

    def test_wrong_usage(self):
        matrix = self.write("a", SYMMETRIC + "2 2 1\n2 1 2\n")
        cases = (
            ("auto|cholesky|ldlt|lu|cg|gmres", "--method qr"),
            ("makes no factor", "--method cg --project"),
            ("makes no factor", "--method cg --null-space z"),
            ("makes no factor", "--method cg --quasi-definite"),
            ("is for LDL^T", "--method cholesky --quasi-definite"),
            ("need --method cg", "--method ldlt --tolerance 1e-3"),
            ("--null-space", "--analyse-only --null-space z"),
            ("two outputs", "--null-space z -o ./z"),
            ("both an input and an output", "--null-space a"),
            ("standard output", "--null-space -"),
        )
        for fragment, line in cases:
            with self.subTest(line):
                self.failure(2, "invalid_argument", fragment, "solve", matrix, *line.split())


class RealMatrices(SolveTest):
    def test_listed_answers(self):
        with open(DATA / "indefinite/expected.tsv") as table:
            listed = in_this_turn(csv.DictReader(table, delimiter="\t"))
        self.assertTrue(listed)
        for row in listed:
            with self.subTest(row["file"]):
                self.check_listed(DATA / "indefinite" / row["file"], row)

    def check_listed(self, path, row):
        matrix, n, zero = read_matrix(path), int(row["n"]), int(row["zero"])
        loads = [matrix.times([1] * n), matrix.times(draw(n)), *([] if zero else [draw(n, 2)])]
        outputs = ("-o", "x", "--null-space", "z")
        report = self.report("solve", path, *self.rhs(*loads), "--check", *outputs)
        self.assertEqual(report["method"], "ldlt")
        self.assertTrue(report["run"]["cuda_tasks"] > 0 or not NEEDS_GPU)
        self.assert_inertia(report, int(row["positive"]), int(row["negative"]), zero)
        self.assert_null_space(matrix, "z", zero)
        if not zero:
            self.assertEqual(report["determinant_sign"], int(row["det_sign"]))
            listed = float(row["log_abs_det"])
            self.assertAlmostEqual(report["log_determinant"], listed, delta=1e-8 * abs(listed))
        scales = matrix.equilibration()
        for b, x in zip(loads, self.columns("x"), strict=True):
            self.assertLessEqual(matrix.backward_error(b, x), 1e-14)
            self.assertLessEqual(matrix.backward_error(b, x, scales), 1e-14)


if __name__ == "__main__":
    if "RealMatrices" in sys.argv and not (DATA / "indefinite").is_dir():
        print("skipped: COPPICE_TEST_DATA does not name the folder of public test data")
        sys.exit(SKIPPED)
    if NEEDS_GPU and not has_gpu():
        print("skipped: there is no GPU")
        sys.exit(SKIPPED)
    unittest.main()
