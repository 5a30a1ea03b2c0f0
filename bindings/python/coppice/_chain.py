"""The cheapest order in which to multiply a chain of matrices."""

import ctypes
import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as abi
from ._arrays import Array, address, awaited, host_list, namespace, on_device
from ._context import Context, context_for
from ._library import c
from ._resource import Resource


@dataclass(frozen=True)
class ChainOrder:
    """`cost` counts scalar multiplications, and `steps` has the two operands of each product.

    Of n matrices, an operand below n is that matrix, and any other the result of step operand - n.
    """

    cost: int
    steps: NDArray[np.int64]

    def __str__(self) -> str:
        """Such as "((A1 A2) A3)"."""
        steps = host_list(np.reshape(self.steps, (len(self.steps), 2)).ravel(), np.int64, "steps")
        text = ctypes.c_void_p()
        c.chain_parentheses(len(self.steps) + 1, address(steps), 1, text)
        try:
            return ctypes.string_at(text).decode().rstrip()
        finally:
            ctypes.CDLL(None).free(text)


class Chain(Resource):
    """A chain whose matrix i is dimensions[i] x dimensions[i + 1].

    `subchains` keeps the whole table, of about 7 n^2 bytes, so that `order` takes any range.
    """

    def __init__(
        self,
        dimensions: ArrayLike,
        *,
        method: Literal["auto", "table", "polygon"] = "auto",
        subchains: bool = False,
        context: Context | None = None,
    ) -> None:
        context = context_for(context)
        with context._session as session:
            with session.arguments("order a chain") as terms:
                listed = host_list(dimensions, np.int64, "dimensions")
                if len(listed) < 2:
                    raise ValueError("a chain needs at least two dimensions")
                self.matrices = len(listed) - 1
                terms.require_same(number_of_matrices=self.matrices)
                options = abi.ChainOptions(
                    method=abi.choose(abi.ChainMethod, method, "method"),
                    wants_subchains=bool(subchains),
                )
            super().__init__(context, "chain")
            c.chain_order(session.handle, self.matrices, address(listed), options, self._handle)

    def order(self, start: int = 0, stop: int | None = None) -> ChainOrder:
        """The cheapest order of the matrices from `start` to before `stop`."""
        cost = abi.ChainCost()
        with self._session:
            with self._arguments("get an order") as terms:
                stop = self.matrices if stop is None else stop
                if not 0 <= start < stop <= self.matrices:
                    raise ValueError(f"{start}:{stop} is no range of {self.matrices} matrices")
                terms.require_same(range=(start, stop))
                steps = np.empty((stop - start - 1, 2), np.int64)
            c.chain_get_order(self._handle, start, stop - start, cost, address(steps))
        return ChainOrder(int(cost.decimal), steps)


def _dimensions_of(matrices: list[Array]) -> list[int]:
    for k, matrix in enumerate(matrices):
        if matrix.ndim != 2:
            raise np.linalg.LinAlgError(f"array {k} has {matrix.ndim} dimensions, not two")
    for k, (left, right) in enumerate(itertools.pairwise(matrices)):
        if left.shape[1] != right.shape[0]:
            raise ValueError(f"arrays {k} and {k + 1} are not aligned: {left.shape}, {right.shape}")
    # The library takes no empty matrix, and a thin one is ordered much the same.
    return [max(length, 1) for length in (matrices[0].shape[0], *(m.shape[1] for m in matrices))]


def multi_dot(
    arrays: Iterable[Array], *, out: Array | None = None, context: Context | None = None
) -> Array:
    """numpy.linalg.multi_dot, with the order found in n log n. NumPy or CuPy does the products."""
    given = list(map(awaited, arrays))
    context = context_for(context)
    with context._session as session, session.arguments("multiply a chain") as terms:
        if len(given) < 2:
            raise ValueError("multi_dot needs at least two arrays")
        terms.require_same(number_of_matrices=len(given))
        xp = namespace(any(map(on_device, given)))
        if len(given) > 2:
            operands = [xp.asanyarray(array) for array in given]
            is_row, is_column = operands[0].ndim == 1, operands[-1].ndim == 1
            if is_row:
                operands[0] = operands[0][None, :]
            if is_column:
                operands[-1] = operands[-1][:, None]
            dimensions = _dimensions_of(operands)
    if len(given) == 2:
        return xp.dot(*given, out=out)
    with Chain(dimensions, context=context) as chain:
        *steps, (left, right) = chain.order().steps.tolist()
    for first, second in steps:
        operands.append(xp.dot(operands[first], operands[second]))
        operands[first] = operands[second] = None  # lets the partial products go
    product = xp.dot(operands[left], operands[right], out=out)
    if is_row and is_column:
        return product[0, 0]
    return product.ravel() if is_row or is_column else product
