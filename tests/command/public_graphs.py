"""The graph subcommands on the real graphs of $COPPICE_TEST_DATA, alone or under $LAUNCHER.

With $NEEDS_GPU, a GPU must have had work. With $TURN set to "K/N", only every Nth run is made,
starting from the Kth, so that N layouts that are slow to start share the runs.
"""

import csv
import itertools
import os
import shlex
import subprocess
import sys
import unittest

from harness import COPPICE, CommandTest, parse_json
from public_data import DATA, SKIPPED

# The arguments of a run, and for each key of its JSON the column of expected.tsv.
RUNS = (
    (("scc",), {"arcs": "arcs", "components": "sccs", "largest": "largest_scc"}),
    (("scc", "--weak"), {"components": "wccs"}),
    (("toposort", "--condense"), {"levels": "levels"}),
    (("mst",), {"trees": "wccs", "edges": "msf_edges", "weight": "msf_weight"}),
    (("paths",), {"pairs": "apsp_pairs", "distance_sum": "apsp_sum", "distance_max": "apsp_max"}),
    (
        ("paths", "--from"),
        {"pairs": "others", "distance_sum": "dist_sum", "distance_max": "dist_max"},
    ),
)
NEEDS_GPU = "NEEDS_GPU" in os.environ


class RealGraphs(CommandTest):
    launcher = shlex.split(os.environ.get("LAUNCHER", ""))

    def test_listed_answers(self):
        with open(DATA / "graphs/expected.tsv") as table:
            listed = list(csv.DictReader(table, delimiter="\t"))
        self.assertTrue(listed)
        turn, turns = map(int, os.environ.get("TURN", "0/1").split("/"))
        runs = itertools.product(enumerate(RUNS), enumerate(listed))
        for (i, (arguments, columns)), (j, row) in runs:
            if (i + j) % turns != turn:
                continue
            with self.subTest(file=row["file"], arguments=arguments):
                row["others"] = int(row["reached"]) - 1
                source = [row["source"]] if "--from" in arguments else []
                is_long = arguments == ("paths",) and int(row["vertices"]) > 2000
                check = [] if is_long else ["--check"]
                report = self.report(*arguments, *source, DATA / "graphs" / row["file"], *check)
                self.assertEqual(report["vertices"], int(row["vertices"]))
                for key, column in columns.items():
                    self.assertAlmostEqual(report[key], float(row[column]), places=5, msg=key)
                self.assertTrue(report["run"]["cuda_tasks"] > 0 or not NEEDS_GPU)


def has_gpu():
    info = subprocess.run([COPPICE, "info", "--json"], stdout=subprocess.PIPE, check=True)
    return parse_json(info.stdout)["run"]["gpus"] > 0


if __name__ == "__main__":
    if not (DATA / "graphs").is_dir():
        print("skipped: COPPICE_TEST_DATA does not name the folder of public test data")
        sys.exit(SKIPPED)
    if NEEDS_GPU and not has_gpu():
        print("skipped: there is no GPU")
        sys.exit(SKIPPED)
    unittest.main()
