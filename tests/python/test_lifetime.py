"""Finding the library, and freeing its objects: in any order, on any thread, at exit."""

import copy
import gc
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import coppice
import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import positive_definite

A = positive_definite(1, 50)
B = A @ np.ones(50)


def run(program, **settings):
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", program]
    environment = os.environ | settings
    return subprocess.run(
        command, env=environment, text=True, capture_output=True, timeout=120, check=False
    )


def held_by(context):
    return len(context._session._owned)


def test_the_library_is_found_by_the_command_or_its_absence_explained():
    program = """if True:
        import coppice, os
        os.environ["COPPICE_LIBRARY"] = "/no/such/library.so"
        try:
            coppice.solve([[1]], [1])
        except ImportError as error:
            print(error)
        del os.environ["COPPICE_LIBRARY"]
        print("version", coppice.library_version())
    """
    commands = os.path.join(os.environ["COPPICE_PREFIX"], "bin")
    ended = run(program, LD_LIBRARY_PATH="", PATH=commands)
    for text in ("quickstart", "/no/such/library.so", f"version {coppice.__version__}"):
        assert text in ended.stdout, ended.stderr


def test_closed_objects_refuse_calls(tmp_path):
    with coppice.Context(trace=True) as context:
        matrix = coppice.Matrix(A, context=context)
        cholesky = coppice.Cholesky(matrix)
        with pytest.raises(ValueError, match="another context"):
            coppice.Cholesky(A).factor(matrix)
        for thing in (context, matrix):
            with pytest.raises(TypeError, match="copied"):
                copy.copy(thing)
        matrix.close()
        matrix.close()
        with pytest.raises(ValueError, match="the Matrix is closed"):
            matrix @ B
        assert_allclose(cholesky.solve(B), 1)
        context.write_trace(tmp_path / "trace.json")
        assert json.loads((tmp_path / "trace.json").read_text())
        (info,) = context.info()
        assert info.cpu_tasks + info.cuda_tasks > 0
    with pytest.raises(ValueError, match="the context is closed"):
        cholesky.solve(B)
    cholesky.close()
    context.close()


def test_a_failed_start_names_the_cause():
    with pytest.raises(ValueError, match="gpus is -1"):
        coppice.Context(gpus=-1)
    with pytest.raises(ValueError, match="nonsense"):
        coppice.Context(scheduler="nonsense")
    with pytest.raises(TypeError, match="mpi4py"):
        coppice.Context(4)


def test_garbage_is_freed_but_not_within_a_call():
    with coppice.Context() as context:
        matrix = coppice.Matrix(A, context=context)
        cycle = [coppice.Cholesky(matrix), coppice.Graph(A, context=context)]
        cycle.append(cycle)
        assert held_by(context) == 3
        with context._session:
            del cycle
            collector = threading.Thread(target=gc.collect)
            collector.start()
            collector.join()
            assert held_by(context) == 3
        assert held_by(context) == 1
        del matrix
        assert held_by(context) == 0


def test_threads_share_objects_and_contexts():
    shared = coppice.Cholesky(A)

    def work(k):
        with coppice.Context() as own:
            return shared.solve(k * B) + coppice.solve(A, k * B, context=own if k % 2 else None)

    with ThreadPoolExecutor(4) as pool:
        for k, x in enumerate(pool.map(work, range(16))):
            assert_allclose(x, 2 * k)


def test_other_threads_run_during_a_call(tmp_path):
    """The library reads a pipe that only a Python thread can fill."""
    path = tmp_path / "pipe"
    os.mkfifo(path)
    with ThreadPoolExecutor(1) as pool:
        network = pool.submit(coppice.Network.read, path, base_kv=10)
        path.write_text("from,to,r_ohm,x_ohm,p_kw,q_kvar\nA,B,1,1,1,1\n")
        assert network.result().buses == 2


def test_exit_with_live_objects_a_busy_thread_and_a_fork():
    ended = run("""if True:
        import atexit, os, sys, threading
        atexit.register(lambda: print(refusal()))
        import coppice

        def refusal():
            try:
                return cholesky.solve([4])
            except ValueError as error:
                return error

        cholesky = coppice.Cholesky([[2]])
        cholesky.cycle = cholesky
        if os.fork() == 0:
            sys.exit(0)
        assert os.wait()[1] == 0
        # Only now: a child forked during a call may inherit a lock of OpenBLAS that is held.
        threading.Thread(target=lambda: [refusal() for _ in range(10**9)], daemon=True).start()
        sys.exit(7)
    """)
    assert (ended.returncode, ended.stderr) == (7, "")
    child, parent = ended.stdout.splitlines()
    assert "spawn" in child and "exiting" in parent
