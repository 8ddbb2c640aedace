"""Between the fields of a web form and the raw text of an answer."""

from grader.marking.kinds import KINDS
from grader.marking.reading.text import is_blank


def join_answer(kind_name: str, values: list[str]) -> str:
    """The raw text for what a form sent under one part's id.

    >>> join_answer("distribution", ["0,2", "0,8"]), join_answer("set", ["A", "B"])
    ('0,2; 0,8', 'A, B')
    """
    if len(values) == 1:
        return values[0]
    return "" if all(map(is_blank, values)) else KINDS[kind_name].join(values)


def split_answer(kind_name: str, text: str) -> list[str]:
    """The values with which to fill a form in again.

    >>> split_answer("distribution", "0,2; 0,8"), split_answer("number", "1,5")
    (['0,2', '0,8'], ['1,5'])
    """
    return KINDS[kind_name].split(text) if text else []
