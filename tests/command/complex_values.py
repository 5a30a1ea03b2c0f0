"""`coppice solve`, `spmv` and `generate` on complex values, alone or under $LAUNCHER.

$NEEDS_GPU and $TURN are as in public_graphs.py. RealMatrices needs $COPPICE_TEST_DATA.
"""

import cmath
import itertools
import math
import unittest

from indefinite import draw, in_this_turn
from public_graphs import NEEDS_GPU
from unsymmetric import ListedAnswers, UnsymmetricTest, main

DEFINITE = [[4, 1 - 2j], [1 + 2j, 3]]
INDEFINITE = [[1, 2 - 3j], [2 + 3j, 4]]
SYMMETRIC = [[1j, 2 + 1j], [2 + 1j, 3]]
GENERAL = [[0, 1 + 1j], [2j, 3]]
X = [1 + 2j, 3 - 1j]


def times(rows, x):
    return [sum(a * value for a, value in zip(row, x)) for row in rows]


def transposed(rows):
    return list(zip(*rows))


class ComplexTest(UnsymmetricTest):
    def array(self, name, symmetry, *columns):
        lines = [f"%%MatrixMarket matrix array complex {symmetry}"]
        lines += [f"{len(columns[0])} {len(columns)}"]
        for j, column in enumerate(columns):
            lines += [f"{a.real} {a.imag}" for a in column[0 if symmetry == "general" else j :]]
        return self.write(name, "\n".join(lines) + "\n")

    def complex_matrix(self, rows, symmetry="general"):
        return self.array("a", symmetry, *transposed(rows))

    def rhs(self, *columns):
        return "--rhs", self.array("b", "general", *columns)

    def assert_argument(self, report, expected, delta=1e-9):
        found = report["determinant_argument"]
        self.assertTrue(-math.pi < found <= math.pi)
        self.assertAlmostEqual(math.remainder(found - expected, math.tau), 0, delta=delta)


class KnownAnswers(ComplexTest):
    def test_helmholtz(self):
        side = 10
        waves = [2 - 2 * math.cos(k * math.pi / (side + 1)) for k in range(1, side + 1)]
        spectrum = (sum(three) - (0.4 - 0.04j) for three in itertools.product(waves, repeat=3))
        logarithm = sum(map(cmath.log, spectrum))
        report = self.report("solve", f"helmholtz3d:{side}", "--tile-size", "96", "-o", "x")
        self.assert_array("x", [1 + 0j] * side**3)
        keys = ("method", "inertia", "determinant_sign", "null_pivots")
        self.assertEqual([report[key] for key in keys], ["ldlt", None, None, 0])
        self.assertAlmostEqual(report["log_determinant"], logarithm.real, places=7)
        self.assert_argument(report, logarithm.imag)
        self.assertTrue(report["run"]["cuda_tasks"] > 0 or not NEEDS_GPU)

    def test_each_kind_and_its_transpose(self):
        for rows, symmetry, method, inertia, sign in in_this_turn(
            (
                (DEFINITE, "hermitian", "cholesky", [2, 0, 0], 1),
                (INDEFINITE, "hermitian", "ldlt", [1, 1, 0], -1),
                (SYMMETRIC, "symmetric", "ldlt", None, None),
                (GENERAL, "general", "lu", None, None),
            )
        ):
            determinant = rows[0][0] * rows[1][1] - rows[0][1] * rows[1][0]
            for system, options in ((rows, ()), (transposed(rows), ("--transpose",))):
                given = (self.complex_matrix(rows, symmetry), *self.rhs(times(system, X)))
                report = self.report("solve", *given, *options, "--check", "-o", "x")
                self.assert_array("x", X)
                found = [report[key] for key in ("method", "inertia", "determinant_sign")]
                self.assertEqual(found, [method, inertia, sign])
                self.assertAlmostEqual(report["log_determinant"], math.log(abs(determinant)))
                self.assert_argument(report, cmath.phase(determinant))

    def test_singular_values(self):
        """Each has rank 1, so its pseudoinverse is its adjoint over the sum of its squares."""
        for rows, symmetry, options in in_this_turn(
            (
                ([[1, -2j], [2j, 4]], "hermitian", ("--transpose",)),
                ([[1, 2j], [2j, -4]], "symmetric", ()),
                ([[1, 2j], [1j, -2]], "general", ()),
            )
        ):
            system = transposed(rows) if options else rows
            given = ("solve", self.complex_matrix(rows, symmetry), *options, "--check", "-o", "x")
            report = self.report(*given, "--null-space", "z")
            keys = ("null_pivots", "determinant_sign", "log_determinant", "determinant_argument")
            self.assertEqual([report[key] for key in keys], [1, 0, None, None])
            (null,) = self.columns("z")
            self.assertAlmostEqual(math.hypot(*map(abs, null)), 1, places=12)
            self.assertLess(max(map(abs, times(system, null))), 1e-13)

            self.failure(1, "singular", "range", *given, *self.rhs(X))
            self.report(*given, *self.rhs(X), "--project")
            squares = sum(abs(a) ** 2 for row in rows for a in row)
            inverse = [[a.conjugate() / squares for a in row] for row in transposed(system)]
            self.assert_array("x", times(inverse, X))

    def test_a_real_matrix_takes_complex_vectors(self):
        rows, other = [[2, 1], [-1, 3]], [1j, 0j]
        loads = self.rhs(times(rows, X), times(rows, other))
        report = self.report("solve", self.matrix(rows), *loads, "--check", "-o", "x")
        self.assert_array("x", X, other)
        self.assertEqual((report["right_hand_sides"], report["determinant_sign"]), (2, 1))

    def test_a_product(self):
        rows = [[1j, 0, 2], [3, 1 - 1j, 0]]
        x = [*X, 1j]
        given = ("--x", self.array("x", "general", x), "--check", "-o", "y")
        report = self.report("spmv", self.complex_matrix(rows), *given)
        self.assert_array("y", times(rows, x))
        self.assertAlmostEqual(report["norm"], math.hypot(*map(abs, times(rows, x))))


class Options(ComplexTest):
    def test_every_method_transposes_a_hermitian_matrix(self):
        given = (self.complex_matrix(DEFINITE, "hermitian"), "--transpose", "--check", "-o", "x")
        for method in ("cholesky", "ldlt", "lu", "cg", "gmres"):
            loads = self.rhs(times(transposed(DEFINITE), X))
            self.assertEqual(
                self.report("solve", *given, *loads, "--method", method)["method"], method
            )
            self.assert_array("x", X)

    def test_cholesky_and_cg_need_a_hermitian_matrix(self):
        for method in ("cholesky", "cg"):
            self.failure(2, "not_symmetric", "", "solve", "helmholtz3d:3", "--method", method)
        self.report("solve", "helmholtz3d:3", "--method", "gmres", "--check")

    def test_a_complex_matrix_takes_real_vectors(self):
        given = ("solve", self.complex_matrix([[1j, 0], [0, 2]]), "--check", "-o", "x", "--rhs")
        self.report(*given, self.write("b", "3\n4\n"), "--null-space", "z")
        self.assert_array("x", [-3j, 2])
        self.assertIn("complex general\n2 0\n", (self.folder / "z").read_text())

        pairs = self.write("b", "3 0.5\n4 8\n")
        self.failure(2, "malformed_input", "real and imaginary parts", *given, pairs)
        self.report(*given, pairs, "--columns", "1,2")
        self.assert_array("x", [-3j, 2], [-0.5j, 4])

    def test_a_lone_triangle_needs_its_symmetry_stated(self):
        given = ("solve", self.complex_matrix([[4, 0], [1j, 3]]))
        self.failure(2, "not_symmetric", "symmetric or Hermitian", *given)
        self.failure(2, "invalid_argument", "symmetric or Hermitian", *given, "--mirror")

    def test_products_of_mixed_types(self):
        self.report("spmv", self.complex_matrix(DEFINITE, "hermitian"), "--check", "-o", "y")
        self.assert_array("y", times(DEFINITE, [1, 1]))
        given = ("--x", self.array("x", "general", X), "--check", "-o", "y")
        self.assertEqual(self.report("spmv", self.matrix([[1, 2], [0, 3]]), *given)["vectors"], 1)
        self.assert_array("y", [7 + 0j, 9 - 3j])

    def test_a_generated_file_and_the_summary(self):
        self.report("generate", "helmholtz3d:1", "-o", "a", "--check")
        text = self.coppice("solve", "a").stdout
        self.assertRegex(text, rb"(?s)1 complex entries.*ln \|det\| 1\.72279.*argument 0\.0071427")
        self.assertIn(b"by LDL^H", self.coppice("solve", self.complex_matrix(INDEFINITE)).stdout)

    def test_graphs_refuse_it(self):
        matrix = self.complex_matrix(GENERAL)
        self.failure(2, "unsupported", "complex values", "scc", matrix)
        self.failure(2, "unsupported", "complex values", "solve", matrix, "--laplacian")


class RealMatrices(ListedAnswers, ComplexTest):
    collection = "complex"

    def drawn(self, n):
        return list(map(complex, draw(n), draw(n, 2)))

    def assert_kind(self, report, row):
        self.assert_argument(report, float(row["det_arg"]), delta=1e-7)
        signs = [row[key] for key in ("positive", "negative", "zero")]
        self.assertEqual(report["inertia"], None if "NA" in signs else list(map(int, signs)))
        if row["symmetry"] != "general":
            self.assertEqual(report["method"], "cholesky" if signs[1] == "0" else "ldlt")

    @unittest.skipIf(ComplexTest.launcher, "one takes long, and tests/complex has them on ranks")
    def test_singular_ones(self):
        """Each is called so, or is solved with a small residual and has null pivots."""
        for path, row in self.listed("singular"):
            with self.subTest(row["file"]):
                report = self.report("solve", path, "--check", status=(0, 1))
                if report.get("error") != "singular":
                    self.assertNotIn("error", report)
                    self.assertNotEqual(report["null_pivots"], 0)


if __name__ == "__main__":
    main(RealMatrices.collection)
