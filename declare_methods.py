"""Writes the .pxd of each method from its annotations, so that a method is one file.

docs/architecture.md, "Adding a method", gives the rules. setup.py runs this before it compiles.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

C_TYPES = {"bool": "bint", "int": "int", "float": "double", "cython.longlong": "long long"}
OF_EVERY_METHOD = ("fits", "run", "algorithm_for")  # as routing/method.pxd declares them


def declare_methods(folder: Path) -> None:
    for source in folder.glob("*.py"):
        text = source.read_text("utf-8")
        if "\nimport cython\n" not in text:
            continue  # plain Python
        lines = [f"# Written by the build from {source.name}.", *_declared(ast.parse(text).body)]
        content, pxd = "\n".join(lines) + "\n", source.with_suffix(".pxd")
        if not pxd.exists() or pxd.read_text("utf-8") != content:  # a new date means a new build
            pxd.write_text(content, "utf-8")


def _declared(statements: list[ast.stmt]) -> Iterator[str]:
    for statement in statements:
        match statement:
            case ast.If(test, body) if ast.unparse(test) == "not cython.compiled":
                imports = [line for line in map(ast.unparse, body) if "leastway._core" in line]
                yield from (line.replace(" import ", " cimport ") for line in imports)
            case ast.Assign([ast.Name(name)], ast.Constant(int() | float() as number)):
                yield f"cdef {C_TYPES[type(number).__name__]} {name}"
            case ast.ClassDef(name, bases, _, body):
                yield f"cdef class {name}({', '.join(map(ast.unparse, bases))}):"
                yield from (f"    {line}" for line in [*_declared(body), "pass"])
            case ast.AnnAssign(ast.Name(name), annotation):
                yield f"cdef readonly {_c_type(annotation)} {name}"
            case ast.FunctionDef(name) if not name.startswith("__"):
                yield _signature(statement)


def _signature(function: ast.FunctionDef) -> str:
    arguments = [f"{_c_type(a.annotation)} {a.arg}".strip() for a in function.args.args]
    result = _c_type(function.returns)
    call = f"{result} {function.name}({', '.join(arguments)})"
    if result == "Request":
        return f"cdef {call} noexcept nogil"
    if result not in C_TYPES.values():
        return f"cpdef {call}"
    errors = "except -1" if function.name in OF_EVERY_METHOD else "except? -1"
    return f"cdef {call} {errors} {'with gil' if function.name.startswith('_make_') else 'nogil'}"


def _c_type(annotation: ast.expr | None) -> str:
    name = "" if annotation is None else ast.unparse(annotation)
    return "object" if name == "None" else C_TYPES.get(name, name)
