"""How a conditional probability table grows, against a noisy-OR."""

from quicktions import Fraction

import reference
from grader.errors import InputError
from grader.explorers.explorer import Explorer, Result, State, say
from grader.explorers.fields import Line, Slider, Tabs, count, listed, probabilities, split
from grader.rendering import (
    Cell,
    Figure,
    Output,
    dag,
    equals,
    exact,
    horizontal_bars,
    table,
    working,
)

MAX_PARENTS, MAX_STATES = 30, 100
PARENTS_DRAWN, CAUSES_TABULATED = 5, 5
TABLE, NOISY_OR = ["table"], ["noisy-or"]


def read_sizes(text: str) -> list[int]:
    if len(sizes := split(text)) > MAX_PARENTS:
        raise InputError(f"Use at most {MAX_PARENTS} parents.")
    return [count(size, 1, MAX_STATES) for size in sizes]


def show(state: State) -> Result:
    return full_table(state) if state["kind"] == "table" else noisy_or(state)


def full_table(state: State) -> Result:
    states, parents = state["states"], state["parent_states"]
    rows = reference.cpt_rows(parents)
    entries, free = (
        reference.cpt_entries(states, parents),
        reference.cpt_parameters(states, parents),
    )
    counting = say(
        r"""
1. A **row** for each combination of the parents' states: $@ = @$.
2. An **entry** for each state in each row: $@ \times @ = @$.
3. Each row sums to 1, which leaves $@ \times (@ - 1) = @$ **free parameters**.
""",
        *(r" \times ".join(map(str, parents)) or r"\text{no parents}", rows),
        *(rows, states, entries),
        *(rows, states, free),
    )
    sections: dict[str, list[Output]] = {
        "Counting": [*family([f"{size} states" for size in parents], f"{states} states"), counting],
        "If every variable were true or false": growth(len(parents)),
    }
    headline = say("The table has **@** entries and **@** free parameters.", entries, free)
    return Result(
        headline, sections, resized(state, "parent_states", "parent", parents[-1:] or [2])
    )


def noisy_or(state: State) -> Result:
    inhibitions: list[Fraction] = state["inhibitions"]
    leak, causes = state["leak"], len(inhibitions)
    effect = reference.noisy_or(inhibitions, leak=leak)
    factors = [f"(1 - {exact(leak)})"] * bool(leak) + [exact(q) for q in inhibitions]
    rule: list[Output] = [
        *family([f"q = {exact(q)}" for q in inhibitions], "noisy-OR"),
        say("Y stays false only if every active cause is inhibited. With all of them active:"),
        say("$$P(Y) = 1 - @ @$$", r" \times ".join(factors), working(effect)),
    ]
    sections = {"The rule": rule, "Free parameters": growth(causes, bool(leak))}
    if causes <= CAUSES_TABULATED:
        rows: list[list[Cell]] = [
            [*("on" if on else "off" for on in active), p]
            for active, p in reference.noisy_or_table(inhibitions, leak).items()
        ]
        header = [*(f"X{n}" for n in range(1, causes + 1)), "P(Y)"]
        sections["The table that it stands for"] = [table(header, rows, labels=causes, digits=6)]
    headline = say(
        "Free parameters: **@** instead of **@**. With every cause active, $P(Y) @$.",
        reference.noisy_or_parameters(causes, bool(leak)),
        reference.cpt_parameters(2, causes),
        equals(effect),
    )
    return Result(headline, sections, resized(state, "inhibitions", "cause", [Fraction(1, 2)]))


def family(parents: list[str], child: str) -> list[Figure]:
    """A child under its parents, each with a caption, while they fit side by side."""
    if len(parents) > PARENTS_DRAWN:
        return []
    captions = {f"X{n}": caption for n, caption in enumerate(parents, 1)}
    return [dag([(parent, "Y") for parent in captions], ["Y"], captions=captions | {"Y": child})]


def growth(parents: int, leak: bool = False) -> list[Output]:
    def sizes(k: int) -> list[int]:
        return [reference.cpt_parameters(2, k), reference.noisy_or_parameters(k, leak)]

    bars = dict(zip(["full table", "noisy-OR"], sizes(parents), strict=True))
    rows = [[k, *sizes(k)] for k in sorted({1, 2, 5, 10, 20, parents})]
    return [
        horizontal_bars(bars, notes=[exact(size) for size in bars.values()]),
        say("Each new parent doubles a full table, but adds one number to a noisy-OR."),
        table(["Parents", "Full table", "Noisy-OR"], rows),
    ]


def resized(state: State, field: str, noun: str, extra: list[Fraction]) -> dict[str, str]:
    lists = {f"Add a {noun}": state[field] + extra, f"Remove a {noun}": state[field][:-1]}
    return {
        label: state.link(**{field: listed(each)})
        for label, each in lists.items()
        if 0 < len(each) <= MAX_PARENTS
    }


EXPLORER = Explorer(
    title="CPT size and noisy-OR",
    summary="See a table explode as parents are added, and a noisy-OR stay small.",
    topics=["building", "networks"],
    fields=[
        Tabs("kind", "Model", "table", {"table": "Full table", "noisy-or": "Noisy-OR"}),
        Slider("states", "States of Y", "2", (1, MAX_STATES), (2, 10, 1), whole=True, tabs=TABLE),
        Line(
            "parent_states",
            "States of each parent",
            "2, 2, 2",
            read_sizes,
            hint="One number for each parent, separated by commas.",
            tabs=TABLE,
        ),
        Line(
            "inhibitions",
            "Inhibition probabilities",
            "0.6, 0.2, 0.1",
            probabilities(1, MAX_PARENTS),
            hint="For each cause, the chance q that it fails to bring about Y.",
            tabs=NOISY_OR,
        ),
        Slider("leak", "Leak: P(Y) when no cause is active", "0", tabs=NOISY_OR),
    ],
    show=show,
    examples={
        "Three parents with four states": {"states": "3", "parent_states": "4, 4, 4"},
        "Twenty parents": {"parent_states": listed([2] * 20)},
        "A noisy-OR with a leak": {"kind": "noisy-or", "leak": "0.05"},
    },
)
