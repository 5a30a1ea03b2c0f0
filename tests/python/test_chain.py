"""Matrix chains, against the plain recurrence and numpy.linalg.multi_dot."""

import functools
import itertools

import coppice
import numpy as np
import pytest
from numpy.testing import assert_allclose


def least_cost(d):
    @functools.cache
    def cost(i, j):
        splits = (cost(i, k) + cost(k, j) + d[i] * d[k] * d[j] for k in range(i + 1, j))
        return min(splits, default=0)

    return cost(0, len(d) - 1)


def test_orders():
    dimensions = np.random.default_rng(1).integers(1, 99, 30).tolist()
    assert coppice.Chain(dimensions).order().cost == least_cost(dimensions)
    assert coppice.Chain(dimensions, subchains=True).order(4, 19).cost == least_cost(
        dimensions[4:20]
    )
    assert str(coppice.Chain([10, 100, 5, 50]).order()) == "((A1 A2) A3)"
    assert str(coppice.Chain([2, 3]).order()) == "A1"
    assert coppice.Chain([3_000_000] * 4).order().cost == 54 * 10**18


@pytest.mark.parametrize(
    "dimensions", [(3, 4, 5), (3, 9, 2, 5), (3, 0, 2, 4), (7, 2, 9, 1, 8, 3, 6)]
)
@pytest.mark.parametrize("dtype", [np.float32, np.int64, np.complex128])
def test_multi_dot(dimensions, dtype):
    draw = np.random.default_rng(2)
    first, *middle, last = (
        draw.integers(-3, 4, shape).astype(dtype) for shape in itertools.pairwise(dimensions)
    )
    for left, right in itertools.product((first, first[0]), (last, last[:, 0])):
        expected = np.linalg.multi_dot([left, *middle, right])
        found = coppice.multi_dot([left, *middle, right])
        assert (type(found), found.shape, found.dtype) == (type(expected), expected.shape, dtype)
        assert_allclose(found, expected)
    out = np.empty((dimensions[0], dimensions[-1]), dtype)
    assert coppice.multi_dot([first, *middle, last], out=out) is out
    assert_allclose(out, np.linalg.multi_dot([first, *middle, last]))


def test_a_chain_too_long_for_numpy():
    turn = np.array([[0, -1], [1, 0]])
    assert (coppice.multi_dot([turn] * 5001) == turn).all()


@pytest.mark.parametrize(
    "call,error,cause",
    [
        (lambda: coppice.multi_dot([np.eye(2)]), ValueError, "at least two"),
        (lambda: coppice.multi_dot([np.eye(2), np.eye(2), np.eye(3)]), ValueError, "1 and 2"),
        (lambda: coppice.multi_dot([[1], [1], [1]]), np.linalg.LinAlgError, "array 1"),
        (lambda: coppice.Chain([]), ValueError, "at least two"),
        (lambda: coppice.Chain([2, 0, 3]), ValueError, "dimension"),
        (lambda: coppice.Chain([2, 2.5]), TypeError, "integers"),
        (lambda: coppice.Chain([2, 3, 4, 5]).order(0, 4), ValueError, "no range"),
        (lambda: coppice.Chain([2, 3, 4, 5]).order(1), ValueError, "table"),
        (lambda: str(coppice.ChainOrder(0, np.array([[0, 7]]))), ValueError, "step"),
    ],
)
def test_bad_input(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
