"""Beliefs and axioms: ranking, union and complement."""

from quicktions import Fraction

import reference
from grader.explorers.explorer import Explorer, Result, State, say
from grader.explorers.fields import Choice, Lines, Slider, Tabs
from grader.explorers.names import Comparison, read_comparisons
from grader.rendering import dag, exact, table, venn

EVENTS = {"union": "A or B", "both": "A and B", "complement": "not A", "neither": "neither"}
SHADED = {
    "union": ["a", "both", "b"],
    "both": ["both"],
    "complement": ["b", "neither"],
    "neither": ["neither"],
}


def show(state: State) -> Result:
    return ranking(state["comparisons"]) if state["kind"] == "ranking" else axioms(state)


def ranking(comparisons: list[Comparison]) -> Result:
    if circle := reference.transitivity_failure(comparisons):
        caught = [each for each in comparisons if each[0] in circle and each[2] in circle]
        why = say(
            "These comparisons go round in a circle, so no numbers can agree with them all. "
            "Transitivity demands that A ≻ B and B ≻ C bring A ≻ C."
        )
        rows = [[" ".join(each)] for each in caught]
        headline = say("No ranking: **transitivity** fails among @.", ", ".join(circle))
        return Result(headline, {"The circle": [table(["Comparison"], rows, labels=0), why]})
    levels = _levels(comparisons)
    arrows = [(levels[a], levels[b]) for a, sign, b in comparisons if sign == "≻"]
    arrows += [(levels[b], levels[a]) for a, sign, b in comparisons if sign == "≺"]
    figure = [dag(arrows, levels.values()), say("An arrow points to what is less plausible.")]
    if pairs := reference.incomparable_pairs(comparisons):
        headline = say("No ranking yet: nothing compares @ with @.", *pairs[0])
        figure.append(say("**Comparability** demands that one of >, < and = holds for every pair."))
    else:
        order = dict.fromkeys(levels[name] for name in reference.ranking(comparisons))
        headline = say("From most to least plausible: @.", " ≻ ".join(order))
        figure.append(say("Comparable and transitive beliefs can be given numbers in this order."))
    return Result(headline, {"The comparisons": figure})


def _levels(comparisons: list[Comparison]) -> dict[str, str]:
    """Each proposition's label, which it shares with those that are just as plausible."""
    groups = {name: {name} for a, _, b in comparisons for name in (a, b)}
    for a, sign, b in comparisons:
        if sign == "~":
            merged = groups[a] | groups[b]
            groups.update(dict.fromkeys(merged, merged))
    return {name: " ~ ".join(sorted(group)) for name, group in groups.items()}


def axioms(state: State) -> Result:
    a, b, both = state["a"], state["b"], state["both"]
    regions = {"a": a - both, "both": both, "b": b - both, "neither": 1 - (a + b - both)}
    if reference.broken_axioms(regions):
        return impossible(a, b, regions)
    union, event = reference.union(a, b, both), state["event"]
    values = {
        "union": union,
        "both": both,
        "complement": reference.complement(a),
        "neither": reference.neither(a, b, both),
    }
    rules = [
        say(r"$$P(A \cup B) = P(A) + P(B) - P(A \cap B) = @ + @ - @ = @$$", a, b, both, union),
        say("The overlap is subtracted because P(A) and P(B) both count it.")
        if both
        else say("A and B exclude each other, so their probabilities simply add."),
        say(r"$$P(\neg A) = 1 - P(A) = 1 - @ = @$$", a, values["complement"]),
        say(r"$$P(\text{neither}) = 1 - P(A \cup B) = 1 - @ = @$$", union, values["neither"]),
    ]
    figure = venn(values=list(regions.values()), shade=SHADED[event])
    headline = say("P(@) = @", EVENTS[event], values[event])
    return Result(headline, {"The four regions": [figure], "The rules": rules})


def impossible(a: Fraction, b: Fraction, regions: dict[str, Fraction]) -> Result:
    negative = [region for region, p in regions.items() if p < 0]
    figure = venn(values=[exact(p).replace("-", "−") for p in regions.values()], shade=negative)
    why = say(
        "The four regions exclude each other and must add up to 1, which leaves less than nothing "
        "for what is shaded. With these P(A) and P(B), P(A and B) must be from @ to @.",
        max(a + b - 1, Fraction(0)),
        min(a, b),
    )
    headline = say("No beliefs can be like this: they break **non-negativity**.")
    return Result(headline, {"The four regions": [figure, why]})


EXPLORER = Explorer(
    title="Beliefs and axioms",
    summary="Rank what you believe, and see what the axioms leave for a union and a complement.",
    topics=["foundations"],
    fields=[
        Tabs("kind", "Explore", "events", {"events": "Two events", "ranking": "Ranking"}),
        Slider("a", "P(A)", "0.5", tabs=["events"]),
        Slider("b", "P(B)", "0.4", tabs=["events"]),
        Slider("both", "P(A and B)", "0.1", tabs=["events"]),
        Choice("event", "Shade", "union", EVENTS, tabs=["events"]),
        Lines(
            "comparisons",
            "Comparisons",
            "Rain > Fog, Fog > Snow, Snow = Hail",
            read_comparisons,
            hint="A > B says that A is more plausible than B, and A = B that they are alike.",
            tabs=["ranking"],
        ),
    ],
    show=show,
    examples={
        "Events that exclude each other": {"both": "0"},
        "Beliefs that cannot all be right": {"a": "0.8", "b": "0.7", "both": "0.2"},
        "Comparisons in a circle": {"kind": "ranking", "comparisons": "A > B, B > C, C > A"},
        "A pair that is never compared": {"kind": "ranking", "comparisons": "A > B, A > C"},
    },
)
