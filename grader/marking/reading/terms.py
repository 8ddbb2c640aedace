"""Reads what is inside P(…), and the variables under a sum."""

import re
from collections.abc import Iterator

from grader.marking.marks import Unreadable
from grader.marking.reading.names import JOINERS, Names, Token, unexpected
from grader.marking.reading.text import quote, split_outside_brackets, unwrap
from reference.derivations import Model
from reference.expressions import Event, Term, Variable

_BAR = r"(?i)\|+|\bgiven\b|/"
_SEPARATORS = JOINERS | {";", "∩", "∧"}
_NOT = {"¬", "~", "!", "-", "not"}
_STATES = {
    **dict.fromkeys(["true", "t", "yes"], 1),
    **dict.fromkeys(["false", "f", "no"], 0),
    **{str(state): state for state in range(10)},
}


class Terms:
    """The terms that can be made of a model's variables. Primes are kept as they were typed.

    >>> Terms(Model(("A", "B"), (2, 2))).term("b given not a").given
    (Event(variable=Variable(name='A', primes=0), negated=True, state=None),)
    """

    def __init__(self, model: Model, answer: str = "") -> None:
        self.model, self.names = model, Names(model.names)
        # T = t is any value of T, like B = b, unless the answer also has one such as T = f.
        self.has_t_and_f = bool(re.search(r"(?i)(\w) ?= ?(?!\1)[tf] ?[,|)]", answer))

    def term(self, inside: str) -> Term:
        sides = [self._events(side) for side in split_outside_brackets(_BAR, inside)]
        shown = quote(f"P({inside})")
        if len(sides) > 2:
            raise Unreadable(f"{shown} has more than one bar.")
        if not all(sides):
            raise Unreadable(f"A variable is missing in {shown}.")
        names = [event.variable.name for side in sides for event in side]
        if len(set(names)) < len(names):
            raise Unreadable(f"{shown} has {max(names, key=names.count)} twice.")
        return Term(*sides)

    def summed(self, text: str) -> tuple[Variable, ...]:
        """The variables in a sum's subscript, which may name their ranges: b ∈ {0, 1}."""
        text = re.sub(r" ?(?:∈|\\in\b|\bin\b) ?(?:\w*\([^()]*\)|\w+)", "", text)
        if not self.names.find("β"):
            text = text.replace("β", "b")  # Unicode has no subscript b, so people borrow this one
        events = self._events(text)
        if not events or any(event.negated or event.state is not None for event in events):
            raise Unreadable("A sum runs over every value of its variables. Type it as sum_B.")
        variables = tuple(event.variable for event in events)
        if len(set(variables)) < len(variables):
            raise Unreadable(f"A sum runs over {max(variables, key=variables.count).name} twice.")
        return variables

    def is_variable(self, text: str) -> bool:
        return self.names.find(_without_groups(text).rstrip("'")) is not None

    def _events(self, text: str) -> tuple[Event, ...]:
        # The scanner would take a prime at the end, or a pair of them, for quotation marks.
        text = _without_groups(unwrap(text)).replace("'", " † ")
        tokens = [Token(), *reversed(list(self._scan(text)))]
        events = []
        while len(tokens) > 1:
            if tokens[-1].sign in _SEPARATORS:
                tokens.pop()
            else:
                events.append(self._event(tokens))
        return tuple(events)

    def _scan(self, text: str) -> Iterator[Token]:
        """Letters that are run together may be in either case, as in sum_bs."""
        for token in self.names.scan(text):
            is_word = token.sign.isalpha() and token.sign not in {*_NOT, *_STATES, *_SEPARATORS}
            split = self.names.scan(token.typed.upper()) if is_word else []
            yield from split if split and all(one.name for one in split) else [token]

    def _event(self, tokens: list[Token]) -> Event:
        """Takes one event off the end of a stack: B, B = b or B = true."""
        event = self._value(tokens)
        if tokens[-1].sign != "=":
            return event
        tokens.pop()
        name = event.variable.name
        typed = tokens[-1].typed
        is_generic = tokens[-1].name == name and typed.islower() and not self.has_t_and_f
        is_state = typed.casefold() in _STATES and not is_generic
        value = self._state(name, tokens) if is_state else self._value(tokens)
        if value.variable.name != name:
            raise _unclear(name)
        return self.negated(value) if event.negated else value

    def _value(self, tokens: list[Token]) -> Event:
        """A name, perhaps with a script: B^c is the complement, and b^1 is the state 1."""
        event = self._literal(tokens)
        if tokens[-1].sign != "^":
            return event
        tokens.pop()
        if tokens[-1].typed.casefold() == "c":
            tokens.pop()
            return self.negated(event)
        value = self._state(event.variable.name, tokens)
        return self.negated(value) if event.negated else value

    def _literal(self, tokens: list[Token]) -> Event:
        negations = 0
        while tokens[-1].sign in _NOT or tokens[-1].sign == "+":
            negations += tokens.pop().sign in _NOT
        if not tokens[-1].name:
            raise (
                unexpected(tokens[-1]) if tokens[-1].sign else Unreadable("A variable is missing.")
            )
        name, primes = tokens.pop().name, 0
        while tokens[-1].sign == "†":
            tokens.pop()
            primes += 1
        event = Event(Variable(name, primes))
        return self.negated(event) if negations % 2 else event

    def _state(self, name: str, tokens: list[Token]) -> Event:
        if (state := _STATES.get(tokens.pop().typed.casefold())) is None:
            raise _unclear(name)
        if state >= (size := self.model.size(name)):
            raise Unreadable(f"The values of {name} are numbered from 0 to {size - 1}.")
        return Event(Variable(name), state=state)

    def negated(self, event: Event) -> Event:
        name = event.variable.name
        if (size := self.model.size(name)) != 2:
            raise Unreadable(f"{name} has {size} values, so it has no one other value. Use a sum.")
        if event.state is not None:
            return event._replace(state=1 - event.state)
        return event._replace(negated=not event.negated)


def _unclear(name: str) -> Unreadable:
    return Unreadable(f"It is not clear which value of {name} is meant.")


def _without_groups(text: str) -> str:
    """Drops the brackets that keep a script together, or follow a sign for not."""
    return re.sub(
        r"([_^¬~!]|\bnot) ?\((\w+'*)\)", lambda m: m[1] + " " * (m[1] == "not") + m[2], text
    )
