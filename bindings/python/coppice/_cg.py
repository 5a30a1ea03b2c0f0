"""Preconditioned conjugate gradients."""

from dataclasses import dataclass

from . import _abi as abi
from . import _arrays as arrays
from ._arrays import Array
from ._context import Context
from ._errors import NoConvergenceError
from ._library import c
from ._matrix import Matrix, as_matrix, context_of
from ._solver import Solver
from ._sparse import SparseMatrix
from ._vectors import Columns, copy_out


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
    preconditioner: Solver | None = None,
    out: Array | None = None,
    context: Context | None = None,
) -> Iteration:
    """Solve A x = b for a symmetric positive definite A, to a relative residual of `tolerance`.

    The residual meets it also with each row divided by its diagonal entry.
    The preconditioner is the diagonal, or the factor of a nearby matrix.
    """
    if context is None and isinstance(preconditioner, Solver):
        context = preconditioner.context
    context = context_of(a, context)
    with context._session as session, as_matrix(a, context) as matrix:
        with session.arguments("run conjugate gradients") as terms:
            matrix._require_open(context)
            if not tolerance > 0 or (max_iterations is not None and max_iterations < 1):
                raise ValueError("tolerance and max_iterations must be positive")
            options = abi.CgOptions(
                tolerance=tolerance, max_iterations=max_iterations or 0, x_is_guess=x0 is not None
            )
            if preconditioner is not None:
                if not isinstance(preconditioner, Solver):
                    raise TypeError(
                        "the preconditioner must be a coppice.Solver or coppice.Cholesky"
                    )
                preconditioner._require_open(context)
                options.preconditioner = preconditioner._handle
            guess = None if x0 is None else Columns(x0, "x0", terms)
            given = Columns(b, "b", terms)
            if guess is not None and guess.shape != given.shape:
                raise ValueError(f"x0 has the shape {guess.shape}, and b {given.shape}")
            x = arrays.room_for_columns(out, given.shape, given.on_device)
            terms.require_same(
                matrix=matrix._serial,
                use_of_x0=x0 is not None,
                preconditioner=preconditioner and preconditioner._serial,
            )
        given.require_rows(matrix.shape[0])
        result = abi.CgResult()
        if given.count == 0:
            return result.copy_as(Iteration, x=x)
        right_side = given.copy_into(matrix._vector("y", matrix.shape[0], given.count))
        solution = matrix._vector("x", matrix.shape[0], given.count)
        if guess is not None:
            guess.copy_into(solution)
        elif given.count > 1:
            c.vector_fill(solution, 0)  # a failure leaves the later columns untouched
        try:
            c.cg(matrix._handle, right_side, solution, options, result)
        except NoConvergenceError as error:
            error.result = result.copy_as(Iteration, x=copy_out(solution, x, terms.first_row))
            raise
        return result.copy_as(Iteration, x=copy_out(solution, x, terms.first_row))
