"""The pictures in a course's own exercises."""

from flask import Blueprint, Response

from grader.course.exercises import files
from grader.problems.files import PICTURE_HEADERS, PICTURES_ADDRESS
from grader.web.access import Rule, allow
from grader.web.visit import Visit

blueprint = Blueprint("pictures", __name__)

# A picture's name is a digest of its data, so a browser never needs to ask for it again.
CACHING = {"Cache-Control": f"private, max-age={30 * 24 * 3600}, immutable"}


@blueprint.get(f"{PICTURES_ADDRESS}/<picture>")
@allow(Rule.SIGNED_IN)
def show(visit: Visit, picture: str) -> Response:
    found = files.picture(visit.db, visit.account, picture)
    return Response(found.data, headers=PICTURE_HEADERS | CACHING, content_type=found.media_type)
