"""The command on real matrices, from the folder that $COPPICE_TEST_DATA names."""

import csv
import os
import sys
import unittest
from pathlib import Path

from harness import CommandTest

DATA = Path(os.environ.get("COPPICE_TEST_DATA", "absent")).resolve()
SKIPPED = 77


class RealMatrices(CommandTest):
    def test_listed_answers(self):
        with open(DATA / "spd/expected.tsv") as table:
            listed = list(csv.DictReader(table, delimiter="\t"))
        small = [row for row in listed if int(row["n"]) < 5000]
        self.assertTrue(small)
        for row in small:
            with self.subTest(row["file"]):
                report = self.report("solve", DATA / "spd" / row["file"], "--check")
                self.assertEqual(report["entries"], int(row["entries"]))
                self.assertLessEqual(report["checked_backward_error"], 1e-14)
                ratio = report["log_determinant"] / float(row["log_determinant"])
                self.assertAlmostEqual(ratio, 1, delta=1e-9)
                self.assertEqual(report["method"], "cholesky")
                self.assertEqual(report["inertia"], [int(row["n"]), 0, 0])
                self.assertFalse(report["nearly_singular"])

    def test_check_passes_a_right_answer_of_few_digits(self):
        ones = self.write("b", "1\n" * 10001)
        for ordering in ("auto", "metis"):
            matrix = DATA / "spd/bloweybq.mtx.gz"
            self.report("solve", matrix, "--rhs", ones, "--ordering", ordering, "--check")

    def test_other_forms(self):
        report = self.report("solve", DATA / "formats/bcsstk01.rsa")
        self.assertAlmostEqual(report["log_determinant"], 818.977529944, places=6)
        self.report("solve", DATA / "formats/pts5ldd03.mtx", "--check")
        self.report("solve", DATA / "graphs/lesmis.graph", "--laplacian", "--check")
        self.report("solve", DATA / "formats/eye3_complex.mtx", "--check")


if __name__ == "__main__":
    if not (DATA / "spd").is_dir():
        print("skipped: COPPICE_TEST_DATA does not name the folder of public test data")
        sys.exit(SKIPPED)
    unittest.main()
