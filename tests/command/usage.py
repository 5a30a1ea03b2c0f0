"""Help, wrong usage, `info` and `generate`."""

import gzip
import os
import resource
import unittest

from harness import SYMMETRIC, CommandTest, parse_json

POISSON = SYMMETRIC + "4 4 8\n1 1 4\n2 1 -1\n2 2 4\n3 1 -1\n3 3 4\n4 2 -1\n4 3 -1\n4 4 4\n"


class Usage(CommandTest):
    def test_version(self):
        self.assertRegex(self.coppice("--version").stdout, rb"^coppice \d+\.\d+\.\d+\n$")

    def test_listed_policies_can_be_chosen(self):
        names = [policy["name"] for policy in self.report("info", "--policies")["policies"]]
        self.assertLessEqual({"eager", "lws", "dmdas"}, set(names))
        refused = self.report("info", status=2, env=os.environ | {"STARPU_SCHED": "none"})
        self.assertTrue(refused["message"].endswith(", ".join(names)))

    def test_every_subcommand_has_the_common_options(self):
        overview = self.coppice("--help").stdout.decode()
        for name in (
            "solve",
            "spmv",
            "scc",
            "toposort",
            "mst",
            "paths",
            "chain",
            "loadflow",
            "generate",
            "info",
        ):
            self.assertIn(name, overview)
            text = self.coppice(name, "--help").stdout.decode()
            for option in ("--json", "-o,", "--check", "--repeat N", "--trace FILE"):
                self.assertIn(option, text)

    def test_wrong_usage_is_named(self):
        cases = {
            "resolve": '"resolve" is not a subcommand',
            "solve": "solve needs MATRIX",
            "solve a b": 'unexpected argument "b"',
            "solve a --colour": "--colour",
            "solve a -x": "-x",
            "solve a --check=yes": "takes no value",
            "solve a --ordering best": "auto|dissection|metis|amd|natural",
            "solve a --repeat 0": "--repeat takes a whole number",
            "solve a --tile-size 4294967297": "--tile-size takes a whole number",
            "solve a --gpu-memory 1,5G": "--gpu-memory takes a size",
            "solve a --gpu-memory nan": "--gpu-memory takes a size",
            "solve a --ordering amd --load-ordering p": "not both",
            "solve a --analyse-only -o x": "finds no solution",
            "solve poisson2d:3 --laplacian": "takes a graph file",
            "solve - --rhs -": "only one input",
            "solve a -o -": "standard output cannot take both",
            "spmv - --x -": "only one input",
            "spmv rmat:3 --seed -1": "--seed takes a whole number",
            "spmv rmat:3 --seed 18446744073709551616": "--seed takes a whole number",
            "generate poisson2d:3": "needs -o",
        }
        for line, fragment in cases.items():
            with self.subTest(line):
                self.failure(2, "invalid_argument", fragment, *line.split())
        cg = ("solve", "poisson2d:20", "--method", "cg")
        self.failure(2, "invalid_argument", "--tolerance", *cg, "--tolerance", "tiny")
        self.failure(2, "invalid_argument", "no factor", *cg, "--ordering", "amd")
        self.failure(1, "no_convergence", "residual", *cg, "--max-iterations", "3")

    def test_errors_go_to_standard_error(self):
        for arguments in ((), ("solve", "a", "--rhs")):
            done = self.coppice(*arguments, status=2)
            self.assertEqual(done.stdout, b"")
            self.assertRegex(done.stderr, rb"^coppice: .*\n$")

    def test_any_bytes_stay_text_in_json(self):
        name = b'caf\xc3\xa9 "\\\n\xff\xed\xa0\xc3'
        shown = 'caf\u00e9 "\\\n' + "\ufffd" * 4
        report = self.failure(2, "read_failed", shown, "solve", name)
        self.assertEqual(report["input"], shown)

    def test_full_standard_output_is_a_failure(self):
        with open("/dev/full", "wb") as full:
            done = self.coppice("--version", status=3, stdout=full)
        self.assertIn(b"cannot write standard output", done.stderr)


class Info(CommandTest):
    def test_workers_and_scheduler(self):
        environment = dict(os.environ, STARPU_SCHED="eager", STARPU_NCPU="3")
        report = self.report("info", "--check", "-o", "info.json", env=environment)
        self.assertEqual(report["run"]["scheduler"], "eager")
        self.assertEqual(report["ranks"][0]["cpu_workers"], 3)
        self.assertGreater(sum(report["run"]["tasks_by_rank"]), 0)
        saved = parse_json((self.folder / "info.json").read_bytes())
        self.assertEqual(saved["build"], report["build"])

    def test_text(self):
        self.assertRegex(self.coppice("info").stdout, rb"StarPU 1\..*\nrank 0 on .*scheduler")

    def test_misspelt_scheduler(self):
        environment = dict(os.environ, STARPU_SCHED="eagre")
        self.failure(2, "invalid_argument", "dmdas", "info", env=environment)


class Generate(CommandTest):
    def test_gzipped_file(self):
        report = self.report("generate", "poisson2d:2", "-o", "a.gz", "--check", "--repeat", "2")
        self.assertEqual((report["rows"], report["entries"]), (4, 12))
        self.assertEqual(gzip.decompress((self.folder / "a.gz").read_bytes()).decode(), POISSON)

    def test_standard_output_holds_the_matrix_alone(self):
        self.assertEqual(
            self.coppice("generate", "poisson2d:2", "-o", "-").stdout.decode(), POISSON
        )

    def test_bad_specs(self):
        self.failure(2, "invalid_argument", "poisson2d:N", "generate", "plate:3", "-o", "a")
        self.failure(3, "limit_exceeded", "rows", "generate", "poisson3d:2000", "-o", "a")
        self.assertEqual(os.listdir(self.folder), [])

    def test_failed_write_keeps_the_earlier_file(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

        arguments = ("generate", "poisson2d:300", "-o", self.write("a", "earlier"))
        self.failure(3, "write_failed", "cannot write a", *arguments, preexec_fn=limit_file_size)
        self.assertEqual((self.folder / "a").read_text(), "earlier")
        self.assertEqual(os.listdir(self.folder), ["a"])


if __name__ == "__main__":
    unittest.main()
