"""The Fortran module's constants, types and interfaces say what the installed C headers say."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

INCLUDE = Path(os.environ["COPPICE_PREFIX"]) / "include"
FORTRAN = re.sub(r"&\n\s*", "", (INCLUDE / "coppice/coppice.f90").read_text())
HEADERS = re.sub(
    r"/\*.*?\*/",
    "",
    "".join(path.read_text() for path in INCLUDE.glob("coppice/*.h")),
    flags=re.DOTALL,
)
FC = os.environ.get("FC", "gfortran")

CONSTANTS = re.findall(r"parameter :: (COPPICE_\w+)", FORTRAN)
TYPES = re.findall(r"type, bind\(c\)[^:]*:: (\w+)\n(.*?)end type", FORTRAN, re.DOTALL)
ENUMS = dict(re.findall(r"typedef enum (\w+) \{(.*?)\}", HEADERS, re.DOTALL))
STRUCTS = {
    name: body
    for body, name in re.findall(r"typedef struct \w+ \{(.*?)\} (\w+);", HEADERS, re.DOTALL)
}
FUNCTION_TYPES = [f"type({name})" for name in re.findall(r"typedef \w+ (\w+)\(", HEADERS)]
KINDS = {
    "int": "integer(c_int)",
    "int32_t": "integer(c_int32_t)",
    "int64_t": "integer(c_int64_t)",
    "uint64_t": "integer(c_int64_t)",
    "size_t": "integer(c_size_t)",
    "double": "real(c_double)",
    "char": "character(kind=c_char)",
    **dict.fromkeys(ENUMS, "integer(c_int)"),
}


def in_c(name):
    return re.sub(r"\bc_(?!ptr|funptr)", "coppice_", name)


def fortran_declarations(block):
    """Each name's type and attributes, in order."""
    found = {}
    for head, names in re.findall(r"^\s*(.*?) :: (.*)$", block, re.MULTILINE):
        kind, *attributes = head.split(", ")
        for name in names.split(", "):
            found[re.match(r"\w+", name)[0]] = (
                in_c(kind) if kind.startswith("type") else kind,
                attributes,
            )
    return found


def c_declaration(text):
    """The name, the Fortran type of what is behind any stars, and the number of stars."""
    base, name = re.match(r"(\w+)[\s*]*(\w*)", re.sub(r"\bconst\b", "", text).strip()).groups()
    return name, KINDS.get(base, f"type({base})"), text.count("*")


def output_of(compiler, name, source):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(source)
        subprocess.run([*compiler, name, "-o", "program"], cwd=folder, check=True)
        return subprocess.check_output(["./program"], cwd=folder, text=True).splitlines()


class Mirrors(unittest.TestCase):
    def test_an_enumeration_is_whole_or_absent(self):
        for name, body in ENUMS.items():
            members = set(re.findall(r"COPPICE_\w+", body))
            if members & set(CONSTANTS):
                self.assertEqual(members - set(CONSTANTS), set(), name)

    def test_fields_have_the_same_names_and_types(self):
        self.assertEqual(len(TYPES), FORTRAN.count("type, bind(c)"))
        for name, body in TYPES:
            expected = []
            for text in STRUCTS[in_c(name)].split(";")[:-1]:
                field, kind, stars = c_declaration(text)
                pointer = "type(c_funptr)" if kind in FUNCTION_TYPES else "type(c_ptr)"
                expected.append((field, pointer if stars else kind))
            fields = [(field, kind) for field, (kind, _) in fortran_declarations(body).items()]
            self.assertEqual(fields, expected, name)

    def test_the_compilers_agree_on_values_sizes_and_offsets(self):
        pairs = [(name, name, name) for name in CONSTANTS]
        for number, (name, body) in enumerate(TYPES):
            struct, it = in_c(name), f"v{number}"
            pairs.append((name, f"sizeof({struct})", f"c_sizeof({it})"))
            for field in fortran_declarations(body):
                offset = f"place(c_loc({it}%{field})) - place(c_loc({it}))"
                size = f"sizeof((({struct} *)0)->{field})"
                pairs.append((f"{name}.{field} at", f"offsetof({struct}, {field})", offset))
                pairs.append((f"{name}.{field} takes", size, f"c_sizeof({it}%{field})"))

        c = ["#include <coppice.h>", "#include <stdio.h>", "int main(void) {"]
        c += [f'printf("{label} %ld\\n", (long)({value}));' for label, value, _ in pairs] + ["}"]
        fortran = [FORTRAN[: FORTRAN.index("module coppice_f_functions")]]
        fortran += [f"use coppice_f_{part}" for part in ("constants", "results", "structs")]
        fortran += [f"type({name}), target :: v{number}" for number, (name, _) in enumerate(TYPES)]
        fortran += [f"print '(a, 1x, i0)', '{label}', {value}" for label, _, value in pairs]
        fortran += ["contains", "integer(c_intptr_t) function place(p)", "type(c_ptr) :: p"]
        fortran += ["place = transfer(p, place)", "end function", "end"]

        from_c = output_of(["cc", f"-I{INCLUDE}"], "c.c", "\n".join(c))
        self.assertEqual(len(from_c), len(pairs))
        compiler = [FC, "-ffree-line-length-none"]
        self.assertEqual(output_of(compiler, "f.f90", "\n".join(fortran)), from_c)

    def test_interfaces_match_the_prototypes(self):
        interfaces = re.findall(
            r"^ +(?:(\S+) function|subroutine) (c_\w+)\((.*)\) bind\(c, name='(coppice_\w+)'\)\n"
            r"((?:      .*\n)*)",
            FORTRAN,
            re.MULTILINE,
        )
        self.assertEqual(len(interfaces), FORTRAN.count("name='coppice_"))
        for result, name, arguments, symbol, body in interfaces:
            with self.subTest(symbol):
                self.assertEqual(in_c(name), symbol)
                prototype = re.search(rf"COPPICE_API ([\w\s*]+)\b{symbol}\(([^)]*)\)", HEADERS)
                _, kind, stars = c_declaration(prototype[1])
                self.assertEqual(result or "type(void)", "type(c_ptr)" if stars else kind)
                parameters = [c_declaration(p) for p in prototype[2].split(",") if p != "void"]
                self.assertEqual(arguments, ", ".join(name for name, _, _ in parameters))
                for parameter, kind, stars in parameters:
                    declared, attributes = fortran_declarations(body)[parameter]
                    allowed = [
                        [(kind, True)],
                        [(kind, False), ("type(c_ptr)", True)],
                        [("type(c_ptr)", False)],
                    ][stars]
                    self.assertIn((declared, "value" in attributes), allowed, parameter)


if __name__ == "__main__":
    if shutil.which(FC) is None:
        print(f"skipped: no {FC}")
        sys.exit(77)
    unittest.main()
