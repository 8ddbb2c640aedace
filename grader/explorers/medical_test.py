"""The medical test, step by step, with repeated tests."""

import re

from quicktions import Fraction

import reference
from grader.errors import InputError
from grader.explorers.explorer import Explorer, Result, State, say
from grader.explorers.fields import Line, Slider
from grader.rendering import (
    Output,
    frequency_tree,
    horizontal_bars,
    rounded,
    working,
)
from reference.arithmetic import Number

MAX_TESTS = 12
WORDS = {"+": "positive", "-": "negative"}


def read_results(text: str) -> str:
    """
    >>> read_results("+, −"), read_results("positive negative"), read_results("  ")
    ('+-', '+-', '++')
    """
    # A + that is typed straight into an address arrives as a space.
    if re.fullmatch(r"[ -]*", text) and not re.fullmatch(r"-( -)+", text):
        text = text.replace(" ", "+")
    signs = re.sub("neg(ative)?|[−–]", "-", re.sub("pos(itive)?", "+", text.lower()))
    signs = re.sub(r"[\s,;]", "", signs)
    if not re.fullmatch(f"[+-]{{0,{MAX_TESTS}}}", signs):
        raise InputError(f"Type + or - for each test, up to {MAX_TESTS} of them.")
    return signs


def show(state: State) -> Result:
    results: str = state["results"]
    test = state["prevalence"], state["sensitivity"], state["false_alarm"]
    actions = {
        f"Add a {word} test": state.link(results=results + sign)
        for sign, word in WORDS.items()
        if len(results) < MAX_TESTS
    }
    if results:
        actions["Undo a test"] = state.link(results=results[:-1])
    try:
        beliefs = [reference.after_tests(*test, results[:n]) for n in range(len(results) + 1)]
    except reference.ImpossibleEvidence:
        headline = say("With these numbers nobody, ill or healthy, can get these results.")
        return Result(headline, actions=actions, failed=True)
    labels = ["before any test", *(f"test {n}: {WORDS[sign]}" for n, sign in enumerate(results, 1))]
    bars = zip(labels, beliefs, strict=True)
    sections: dict[str, list[Output]] = {
        "Probability of the disease": [
            horizontal_bars(bars, top=1, notes=[*map(rounded, beliefs)])
        ],
        "The first test, in people": people(*test, results[:1]),
    }
    for n, sign in enumerate(results, 1):
        sections[f"Test {n}: {WORDS[sign]}"] = steps(n, sign, beliefs[n - 1], beliefs[n], *test[1:])
    given = r" \mid " + ", ".join(results) if results else ""
    return Result(say("$P(D@) @$", given, working(beliefs[-1])), sections, actions)


def people(prevalence: Fraction, hit: Fraction, false_alarm: Fraction, sign: str) -> list[Output]:
    """The smallest round population in which every branch is a whole number, within reason."""
    shares = prevalence, prevalence * hit, reference.complement(prevalence) * false_alarm
    sizes = [10**power for power in range(3, 7)]
    whole = (size for size in sizes if all((size * share).denominator == 1 for share in shares))
    marked = list(WORDS).index(sign) if sign else None
    tree = frequency_tree(next(whole, sizes[-1]), prevalence, hit, false_alarm, marked=marked)
    if not sign:
        return [tree]
    return [tree, say("The posterior is the ill people's share of the two boxes that stand out.")]


def steps(
    number: int,
    sign: str,
    prior: Number,
    posterior: Number,
    hit: Fraction,
    false_alarm: Fraction,
) -> list[Output]:
    ill, healthy = (p if sign == "+" else reference.complement(p) for p in (hit, false_alarm))
    priors = [prior, reference.complement(prior)]
    evidence = reference.total_probability(priors, [ill, healthy])
    shown = [short(p) for p in (*priors, evidence)]
    origin = "the prevalence" if number == 1 else "the last posterior"
    working_out = say(
        r"""
1. The **prior** is @: $P(D) @$.
2. The **likelihoods** are $P(@ \mid D) = @$ and $P(@ \mid \neg D) = @$.
3. The **evidence** is $P(@) = @ \times @ + @ \times @ @$.
4. The **posterior** is $$P(D \mid @) = \frac{@ \times @}{@} @$$
""",
        *(origin, working(prior)),
        *(sign, ill, sign, healthy),
        *(sign, ill, shown[0], healthy, shown[1], working(evidence)),
        *(sign, ill, shown[0], shown[2], working(posterior)),
    )
    caveat = say("This takes the tests to be independent, given whether the person is ill.")
    return [working_out, caveat] if number == 2 else [working_out]


def short(p: Number) -> str:
    """As `working` first gives it."""
    return working(p).split()[1]


EXPLORER = Explorer(
    title="The medical test",
    summary="Why a positive test can leave you probably healthy, and what a second one adds.",
    topics=["bayes"],
    fields=[
        Slider("prevalence", "Prevalence, P(D)", "0.01", reach=(0, 0.5, 0.001)),
        Slider("sensitivity", "Sensitivity, P(+ | D)", "0.9"),
        Slider("false_alarm", "False-alarm rate, P(+ | not D)", "0.05", reach=(0, 0.5, 0.005)),
        Line(
            "results", "Test results", "+", read_results, hint="A + or - for each test, as in ++-"
        ),
    ],
    show=show,
    examples={
        "A second positive test": {"results": "++"},
        "A negative test": {"results": "-"},
        "A much rarer disease": {"prevalence": "0.0001"},
        "A test that tells you nothing": {"sensitivity": "0.3", "false_alarm": "0.3"},
    },
)
