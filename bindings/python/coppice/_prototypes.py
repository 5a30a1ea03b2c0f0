"""The C functions that the package calls, without their prefix: result, then arguments."""

from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_uint64, c_void_p
from typing import Any

from . import _abi as abi

STATUS = abi.Status
_HANDLE = _ARRAY = c_void_p
_NEW = POINTER(c_void_p)
_SPARSE = POINTER(abi.Sparse)
_INTEGERS = POINTER(abi.Integers)
_NETWORK = POINTER(abi.Network)

PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "status_name": (c_char_p, c_int),
    "last_message": (c_char_p,),
    "version": (c_char_p,),
    "sparse_free": (None, _SPARSE),
    "context_create": (STATUS, POINTER(abi.ContextOptions), _NEW),
    "context_create_fortran": (STATUS, c_int, POINTER(abi.ContextOptions), _NEW),
    "context_free": (None, _HANDLE),
    "context_info": (STATUS, _HANDLE, POINTER(abi.RankInfo)),
    "write_trace": (STATUS, _HANDLE, c_char_p),
    "vector_create": (STATUS, _HANDLE, c_int64, c_int64, _NEW),
    "vector_free": (None, _HANDLE),
    "vector_fill": (STATUS, _HANDLE, c_double),
    "vector_set": (STATUS, _HANDLE, POINTER(abi.Dense)),
    "vector_get": (STATUS, _HANDLE, POINTER(abi.Dense)),
    "matrix_create": (STATUS, _HANDLE, _SPARSE, _NEW),
    "matrix_free": (None, _HANDLE),
    "matrix_set_values": (STATUS, _HANDLE, _SPARSE),
    "matrix_entries": (c_int64, _HANDLE),
    "matrix_get_info": (STATUS, _HANDLE, POINTER(abi.MatrixInfo)),
    "multiply": (STATUS, c_double, _HANDLE, _HANDLE, c_double, _HANDLE),
    "solver_analyse": (STATUS, _HANDLE, POINTER(abi.SolverOptions), _NEW),
    "solver_free": (None, _HANDLE),
    "solver_factor": (STATUS, _HANDLE, _HANDLE),
    "solver_solve": (STATUS, _HANDLE, _HANDLE, _HANDLE),
    "solver_get_info": (STATUS, _HANDLE, POINTER(abi.SolverInfo)),
    "solver_get_inertia": (STATUS, _HANDLE, POINTER(abi.Inertia)),
    "solver_get_null_space": (STATUS, _HANDLE, _HANDLE),
    "solver_get_pivots": (STATUS, _HANDLE, POINTER(abi.Pivots)),
    "solver_get_permutation": (STATUS, _HANDLE, _ARRAY),
    "cholesky_export": (STATUS, _HANDLE, POINTER(_SPARSE)),
    "cg": (STATUS, _HANDLE, _HANDLE, _HANDLE, POINTER(abi.CgOptions), POINTER(abi.CgResult)),
    "graph_create": (STATUS, _HANDLE, _SPARSE, _NEW),
    "graph_free": (None, _HANDLE),
    "graph_vertices": (c_int64, _HANDLE),
    "graph_arcs": (c_int64, _HANDLE),
    "components_find": (STATUS, _HANDLE, POINTER(abi.ComponentsOptions), _NEW),
    "components_free": (None, _HANDLE),
    "components_get_info": (STATUS, _HANDLE, POINTER(abi.ComponentsInfo)),
    "components_get_labels": (STATUS, _HANDLE, _INTEGERS),
    "components_get_graph": (STATUS, _HANDLE, _INTEGERS, _NEW),
    "toposort_find": (STATUS, _HANDLE, POINTER(abi.ToposortOptions), _NEW),
    "toposort_free": (None, _HANDLE),
    "toposort_get_info": (STATUS, _HANDLE, POINTER(abi.ToposortInfo)),
    "toposort_get_order": (STATUS, _HANDLE, _INTEGERS),
    "toposort_get_levels": (STATUS, _HANDLE, _INTEGERS),
    "toposort_get_cycle": (STATUS, _HANDLE, _INTEGERS),
    "forest_find": (STATUS, _HANDLE, _NEW),
    "forest_free": (None, _HANDLE),
    "forest_get_info": (STATUS, _HANDLE, POINTER(abi.ForestInfo)),
    "forest_get_edges": (STATUS, _HANDLE, POINTER(abi.ForestEdges)),
    "paths_create": (STATUS, _HANDLE, _NEW),
    "paths_free": (None, _HANDLE),
    "paths_cycle_length": (c_int64, _HANDLE),
    "paths_get_cycle": (STATUS, _HANDLE, _INTEGERS),
    "paths_find": (
        STATUS,
        _HANDLE,
        POINTER(abi.PathsQuery),
        POINTER(abi.PathRows),
        POINTER(abi.PathsSummary),
    ),
    "chain_order": (STATUS, _HANDLE, c_int64, _ARRAY, POINTER(abi.ChainOptions), _NEW),
    "chain_free": (None, _HANDLE),
    "chain_get_order": (STATUS, _HANDLE, c_int64, c_int64, POINTER(abi.ChainCost), _ARRAY),
    "chain_parentheses": (STATUS, c_int64, _ARRAY, c_int64, _NEW),
    "read_network": (STATUS, c_char_p, POINTER(abi.NetworkReadOptions), POINTER(_NETWORK)),
    "generate_network": (STATUS, c_char_p, c_uint64, POINTER(_NETWORK)),
    "network_free": (None, _NETWORK),
    "loadflow_create": (STATUS, _HANDLE, _NETWORK, POINTER(abi.LoadflowOptions), _NEW),
    "loadflow_free": (None, _HANDLE),
    "loadflow_get_info": (STATUS, _HANDLE, POINTER(abi.LoadflowInfo)),
    "loadflow_get_tree": (STATUS, _HANDLE, _ARRAY, _ARRAY),
    "loadflow_solve": (STATUS, _HANDLE, POINTER(abi.Scenarios), POINTER(abi.Flows)),
}
