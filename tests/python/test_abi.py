"""The package's constants, structs and prototypes are those of the installed headers."""

import ctypes
import enum
import os
import re
import subprocess
from pathlib import Path

import coppice
from coppice import _abi, _prototypes

INCLUDE = Path(os.environ["COPPICE_PREFIX"], "include")
PREFIXES = {
    "Method": "METHOD_",
    "Ordering": "ORDERING_",
    "Precision": "PRECISION_",
    "PathsMethod": "PATHS_",
    "ChainMethod": "CHAIN_",
}
INTEGER, POINTER, REAL, STRUCT = 1, 5, 8, 12  # of __builtin_classify_type


def classes(base):
    found = [kind for kind in vars(_abi).values() if isinstance(kind, type)]
    return [kind for kind in found if issubclass(kind, base) and kind is not _abi.Sized]


def c_name(struct):
    return "coppice" + re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), struct.__name__)


def pointee(kind):
    target = getattr(kind, "_type_", None)
    return target if target in classes(ctypes.Structure) else None


def claims_about(expression, kind):
    kind = ctypes.c_int if kind is _abi.Status else kind
    yield f"sizeof({expression}) == {ctypes.sizeof(kind)}"
    if issubclass(kind, ctypes.Structure):
        category = STRUCT
    elif kind is ctypes.c_double:
        category = REAL
    else:
        category = INTEGER if str(getattr(kind, "_type_", None)) in "cilLqQ" else POINTER
    yield f"__builtin_classify_type({expression}) == {category}"
    if pointee(kind):
        yield f"__builtin_types_compatible_p(__typeof__(*{expression}), {c_name(pointee(kind))})"


def assert_in_c(claims):
    source = "#include <coppice.h>\n" + "".join(f'_Static_assert({c}, "{c}");\n' for c in claims)
    command = [*os.environ.get("CC", "cc").split(), f"-I{INCLUDE}", "-fsyntax-only", "-xc", "-"]
    compiled = subprocess.run(command, input=source, text=True, capture_output=True, check=False)
    assert compiled.returncode == 0, compiled.stderr


def test_constants():
    claims = [f"COPPICE_NONE == {_abi.NONE}", f"(size_t)COPPICE_ANY_STREAM == {_abi.ANY_STREAM}UL"]
    for choices in classes(enum.IntEnum):
        prefix = PREFIXES.get(choices.__name__, "")
        claims += [f"COPPICE_{prefix}{choice.name} == {choice.value}" for choice in choices]
    claims += [f"COPPICE_{kind.name}_BUS == {kind.value}" for kind in coppice.BusKind]
    for part, number in zip(("MAJOR", "MINOR", "PATCH"), coppice.__version__.split(".")):
        claims.append(f"COPPICE_VERSION_{part} == {number}")
    assert_in_c(claims)
    assert coppice.library_version() == coppice.__version__


def test_structs():
    claims = []
    for struct in classes(ctypes.Structure):
        name = c_name(struct)
        claims.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
        for field, kind in struct._fields_:
            claims.append(f"offsetof({name}, {field}) == {getattr(struct, field).offset}")
            claims += claims_about(f"(({name} *)0)->{field}", kind)
    assert len(claims) > 500
    assert_in_c(claims)


def test_prototypes():
    headers = "".join(path.read_text() for path in INCLUDE.glob("coppice/*.h"))
    claims = []
    for name, (result, *arguments) in _prototypes.PROTOTYPES.items():
        returned, listed = re.search(
            rf"COPPICE_API ([^;(]*)\bcoppice_{name}\((.*?)\);", headers, re.DOTALL
        ).groups()
        types = [] if listed == "void" else [re.sub(r"\w+$", "", p) for p in listed.split(",")]
        assert (returned.strip() == "void") == (result is None), name
        assert result is not _abi.Status or returned.strip() == "coppice_status", name
        for theirs, ours in zip([returned, *types], [result, *arguments], strict=True):
            if ours is not None:
                claims += claims_about(f"(({' '.join(theirs.split())})0)", ours)
    assert_in_c(claims)
