"""The administrator's page for learning platforms."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint
from flask.typing import ResponseReturnValue
from wtforms import SelectChoice, SelectField, StringField
from wtforms.validators import DataRequired, Length

from grader.campus import platforms
from grader.errors import InputError
from grader.web.access import Rule, allow
from grader.web.forms import Form, line
from grader.web.pages import go, page, site, whole_number
from grader.web.visit import Visit

blueprint = Blueprint("platforms", __name__, url_prefix="/admin/platforms")
LISTS = ("deployments", "service_hosts")


def several(label: str, hint: str, *checks: Any) -> Any:
    return StringField(label, [*checks, Length(max=10_000)], description=hint, default="")


class PlatformForm(Form):
    kind = SelectField("LMS", choices=[SelectChoice(k, k.capitalize()) for k in platforms.KINDS])
    address = line("Its address", "Where people use it, such as https://lms.example.edu.")
    client_id = line("Client id")
    deployments = several("Deployment ids", "Separate several with spaces.", DataRequired())
    name = line("Name", "What people call it. Empty: its address.", required=False)
    issuer = line("Issuer", "Also called the platform id.", required=False)
    auth_url = line("Authentication request URL", required=False)
    token_url = line("Access token URL", required=False)
    keys_url = line("Public keyset URL", required=False)
    audience = line("Token audience", "Empty: the access token URL.", required=False)
    service_hosts = several("Other service hosts", "Its further addresses, separated by spaces.")

    def platform(self) -> platforms.Platform:
        lists: dict[str, Any] = {
            name: (self[name].data or "").replace(",", " ").split() for name in LISTS
        }
        return platforms.describe(**(self.data | lists))


def _filled(platform: platforms.Platform) -> dict[str, Any]:
    address, *others = platform.service_hosts
    lists = {"deployments": " ".join(platform.deployments), "service_hosts": " ".join(others)}
    return asdict(platform) | lists | {"kind": "other", "address": address}


@blueprint.route("", methods=["GET", "POST"])
@allow(Rule.ADMIN)
def index(visit: Visit) -> ResponseReturnValue:
    edited = whole_number("edit")
    form = PlatformForm(data=_filled(platforms.get(visit.db, edited)) if edited else None)
    if form.is_valid_post():
        with form.reporting():
            platform = platforms.register(visit.db, form.platform())
            return go(".index", f"{platform.name} is registered.")
    return page(
        "campus/platforms.html",
        form=form,
        edited=edited,
        platforms=platforms.registered(visit.db),
        ours=platforms.our_addresses(site()),
    )


@blueprint.post("/remove")
@allow(Rule.ADMIN)
def remove(visit: Visit) -> ResponseReturnValue:
    if not (platform_id := whole_number("platform")):
        raise InputError("Say which platform to remove.")
    platforms.remove(visit.db, platform_id)
    return go(".index", "The platform is removed. Accounts and work are kept.")
