"""Files as people and their programs write them. Each is read right, or refused with its cause."""

import io
import struct
import unittest
import zipfile

from harness import CommandTest

FILES = {
    "abaqus.mtx": (
        "1,1, 1,1,  4.000000000000000e+00\n"
        "2,1, 1,1, -1.000000000000000e+00\n"
        "2,1, 2,1,  3.000000000000000e+00\n"
    ),
    "average-row.csv": "time,scale\n12:00,1\nAverage,1\nMax,1\n",
    "b-one-size.mtx": "%%MatrixMarket matrix array real general\n2\n2\n5\n",
    "b-three-sizes.mtx": "%%MatrixMarket matrix array real general\n2 1 2\n2\n5\n",
    "b2.txt": "2\n5\n",
    "bus-case.csv": (
        "from,to,r_ohm,x_ohm,p_kw,q_kvar\nsub,Mill,1,1,100,10\nsub,b,1,1,100,10\nb,mill,1,1,50,10\n"
    ),
    "chain-p0.txt": "p0=30\n35\n15\n5\n",
    "count-line.txt": "5 3\n0 1\n1 2\n3 4\n",
    "date-time.csv": "date,time,scale\n2026-06-01,00:00,0.5\n2026-06-01,01:00,1.0\n",
    "eye3.mtx": "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 1 1\n2 2 1\n3 3 1\n",
    "feeder.csv": (
        "from,to,r_ohm,x_ohm,p_kw,q_kvar,status,rating_a\n"
        "sub,mill,0.9,0.5,1400.5,200,closed,150\n"
        "mill,farm,1.4,0.8,120,40.5,closed,100\n"
        "farm,old barn,0.35,0.25,60,20,closed,100\n"
        "sub,dairy,1.1,0.7,300,90,closed,120\n"
        "dairy,farm,2.5,2.5,0,0,open,100\n"
    ),
    "gephi.csv": (
        "Source,Target,Type,Id,Label,timeset,Weight\na,b,Undirected,0,,,1\nc,b,Undirected,1,,,2\n"
    ),
    "hourly.csv": "time,scale\n2026-06-01 00:00,1\n2026-06-01 01:00,1\n2026-06-01 02:00,1\n",
    "junction.csv": "from,to,r_ohm,x_ohm,p_kw,q_kvar\nsub,j,1,1,,\nj,a,1,1,100,10\n",
    "k2.mtx": "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 4\n2 1 -1\n2 2 3\n",
    "lanes.csv": "from,to,lanes,length_km\na,b,2,10\nb,c,2,10\na,c,1,50\n",
    "meter-quality.csv": "time,bus,kw,quality\n00:00,mill,50,A\n01:00,mill,60,A\n",
    "networkx.edgelist": "a b {'weight': 1.5}\na c {'weight': 9.0}\nb c {'weight': 2.0}\n",
    "no-break-space.csv": (
        "source,target\napp,web\u00a0kit\napp,store\nweb kit,core\nstore,core\ncore,base\n"
    ),
    "no-route.csv": "from,to,km\na,b,1\nc,b,2\n",
    "npm-names.csv": "source,target\n@angular/core,@babel/x\n@babel/x,-z\n",
    "ones.m": (
        "function mpc = own\n"
        "mpc.version = '2';\n"
        "mpc.baseMVA = 1;\n"
        "mpc.bus = [\n"
        "1 3 0 0 0 0 1 1 0 11 1 1.1 0.9;\n"
        "2 1 0.2 0.1 0 0 1 1 0 11 1 1.1 0.9;\n"
        "3 2 0.2 0.1 0 0 1 1 0 11 1 1.1 0.9;\n"
        "];\n"
        "mpc.gen = [\n"
        "1 0 0 99 -99 1 1 1 99 0;\n"
        "3 0.1 0 99 -99 1 1 1 99 0;\n"
        "];\n"
        "mpc.branch = [\n"
        "1 2 0.01 0.02 0 0 0 0 0 0 1 -360 360;\n"
        "2 3 0.01 0.02 0 0 0 0 0 0 1 -360 360;\n"
        "];\n"
        "mpc.gencost = ones(2,1)*[2 0 0 3 0 1 0];\n"
    ),
    "osmnx.csv": (
        "u,v,key,osmid,highway,oneway,length\n"
        "1,2,0,55,primary,False,10.5\n"
        "2,3,0,56,primary,False,10.5\n"
        "1,3,0,57,primary,True,50.5\n"
    ),
    "padded-title.csv": "Dependencies,\npackage,needs\na,b\nb,c\n",
    "pandas-header.csv": "0,1,2\na,b,1.5\na,c,9.0\nb,c,2.0\n",
    "pandas-unnamed.csv": "Unnamed: 0,a,b,w\n0,10,11,5\n1,11,12,2\n",
    "reversed-row.csv": "from,to,r_ohm,x_ohm,p_kw,q_kvar\nsub,a,1,1,100,10\nb,a,1,1,500,50\n",
    "rhs-labels.txt": "load\n1 10.5\n2 20.5\n3 30.5\n",
    "rhs-node-column.csv": "node,load\n1,10.5\n2,20.5\n3,30.5\n",
    "rhs-thousands.txt": "Load in kN\n1 234\n2 500\n3 750\n",
    "size-line.txt": "3 3 2\n0 1 5\n1 2 6\n",
    "weight-fourth.csv": "source,target,year,weight\na,b,2001,10\nb,c,2002,10\na,c,1999,50\n",
    "wide-meter.csv": "time,mill,farm\n00:00,100,50\n01:00,200,60\n",
    "with-load.hb": (
        "own two springs                                                                 \n"
        "            11             3             3             3             2\n"
        "RSA                        2             2             3             0\n"
        "(I14)           (I14)           (d25.15)            (d25.15)            \n"
        "F                          1             2\n"
        "             1\n"
        "             3\n"
        "             4\n"
        "             1\n"
        "             2\n"
        "             2\n"
        "    0.400000000000000D+01\n"
        "   -0.100000000000000D+01\n"
        "    0.300000000000000D+01\n"
        "    0.200000000000000D+01\n"
        "    0.500000000000000D+01\n"
    ),
}

FEEDER = "loadflow feeder.csv --kv 11"


def zipped(*members):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        for member in members:
            file.writestr(member, "\0" * 64)
    return archive.getvalue()


class OrdinaryFileTest(CommandTest):
    def setUp(self):
        super().setUp()
        for name, text in FILES.items():
            (self.folder / name).write_bytes(text.encode())

    def read(self, line):
        return self.report(*line.split())

    def summary(self, line):
        return self.coppice(*line.split()).stdout.decode()

    def refused(self, line, *fragments):
        message = self.report(*line.split(), status=2)["message"]
        for fragment in fragments:
            self.assertIn(fragment, message)
        return message

    def said(self, line, cause, remedy):
        """It is refused with the cause and the remedy's option. Gives the report of the remedy."""
        self.refused(line, cause, remedy.split()[0])
        return self.read(f"{line} {remedy}")

    def assert_has(self, report, **expected):
        self.assertEqual({key: report[key] for key in expected}, expected)

    def lines(self, name):
        return (self.folder / name).read_text().splitlines()


class Graphs(OrdinaryFileTest):
    def test_columns_that_pandas_numbered(self):
        report = self.read("mst pandas-header.csv")
        self.assert_has(report, vertices=3, weight=3.5)

    def test_an_index_that_pandas_left_unnamed(self):
        report = self.read("mst pandas-unnamed.csv")
        self.assert_has(report, vertices=3, weight=7)

    def test_a_line_of_sizes(self):
        report = self.said("mst size-line.txt", "counts of vertices", "--header yes")
        self.assert_has(report, vertices=3, arcs=2, weight=11)

    def test_a_line_of_counts(self):
        report = self.said("scc count-line.txt --weak", "counts of vertices", "--header yes")
        self.assert_has(report, vertices=5, arcs=3, components=2)

    def test_a_padded_title(self):
        self.read("toposort padded-title.csv --header yes -o o")
        self.assertEqual(self.lines("o")[1:], ["a,0", "b,1", "c,2"])

    def test_a_heading_of_weights_beats_position(self):
        for line, distance in (
            ("lanes.csv --from a --to c", 20),
            ("weight-fourth.csv --from a --to c", 20),
            ("osmnx.csv --from 1 --to 3", 21),
        ):
            with self.subTest(line):
                self.assert_has(self.read(f"paths {line}"), distance_max=distance)
        self.assertRegex(self.summary("mst lanes.csv"), "passed over: .*lanes")

    def test_several_columns_that_may_be_weights(self):
        self.write("g.csv", FILES["lanes.csv"].replace("length_km", "toll"))
        report = self.said("paths g.csv --from a --to c", "weights may be", "--columns 1,2,4")
        self.assert_has(report, distance_max=20)

    def test_undirected_edges_of_gephi(self):
        self.assert_has(self.read("paths gephi.csv --from a --to c"), distance_max=3)

    def test_attributes_of_networkx(self):
        self.assert_has(self.read("paths networkx.edgelist --from a --to c"), distance_max=3.5)

    def test_names_that_print_alike(self):
        self.assertRegex("".join(self.read("toposort no-break-space.csv")["warnings"]), "web.*kit")

    def test_names_that_look_like_formulas(self):
        done = self.coppice("toposort", "npm-names.csv", "-o", "-")
        self.assertIn(b"\n'@angular/core,0\n", done.stdout)
        self.assertIn(b"--exact-names", done.stderr)
        done = self.coppice("toposort", "npm-names.csv", "-o", "-", "--exact-names")
        self.assertEqual(done.stdout, b"vertex,level\n@angular/core,0\n@babel/x,1\n-z,2\n")
        self.assertNotIn(b"--exact-names", done.stderr)

    def test_no_route(self):
        line = "paths no-route.csv --from a --to c"
        self.assertRegex(self.summary(line), "no path.*--undirected")
        self.assert_has(self.read(line), pairs=0)
        self.assert_has(self.read(f"{line} --undirected"), distance_max=3)


class Systems(OrdinaryFileTest):
    def test_loads_beside_their_nodes(self):
        self.read("solve eye3.mtx -o x --rhs rhs-node-column.csv")
        self.assert_array("x", [10.5, 20.5, 30.5])
        self.said("solve eye3.mtx -o y --rhs rhs-labels.txt", "labels or a vector", "--columns 2")
        self.assert_array("y", [10.5, 20.5, 30.5])

    def test_a_dimension_with_a_label(self):
        report = self.said("chain chain-p0.txt", "may be a title", "--header no")
        self.assert_has(report, cost="7875")

    def test_blanks_between_thousands(self):
        line = "solve eye3.mtx -o x --rhs rhs-thousands.txt"
        self.said(line, "thousands", "--separator none")
        self.assert_array("x", [1234, 2500, 3750])

    def test_nodes_and_freedoms_of_abaqus(self):
        self.read("solve abaqus.mtx --rhs b2.txt -o x")
        self.assert_array("x", [1, 2])

    def test_plain_rows(self):
        entries = ((1, 1, 4), (2, 1, -1), (1, 2, -1), (2, 2, 3))
        for text in (
            "1\t1\t4\n2\t1\t-1\n1\t2\t-1\n2\t2\t3\n",
            "1 1  4.000000000000000e+00\n1 2 -1.0e+00\n2 1 -1.0e+00\n2 2  3.0e+00\n",
            "".join(f"{i:16.7e}{j:16.7e}{value:16.7e}\n" for i, j, value in entries),
        ):
            with self.subTest(text):
                self.read(f"solve {self.write('k.txt', text)} --rhs b2.txt -o x")
                self.assert_array("x", [1, 2])

    def test_plain_rows_of_one_triangle(self):
        self.write("k.csv", "1,1,4\n2,1,-1\n2,2,3\n")
        self.said("solve k.csv --rhs b2.txt -o x", "no entry above the diagonal", "--mirror")
        self.assert_array("x", [1, 2])

    def test_arrays_with_one_size_or_three(self):
        for name in ("b-one-size.mtx", "b-three-sizes.mtx"):
            with self.subTest(name):
                self.read(f"solve k2.mtx --rhs {name} -o x")
                self.assert_array("x", [1, 2])

    def test_the_load_in_a_harwell_boeing_file(self):
        summary = self.summary("solve with-load.hb")
        self.assertRegex(summary, "passed over: 1 right-hand side\n.*--rhs with-load.hb")
        summary = self.summary("solve with-load.hb --rhs with-load.hb -o x")
        self.assertNotIn("passed over: 1 right-hand side", summary)
        self.assert_array("x", [1, 2])


class Networks(OrdinaryFileTest):
    def test_ones_and_zeros_in_a_case(self):
        self.write("zeros.m", FILES["ones.m"].replace("ones(2,1)", "zeros(2,1)"))
        for name in ("ones.m", "zeros.m"):
            self.assertAlmostEqual(self.read(f"loadflow {name}")["loss_kw"], 1.2599, delta=1e-4)

    def test_a_row_that_points_at_the_slack(self):
        self.refused("loadflow reversed-row.csv --kv 11", "line 3", "reversed", "swap from and to")

    def test_buses_that_differ_in_case(self):
        warnings = "".join(self.read("loadflow bus-case.csv --kv 11")["warnings"])
        self.assertIn("Mill", warnings)
        self.assertIn("mill", warnings)

    def test_a_junction_without_a_load(self):
        report = self.read("loadflow junction.csv --kv 11")
        self.assertEqual(report["min_voltage_bus"], "a")
        self.assertAlmostEqual(report["min_voltage_pu"], 0.99818, delta=1e-5)
        self.assertAlmostEqual(report["supply_kw"] - report["loss_kw"], 100, delta=1e-4)

    def test_a_step_that_the_times_contradict(self):
        line = f"{FEEDER} --scenarios hourly.csv --step"
        self.refused(f"{line} 15", "60 minutes apart", "--step 60")
        report = self.read(f"{line} 60")
        self.assertAlmostEqual(report["energy_loss_kwh"], 3 * report["loss_kw"])

    def test_rows_of_statistics(self):
        self.refused(f"{FEEDER} --scenarios average-row.csv --step 60", "line 3", "Average")

    def test_a_date_beside_the_time(self):
        report = self.read(f"{FEEDER} --scenarios date-time.csv --step 60")
        self.assert_has(report, scenarios=2, min_voltage_label="2026-06-01 01:00")

    def assert_same_flows(self, report, rows):
        plain = self.read(f"{FEEDER} --scenarios {self.write('plain.csv', rows)}")
        self.assert_has(report, scenarios=2, loss_kw=plain["loss_kw"])

    def test_a_meter_export_with_its_quality(self):
        line = f"{FEEDER} --scenarios meter-quality.csv"
        self.assert_same_flows(self.read(line), "p_mill\n50\n60\n")
        self.assertRegex(self.summary(line), "passed over: .*quality")

    def test_a_column_of_remarks(self):
        self.write("s.csv", "time,scale,remark\n00:00,0.5,\n01:00,0.8,cold night\n")
        self.assert_same_flows(self.read(f"{FEEDER} --scenarios s.csv"), "scale\n0.5\n0.8\n")
        self.assertRegex(self.summary(f"{FEEDER} --scenarios s.csv"), "passed over: .*remark")

    def test_a_column_for_each_meter_without_a_unit(self):
        self.refused(f"{FEEDER} --scenarios wide-meter.csv", "needs its unit", "p_BUS")
        self.write("s.csv", FILES["wide-meter.csv"].replace("mill,farm", "p_mill,p_farm"))
        report = self.read(f"{FEEDER} --scenarios s.csv")
        self.assert_has(report, scenarios=2, min_voltage_label="01:00")


class OtherFormats(OrdinaryFileTest):
    def test_each_is_named_with_the_way_in(self):
        graphml = (
            b'<?xml version="1.0"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        )
        for name, content, format_name, way in (
            (
                "k.mat",
                b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM" + bytes(64),
                "MATLAB",
                "mmwrite",
            ),
            ("k.npz", zipped("indices.npy", "data.npy"), "SciPy", "mmwrite"),
            ("k.xlsx", zipped("[Content_Types].xml", "xl/workbook.xml"), "Excel", "CSV"),
            ("k.parquet", b"PAR1\x15\x04" + bytes(64) + b"PAR1", "Parquet", "to_csv"),
            ("k.graphml", graphml + b"</graphml>\n", "GraphML", "to_csv"),
            ("k.json", b'{"nodes": [{"id": 1}], "links": []}\n', "JSON", "to_csv"),
        ):
            (self.folder / name).write_bytes(content)
            for line in (f"solve {name}", f"solve k2.mtx --rhs {name}", f"mst {name}"):
                with self.subTest(line):
                    self.refused(line, name, format_name, way)

    def test_binary_files_of_petsc(self):
        matrix = struct.pack(">10i4d", 1211216, 2, 2, 4, 2, 2, 0, 1, 0, 1, 4, -1, -1, 3)
        (self.folder / "k.dat").write_bytes(matrix + struct.pack(">2i2d", 1211214, 2, 2, 5))
        self.assertIn("--rhs k.dat", self.summary("solve k.dat"))
        self.read("solve k.dat --rhs k.dat -o x")
        self.assert_array("x", [1, 2])
        self.refused("loadflow k.dat --kv 11", "PETSc")


if __name__ == "__main__":
    unittest.main()
