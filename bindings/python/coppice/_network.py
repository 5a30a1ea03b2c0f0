"""Electrical networks as plain arrays."""

import ctypes
import dataclasses
import os
from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np

from . import _abi as abi
from . import _arrays as arrays
from ._arrays import Array
from ._errors import warn
from ._library import c, c_string
from ._tables import table_options


class BusKind(IntEnum):
    LOAD = 0
    VOLTAGE = 1
    SLACK = 2


_C_NAMES = {"from_bus": "from", "to_bus": "to"}
_FLAGS = ("is_open", "generator_is_off")
_TYPES = {
    **dict.fromkeys(("kind", "from_bus", "to_bus", "generator_bus"), np.int32),
    **dict.fromkeys(_FLAGS, np.uint8),
}
_BY_BRANCH = (
    *("from_bus", "to_bus", "r_pu", "x_pu"),
    *("charging_pu", "tap", "shift_degrees", "rating_kva", "is_open"),
)


@dataclasses.dataclass(kw_only=True, eq=False)
class Network:
    """The fields of coppice_network, by branch, by bus and by generator; all count from 0.

    A scalar stands for all of them. Without `kind`, bus 0 is the slack.
    """

    buses: int
    base_mva: float
    from_bus: Array
    to_bus: Array
    r_pu: Array
    x_pu: Array
    charging_pu: Array | None = None
    tap: Array | None = None
    shift_degrees: Array | None = None
    rating_kva: Array | None = None
    is_open: Array | None = None
    kind: Array | None = None
    load_kw: Array | None = None
    load_kvar: Array | None = None
    generation_kw: Array | None = None
    generation_kvar: Array | None = None
    shunt_kw: Array | None = None
    shunt_kvar: Array | None = None
    voltage_pu: Array | None = None
    angle_degrees: Array | None = None
    base_kv: Array | None = None
    lowest_pu: Array | None = None
    highest_pu: Array | None = None
    names: Sequence[str] | None = None
    generator_bus: Array | None = None
    generator_lowest_kvar: Array | None = None
    generator_highest_kvar: Array | None = None
    generator_part_kvar: Array | None = None
    generator_is_off: Array | None = None

    @staticmethod
    def read(
        path: str | os.PathLike[str],
        *,
        base_kv: float | None = None,
        slack: str | None = None,
        columns: str | Sequence[str | int] | None = None,
        header: bool | None = None,
        separator: str | None = None,
        decimal: str | None = None,
        skip: int = 0,
    ) -> "Network":
        """A MATPOWER case, or a table of branches, which needs `base_kv`.

        The last five keywords are the command's options for tables, so `columns` count from 1.
        """
        messages: list[bytes] = []
        options = abi.NetworkReadOptions(
            base_kv=base_kv or 0.0,
            slack=None if slack is None else c_string(slack, "slack"),
            log=abi.LogFunction(lambda message, _: messages.append(message)),
            table=ctypes.pointer(table_options(columns, header, separator, decimal, skip)),
        )
        network = _take(c.read_network, c_string(path, "the path"), options)
        for message in messages:
            warn(message.decode(errors="replace"))
        return network

    @staticmethod
    def generate(spec: str, seed: int = 1) -> "Network":
        """A random feeder, for a spec such as "feeder:1000"."""
        if not 0 <= seed < 2**64:
            raise ValueError(f"seed is {seed}, not from 0 to 2^64 - 1")
        return _take(c.generate_network, c_string(spec, "spec"), seed)


_ARRAYS = [
    field.name
    for field in dataclasses.fields(Network)
    if field.name not in ("buses", "base_mva", "names")
]


def _length_of(name: str, network: abi.Network) -> int:
    if name.startswith("generator_"):
        return int(network.generators)
    return int(network.branches if name in _BY_BRANCH else network.buses)


def _take(make: Any, *arguments: Any) -> Network:
    made = ctypes.POINTER(abi.Network)()
    make(*arguments, made)
    try:
        theirs = made.contents
        fields = {}
        for name in _ARRAYS:
            source = getattr(theirs, _C_NAMES.get(name, name))
            count = _length_of(name, theirs)
            if source or (count == 0 and name in _BY_BRANCH):
                fields[name] = arrays.copy_from(source, count, _TYPES.get(name, np.float64))
        fields |= {name: fields[name].astype(bool) for name in _FLAGS if name in fields}
        if theirs.name:
            fields["names"] = [os.fsdecode(name) for name in theirs.name[: theirs.buses]]
        return Network(buses=theirs.buses, base_mva=theirs.base_mva, **fields)
    finally:
        c.network_free(made)


def describe(network: Network | None) -> tuple[abi.Network, list[Array]]:
    """The struct, and the arrays that it points to."""
    if not isinstance(network, Network):
        raise TypeError(f"the network is a {type(network).__name__}, not a coppice.Network")
    branches = len(arrays.host_list(network.from_bus, np.int32, "from_bus"))
    described = abi.Network(buses=network.buses, branches=branches, base_mva=network.base_mva)
    if network.generator_bus is not None:
        listed = arrays.host_list(network.generator_bus, np.int32, "generator_bus")
        described.generators = len(listed)
    kept = []
    for name in _ARRAYS:
        if (given := getattr(network, name)) is not None:
            count = _length_of(name, described)
            if name.startswith("generator_") and network.generator_bus is None:
                raise ValueError(f"{name} needs generator_bus")
            if arrays.shape_of(given) == ():
                given = np.broadcast_to(given, count)
            kept.append(arrays.host_list(given, _TYPES.get(name, np.float64), name))
            if len(kept[-1]) != count:
                raise ValueError(f"{name} has {len(kept[-1])} elements, not {count}")
            setattr(described, _C_NAMES.get(name, name), arrays.address(kept[-1]))
    if network.names is not None:
        if len(network.names) != network.buses:
            raise ValueError(f"names has {len(network.names)} elements, not {network.buses}")
        names = (c_string(name, "a bus's name") for name in network.names)
        described.name = (ctypes.c_char_p * network.buses)(*names)
    return described, kept
