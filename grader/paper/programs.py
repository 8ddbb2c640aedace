"""The source code in a student's .py file or notebook."""

import json
from pathlib import PurePath
from typing import IO, Any

from grader.errors import InputError
from grader.marking.programs.source import CELL
from grader.quoting import shorten
from reference.text import decode

SUFFIXES = (".py", ".ipynb")
MAX_MEGABYTES = 10  # a notebook holds its plots


def is_program(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def read_program(name: str, file: IO[bytes]) -> str:
    """A notebook gives its code cells, each under a line that says which cell it was."""
    shown = shorten(PurePath(name).name)
    if not is_program(name):
        raise InputError(f"{shown} is not a .py file or an .ipynb notebook.")
    data = file.read(MAX_MEGABYTES * 10**6 + 1)
    if len(data) > MAX_MEGABYTES * 10**6:
        advice = " Clear its outputs, and save it again." * name.lower().endswith(".ipynb")
        raise InputError(f"{shown} is larger than {MAX_MEGABYTES} MB.{advice}")
    text = decode(data)
    if text is None or "\0" in text[:20]:
        raise InputError(f"{shown} is not text. Save it as UTF-8.")
    if name.lower().endswith(".py"):
        return text.replace("\r\n", "\n")
    try:
        return _code_cells(json.loads(text))
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(f"{shown} is not a Jupyter notebook, or is damaged.") from None


def _code_cells(notebook: Any) -> str:
    cells = (cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    sources = ("".join(cell["source"]).rstrip() for cell in cells)  # a string, or its lines
    text = "\n".join(f"{CELL} cell {n}\n{code}\n" for n, code in enumerate(sources, 1) if code)
    return text.encode().decode()  # JSON can spell half of a character, which nothing can store
