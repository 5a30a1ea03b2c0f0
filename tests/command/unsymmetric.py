"""`coppice solve` on unsymmetric matrices, alone or under $LAUNCHER.

$NEEDS_GPU and $TURN are as in public_graphs.py. RealMatrices needs $COPPICE_TEST_DATA.
"""

import csv
import gzip
import itertools
import math
import sys
import unittest

from harness import GENERAL, number
from indefinite import SolveTest, dot, draw, in_this_turn
from public_data import DATA, SKIPPED
from public_graphs import NEEDS_GPU, has_gpu

SMALL = [[2, 1, 0], [-1, 0, 3], [0, 5, -1]]
# Ones are a null vector, and (1, 2, 4) is one of the transpose.
CHAIN = [[2, -2, 0], [-1, 3, -2], [0, -1, 1]]


class UnsymmetricTest(SolveTest):
    def matrix(self, rows):
        cells = ((i, j, a) for i, row in enumerate(rows, 1) for j, a in enumerate(row, 1))
        lines = [f"{i} {j} {a!r}\n" for i, j, a in cells if a != 0]
        return self.write("a", f"{GENERAL}{len(rows)} {len(rows)} {len(lines)}\n" + "".join(lines))


class KnownAnswers(UnsymmetricTest):
    def test_convection(self):
        """A diagonal similarity makes it symmetric, with sqrt(1.5 * 0.5) for each neighbour."""
        side = 12
        waves = [2 - 3**0.5 * math.cos(k * math.pi / (side + 1)) for k in range(1, side + 1)]
        logarithm = math.fsum(math.log(sum(three)) for three in itertools.product(waves, repeat=3))
        for options in ((), ("--transpose",)):
            arguments = ("solve", f"convection3d:{side}", "--tile-size", "96", *options)
            report = self.report(*arguments, "-o", "x")
            self.assert_array("x", [1] * side**3)
            self.assertEqual((report["method"], report["inertia"]), ("lu", None))
            self.assertEqual((report["determinant_sign"], report["null_pivots"]), (1, 0))
            self.assertAlmostEqual(report["log_determinant"], logarithm, places=7)
            self.assertTrue(report["run"]["cuda_tasks"] > 0 or not NEEDS_GPU)

    def test_a_rod_whose_ends_are_rows_of_the_identity(self):
        inner = ([0] * k + [-1, 2, -1] + [0] * (2 - k) for k in range(3))
        rod = self.matrix([[1, 0, 0, 0, 0], *inner, [0, 0, 0, 0, 1]])
        report = self.report("solve", rod, *self.rhs([0, 0, 0, 0, 1]), "--check", "-o", "x")
        self.assert_array("x", [0, 0.25, 0.5, 0.75, 1])
        self.assertEqual((report["method"], report["inertia"]), ("cholesky", None))
        self.assertAlmostEqual(report["log_determinant"], math.log(4))

        self.report("solve", rod, *self.rhs([-1, 0, 0, 4, 2]), "--transpose", "--check", "-o", "x")
        self.assert_array("x", [0, 1, 2, 3, 5])

    def test_both_systems_by_each_method(self):
        for method in ("lu", "gmres"):
            given = ("solve", self.matrix(SMALL), "--method", method, "--check", "-o", "x")
            self.assertEqual(self.report(*given, *self.rhs([4, 8, 7]))["method"], method)
            self.assert_array("x", [1, 2, 3])
            self.report(*given, *self.rhs([0, 16, 3], [2, 1, 0]), "--transpose")
            self.assert_array("x", [1, 2, 3], [1, 0, 0])

    def test_a_singular_pattern_names_a_row(self):
        matrix = self.matrix([[1, 2, 3, 4], [5, 6, 7, 9], [0, 0, 0, 0], [1, 0, 2, 1]])
        self.failure(1, "singular", "row 3", "solve", matrix, "-o", "x")
        self.assertFalse((self.folder / "x").exists())

    def test_singular_values(self):
        transposed = [list(column) for column in zip(*CHAIN)]
        ones, growing = [3**-0.5] * 3, [k * 21**-0.5 for k in (1, 2, 4)]
        for rows, null, unmet, options in (
            (CHAIN, ones, growing, ()),
            (transposed, growing, ones, ("--transpose",)),
        ):
            given = ("solve", self.matrix(CHAIN), "--check", "-o", "x", *options)
            report = self.report(*given, "--null-space", "z")
            keys = ("null_pivots", "determinant_sign", "log_determinant", "inertia")
            self.assertEqual([report[key] for key in keys], [1, 0, None, None])
            self.assertAlmostEqual(abs(dot(*self.columns("z"), null)), 1, places=12)

            b = [1, 2, 5]
            self.failure(1, "singular", "range", *given, *self.rhs(b))
            self.report(*given, *self.rhs(b), "--project")
            (x,) = self.columns("x")
            self.assertAlmostEqual(dot(x, null), 0, places=12)
            for row, load, share in zip(rows, b, unmet):
                self.assertAlmostEqual(dot(row, x), load - share * dot(unmet, b), places=12)


class Options(UnsymmetricTest):
    def test_only_lu_and_gmres_take_a_lone_triangle(self):
        given = ("solve", self.matrix([[4, 0], [-1, 3]]), *self.rhs([4, 5]), "--check", "-o", "x")
        for method in ("auto", "ldlt"):
            report = self.failure(2, "not_symmetric", "--mirror", *given, "--method", method)
            self.assertIn("--method lu", report["message"])
        for method in ("lu", "gmres"):
            self.report(*given, "--method", method)
            self.assert_array("x", [1, 2])
        self.report(*given, "--method", "lu", "--mirror")
        self.assert_array("x", [17 / 11, 24 / 11])

    def test_symmetric_methods_refuse_it(self):
        for method in ("cholesky", "ldlt", "cg"):
            self.failure(2, "not_symmetric", "entry", "solve", "convection3d:3", "--method", method)

    def test_every_method_transposes_a_symmetric_matrix(self):
        for method in ("auto", "cholesky", "ldlt", "lu", "cg", "gmres"):
            self.report("solve", "solid3d:3", "--method", method, "--transpose", "--check")

    def test_gmres_restarts_and_gives_up(self):
        given = ("solve", "convection3d:8", "--method", "gmres", "--check")
        whole, short = (self.report(*given, "--restart", steps) for steps in ("100", "2"))
        self.assertLess(whole["iterations"], short["iterations"])
        self.assertLessEqual(short["residual"], 1e-10)
        self.assertLess(self.report(*given, "--tolerance=1e-4")["iterations"], whole["iterations"])
        report = self.failure(1, "no_convergence", "", *given, "--max-iterations", "3")
        self.assertEqual(report["iterations"], 3)

    def test_a_singular_failure_has_its_iterations(self):
        given = ("solve", self.matrix([[1, 2], [3, 6]]), *self.rhs([1, 0]), "--method", "gmres")
        self.assertGreater(self.failure(1, "singular", "", *given)["iterations"], 0)

    def test_an_entry_of_the_transpose_is_called_so(self):
        given = ("solve", self.matrix([[1, 2], [3, 5]]), "--transpose", "--method")
        self.failure(2, "not_symmetric", "a: the matrix is not symmetric", *given, "ldlt")
        self.failure(2, "not_symmetric", "a, transposed: the matrix is not", *given, "cg")

    def test_a_saved_ordering_gives_the_same_factor(self):
        saved = self.report("solve", "convection3d:6", "--analyse-only", "--save-ordering", "p")
        loaded = self.report("solve", "convection3d:6", "--load-ordering", "p", "--check")
        self.assertEqual(
            (saved["method"], saved["factor_entries"]), ("lu", loaded["factor_entries"])
        )

    def test_summary(self):
        text = self.coppice("solve", self.matrix([[0, 1], [2, 0]])).stdout
        self.assertRegex(text, rb"(?s)L \+ U has .*by LU\n.*s: ln -det 0\.6931")
        self.assertNotIn(b"positive", text)

    def test_wrong_usage(self):
        cases = (
            ("--restart needs", "--restart 5"),
            ("--restart needs", "--method cg --restart 5"),
            ("--restart", "--method gmres --restart 0"),
            ("gmres makes no factor", "--method gmres --ordering amd"),
            ("not for --method lu", "--method lu --quasi-definite"),
            ("cg or gmres", "--method lu --max-iterations 5"),
        )
        for fragment, line in cases:
            with self.subTest(line):
                arguments = ("solve", "convection3d:2", *line.split())
                self.failure(2, "invalid_argument", fragment, *arguments)


def read_entries(path):
    with gzip.open(path, "rt") as file:
        symmetry = file.readline().split()[-1]
        _, *lines = (line.split() for line in file if not line.startswith("%"))
    entries = [(int(i) - 1, int(j) - 1, number(a)) for i, j, *a in lines]
    mirrored = ((j, i, a) for i, j, a in entries if i != j and symmetry != "general")
    return entries + [
        (i, j, a.conjugate() if symmetry == "hermitian" else a) for i, j, a in mirrored
    ]


def product(entries, x):
    y = [0.0] * len(x)
    for i, j, a in entries:
        y[i] += a * x[j]
    return y


class ListedAnswers:
    """For a test of the matrices in one `collection` of the public data."""

    def listed(self, status):
        with open(DATA / self.collection / "expected.tsv") as table:
            rows = [row for row in csv.DictReader(table, delimiter="\t") if row["status"] == status]
        self.assertTrue(rows)
        return [(DATA / self.collection / row["file"], row) for row in in_this_turn(rows)]

    def test_listed_answers(self):
        for path, row in self.listed("ok"):
            with self.subTest(row["file"]):
                self.check_listed(path, row)

    def check_listed(self, path, row):
        n, given = int(row["n"]), read_entries(path)
        for entries, options in ((given, ()), ([(j, i, a) for i, j, a in given], ("--transpose",))):
            loads = self.rhs(product(entries, [1] * n), self.drawn(n))
            report = self.report("solve", path, *loads, "--check", *options)
            self.assertEqual(report["null_pivots"], 0)
            self.assertLessEqual(report["checked_backward_error"], 1e-14)
            self.assert_kind(report, row)
            listed = float(row["log_abs_det"])
            slack = max(1e-9 * abs(listed), 1e-16 * float(row["cond1_scaled"]))
            self.assertAlmostEqual(report["log_determinant"], listed, delta=slack)


class RealMatrices(ListedAnswers, UnsymmetricTest):
    collection = "unsymmetric"
    drawn = staticmethod(draw)

    def assert_kind(self, report, row):
        self.assertEqual(
            (report["method"], report["determinant_sign"]), ("lu", int(row["det_sign"]))
        )


def main(collection):
    if "RealMatrices" in sys.argv and not (DATA / collection).is_dir():
        print("skipped: COPPICE_TEST_DATA does not name the folder of public test data")
        sys.exit(SKIPPED)
    if NEEDS_GPU and not has_gpu():
        print("skipped: there is no GPU")
        sys.exit(SKIPPED)
    unittest.main()


if __name__ == "__main__":
    main(RealMatrices.collection)
