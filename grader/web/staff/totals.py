"""Categories, the assignments that count, and excusing a student."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from wtforms import SelectChoice

from grader import points
from grader.accounts.accounts import MAX_TEXT
from grader.course.assignments import assignments
from grader.course.grades import schemes
from grader.course.grades.schemes import Category, Place, Scheme
from grader.errors import InputError
from grader.quoting import one_line
from grader.storage.database import writing
from grader.web.access import Rule, allow
from grader.web.forms import Form
from grader.web.pages import go, page
from grader.web.staff.forms import read_points
from grader.web.visit import Visit

blueprint = Blueprint("totals", __name__)

NEW_ROWS = ("a", "b", "c")  # the form's empty rows, beside those named by a category's id
COUNTS, UNCOUNTED = "yes", "no"


def place_choices(scheme: Scheme) -> list[SelectChoice]:
    listed = [SelectChoice(str(it.id), it.name) for it in scheme.categories]
    return [
        *(listed or [SelectChoice(COUNTS, "Counts")]),
        SelectChoice(UNCOUNTED, "Does not count"),
    ]


def place_value(scheme: Scheme, assignment_id: int) -> str:
    if category := scheme.category_of(assignment_id):
        return str(category.id)
    return COUNTS if scheme.counts(assignment_id) else UNCOUNTED


def read_place(value: str) -> Place:
    return Place(value != UNCOUNTED, int(value) if value.isdecimal() and len(value) < 10 else None)


@blueprint.route("/categories", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def categories(visit: Visit) -> ResponseReturnValue:
    db, actor = visit.db, visit.actor
    scheme, listed = schemes.read(db, actor.course), assignments.of_course(db, actor.course)
    stored = {f"place-{it.id}": place_value(scheme, it.id) for it in listed}
    labels = {f"place-{it.id}": f"The category of {it.title}" for it in listed}
    for name, weight, drops, id in scheme.categories:
        row = {"name": name, "weight": points.show(weight), "drops": str(drops)}
        stored |= {f"{column}-{id}": text for column, text in row.items()}
        labels |= {f"{column}-{id}": f"The {column} of {name}" for column in row}
    form, rows = Form(stored, labels), [*(str(it.id) for it in scheme.categories), *NEW_ROWS]
    typed = stored | form.posted.to_dict()
    if form.is_valid_post():
        with form.reporting():
            with writing(db):
                places = {it.id: read_place(typed[f"place-{it.id}"]) for it in listed}
                schemes.set_places(db, actor, places)
                schemes.set_categories(db, actor, [c for r in rows if (c := _category(typed, r))])
            return go(".categories", "The categories are saved.")
    return page(
        "staff/categories.html",
        form=form,
        rows=rows,
        typed=typed,
        scheme=scheme,
        assignments=listed,
        choices=place_choices(scheme),
    )


def _category(typed: dict[str, str], row: str) -> Category | None:
    """None for a row without a name."""
    name, weight, drops = (typed.get(f"{it}-{row}", "").strip() for it in Category._fields[:3])
    name = one_line(name)[:MAX_TEXT]
    if not name:
        if weight and row in NEW_ROWS:
            raise InputError(f"Give a name to the category of weight {weight}.")
        return None
    if not (drops or "0").isdecimal() or len(drops) > 3:
        raise InputError(f"Say how many scores “{name}” drops with a whole number, such as 1.")
    try:
        share = read_points(weight.removesuffix("%"))
    except InputError as error:
        raise InputError(f"Give “{name}” a weight, such as 30 or 12.5.") from error
    return Category(name, share, int(drops or 0), None if row in NEW_ROWS else int(row))


@blueprint.post("/people/<id:enrolment_id>/excusals/<id:assignment_id>")
@allow(Rule.INSTRUCTOR)
def excuse(visit: Visit, enrolment_id: int, assignment_id: int) -> ResponseReturnValue:
    is_excused = "excuse" in request.form
    schemes.excuse(visit.db, visit.actor, assignment_id, enrolment_id, is_excused=is_excused)
    message = "Excused. Their total leaves it out." if is_excused else "It counts again."
    return go("staff.people.person", message, enrolment_id=enrolment_id)
