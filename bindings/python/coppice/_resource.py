"""What the Python objects that own objects of the library have in common."""

import contextlib
import weakref
from collections.abc import Iterator
from typing import TYPE_CHECKING, NoReturn

from ._arrays import COMPLEX, Scalar
from ._context import Context
from ._library import c
from ._ranks import Terms
from ._session import Handle

if TYPE_CHECKING:
    from typing import Self


class Resource:
    """Freed by `close`, a `with` block, the collector or its context's end, whichever is first."""

    def __init__(self, context: Context, kind: str) -> None:
        """The caller is in the session, and the ranks have agreed to make this object."""
        self.context = context
        self._session = context._session
        self._handle = Handle(kind)
        self._handles = [self._handle]
        self._vectors: dict[tuple[str, int], tuple[Handle, tuple[int, int]]] = {}
        self._serial = self._session.adopt(self._handles)
        self._discard = weakref.finalize(self, self._session.discard, self._serial)
        self._discard.atexit = False

    def _attach(self, kind: str) -> Handle:
        """A place for an object that is freed before this one."""
        self._handles.append(Handle(kind))
        return self._handles[-1]

    def _vector(self, role: str, rows: int, columns: int, dtype: Scalar) -> Handle:
        """A vector of the library, which is kept for the next call of the same shape.

        A call from within a callback gets its own, since the outer call still uses the others.
        `dtype` is the same in all calls.
        """
        key = role, len(self._session.callbacks)
        vector, shape = self._vectors.get(key) or (self._attach("vector"), None)
        self._vectors[key] = vector, (rows, columns)
        if shape != (rows, columns) or not vector:
            vector.free()
            create = c.vector_create_complex if dtype == COMPLEX else c.vector_create
            create(self._session.handle, rows, columns, vector)
        return vector

    def _require_open(self, context: Context) -> None:
        if not self._discard.alive:
            raise ValueError(f"the {type(self).__name__} is closed")
        if context is not self.context:
            raise ValueError(f"the {type(self).__name__} belongs to another context")

    @contextlib.contextmanager
    def _arguments(self, call: str) -> Iterator[Terms]:
        with self._session.arguments(f"{call} (object {self._serial})") as terms:
            self._require_open(self.context)
            yield terms

    def _begin(self, call: str) -> None:
        """Start a collective call that has no argument to check."""
        with self._arguments(call):
            pass

    def close(self) -> None:
        """Free it; with several ranks, in the first call after all have closed it."""
        self._discard()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")
