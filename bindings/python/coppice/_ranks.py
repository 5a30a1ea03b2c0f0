"""What the ranks settle before a collective call, so that none enters the library alone."""

import sys
from dataclasses import dataclass, field
from typing import Any, TypeAlias

# An mpi4py.MPI.Intracomm. The package never imports mpi4py, which would start MPI.
Communicator: TypeAlias = Any

CLOSING = "close the context"


def mpi() -> Any:
    return sys.modules.get("mpi4py.MPI")


def check_communicator(comm: Communicator) -> None:
    if mpi() is None or not isinstance(comm, mpi().Intracomm):
        raise TypeError(f"comm is a {type(comm).__name__}, not an intracommunicator of mpi4py")
    if not mpi().Is_initialized() or mpi().Is_finalized():
        raise ValueError("MPI is not running")
    if comm == mpi().COMM_NULL:
        raise ValueError("comm is the null communicator")


@dataclass
class Terms:
    """One rank's view of a call. The last two fields are known once all have agreed."""

    call: str
    same: dict[str, object] = field(default_factory=dict)
    rows: int = 0
    objects: bool = False  # to a short cut; afterwards, whether any rank does
    failure: Exception | None = None
    garbage: frozenset[int] = frozenset()
    first_row: int = 0
    all_rows: int = 0

    def require_same(self, **values: object) -> None:
        self.same.update(values)


def portable(failure: Exception) -> Exception:
    """The failure as a built-in exception, which every rank can unpickle."""
    for kind in (TypeError, ValueError, MemoryError, ImportError):
        if isinstance(failure, kind):
            return kind(str(failure))
    return RuntimeError(f"{type(failure).__name__}: {failure}")


def conclude(mine: Terms, everyone: list[Terms], rank: int) -> None:
    """Raise on every rank, or on none."""
    for other, theirs in enumerate(everyone):
        if theirs.call != mine.call:
            raise RuntimeError(
                f"rank {rank} wants to {mine.call}, but rank {other} to {theirs.call}"
            )
    for other, theirs in enumerate(everyone):
        if theirs.failure is not None:
            raise type(theirs.failure)(f"on rank {other}: {theirs.failure}")
    for other, theirs in enumerate(everyone):
        for name, value in everyone[0].same.items():
            if theirs.same.get(name) != value:
                raise ValueError(f"ranks 0 and {other} disagree on the {name.replace('_', ' ')}")
    mine.objects = any(theirs.objects for theirs in everyone)
    mine.first_row = sum(theirs.rows for theirs in everyone[:rank])
    mine.all_rows = sum(theirs.rows for theirs in everyone)
