"""How a kind declares the fields that it adds to a part of a spec."""

from dataclasses import dataclass
from enum import Enum, auto


class Syntax(Enum):
    """How an author writes a field, and so what the kind receives.

    A text field that is written as a list or a mapping arrives as a list or a dict of such values.
    """

    EXPRESSION = auto()  # its value
    TEXT = auto()  # a string, with its {{ holes }} filled
    MARKDOWN = auto()  # rendered text, which has `.html`, `.inline` and `.plain`
    VERBATIM = auto()  # exactly what was written, such as source code
    # Named expressions that are drawn afresh for each case. The kind receives a function from a
    # `Random` to a dict of values. The key and each mistake are then functions of such a dict,
    # and a mistake gives None for a case to which it does not apply.
    INPUTS = auto()
    # A list of cases, each of which replaces some of the inputs. It arrives as such functions.
    CASES = auto()
    # Named groups, each with its `inputs` (as one case), `edge_cases` and numbers.
    GROUPS = auto()


@dataclass(frozen=True, slots=True)
class Field:
    syntax: Syntax
    required: bool = False
    shown: bool = False  # whether students see it, so that it must not change once it is issued
    help: str = ""  # one line, for the editor
