"""`coppice scc`, `toposort`, `mst` and `generate` on graphs of our own."""

import csv
import gzip
import os
import shlex
import unittest

from harness import CommandTest

LOOPS = "1 2\n2 3\n3 1\n4 1\n3 5\n" + "".join(f"{v} {v}\n" for v in range(1, 7))
CYCLE = "p,q\nq,r\nr,q\nr,s\n"


class GraphTest(CommandTest):
    launcher = shlex.split(os.environ.get("LAUNCHER", ""))

    def rows(self, name):
        with open(self.folder / name, newline="", encoding="utf-8") as table:
            return [" ".join(row) for row in csv.reader(table)]


class OnAnyRanks(GraphTest):
    def test_components_sizes_and_their_graph(self):
        outputs = ("-o", "o", "--sizes", "s", "--component-graph", "g", "--trace", "t")
        report = self.report("scc", "-", *outputs, "--check", "--repeat", "2", input=LOOPS.encode())
        counts = [report[key] for key in ("vertices", "arcs", "components", "largest")]
        self.assertEqual(counts, [6, 11, 4, 3])
        self.assertTrue(report["checked"])
        self.assertEqual(
            self.rows("o"), ["vertex component", "1 1", "2 1", "3 1", "4 4", "5 5", "6 6"]
        )
        self.assertEqual(self.rows("s"), ["component size", "1 3", "4 1", "5 1", "6 1"])
        self.assertCountEqual(self.rows("g"), ["from to", "4 1", "1 5"])
        self.assertIn('"parse"', (self.folder / "t").read_text())

    def test_a_cycle_is_shown_by_its_names(self):
        arguments = ("toposort", self.write("g.csv", CYCLE), "-o", "o", "--check")
        report = self.failure(1, "cycle", "q -> r -> q", *arguments)
        self.assertEqual(report["cycle"], ["q", "r"])
        self.assertEqual(os.listdir(self.folder), ["g.csv"])

    def test_a_bad_line_stops_every_rank(self):
        name = self.write("g", "a b 1\nb c nan\n")
        for subcommand in ("scc", "mst"):
            self.failure(2, "not_finite", "g, line 2", subcommand, name)

    def test_a_forest_keeps_the_names_order_and_weights_of_its_input(self):
        roads = "from,to,km\nc,a,3\nx,x,1\nb,c,2\n=y,z,-1e-9\na,b,0\nc,b,2\n"
        outputs = ("-o", "o", "--trees", "t", "--check", "--repeat", "2")
        report = self.report("mst", self.write("g.csv", roads), *outputs)
        counts = [report[key] for key in ("vertices", "edges", "trees", "weight", "checked")]
        self.assertEqual(counts, [6, 3, 3, 2 - 1e-9, True])
        self.assertEqual(self.rows("o"), ["from to weight", "b c 2", "'=y z -1e-09", "a b 0"])
        self.assertEqual(self.rows("t")[1:], ["c c", "a c", "x x", "b c", "'=y '=y", "z '=y"])

    def test_a_generated_file_is_the_generated_graph(self):
        self.report("generate", "rmat:9:4", "--seed", "0", "-o", "g.gr.gz", "--check")
        self.report("scc", "g.gr.gz", "-o", "read")
        self.report("scc", "rmat:9:4", "--seed", "0", "-o", "generated")
        self.assertEqual(self.rows("read"), self.rows("generated"))
        self.assertEqual(len(self.rows("read")), 513)


class OnOneRank(GraphTest):
    def test_numbers_are_names(self):
        name = self.write("g", "20 10\n10 20\n20 5000000000\n")
        report = self.report("scc", name, "-o", "o")
        self.assertEqual((report["vertices"], report["components"]), (3, 2))
        self.assertEqual(self.rows("o")[1:], ["20 20", "10 20", "5000000000 5000000000"])
        self.assertEqual(self.report("scc", name, "--weak", "--check")["largest"], 3)
        self.assertEqual(self.report("scc", name, "--undirected")["arcs"], 6)

    def test_levels_with_condensed_cycles(self):
        name = self.write("g.csv", CYCLE + "t,s\n")
        report = self.report("toposort", name, "--condense", "--check", "-o", "o")
        self.assertEqual((report["vertices"], report["levels"]), (5, 3))
        self.assertEqual(self.rows("o"), ["vertex level", "p 0", "t 0", "q 1", "r 1", "s 2"])

    def test_a_forest_ignores_direction(self):
        self.report("mst", "rmat:9", "-o", "one way")
        self.report("mst", "rmat:9", "--undirected", "--check", "-o", "both")
        self.assertEqual(self.rows("one way"), self.rows("both"))
        report = self.report("mst", "grid:5", "--unweighted")
        self.assertEqual((report["edges"], report["weight"]), (24, 24))

    def test_every_format_refuses_nan_with_its_line(self):
        market = "%%MatrixMarket matrix coordinate real symmetric\n"
        for name, text in (
            ("g.txt", "a b 1\n\nb c nan\n"),
            ("g.gr", "p sp 3 2\na 1 2 1\na 2 3 nan\n"),
            ("g.graph", "2 1 1\n% note\n2 nan\n1 nan\n"),
            ("g.mtx", market + "2 2 1\n2 1 NaN\n"),
        ):
            self.failure(2, "not_finite", f"{name}, line 3", "mst", self.write(name, text))

    def test_a_forest_needs_numbers(self):
        for cell in ("NaN", "-inf", "1e999"):
            name = self.write("g.csv", f"from,to,weight\na,b,{cell}\nb,c,1\n")
            self.failure(2, "not_finite", "g.csv, line 2", "mst", name, "-o", "o")
        name = self.write("g.csv", "from,to,kind\na,b,road\n")
        self.failure(2, "malformed_input", "--unweighted", "mst", name, "-o", "o")
        self.assertEqual(os.listdir(self.folder), ["g.csv"])
        report = self.report("mst", "-", "--check", input=b"a b 1e308\nb c 1e308\n")
        self.assertIsNone(report["weight"])
        self.assertIn("the forest's weight is beyond the range of doubles", report["warnings"])

    def test_a_long_cycle(self):
        n = 100000
        ring = f"p sp {n} {n}\n" + "".join(f"a {v} {v % n + 1} 1\n" for v in range(1, n + 1))
        report = self.failure(1, "cycle", "20 -> ... -> 1", "toposort", self.write("g", ring))
        self.assertEqual(report["cycle"], list(range(1, n + 1)))

    def test_only_tsort_declares_by_a_pair(self):
        pairs = b"x x\nb\nc a b\n"
        done = self.coppice("toposort", "-", "--format", "tsort", "-o", "-", input=pairs)
        self.assertEqual(done.stdout, b"vertex,level\nx,0\na,0\nb,1\nc,2\n")
        loop = self.failure(1, "cycle", "x -> x", "toposort", self.write("g", "x x\nx y\n"))
        self.assertEqual(loop["cycle"], ["x"])

    def test_empty_graphs(self):
        for text in ("", "from,to\n", "p sp 0 0\n"):
            with self.subTest(text):
                name = self.write("g", text)
                report = self.report("scc", name, "--check", "--component-graph", "o")
                self.assertEqual((report["components"], report["largest"]), (0, 0))
                self.assertIn("g has no vertices", report["warnings"])
                self.assertEqual(self.report("toposort", name, "--check", "-o", "o")["levels"], 0)
                self.assertEqual(self.rows("o"), ["vertex level"])
        self.assertEqual(self.report("mst", name, "--check", "-o", "o")["trees"], 0)
        self.assertEqual(self.rows("o"), ["from to weight"])
        self.assertEqual(self.report("scc", self.write("g", "p sp 3 0\n"))["components"], 3)

    def test_the_summary_says_how_a_spreadsheet_was_read(self):
        sheet = '\ufeffRoads;;\r\n\r\nkind;von;nach\r\nA;=Köln;"a;b"\r\nB;"a;b";=Köln\r\n'
        (self.folder / "g.csv.gz").write_bytes(gzip.compress(sheet.encode()))
        text = self.coppice("scc", "g.csv.gz", "--columns", "von,3", "-o", "o").stdout.decode()
        self.assertIn('csv parted by ";", 1 title row, header on line 3', text)
        self.assertIn("from = column 2 (von), to = column 3 (nach), no weights", text)
        self.assertEqual(self.rows("o")[1:], ["'=Köln '=Köln", "a;b '=Köln"])

    def test_options_settle_how_to_read(self):
        name = self.write("g.csv", "parent,child,kind\na,b,son\nb,c,son\n")
        self.failure(2, "malformed_input", "--header", "scc", name)
        report = self.report("toposort", name, "--header", "yes", "--separator", ",")
        self.assertEqual(
            (report["levels"], report["format"], report["columns"]), (3, "csv", [1, 2])
        )
        self.assertEqual(self.report("scc", name, "--header", "no")["vertices"], 5)
        self.assertEqual(self.report("scc", "-", "--unweighted", input=b"1 2 nan\n")["arcs"], 1)

    def sockets(self, count):
        return os.environ | {
            "HWLOC_SYNTHETIC": f"pack:{count} numa:1(memory=8GB) core:1 pu:1",
            "STARPU_USE_NUMA": "1",
            "STARPU_NCPU": str(count),
            "STARPU_NCUDA": "0",
        }

    def test_teams_share_their_blocks_across_sockets(self):
        for subcommand in ("spmv", "scc"):
            self.report(subcommand, "rmat:15", "--check", env=self.sockets(2))

    def test_more_sockets_than_starpu_was_built_for(self):
        self.report("spmv", "rmat:10", "--check", env=self.sockets(17))

    def test_wrong_usage(self):
        self.failure(2, "invalid_argument", "is generated", "scc", "grid:3", "--columns", "1,2")
        self.failure(2, "invalid_argument", "one character", "scc", "-", "--separator", "comma")
        self.failure(2, "read_failed", "feeder:N", "toposort", "poisson2d:3")
        self.failure(2, "invalid_argument", "two outputs", "scc", "-", "-o", "s", "--sizes", "./s")
        self.failure(3, "write_failed", "no/s", "scc", "grid:3", "--sizes", "no/s")
        self.failure(2, "not_symmetric", "--undirected", "generate", "grid:3", "-o", "g.graph")
        self.failure(
            2, "invalid_argument", "graphs", "generate", "solid3d:2", "--undirected", "-o", "g"
        )
        self.assertEqual(os.listdir(self.folder), [])

    def test_every_format_is_written(self):
        spec = ("ssca2:6", "--undirected")
        expected = self.report("scc", *spec, "--unweighted")
        for ending in ("txt", "csv", "tsv", "gr", "graph", "mtx", "tsort"):
            with self.subTest(ending):
                written = self.report("generate", *spec, "-o", f"g.{ending}", "--check")
                read = self.report("scc", f"g.{ending}")
                self.assertEqual(read["format"], written["format"])
                for key in ("vertices", "arcs", "components", "largest"):
                    self.assertEqual(read[key], expected[key])
        warnings = self.report("generate", "rmat:8:1", "--format", "csv", "-o", "g")["warnings"]
        self.assertTrue(any("leaves out" in warning for warning in warnings))


if __name__ == "__main__":
    unittest.main()
