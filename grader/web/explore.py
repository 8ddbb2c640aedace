"""The explorers' pages. Their whole state is in the address."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from grader.explorers import PAGES, explorer_of
from grader.web.access import Rule, allow
from grader.web.pages import page
from grader.web.visit import Visit

blueprint = Blueprint("explore", __name__, url_prefix="/explore")

EXPLORERS = {name: explorer_of(name) for name in PAGES}


@blueprint.get("")
@allow(Rule.PUBLIC)
def index(visit: Visit) -> ResponseReturnValue:
    return page("explore/index.html", explorers=EXPLORERS)


@blueprint.get("/<name>")
@allow(Rule.PUBLIC)
def explorer(visit: Visit, name: str) -> ResponseReturnValue:
    if name not in EXPLORERS:
        abort(404)
    state, result = EXPLORERS[name].run(request.args.to_dict(flat=False))
    return page(
        "explore/explorer.html",
        400 if result.failed else 200,
        explorer=EXPLORERS[name],
        state=state,
        result=result,
    )
