"""`coppice paths` on graphs of our own."""

import ast
import math
import os
import pty
import random
import select
import struct
import subprocess
import unittest
from fractions import Fraction
from itertools import pairwise

from graphs import GraphTest
from harness import COPPICE

ROADS = 'from,to,km\nhome,"Troy, NY",2\nhome,=b,3\n=b,"Troy, NY",-2\n@x,home,0.5\n'


def far_apart_arcs(draw, vertices):
    """Weights from 1e-300 to 1e300, by their ends. Few cycles are negative, and those barely."""
    heights = [draw.choice((0, 0, 0, 1, -1)) * 10 ** draw.uniform(-300, 300) for _ in range(9)]
    heights = [draw.choice([*heights, 1e15]) for _ in range(vertices)]
    scale, arcs = 10 ** draw.choice((-290, -3, 0)), {}
    for _ in range(3 * vertices):
        tail, head = draw.sample(range(vertices), 2)
        length = Fraction(scale * draw.choice((0, draw.uniform(-0.15, 1))))
        exact = length + Fraction(heights[tail]) - Fraction(heights[head])
        weight = float(exact)
        arcs[tail, head] = weight if weight >= exact else math.nextafter(weight, math.inf)
    return arcs


def exact_paths(arcs, source, vertices):
    """Each target's distance and sum of magnitudes, in rationals; None for a negative cycle."""
    found = {source: (0, 0)}
    for _ in range(vertices):
        before = dict(found)
        for (tail, head), weight in arcs.items():
            if tail in found:
                offer = found[tail][0] + weight, found[tail][1] + abs(weight)
                found[head] = min(offer, found[head]) if head in found else offer
        if found == before:
            return found
    return None


class OnAnyRanks(GraphTest):
    def test_routes_keep_their_names(self):
        lists = ("--from", "=b, @x", "--to", '"Troy, NY",@x')
        arguments = ("paths", self.write("g.csv", ROADS), *lists, "--routes", "-o", "o", "--check")
        report = self.report(*arguments, "--repeat", "2")
        keys = ("pairs", "distance_sum", "distance_max", "checked")
        self.assertEqual([report[key] for key in keys], [2, -0.5, 1.5, True])
        self.assertEqual(
            self.rows("o"),
            [
                "from to distance route",
                "'=b Troy, NY -2 '=b -> Troy, NY",
                "'@x Troy, NY 1.5 '@x -> home -> =b -> Troy, NY",
                "'@x '@x 0 '@x",
            ],
        )

    def test_a_matrix_has_its_names_beside_it(self):
        self.write("sources", "\ufeff# depots\r\nTroy, NY\r\n\r\n'@x;\r\n")
        self.report("paths", self.write("g.csv", ROADS), "--from", "@sources", "-o", "d.npy")
        data = (self.folder / "d.npy").read_bytes()
        self.assertEqual(data[:10], b"\x93NUMPY\x01\x00\x76\x00")
        header = ast.literal_eval(data[10:128].decode())
        self.assertEqual(header, {"descr": "<f8", "fortran_order": False, "shape": (2, 4)})
        none = math.inf
        self.assertEqual(struct.unpack("8d", data[128:]), (none, 0, none, none, 0.5, 1.5, 3.5, 0))
        self.assertEqual(
            self.rows("d.names.csv")[:4],
            ["axis index vertex", "from 0 Troy, NY", "from 1 '@x", "to 0 home"],
        )

    def test_exact_names(self):
        arguments = ("paths", self.write("g.csv", ROADS), "--from", "@x", "--to", "=b")
        self.report(*arguments, "--exact-names", "--routes", "-o", "o")
        self.assertEqual(self.rows("o")[1:], ["@x =b 3.5 @x -> home -> =b"])
        self.report(*arguments, "--exact-names", "-o", "d.npy")
        self.assertEqual(self.rows("d.names.csv")[1:], ["from 0 @x", "to 0 =b"])

    def test_no_path_is_said(self):
        def summary(target, *more):
            graph = self.write("g.csv", "from,to,km\na,b,1\nc,b,2\nd,e,1\n")
            return self.coppice("paths", graph, "--from", "a", "--to", target, *more).stdout

        self.assertRegex(summary("c"), rb"no path; .*--undirected")
        self.assertIn(b"no path\n", summary("d", "--undirected"))
        self.assertIn(b"no path within the cut-off", summary("b", "--cutoff", "0.5"))
        self.assertNotIn(b"no path", summary("a"))

    def test_a_negative_cycle_is_shown_by_its_names(self):
        name = self.write("g", "s a 2\ns b 3\nb a -2\na b 1\n")
        arguments = ("paths", name, "-o", "o", "--check")
        report = self.failure(1, "negative_cycle", "a -> b -> a", *arguments)
        self.assertEqual((report["cycle"], report["cycle_weight"]), (["a", "b"], -1))
        self.assertEqual(os.listdir(self.folder), ["g"])

    def test_a_matrix_larger_than_the_disk_is_refused(self):
        name = self.write("g.gr", "p sp 9000000 1\na 1 2 3\n")
        self.failure(3, "limit_exceeded", "648000000000128 bytes", "paths", name, "-o", "d.npy")
        self.assertEqual(os.listdir(self.folder), [name])


class OnOneRank(GraphTest):
    def test_every_method_writes_the_same_file(self):
        files = set()
        for method in ("single", "groups", "floyd"):
            options = ("--method", method, "--cutoff", "300", "--work-memory", "100K", "-o", "o")
            self.assertEqual(self.report("paths", "rmat:8:4", *options)["method"], method)
            files.add((self.folder / "o").read_text())
        self.assertEqual(len(files), 1)
        self.assertEqual(max(int(row.split()[2]) for row in self.rows("o")[1:]), 300)

    def test_numbered_routes_go_to_standard_output(self):
        graph = b"p sp 4 3\na 1 2 2e9\na 2 3 2e9\na 3 4 2e9\n"
        done = self.coppice("paths", "-", "--from=1", "--to=4", "--routes", input=graph)
        self.assertEqual(done.stdout, b"from,to,distance,route\n1,4,6000000000,1 -> 2 -> 3 -> 4\n")

    def test_wrong_usage_names_its_cause(self):
        graph = self.write("g.csv", ROADS)
        self.write("list", "home\nTroy\n")
        for fragment, *arguments in (
            ('--from: no vertex is named "Home"', graph, "--from", "Home"),
            ('list, line 2: no vertex is named "Troy"', graph, "--to", "@list"),
            ("lists no vertex", graph, "--to", ","),
            ("numbered from 1 to 16", "grid:4", "--from", "0"),
            ("--cutoff", graph, "--cutoff", "2,5"),
            ("no routes", graph, "--routes", "-o", "d.npy"),
            ("only one", "-", "--from", "@-"),
        ):
            with self.subTest(arguments):
                self.failure(2, "invalid_argument", fragment, "paths", *arguments)
        self.failure(2, "not_finite", "line 2", "paths", self.write("g", "a b 1\nb c nan\n"))

    def test_critical_path_of_a_deep_schedule(self):
        draw, ends, rows = random.Random(1), [0], []
        for job in range(1, 5000):
            waits = [(max(job - draw.randint(1, 9), 0), draw.randint(1, 99)) for _ in range(3)]
            ends.append(max(ends[before] + days for before, days in waits))
            rows += [f"{before},{job},{-days}\n" for before, days in waits]
        draw.shuffle(rows)
        report = self.report("paths", self.write("jobs.csv", "".join(rows)), "--from=0", "--check")
        self.assertEqual(report["distance_sum"], -sum(ends))

    def test_far_apart_weights_against_rationals(self):
        vertices, cycles = 10, 0
        for seed in range(12):
            arcs = far_apart_arcs(random.Random(seed), vertices)
            lines = [f"a {tail + 1} {head + 1} {arcs[tail, head]!r}\n" for tail, head in arcs]
            name = self.write("g.gr", f"p sp {vertices} {len(arcs)}\n" + "".join(lines))
            arcs = {(t + 1, h + 1): Fraction(weight) for (t, h), weight in arcs.items()}
            due = {v: exact_paths(arcs, v, vertices) for v in range(1, vertices + 1)}
            with self.subTest(seed=seed):
                if None in due.values():
                    cycles += 1
                    report = self.failure(1, "negative_cycle", "weight", "paths", name, "--check")
                    steps = pairwise([*report["cycle"], report["cycle"][0]])
                    self.assertEqual(report["cycle_weight"], float(sum(arcs[s] for s in steps)))
                    continue
                method = ("single", "groups", "floyd")[seed % 3]
                routes = [] if method == "floyd" else ["--routes"]
                self.report("paths", name, "--method", method, *routes, "--check", "-o", "d.csv")
                rows = [row.replace("->", "").split() for row in self.rows("d.csv")[1:]]
                self.assertEqual(len(rows), sum(map(len, due.values())))
                for source, target, distance, *route in rows:
                    exact, magnitude = due[int(source)][int(target)]
                    allowed = vertices * magnitude / 2**52
                    self.assertLessEqual(abs(Fraction(float(distance)) - exact), allowed)
                    if routes:
                        weight = sum(arcs[step] for step in pairwise(map(int, route)))
                        self.assertLessEqual(weight - exact, allowed)
        self.assertIn(cycles, range(1, 9))

    def test_a_cycle_that_rounding_made_negative_shows_its_weight(self):
        name = self.write("g", "a b 0.3\nb c -0.1\nc a -0.2\n")
        self.failure(1, "negative_cycle", "(weight -2.77556e-17)", "paths", name)

    def test_a_long_run_shows_the_time_left(self):
        terminal, its_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, its_end)
        command = [COPPICE, "paths", "grid:300", "--undirected", "--work-memory", "100M"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=its_end) as running:
            shown = b""
            while b" left" not in shown and select.select([terminal], [], [], 30)[0]:
                shown += os.read(terminal, 1000)
            running.kill()
        self.assertRegex(shown, rb"searching\.\.\. \d+%, \d+:\d\d:\d\d left")


if __name__ == "__main__":
    unittest.main()
