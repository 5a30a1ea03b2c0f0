"""The cores, GPUs and ranks that a program lends to the library."""

import os
import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING, NoReturn

from . import _abi as abi
from . import _lifetime
from ._library import c, c_string
from ._ranks import Communicator
from ._session import Session

if TYPE_CHECKING:
    from typing import Self


@dataclass(frozen=True)
class RankInfo:
    """What one rank has, and what it has done since the context was made."""

    host: str
    scheduler: str
    cores: int
    cpu_workers: int
    gpus: int
    gpu_name: str
    gpu_memory: int
    cpu_tasks: int
    cuda_tasks: int
    bytes_sent: int


class Context:
    """This process alone, or the ranks of an mpi4py communicator, for which calls are collective.

    `scheduler`, `cpu_workers`, `gpus` and `gpu_memory` (bytes) apply only if no other context is
    open, and StarPU's environment variables take precedence. A context lasts until it is closed or
    the interpreter exits.
    """

    def __init__(
        self,
        comm: Communicator | None = None,
        *,
        scheduler: str | None = None,
        cpu_workers: int | None = None,
        gpus: int | None = None,
        gpu_memory: int | None = None,
        reproducible: bool = False,
        trace: bool = False,
    ) -> None:
        self._session = session = Session()
        _lifetime.register(session)
        try:
            if comm is not None:
                session.join(comm)
                _lifetime.watch_mpi()
            with session:
                with session.arguments("make a context"):
                    options = abi.ContextOptions(
                        scheduler=None if scheduler is None else c_string(scheduler, "scheduler"),
                        cpu_workers=abi.count_or_none(cpu_workers, "cpu_workers"),
                        gpus=abi.count_or_none(gpus, "gpus"),
                        gpu_memory=gpu_memory or 0,
                        reproducible=bool(reproducible),
                        trace=bool(trace),
                    )
                    c.version()  # a rank may lack the library
                session.start(options, comm)
        except Exception:
            if not session.handle:
                self.close()
            raise

    @property
    def rank(self) -> int:
        return self._session.rank

    @property
    def ranks(self) -> int:
        return self._session.ranks

    def info(self) -> list[RankInfo]:
        """An element for each rank."""
        ranks = (abi.RankInfo * self.ranks)(abi.RankInfo())
        with self._session as session:
            with session.arguments("get the context's info"):
                pass
            c.context_info(session.handle, ranks)
        return [rank.copy_as(RankInfo) for rank in ranks]

    def write_trace(self, path: str | os.PathLike[str]) -> None:
        """Rank 0 writes all tasks so far, for Perfetto. The context was made with `trace`."""
        with self._session as session:
            with session.arguments("write the trace"):
                name = c_string(path, "the path")
            c.write_trace(session.handle, name)

    def close(self) -> None:
        """Free the context and all its objects."""
        _lifetime.close(self._session)

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        # The other ranks may not be coming, and waiting for them would hide the exception.
        if failure is None or self.ranks == 1:
            self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Context cannot be copied or pickled")


_default: Context | None = None
_default_lock = threading.Lock()


def default_context() -> Context:
    """The context of this process alone that serves calls which name none."""
    global _default
    _lifetime.require_usable()
    with _default_lock:
        if _default is None or _default._session.refusal is not None:
            _default = Context()
        return _default


def context_for(context: Context | None) -> Context:
    if context is not None and not isinstance(context, Context):
        raise TypeError(f"context is a {type(context).__name__}; pass coppice.Context(comm)")
    return context or default_context()
