"""The keywords that every reader of a table takes, as the command takes its options."""

from collections.abc import Sequence

from . import _abi as abi
from ._library import c_string

_HEADERS = {
    None: abi.Header.FIND_HEADER,
    True: abi.Header.WITH_HEADER,
    False: abi.Header.WITHOUT_HEADER,
}
_SEPARATORS = {"tab": "\t", "space": " ", "none": "\n"}
_DECIMAL_MARKS = {"point": ".", "comma": ","}


def _mark(given: str | None, names: dict[str, str], role: str) -> bytes:
    if given is None:
        return b"\0"
    mark = c_string(names.get(given, given), role)
    if len(mark) != 1:
        raise ValueError(f"{role} is {given!r}, not one character or one of {', '.join(names)}")
    return mark


def _cell(column: str | int) -> str:
    return '"' + column.replace('"', '""') + '"' if isinstance(column, str) else str(column)


def table_options(
    columns: str | Sequence[str | int] | None,
    header: bool | None,
    separator: str | None,
    decimal: str | None,
    skip: int,
) -> abi.TableOptions:
    if not (header is None or isinstance(header, bool)):
        raise TypeError(f"header is {header!r}, not True, False or None")
    if not (columns is None or isinstance(columns, str)):
        columns = ",".join(map(_cell, columns))
    return abi.TableOptions(
        columns=None if columns is None else c_string(columns, "columns"),
        header=_HEADERS[header],
        separator=_mark(separator, _SEPARATORS, "separator"),
        decimal=_mark(decimal, _DECIMAL_MARKS, "decimal"),
        skip=skip,
    )
