"""The constants and structs of the C headers, named as there without the prefix."""

import ctypes
import dataclasses
from ctypes import POINTER, c_char, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint64, c_void_p
from enum import IntEnum
from typing import Any, TypeVar

NONE = -1
ANY_STREAM = 2**64 - 1


class Status(IntEnum):
    OK = 0
    NOT_POSITIVE_DEFINITE = 100
    NO_CONVERGENCE = 102
    CYCLE = 103
    NEGATIVE_CYCLE = 104
    TASK_FAILED = 105
    SINGULAR = 106
    INVALID_ARGUMENT = 200
    READ_FAILED = 201
    OUT_OF_MEMORY = 300


class Memory(IntEnum):
    HOST = 0
    DEVICE = 1


class Scalar(IntEnum):
    REAL = 0
    COMPLEX = 1


class Header(IntEnum):
    FIND_HEADER = 0
    WITH_HEADER = 1
    WITHOUT_HEADER = 2


class Format(IntEnum):
    TRIPLETS = 0
    CSR = 1
    CSC = 2


class Storage(IntEnum):
    GENERAL = 0
    LOWER = 1
    UPPER = 2
    EITHER_TRIANGLE = 3


class Ordering(IntEnum):
    AUTO = 0
    METIS = 1
    AMD = 2
    NATURAL = 3
    GIVEN = 4
    DISSECTION = 5


class Method(IntEnum):
    AUTO = 0
    CHOLESKY = 1
    LDLT = 2
    LU = 3


class Precision(IntEnum):
    AUTO = 0
    DOUBLE = 1
    MIXED = 2


class PathsMethod(IntEnum):
    AUTO = 0
    SINGLE = 1
    GROUPS = 2
    FLOYD_WARSHALL = 3


class ChainMethod(IntEnum):
    AUTO = 0
    TABLE = 1
    POLYGON = 2


def choose(choices: type[IntEnum], name: object, role: str) -> int:
    """The constant that a lower-case name stands for."""
    for choice in choices:
        if isinstance(name, str) and choice.name.lower() == name:
            return choice
    known = ", ".join(repr(choice.name.lower()) for choice in choices)
    raise ValueError(f"{role} is {name!r}, not one of {known}")


def count_or_none(count: int | None, role: str) -> int:
    """In C, zero asks for the default and NONE for zero."""
    if count is not None and count < 0:
        raise ValueError(f"{role} is {count}, and cannot be negative")
    return 0 if count is None else count or NONE


LogFunction = ctypes.CFUNCTYPE(None, c_char_p, c_void_p)
Preconditioner = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p)
_Record = TypeVar("_Record")


def _all(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


def _sized(*fields: tuple[str, Any]) -> list[tuple[str, Any]]:
    return [("size", c_size_t), *fields]


class Sized(ctypes.Structure):
    """A struct that starts with its size."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(ctypes.sizeof(self))
        for name, value in fields.items():
            try:
                setattr(self, name, value)
            except TypeError as error:
                raise TypeError(f"{name} cannot be {value!r}: {error}") from None
            # ctypes would keep the low bits without a word.
            if value and hasattr(type(value), "__index__") and getattr(self, name) != value:
                raise ValueError(f"{name} is {value}, which is out of range")

    def copy_as(self, record: type[_Record], **others: Any) -> _Record:
        """A dataclass whose fields are `others`, and those of the same name here."""
        names = (field.name for field in dataclasses.fields(record))  # type: ignore[arg-type]
        values = {name: getattr(self, name) for name in names if name not in others}
        texts = {name: text.decode() for name, text in values.items() if isinstance(text, bytes)}
        return record(**(values | texts | others))


_PLACE: list[tuple[str, Any]] = [("memory", c_int), ("stream", c_void_p)]
_LOG: list[tuple[str, Any]] = [("log", LogFunction), ("log_data", c_void_p)]


class Sparse(Sized):
    _fields_ = _sized(
        *_all(c_int, "format storage"),
        *_all(c_int64, "rows columns entries first count"),
        *_all(c_void_p, "row_index column_index values"),
        *_all(c_int, "index_bits index_base memory access"),
        ("stream", c_void_p),
        *_all(c_int, "scalar is_hermitian"),
    )


class Dense(Sized):
    _fields_ = _sized(
        *_all(c_int64, "first_row rows columns stride"),
        ("values", c_void_p),
        *_all(c_int, "memory access"),
        ("stream", c_void_p),
        ("scalar", c_int),
    )


class Integers(Sized):
    _fields_ = _sized(*_all(c_int64, "first count"), ("values", c_void_p), ("bits", c_int), *_PLACE)


class ContextOptions(Sized):
    _fields_ = _sized(
        ("scheduler", c_char_p),
        *_all(c_int, "cpu_workers gpus"),
        ("gpu_memory", c_int64),
        *_all(c_int, "reproducible trace host_started_starpu_mpi"),
        *_LOG,
    )


class RankInfo(Sized):
    _fields_ = _sized(
        ("host", c_char * 64),
        ("scheduler", c_char * 48),
        ("gpu_name", c_char * 64),
        *_all(c_int, "cores cpu_workers gpus streams_per_gpu"),
        *_all(c_int64, "gpu_memory cpu_tasks cuda_tasks bytes_sent"),
    )


class MatrixInfo(Sized):
    _fields_ = _sized(
        *_all(c_int64, "first_row rows entries bytes"), *_all(c_int, "kernel strip_height")
    )


class SolverOptions(Sized):
    _fields_ = _sized(
        ("ordering", c_int),
        ("permutation", c_void_p),
        *_all(c_int, "permutation_bits max_refinements tile_size"),
        ("subtree_bytes", c_int64),
        *_all(c_int, "allows_singular method is_quasi_definite projects"),
        ("expected_factorisations", c_int64),
        ("precision", c_int),
    )


class SolverInfo(Sized):
    _fields_ = _sized(
        ("n", c_int64),
        ("ordering", c_int),
        ("factor_entries", c_int64),
        ("factor_flops", c_double),
        *_all(c_int64, "factor_bytes peak_bytes supernodes subtrees tiled_fronts"),
        ("owners", c_int),
        ("imbalance", c_double),
        ("failed_column", c_int64),
        ("backward_error", c_double),
        *_all(c_int, "refinements method"),
        *_all(c_int64, "perturbed_pivots analyses"),
        ("precision", c_int),
    )


class Inertia(Sized):
    _fields_ = _sized(
        *_all(c_int64, "positive negative zero"),
        ("log_determinant", c_double),
        ("determinant_sign", c_int),
        ("determinant_argument", c_double),
    )


class Pivots(Sized):
    _fields_ = _sized(
        *_all(c_double, "log_determinant min_ratio"),
        ("min_column", c_int64),
        ("nearly_singular", c_int),
    )


_ITERATION: list[tuple[str, Any]] = [
    ("tolerance", c_double),
    ("max_iterations", c_int64),
    ("x_is_guess", c_int),
    ("preconditioner", c_void_p),
    ("precondition", Preconditioner),
    ("precondition_data", c_void_p),
]


class CgOptions(Sized):
    _fields_ = _sized(*_ITERATION)


class GmresOptions(Sized):
    _fields_ = _sized(*_ITERATION, ("restart", c_int))


class CgResult(Sized):
    _fields_ = _sized(("iterations", c_int64), *_all(c_double, "residual backward_error"))


class ComponentsOptions(Sized):
    _fields_ = _sized(("weak", c_int))


class ComponentsInfo(Sized):
    _fields_ = _sized(*_all(c_int64, "count largest"))


class ToposortOptions(Sized):
    _fields_ = _sized(("condense", c_int))


class ToposortInfo(Sized):
    _fields_ = _sized(*_all(c_int64, "levels cycle_length"))


class ForestInfo(Sized):
    _fields_ = _sized(*_all(c_int64, "edges trees"), ("weight", c_double))


class ForestEdges(Sized):
    _fields_ = _sized(*_all(POINTER(Integers), "entries from to"), ("weights", POINTER(Dense)))


class PathRows(Sized):
    _fields_ = _sized(
        *_all(c_int64, "first count"), *_all(c_void_p, "distances predecessors"), *_PLACE
    )


class PathsQuery(Sized):
    _fields_ = _sized(
        ("sources", c_void_p),
        ("source_count", c_int64),
        ("targets", c_void_p),
        ("target_count", c_int64),
        ("has_cutoff", c_int),
        ("cutoff", c_double),
        *_all(c_int, "predecessors method"),
        ("work_bytes", c_int64),
        *_all(c_void_p, "receiver progress data"),
    )


class PathsSummary(Sized):
    _fields_ = _sized(
        ("pairs", c_int64), *_all(c_double, "distance_sum distance_max"), ("method", c_int)
    )


class ChainOptions(Sized):
    _fields_ = _sized(*_all(c_int, "method wants_subchains"))


class ChainCost(ctypes.Structure):
    _fields_ = (*_all(c_uint64, "high low"), ("decimal", c_char * 40))


class ChainStep(ctypes.Structure):
    _fields_ = _all(c_int64, "left right")


class Network(Sized):
    _fields_ = _sized(
        *_all(c_int64, "buses branches"),
        ("base_mva", c_double),
        ("kind", c_void_p),
        ("name", POINTER(c_char_p)),
        *_all(c_void_p, "load_kw load_kvar generation_kw generation_kvar shunt_kw shunt_kvar"),
        *_all(c_void_p, "voltage_pu angle_degrees base_kv lowest_pu highest_pu"),
        *_all(c_void_p, "from to r_pu x_pu charging_pu tap shift_degrees rating_kva is_open"),
        ("generators", c_int64),
        *_all(c_void_p, "generator_bus generator_lowest_kvar generator_highest_kvar"),
        *_all(c_void_p, "generator_part_kvar generator_is_off"),
    )


class TableOptions(Sized):
    _fields_ = _sized(
        ("columns", c_char_p),
        ("header", c_int),
        *_all(c_char, "separator decimal"),
        ("skip", c_int64),
    )


class FileInfo(Sized):
    _fields_ = _sized(
        *_all(c_char, "separator decimal"),
        *_all(c_int64, "header_line titles"),
        *_all(c_char * 256, "used unused"),
        ("unused_vectors", c_int64),
    )


class NetworkReadOptions(Sized):
    _fields_ = _sized(
        ("base_kv", c_double),
        ("slack", c_char_p),
        *_LOG,
        ("table", POINTER(TableOptions)),
        ("info", c_void_p),
    )


class LoadflowOptions(Sized):
    _fields_ = _sized(
        ("tolerance_pu", c_double), ("most_iterations", c_int), ("ignores_reactive_limits", c_int64)
    )


class LoadflowInfo(Sized):
    _fields_ = _sized(
        *_all(c_int64, "buses branches unsupplied levels loops voltage_buses scenarios converged"),
        ("generators", c_int64),
    )


class LoadTable(ctypes.Structure):
    _fields_ = (*_all(c_void_p, "values buses"), ("columns", c_int64))


class Scenarios(Sized):
    _fields_ = _sized(
        ("count", c_int64),
        *_all(LoadTable, "kw kvar"),
        *_all(c_void_p, "scale slack_pu start"),
        *_PLACE,
    )


class FlowSummary(ctypes.Structure):
    _fields_ = (
        *_all(c_int, "status iterations lowest_bus highest_bus buses_outside branches_overloaded"),
        *_all(c_double, "lowest_pu highest_pu loss_kw loading_percent supply_kw supply_kvar"),
    )


class Extremes(ctypes.Structure):
    _fields_ = (*_all(c_double, "lowest highest"), ("outside", c_int64))


class Flows(Sized):
    _fields_ = _sized(
        *_all(c_void_p, "voltage_pu current_pu loss_kw"),
        *_PLACE,
        *_all(c_void_p, "summaries bus_extremes branch_extremes"),
        ("adds_to_extremes", c_int),
        *_all(c_void_p, "generator_kvar generator_at_limit"),
    )
