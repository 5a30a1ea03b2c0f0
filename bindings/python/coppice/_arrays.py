"""Host and device arrays, in the types and layouts that the library takes."""

import ctypes
import importlib
from typing import Any, Literal, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import DTypeLike

from . import _abi as abi

# A NumPy array, or a CuPy array if the input was on the device. As input, anything that NumPy
# converts or that has __cuda_array_interface__.
Array: TypeAlias = Any

# The library's two types of value.
Scalar: TypeAlias = np.dtype[Any]
REAL: Scalar = np.dtype(np.float64)
COMPLEX: Scalar = np.dtype(np.complex128)

_KINDS_TAKEN = {"f": "biuf", "c": "biufc", "i": "iu", "u": "biu"}
_KIND_NAMES = {"f": "real numbers", "c": "numbers", "i": "integers", "u": "booleans"}


def on_device(array: object) -> bool:
    return hasattr(array, "__cuda_array_interface__")


def namespace(device: bool) -> Any:
    """The module that makes arrays in that memory."""
    try:
        return importlib.import_module("cupy") if device else np
    except ImportError as error:
        raise ImportError("making or converting an array on the device needs CuPy") from error


def _interface(array: Array) -> dict[str, Any]:
    found: dict[str, Any] = (
        array.__cuda_array_interface__ if on_device(array) else array.__array_interface__
    )
    return found


def _stream_of(array: Array) -> int | None:
    """The interface's 1 and 2 are CUDA's own handles of the two default streams.

    Before version 3, which PyTorch has not taken up, it does not tell the stream.
    """
    stream: int | None = _interface(array).get("stream", abi.ANY_STREAM)
    return stream


def awaited(array: Array) -> Array:
    """For CuPy to read, which waits only for a stream that the array names."""
    if on_device(array) and _stream_of(array) == abi.ANY_STREAM:
        namespace(True).asarray(array).device.synchronize()
    return array


def shape_of(array: Array) -> tuple[int, ...]:
    return tuple(_interface(array)["shape"]) if on_device(array) else np.shape(array)


def dtype_of(array: Array) -> np.dtype[Any]:
    dtype: np.dtype[Any] = np.dtype(_interface(array)["typestr"])
    return dtype


def scalar_for(given: Array) -> Scalar:
    """The type that holds these values, if any does."""
    kind = dtype_of(given if on_device(given) else np.asarray(given)).kind
    return REAL if kind in _KINDS_TAKEN["f"] else COMPLEX


def scalar_of(array: Array | None) -> abi.Scalar:
    return abi.Scalar(array is not None and dtype_of(array) == COMPLEX)


def address(array: Array | None) -> int | None:
    return None if array is None else int(_interface(array)["data"][0])


def _fits(array: Array, dtype: DTypeLike, order: Literal["C", "F"]) -> bool:
    if not on_device(array):
        return bool(array.dtype == dtype and array.flags[order] and array.flags.aligned)
    shape, strides = shape_of(array), _interface(array).get("strides")
    if dtype_of(array) != dtype or strides is None:
        is_thin = sum(length > 1 for length in shape) <= 1
        return dtype_of(array) == dtype and (order == "C" or is_thin)
    expected = np.dtype(dtype).itemsize
    for length, stride in list(zip(shape, strides))[:: 1 if order == "F" else -1]:
        if length > 1 and stride != expected:
            return False
        expected *= length
    return True


def _hides_conjugation(array: Array) -> bool:
    """PyTorch's `conj` only sets a flag, for which the interface has no place."""
    return hasattr(array, "is_conj") and bool(array.is_conj())


def taken(given: Array, dtype: DTypeLike, role: str, order: Literal["C", "F"] = "C") -> Array:
    """The array itself if it has this type and layout, else a copy in the same memory."""
    if scipy.sparse.issparse(given):
        raise TypeError(f"{role} is sparse; pass a dense array")
    given = given.resolve_conj() if _hides_conjugation(given) else given
    device = on_device(given)
    if _interface(given).get("mask") is not None if device else np.ma.is_masked(given):
        raise ValueError(f"{role} has masked elements")
    array = given if device else np.asarray(given)
    if _fits(array, dtype, order):
        return array
    kind = np.dtype(dtype).kind
    if 0 not in shape_of(array) and dtype_of(array).kind not in _KINDS_TAKEN[kind]:
        raise TypeError(f"{role} must hold {_KIND_NAMES[kind]}, not {dtype_of(array)}")
    converted = namespace(device).array(awaited(array), dtype=dtype, order=order)
    if kind in "iu" and not np.can_cast(dtype_of(array), dtype) and (converted != array).any():
        raise ValueError(f"{role} holds an integer that is out of range")
    return converted


def host_list(given: Array, dtype: DTypeLike, role: str) -> Array:
    """A one-dimensional array that the library reads on the host."""
    on_host = namespace(True).asnumpy(awaited(given)) if on_device(given) else given
    array = taken(on_host, dtype, role)
    if array.ndim != 1:
        raise ValueError(f"{role} must have one dimension, not the shape {array.shape}")
    return array


def room_for_columns(
    out: Array | None, shape: tuple[int, ...], device: bool, dtype: Scalar
) -> Array:
    """The caller's array for a result, or a new one."""
    if out is None:
        return namespace(device).empty(shape, dtype, order="F")
    if not (isinstance(out, np.ndarray) or on_device(out)):
        raise TypeError(f"out is a {type(out).__name__}, not an array")
    if _hides_conjugation(out):
        raise ValueError("out is a conjugated view")
    if shape_of(out) != shape or not _fits(out, dtype, "F") or _interface(out)["data"][1]:
        raise ValueError(f"out must be a writable {dtype} array of shape {shape}, in Fortran order")
    return out


def place_of(*arrays: Array | None) -> dict[str, Any]:
    """The `memory` and `stream` of a struct that points to these arrays."""
    present = [array for array in arrays if array is not None]
    if not any(map(on_device, present)):
        return {"memory": abi.Memory.HOST}
    if not all(map(on_device, present)):
        raise ValueError("some of the arrays are on the host, and others on the device")
    streams = set(map(_stream_of, present)) - {None}
    stream = abi.ANY_STREAM if len(streams) > 1 else next(iter(streams), None)
    return {"memory": abi.Memory.DEVICE, "stream": stream}


def as_dense(columns: Array, first_row: int = 0) -> abi.Dense:
    rows, *width = shape_of(columns)
    return abi.Dense(
        first_row=first_row,
        rows=rows,
        columns=width[0] if width else 1,
        values=address(columns),
        scalar=scalar_of(columns),
        **place_of(columns),
    )


def as_integers(array: Array) -> abi.Integers:
    return abi.Integers(
        count=len(array), values=address(array), bits=8 * array.itemsize, **place_of(array)
    )


def copy_from(source: int, count: int, dtype: DTypeLike) -> Array:
    """Of a host array that the library owns."""
    array = np.empty(count, dtype)
    if count > 0:
        ctypes.memmove(array.ctypes.data, source, array.nbytes)
    return array
