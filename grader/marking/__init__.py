"""Reads what a student typed and judges it. Pure functions: no files, clock or randomness.

A `Kind` is one part's way of answering. Every kind is built alike, with
`KINDS[name](options, tolerance, **fields)`, and `Kind.mark` marks an answer on its own:

>>> from quicktions import Fraction
>>> mark = KINDS["probability"]().mark("15,4 %", Fraction(2, 13))
>>> mark.verdict.value, mark.read_as
('correct', '15.4% = 0.154')

`Marking` marks a whole problem and carries errors from part to part. `Kind.could_pass` tells
whether a wrong method could be marked correct, and `rounding_trap` whether a right one could be
taken for it. `AnyOf` and `Satisfying` are keys with several right answers. `join_answer` and
`split_answer` go between a form's fields and raw text.
"""

from grader.marking.fields import Field, Syntax
from grader.marking.forms import join_answer, split_answer
from grader.marking.keys import AnyOf, Satisfying, example
from grader.marking.kind import Kind
from grader.marking.kinds import KINDS
from grader.marking.labels import Labels
from grader.marking.marks import BadPart, Mark, Marker, Unreadable, Verdict
from grader.marking.parts import Marking, Question, rounding_trap
from grader.marking.tolerance import Tolerance

__all__ = [
    "KINDS",
    "AnyOf",
    "BadPart",
    "Field",
    "Kind",
    "Labels",
    "Mark",
    "Marker",
    "Marking",
    "Question",
    "Satisfying",
    "Syntax",
    "Tolerance",
    "Unreadable",
    "Verdict",
    "example",
    "join_answer",
    "rounding_trap",
    "split_answer",
]
