"""The arguments of a load flow, as arrays with a row for each scenario."""

import numpy as np
from numpy.typing import ArrayLike

from . import _abi as abi
from . import _arrays as arrays
from ._arrays import Array


class Scenarios:
    """An argument without the axis of the scenarios holds for all of them."""

    def __init__(self, given: dict[str, Array | None], at: ArrayLike | None, buses: int) -> None:
        self._at = None if at is None else arrays.host_list(at, np.int32, "buses")
        self._columns = buses if self._at is None else len(self._at)
        widths = {"kw": (self._columns,), "kvar": (self._columns,), "start": (buses,)}
        self._arrays = {
            name: arrays.taken(array, np.complex128 if name == "start" else np.float64, name)
            for name, array in given.items()
            if array is not None
        }
        counts = set()
        for name, array in self._arrays.items():
            shape, row = arrays.shape_of(array), widths.get(name, ())
            if shape != row and shape[1:] != row:
                raise ValueError(f"{name} has the shape {shape}; a scenario's is {row}")
            counts |= set() if shape == row else {shape[0]}
        if len(counts) > 1:
            raise ValueError(f"the arguments have different numbers of scenarios: {sorted(counts)}")
        self.has_axis = bool(counts)
        self.count = counts.pop() if counts else 1
        self.on_device = any(map(arrays.on_device, self._arrays.values()))
        for name, array in self._arrays.items():
            shape = (self.count, *widths.get(name, ()))
            is_short = self.count != 1 and arrays.shape_of(array) != shape
            if is_short or arrays.on_device(array) != self.on_device:
                xp = arrays.namespace(self.on_device)
                short = xp.asarray(arrays.awaited(array))
                self._arrays[name] = xp.ascontiguousarray(xp.broadcast_to(short, shape))

    def describe(self) -> abi.Scenarios:
        addresses = {name: arrays.address(array) for name, array in self._arrays.items()}
        tables = {
            name: abi.LoadTable(addresses.pop(name), arrays.address(self._at), self._columns)
            for name in ("kw", "kvar")
            if name in addresses
        }
        place = arrays.place_of(*self._arrays.values())
        return abi.Scenarios(count=self.count, **tables, **addresses, **place)
