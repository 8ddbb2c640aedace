"""Between the fields of a web form and the raw text of an answer."""

from grader.marking.reading.text import is_blank, split_outside_brackets


def join_answer(kind_name: str, values: list[str]) -> str:
    """The raw text for what a form sent under one part's id.

    >>> join_answer("distribution", ["0,2", "0,8"]), join_answer("set", ["A", "B"])
    ('0,2; 0,8', 'A, B')
    """
    if len(values) == 1:
        return values[0]
    if all(map(is_blank, values)):
        return ""
    return (", " if kind_name == "set" else "; ").join(values)


def split_answer(kind_name: str, text: str) -> list[str]:
    """The values with which to fill a form in again.

    >>> split_answer("distribution", "0,2; 0,8"), split_answer("number", "1,5")
    (['0,2', '0,8'], ['1,5'])
    """
    if not text:
        return []
    if kind_name == "set":  # a name may hold a comma in brackets
        return split_outside_brackets(",", text)
    if kind_name == "distribution":  # a cell may hold a bracket that is not closed
        return [cell.strip() for cell in text.split(";")]
    return [text]
