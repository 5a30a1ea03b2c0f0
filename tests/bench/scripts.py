"""The application set has the patterns that it claims, and the summary of a run is right."""

import itertools
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import applications
import chart
import numpy
import scipy.io
import scipy.sparse
import scipy.spatial
from scipy.sparse import csgraph

SCALE = 0.01

# Rows at that scale, and the least and most entries of a mean row. Boundaries shorten the rows.
EXPECTED = {
    "linear-tets": (6000, 42, 50),
    "quadratic-tets": (6000, 70, 88),
    "shell": (9000, 41.9, 42),
    "biharmonic": (5000, 19, 22),
    "stencil27": (19**3, 24, 27),
    "slab": (35 * 35 * 8, 6.6, 6.7),
    "network": (3000, 4.3, 4.8),
    "bar": (9000, 5.6, 5.7),
}


def run(*command, given=None):
    return subprocess.run(command, input=given, capture_output=True, text=True, check=False)


class Applications(unittest.TestCase):
    def written(self, *options):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        done = run(sys.executable, applications.__file__, folder.name, f"--scale={SCALE}", *options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return {Path(line).stem: Path(line) for line in done.stdout.splitlines()}

    def test_each_is_one_piece_of_its_size_and_solves(self):
        paths = self.written()
        self.assertEqual(list(paths), list(EXPECTED))
        for name, (rows, least, most) in EXPECTED.items():
            with self.subTest(name):
                pattern = scipy.io.mmread(paths[name], spmatrix=False)
                self.assertAlmostEqual(pattern.shape[0] / rows, 1, delta=0.05)
                self.assertTrue(least <= pattern.nnz / pattern.shape[0] <= most, pattern.nnz)
                self.assertEqual(csgraph.connected_components(pattern)[0], 1)
        done = run(os.environ["BENCHMARK"], "--cpu", "--solvers=coppice", *paths.values())
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_the_seed_alone_draws_the_meshes(self):
        first, again, other = (self.written(f"--seed={seed}") for seed in (1, 1, 2))
        for name, path in first.items():
            self.assertEqual(path.read_bytes(), again[name].read_bytes(), name)
        same = {name for name in first if first[name].read_bytes() == other[name].read_bytes()}
        self.assertEqual(same, {"stencil27", "slab", "bar"})

    def test_the_part_is_graded_and_no_edge_crosses_its_bore_or_a_face(self):
        points, cells = applications.part_mesh(numpy.random.default_rng(1), 25_000)
        ends = points[cells[:, list(itertools.combinations(range(4), 2))].reshape(-1, 2)]
        lengths = numpy.linalg.norm(ends[:, 0] - ends[:, 1], axis=1)
        from_bore = applications.bore_distance(ends.mean(1))
        self.assertGreater(from_bore.min(), -0.05 * applications.BORE_RADIUS)
        self.assertLess(lengths.max(), min(applications.HALF_SIDES))
        self.assertGreater(lengths[from_bore > 1].mean(), 2 * lengths[from_bore < 0.1].mean())


class SaddlePoint(unittest.TestCase):
    def test_elements_integrate_a_quadratic_exactly(self):
        corners = numpy.array(list(itertools.product((0.0, 1.0), repeat=3)))
        points = numpy.vstack([corners, numpy.random.default_rng(1).random((30, 3))])
        cells = scipy.spatial.Delaunay(points).simplices
        places, laplacian, derivatives = applications.taylor_hood(points, cells)
        x, y, z = places.T
        u = x * x + 3 * y * z
        self.assertAlmostEqual(u @ laplacian @ u, 4 / 3 + 3 + 3)
        moments = [points[:, 1] @ (along @ u) for along in derivatives]
        numpy.testing.assert_allclose(moments, [1 / 2, 3 / 4, 1])

    def test_each_pressure_gives_a_negative_eigenvalue_and_it_solves(self):
        with tempfile.TemporaryDirectory() as folder:
            options = ("--saddle-point", "--scale=0.003")
            path = run(sys.executable, applications.__file__, folder, *options).stdout.strip()
            matrix = scipy.io.mmread(path, spmatrix=False).toarray()
            done = run(os.environ["BENCHMARK"], "--cpu", "--indefinite", path, "kkt3d:5")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        eigenvalues = numpy.linalg.eigvalsh(matrix)
        self.assertEqual([(eigenvalues < 0).sum(), (matrix.diagonal() == 0).sum()], [60, 60])
        self.assertGreater(abs(eigenvalues).min(), 1e-6)


class Convection(unittest.TestCase):
    def test_each_term_integrates_linear_functions_exactly(self):
        corners = numpy.array(list(itertools.product((0.0, 1.0), repeat=3)))
        points = numpy.vstack([corners, numpy.random.default_rng(1).random((30, 3))])
        step = applications.transport_step(points, scipy.spatial.Delaunay(points).simplices, 0)
        diffusing = applications.transport_step(points, scipy.spatial.Delaunay(points).simplices, 3)
        x, y, z = points.T
        self.assertAlmostEqual((x + 2 * z) @ (diffusing - step) @ (x + 2 * z), 3 * 5)
        # The mean of each coordinate, and of the flow along it.
        totals = [(step @ u).sum() for u in (x, y, z)]
        numpy.testing.assert_allclose(totals, [0.5 - 0.5, 0.5 + 0.5, 0.5 + 1], atol=1e-12)

    def test_it_is_solved_by_lu(self):
        with tempfile.TemporaryDirectory() as folder:
            options = ("--convection", "--scale=0.003")
            path = run(sys.executable, applications.__file__, folder, *options).stdout.strip()
            benchmark = (os.environ["BENCHMARK"], "--cpu", "--verbose", "--unsymmetric")
            done = run(*benchmark, path, "convection3d:8")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertEqual(done.stderr.count("; LU in double, "), 2, done.stderr)
        refused = run(*benchmark, "poisson3d:4")
        self.assertEqual(refused.returncode, 1)
        self.assertIn("not stored as square and general", refused.stderr)


class Helmholtz(unittest.TestCase):
    def test_each_term_integrates_linear_functions_exactly(self):
        corners = numpy.array(list(itertools.product((0.0, 1.0), repeat=3)))
        points = numpy.vstack([corners, numpy.random.default_rng(1).random((30, 3))])
        matrix = applications.helmholtz(points, scipy.spatial.Delaunay(points).simplices, 3j)
        u = points[:, 0] + 2 * points[:, 2]
        self.assertAlmostEqual(u @ matrix @ u, 5 - 3j * (1 / 3 + 1 + 4 / 3))

    def test_complex_matrices_of_each_symmetry_are_solved(self):
        benchmark = (os.environ["BENCHMARK"], "--cpu", "--verbose", "--repeat=1", "--rhs=2")
        with tempfile.TemporaryDirectory() as folder:
            options = ("--helmholtz", "--scale=0.002")
            path = run(sys.executable, applications.__file__, folder, *options).stdout.strip()
            matrix = scipy.io.mmread(path, spmatrix=False)
            lower = scipy.sparse.tril(matrix, -1)
            hermitian, general = Path(folder, "hermitian.mtx"), Path(folder, "general.mtx")
            scipy.io.mmwrite(hermitian, matrix.real + lower - lower.real, symmetry="hermitian")
            scipy.io.mmwrite(general, matrix + 0.1j * lower, symmetry="general")
            for arguments, method in (
                (("--complex", path, "helmholtz3d:8"), "; LDL^T in double, "),
                (("--indefinite", "--solvers=coppice", hermitian), "; LDL^T in double, "),
                (("--unsymmetric", general), "; LU in double, "),
            ):
                done = run(*benchmark, *arguments)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
                self.assertIn(method, done.stderr)
        refused = run(*benchmark, "helmholtz3d:4")
        self.assertEqual(refused.returncode, 1)
        self.assertIn("the matrix is complex", refused.stderr)


def output_of_run(*rows):
    """Each row is a problem, a solver, the value of all its figures, and its backward error."""
    titles = ["Problem", "Solver", "n", "Flops", *chart.PAIRED_COLUMNS, "Backward error"]
    table = [titles, *([*row[:2], *[row[2]] * (len(titles) - 3), row[3]] for row in rows)]
    return "a machine\n" + "".join(f"| {' | '.join(map(str, cells))} |\n" for cells in table)


class Summary(unittest.TestCase):
    def test_medians_and_their_geometric_mean(self):
        fixed = [("b", "Coppice", 1, 0), ("b", "Other", 8, 0), ("a", "Other", 6, 0)]
        runs = "".join(output_of_run(*fixed, ("a", "Coppice", time, 0)) for time in (1, 50, 3))
        table = run(sys.executable, chart.__file__, "--table", given=runs).stdout.splitlines()
        self.assertIn("| 3.00 / 6.00 |", table[-2])
        self.assertIn("| **4.00** |", table[-1])
        self.assertIn(">4.00×<", run(sys.executable, chart.__file__, given=runs).stdout)

    def test_a_wrong_answer_is_refused(self):
        runs = output_of_run(("a", "Coppice", 1, "1e-3 WRONG"), ("a", "Other", 2, 0))
        done = run(sys.executable, chart.__file__, given=runs)
        self.assertEqual((done.returncode, done.stderr), (1, "Coppice did not solve a\n"))


if __name__ == "__main__":
    unittest.main()
