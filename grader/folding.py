"""Text in the form in which people compare it: without case or accents."""

import unicodedata

# Letters that Unicode does not split into a base letter and an accent.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
)


def fold(text: str) -> str:
    """For searching, sorting and comparing names.

    >>> fold("Émile Groß-Łukasz")
    'emile gross-lukasz'
    """
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(c for c in letters if not unicodedata.combining(c)).translate(_PLAIN)
