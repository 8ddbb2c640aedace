"""The messages of a launch: our request, the platform's token, and our reply to a deep link."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Connection

from grader.campus import columns
from grader.campus.addresses import origin, with_query
from grader.campus.errors import RejectedError
from grader.campus.messages import DEEP_LINKING, LTI, TEST_USER, Launch
from grader.campus.platforms import TITLE, Platform
from grader.course.assignments.assignments import Assignment
from grader.course.courses import Role


def request_url(
    platform: Platform, hints: Mapping[str, str], launch_url: str, state: str, nonce: str
) -> str:
    """Where the browser goes to fetch a token. The platform's hints go back as they came."""
    return with_query(
        platform.auth_url,
        scope="openid",
        response_type="id_token",
        response_mode="form_post",
        prompt="none",
        client_id=platform.client_id,
        redirect_uri=launch_url,
        state=state,
        nonce=nonce,
        **{name: hints[name] for name in ("login_hint", "lti_message_hint") if name in hints},
    )


def verify(platform: Platform, id_token: str, nonce: str) -> Launch:
    from grader.campus import signatures

    claims = signatures.verify(
        id_token,
        keys_url=platform.keys_url,
        algorithms=["RS256"],
        issuer=platform.issuer,
        client_id=platform.client_id,
        nonce=nonce,
    )
    try:
        launch = Launch.model_validate(claims)
    except ValidationError as error:
        claim = " ".join(map(str, error.errors()[0]["loc"])).removeprefix(LTI)
        raise RejectedError(f"The launch has no valid “{claim}”. Open it from a course.") from error
    if launch.deployment not in platform.deployments:
        raise RejectedError(
            f"The deployment “{launch.deployment}” of {platform.name} is not registered. "
            "The server's administrator can add it."
        )
    if TEST_USER in launch.roles:
        raise RejectedError(
            "The LMS's test student is not enrolled here, so that it never counts as a student. "
            "Leave the student view and open the link again: staff can try every assignment."
        )
    if launch.role is None:
        raise RejectedError("Only a course's students, assistants and instructors can open this.")
    if launch.kind == "LtiDeepLinkingRequest":
        _check_choosing(platform, launch)
    elif launch.choosing or not launch.link_id:
        raise RejectedError("The launch does not say which link was opened.")
    return launch


def _check_choosing(platform: Platform, launch: Launch) -> None:
    if launch.role == Role.STUDENT:
        raise RejectedError("Only a course's staff can add assignments.")
    if not launch.choosing or "ltiResourceLink" not in launch.choosing.accept_types:
        raise RejectedError("This place in the LMS does not take a link to an assignment.")
    if (host := origin(launch.choosing.deep_link_return_url)) not in platform.origins:
        raise RejectedError(f"{host} is not among the service hosts of {platform.name}.")


def reply(
    db: Connection,
    platform: Platform,
    launch: Launch,
    chosen: Sequence[Assignment | None],
    launch_url: str,
) -> str:
    """The signed answer to a deep link. None stands for the course's front page."""
    from grader.campus import signatures

    assert launch.choosing
    claims = {
        "iss": platform.client_id,
        "sub": platform.client_id,  # which Blackboard requires
        "aud": platform.issuer,
        LTI + "message_type": "LtiDeepLinkingResponse",
        LTI + "version": launch.version,
        LTI + "deployment_id": launch.deployment,
        DEEP_LINKING + "content_items": [_link(a, launch, launch_url) for a in chosen],
    }
    if launch.choosing.data is not None:
        claims[DEEP_LINKING + "data"] = launch.choosing.data
    return signatures.sign(db, claims)


def _link(assignment: Assignment | None, launch: Launch, url: str) -> dict[str, Any]:
    link = {
        "type": "ltiResourceLink",
        "url": url,
        "title": TITLE,
        "window": {"targetName": "_blank"},
    }
    if assignment is None:
        return link
    column = {
        "label": assignment.title,
        "scoreMaximum": _maximum(assignment.points, launch.product),
        "tag": columns.tag(assignment),
    }
    is_graded = launch.choosing and launch.choosing.accept_lineitem and assignment.points
    custom = {"assignment": str(assignment.id), "title": assignment.title}
    graded = {"lineItem": column} if is_graded else {}
    return link | {"title": assignment.title, "custom": custom} | graded


def _maximum(points: float, product: str) -> float:
    """By default Moodle takes only whole maximums up to 100. It scales our scores to fit.

    >>> [_maximum(points, "moodle") for points in (20.0, 7.5, 120)], _maximum(7.5, "canvas")
    ([20, 100, 100], 7.5)
    """
    if product != "moodle":
        return points
    return int(points) if points == int(points) <= 100 else 100
