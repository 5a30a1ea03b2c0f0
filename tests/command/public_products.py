"""`coppice spmv` on the real matrices of $COPPICE_TEST_DATA."""

import csv
import sys
import unittest

from harness import CommandTest
from public_data import DATA, SKIPPED


class RealProducts(CommandTest):
    def test_listed_norms(self):
        with open(DATA / "spmv/expected.tsv") as table:
            listed = list(csv.DictReader(table, delimiter="\t"))
        self.assertTrue(listed)
        for row in listed:
            with self.subTest(row["file"]):
                report = self.report("spmv", DATA / "spmv" / row["file"], "--check")
                self.assertEqual(report["rows"], int(row["rows"]))
                self.assertEqual(report["columns"], int(row["columns"]))
                ratio = report["norm"] / float(row["norm_of_A_times_ones"])
                self.assertAlmostEqual(ratio, 1, delta=1e-12)


if __name__ == "__main__":
    if not (DATA / "spmv").is_dir():
        print("skipped: COPPICE_TEST_DATA does not name the folder of public test data")
        sys.exit(SKIPPED)
    unittest.main()
