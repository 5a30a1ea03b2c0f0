"""The open contexts, and what becomes of them at exit, at MPI_Finalize and in a fork."""

import atexit
import functools
import os
import sys
import threading

from ._ranks import mpi
from ._session import Session

_FORKED = (
    "Coppice's workers do not survive a fork: start this process with multiprocessing's "
    '"spawn" or "forkserver" method'
)
_EXITING = "the interpreter is exiting, and Coppice has stopped"

lock = threading.RLock()
_open: list[Session] = []
_refusal: str | None = None


def require_usable() -> None:
    if _refusal is not None:
        raise RuntimeError(_refusal)


def register(session: Session) -> None:
    with lock:
        require_usable()
        _open.append(session)


def close(session: Session, refusal: str = "the context is closed") -> None:
    if session in _open:
        session.close(refusal)
        with lock:
            if session in _open:
                _open.remove(session)


def _close_with_mpi(*_: object) -> None:
    for session in reversed(_open.copy()):
        if session.comm is not None:
            close(session, "the context was closed by MPI.Finalize")


@functools.cache
def watch_mpi() -> None:
    """MPI_Finalize deletes the attributes of MPI_COMM_SELF while MPI still works."""
    mpi().COMM_SELF.Set_attr(mpi().Comm.Create_keyval(delete_fn=_close_with_mpi), True)


@atexit.register
def _close_at_exit() -> None:
    global _refusal
    _refusal = _refusal or _EXITING
    # `python -m mpi4py` aborts the job once a failed rank has exited, so no rank may wait here.
    may_wait_for_ranks = "mpi4py.run" not in sys.modules
    for session in reversed(_open.copy()):
        if session.comm is None or may_wait_for_ranks:
            close(session, _EXITING)


def _disown_after_fork() -> None:
    global _refusal, lock
    lock = threading.RLock()
    for session in _open:
        _refusal = session.refusal = _FORKED
    _open.clear()


os.register_at_fork(after_in_child=_disown_after_fork)
