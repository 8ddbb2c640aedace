"""Tables and figures: those of `rendering`, and the same for the records of `reference`."""

import math
from collections.abc import Callable, Collection, Sequence
from functools import partial, wraps
from typing import Any

from quicktions import Fraction

import reference
from grader import rendering
from grader.problems.errors import Fault
from grader.problems.helpers.basics import list_
from grader.problems.language.budget import spend
from grader.problems.language.operators import entry
from grader.problems.language.values import Number, describe
from grader.problems.language.writing import rounded_to
from grader.rendering import Figure
from grader.rendering.plots import Interval
from reference.polynomials import evaluate


def _watched(table: Callable[..., Figure]) -> Callable[..., Figure]:
    @wraps(table)
    def watched(*arguments: Any, **keywords: Any) -> Figure:
        figure = table(*arguments, **keywords)
        cells = [*arguments, *keywords.values()]
        return figure if keywords.get("digits") is None else rounded_to(cells, figure)

    return watched


def _paid(curve: Callable[[float], Number]) -> Callable[[float], Number]:
    def height(x: float) -> Number:
        spend(10)
        return curve(x)

    return height


def _expect(value: Any, kind: type) -> None:
    if not isinstance(value, kind):
        raise Fault(f"expected a {kind.__name__}, not {describe(value)}")


def figures(several: Any) -> Figure:
    """Several tables or figures, one under the other."""
    listed = list_(several)
    for figure in listed:
        _expect(figure, Figure)

    def joined(form: str, gap: str) -> str:
        pieces = []
        for figure in listed:
            pieces.append(getattr(figure, form))
            spend(len(pieces[-1]))
        return gap.join(pieces)

    return Figure(partial(joined, "html", ""), partial(joined, "plain", "\n\n"))


def network_tables(
    network: reference.Network, nodes: str | Collection[str] | None = None
) -> Figure:
    """The tables of a network, or of some of its nodes. For a node whose states are False and
    True, only the probability of True is shown."""
    _expect(network, reference.Network)

    def table(name: str) -> Figure:
        node = entry(network.tables, name)
        parents: Any = {parent: network.states[parent] for parent in node.parents}
        shown = slice(1 if node.states == (False, True) else 0, None)
        states: Any = node.states[shown]
        return rendering.cpt_table(name, states, parents, [row[shown] for row in node.rows])

    chosen = [nodes] if isinstance(nodes, str) else network.nodes if nodes is None else nodes
    return figures([table(name) for name in list_(chosen)])


def show_factor(factor: reference.Factor, name: str = "φ", *, digits: int | None = None) -> Figure:
    """The table of a `Factor`."""
    _expect(factor, reference.Factor)
    states: Any = factor.states
    return rendering.factor_table(states, factor.values, name, digits=digits)


def mixture_plot(
    mixture: Sequence[Sequence[Number]], *, shade: Interval | None = None, x_label: str = "x"
) -> Figure:
    """The density of (weight, mean, variance) components. An end of `shade` may be None."""
    components = [list(map(float, component)) for component in list_(mixture)]
    reference.mixture_pdf(0, components)  # refuses a bad mixture now, at its place in the spec
    ends = [mean + z * variance**0.5 for _, mean, variance in components for z in (-4, 4)]
    density = _paid(lambda x: reference.mixture_pdf(x, components))
    means = [mean for _, mean, _ in components]
    low, high = min(ends), max(ends)
    return rendering.plot({"": density}, low, high, shade=shade, x_label=x_label, peaks=means)


def gaussian_plot(
    mean: Number, variance: Number, *, shade: Interval | None = None, x_label: str = "x"
) -> Figure:
    """The density of N(mean, variance), with an interval such as [1, None] shaded."""
    return mixture_plot([(1, mean, variance)], shade=shade, x_label=x_label)


def beta_plot(curves: dict[str, Sequence[Number]], *, x_label: str = "θ") -> Figure:
    """Beta densities from a dict such as {"posterior": (8, 4), "prior": (1, 1)}."""
    _expect(curves, dict)
    if any(len(pair) != 2 for pair in curves.values()):
        raise Fault("each curve is a pair (alpha, beta)")
    betas = {name: (float(alpha), float(beta)) for name, (alpha, beta) in curves.items()}
    densities = {name: _paid(partial(_beta_height, *beta)) for name, beta in betas.items()}
    means = [reference.beta_mean(*beta) for beta in betas.values()]
    return rendering.plot(densities, 0, 1, x_label=x_label, peaks=means)


def _beta_height(alpha: float, beta: float, x: float) -> Number:
    is_pole = (x == 0 and alpha < 1) or (x == 1 and beta < 1)
    return math.inf if is_pole else reference.beta_pdf(x, alpha, beta)


def corners(curve: Any) -> list[tuple[Number, Number]]:
    """Points along a curve of pieces, such as a `uniform_density`, for the plots."""
    reference.area(curve)  # refuses what is not a curve
    points = []
    for low, high, coefficients in list_(curve):
        steps = 1 if len(coefficients) <= 2 else 40
        for x in (low + (high - low) * Fraction(n, steps) for n in range(steps + 1)):
            spend(10)
            points.append((x, evaluate(coefficients, x)))
    return list(dict.fromkeys(points))  # pieces that meet share a corner


_TABLES: tuple[Callable[..., Figure], ...] = (
    *(rendering.table, rendering.joint_table, rendering.three_way_table),
    *(rendering.cpt_table, rendering.factor_table, show_factor),
)
HELPERS = [
    *map(_watched, _TABLES),
    *(network_tables, rendering.dag, rendering.frequency_tree, rendering.tree, rendering.venn),
    *(rendering.bar_chart, rendering.plot, rendering.density_plot, rendering.cdf_plot, corners),
    *(gaussian_plot, mixture_plot, beta_plot, figures),
]
