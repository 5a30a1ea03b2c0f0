"""The options that every table takes: which file each describes, and the account of its reading."""

import os
import shlex
import unittest

from harness import SYMMETRIC, CommandTest

FILES = {
    "k.mtx": SYMMETRIC + "2 2 3\n1 1 4\n2 1 -1\n2 2 3\n",
    "k.csv": "mass,value,row,column\n9,4,1,1\n9,-1,2,1\n9,-1,1,2\n9,3,2,2\n",
    "b.mtx": "%%MatrixMarket matrix array real general\n2 1\n2\n5\n",
    "b.csv": "Loads;\n\nwind;snow\n0,5;2\n1,5;5\n",
    "marks.txt": "2,000\n5,000\n",
}


class TableTest(CommandTest):
    def setUp(self):
        super().setUp()
        for name, text in FILES.items():
            self.write(name, text)

    def solved(self, line, *x):
        report = self.report("solve", "-o", "x", *line.split())
        self.assert_array("x", x)
        return report

    def refused(self, line, fragment):
        self.failure(2, "invalid_argument", fragment, *line.split())


class OnAnyRanks(TableTest):
    launcher = shlex.split(os.environ.get("LAUNCHER", ""))

    def test_an_option_describes_the_file_that_it_follows(self):
        for line in (
            "k.csv --columns 3,4,2 --rhs b.csv --columns snow",
            "--columns 3,4,2 k.csv --rhs b.csv --check --columns snow",
            "--rhs b.csv --columns snow k.csv --columns 3,4,2",
        ):
            with self.subTest(line):
                files = self.solved(line, 1, 2)["files"]
                self.assertIn("mass", files["input"]["unused"])
                self.assertIn("wind", files["rhs"]["unused"])

    def test_options_pass_from_an_operand_that_is_no_table(self):
        self.solved("k.mtx --columns snow --rhs b.csv", 1, 2)
        self.report("spmv", "--columns", "2", "poisson2d:1", "--x", "-", "-o", "y", input=b"7 2\n")
        self.assert_array("y", [8])

    def test_options_that_reach_no_table(self):
        for line, fragment in (
            ("solve k.mtx --header yes", "--header is for a table, and k.mtx"),
            ("solve k.mtx --columns 2 --rhs b.mtx", "--columns is for a table, and b.mtx"),
            ("solve k.mtx --decimal , --rhs b.csv --columns 2", "--decimal is for a table, and k"),
            ("spmv poisson2d:2 --separator tab", "--separator is for a table, and poisson2d:2"),
            ("chain 3 4 5 --header no", "--header is for a table"),
            ("loadflow feeder:5 --decimal point", "--decimal is for a table"),
            ("scc grid:3 --decimal point", "is generated"),
            ("scc k.mtx --decimal point", "--decimal"),
        ):
            with self.subTest(line):
                self.refused(line, fragment)


class OneRank(TableTest):
    def test_wrong_values(self):
        self.refused("solve k.mtx --rhs b.csv --decimal dot", "point or comma")
        self.refused("solve k.mtx --rhs b.csv --separator nothing", "space or none")
        self.refused("solve k.csv --rhs b.csv --columns 1 --columns 2", "twice for one file")

    def test_an_operand_after_two_dashes(self):
        self.coppice("solve", "-o", "x", "--rhs", "b.mtx", "--", self.write("--k", FILES["k.mtx"]))
        self.assert_array("x", [1, 2])

    def test_a_message_says_where_its_option_goes(self):
        line = "solve k.csv --columns 3,4,7 --rhs b.csv"
        self.assertIn("directly after k.csv", self.report(*line.split(), status=2)["message"])
        alone = self.report(*line.split()[:4], status=2)["message"]
        self.assertNotIn("directly after", alone)

    def test_a_header_in_capitals_names_its_buses(self):
        head = "from,to,r_ohm,x_ohm,p_kw,q_kvar\nsub,Mill,1,1,0,0\n"
        run = ("--kv", "11", "--scenarios", self.write("s.csv", "TIME,P_MILL\nnoon,500\n"))
        self.report("loadflow", self.write("n.csv", head), *run, "-o", "capitals")
        both = self.write("both.csv", head + "sub,mill,1,1,0,0\n")
        self.failure(2, "malformed_input", "network lacks", "loadflow", both, *run)
        self.write("s.csv", "time,p_Mill\nnoon,500\n")
        self.report("loadflow", "n.csv", *run, "-o", "exact")
        self.assertEqual(*((self.folder / name).read_text() for name in ("capitals", "exact")))

    def test_buses_that_differ_in_case_leave_the_others_their_headings(self):
        rows = "".join(f"sub,{bus},1,1,0,0\n" for bus in ("Mill", "mill", "Mühle"))
        (self.folder / "n.csv").write_bytes(f"from,to,r_ohm,x_ohm,p_kw,q_kvar\n{rows}".encode())
        (self.folder / "s.csv").write_bytes("TIME,P_MÜHLE\nnoon,500\n".encode())
        report = self.report("loadflow", "n.csv", "--kv", "11", "--scenarios", "s.csv")
        self.assertGreater(report["loss_kw"], 0)

    def test_lines_are_skipped_on_request(self):
        graph = self.write("titled.txt", "Survey 2024\n1 2\n2 3\n")
        self.assertEqual(self.report("scc", graph, "--header", "no")["arcs"], 3)
        report = self.report("scc", graph, "--skip", "1")
        self.assertEqual((report["arcs"], report["files"]["input"]["titles"]), (2, 1))

    def test_the_decimal_mark_and_one_cell_a_row(self):
        for mark in ("comma", ","):
            self.solved(f"k.mtx --rhs marks.txt --separator none --decimal {mark}", 1, 2)
        for mark in ("point", "."):
            self.solved(f"k.mtx --rhs marks.txt --separator none --decimal {mark}", 1000, 2000)

    def test_the_account_of_a_table(self):
        line = "k.mtx --rhs b.csv --columns wind"
        files = self.solved(line, 3 / 11, 6.5 / 11)["files"]
        self.assertEqual(list(files), ["rhs"])
        layout = {"separator": ";", "decimal": ",", "header_line": 3, "titles": 1}
        self.assertLessEqual(layout.items(), files["rhs"].items())
        self.assertRegex(
            self.coppice("solve", *line.split()).stdout.decode(),
            'b.csv parted by ";", decimal comma, 1 title row, header on line 3: .*wind.*; '
            "passed over: .*snow",
        )

    def test_headings_stay_text(self):
        self.write("b.csv", 'snow,"a\n\x1b[2Jb"\n2,0\n5,0\n')
        summary = self.coppice("solve", "k.mtx", "--rhs", "b.csv", "--columns", "1").stdout
        self.assertRegex(summary, rb"passed over: .*a.*2Jb")
        self.assertNotIn(b"\x1b", summary)

    def test_graphs(self):
        graph = self.write("g.csv", "from;to;km;note\na;b;1,500;x\n")
        self.assertEqual(self.report("mst", graph, "--decimal", "point")["weight"], 1500)
        report = self.report("mst", graph, "--decimal", "comma")
        self.assertEqual((report["weight"], report["files"]["input"]["decimal"]), (1.5, ","))
        self.assertIn("note", report["files"]["input"]["unused"])

    def test_chains(self):
        chain = self.write("c.csv", "depth,width\n9,30\n9,35\n9,15\n9,5\n")
        report = self.report("chain", chain, "--columns", "width")
        self.assertEqual((report["cost"], report["files"]["input"]["header_line"]), ("7875", 1))

    def test_a_network_and_its_scenarios(self):
        network = self.write("n.csv", "from;to;r_ohm;x_ohm;p_kw;q_kvar\na;b;10;0;1.800;0\n")
        scenarios = self.write("s.csv", "time;scale\nnoon;0.500\n")
        report = self.report(
            *("loadflow", network, "--decimal", "comma", "--kv", "10"),
            *("--scenarios", scenarios, "--decimal", "point"),
        )
        self.assertAlmostEqual(report["loss_kw"], 100, delta=1e-4)
        marks = {name: file["decimal"] for name, file in report["files"].items()}
        self.assertEqual(marks, {"input": ",", "scenarios": "."})


if __name__ == "__main__":
    unittest.main()
