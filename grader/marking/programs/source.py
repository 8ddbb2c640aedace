"""A student's source code, checked without running it."""

import ast
import re
import warnings
from textwrap import dedent
from types import CodeType

from grader.marking.marks import Unreadable
from grader.sandbox.python.limits import FILE_NAME

CELL = "# %%"  # starts a cell of a notebook, as in the scripts that Jupytext and VS Code write
_CELL_START = re.compile(rf"^(?={CELL})", re.MULTILINE)
_EXPORTED_CELL = re.compile(r"^# In\[[ \d]*\]:$", re.MULTILINE)  # from Jupyter's export as .py
_TIMED = re.compile(r"^([ \t]*)%time +", re.MULTILINE)  # the statement after it still runs
# Not a line that goes on with `% x` or `!= x`.
_MAGIC = re.compile(r"^([ \t]*)(?:%+\w|!(?!=)|\?|[\w.]+\?+$|\w+ *= *[%!]).*", re.MULTILINE)

# Such as for "\d" in a string. They are the student's, and would go to our log.
warnings.filterwarnings("ignore", module=f"{FILE_NAME.removesuffix('.py')}$")


def is_notebook(source: str) -> bool:
    return source.startswith(CELL) or bool(_EXPORTED_CELL.search(source))


def runnable(text: str, function: str) -> str:
    """The code to run, with its lines numbered as in `text`. Raises `Unreadable`."""
    source = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    has_cells = is_notebook(source)
    cells = _CELL_START.split(source) if has_cells else [source]
    kept, names, first_line = [], set[str](), 1
    for cell in cells:
        try:
            cell, code = _compiled(cell, allow_magics=has_cells)
            names.update(code.co_names)
        except SyntaxError as error:
            # A notebook's other cells may be unfinished, or not be Python at all.
            if len(cells) == 1 or re.search(rf"\bdef\s+{function}\b", cell):
                raise Unreadable(_explain(error, first_line)) from None
            cell = CELL + "\n" * cell.count("\n")
        kept.append(cell)
        first_line += cell.count("\n")
    if function not in names:
        raise Unreadable(missing(function))
    return "".join(kept)


def missing(function: str) -> str:
    return f"Your code does not define a function named {function}."


def _compiled(cell: str, allow_magics: bool) -> tuple[str, CodeType]:
    try:
        tree = _without_finally(ast.parse(cell, FILE_NAME))
        return cell, compile(tree, FILE_NAME, "exec", dont_inherit=True)
    except SyntaxError:
        if not allow_magics:
            raise
        return _compiled(_as_python(cell), allow_magics=False)
    except (RecursionError, MemoryError):
        raise SyntaxError("this is nested too deeply") from None
    except ValueError:  # a lone surrogate, or a null character in early releases of Python 3.11
        raise SyntaxError("it holds a character that is not text") from None


def _as_python(cell: str) -> str:
    """Jupyter also takes magics, and a cell that is indented as a whole."""
    heading, newline, code = cell.partition("\n")
    return _MAGIC.sub(r"\1pass", _TIMED.sub(r"\1", heading + newline + dedent(code)))


def _without_finally(tree: ast.Module) -> ast.Module:
    """Python compiles a `finally` block once for each way out, so each nested one doubles the work.

    This check runs outside the sandbox's limits, and finds the same errors with the block moved.
    """
    for node in ast.walk(tree):
        if isinstance(node, ast.Try | ast.TryStar) and node.finalbody:
            node.body += node.finalbody
            node.finalbody = [ast.copy_location(ast.Pass(), node)]
    return tree


def _explain(error: SyntaxError, first_line: int) -> str:
    where = f" on line {error.lineno + first_line - 1}" if error.lineno else ""
    return f"There is a syntax error{where}: {error.msg.rstrip('.')[:200]}."
