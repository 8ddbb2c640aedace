"""The explorers: change something, and watch the result. Their whole state is in the address."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from grader.web.access import Rule, allow
from grader.web.explore import (
    beliefs,
    coin_flips,
    cpt_size,
    d_separation,
    distributions,
    joint_table,
    medical_test,
    satellite,
    structures,
)
from grader.web.pages import page
from grader.web.visit import Visit

blueprint = Blueprint("explore", __name__, url_prefix="/explore")

EXPLORERS = {
    "beliefs": beliefs.EXPLORER,
    "distributions": distributions.EXPLORER,
    "joint-table": joint_table.EXPLORER,
    "medical-test": medical_test.EXPLORER,
    "coin-flips": coin_flips.EXPLORER,
    "satellite": satellite.EXPLORER,
    "structures": structures.EXPLORER,
    "d-separation": d_separation.EXPLORER,
    "cpt-size": cpt_size.EXPLORER,
}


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
