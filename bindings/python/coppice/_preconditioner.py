"""A Python function as the library's preconditioner.

ctypes would print and drop an exception that leaves a callback. So it is kept, the solve is ended
with a status, and the exception is raised again once the library has returned.
"""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from . import _abi as abi
from . import _arrays as arrays
from ._arrays import Array, Scalar
from ._library import c
from ._ranks import Terms
from ._session import Session


class OwnPreconditioner:
    """For one solve, in a `with` block. The function sees the rows that `terms` describes."""

    def __init__(
        self,
        function: Callable[[Array], Array],
        session: Session,
        terms: Terms,
        on_device: bool,
        dtype: Scalar,
    ) -> None:
        self._function = function
        self._session = session
        self._first_row = terms.first_row
        self._shape = (terms.rows,)
        self._on_device = on_device
        self._dtype = dtype
        self._is_in_function = False
        self._handler: Any = None  # the program's, for Ctrl-C
        self._failure: BaseException | None = None

    def __enter__(self) -> Any:
        """The C function."""
        if threading.current_thread() is threading.main_thread():
            self._handler = signal.getsignal(signal.SIGINT)
        if callable(self._handler):
            signal.signal(signal.SIGINT, self._interrupt)
        return abi.Preconditioner(self._precondition)

    def __exit__(self, *_: object) -> None:
        if callable(self._handler):
            signal.signal(signal.SIGINT, self._handler)
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure from failure.__cause__

    @contextlib.contextmanager
    def _keeping_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException as failure:  # noqa: BLE001
            if self._failure is None:
                self._failure = failure

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        """Python handles a Ctrl-C on entering the callback, where no `try` can catch it yet."""
        with contextlib.nullcontext() if self._is_in_function else self._keeping_failure():
            self._handler(number, frame)

    def _apply(self, r: Array) -> Array:
        self._is_in_function = True
        try:
            returned = self._function(r)
        finally:
            self._is_in_function = False
        role = "the preconditioner's result"
        z = arrays.taken(returned, self._dtype, role)
        if arrays.shape_of(z) != self._shape:
            raise ValueError(f"{role} has the shape {arrays.shape_of(z)}, not {self._shape}")
        return z

    def _precondition(self, _data: int | None, r: int, z: int) -> int:
        """A rank that has failed still makes the collective calls."""
        rows = None
        with self._keeping_failure():
            rows = arrays.room_for_columns(None, self._shape, self._on_device, self._dtype)
        self._copy(c.vector_get, r, rows)
        with self._session.calling_back(), self._keeping_failure():
            rows = self._apply(rows) if self._failure is None else None
        self._copy(c.vector_set, z, rows)
        if self._failure is None:
            return abi.Status.OK
        cause = f"the preconditioner of rank {self._session.rank} raised {self._failure!r}"
        c.set_last_message(cause.encode(errors="replace"))
        return abi.Status.TASK_FAILED

    def _copy(self, call: Callable[..., object], vector: int, rows: Array | None) -> None:
        with self._keeping_failure():
            call(vector, arrays.as_dense(rows, self._first_row) if self._failure is None else None)
