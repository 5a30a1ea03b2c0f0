"""However a program of several ranks ends, it does not hang or crash."""

import os
import subprocess
import sys

import pytest

START = """
import sys, coppice
from mpi4py import MPI
rank = MPI.COMM_WORLD.rank
context = coppice.Context(MPI.COMM_WORLD)
cholesky = coppice.Cholesky([[2 - rank, 1 + rank]], context=context)
"""
FINALIZE = """
MPI.Finalize()
try:
    cholesky.solve([3])
except ValueError as error:
    print(error)
"""
LEAVE_IN_A_BLOCK = """
with context:
    if rank == 1:
        sys.exit(9)
    MPI.COMM_WORLD.Barrier()
"""


@pytest.mark.parametrize(
    "runner,program,status,expected",
    [
        ([], START + FINALIZE, 0, "closed by MPI.Finalize"),
        ([], START + "rank == 1 or cholesky.solve([3])", 1, "rank 1 to close the context"),
        (["-m", "mpi4py"], START + "print(cholesky.solve([3]))", 0, "[1.]"),
        (["-m", "mpi4py"], START + LEAVE_IN_A_BLOCK, 9, ""),
    ],
    ids=["finalize", "one_rank_leaves", "with_the_runner", "the_runner_aborts"],
)
def test_ending(runner, program, status, expected, monkeypatch):
    monkeypatch.setenv("OMPI_MCA_odls_base_sigkill_timeout", "0")  # or a failure takes 2 s
    command = [os.environ["MPIEXEC"], "-n", "2", sys.executable, *runner, "-c", program]
    ended = subprocess.run(command, text=True, capture_output=True, timeout=120, check=False)
    output = ended.stdout + ended.stderr
    assert ended.returncode == status, output
    assert expected in output, output
    assert "Signal" not in output
