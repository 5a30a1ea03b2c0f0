"""The library's statuses as exceptions, and its log as warnings."""

import sys
import warnings
from typing import Any

import numpy as np
import scipy.sparse.csgraph

from ._abi import Status


class CoppiceError(Exception):
    """A failure that the library reports; `status` is its name, such as "not_symmetric"."""

    status: str = ""


class InputError(CoppiceError, ValueError):
    """Wrong usage, or input that is malformed or not supported."""


class ReadError(CoppiceError, OSError):
    """A file cannot be read."""


class OutOfMemoryError(CoppiceError, MemoryError):
    """The hosts or the GPUs cannot hold the work."""


class NotPositiveDefiniteError(CoppiceError, np.linalg.LinAlgError):
    """After a factorisation, `column` is that of the pivot which is not positive."""

    column: int | None = None


class SingularError(CoppiceError, np.linalg.LinAlgError):
    """b is outside the range of a singular matrix, or the solution would have no right digit."""


class NoConvergenceError(CoppiceError):
    """`result` is what an iteration would have returned, as far as it got; else None."""

    result: Any = None


class CycleError(CoppiceError, ValueError):
    """An arc leads from each vertex of `cycle` to the next, and from the last to the first."""

    cycle: tuple[int, ...] = ()


class NegativeCycleError(CycleError, scipy.sparse.csgraph.NegativeCycleError):  # type: ignore[misc]
    """A cycle of negative weight, which leaves no path the shortest."""


class LibraryNotFoundError(ImportError):
    """The C library is not installed, or does not load."""


class CoppiceWarning(UserWarning):
    """The call went through, but its result or its speed may disappoint."""


_CLASSES: dict[int, type[CoppiceError]] = {
    Status.NOT_POSITIVE_DEFINITE: NotPositiveDefiniteError,
    Status.SINGULAR: SingularError,
    Status.NO_CONVERGENCE: NoConvergenceError,
    Status.CYCLE: CycleError,
    Status.NEGATIVE_CYCLE: NegativeCycleError,
    Status.READ_FAILED: ReadError,
    Status.OUT_OF_MEMORY: OutOfMemoryError,
}


def error_for(status: int, name: str, message: str) -> CoppiceError:
    is_of_input = status // 100 == Status.INVALID_ARGUMENT // 100
    error = _CLASSES.get(status, InputError if is_of_input else CoppiceError)(message)
    error.status = name
    return error


def warn(message: str) -> None:
    """Blame the first caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, CoppiceWarning, stacklevel=level)
