"""Random derivations by the rules of probability, and slips in them, against an enumerated joint.

The expressions, their evaluation and d-separation here owe nothing to the code under test.
An expression is ("P", events, given), ("sum", name, body) or (sign, left, right), where an event
is a name and whether it is negated.
"""

import random
import re
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import prod

import networkx as nx
import pytest

from grader.marking import KINDS
from tests.support.effort import repeats

ONE = ("one",)


class World:
    """A random graph, with random tables."""

    def __init__(self, rng):
        self.rng = rng
        self.names = rng.sample("ABCDEFGH", rng.randint(3, 5))
        self.graph = nx.DiGraph(pair for pair in combinations(self.names, 2) if rng.random() < 0.5)
        self.graph.add_nodes_from(self.names)
        rows = cache(lambda *_: Fraction(rng.randrange(1, 10**6), 10**6))
        self.outcomes = [
            dict(zip(self.names, states, strict=True))
            for states in product([False, True], repeat=len(self.names))
        ]
        self.joint = [
            prod(abs(o[n] - rows(n, *(o[p] for p in self.graph.pred[n]))) for n in self.names)
            for o in self.outcomes
        ]
        self.mass = cache(self.mass)

    def mass(self, states):
        pairs = zip(self.outcomes, self.joint, strict=True)
        return sum(p for outcome, p in pairs if all(outcome[n] == s for n, s in states))

    def value(self, expression, at):
        match expression:
            case "P", events, given:
                both, known = (
                    [(n, at[n] != no) for n, no in side] for side in (events + given, given)
                )
                return self.mass(frozenset(both)) / self.mass(frozenset(known))
            case "sum", name, body:
                return sum(self.value(body, at | {name: state}) for state in (False, True))
            case sign, left, right:
                a, b = self.value(left, at), self.value(right, at)
                return a * b if sign == "*" else a / b if sign == "/" else a - b
        return 1

    def equal(self, one, other):
        return all(self.value(one, at) == self.value(other, at) for at in self.outcomes)

    def separated(self, *sides):
        return nx.is_d_separator(self.graph, *({name for name, _ in side} for side in sides))

    def unused(self, term):
        used = {name for name, _ in term[1] + term[2]}
        return [(name, False) for name in self.names if name not in used]

    def query(self):
        events = [(name, False) for name in self.rng.sample(self.names, self.rng.randint(1, 3))]
        cut = self.rng.randint(1, min(2, len(events)))
        return "P", tuple(events[:cut]), tuple(events[cut:])

    def rewritings(self, term):
        """What the rules of probability and the graph let a term become."""
        _, events, given = term
        for new in self.unused(term):
            yield "sum", new[0], ("P", (*events, new), given)
            if self.separated(events, [new], given):
                yield "P", events, (*given, new)
        for old in given:
            rest = tuple(other for other in given if other != old)
            yield "/", ("P", (*events, old), rest), ("P", (old,), rest)
            if self.separated(events, [old], rest):
                yield from [("P", events, rest)] * 3
        if len(events) > 1:
            yield from [("*", ("P", events[:1], given + events[1:]), ("P", events[1:], given))] * 3
        else:
            yield "-", ONE, ("P", ((events[0][0], not events[0][1]),), given)

    def slips(self, expression):
        """Changes that students make. Some are harmless, which the joint decides."""
        if expression[0] == "P":
            _, events, given = expression
            yield "P", ((events[0][0], not events[0][1]), *events[1:]), given
            yield from (("P", events, (*given, new)) for new in self.unused(expression))
            if given:
                yield from [("P", events, given[1:]), ("P", given, events)]
                yield "P", events + given, ()
        elif expression[0] == "sum":
            yield from [expression[2], ("sum", self.rng.choice(self.names), expression[2])]
        elif expression != ONE:
            yield from [expression[1], ("/" if expression[0] == "*" else "*", *expression[1:])]

    def in_tables(self, term):
        def marginal(events):
            tables = [
                ("P", ((name, False),), tuple((parent, False) for parent in self.graph.pred[name]))
                for name in self.rng.sample(self.names, len(self.names))
            ]
            total = tables.pop()
            for table in tables:
                total = "*", total, table
            for name, _ in self.unused(("P", events, ())):
                total = "sum", name, total
            return total

        return "/", marginal(term[1] + term[2]), marginal(term[2])

    def kind(self, of, **fields):
        return KINDS["derivation"](self.names, graph=list(self.graph.edges), of=typed(of), **fields)


def changed(expression, change):
    """Each expression that has one part changed."""
    yield from change(expression)
    if expression[0] not in ("P", "one"):
        for place in (2,) if expression[0] == "sum" else (1, 2):
            for part in changed(expression[place], change):
                yield (*expression[:place], part, *expression[place + 1 :])


STYLES = [
    {"P": "P({})", "|": "|", "not": "~", "sum": "(sum_{} {})", "*": "{} * {}", "/": "({})/({})"},
    {
        "P": "p({})",
        "|": " given ",
        "not": "not ",
        "sum": "[Σ_{} {}]",
        "*": "{}·{}",
        "/": "({}) ÷ ({})",
    },
    {
        "P": r"\Pr({})",
        "|": r" \mid ",
        "not": r"\neg ",
        "sum": r"\left(\sum_{{{}}} {}\right)",
        "*": r"{} \, {}",
        "/": r"\frac{{{}}}{{{}}}",
    },
]


def typed(expression, style=STYLES[0]):
    match expression:
        case "P", events, given:
            sides = (",".join(style["not"] * no + n for n, no in side) for side in (events, given))
            return style["P"].format(style["|"].join(filter(None, sides)))
        case "sum", name, body:
            return style["sum"].format(name.lower(), typed(body, style))
        case sign, left, right:
            return style.get(sign, "({} - ({}))").format(typed(left, style), typed(right, style))
    return "1"


def derive(world, of, count):
    steps = [of]
    for _ in range(count):
        options = changed(steps[-1], lambda part: world.rewritings(part) if part[0] == "P" else [])
        steps.append(world.rng.choice(list(options) or steps[-1:]))
    return steps


def mark(world, kind, of, steps):
    style = world.rng.choice(STYLES)
    text = "\n= ".join(typed(step, style) for step in steps)
    return kind.mark(text, typed(world.in_tables(of)))


def every_term(world):
    """For `using`, since a rewriting may hold the term that is asked for."""
    for roles in product("LG-", repeat=len(world.names)):
        left, given = ([n for n, r in zip(world.names, roles, strict=True) if r == s] for s in "LG")
        if left:
            yield typed(("P", *(tuple((n, False) for n in side) for side in (left, given))))


@pytest.mark.parametrize("seed", range(repeats(40)))
def test_right_working_is_correct_and_a_slip_is_found_on_its_line(seed):
    world = World(random.Random(seed))
    of = world.query()
    kind, steps = world.kind(of, using=list(every_term(world))), derive(world, of, 6)
    assert world.equal(of, steps[-1])
    marked = mark(world, kind, of, steps)
    assert marked.verdict == "correct", marked
    assert kind.read(marked.read_as).cells == kind.read(typed(of)).cells
    for _ in range(6):
        line = world.rng.randrange(1, len(steps))
        slip = world.rng.choice(list(changed(steps[line], world.slips)))
        marked = mark(world, kind, of, [*steps[:line], *derive(world, slip, 1)])
        assert marked.verdict == ("correct" if world.equal(slip, of) else "incorrect"), marked
        assert marked.verdict == "correct" or f"on line {line + 1}," in marked.feedback
        if said := re.search(r"assumes ([A-H, ]+) ⊥ ([A-H, ]+)(?:\| ([A-H, ]+))?", marked.feedback):
            sides = (set(re.findall("[A-H]", side)) for side in said.groups(""))
            assert not nx.is_d_separator(world.graph, *sides)


@pytest.mark.parametrize("seed", range(repeats(30)))
def test_a_rewriting_in_tables_is_correct_only_if_the_joint_agrees(seed):
    world = World(random.Random(seed))
    of = world.query()
    kind, right = world.kind(of, using="tables"), world.in_tables(of)
    assert mark(world, kind, of, [right]).verdict == "correct"
    for slip in world.rng.sample(list(changed(right, world.slips)), 8):
        marked = mark(world, kind, of, [slip])
        if "is not allowed" not in marked.feedback:
            assert marked.verdict == ("correct" if world.equal(slip, of) else "incorrect"), marked


@pytest.mark.parametrize("seed", range(repeats(30)))
def test_a_dropped_condition_is_named_unless_the_graph_allows_it(seed):
    world = World(random.Random(seed))
    x, y, *given = ((name, False) for name in world.rng.sample(world.names, 3))
    of = "P", (x, y), tuple(given)
    full, short = (
        ("*", ("P", (x,), (*given, *more)), ("P", (y,), tuple(given))) for more in ([y], [])
    )
    marked = mark(world, world.kind(of), of, [of, full, short])
    if world.separated([x], [y], given):
        assert marked.verdict == "correct"
    else:
        assert f"assumes {x[0]} ⊥ {y[0]} | {given[0][0]}" in marked.feedback
