"""Balanced AC load flow on radial networks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as abi
from . import _arrays as arrays
from ._arrays import Array
from ._context import Context, context_for
from ._errors import NoConvergenceError
from ._library import c
from ._network import Network, describe
from ._resource import Resource
from ._scenarios import Scenarios

_SUMMARY = np.dtype(abi.FlowSummary)
_EXTREMES = np.dtype(abi.Extremes)


@dataclass(frozen=True)
class Flows:
    """All but the extremes have a row for each scenario, if the arguments had.

    `voltage_pu` is complex and by bus; `current_pu` and `loss_kw` are by branch.
    `generator_at_limit` is 1 where a generator's highest kvar holds it back, -1 where its lowest
    does, and otherwise 0; without generators it and `generator_kvar` are None. The summaries and
    extremes are structured host arrays with the fields of coppice_flow_summary and coppice_extremes.
    """

    voltage_pu: Array | None
    current_pu: Array | None
    loss_kw: Array | None
    summaries: Array
    bus_extremes: Array | None
    branch_extremes: Array | None
    generator_kvar: Array | None = None
    generator_at_limit: Array | None = None


class LoadFlow(Resource):
    """A network made ready for any number of load flows, with its switches as they are.

    Rank 0's arguments hold for all ranks, and it gets the results; the others get no scenario.
    """

    def __init__(
        self,
        network: Network | None,
        *,
        tolerance_pu: float = 1e-8,
        most_iterations: int = 100,
        ignores_reactive_limits: bool = False,
        context: Context | None = None,
    ) -> None:
        context = context_for(context)
        with context._session as session:
            with session.arguments("prepare a load flow"):
                if not tolerance_pu > 0 or most_iterations < 1:
                    raise ValueError("tolerance_pu and most_iterations must be positive")
                options = abi.LoadflowOptions(
                    tolerance_pu=tolerance_pu,
                    most_iterations=most_iterations,
                    ignores_reactive_limits=bool(ignores_reactive_limits),
                )
                described, _kept = describe(network) if context.rank == 0 else (None, [])
            super().__init__(context, "loadflow")
            c.loadflow_create(session.handle, described, options, self._handle)
            info = abi.LoadflowInfo()
            c.loadflow_get_info(self._handle, info)
        self.buses: int = info.buses
        self.branches: int = info.branches
        self.generators: int = info.generators
        self.unsupplied: int = info.unsupplied
        self.loops: int = info.loops

    def tree(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """For each bus, the one that feeds it and the branches to its slack; -1 without one."""
        parents, levels = np.empty((2, self.buses if self.context.rank == 0 else 0), np.int32)
        with self._session:
            self._begin("get the tree")
            c.loadflow_get_tree(self._handle, arrays.address(parents), arrays.address(levels))
        return parents, levels

    def solve(
        self,
        *,
        kw: Array | None = None,
        kvar: Array | None = None,
        buses: ArrayLike | None = None,
        scale: Array | None = None,
        slack_pu: Array | None = None,
        start: Array | None = None,
        voltages: bool = True,
        branches: bool = True,
        extremes: bool = False,
    ) -> Flows:
        """One state of the network, or a scenario for each row of the arguments.

        `kw` and `kvar` replace the loads of `buses`, by default all; `scale` multiplies the other
        loads; `start` has complex voltages. The last three choose the results. If some scenario
        fails, the NoConvergenceError has them all, with NaN for that one.
        """
        given = {"kw": kw, "kvar": kvar, "scale": scale, "slack_pu": slack_pu, "start": start}
        with self._session:
            with self._arguments("solve a load flow"):
                if self.context.rank != 0:
                    given, buses, extremes = {"scale": []}, None, False
                scenarios = Scenarios(given, buses, self.buses)
                described = scenarios.describe()
                flows = self._make_room(scenarios, voltages, branches, extremes)
                results = abi.Flows(
                    **{name: arrays.address(array) for name, array in vars(flows).items()},
                    **arrays.place_of(flows.voltage_pu, flows.current_pu, flows.generator_kvar),
                )
            try:
                c.loadflow_solve(self._handle, described, results)
            except NoConvergenceError as error:
                error.result = flows
                raise
        return flows

    def _make_room(self, given: Scenarios, voltages: bool, branches: bool, extremes: bool) -> Flows:
        empty = arrays.namespace(given.on_device).empty
        rows = (given.count,) if given.has_axis else ()
        return Flows(
            empty((*rows, self.buses), np.complex128) if voltages else None,
            empty((*rows, self.branches), np.float64) if branches else None,
            empty((*rows, self.branches), np.float64) if branches else None,
            np.empty(rows, _SUMMARY),
            np.empty(self.buses, _EXTREMES) if extremes else None,
            np.empty(self.branches, _EXTREMES) if extremes else None,
            empty((*rows, self.generators), np.float64) if self.generators else None,
            empty((*rows, self.generators), np.int32) if self.generators else None,
        )
