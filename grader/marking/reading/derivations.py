"""Reads a derivation: steps made of terms such as P(B | A), sums over variables, and arithmetic."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from grader.marking.marks import Unreadable
from grader.marking.reading import working
from grader.marking.reading.placeholders import Placeholders, SymbolicParser
from grader.marking.reading.terms import Terms
from grader.marking.reading.text import BRACKETS, quote, unwrap
from reference.derivations import NORMALISE, Model
from reference.expressions import Event, Expression, Operation, Summation, Term, Variable

MAX_SUMS = 20  # in one step; a sum over two variables counts as two

Over = tuple[Variable, ...]

_TERM = r"(?i:\\?(?:prob|pr|p)) ?(?=[(\[{])"
_SUM = r"(?i:\\?(?:sum|sigma))|[Σ∑]"
_ALPHA = r"(?i:α|\\?alpha) ?[*·]?"
_SUM_OVER_LETTER = rf"(?:{_SUM}) ?_?\(?([a-z])\b(?!')"
_UNBRACKETED = r"[^\W_]\w*(?:_\(\w+\))?'*"
_NEGATIONS = [
    (r"\\(?:bar|overline) ?(?:\{\s*((?:[^{}]|\{[^{}]*\})*)\}|(?= ?[^\W\d_]))", r"¬\1"),
    (r"(?<=\))~(?=\\?[Pp]r?[(\\])", " "),  # between two terms, it is TeX's space
    (r"\bnot(?=[A-Z]\b)", "¬"),
    (r"\\sim(?![a-z])|[∼˜]", "¬"),
    (r"\\complement|∁", "c"),
    (r"(?<![^\W_])([^\W\d_])[\u0304\u0305](?![^\W\d_])", r"¬\1"),
]


class Step(NamedTuple):
    line: int
    relation: str  # to the step before; empty where a new chain of steps begins
    typed: Expression
    follows_proportional: bool  # whether there is a ∝ anywhere before it

    @property
    def meaning(self) -> Expression:
        return Operation(NORMALISE, self.typed) if self.follows_proportional else self.typed


def read_derivation(text: str, model: Model) -> tuple[Step, ...]:
    """The steps, without labels such as `posterior =`. Raises `Unreadable`."""
    text = unicodedata.normalize("NFD", text)
    for pattern, plain in _NEGATIONS:
        text = re.sub(pattern, plain, text)
    typed, terms = working.steps(unicodedata.normalize("NFC", text)), Terms(model, text)
    found: list[Step] = []
    is_proportional = False
    for step in typed:
        is_proportional |= step.relation == working.PROPORTIONAL
        if step is typed[-1] or not _is_label(step):
            with _on_line(step.line if typed[-1].line > typed[0].line else None):
                expression = _expression(step.text, terms)
            found.append(Step(step.line, step.relation, expression, is_proportional))
    return tuple(found)


def _is_label(step: working.Step) -> bool:
    return not step.relation and bool(re.fullmatch(r"[^\W\d_]{2,}[\w ]*", step.text))


@contextmanager
def _on_line(line: int | None) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise Unreadable(f"Line {line}: {error}" if line else str(error)) from None


def _expression(text: str, terms: Terms) -> Expression:
    text = _without_indices(unwrap(text), terms)
    alpha = re.match(_ALPHA, text)
    hidden = Placeholders[Term | Over]()
    text = _hide(text[alpha.end() :] if alpha else text, terms, hidden)
    if re.search(_ALPHA, text):
        raise Unreadable("α can only begin an expression. For “proportional to”, type ∝ or propto.")
    expression = _DerivationParser(text, hidden, terms).parse()
    return Operation(NORMALISE, expression) if alpha else expression


def _without_indices(text: str, terms: Terms) -> str:
    """Writes sum_i P(H_i), sum_i P(H = h_i) and sum_x P(H = x) as sum_H P(H)."""
    for sum_ in reversed(list(re.finditer(_SUM_OVER_LETTER, text))[:MAX_SUMS]):
        index, before, after = sum_[1], text[: sum_.start(1)], text[sum_.end(1) :]
        use = rf"\b([^\W\d_]+)(?: ?= ?(?:[^\W\d_]_)?|_)(?:{index}|\({index}\))(?![\w'])"
        names = {terms.names.find(name) for name in re.findall(use, after)}
        if len(names) != 1 or None in names or terms.is_variable(index):
            continue
        name = str(names.pop())
        if not re.search(rf"(?i)\b{re.escape(name)}\b", re.sub(use, "", after)):
            text = before + name + re.sub(use, r"\1", after)
    return text


def _hide(text: str, terms: Terms, hidden: Placeholders[Term | Over]) -> str:
    """Replaces each term, and each sum with its subscript, by a placeholder."""
    done, sums = "", 0
    while start := re.search(f"({_TERM})|{_SUM}", text):
        done, rest = done + text[: start.start()], text[start.end() :]
        if start[1]:
            inside, text = _bracketed(rest)
            done += hidden.hide(terms.term(inside), f"P({inside})")
        else:
            subscript, text = _subscript(rest, terms)
            over = terms.summed(subscript)
            if (sums := sums + len(over)) > MAX_SUMS:
                raise Unreadable(f"One step can have at most {MAX_SUMS} sums.")
            done += hidden.hide(over, f"sum_{subscript}")
    return done + text


def _bracketed(text: str) -> tuple[str, str]:
    """What is inside the bracket that opens the text, and what follows it."""
    depth = 0
    for bracket in re.finditer(r"[][(){}]", text):
        depth += 1 if bracket[0] in BRACKETS else -1
        if depth == 0 and bracket[0] == BRACKETS[text[0]]:
            return text[1 : bracket.start()].strip(), text[bracket.end() :]
    raise Unreadable(f"The bracket {text[0]} is not closed.")


def _subscript(text: str, terms: Terms) -> tuple[str, str]:
    """The variables after a sum's sign, and what follows them."""
    text = re.sub(r"^ ?(?:_|over\b(?: all\b)?)? ?", "", text)
    if text[:1] in BRACKETS:
        subscript, text = _bracketed(text)
        if re.search(_TERM, subscript):
            raise Unreadable("A sum must say what it runs over, as in sum_B.")
        primes = len(text) - len(text.lstrip("'"))
        subscript, text = subscript + "'" * primes, text[primes:]
    else:
        listed = re.match(rf"{_UNBRACKETED}(?: ?, ?{_UNBRACKETED})*", text)
        subscript = _before_the_body(listed[0], text, terms) if listed else ""
        if not subscript:
            raise Unreadable("A sum must say what it runs over, as in sum_B.")
        text = re.sub(r"^ ?(?:∈|\\in\b) ?(?:\w+\b|\([^()]*\))", "", text[len(subscript) :])
    subscript, text = _without_limits(subscript, text, terms)
    return subscript, re.sub(r"^ ?(?::|of\b)", "", text)


def _without_limits(subscript: str, text: str, terms: Terms) -> tuple[str, str]:
    """A sum from 0 or 1, with as many cases as there are values, is a sum over every value."""
    low = re.fullmatch(r"(.+?) ?= ?([01])", subscript)
    high = re.match(r"\^(?:([\dnN])|\(([\dnN])\))", text)
    if low and high:
        sizes = [terms.model.size(variable.name) for variable in terms.summed(low[1])]
        last = high[1] or high[2]
        if last.isalpha() or sizes == [int(last) - int(low[2]) + 1]:
            return low[1], text[high.end() :]
    return subscript, text


def _before_the_body(listed: str, text: str, terms: Terms) -> str:
    """With no space, the subscript runs into what is summed: sum_bP(b), Σ_bΣ_s."""
    body = re.search(f"{_TERM}|{_SUM}", text)
    if not body or terms.is_variable(listed.rpartition(",")[2].strip()):
        return listed
    return listed[: body.start()]


class _DerivationParser(SymbolicParser[Term | Over]):
    whole = "a derivation"

    def __init__(self, text: str, hidden: Placeholders[Term | Over], terms: Terms) -> None:
        super().__init__(text, hidden)
        self.terms = terms
        self.bound: Over = ()

    def placeholder(self, item: Term | Over) -> Expression:
        if isinstance(item, Term):
            return Term(
                tuple(map(self.resolved, item.events)), tuple(map(self.resolved, item.given))
            )
        outer, self.bound = self.bound, self.bound + item
        body = self.nested(self.product)
        self.bound = outer
        return Summation(item, body)

    def resolved(self, event: Event) -> Event:
        """B' is a variable of its own under a sum over it, and otherwise means not B."""
        name, primes = event.variable
        if not primes or event.variable in self.bound:
            return event
        if primes > 1:
            raise Unreadable(f"No sum runs over {name + chr(39) * primes}.")
        return self.terms.negated(event._replace(variable=Variable(name)))

    def unexpected(self, token: str) -> Unreadable:
        if token.isalpha() and self.terms.is_variable(token):
            return Unreadable(f"The variable {quote(token)} is not inside P(…).")
        return super().unexpected(token)
