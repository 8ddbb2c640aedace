"""What the class finds hard, in figures and plots."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from grader.course.assignments import assignments
from grader.course.exercises import versions
from grader.course.grades import insight
from grader.course.grades.insight import ItemFigures, Overview, PartFigures
from grader.course.people import enrolments
from grader.points import percent
from grader.problems import SpecError, draw, mistake_id, mistake_title
from grader.rendering import Figure, histogram, horizontal_bars
from grader.web.access import Rule, allow
from grader.web.pages import page, whole_number
from grader.web.visit import Visit

blueprint = Blueprint("insight", __name__)

HARDEST = 6
MANY_ATTEMPTS = 4
MISTAKES_PLOTTED = 8
STUCK_PAGE = 25


@dataclass(frozen=True)
class Wording:
    """A part's question and its mistakes' explanations, in the numbers of one sample problem."""

    ask: Markup = field(default_factory=Markup)
    says: Mapping[str, Markup] = field(default_factory=dict)


@blueprint.app_template_filter()
def out_of(count: int, total: int) -> str:
    """
    >>> out_of(2, 3), out_of(1, 500), out_of(0, 0)
    ('67% (2)', '<1% (1)', '–')
    """
    if not total:
        return "–"
    return f"{'<1%' if 0 < count / total < 0.01 else percent(count / total)} ({count:,})"


@blueprint.get("/insight")
@allow(Rule.STAFF)
def index(visit: Visit) -> ResponseReturnValue:
    overview = insight.overview(visit.db, visit.actor)
    return page("staff/insight.html", overview=overview, hardest=_hardest(overview))


def _hardest(overview: Overview) -> Figure | None:
    scores = [
        (f"{item.title} ({assignment.title})", summary.mean)
        for assignment in overview.assignments
        for item in assignment.items
        if (summary := overview.summaries[item.id]).shares
    ]
    lowest = sorted(scores, key=lambda pair: pair[1])[:HARDEST]
    notes = [percent(score) for _, score in lowest]
    return (
        horizontal_bars(lowest, title="Lowest mean scores", notes=notes, top=1) if lowest else None
    )


@blueprint.get("/insight/<id:item_id>")
@allow(Rule.STAFF)
def exercise(visit: Visit, item_id: int) -> ResponseReturnValue:
    db, course, section = visit.db, visit.actor.course, request.args.get("section", "")
    item = assignments.get_item(db, course, item_id)
    assignment = assignments.get(db, course, item.assignment_id)
    figures = insight.of_item(db, visit.actor, item, section)
    wordings = _wordings(versions.get(db, item.version_id), figures)
    parts = {id: figures.parts.get(id, PartFigures()) for id in wordings}
    number = whole_number("page") or 1
    return page(
        "staff/insight_item.html",
        item=item,
        assignment=assignment,
        figures=figures,
        scores=_scores_plot(figures),
        parts=parts,
        wordings=wordings,
        plots={id: _plots(part) for id, part in parts.items() if part.tried},
        attempts={id: _attempts(part) for id, part in parts.items()},
        stuck=figures.stuck[(number - 1) * STUCK_PAGE : number * STUCK_PAGE],
        paging=(number, -(-len(figures.stuck) // STUCK_PAGE)),
        discrimination_students=insight.DISCRIMINATION_STUDENTS,
        section=section,
        sections=enrolments.sections(db, course),
    )


def _wordings(version: versions.Version, figures: ItemFigures) -> dict[str, Wording]:
    """In the order asked, then the parts that only earlier versions have."""
    wordings: dict[str, Wording] = {}
    with suppress(SpecError):  # a faulty spec is when the figures matter most
        exercise = versions.exercise_of(version)
        wordings = dict.fromkeys(exercise.part_ids, Wording())
        for id, part in draw(exercise, seed=1).parts.items():
            says = {mistake_id(mistake): part.say(mistake).inline for mistake in part.spec.mistakes}
            wordings[id] = Wording(part.ask.inline, says)
    return wordings | {id: Wording() for id in sorted(figures.parts) if id not in wordings}


def _scores_plot(figures: ItemFigures) -> Figure:
    percents = [100 * min(score, 1) for score in figures.summary.shares]
    return histogram(percents, bins=5, x_label="score, %", y_label="students")


def _attempts(part: PartFigures) -> dict[str, int]:
    """How many students solved the part at each attempt."""
    needed = Counter(min(attempts, MANY_ATTEMPTS) for attempts in part.needed)
    few = {f"At attempt {n}": needed[n] for n in range(1, MANY_ATTEMPTS)}
    many = {f"At attempt {MANY_ATTEMPTS} or later": needed[MANY_ATTEMPTS]}
    return few | many | {"Not solved": part.tried - part.solved}


def _plots(part: PartFigures) -> list[Figure]:
    mistakes = {mistake_title(id): n for id, n in part.mistakes[:MISTAKES_PLOTTED]}
    tried = part.tried
    return [
        horizontal_bars(
            bars, title=title, notes=[out_of(n, tried) for n in bars.values()], top=tried
        )
        for title, bars in (("When it was solved", _attempts(part)), ("Named mistakes", mistakes))
        if bars
    ]
