"""Limits are as stated, and inputs without end are refused in bounded time and memory."""

import contextlib
import gzip
import os
import subprocess
import unittest

from harness import COPPICE, GENERAL, CommandTest

PADDING = " " * 4000  # long lines reach the limit on text soonest
CASE = "function mpc = endless\n"
IDLE = "adds nothing"

# The command, the start of its input, what repeats for ever, and a part of the message.
ENDLESS = (
    ("solve -", GENERAL + "4 4 1000000000000\n", "1 1 1\n", "promises 1000000000000"),
    ("mst -", "p sp 4 1000000000000\n", "a 1 2 3\n", "promises 1000000000000"),
    ("spmv -", GENERAL.replace("coordinate", "array") + "1000000 1000000\n", f"0{PADDING}\n", IDLE),
    ("solve - --laplacian", "2 1\n2\n1\n", PADDING + "\n", IDLE),
    ("scc -", "1 2\n2 3\n3 1\n" * 50, f"#{PADDING}\n", IDLE),
    ("scc -", "", f"#{PADDING}\n", IDLE),
    ("scc -", "from,to\n" + "a,b\n" * 200, "x", "runs on past the limit"),
    ("mst - --format dimacs", "", f"c x{PADDING}x\n", IDLE),
    ("chain -", "2 3 4\n", f"() #{PADDING}\n", IDLE),
    ("paths grid:2 --from @-", "", f"#{PADDING}\n", IDLE),
    ("loadflow -", CASE + "%{\n", f"x{PADDING}\n", IDLE),
    ("loadflow -", CASE, "a = 1;\n", "100000 statements"),
    ("loadflow -", CASE + "a = ", "-(sqrt([ ...\n", "nested over 100"),
    ("loadflow -", CASE + "a = 1;\n", "a = [a a];\n", "far more numbers"),
)


class Stated(CommandTest):
    def test_rows_and_columns(self):
        for rows, limit in ((2**31 - 1, 2**31 - 2), (2**31, 2**31 - 1), (10**30, 2**31 - 1)):
            name = self.write("a.mtx", f"{GENERAL}{rows} 1 0\n")
            report = self.failure(3, "limit_exceeded", "limit", "spmv", name)
            self.assertRegex(report["message"], rf"limit (is|of) {limit}\b")

    def test_the_longest_line(self):
        for command, before, line in (
            ("spmv", GENERAL + "1 1 1\n", "1 1 1"),
            ("scc", "1 2\n", "2 1"),
        ):
            with self.subTest(command):
                self.report(command, self.write("a", before + line.ljust(2**26) + "\n"))
                name = self.write("a", before + line.ljust(2**26 + 1) + "\n")
                self.failure(3, "limit_exceeded", "64 MiB", command, name)


class Endless(CommandTest):
    def test_gzip_streams(self):
        for line, start, repeated, fragment in ENDLESS:
            member = gzip.compress((repeated * (1 + 2**20 // len(repeated))).encode(), 1)
            pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
            with (
                self.subTest(line, repeated=repeated[:20]),
                subprocess.Popen([COPPICE, *line.split()], **pipes) as run,
            ):
                with self.assertRaises(BrokenPipeError), contextlib.closing(run.stdin):
                    run.stdin.write(gzip.compress(start.encode()))
                    for _ in range(1024):
                        run.stdin.write(member)
                self.assertIn(fragment, run.stderr.read().decode())
                _, status, usage = os.wait4(run.pid, 0)
                self.assertEqual(os.waitstatus_to_exitcode(status), 3)
                self.assertLess(usage.ru_maxrss, 2**20)


if __name__ == "__main__":
    unittest.main()
