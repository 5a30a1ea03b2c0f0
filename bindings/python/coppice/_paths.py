"""One query for shortest paths, from its arguments to its result."""

import os
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _abi as abi
from . import _arrays as arrays
from ._arrays import Array
from ._library import c
from ._session import Handle


@dataclass(frozen=True)
class Paths:
    """A row for each source that was kept.

    `distances` has a column for each target, and inf where there is no path. `predecessors` has one
    for each vertex, and -1 where there is none. The last three sum up all rows: the pairs of
    distinct vertices that have a path.
    """

    distances: Array
    predecessors: Array | None
    pairs: int
    distance_sum: float
    distance_max: float


class Query:
    def __init__(
        self,
        vertices: int,
        sources: ArrayLike | None,
        targets: ArrayLike | None,
        cutoff: float | None,
        predecessors: bool,
        method: str,
    ) -> None:
        self._vertices = vertices
        self._lists = [
            None if given is None else arrays.host_list(given, np.int64, role)
            for given, role in ((sources, "sources"), (targets, "targets"))
        ]
        self._shape = [vertices if listed is None else len(listed) for listed in self._lists]
        self._query = abi.PathsQuery(
            sources=arrays.address(self._lists[0]),
            source_count=0 if sources is None else self._shape[0],
            targets=arrays.address(self._lists[1]),
            target_count=0 if targets is None else self._shape[1],
            has_cutoff=cutoff is not None,
            cutoff=cutoff or 0.0,
            predecessors=predecessors,
            method=abi.choose(abi.PathsMethod, method, "method"),
        )

    def fingerprint(self) -> object:
        """Rank 0's query decides what is written into every rank's arrays."""
        query = self._query
        sums = [None if listed is None else zlib.crc32(listed) for listed in self._lists]
        return self._shape, sums, query.predecessors, query.has_cutoff, query.cutoff.hex()

    def make_room(self, rows: slice, on_device: bool) -> None:
        if not isinstance(rows, slice) or rows.step not in (None, 1):
            raise ValueError(f"rows is {rows!r}, not a slice of consecutive rows")
        self._kept = range(self._shape[0])[rows]
        count, has_trees = len(self._kept), self._query.predecessors
        # Linux grants more memory than it has, and kills the process that then fills it.
        size = count * (8 * self._shape[1] + 4 * self._vertices * has_trees)
        if not on_device and size > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"):
            raise MemoryError(
                f"{count} x {self._shape[1]} distances need {size / 1e9:.1f} GB, more than the "
                "host has; ask for fewer sources, targets or rows"
            )
        empty = arrays.namespace(on_device).empty
        self._distances = empty((count, self._shape[1]), np.float64)
        self._predecessors = empty((count, self._vertices), np.int32) if has_trees else None

    def answer(self, paths: Handle) -> Paths:
        rows = abi.PathRows(
            first=self._kept.start,
            count=len(self._kept),
            distances=arrays.address(self._distances),
            predecessors=arrays.address(self._predecessors),
            **arrays.place_of(self._distances, self._predecessors),
        )
        summary = abi.PathsSummary()
        c.paths_find(paths, self._query, rows, summary)
        return summary.copy_as(Paths, distances=self._distances, predecessors=self._predecessors)
