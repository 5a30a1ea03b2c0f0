"""Finding and loading the C library. ctypes releases the interpreter lock for every call."""

import contextlib
import ctypes
import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ._errors import LibraryNotFoundError, error_for
from ._prototypes import PROTOTYPES, STATUS

_SONAME = "libcoppice.so.0"
_ADVICE = """\
This package needs Coppice's C library. To install it, in a clone of Coppice:
    ./quickstart install ~/.local
If it is installed, put its `coppice` command on PATH, or set COPPICE_LIBRARY to its file."""


def _folders() -> Iterator[Path]:
    yield Path(sys.prefix, "lib")
    with contextlib.suppress(OSError, subprocess.CalledProcessError):
        query = ["pkg-config", "--variable=libdir", "coppice"]
        yield Path(subprocess.check_output(query, text=True, stderr=subprocess.DEVNULL).strip())
    if command := shutil.which("coppice"):
        folder = Path(command).resolve().parent
        yield from (folder.parent / "lib", folder.parent / "lib64", folder / ".libs")
    yield from (Path(os.path.expanduser("~/.local/lib")), Path("/usr/local/lib"))


def _candidates() -> Iterator[str]:
    if chosen := os.environ.get("COPPICE_LIBRARY"):
        yield os.path.abspath(chosen)
    else:
        yield _SONAME
        yield from (str(folder / _SONAME) for folder in _folders() if (folder / _SONAME).exists())


@functools.cache
def _load() -> ctypes.CDLL:
    failures = []
    for candidate in _candidates():
        try:
            library = ctypes.CDLL(candidate)
        except OSError as error:
            failures.append(str(error))
            continue
        lacking = [name for name in PROTOTYPES if not hasattr(library, f"coppice_{name}")]
        if not lacking:
            return library
        failures.append(f"{candidate} lacks coppice_{lacking[0]}: it is too old, or not Coppice")
    raise LibraryNotFoundError("\n".join([_ADVICE, "Tried:", *failures]))


def _raise_if_failed(status: Any, _function: Any, _arguments: Any) -> Any:
    if status != 0:
        message = c.last_message().decode(errors="replace")
        raise error_for(status, c.status_name(status).decode(), message)
    return status


def _bind(name: str, result: Any, *arguments: Any) -> Any:
    """A function of the library. One that returns a status raises it, if it is a failure."""
    function = _load()[f"coppice_{name}"]
    function.argtypes = arguments
    function.restype = ctypes.c_int if result is STATUS else result
    if result is STATUS:
        function.errcheck = _raise_if_failed
    return function


class _Functions:
    """The library is loaded by the first call, so the package imports without it."""

    def __getattr__(self, name: str) -> Any:
        if name not in PROTOTYPES:
            raise AttributeError(name)
        setattr(self, name, _bind(name, *PROTOTYPES[name]))
        return getattr(self, name)


c = _Functions()


def c_string(text: str | os.PathLike[str], role: str) -> bytes:
    try:
        encoded = os.fsencode(text)
    except TypeError:
        raise TypeError(f"{role} is {text!r}, not text") from None
    if b"\0" in encoded:
        raise ValueError(f"{role} contains a null character")
    return encoded


def library_version() -> str:
    """The version of the C library in use."""
    return str(c.version().decode())
