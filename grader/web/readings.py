"""How an answer is read, for a student who is still typing it. No key is looked at."""

from flask import Response, request
from quicktions import Fraction

from grader.marking import Mark, Marker, Verdict, join_answer
from grader.marking.kinds.text import Written
from grader.problems import Problem
from grader.web.pages import page


def reading_of(problem: Problem) -> Response:
    """A piece of HTML about the first part that the post has text for."""
    part = next((part for id, part in problem.parts.items() if id in request.form), None)
    if part is None:
        return Response("")
    with problem.working():
        text = join_answer(part.kind.name, request.form.getlist(part.id))
        mark = part.kind.read_or_mark(text)
        if not isinstance(mark, Mark):
            value, read_as = mark
            mark = Mark(
                Verdict.PENDING, Fraction(0), read_as, tex=part.kind.preview_tex(value, read_as)
            )
        written = Written.of(text).typed if part.kind.marked_by is Marker.STAFF else ""
        return page("reading.html", mark=mark, typeset=part.typeset(mark), written=written)
