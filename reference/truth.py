"""True, false, yes and no, which mean the same as values and as words."""

_WORDS = {"yes": True, "true": True, "no": False, "false": False}


def as_truth(value: object) -> bool | None:
    """
    >>> as_truth("Yes"), as_truth(False), as_truth("maybe"), as_truth(1)
    (True, False, None, None)
    """
    if isinstance(value, str):
        return _WORDS.get(value.lower())
    return value if isinstance(value, bool) else None
