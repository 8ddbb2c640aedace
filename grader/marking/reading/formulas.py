"""Reads a formula: the grammar of numbers, with a part's symbols and binomial coefficients."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto

from grader.marking.greek import LETTERS
from grader.marking.marks import BadPart, Unreadable
from grader.marking.reading.grammar import WORDS
from grader.marking.reading.placeholders import Placeholders, SymbolicParser
from grader.marking.reading.text import BRACKETS, outline, quote
from grader.marking.reading.working import steps, tidy_symbols
from reference.expressions import Expression, Operation, Symbol


class Choose(Enum):
    """The two places of the sign for a binomial coefficient."""

    BEFORE = auto()  # C(n, k)
    BETWEEN = auto()  # nCk


_NAME = r"\\?([^\W\d_]+)(?:_\((\w+)\)|_?(\d+)|_([^\W_]+))?('*)"
_WORD = r"\\?[^\W\d_]+(?:_\([^()]*\)|_\w*)?'*"
# What letters stand for where no symbol claims them. An x is for times only between two operands.
_UNCLAIMED = {
    "e": "e",
    "π": "π",
    "x": r"(?:(?<=[\w)\]!%'])|(?<=[\w)\]!%'] ))[xX](?= ?[\w(\[√\\.])",
    "choose": r"C(?= ?[\w(\[\\])|c(?= ?\()",
}
_CHOOSE = ("choose", "binom", "comb")


def canonical(name: str) -> str:
    r"""The one spelling of a symbol. Raises `BadPart`.

    >>> canonical(r"\theta_{0}"), canonical("q1"), canonical("n_H")
    ('θ_0', 'q_1', 'n_H')
    """
    match = re.fullmatch(_NAME, tidy_symbols(name))
    if not match or match[1].lower() in {*WORDS, *_CHOOSE} - {"e", "pi"}:
        raise BadPart(f"{name!r} cannot be a symbol; use letters, perhaps with a subscript")
    base, *subscripts, primes = match.groups("")
    subscript = "".join(subscripts)
    return LETTERS.get(base, base) + f"_{subscript}" * bool(subscript) + primes


class Symbols:
    """A part's symbols, by their canonical names.

    >>> Symbols(["p", "θ"]).read("P(D) = p theta")
    Operation(operator='*', operands=(Symbol(name='p'), Symbol(name='θ')))
    """

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        spellings = [spelling for name in self.names for spelling in self._spellings(name)]
        spellings += [(len(word), rf"(?i:\\?{word})", word) for word in self._words()]
        spellings += [(3, r"(?i:ncr)(?= ?\([^(),]*,)", "choose")]
        spellings += [(0, pattern, word) for word, pattern in _UNCLAIMED.items()]
        spellings.sort(key=lambda spelling: -spelling[0])  # the longest first; in a tie, a symbol
        self._pattern = re.compile("|".join(f"({pattern})(?![_'])" for _, pattern, _ in spellings))
        self._meanings = [meaning for _, _, meaning in spellings]

    def read(self, text: str) -> Expression:
        """The last expression. What stands before it is a label or working."""
        if (last := steps(text)[-1]).relation == "∝":
            raise Unreadable("Give the formula itself, not one that is proportional to it.")
        hidden = Placeholders[Symbol | Choose]()
        unknown: dict[str, Unreadable] = {}
        text = _place_choose(self._hide(last.text, hidden, unknown), hidden)
        return _FormulaParser(text, hidden, unknown).parse()

    def _spellings(self, name: str) -> Iterator[tuple[int, str, Symbol | str]]:
        """The length, pattern and meaning of each way to type a symbol."""
        base, _, subscript = name.rstrip("'").partition("_")
        primes = "'" * name.count("'")
        for typed in (base, *(word for word, letter in LETTERS.items() if letter == base)):
            # With n, H and n_H all declared, nH is a product.
            mark = "_" if {base, subscript} <= {*self.names} else "_?"
            below = rf"(?: ?_ ?\( ?{subscript} ?\)|{mark}{subscript})" if subscript else ""
            end = r"(?!\d)" if subscript[-1:].isdigit() else ""
            start = r"\\?" if typed != base else ""
            yield (
                len(typed + subscript + primes),
                start + typed + below + end + primes,
                Symbol(name),
            )

    def _words(self) -> list[str]:
        """With p and i declared, pi is their product. A function stays one."""
        words = {*WORDS, *_CHOOSE} - {"e"}
        return sorted(words - {"pi"} if {"p", "i"} <= {*self.names} else words)

    def _hide(
        self, text: str, hidden: Placeholders[Symbol | Choose], unknown: dict[str, Unreadable]
    ) -> str:
        """Replaces the symbols. Any other word may be one of the words for numbers, so it stays."""
        pieces, start = [], 0
        while word := re.compile(_WORD).search(text, start):
            pieces.append(text[start : word.start()])
            meanings, start = self._split(text, word.start())
            if re.compile(_WORD).match(text, start):
                error = self._unknown(text, word, start)
                if not (word[0].isalpha() and (len(word[0]) > 1 or _is_exponent(text, word))):
                    raise error
                unknown[word[0].lower()], meanings, start = error, [word[0]], word.end()
            shown = (hidden.hide(m, m.name) if isinstance(m, Symbol) else m for m in meanings)
            pieces.append(" ".join(shown))
        return "".join(pieces) + text[start:]

    def _split(self, text: str, start: int) -> tuple[list[Symbol | str], int]:
        """The symbols and words that are run together from here, and where they end."""
        meanings = []
        while match := self._pattern.match(text, start):
            meanings.append(self._meanings[(match.lastindex or 1) - 1])
            start = match.end()
        return meanings, start

    def _unknown(self, text: str, word: re.Match[str], place: int) -> Unreadable:
        rest = re.compile(_WORD).match(text, place) or word
        culprit = word[0] if len(word[0]) > 2 and word[0].isalpha() else rest[0]
        if len(word[0]) == 2 and culprit.isalpha():
            culprit = culprit[0]
        case = " Capitals matter." * (culprit.swapcase() in self.names)
        return Unreadable(f"{quote(culprit)} is not one of the symbols.{case}")


def _is_exponent(text: str, word: re.Match[str]) -> bool:
    return bool(word.start() and re.match(r"[\d.]E[-+]?\d", text[word.start() - 1 :]))


def _place_choose(text: str, hidden: Placeholders[Symbol | Choose]) -> str:
    """Writes C(n, k) as C(n)(k), before its comma can be taken for a decimal mark."""
    text = re.sub(r"\(([^()]+) choose ([^()]+)\)", r"(binom(\1)(\2))", text)
    while sign := re.search(rf"\b(?:{'|'.join(_CHOOSE)})(?![a-z]) ?|(?<=\d)choose ?", text):
        before, after = text[: sign.start()], text[sign.end() :]
        inside = re.sub(r"[(\[]#*[)\]]", lambda pair: "#" * len(pair[0]), outline(after[1:]))
        comma = after[:1] in BRACKETS and re.match(r"[^)\]]*;|[^,)\]]*,", inside)
        if comma:
            after = (
                f"{after[: comma.end()]}{BRACKETS[after[0]]}{after[0]}{after[comma.end() + 1 :]}"
            )
        place = Choose.BEFORE if comma or not sign[0].startswith("choose") else Choose.BETWEEN
        text = f"{before} {hidden.hide(place, 'C')} {after}"
    return text


class _FormulaParser(SymbolicParser[Symbol | Choose]):
    whole = "a formula"

    def __init__(
        self, text: str, hidden: Placeholders[Symbol | Choose], unknown: dict[str, Unreadable]
    ) -> None:
        super().__init__(text, hidden)
        self.unknown = unknown
        self.base = ""  # the token that ended the latest atom

    def atom(self) -> Expression:
        atom, self.base = super().atom(), self.last
        if self.hidden.items.get(self.next) is Choose.BETWEEN:
            self.take()
            return Operation("choose", atom, self.nested(super().atom))
        return atom

    def placeholder(self, item: Symbol | Choose) -> Expression:
        if isinstance(item, Symbol):
            return item
        if item is Choose.BETWEEN:
            raise Unreadable("“C” is not one of the symbols. For n choose k, type C(n, k).")
        return Operation("choose", self.nested(self.atom), self.nested(self.atom))

    def exponent(self) -> Expression:
        """People write e^λt and 2^-nk for a power of the whole product."""
        may_go_on = self.next == "-" or self.base == "e"
        exponent = super().exponent()
        if may_go_on and self.last not in BRACKETS.values() and self.next in self.hidden.items:
            raise Unreadable("It is not clear where the power ends. Type a^(b c) or a^(b) c.")
        return exponent

    def unexpected(self, token: str) -> Unreadable:
        if token in self.unknown and token not in ("log", "or", "and"):  # which say more
            return self.unknown[token]
        return super().unexpected(token)
