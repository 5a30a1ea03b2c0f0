"""The manual's commands and programs work, its excerpts are tested, and its links lead on."""

import gzip
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = {path: path.read_text() for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
PROGRAMS = ("tests/manual/calls.c", "examples/pagerank/pagerank.c", "tests/tasks/handles.c")
START = ROOT / "docs/start.md"
# Its excerpts take their inputs from tests/python.
PYTHON_GUIDE = ROOT / "docs/python.md"
CMAKE_PROJECT = "examples/cmake/CMakeLists.txt"
COMMAND = re.compile(
    r"(?:\$ )?(?P<variables>(?:\w+=\S+ )*)(?P<launcher>mpirun .*? )?"
    r"(?:(?:build/)?coppice|\./quickstart(?! (?:build|test|install|SUBCOMMAND))) (?P<arguments>.*)"
)


def blocks(text, language):
    return [body for tag, body in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", text) if tag == language]


def shown_in(page, start):
    """The sample file on that page that starts so."""
    return next(b for b in blocks(PAGES[ROOT / "docs" / page], "") if b.startswith(start))


def sample_files():
    matrix = shown_in("formats.md", "%%MatrixMarket")
    links = "from,to,km\nCologne,Bonn,28\nCologne,Essen,70\n"
    buses = "".join(f"{b} {3 if b == 1 else 1} .1 0 0 0 1 1 0 11 1 1.1 .9\n" for b in (1, 7, 8, 21))
    branches = "".join(
        f"{ends} .01 .01 0 0 0 0 0 0 {int(ends != '21 8')}\n"
        for ends in ("1 7", "7 8", "1 21", "21 8")
    )
    return {
        "K.mtx": matrix,
        "K.mtx.gz": matrix,
        "f.mtx": "%%MatrixMarket matrix array real general\n2 1\n6\n5\n",
        "loads.csv": "6\n5\n",
        "links.csv": links,
        "roads.csv": links,
        "named.csv": links,
        "deps.tsort": "a b\nb c\n",
        "feeder.csv": shown_in("network-files.md", "from,to"),
        "year.csv": "time,scale\n00:00,0.5\n00:15,1\n",
        "case33bw.m": f"mpc.version = '2'; mpc.baseMVA = 10;\nmpc.bus = [{buses}];\n"
        f"mpc.gen = [1 0 0 0 0 1 10 1];\nmpc.branch = [{branches}];\n",
    }


def commands():
    """Each line that runs coppice, with the lines that a transcript shows it to print."""
    found = {}
    for text in PAGES.values():
        for block in blocks(text, "sh") + blocks(text, ""):
            lines = block.splitlines()
            for line in filter(COMMAND.fullmatch, lines):
                found[line] = lines[1:] if line.startswith("$") else []
    return found


def statements(source):
    bare = re.sub(r"(?s)/\*.*?\*/|\s", "", source)
    return [part for part in re.split(r"[;{}]", bare) if part]


def options(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


def anchors(text):
    headings = re.findall(r"(?m)^#+ (.*)", text)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class AmongSampleFiles(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        for name, text in sample_files().items():
            with (gzip.open if name.endswith(".gz") else open)(self.folder / name, "wt") as file:
                file.write(text)

    def output_of(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout


class FirstProgram(AmongSampleFiles):
    """Needs the installed library."""

    @unittest.skipUnless(shutil.which("cc") and shutil.which("pkg-config"), "no cc or pkg-config")
    def test_c(self):
        (program,) = blocks(PAGES[START], "c")
        (self.folder / "solve.c").write_text(program)
        line, printed = shown_in("start.md", "$ cc ").split("\n", 1)
        self.assertEqual(self.output_of("sh", "-c", line.removeprefix("$ ")), printed)


class Python(AmongSampleFiles):
    """Needs the installed package. A page's blocks, joined, are one program."""

    def printed_by(self, page):
        return self.output_of(sys.executable, "-c", "".join(blocks(PAGES[page], "python")))

    def test_first_program(self):
        _, printed = shown_in("start.md", "$ python3 ").split("\n", 1)
        self.assertEqual(self.printed_by(START), printed)

    def test_algorithms(self):
        pages = {page for page, text in PAGES.items() if blocks(text, "python")}
        self.assertIn(ROOT / "docs/solver.md", pages)
        for page in sorted(pages - {START, PYTHON_GUIDE}):
            with self.subTest(page.name):
                self.printed_by(page)


class Running(AmongSampleFiles):
    def test_commands(self):
        """With small generator specs, and on two ranks."""
        self.assertGreater(len(commands()), 20)
        for line, printed in commands().items():
            parts = COMMAND.fullmatch(line)
            with self.subTest(line):
                launcher = (os.environ["MPIEXEC"], "-n", "2") if parts["launcher"] else ()
                if "" in launcher:
                    self.skipTest("this build has no MPI")
                arguments = re.sub(r"(?<=[a-z]:)\d+", "6", parts["arguments"])
                program = ("env", *parts["variables"].split(), *launcher, os.environ["COPPICE"])
                output = self.output_of(*program, *shlex.split(arguments, comments=True))
                self.assertLessEqual(set(printed), set(output.splitlines()))

    def test_every_option_is_explained(self):
        overview = self.output_of(os.environ["COPPICE"], "--help")
        subcommands = re.findall(r"(?m)^  (\w+) ", overview)
        self.assertIn("loadflow", subcommands)
        helps = "".join(self.output_of(os.environ["COPPICE"], s, "--help") for s in subcommands)
        self.assertLessEqual(options(helps), options("".join(PAGES.values())))

    def test_calls(self):
        self.assertEqual(self.output_of(os.environ["CALLS"]), "")


class Reading(unittest.TestCase):
    def test_c_is_from_tested_programs(self):
        tested = ";".join(statements("".join((ROOT / name).read_text() for name in PROGRAMS)))
        excerpts = [b for page, text in PAGES.items() if page != START for b in blocks(text, "c")]
        shown = [statement for excerpt in excerpts for statement in statements(excerpt)]
        self.assertGreater(len(shown), 50)
        self.assertEqual([statement for statement in shown if statement not in tested], [])

    def test_cmake_is_from_the_tested_project(self):
        (shown,) = blocks(PAGES[ROOT / "docs/embedding.md"], "cmake")
        for line in shown.splitlines():
            self.assertIn(line.split("#")[0].strip(), (ROOT / CMAKE_PROJECT).read_text())

    def test_every_variable_is_explained(self):
        folders = ("runtime", "codelets", "algorithms", "formats", "drivers")
        sources = "".join(p.read_text() for f in folders for p in (ROOT / f).rglob("*.c"))
        read = set(re.findall(r'"(COPPICE_[A-Z_]+)"', sources))
        self.assertEqual(
            read, set(re.findall(r"\| `(COPPICE_\w+)", PAGES[ROOT / "docs/running.md"]))
        )

    def test_links(self):
        for page, text in PAGES.items():
            for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
                with self.subTest(page.name, target=target, anchor=anchor):
                    path = (page.parent / target).resolve() if target else page
                    self.assertTrue(path.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(PAGES[path]))

    def test_every_status_is_explained(self):
        names = re.findall(
            r"COPPICE_(\w+) = \d{3}", (ROOT / "include/coppice/status.h").read_text()
        )
        rows = re.findall(r"(?m)^\| `(\w+)` \|", PAGES[ROOT / "docs/errors.md"])
        self.assertCountEqual(rows, map(str.lower, names))


if __name__ == "__main__":
    unittest.main()
