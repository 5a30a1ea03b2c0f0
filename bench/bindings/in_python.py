"""Usage: in_python.py SIDE. The phases of compare.py through the Python package."""

import contextlib
import sys
import time
from collections.abc import Iterator

import coppice
import numpy as np
import scipy.sparse

SOLVES, PRODUCTS = 10, 100


@contextlib.contextmanager
def phase(name: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(name, time.perf_counter() - wall, time.process_time() - cpu)


def main() -> None:
    side = int(sys.argv[1])
    line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (side, side))
    a = scipy.sparse.kronsum(scipy.sparse.kronsum(line, line, "csr"), line, "csr")
    b = np.ones(side**3)
    coppice.library_version()  # the others load the library before they start too
    with phase("setup"):
        cholesky = coppice.Cholesky(a)
    with phase("refactor"):
        cholesky.factor(a)
    for _ in range(SOLVES):
        with phase("solve"):
            x = cholesky.solve(b)
    matrix = coppice.Matrix(a)
    for _ in range(PRODUCTS):
        with phase("product"):
            b = matrix @ x
    if not np.allclose(b, 1, rtol=1e-9, atol=0):
        sys.exit("the solution is wrong")


if __name__ == "__main__":
    main()
