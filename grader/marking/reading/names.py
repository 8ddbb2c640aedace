"""Finds a part's names in typed text, whatever their letter case and spacing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from grader.marking.marks import Unreadable
from grader.marking.reading.text import quote, tidy
from reference.truth import as_truth

_PIECE = re.compile(r"[^\W_]+|[^\s_\"]")
_QUOTED = re.compile(r"(?<![\w')])'([^']+)'(?!\w)")
# Cyrillic and Greek capitals that look like Latin ones.
_LATIN = str.maketrans("АВЕКМНОРСТХУΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "ABEKMHOPCTXYABEZHIKMNOPTYX")
_NOTHING = re.compile(
    r"[\[({]*(?:none(?:ofthem|ofthese)?|nothing|(?:the)?(?:empty|null)(?:set)?|set|[∅øφ]"
    r"|no(?:arrows|edges|nodes|parents|variables))?[\])}(]*"
)
_EXCLUDING = {"not", "except", "but", "without", "excluding", "!"}  # "all but: A" is not A
JOINERS = {",", "and", "&"}


class Token(NamedTuple):
    """One of the names, or else a sign or another word, in lower case."""

    name: str = ""
    sign: str = ""
    typed: str = ""


class Names:
    """The names that an answer may use.

    >>> [token.name or token.sign for token in Names(["WetGrass", "X_1"]).scan("wet grass; x₁")]
    ['WetGrass', ';', 'X_1']
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._as_written: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._folded: dict[str, list[str]] = defaultdict(list)
        for name in names:
            pieces = _pieces(name)
            self._as_written[pieces].append(name)
            unhyphenated = _pieces(re.sub(r"(?<=[^\W\d])-(?=\w)", "", name))
            for key in {_fold(pieces), _fold(unhyphenated)}:
                self._folded[key].append(name)
        for word in ("yes", "true", "no", "false"):  # either word will do for the other
            alike = [key for key in self._folded if as_truth(key) is as_truth(word)]
            if alike and word not in self._folded:
                self._folded[word] = self._folded[alike[0]]
        self._numbered = _by_number(self._as_written)
        self._beginnings = {key[:end] for key in self._folded for end in range(1, len(key) + 1)}

    def find(self, text: str) -> str | None:
        """The name that the whole text is, if any."""
        return self._named(_pieces(text))

    def scan(self, text: str) -> list[Token]:
        """Splits text into names and what stands between them, taking the longest name first."""
        pieces, tokens = _pieces(text), list[Token]()
        while pieces:
            length, name = self._longest(pieces)
            typed, pieces = " ".join(pieces[:length]), pieces[length:]
            if name:
                tokens.append(Token(name=name, typed=typed))
            elif typed in self._numbered:
                tokens.append(Token(name=self._numbered[typed], typed=typed))
            elif pieces and self._introduces(typed, pieces[0]):
                continue
            elif letters := self._run_together(typed):
                tokens += [Token(name=letter, typed=letter) for letter in letters]
            else:
                tokens.append(Token(sign=typed.casefold(), typed=typed))
        return tokens

    def _introduces(self, word: str, number: str) -> bool:
        """Whether a word is the "rows" of "rows 2 and 3"."""
        name = self._numbered.get(number)
        return name is not None and word.casefold() == f"{_pieces(name)[0].casefold()}s"

    def _longest(self, pieces: tuple[str, ...]) -> tuple[int, str | None]:
        most = 1
        while most < len(pieces) and _fold(pieces[: most + 1]) in self._beginnings:
            most += 1
        for length in range(most, 1, -1):
            run = pieces[:length]
            # Among A, B and AB, "A B" is two names.
            apart = run not in self._as_written and all(_fold([p]) in self._folded for p in run)
            if not apart and (name := self._named(run)):
                return length, name
        return 1, self._named(pieces[:1])

    def _named(self, pieces: tuple[str, ...]) -> str | None:
        found = (
            self._as_written.get(pieces)
            or self._folded.get(_fold(pieces))
            or self._folded.get(_fold(piece.translate(_LATIN) for piece in pieces))
        )
        if found and len(found) > 1:
            raise Unreadable(f"{quote(' '.join(pieces))} could mean {found[0]} or {found[1]}.")
        return found[0] if found else None

    def _run_together(self, word: str) -> list[str]:
        """The names in "ABC". They must be in their own case, or "bad" would be three of them."""
        found = [self._as_written.get((letter,), []) for letter in word]
        is_word = word.casefold() in ("and", "or", "no", "not", "none", "to")
        if is_word or not word.isalpha() or any(len(names) != 1 for names in found):
            return []
        return [names[0] for names in found]


def _by_number(names: Mapping[tuple[str, ...], list[str]]) -> dict[str, str]:
    """Names such as "row 2" under their numbers, if no two have the same number."""
    numbered = [
        (pieces[1], name)
        for pieces, alike in names.items()
        for name in alike
        if re.fullmatch(r"[^\W\d_]{3,} \d+", name)
    ]
    return dict(numbered) if len(dict(numbered)) == len(numbered) else {}


def without_label(tokens: list[Token]) -> list[Token]:
    """Drops a label such as `Z =` or `Order:`. In `A = B, C`, where A is a name, it is not one."""
    depth = 0
    for index, token in enumerate(tokens[:-1]):
        depth += (token.sign in ("(", "[", "{")) - (token.sign in (")", "]", "}"))
        if depth == 0 and token.sign in (",", ";", "→", "←"):
            break
        if depth == 0 and token.sign in ("=", ":"):
            if index and tokens[index - 1].sign in _EXCLUDING:
                break
            in_words = any(word.sign and not word.sign.isdigit() for word in tokens[:index])
            if in_words or index == 0 or tokens[index + 1].sign in ("{", "(", "[", "∅"):
                return tokens[index + 1 :]
    return tokens


def without_brackets(tokens: list[Token]) -> list[Token]:
    """Drops one pair of brackets around the whole answer."""
    signs = [token.sign for token in tokens]
    if len(signs) < 2 or signs[0] + signs[-1] not in ("{}", "()", "[]"):
        return tokens
    depth = 0
    for sign in signs[:-1]:
        depth += (sign == signs[0]) - (sign == signs[-1])
        if depth == 0:
            return tokens
    return tokens[1:-1]


def says_nothing(tokens: list[Token]) -> bool:
    """Whether the text is a way to write the empty set."""
    text = "".join(token.sign or "?" for token in tokens)
    balanced = sum(map(text.count, "([{")) == sum(map(text.count, ")]}"))
    return bool(text) and text != "set" and balanced and bool(_NOTHING.fullmatch(text))


def listed(tokens: list[Token], separators: set[str]) -> list[str]:
    """The names in a list. Raises `Unreadable` if anything else is in it."""
    for token in tokens:
        if token.sign and token.sign not in separators:
            raise unexpected(token)
    return [token.name for token in tokens if token.name]


def unexpected(token: Token) -> Unreadable:
    if token.sign == "or":
        return Unreadable("This looks like more than one answer.")
    if token.sign in tuple("()[]{}"):
        return Unreadable("The brackets do not pair up, or hold more than one answer.")
    if token.sign.isalnum():
        return Unreadable(f"{quote(token.typed)} is not one of the names.")
    return Unreadable(f"{quote(token.typed)} is out of place.")


def _pieces(text: str) -> tuple[str, ...]:
    if text.isalnum() and text.isascii():
        return (text,)
    # An apostrophe with no partner is a prime: B' is not B.
    text = _QUOTED.sub(r"\1", tidy(text)).removeprefix("'")
    return tuple(_PIECE.findall(text.rstrip(" .;,?") or text))


def _fold(pieces: Iterable[str]) -> str:
    return "".join(pieces).casefold()
