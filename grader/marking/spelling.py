"""Writes an expression out with the brackets that it needs: as it would be typed, or as TeX."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from reference.derivations import NORMALISE
from reference.expressions import (
    Event,
    Expression,
    Numeral,
    Operation,
    Summation,
    Symbol,
    Term,
    Variable,
)


class Binding(IntEnum):
    """How firmly a piece holds together. Where a firmer one is needed, it gets brackets."""

    SUM = 0
    SUMMATION = 1  # it takes in every factor to its right
    QUOTIENT = 2
    PRODUCT = 3
    POWER = 4
    ATOM = 5


class Piece(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM


class Typed:
    """Writes what the readers read back as the same expression."""

    times, beside, bar, negation, alpha = " * ", " ", " | ", "¬", "α "
    words = {"pi": "π"}  # noqa: RUF012

    def write(self, expression: Expression) -> str:
        return self.piece(expression).text

    def piece(self, expression: Expression) -> Piece:
        match expression:
            case Numeral(_, text):
                return self.numeral(text)
            case Symbol(name):
                return Piece(self.name(name))
            case Term(events, given):
                sides = (", ".join(map(self.event, side)) for side in (events, given) if side)
                return Piece(f"P({self.bar.join(sides)})")
            case Summation(over, body):
                sign = self.summation(", ".join(map(self.variable, over)))
                return Piece(f"{sign} {self.within(body, Binding.SUMMATION)}", Binding.SUMMATION)
        return self.operation(expression.operator, expression.operands)

    def operation(self, operator: str, operands: Sequence[Expression]) -> Piece:
        if operator == "+":
            return self.sum(operands)
        if operator == "*":
            return self.product(operands)
        if operator == "-":
            return Piece("-" + self.within(operands[0], Binding.SUMMATION), Binding.SUM)
        if operator == NORMALISE:
            return Piece(self.alpha + self.within(operands[0], Binding.SUMMATION), Binding.SUM)
        if operator == "^":
            return Piece(
                self.within(operands[0], Binding.ATOM) + self.exponent(operands[1]), Binding.POWER
            )
        word = self.words.get(operator, operator)
        if operator in "!%‰":
            return Piece(self.within(operands[0], Binding.ATOM) + word, Binding.POWER)
        return self.call(word, [*map(self.write, operands)]) if operands else Piece(word)

    def sum(self, terms: Sequence[Expression]) -> Piece:
        text = ""
        for term in terms:
            if isinstance(term, Operation) and term.operator == "-":
                text += (
                    " - " + self.within(term.operands[0], Binding.SUMMATION)
                    if text
                    else self.write(term)
                )
            else:
                text += " + " * bool(text) + self.within(term, Binding.SUMMATION)
        return Piece(text, Binding.SUM)

    def product(self, factors: Sequence[Expression]) -> Piece:
        """Each run of divisors goes under the run of factors before it."""
        if isinstance(first := factors[0], Operation) and first.operator == "-":
            return self.operation("-", [Operation("*", *first.operands, *factors[1:])])
        runs: list[tuple[list[Piece], list[Piece]]] = [([], [])]
        for factor in factors:
            if isinstance(factor, Operation) and factor.operator == "/":
                runs[-1][1].append(self.piece(factor.operands[0]))
            elif runs[-1][1]:
                runs.append(([self.piece(factor)], []))
            else:
                runs[-1][0].append(self.piece(factor))
        pieces: list[Piece] = []
        for top, bottom in runs:
            pieces += [self.quotient(self.joined(top), self.joined(bottom))] if bottom else top
        return self.joined(pieces)

    def joined(self, factors: Sequence[Piece]) -> Piece:
        if len(factors) == 1:
            return factors[0]
        is_open = factors[-1].binding is Binding.SUMMATION
        texts = [self.bracketed(factor, Binding.PRODUCT) for factor in factors]
        if is_open:
            texts[-1] = factors[-1].text
        text = texts[0]
        for after in texts[1:]:
            needs_sign = re.match(r"[\d.]", after) or (text[-1].isdigit() and after[0] == "e")
            text += (self.times if needs_sign else self.beside) + after
        return Piece(text, Binding.SUMMATION if is_open else Binding.PRODUCT)

    def within(self, expression: Expression, needed: Binding) -> str:
        return self.bracketed(self.piece(expression), needed)

    def bracketed(self, piece: Piece, needed: Binding) -> str:
        return piece.text if piece.binding >= needed else self.brackets(piece.text)

    def event(self, event: Event) -> str:
        if event.state is not None:
            return f"{self.variable(event.variable)} = {event.state}"
        return self.negation * event.negated + self.variable(event.variable)

    def variable(self, variable: Variable) -> str:
        return self.name(variable.name) + "'" * variable.primes

    # What TeX writes in another way.

    def name(self, name: str) -> str:
        return name

    def numeral(self, text: str) -> Piece:
        return Piece(text)

    def brackets(self, text: str) -> str:
        return f"({text})"

    def quotient(self, top: Piece, bottom: Piece) -> Piece:
        above, below = self.bracketed(top, Binding.PRODUCT), self.bracketed(bottom, Binding.POWER)
        return Piece(f"{above} / {below}", Binding.QUOTIENT)

    def exponent(self, exponent: Expression) -> str:
        return "^" + self.within(exponent, Binding.ATOM)

    def call(self, function: str, arguments: Sequence[str]) -> Piece:
        return Piece(f"{function}({', '.join(arguments)})")

    def summation(self, over: str) -> str:
        return f"sum_{over}" if over.rstrip("'").isalnum() else f"sum_{{{over}}}"


class TeX(Typed):
    times, beside, bar, negation, alpha = r" \cdot ", r"\,", r" \mid ", r"\neg ", r"\alpha\,"
    words = {"pi": r"\pi ", "Φ": "Phi", "%": r"\%", "‰": r"\text{‰}"}  # noqa: RUF012

    def name(self, name: str) -> str:
        r"""
        >>> print(*map(TeX().name, ["θ", "X1", "n_H", "Wet grass"]))
        θ X_{1} n_{H} \text{Wet grass}
        """
        if match := re.fullmatch(r"([^\W\d_]+)(?:_?(\d+)|_([^\W_]+))('*)", name):
            base, digits, letters, primes = match.groups()
            return f"{self.name(base)}_{{{digits or self.name(letters)}}}{primes}"
        if re.fullmatch(r"[^\W_]'*", name):
            return name
        return r"\text{" + re.sub(r"[{}$&#_%]", r"\\\g<0>", name) + "}"

    def numeral(self, text: str) -> Piece:
        digits, _, power = text.partition("e")
        return Piece(rf"{digits} \times 10^{{{power}}}", Binding.QUOTIENT) if power else Piece(text)

    def brackets(self, text: str) -> str:
        """Brackets that stretch cannot be broken across lines, so only tall contents get them."""
        is_tall = re.search(r"\\(?:d?frac|sum|binom)", text)
        return rf"\left({text}\right)" if is_tall else f"({text})"

    def quotient(self, top: Piece, bottom: Piece) -> Piece:
        return Piece(rf"\dfrac{{{top.text}}}{{{bottom.text}}}", Binding.POWER)

    def exponent(self, exponent: Expression) -> str:
        return "^{" + self.write(exponent).replace(r"\dfrac", r"\frac") + "}"

    def call(self, function: str, arguments: Sequence[str]) -> Piece:
        if function in ("sqrt", "choose"):
            command = r"\sqrt" if function == "sqrt" else r"\binom"
            return Piece(command + "".join(f"{{{argument}}}" for argument in arguments))
        return Piece(f"\\{function}{self.brackets(arguments[0])}", Binding.POWER)

    def summation(self, over: str) -> str:
        return rf"\sum_{{{over}}}"


typed, tex = Typed().write, TeX().write
