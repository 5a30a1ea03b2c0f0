"""`coppice loadflow` on networks of our own, alone or under $LAUNCHER."""

import csv
import math
import os
import shlex
import unittest
from datetime import datetime, timedelta
from xml.etree import ElementTree

from harness import CommandTest

# At 10 kV, 900 kW behind 10 ohm leave 0.9 pu and lose 100 kW. The tie would halve the ohms.
NAME = '=end <&> "1"'
TABLE = (
    "from,to,r_ohm,x_ohm,p_kw,q_kvar,status,rating_a\n"
    "src,mid-1,4,0,0,0,1,50\n"
    'mid-1,"=end <&> ""1""",6,0,900,0,1,\n'
    'src,"=end <&> ""1""",10,0,0,0,0,\n'
)
AMPERES = 100 / math.sqrt(3)

# To hold 1 pu at bus 2, its generator of at most 50 kvar would have to give 1,490.
WEAK_GENERATOR = """function mpc = weak
mpc.baseMVA = 1;
mpc.bus = [1 3 0 0 0 0 1 1 0 11 1 1.1 0.95; 2 2 1 0.5 0 0 1 1 0 11 1 1.1 0.95];
mpc.gen = [1 0 0 0 0 1 1 1; 2 0.1 0 0.05 -0.05 1 1 1; 2 0 0 9 -9 1 1 0];
mpc.branch = [1 2 0.05 0.05 0 0 0 0 0 0 1];
"""


def times(form, minutes, count=30):
    """From the evening before the 13th, so that they pass midnight."""
    start = datetime.fromisoformat("2026-06-12 22:00")
    return [(start + timedelta(minutes=k * minutes)).strftime(form) for k in range(count)]


class LoadFlowTest(CommandTest):
    def arguments(self, *more):
        return ("loadflow", self.write("n.csv", TABLE), "--kv", "10", "--check", *more)

    def rows(self, name):
        with open(self.folder / name) as table:
            return list(csv.DictReader(table))

    def assert_cells(self, row, **expected):
        for key, value in expected.items():
            if isinstance(value, str):
                self.assertEqual(row[key], value)
            else:
                self.assertAlmostEqual(float(row[key]), value, delta=1e-4, msg=key)

    def timed(self, labels, step):
        rows = "".join(f'"{label}",1\n' for label in labels)
        return self.arguments("--scenarios", self.write("s", "time,scale\n" + rows), "--step", step)

    def plotted_text(self):
        return "".join(ElementTree.parse(self.folder / "p.svg").getroot().itertext())


class OnAnyRanks(LoadFlowTest):
    launcher = shlex.split(os.environ.get("LAUNCHER", ""))

    def test_scenarios_in_several_batches(self):
        days = 35_000
        scenarios = self.write("s", "label,scale\n" + "night,0\n@day,1\n" * days)
        files = ("-o", "o", "--buses", "b", "--branches", "k", "--plot", "p.svg")
        more = ("--scenarios", scenarios, "--step", "30", "--limits", "0.95,1.05", "--repeat", "2")
        report = self.report(*self.arguments(*more, *files))
        self.assertEqual((report["scenarios"], report["converged"]), (2 * days, 2 * days))
        self.assertAlmostEqual(report["energy_loss_kwh"] / days, 50, delta=1e-4)
        self.assertEqual((report["min_voltage_label"], report["outside_limits"]), ("@day", [NAME]))
        self.assertTrue(all(report["run"]["tasks_by_rank"]))
        self.assert_cells(
            self.rows("o")[-1], label="'@day", status="ok", loss_kw=100, min_voltage_bus="'" + NAME
        )
        self.assert_cells(
            self.rows("b")[2],
            min_voltage_pu=0.9,
            max_voltage_pu=1,
            hours_outside=days / 2,
            status="low",
        )
        self.assert_cells(
            self.rows("k")[0], min_current_a=0, max_current_a=AMPERES, hours_overloaded=days / 2
        )
        self.assertIn("70000 scenarios", self.plotted_text())

    def test_generators_over_scenarios(self):
        scenarios = self.write("s", "p_2,q_2\n" + "1000,500\n100,20\n-500,0\n" * 25_000)
        case = self.write("c.m", WEAK_GENERATOR)
        more = ("--scenarios", scenarios, "--step", "30", "--generators", "g", "--check")
        listed = self.report("loadflow", case, *more)["generators"][1]
        both = {"min_kvar": -50, "max_kvar": 50, "scenarios_at_limit": 50_000}
        self.assertEqual(listed, {"bus": 2, "status": "at_min_and_max", **both})
        self.assert_cells(self.rows("g")[1], generator="2", hours_at_limit=25_000, **both)

    def test_a_late_fault_leaves_the_earlier_file(self):
        scenarios = self.write("s", "scale\n" + "1\n" * 70_000 + "x\n")
        arguments = self.arguments("--scenarios", scenarios, "-o", self.write("o", "before"))
        self.failure(2, "malformed_input", "line 70002", *arguments)
        self.assertEqual((self.folder / "o").read_text(), "before")

    def test_the_step_is_judged_by_all_batches(self):
        hours = times("%Y-%m-%d %H:%M", 60, 70_000)
        arguments = (*self.timed(hours, "15"), "-o", self.write("o", "before"))
        self.failure(2, "invalid_argument", "--step 60", *arguments)
        self.assertEqual((self.folder / "o").read_text(), "before")
        self.report(*self.timed([*hours, hours[-1][:-2] + "15"], "15"))

    def test_a_failed_write_ends_all_ranks(self):
        arguments = self.arguments("--scenarios", self.write("s", "scale\n" + "1\n" * 70_000))
        self.failure(3, "write_failed", "space", *arguments, "--voltages", "/dev/full")


class OneRank(LoadFlowTest):
    def test_one_state(self):
        report = self.report(*self.arguments("-o", "o", "--branches", "k", "--plot", "p.svg"))
        self.assert_cells(report, loss_kw=100, supply_kw=1000, min_voltage_bus=NAME)
        self.assert_cells(self.rows("o")[1], bus="mid-1", voltage_pu=0.96, angle_degrees=0)
        first, _, tie = self.rows("k")
        self.assert_cells(
            first, current_a=AMPERES, loss_kw=40, loading_percent=2 * AMPERES, status="overloaded"
        )
        self.assert_cells(tie, current_a=0, loading_percent="", status="open")
        self.assertIn(f"0.9000 pu at bus {NAME}", self.plotted_text())

    def test_a_generator_at_its_limit(self):
        arguments = ("loadflow", self.write("c.m", WEAK_GENERATOR), "--check")
        report = self.report(*arguments, "-o", "o")
        self.assertAlmostEqual(report["min_voltage_pu"], 0.92688, delta=1e-5)
        self.assert_cells(self.rows("o")[1], status="low")
        self.assertEqual(report["generators"][1], {"bus": 2, "kvar": 50, "status": "at_max"})
        self.assertEqual(report["generators_at_limit"], 1)
        summary = self.coppice(*arguments, "--generators", "g").stdout.decode()
        self.assertIn("generator 2 at bus 2: 50.000 kvar, its maximum", summary)
        slack, weak, off = self.rows("g")
        self.assert_cells(slack, bus="1", kvar=report["supply_kvar"], status="ok")
        self.assert_cells(weak, kvar=50, status="at_max")
        self.assert_cells(off, kvar=0, status="off")
        ignored = self.report(*arguments, "--ignore-q-limits")
        self.assert_cells(ignored, min_voltage_pu=1, generators_at_limit=0)
        self.assertAlmostEqual(ignored["generators"][1]["kvar"], 1490, delta=5)

    def test_limits_have_their_own_status(self):
        header = "from,to,r_ohm,x_ohm,p_kw,q_kvar\n"
        for rows, fragment in (
            ("a,b,1,1,0,0\n" * 258, "257 closed loops"),
            ('a,"b' + "\n" * 100 + 'c",1,1,0,0\n', "100 lines"),
        ):
            table = self.write("n.csv", header + rows)
            self.failure(3, "limit_exceeded", fragment, "loadflow", table, "--kv", "10")

    def test_switches_and_the_slack(self):
        both = self.report(*self.arguments("--close", f"src-{NAME}"))
        self.assertAlmostEqual(both["min_voltage_pu"], (1 + math.sqrt(0.82)) / 2, delta=1e-7)
        cut = self.report(*self.arguments("--open", "mid-1-src"))
        self.assertEqual((cut["unsupplied"], cut["min_voltage_pu"]), (["mid-1", NAME], 1))
        self.assertEqual(self.report(*self.arguments("--slack", NAME))["loss_kw"], 0)

    def test_a_meter_export_with_full_voltages(self):
        meters = self.write("m", "time,bus,kw\nnoon,mid-1,-900\ndusk,mid-1,1e6\n")
        self.failure(
            1, "no_convergence", '"dusk"', *self.arguments("--scenarios", meters, "--voltages", "v")
        )
        noon, dusk = self.rows("v")[1::3]
        self.assertAlmostEqual(float(noon["voltage_pu"]), 0.9975, delta=1e-3)
        self.assert_cells(dusk, label="dusk", bus="mid-1", voltage_pu="")

    def test_times_refuse_a_wrong_step(self):
        for form in (
            "%Y-%m-%dT%H:%M:%SZ",
            "%Y-%m-%d %H:%M:%S.000-05:00",
            "%Y-%m-%dT%H:%M+02:00",
            "%d.%m.%Y %H:%M",
            "%d/%m/%y %H:%M:%S CET",
            "%-m/%-d/%Y %-H:%M",
            "%-m/%-d/%Y %-I:%M:%S %p",
            "%d-%b-%Y %H:%M:%S",
            "%-I:%M %p",
            "%H:%M",
        ):
            with self.subTest(form):
                self.report(*self.timed(times(form, 15), "15"))
                self.failure(2, "invalid_argument", "--step 15", *self.timed(times(form, 15), "60"))
        for shown, step, labels in (
            ("60", "15", ["23:00", "24:00", "01:00"]),
            ("60", "15", ["1/6/2026 23:00", "2/6/2026", "2/6/2026 1:00", "13/6/2026 1:00"]),
            ("60", "30", [f"2026-03-29T0{t}:00+0{z}:00" for t, z in ("11", "32", "42")]),
            ("60", "1", ["base", *times("%H:%M", -60)]),
            ("15", "60", ["00:00", "00:15"]),
            ("15", "60", ["00:00:02", "00:15:00", "00:30:01", "01:30:01"]),
            ("0.5", "30", times("%H:%M:%S", 0.5)),
        ):
            with self.subTest(labels):
                self.failure(2, "invalid_argument", f"--step {shown}", *self.timed(labels, step))
        meters = "".join(f"{t},{bus},1\n" for bus in ("src", "mid-1") for t in times("%F %R", 30))
        arguments = self.arguments("--scenarios", self.write("m", "time,bus,kw\n" + meters))
        self.failure(2, "invalid_argument", "30 minutes apart", *arguments, "--step", "15")

    def test_times_allow_a_right_step(self):
        quarters = times("%F %R", 15, 400)
        for step, labels in (
            ("15", ["01:45", "03:00"]),
            ("60", ["01:00", "02:00", "02:00", "03:00"]),
            ("120", ["2026-10-25 01:00", "2026-10-25 02:00"]),
            ("15", ["00:00", "00:15", "01:15", "02:15", "03:15"]),
            ("15", ["1.6.2026 23:45", "1.6.2026 24:00", "2.6.2026 00:15"]),
            ("15", quarters[::-1]),
            ("15", sorted(quarters, key=lambda label: label[-5:])),
            ("15", sorted(quarters, key=lambda label: label[-2:])),
            ("15", ["00:00-00:15", "00:15-00:30", "00:30-00:45"]),
            ("1440", [f"{day}/1/2026 0:00" for day in range(1, 13)]),
            ("43800", [f"{month}/1/2026 0:00" for month in range(1, 13)]),
            ("60", times("%F", 1440)),
            ("0.5", times("%H:%M", 0.5)[1:-1]),
            ("0.33", times("%H:%M:%S", 1 / 3)),
            ("15", ["60", "120", "180"]),
        ):
            with self.subTest(labels[:4]):
                self.report(*self.timed(labels, step))

    def test_exact_names(self):
        scenarios = ("--scenarios", self.write("s", "label,scale\n@day,1\n"))
        files = ("-o", "o", "--voltages", "v", "--buses", "b", "--branches", "k")
        self.assertEqual(self.report(*self.arguments(*scenarios, *files))["apostrophes"], 9)
        self.report(*self.arguments(*scenarios, *files, "--exact-names"))
        self.assert_cells(self.rows("o")[0], label="@day", min_voltage_bus=NAME)
        self.assertNotIn("'", "".join((self.folder / name).read_text() for name in "ovbk"))

    def test_generation_that_lifts_the_voltage(self):
        # V (V - 1) = 0.04 * 6 at mid-1, so V is 1.2. The lowest voltage is within its limits.
        rows = 'time,p_mid-1,"p_=end <&> ""1"""\ndusk,0,100\nnoon,-6000,1e-3\n'
        report = self.report(
            *self.arguments("--scenarios", self.write("s", rows), "--plot", "p.svg")
        )
        self.assert_cells(
            report,
            max_voltage_pu=1.2,
            max_voltage_bus="mid-1",
            max_voltage_label="noon",
            min_voltage_label="dusk",
        )
        self.assertIn("1.2000 pu at bus mid-1", self.plotted_text())
        self.assertIn("red buses", self.plotted_text())

    def test_generated_feeders(self):
        for buses in (2, 1000, 100_000):
            report = self.report("loadflow", f"feeder:{buses}", "--check", "--plot", "p.svg")
            self.assertTrue(0.9 < report["min_voltage_pu"] < 0.95)
            self.assertEqual(report["levels"], self.report("toposort", f"feeder:{buses}")["levels"])
            self.assertIn(f"{buses} buses", self.plotted_text())

    def test_faults_are_named(self):
        self.failure(1, "no_convergence", "3 iterations", *self.arguments("--max-iterations", "3"))
        for fragment, *more in (
            ('no branch "1-2"', "--open", "1-2"),
            ("both", "--open", "src-mid-1", "--close", "mid-1-src"),
            ("twice", "--open", "src-mid-1", "--open", "1-2"),
            ("needs --scenarios", "--step", "15"),
            ("0.95,1.05", "--limits", "95%"),
        ):
            self.assertIn(fragment, self.coppice(*self.arguments(*more), status=2).stderr.decode())


if __name__ == "__main__":
    unittest.main()
