"""Markdown, mathematics, numbers, tables and figures, each for a page and for a terminal.

The HTML holds no style attribute, script or id, and loads nothing from another site. Its look is
in grader/web/static/figures.css.
"""

from grader.rendering.bars import bar_chart, histogram, horizontal_bars
from grader.rendering.graphs import dag
from grader.rendering.numbers import equals, exact, fraction, percent, rounded, working
from grader.rendering.output import Figure, Output, RenderError, Text
from grader.rendering.plots import cdf_plot, density_plot, plot, prior_posterior_plot
from grader.rendering.sets import venn
from grader.rendering.tables import (
    Cell,
    cpt_table,
    factor_table,
    joint_table,
    table,
    three_way_table,
)
from grader.rendering.template import Template, Value, markdown
from grader.rendering.tex import as_tex
from grader.rendering.trees import frequency_tree, tree

__all__ = [
    "Cell",
    "Figure",
    "Output",
    "RenderError",
    "Template",
    "Text",
    "Value",
    "as_tex",
    "bar_chart",
    "cdf_plot",
    "cpt_table",
    "dag",
    "density_plot",
    "equals",
    "exact",
    "factor_table",
    "fraction",
    "frequency_tree",
    "histogram",
    "horizontal_bars",
    "joint_table",
    "markdown",
    "percent",
    "plot",
    "prior_posterior_plot",
    "rounded",
    "table",
    "three_way_table",
    "tree",
    "venn",
    "working",
]
