"""An LMS on loopback. Its LTI messages, tokens and signature checks are those of the package
lti1p3platform. Around it are pages, storage, and the habits of Canvas and Moodle that matter."""

from collections import Counter
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from html import escape
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import jwt
from flask import Flask, abort, request
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService
from werkzeug.serving import make_server

from grader.campus import platforms

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
LEARNER, TEACHER = [f"{ROLE}#Learner"], [f"{ROLE}#Instructor"]
ASSISTANT = [*TEACHER, f"{ROLE}/Instructor#TeachingAssistant"]
ISSUER, CLIENT, DEPLOYMENT = "https://lms.example", "sample-client", "7:sample"
CANVAS = "https://canvas.instructure.com/lti/submission"
AGS = "https://purl.imsglobal.org/spec/lti-ags/scope/"
PAGE = 2


@cache
def key_pair(_name):
    """The private key stays loaded, since loading it takes far longer than signing."""
    key = JWK.generate(kty="RSA", size=2048)
    return key.get_op_key("sign"), key.export_to_pem().decode()


@contextmanager
def serving(app):
    """Yields the address of a WSGI app. Browsers take `localhost` and 127.0.0.1 for two sites."""
    server = make_server("127.0.0.1", 0, app, threaded=True)
    thread = Thread(target=server.serve_forever, args=[0.01])
    thread.start()
    try:
        yield f"http://localhost:{server.server_port}"
    finally:
        server.shutdown()
        thread.join()


def concrete(base, **methods):
    """A subclass of one of the package's abstract classes, with only the methods that we use."""
    return type(base.__name__, (base,), dict.fromkeys(base.__abstractmethods__) | methods)


class Asked(Request):
    def build_metadata(self, query):
        body = request.get_json(force=True, silent=True)
        return {
            "method": request.method,
            "get_data": query,
            "headers": request.headers,
            "json": body,
        }


class Lms:
    def __init__(self):
        self.registration = Registration().set_iss(ISSUER).set_client_id(CLIENT)
        self.registration.set_deployment_id(DEPLOYMENT)
        self.use_key("first")
        self.platform = concrete(LTI1P3PlatformConfAbstract, init_platform_config=lambda _: None)()
        self.platform._registration = self.registration
        self.people, self.links, self.scores = {}, {"menu": {}}, {}
        self.edited = {}  # Moodle keeps a grade that was edited there, and reports success
        self.attempts = Counter()  # as Canvas counts them
        self.more_claims = {}
        self.context, self.product = "course-1", "moodle"
        self.calls, self.before_score = [], lambda score: None
        self.app = Flask(__name__)
        self.app.before_request(lambda: self.calls.append(request.path))
        for name in ("page", "auth", "keys", "token", "chosen", "members"):
            self.app.add_url_rule(
                f"/{name}", name, getattr(self, f"_{name}"), methods=["GET", "POST"]
            )
        self.app.add_url_rule("/columns", "columns", self._columns)
        self.app.add_url_rule("/columns/<link>/results", "results", self._results)
        self.app.add_url_rule("/columns/<link>/scores", "scores", self._score, methods=["POST"])

    def use_key(self, name):
        private, public = key_pair(name)
        self.registration.set_platform_private_key(private).set_platform_public_key(public)
        self.registration.get_kid = lambda: Registration.get_jwk(public)["kid"]

    def install(self, db, site, keys=None):
        """Register each side with the other. A tool that has no port hands over its `keys`."""
        tool = self.registration.set_oidc_login_url(f"{site}/lti/login")
        tool.set_launch_url(f"{site}/lti/launch").set_deeplink_launch_url(f"{site}/lti/choose")
        tool.set_tool_key_set_url(f"{site}/lti/jwks").set_tool_key_set(keys)
        urls = {f"{name}_url": f"{self.url}/{name}" for name in ("auth", "token", "keys")}
        ids = {"issuer": ISSUER, "client_id": CLIENT, "deployments": [DEPLOYMENT]}
        platform = platforms.describe("other", self.url, name="Sample LMS", **ids, **urls)
        return platforms.register(db, platform)

    def add(self, user, roles=LEARNER, **details):
        named = {"name": f"Sample {user}", "email": f"{user}@example.edu"}
        self.people[user] = {"user_id": user, "roles": roles, **named, **details}

    def points(self, link):
        return {user: s.get("scoreGiven") for (id, user), s in self.scores.items() if id == link}

    def login_url(self, user, link):
        """`link` is the name of a link in the course, or "choose" for deep linking."""
        login = concrete(OIDCLoginAbstract, get_lti_message_hint=lambda _: link)(
            None, self.platform
        )
        if link == "choose":
            login.set_deeplinking_launch_url()
        return login.prepare_preflight_url(user)

    def open(self, browser, user, link="menu"):
        """Follow a link in the course, in a `Browser`."""
        return browser.request("POST", "/lti/launch", self.launch_form(browser, user, link))

    def launch_form(self, browser, user, link="menu"):
        asked = browser.get(self.login_url(user, link), follow=False).headers["Location"]
        with self.app.test_request_context():
            return self._launch(dict(parse_qsl(urlsplit(asked).query)))

    def forge(self, form, key="first", algorithm="RS256", **changes):
        """A launch with some claims changed, or without those set to None."""
        claims = jwt.decode(form["id_token"], options={"verify_signature": False}) | changes
        claims = {name: value for name, value in claims.items() if value is not None}
        secret = {"RS256": key_pair(key)[0], "HS256": "s" * 32}.get(algorithm)
        token = jwt.encode(claims, secret, algorithm, {"kid": self.registration.get_kid()})
        return form | {"id_token": token}

    def _launch(self, query):
        fixed = ("openid", "id_token", "form_post", "none", self.registration.get_launch_url())
        names = ("scope", "response_type", "response_mode", "prompt", "redirect_uri")
        assert tuple(query[name] for name in names) == fixed
        person, link = self.people[query["login_hint"]], query["lti_message_hint"]
        kind = concrete(LTIAdvantageMessageLaunchAbstract, render_launch_form=lambda _, form: form)
        launch = kind(Asked(query), self.platform)
        launch.set_user_data(person["user_id"], person["roles"], person["name"], person["email"])
        launch.set_launch_context_claim(self.context, context_title="Sample LMS course")
        launch.set_nrps(f"{self.url}/members")
        launch.set_extra_claims(
            {
                LTI + "tool_platform": {"product_family_code": self.product},
                LTI + "lis": {"person_sourcedid": person.get("lis_person_sourcedid")},
                LTI + "ext": {"user_username": person.get("ext_user_username")},
            }
        )
        if link == "choose":
            launch.set_dl(f"{self.url}/chosen", extra_data="opaque")
            launch.set_ags(f"{self.url}/columns")
        else:
            item = self.links[link]
            launch.set_resource_link_claim(link, title=item.get("title"))
            launch.set_custom_parameters_claim(item.get("custom", {}))
            column = f"{self.url}/columns/{link}?type_id=1" if "lineItem" in item else None
            launch.set_ags(f"{self.url}/columns", column, allow_creating_lineitems=False)
        launch.set_extra_claims(self.more_claims)
        return launch.lti_launch()

    def _page(self):
        source = escape(self.login_url(request.args["user"], request.args["link"]))
        return f'<h1>Sample LMS</h1><iframe src="{source}" width="100%" height="500"></iframe>'

    def _auth(self):
        form = self._launch(request.args.to_dict())
        fields = "".join(f'<input name="{n}" value="{form[n]}">' for n in ("state", "id_token"))
        script = "<script>document.forms[0].submit()</script>"
        return f'<form method="post" action="{form["launch_url"]}">{fields}</form>{script}'

    def _keys(self):
        return self.platform.get_jwks()

    def _token(self):
        claims = self.platform.tool_validate_and_decode(request.form["client_assertion"])
        assert (claims["iss"], claims["sub"], claims["aud"]) == (CLIENT, CLIENT, request.url)
        return self.platform.get_access_token(request.form)

    def _chosen(self):
        claims = self.platform.tool_validate_and_decode(request.form["JWT"])
        assert (claims["iss"], claims["sub"], claims["aud"]) == (CLIENT, CLIENT, ISSUER)
        assert claims["https://purl.imsglobal.org/spec/lti-dl/claim/data"] == "opaque"
        assert claims[LTI + "deployment_id"] == DEPLOYMENT
        items = self.platform.validate_deeplinking_resp(request.form)
        for column in (item["lineItem"] for item in items if "lineItem" in item):
            assert self.product != "moodle" or column["scoreMaximum"] in range(1, 101)
        self.links |= {item["title"]: item for item in items}
        return f"Added {len(items)}"

    def _members(self):
        def page_of(_, page, limit):
            listed = [p | {"roles": p.get("listed_as", p["roles"])} for p in self.people.values()]
            rest = listed[(page - 1) * limit :]
            return {"content": rest[:limit], "has_next": len(rest) > limit}

        context = Context(self.context, "sample", "Sample LMS course")
        kind = concrete(
            NamesRoleProvisioningService,
            get_member_data_page=page_of,
            get_context_by_id=lambda _: context,
        )
        asked = Asked({"page": request.args.get("page", 1, int), "limit": PAGE})
        service = kind(asked, self.platform, request.base_url)
        reply = service.handle_resp(service.handle_get_members)
        assert request.headers["Accept"] == reply.media_type
        following = reply.result.pop("next", None)
        return reply.result, {"Link": generate_next_link(following)} if following else {}

    def _allow(self, media_type, *scopes):
        assert request.headers["Accept"] == f"application/vnd.ims.lis.v2.{media_type}+json"
        token = request.headers["Authorization"].removeprefix("Bearer ")
        assert any(self.platform.validate_token(token, [AGS + scope]) for scope in scopes)

    def _columns(self):
        self._allow("lineitemcontainer", "lineitem", "lineitem.readonly")
        return [
            item["lineItem"] | {"id": f"{self.url}/columns/{link}?type_id=1"}
            for link, item in self.links.items()
            if "lineItem" in item
        ]

    def _results(self, link):
        self._allow("resultcontainer", "result.readonly")
        user, maximum = request.args["user_id"], self.links[link]["lineItem"]["scoreMaximum"]
        score = self.scores.get((link, user), {})
        scaled = "scoreGiven" in score and score["scoreGiven"] / score["scoreMaximum"] * maximum
        points = self.edited.get((link, user), scaled)
        shown = {"resultScore": round(points, 5), "resultMaximum": maximum}
        return [{"userId": user} | ({} if points is False else shown)]

    def _score(self, link):
        def update(_, link, score):
            self.before_score(score)
            if self.people[score["userId"]]["roles"] != LEARNER:
                abort(422)
            # Moodle compares whole seconds.
            old = self.scores.get((link, score["userId"]))
            if old and _second(old) >= _second(score):
                return UpdateScoreStatus.OLD_TIMESTAMP
            self.scores[link, score["userId"]] = score
            self.attempts[score["userId"]] += score.get(CANVAS, {}).get("new_submission", True)
            return UpdateScoreStatus.SUCCESS

        assert request.content_type == "application/vnd.ims.lis.v1.score+json"
        assert request.args["type_id"] == "1"
        kind = concrete(AssignmentsGradesService, update_score=update)
        service = kind(Asked({}), self.platform, f"{self.url}/columns")
        reply = service.handle_resp(service.handle_update_score, line_item_id=link)
        return {"message": reply.message}, reply.code


def _second(score):
    return int(datetime.fromisoformat(score["timestamp"]).timestamp())


@contextmanager
def running_lms():
    lms = Lms()
    with serving(lms.app) as lms.url:
        yield lms
