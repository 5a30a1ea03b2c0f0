"""`coppice loadflow` on the cases of $COPPICE_TEST_DATA; the variables are public_graphs.py's."""

import csv
import os
import shlex
import sys
import unittest

from harness import CommandTest
from public_data import DATA, SKIPPED
from public_graphs import NEEDS_GPU, has_gpu

CASE33 = str(DATA / "feeders/case33bw.m")


class FeederTest(CommandTest):
    def assert_answer(self, report, loss_kw, lowest_pu=None):
        self.assertAlmostEqual(report["loss_kw"], float(loss_kw), delta=0.001)
        if lowest_pu is not None:
            self.assertAlmostEqual(report["min_voltage_pu"], float(lowest_pu), delta=1e-6)


class ListedAnswers(FeederTest):
    launcher = shlex.split(os.environ.get("LAUNCHER", ""))

    def test_every_case(self):
        with open(DATA / "feeders/expected.tsv") as table:
            listed = list(csv.DictReader(table, delimiter="\t"))
        self.assertTrue(listed)
        turn, turns = map(int, os.environ.get("TURN", "0/1").split("/"))
        for row in listed[turn::turns]:
            with self.subTest(case=row["case"]):
                # One small scenario stays on one core, so the others get many alike.
                copies = 140_000 // int(row["buses"])
                many = ("--scenarios", self.write("s", "scale\n" + "1\n" * copies))
                arguments = many if NEEDS_GPU or self.launcher else ()
                case = str(DATA / "feeders" / f"{row['case']}.m")
                report = self.report("loadflow", case, "--check", "--ignore-q-limits", *arguments)
                self.assert_answer(report, row["loss_kW"], row["vmin_pu"])
                self.assertAlmostEqual(report["max_voltage_pu"], float(row["vmax_pu"]), delta=1e-6)
                self.assertEqual(report["buses"], int(row["buses"]))
                self.assertEqual(report["loops"], int(row["loops"]))
                self.assertEqual(report["run"]["cuda_tasks"] > 0, NEEDS_GPU)


class Switching(FeederTest):
    def test_a_bus_cut_off_beside_a_loop(self):
        for closing, loops, answer in (
            ((), 0, (187.054, 0.918509)),
            (("--close", "21-8"), 1, (147.146, 0.931956)),
        ):
            report = self.report("loadflow", CASE33, "--open", "17-18", *closing, "--check")
            self.assert_answer(report, *answer)
            self.assertEqual((report["unsupplied"], report["loops"]), ([18], loops))
            self.assertEqual((report["buses"], report["min_voltage_bus"]), (33, 33))
            self.assertEqual(len(report["warnings"]), 1)

    def test_reconfiguration(self):
        ties = "21-8,9-15,12-22,18-33"
        best = self.report("loadflow", CASE33, "--open", "7-8,9-10,14-15,32-33", "--close", ties)
        self.assert_answer(best, 139.551)
        meshed = self.report("loadflow", CASE33, "--close", ties + ",25-29", "--check")
        self.assert_answer(meshed, 123.291)

    def test_a_failure_spoils_no_other_scenario(self):
        scales = self.write("s", "scale\n3\n5\n1\n")
        self.failure(
            1, "no_convergence", "1 of 3", "loadflow", CASE33, "--scenarios", scales, "-o", "o"
        )
        with open(self.folder / "o") as table:
            heavy, failed, usual = csv.DictReader(table)
        self.assertAlmostEqual(float(heavy["loss_kw"]), 2955.469, delta=0.001)
        self.assertEqual((failed["status"], failed["loss_kw"]), ("no_convergence", ""))
        self.assertAlmostEqual(float(usual["loss_kw"]), 202.677, delta=0.001)


if __name__ == "__main__":
    if not (DATA / "feeders").is_dir() or (NEEDS_GPU and not has_gpu()):
        print("skipped: it needs COPPICE_TEST_DATA" + " and a GPU" * NEEDS_GPU)
        sys.exit(SKIPPED)
    unittest.main()
