"""Coin flips: a fair coin against a biased one, and the Beta posterior over every bias."""

import math
import random
import re
from functools import partial
from itertools import groupby

from quicktions import Fraction

import reference
from grader.errors import InputError
from grader.explorers.explorer import Explorer, Result, State, approximately, say
from grader.explorers.fields import Line, Slider, Tabs
from grader.rendering import Output, Text, equals, plot, prior_posterior_plot, table, working

MAX_FLIPS = 1_000
EXACT_FLIPS = 12  # after more, the fractions are too long to show
SHAPES = (0.01, 1_000), (0.5, 20, 0.5)


def read_flips(text: str) -> str:
    """
    >>> read_flips("h, t 3H"), read_flips("2 heads, 1 tail")
    ('HTHHH', 'HHT')
    """
    tight = re.sub(r"[\s,;]|(?<=H)EADS?|(?<=T)AILS?", "", text.upper())
    if not re.fullmatch(r"([0-9]*[HT])*", tight):
        raise InputError("Type H or T for each flip, or counts such as 70H 30T.")
    runs = [(int(times or 1), side) for times, side in re.findall(r"([0-9]*)([HT])", tight)]
    if sum(times for times, _ in runs) > MAX_FLIPS:
        raise InputError(f"Use at most {MAX_FLIPS:,} flips.")
    return "".join(side * times for times, side in runs)


def write_flips(flips: str) -> str:
    runs = ("".join(run) for _, run in groupby(flips))
    return "".join(f"{len(run)}{run[0]}" if len(run) > 9 else run for run in runs)


def show(state: State) -> Result:
    flips: str = state["flips"]
    heads, tails = flips.count("H"), flips.count("T")
    posterior = reference.beta_update(state["alpha"], state["beta"], heads, tails)
    any_bias = {"Any bias: the Beta posterior": beta(state, posterior)}
    if state["kind"] == "beta":
        return Result(beta_headline(posterior, state["at"]), any_bias, actions(state, flips))
    kind = Fraction if len(flips) <= EXACT_FLIPS else float
    priors = [kind(state["prior"]), kind(reference.complement(state["prior"]))]
    observations = reference.coin_likelihoods([kind(0.5), kind(state["bias"])], flips)
    fair = [belief[0] for belief in reference.update_history(priors, observations)]
    answer = working(fair[-1]) if len(flips) <= EXACT_FLIPS else approximately(fair[-1])
    return Result(
        say(r"After @ H and @ T, $P(\text{fair}) @$", heads, tails, answer),
        {"Fair or biased?": two_coins(flips, fair), **any_bias},
        actions(state, flips),
    )


def two_coins(flips: str, fair: list[float]) -> list[Output]:
    blocks: list[Output] = [
        say("Each posterior is the next prior. Reorder the flips, and the last one stays the same.")
    ]
    if flips:
        history = list(enumerate(fair))
        blocks.insert(0, plot({"": history}, x_label="flips", y_label="P(fair)", top=1))
    if 0 < len(flips) <= EXACT_FLIPS:
        rows = [[flips[:n] or "none", working(p).removeprefix("= ")] for n, p in enumerate(fair)]
        blocks.append(table(["Flips", "P(fair)"], rows))
    return blocks


def beta_headline(posterior: reference.Beta, at: Fraction | None) -> Text:
    if at is not None and (height := density(posterior, float(at))) < math.inf:
        source = r"The posterior is $\text{Beta}(@, @)$, with density $f(@) @$."
        return say(source, *posterior, at, approximately(height))
    return say(
        r"The posterior is $\text{Beta}(@, @)$, with mean $\mu @$ and variance $\sigma^2 @$.",
        *posterior,
        equals(reference.beta_mean(*posterior)),
        equals(reference.beta_variance(*posterior)),
    )


def beta(state: State, posterior: reference.Beta) -> list[Output]:
    prior = reference.Beta(state["alpha"], state["beta"])
    try:
        mode = working(reference.beta_mode(*posterior))
    except reference.InvalidParameter:
        mode = "no single one"
    rows = [
        ["Mean", working(reference.beta_mean(*posterior))],
        ["Mode", mode],
        ["Variance", working(reference.beta_variance(*posterior))],
    ]
    return [
        prior_posterior_plot(partial(density, prior), partial(density, posterior), "bias θ"),
        say(
            r"Heads add to α and tails to β: $\text{Beta}(@, @)$ becomes $\text{Beta}(@, @)$.",
            *prior,
            *posterior,
        ),
        table(["Posterior", "Value"], [[name, value.removeprefix("= ")] for name, value in rows]),
        say("The mean is also the probability that the next flip is heads."),
    ]


def density(shape: reference.Beta, x: float) -> float:
    try:
        return float(reference.beta_pdf(x, *shape))
    except reference.InvalidParameter:  # at an end, where it has no bound
        return math.inf


def actions(state: State, flips: str) -> dict[str, str]:
    def tosses(bias: float) -> str:
        return "".join(random.choices("HT", [bias, 1 - bias], k=10))

    coins = {"fair": 0.5, "biased": float(state["bias"])} if "bias" in state.values else {}
    sequences = {
        "Add heads": flips + "H",
        "Add tails": flips + "T",
        **{f"Flip the {name} coin 10 times": flips + tosses(bias) for name, bias in coins.items()},
        "Shuffle": "".join(random.sample(flips, len(flips))),
        "Clear": "",
    }
    return {
        label: state.link(flips=write_flips(each))
        for label, each in sequences.items()
        if len(each) <= MAX_FLIPS
    }


EXPLORER = Explorer(
    title="Coin flips",
    summary="Update your belief flip by flip: first between two coins, then over every bias.",
    topics=["updating"],
    fields=[
        Tabs("kind", "Ask about", "coins", {"coins": "Two coins", "beta": "Any bias"}),
        Line("flips", "Flips", "HHT", read_flips, hint="As in HHT, or 70H 30T."),
        Slider("bias", "P(heads) of the biased coin", "0.8", tabs=["coins"]),
        Slider("prior", "Prior P(fair)", "0.5", tabs=["coins"]),
        Slider("alpha", "Beta prior: α", "1", *SHAPES),
        Slider("beta", "Beta prior: β", "1", *SHAPES),
        Slider("at", "Density at θ", "", optional=True, tabs=["beta"]),
    ],
    show=show,
    examples={
        "Ten flips": {"kind": "beta", "flips": "7H 3T"},
        "Ten times the data": {"kind": "beta", "flips": "70H 30T"},
        "A stubborn prior": {"kind": "beta", "flips": "7H 3T", "alpha": "20", "beta": "20"},
        "One tail unmasks a two-headed coin": {"flips": "HHHHHT", "bias": "1"},
    },
)
