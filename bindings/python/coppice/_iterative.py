"""Preconditioned conjugate gradients and GMRES."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from . import _abi as abi
from . import _arrays as arrays
from ._arrays import Array
from ._context import Context
from ._errors import NoConvergenceError
from ._library import c
from ._matrix import Matrix, as_matrix, context_of
from ._preconditioner import OwnPreconditioner
from ._solver import Solver
from ._sparse import SparseMatrix
from ._vectors import Columns

Preconditioner: TypeAlias = Solver | Callable[[Array], Array]


@dataclass(frozen=True)
class Iteration:
    """The numbers are the largest of the columns; `residual` is |b - Ax| / |b| in the 2-norm."""

    x: Array
    iterations: int
    residual: float
    backward_error: float


def conjugate_gradients(
    a: Matrix | SparseMatrix,
    b: Array,
    x0: Array | None = None,
    *,
    tolerance: float = 1e-10,
    max_iterations: int | None = None,
    preconditioner: Preconditioner | None = None,
    out: Array | None = None,
    context: Context | None = None,
) -> Iteration:
    """Solve A x = b for a positive definite A, to a relative residual of `tolerance`.

    A is real symmetric, or Hermitian.
    The residual meets the tolerance also with each row divided by its diagonal entry.
    The preconditioner is the diagonal, the factor of a nearby matrix, or a function as for `gmres`.
    That function must be linear, symmetric or Hermitian, and positive definite.
    """
    limits = {"tolerance": tolerance, "max_iterations": max_iterations}
    return _iterate("cg", abi.CgOptions, limits, a, b, x0, preconditioner, out, context)


def gmres(
    a: Matrix | SparseMatrix,
    b: Array,
    x0: Array | None = None,
    *,
    tolerance: float = 1e-10,
    max_iterations: int | None = None,
    restart: int | None = None,
    preconditioner: Preconditioner | None = None,
    out: Array | None = None,
    context: Context | None = None,
) -> Iteration:
    """Solve A x = b for any square A, to a relative residual of `tolerance`.

    The residual meets it also with each row divided by the sum of its magnitudes. A cycle has
    `restart` iterations, 30 by default, and `max_iterations` counts those of all cycles.
    The preconditioner is the diagonal, the factor of a nearby matrix, or a function that takes a
    vector r and returns an approximate solution of A z = r. Both vectors have the rows of `b`,
    and the type of A.
    """
    limits = {"tolerance": tolerance, "max_iterations": max_iterations, "restart": restart}
    return _iterate("gmres", abi.GmresOptions, limits, a, b, x0, preconditioner, out, context)


def _iterate(
    method: str,
    kind_of_options: type[abi.Sized],
    limits: dict[str, float | None],
    a: Matrix | SparseMatrix,
    b: Array,
    x0: Array | None,
    preconditioner: Preconditioner | None,
    out: Array | None,
    context: Context | None,
) -> Iteration:
    factor = preconditioner if isinstance(preconditioner, Solver) else None
    context = context_of(a, factor.context if context is None and factor is not None else context)
    with context._session as session, as_matrix(a, context) as matrix:
        with session.arguments(f"run {method}") as terms:
            matrix._require_open(context)
            chosen = {name: limit for name, limit in limits.items() if limit is not None}
            for name, limit in chosen.items():
                if not limit > 0:
                    raise ValueError(f"{name} is {limit}, and must be positive")
            options = kind_of_options(x_is_guess=x0 is not None, **chosen)
            if factor is not None:
                factor._require_open(context)
                if factor.dtype == matrix.dtype:
                    options.preconditioner = factor._handle
                elif factor.dtype == arrays.REAL:
                    preconditioner = factor.solve
                else:
                    raise TypeError("the preconditioner is complex, so the matrix must be too")
            elif preconditioner is not None and not callable(preconditioner):
                raise TypeError(
                    "the preconditioner must be a coppice.Solver, a coppice.Cholesky or a function"
                )
            guess = None if x0 is None else Columns(x0, "x0", terms, matrix.dtype, b)
            given = Columns(b, "b", terms, matrix.dtype, 0 if x0 is None else x0)
            if guess is not None and guess.shape != given.shape:
                raise ValueError(f"x0 has the shape {guess.shape}, and b {given.shape}")
            x = given.room_for_result(out, given.shape[0])
            terms.require_same(
                matrix=matrix._serial,
                use_of_x0=x0 is not None,
                preconditioner=(factor and factor._serial, callable(preconditioner)),
            )
        given.require_rows(matrix.shape[0])
        result = abi.CgResult()
        if given.count == 0:
            return result.copy_as(Iteration, x=x.array)
        right_side = given.copy_into(
            matrix._vector("y", matrix.shape[0], given.count, matrix.dtype)
        )
        solution = matrix._vector("x", matrix.shape[0], given.count, matrix.dtype)
        if guess is not None:
            guess.copy_into(solution)
        elif given.count > 1:
            c.vector_fill(solution, 0)  # a failure leaves the later columns untouched
        with contextlib.ExitStack() as callbacks:
            if callable(preconditioner):
                own = OwnPreconditioner(
                    preconditioner, session, terms, given.on_device, matrix.dtype
                )
                options.precondition = callbacks.enter_context(own)
            try:
                getattr(c, method)(matrix._handle, right_side, solution, options, result)
            except NoConvergenceError as error:
                error.result = result.copy_as(Iteration, x=x.copy_from(solution, terms.first_row))
                raise
        return result.copy_as(Iteration, x=x.copy_from(solution, terms.first_row))
