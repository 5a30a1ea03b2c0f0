"""A C context with its objects: who may use it, and when they are freed.

The collector runs at any time and on any thread, and differently on each rank, while freeing is a
collective call. So an object is only marked as garbage. One rank frees it as soon as no call is in
progress; several ranks free it in the first call after all have marked it.
"""

import contextlib
import itertools
import threading
from collections.abc import Iterator
from ctypes import c_void_p
from typing import TYPE_CHECKING

from . import _abi as abi
from ._errors import warn
from ._library import c
from ._ranks import CLOSING, Communicator, Terms, check_communicator, conclude, portable

if TYPE_CHECKING:
    from typing import Self


class Handle(c_void_p):
    """A pointer to the library's object of one kind, such as "matrix"; null until it is made."""

    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind = kind

    def free(self) -> None:
        if self.value is not None:
            pointer, self.value = self.value, None
            getattr(c, f"{self.kind}_free")(pointer)

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.free()


class Session:
    """Entering it takes the context for this thread, and may nest."""

    def __init__(self) -> None:
        self.handle = Handle("context")
        self.comm: Communicator | None = None  # our own duplicate, if there are several ranks
        self.rank = 0
        self.ranks = 1
        self.refusal: str | None = None  # why it takes no more calls
        self.callbacks: list[int] = []  # the thread of each that is running
        self._lock = threading.RLock()
        self._depth = 0
        self._serials = itertools.count(1)
        self._owned: dict[int, list[Handle]] = {}
        self._garbage: set[int] = set()
        self._messages: list[bytes] = []
        self._log = abi.LogFunction(lambda message, _: self._messages.append(message))

    def join(self, comm: Communicator) -> None:
        check_communicator(comm)
        if comm.Get_size() > 1:
            self.comm, self.rank, self.ranks = comm.Dup(), comm.Get_rank(), comm.Get_size()

    def start(self, options: abi.ContextOptions, comm: Communicator | None) -> None:
        options.log = self._log
        if comm is None:
            c.context_create(options, self.handle)
        else:
            # Unlike MPI_Comm, Fortran's handle has one type in every MPI.
            c.context_create_fortran(comm.py2f(), options, self.handle)

    def __enter__(self) -> "Self":
        # Before the lock too: after a fork, a thread that no longer exists may hold it.
        if self.refusal is not None:
            raise ValueError(self.refusal)
        self._lock.acquire()
        if self.refusal is not None:
            self._lock.release()
            raise ValueError(self.refusal)
        self._depth += 1
        return self

    def __exit__(self, *_: object) -> None:
        messages = []
        if self._depth == 1:
            messages, self._messages = self._messages, []
        self._depth -= 1
        self._lock.release()
        self._sweep_if_idle()
        for message in messages:
            warn(message.decode(errors="replace"))

    @contextlib.contextmanager
    def arguments(self, call: str) -> Iterator[Terms]:
        """Collective. What the block raises on one rank is raised on all."""
        terms = Terms(call)
        try:
            yield terms
        except Exception as failure:
            if self.comm is not None:
                terms.failure = portable(failure)
                self._exchange(terms)
            raise
        if self.comm is None:
            terms.all_rows = terms.rows
        else:
            conclude(terms, self._exchange(terms), self.rank)

    def _exchange(self, terms: Terms) -> list[Terms]:
        assert self.comm is not None
        terms.garbage = frozenset(() if self.callbacks else self._garbage)
        everyone: list[Terms] = self.comm.allgather(terms)
        self._free(frozenset.intersection(*(theirs.garbage for theirs in everyone)))
        return everyone

    def _await_ranks(self, call: str) -> None:
        """A rank that makes another call meanwhile gets an error, and may come here later."""
        while self.comm is not None and any(
            theirs.call != call for theirs in self._exchange(Terms(call))
        ):
            pass

    @contextlib.contextmanager
    def calling_back(self) -> Iterator[None]:
        """Collective. The program's own code runs inside a call, so nothing may be freed."""
        self.callbacks.append(threading.get_ident())
        try:
            yield
            self._await_ranks("leave the callback")
        finally:
            self.callbacks.pop()

    def adopt(self, handles: list[Handle]) -> int:
        """Collective. Returns a number for them that is the same on all ranks."""
        serial = next(self._serials)
        self._owned[serial] = handles
        return serial

    def discard(self, serial: int) -> None:
        """Safe in a finaliser: it never waits for another thread or rank."""
        self._garbage.add(serial)
        self._sweep_if_idle()

    def _sweep_if_idle(self) -> None:
        may_sweep = self._garbage and self.ranks == 1 and self.refusal is None
        if may_sweep and self._lock.acquire(blocking=False):
            self._depth += 1
            try:
                while self._depth == 1 and self._garbage:
                    self._free(frozenset(self._garbage))
            finally:
                self._depth -= 1
                self._lock.release()

    def _free(self, serials: frozenset[int]) -> None:
        self._garbage -= serials
        for serial in sorted(serials, reverse=True):
            for handle in reversed(self._owned.pop(serial, [])):
                handle.free()

    def close(self, refusal: str) -> None:
        """Collective. Waits for another thread's call in progress."""
        if threading.get_ident() in self.callbacks:
            raise RuntimeError("a context cannot be closed by a function that it is calling")
        self.refusal = self.refusal or refusal
        with self._lock:
            self._await_ranks(CLOSING)
            self._free(frozenset(self._owned))
            self.handle.free()
            if self.comm is not None:
                self.comm.Free()
                self.comm = None
