"""Practice on the built-in exercises. It needs no account and stores nothing."""

from collections.abc import Iterable
from secrets import randbelow

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from grader.course.exercises.previews import preview
from grader.course.exercises.versions import BUILT_INS
from grader.problems import TOPICS, Exercise
from grader.problems.practice import draw_practice, is_in_practice
from grader.web import sheets
from grader.web.access import Rule, allow
from grader.web.pages import page, whole_number
from grader.web.visit import Visit

blueprint = Blueprint("practice", __name__, url_prefix="/practice")

SEEDS = 9_999_999
AIMING_DRAWS = 20


@blueprint.get("")
@allow(Rule.PUBLIC)
def index(visit: Visit) -> ResponseReturnValue:
    topics, wanted = by_topic(filter(is_in_practice, BUILT_INS)), request.args.get("topic", "")
    return page("practice.html", topics={wanted: topics[wanted]} if wanted in topics else topics)


def by_topic(exercises: Iterable[Exercise]) -> dict[str, list[Exercise]]:
    """In the order of the course, followed by instructors' own topics."""
    topics: dict[str, list[Exercise]] = {topic: [] for topic in TOPICS}
    for exercise in exercises:
        topics.setdefault(exercise.topic, []).append(exercise)
    return {topic: listed for topic, listed in topics.items() if listed}


def offers(name: str) -> bool:
    return name in BUILT_INS and is_in_practice(BUILT_INS[name])


@blueprint.route("/<name>", methods=["GET", "POST"])
@allow(Rule.PUBLIC, csrf=False)
def exercise(visit: Visit, name: str) -> ResponseReturnValue:
    if not offers(name):
        abort(404)
    exercise, aim = BUILT_INS[name], request.args.get("aim")
    seed = whole_number("seed") or _fresh_seed(exercise, aim)
    problem = draw_practice(exercise, seed)
    tried = preview(problem, sheets.posted(), solved="show-solution" in request.values)
    return page("practise.html", exercise=exercise, seed=seed, aim=aim, **sheets.shown(tried))


def _fresh_seed(exercise: Exercise, mistake: str | None) -> int:
    """If a mistake is named, that of a problem which tempts one to make it."""
    for _ in range(AIMING_DRAWS):
        seed = 1 + randbelow(SEEDS)
        parts = draw_practice(exercise, seed).parts.values() if mistake else ()
        if not mistake or any(mistake in part.mistaken_answers() for part in parts):
            break
    return seed
