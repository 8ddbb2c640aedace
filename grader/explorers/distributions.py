"""Distributions: a loaded die, a Gaussian and a mixture, each with its CDF."""

import math
from functools import partial

from quicktions import Fraction

import reference
from grader.errors import InputError
from grader.explorers.explorer import Explorer, Result, State, approximately, say
from grader.explorers.fields import Slider, Tabs
from grader.rendering import Text, bar_chart, cdf_plot, plot, rounded, working

Component = tuple[float, float, float]  # weight, mean, variance

DIE, MIXTURE, CURVES = ["die"], ["mixture"], ["gaussian", "mixture"]
ANYWHERE, SPREADS = (-(10**6), 10**6), (10**-6, 10**9)


def show(state: State) -> Result:
    return die(state) if state["kind"] == "die" else curve(state)


def die(state: State) -> Result:
    sides, at = state["sides"], state["at"]
    masses = reference.loaded_die(state["p"], state["face"], sides)
    totals = [0, *reference.cumulative(masses)]
    steps = [(face + side, total) for face, total in enumerate(totals) for side in (0, 1)]
    counted = range(1, min(at, sides) + 1)
    mass = [
        bar_chart(dict(enumerate(masses, 1)), marked=counted, x_label="face"),
        say(
            "The @ masses sum to 1, so a die has @ free parameters. The mean is $E[X] @$.",
            sides,
            reference.mass_parameters(sides),
            working(reference.discrete_mean(masses)),
        ),
    ]
    cdf = [
        cdf_plot(steps, at=at, x_label="face"),
        say("The CDF jumps at each face by that face's mass, and is flat in between."),
    ]
    headline = say(r"$P(X \le @) @$", at, working(reference.discrete_cdf(masses, at)))
    return Result(headline, {"Mass function": mass, "Cumulative distribution function": cdf})


def curve(state: State) -> Result:
    low, high = state["low"], state["high"]
    if low is not None and high is not None and low > high:
        raise InputError("The interval runs backwards: its start must not be above its end.")
    mixture = components(state)
    density = partial(reference.mixture_pdf, mixture=mixture)
    cdf = partial(reference.mixture_cdf, mixture=mixture)
    parts = {
        f"{rounded(w)} × N({rounded(m)}, {rounded(v)})": partial(weighted, (w, m, v))
        for w, m, v in mixture
    }
    curves = {"mixture": density, **parts} if len(mixture) > 1 else {"": density}
    window = visible_range(mixture, low, high)
    ends = [end for end in (high, low) if end is not None]
    sections = {
        "Density": [
            plot(curves, *window, shade=(low, high), peaks=[mean for _, mean, _ in mixture]),
            say(
                "The shaded area is the probability. A height is not: it may exceed 1. "
                "The mean is @ and the variance @.",
                rounded(reference.mixture_mean(mixture)),
                rounded(reference.mixture_variance(mixture)),
            ),
        ],
        "Cumulative distribution function": [
            cdf_plot(cdf, *window, at=ends[0] if ends else None),
            say("Its height $F(x)$ is the area under the density to the left of $x$."),
            *(say("$$F(@) @$$", end, approximately(cdf(end))) for end in reversed(ends)),
        ],
    }
    return Result(headline(mixture, low, high), sections)


def components(state: State) -> list[Component]:
    first = float(state["mean"]), float(state["variance"])
    if state["kind"] == "gaussian":
        return [(1.0, *first)]
    weight, second = state["weight"], (float(state["mean2"]), float(state["variance2"]))
    return [(float(weight), *first), (float(reference.complement(weight)), *second)]


def weighted(component: Component, x: float) -> float:
    weight, mean, variance = component
    return weight * reference.gaussian_pdf(x, mean, variance)


def visible_range(mixture: list[Component], *ends: Fraction | None) -> tuple[float, float]:
    """From −8 to 8 while that suits, so that a slider moves the curve and not the axis."""
    spans = [(mean, math.sqrt(variance)) for _, mean, variance in mixture]
    if all(abs(mean) + 2 * sd <= 8 and sd >= 0.4 for mean, sd in spans):
        return -8, 8
    low, high = min(m - 4 * sd for m, sd in spans), max(m + 4 * sd for m, sd in spans)
    near = [float(end) for end in ends if end is not None and 2 * low - high < end < 2 * high - low]
    return min([low, *near]), max([high, *near])


def headline(mixture: list[Component], low: Fraction | None, high: Fraction | None) -> Text:
    def mixed(each: partial[float]) -> str:
        """Weighing the components' own tails keeps digits that F(b) − F(a) would cancel."""
        weights = [weight for weight, _, _ in mixture]
        chances = [each(mean, variance) for _, mean, variance in mixture]
        return approximately(reference.total_probability(weights, chances))

    if low is not None and high is not None:
        p = mixed(partial(reference.gaussian_interval, low, high))
        return say(r"$P(@ \le X \le @) = F(@) - F(@) @$", low, high, high, low, p)
    if high is not None:
        return say(
            r"$P(X \le @) = F(@) @$", high, high, mixed(partial(reference.gaussian_cdf, high))
        )
    if low is not None:
        return say(
            r"$P(X \ge @) = 1 - F(@) @$", low, low, mixed(partial(reference.gaussian_tail, low))
        )
    moments = reference.mixture_mean(mixture), reference.mixture_variance(mixture)
    return say("The mean is @ and the variance @.", *(rounded(each, 6) for each in moments))


EXPLORER = Explorer(
    title="Distributions",
    summary="Load a die, stretch a Gaussian or mix two, and watch the CDF follow.",
    topics=["distributions"],
    fields=[
        Tabs(
            "kind",
            "Distribution",
            "gaussian",
            {"die": "Loaded die", "gaussian": "Gaussian", "mixture": "Mixture"},
        ),
        Slider("p", "Probability of the loaded face", "0.4", tabs=DIE),
        Slider("face", "Loaded face", "1", (1, 20), (1, 6, 1), whole=True, tabs=DIE),
        Slider("at", "Add up the faces to", "3", (1, 20), (1, 6, 1), whole=True, tabs=DIE),
        Slider("sides", "Sides", "6", (2, 20), (2, 20, 1), whole=True, tabs=DIE),
        Slider("weight", "Weight of the first Gaussian", "0.3", tabs=MIXTURE),
        Slider("mean", "Mean μ", "0", ANYWHERE, (-4, 4, 0.1), tabs=["gaussian"]),
        Slider("mean", "First mean", "-2", ANYWHERE, (-4, 4, 0.1), tabs=MIXTURE),
        Slider("variance", "Variance σ²", "1", SPREADS, (0.2, 4, 0.1), tabs=["gaussian"]),
        Slider("variance", "First variance", "1", SPREADS, (0.2, 4, 0.1), tabs=MIXTURE),
        Slider("mean2", "Second mean", "3", ANYWHERE, (-4, 4, 0.1), tabs=MIXTURE),
        Slider("variance2", "Second variance", "4", SPREADS, (0.2, 4, 0.1), tabs=MIXTURE),
        Slider(
            "low",
            "Shade from",
            "",
            ANYWHERE,
            (-8, 8, 0.1),
            optional=True,
            hint="Leave an end empty for a whole tail.",
            tabs=CURVES,
        ),
        Slider("high", "Shade to", "1", ANYWHERE, (-8, 8, 0.1), optional=True, tabs=CURVES),
    ],
    show=show,
    examples={
        "Within one standard deviation": {"low": "-1"},
        "A density that exceeds 1": {"variance": "0.01", "high": "0.1"},
        "Two Gaussians that merge into one peak": {"kind": "mixture", "mean": "1", "mean2": "2"},
        "A fair die": {"kind": "die", "p": "1/6"},
    },
)
