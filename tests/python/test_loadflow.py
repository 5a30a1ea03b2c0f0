"""Load flows, checked by the balance of power at every bus."""

import dataclasses

import coppice
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

NETWORK = coppice.Network.generate("feeder:30", seed=4)
LINE = coppice.Network(buses=2, base_mva=1, from_bus=[0], to_bus=[1], r_pu=0.1, x_pu=0)


def branch_currents(voltages):
    drops = voltages[..., NETWORK.from_bus] - voltages[..., NETWORK.to_bus]
    return drops / (NETWORK.r_pu + 1j * NETWORK.x_pu)


def assert_balance(flows, kva):
    incidence = np.eye(NETWORK.buses)[NETWORK.to_bus] - np.eye(NETWORK.buses)[NETWORK.from_bus]
    currents, base_kva = branch_currents(flows.voltage_pu), 1000 * NETWORK.base_mva
    drawn = base_kva * flows.voltage_pu * (currents @ incidence).conj()
    assert drawn.shape == kva.shape
    assert_allclose(drawn[..., 1:], kva[..., 1:], atol=1e-5 * np.abs(kva).max())
    assert_allclose(flows.current_pu, np.abs(currents), rtol=1e-5)
    assert_allclose(flows.loss_kw, base_kva * NETWORK.r_pu * np.abs(currents) ** 2, rtol=1e-5)
    assert_allclose(flows.summaries["loss_kw"], flows.loss_kw.sum(axis=-1))
    assert_array_equal(flows.summaries["lowest_bus"], np.abs(flows.voltage_pu).argmin(axis=-1))


def test_scenarios():
    flow, kva = coppice.LoadFlow(NETWORK), NETWORK.load_kw + 1j * NETWORK.load_kvar
    plain = flow.solve()
    assert_balance(plain, kva)
    assert (
        flow.solve(start=plain.voltage_pu).summaries["iterations"] < plain.summaries["iterations"]
    )
    table = kva * np.random.default_rng(1).uniform(0.2, 1, (7, NETWORK.buses))
    flows = flow.solve(kw=table.real, kvar=table.imag, slack_pu=1.02, extremes=True)
    assert_balance(flows, table)
    assert_allclose(flows.voltage_pu[:, 0], 1.02)
    assert_allclose(flows.bus_extremes["lowest"], np.abs(flows.voltage_pu).min(axis=0))
    assert_allclose(flows.branch_extremes["highest"], flows.current_pu.max(axis=0))
    table = np.outer([0.5, 1], kva)
    table[:, [9, 3]] = [5 + 1j, 7 + 2j]
    assert_balance(flow.solve(kw=[5, 7], kvar=[1, 2], buses=[9, 3], scale=[0.5, 1]), table)
    assert flow.solve(scale=[]).voltage_pu.shape == (0, NETWORK.buses)
    assert flow.solve(voltages=False, branches=False).voltage_pu is None
    assert_array_equal(flow.tree()[0][NETWORK.to_bus], NETWORK.from_bus)


def test_a_failed_scenario_leaves_the_others():
    with pytest.raises(coppice.NoConvergenceError, match="1 of 2") as caught:
        coppice.LoadFlow(LINE).solve(kw=[[0, 9000], [0, 900]])
    assert_allclose(caught.value.result.voltage_pu[:, 1].real, [np.nan, 0.9], rtol=1e-7)


def test_reactive_limits(tmp_path):
    path = tmp_path / "weak.m"
    path.write_text(
        "mpc.baseMVA = 1; mpc.branch = [1 2 0.05 0.05 0 0 0 0 0 0 1];\n"
        "mpc.bus = [1 3 0 0 0 0 1 1 0 11 1 1.1 0.9; 2 2 0.9 0.5 0 0 1 1 0 11 1 1.1 0.9];\n"
        "mpc.gen = [1 0 0 0 0 1 1 1; 2 0 0 0.05 -0.05 1 1 1];\n"
    )
    network = coppice.Network.read(path)
    flows = coppice.LoadFlow(network).solve(scale=[1, 0, -1])
    assert_allclose(abs(flows.voltage_pu[:2, 1]), [0.92688, 1], atol=1e-5)
    assert_allclose(flows.generator_kvar[:, 1], [50, 0, -50], atol=1e-6)
    assert_array_equal(flows.generator_at_limit, [[0, 1], [0, 0], [0, -1]])
    ignored = coppice.LoadFlow(network, ignores_reactive_limits=True).solve()
    raised = coppice.LoadFlow(dataclasses.replace(network, generator_highest_kvar=np.inf)).solve()
    assert_allclose(abs(ignored.voltage_pu), 1)
    assert_allclose(ignored.generator_kvar, raised.generator_kvar)


def test_a_table_of_branches(tmp_path):
    path = tmp_path / "feeder.csv"
    path.write_text("from,to,r_ohm,x_ohm,p_kw,q_kvar,colour\nA,Müller,10,0,900,0,red\n", "utf-8")
    with pytest.warns(coppice.CoppiceWarning, match="colour"):
        network = coppice.Network.read(path, base_kv=10)
    assert network.names == ["A", "Müller"]
    assert_allclose(coppice.LoadFlow(network).solve().voltage_pu, [1, 0.9], rtol=1e-7)
    assert coppice.LoadFlow(dataclasses.replace(network, is_open=True)).unsupplied == 1
    with pytest.raises(ValueError, match="load of bus Müller is nan"):
        coppice.LoadFlow(dataclasses.replace(network, load_kw=[0, np.nan]))


def test_a_table_with_options(tmp_path):
    path = tmp_path / "feeder.txt"
    path.write_text("A:B:1.800:0:10:0\n")
    layout = {"base_kv": 10, "header": False, "separator": ":", "columns": [1, 2, 5, 6, 3, 4]}
    assert coppice.Network.read(path, decimal="comma", **layout).load_kw[1] == 1800
    assert coppice.Network.read(path, decimal=".", **layout).load_kw[1] == 1.8
    path.write_text("von\tnach\tR, gesamt\tX\tP\tQ\nA\tB\t10\t0\t900\t0\n")
    for columns in (["von", "nach", "R, gesamt", "X", 5, "Q"], "von,nach,3,X,P,Q"):
        network = coppice.Network.read(path, base_kv=10, separator="tab", columns=columns)
        assert_allclose(coppice.LoadFlow(network).solve().voltage_pu, [1, 0.9], rtol=1e-7)


def changed(**fields):
    return coppice.LoadFlow(dataclasses.replace(LINE, **fields))


@pytest.mark.parametrize(
    "call,error,cause",
    [
        (lambda: coppice.Network.read("/no/such/case.m"), OSError, "case.m"),
        (lambda: coppice.Network.read("a\0b"), ValueError, "null character"),
        (lambda: coppice.Network.read("n.csv", header=0), TypeError, "not True, False or None"),
        (lambda: coppice.Network.read("n.csv", decimal="dot"), ValueError, "point, comma"),
        (lambda: coppice.Network.generate("feeder:x"), ValueError, "feeder"),
        (lambda: coppice.LoadFlow("case.m"), TypeError, "not a coppice.Network"),
        (lambda: changed(load_kw=[1]), ValueError, "load_kw has 1 elements, not 2"),
        (lambda: changed(names=["A"]), ValueError, "names has 1"),
        (lambda: changed(to_bus=[2]), ValueError, "the buses are 0 to 1"),
        (lambda: changed(to_bus=[2**32 + 1]), ValueError, "out of range"),
        (lambda: changed(generator_highest_kvar=5), ValueError, "needs generator_bus"),
        (lambda: changed(r_pu=None), ValueError, "r_pu"),
        (lambda: changed(kind=coppice.BusKind.LOAD), ValueError, "no slack"),
        (lambda: changed().solve(kw=[1, 2, 3]), ValueError, "kw has the shape"),
        (lambda: changed().solve(kw=[[1, 2]], scale=[1, 2]), ValueError, "numbers of scenarios"),
        (lambda: changed().solve(kw=[1], buses=[5]), ValueError, "for bus 5"),
    ],
)
def test_bad_input(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
