"""Markdown, mathematics, numbers, tables and figures, each for a page and for a terminal.

The HTML holds no style attribute, script or id, and loads nothing. Its look is in
grader/web/static/figures.css.
"""

from grader.rendering.graphs import dag
from grader.rendering.numbers import equals, exact, fraction, percent, rounded, working
from grader.rendering.output import Figure, RenderError, Text
from grader.rendering.tables import cpt_table, factor_table, joint_table, table, three_way_table
from grader.rendering.template import Template, Value, markdown
from grader.rendering.tex import as_tex

__all__ = [
    "Figure",
    "RenderError",
    "Template",
    "Text",
    "Value",
    "as_tex",
    "cpt_table",
    "dag",
    "equals",
    "exact",
    "factor_table",
    "fraction",
    "joint_table",
    "markdown",
    "percent",
    "rounded",
    "table",
    "three_way_table",
    "working",
]
