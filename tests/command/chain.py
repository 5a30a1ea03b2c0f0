"""`coppice chain`."""

import unittest

from harness import CommandTest

TEXTBOOK = ("30", "35", "15", "5", "10", "20", "25")
ORDER = "((A1 (A2 A3)) ((A4 A5) A6))"


def cost_of(order, dimensions):
    """Multiply a printed order out."""
    stack, total, seen = [], 0, 0
    for token in order.replace("(", " ").replace(")", " ) ").split():
        if token == ")":
            (middle, columns), (rows, _) = stack.pop(), stack.pop()
            total += rows * middle * columns
            stack.append((rows, columns))
        else:
            seen += 1
            assert token == f"A{seen}"
            stack.append((dimensions[seen - 1], dimensions[seen]))
    assert len(stack) == 1 and seen == len(dimensions) - 1
    return total


class Chain(CommandTest):
    def test_the_summary_shows_order_and_saving(self):
        text = self.coppice("chain", *TEXTBOOK, "--check").stdout.decode()
        for fragment in ("15125", "40500", "62.7%", ORDER, "none is cheaper"):
            self.assertIn(fragment, text)

    def test_shapes_and_standard_input(self):
        self.assertEqual(self.report("chain", "30x35", "35x15")["cost"], "15750")
        self.assertEqual(self.report("chain", "30,35,15")["cost"], "15750")
        self.assertEqual(self.report("chain", "-", input=b"30\n35\n15\n")["matrices"], 2)

    def test_a_subchain(self):
        report = self.report("chain", *TEXTBOOK, "--subchain", "2-5", "--check")
        self.assertEqual((report["method"], report["order"]), ("table", ORDER))
        self.assertIs(report["checked"], True)
        self.assertEqual(report["subchain_cost"], "7125")
        self.assertEqual(report["subchain_order"], "((A2 A3) (A4 A5))")

    def test_the_written_order_costs_what_is_reported(self):
        self.coppice("generate", "chain:700", "-o", "d", "--check")
        dimensions = [int(word) for word in (self.folder / "d").read_text().split()]
        for source, method in (("d", "table"), ("chain:700", "polygon")):
            report = self.report("chain", source, "--method", method, "-o", "o", "--check")
            order = (self.folder / "o").read_text()
            self.assertEqual(cost_of(order, dimensions), int(report["cost"]))

    def test_an_order_as_deep_as_the_chain_is_long(self):
        dimensions = range(1, 300_001)
        name = self.write("d", " ".join(map(str, dimensions)))
        report = self.report("chain", name, "-o", "o")
        self.assertEqual(report["cost"], report["left_to_right_cost"])
        self.assertEqual(cost_of((self.folder / "o").read_text(), dimensions), int(report["cost"]))

    def test_faults_are_named(self):
        self.failure(2, "malformed_input", "35 columns", "chain", "30x35", "36x15")
        self.failure(2, "malformed_input", '"2.5"', "chain", "30", "2.5")
        self.failure(2, "invalid_argument", "argument 2 is empty", "chain", "30", "", "15")
        self.failure(2, "read_failed", "absent", "chain", "absent")
        self.failure(3, "out_of_memory", "polygon", "chain", "chain:2000000", "--method", "table")
        self.assertIn(b"negative", self.coppice("chain", "30", "-5", status=2).stderr)
        self.assertIn(
            b"6 matrices", self.coppice("chain", *TEXTBOOK, "--subchain=2-7", status=2).stderr
        )


if __name__ == "__main__":
    unittest.main()
