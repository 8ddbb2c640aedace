"""Practice on the built-in exercises. It needs no account and stores nothing."""

import re
from collections.abc import Iterable
from functools import cache
from secrets import randbelow
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.course.exercises.previews import preview
from grader.course.exercises.versions import BUILT_INS
from grader.folding import fold
from grader.problems import TOPICS, Exercise, Outline
from grader.problems.expressions import split_holes
from grader.problems.practice import draw_practice, is_in_practice
from grader.web import sheets
from grader.web.access import Rule, allow
from grader.web.pages import page, topic_title
from grader.web.readings import reading_of
from grader.web.visit import Visit

blueprint = Blueprint("practice", __name__, url_prefix="/practice")

SEEDS = 9_999_999
AIMING_DRAWS = 20
ANSWER = "answer-"  # in an address, followed by a part's id
LONGEST_ADDRESS = 3500  # gunicorn takes 4,094 bytes


@blueprint.get("")
@allow(Rule.PUBLIC)
def index(visit: Visit) -> ResponseReturnValue:
    words, wanted = request.args.get("q", "")[:200], request.args.get("topic", "")
    # Of the built-ins, only the programs are left out of practice. A test sees to that.
    topics = by_topic(it for it in BUILT_INS.outlines if not it.runs_code and _mentions(it, words))
    chosen = {wanted: topics[wanted]} if wanted in topics else topics
    return page("practice.html", topics=chosen, words=words)


def _mentions(exercise: Outline, words: str) -> bool:
    return all(word in _searched(exercise) for word in _plain(words).split())


@cache
def _searched(exercise: Outline) -> str:
    about = [exercise.id, exercise.title, topic_title(exercise.topic), exercise.difficulty]
    between_holes = list(split_holes(exercise.template))[::2]
    return _plain(" ".join([*about, *(piece for piece, _ in between_holes)]))


def _plain(text: str) -> str:
    """
    >>> _plain("Bayes’ rule, d-Separation")
    'bayes rule d separation'
    """
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


def by_topic(exercises: Iterable[Outline]) -> dict[str, list[Outline]]:
    """In the order of the course, followed by instructors' own topics."""
    topics: dict[str, list[Outline]] = {topic: [] for topic in TOPICS}
    for exercise in exercises:
        topics.setdefault(exercise.topic, []).append(exercise)
    return {topic: listed for topic, listed in topics.items() if listed}


def offers(name: str) -> bool:
    return name in BUILT_INS and is_in_practice(BUILT_INS[name])


@blueprint.route("/<name>", methods=["GET", "POST"])
@allow(Rule.PUBLIC, csrf=False)
def exercise(visit: Visit, name: str) -> ResponseReturnValue:
    """The address holds the seed and the answers, so reloading or going back shows the same."""
    exercise, aim = _offered(name), request.args.get("aim")
    seed = _seed() or _fresh_seed(exercise, aim)
    answers = {id: texts for id in exercise.parts if any(texts := _typed(id))}
    solved = "show-solution" in request.values
    if request.method == "POST" or not _seed():
        query: dict[str, Any] = {ANSWER + id: texts for id, texts in answers.items()}
        query["show-solution"] = "yes" if solved else None
        address = url_for(".exercise", name=name, seed=seed, aim=aim, **query)
        if len(address) <= LONGEST_ADDRESS:
            return redirect(address)
    tried = preview(draw_practice(exercise, seed), answers, solved=solved)
    response = page("practise.html", exercise=exercise, seed=seed, aim=aim, **sheets.shown(tried))
    response.headers["Cache-Control"] = "private, no-cache"  # Back works after a long post too
    return response


def _typed(part_id: str) -> list[str]:
    return request.form.getlist(part_id) or request.args.getlist(ANSWER + part_id)


@blueprint.post("/<name>/reading")
@allow(Rule.PUBLIC, csrf=False)
def reading(visit: Visit, name: str) -> ResponseReturnValue:
    return reading_of(draw_practice(_offered(name), _seed() or 1))


def _seed() -> int | None:
    """Not from the form, where a part may be called `seed`."""
    seed = request.args.get("seed", 0, type=int)
    return seed if 0 < seed <= SEEDS else None


def _offered(name: str) -> Exercise:
    if not offers(name):
        abort(404)
    return BUILT_INS[name]


def _fresh_seed(exercise: Exercise, mistake: str | None) -> int:
    """If a mistake is named, that of a problem which tempts one to make it."""
    for _ in range(AIMING_DRAWS):
        seed = 1 + randbelow(SEEDS)
        parts = draw_practice(exercise, seed).parts.values() if mistake else ()
        if not mistake or any(mistake in part.mistaken_answers() for part in parts):
            break
    return seed
