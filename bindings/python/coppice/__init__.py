"""Sparse solvers and graph algorithms on CPU cores, GPUs and MPI ranks."""

from . import csgraph, linalg
from ._chain import Chain, ChainOrder, multi_dot
from ._context import Context, RankInfo, default_context
from ._errors import (
    CoppiceError,
    CoppiceWarning,
    CycleError,
    InputError,
    LibraryNotFoundError,
    NegativeCycleError,
    NoConvergenceError,
    NotPositiveDefiniteError,
    OutOfMemoryError,
    ReadError,
    SingularError,
)
from ._files import read_matrix
from ._graph import Components, Forest, Graph, TopologicalOrder
from ._iterative import Iteration, conjugate_gradients, gmres
from ._library import library_version
from ._loadflow import Flows, LoadFlow
from ._matrix import Matrix
from ._network import BusKind, Network
from ._paths import Paths
from ._solver import Cholesky, CholeskyInfo, Inertia, Pivots, Solver, SolverInfo, solve

__version__ = "0.1.0"

__all__ = [
    "BusKind",
    "Chain",
    "ChainOrder",
    "Cholesky",
    "CholeskyInfo",
    "Components",
    "Context",
    "CoppiceError",
    "CoppiceWarning",
    "CycleError",
    "Flows",
    "Forest",
    "Graph",
    "Inertia",
    "InputError",
    "Iteration",
    "LibraryNotFoundError",
    "LoadFlow",
    "Matrix",
    "NegativeCycleError",
    "Network",
    "NoConvergenceError",
    "NotPositiveDefiniteError",
    "OutOfMemoryError",
    "Paths",
    "Pivots",
    "RankInfo",
    "ReadError",
    "SingularError",
    "Solver",
    "SolverInfo",
    "TopologicalOrder",
    "conjugate_gradients",
    "csgraph",
    "default_context",
    "gmres",
    "library_version",
    "linalg",
    "multi_dot",
    "read_matrix",
    "solve",
]
