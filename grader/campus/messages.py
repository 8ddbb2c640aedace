"""What platforms and providers tell us, cut down to what we use."""

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field

from grader.accounts.accounts import MAX_TEXT
from grader.course.courses import Role

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
OWN_COLUMNS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"  # also to write
COLUMNS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
RESULTS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
ADMINISTRATOR = "http://purl.imsglobal.org/vocab/lis/v2/system/person#Administrator"
ASSISTANTS = ("/Instructor#TeachingAssistant", "/Instructor#Grader", "TeachingAssistant")
JOINERS = "\u200c\u200d"  # invisible, but part of how Persian and Indic names are spelt


def plain(value: object) -> str:
    r"""One short line that any page, log or database can hold.

    >>> plain(" Sample\x00\n Student "), plain(None)
    ('Sample Student', '')
    >>> plain("a\u200cb") == "a\u200cb"
    True
    """
    text = "" if value is None else str(value)[: 4 * MAX_TEXT]
    shown = "".join(c if c.isprintable() or c in JOINERS else " " for c in text)
    return " ".join(shown.split())[:MAX_TEXT]


def _substituted(value: object) -> str:
    """A platform leaves a variable that it cannot fill in as it stands: $Canvas.user.loginId."""
    return "" if (text := plain(value)).startswith("$") else text


Line = Annotated[str, BeforeValidator(plain)]
Variable = Annotated[str, BeforeValidator(_substituted)]
Id = Annotated[str, Field(pattern=r"^[^\x00-\x1f]{1,255}$")]
Address = Annotated[
    Annotated[str, Field(pattern=r"^[!-~]{0,2000}$")], BeforeValidator(lambda v: v or "")
]


def at(*places: str | tuple[str, str], default: Any = ...) -> Any:
    """A field that is found under the first of these names, or pairs of a claim and a name."""
    paths = (place if isinstance(place, str) else AliasPath(*place) for place in places)
    return Field(default, validation_alias=AliasChoices(*paths))


class Message(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class Person(Message):
    """Only `subject` says who someone is. They may have typed their name and email themselves."""

    subject: Id = at("sub", "user_id")
    full_name: Line = at("name", default="")
    given_name: Line = ""
    family_name: Line = ""
    email: Line = ""
    email_verified: Any = None
    preferred_username: Line = ""

    @property
    def name(self) -> str:
        return self.full_name or f"{self.given_name} {self.family_name}".strip()

    @property
    def verified_email(self) -> str:
        return self.email if self.email_verified is True else ""


class Participant(Person):
    """Someone in an LMS course, as a launch or its roster describes them."""

    roles: list[str] = at(LTI + "roles", "roles")
    status: Line = "Active"
    student_id: Variable = at((LTI + "lis", "person_sourcedid"), "lis_person_sourcedid", default="")
    login: Variable = at(
        (LTI + "ext", "user_username"), (LTI + "custom", "login"), "ext_user_username", default=""
    )

    @property
    def role(self) -> Role | None:
        """Only roles in this course count: a lecturer may be a student in another's."""
        held = {role.removeprefix(MEMBERSHIP).lstrip("#") for role in self.roles}
        # An assistant is also given the role of instructor, of which theirs is a kind.
        if any(role.startswith(ASSISTANTS) for role in held):
            return Role.ASSISTANT
        if "Instructor" in held:
            return Role.INSTRUCTOR
        return Role.STUDENT if "Learner" in held else None


class Choosing(Message):
    """The terms of a deep link: an instructor picks what to put in the LMS."""

    deep_link_return_url: Address
    accept_types: list[str]
    accept_multiple: bool = False
    accept_lineitem: bool = True
    data: Any = None


class Launch(Participant):
    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = at(LTI + "message_type")
    version: Literal["1.3.0"] = at(LTI + "version")
    deployment: Id = at(LTI + "deployment_id")
    context: Id = at((LTI + "context", "id"))
    course_title: Line = at((LTI + "context", "title"), (LTI + "context", "label"), default="")
    product: Line = at((LTI + "tool_platform", "product_family_code"), default="")
    may_be_instructor: bool = False  # ours: an assistant only for want of proof; see `roles`
    link_id: Line = at((LTI + "resource_link", "id"), default="")
    link_title: Line = at((LTI + "resource_link", "title"), default="")
    assignment: Line = at((LTI + "custom", "assignment"), default="")
    assignment_title: Variable = at((LTI + "custom", "title"), default="")
    grade_scopes: list[str] | None = at((GRADES, "scope"), default=None)
    columns_url: Address = at((GRADES, "lineitems"), default="")
    column_url: Address = at((GRADES, "lineitem"), default="")
    roster_url: Address = at((ROSTER, "context_memberships_url"), default="")
    choosing: Choosing | None = at(DEEP_LINKING + "deep_linking_settings", default=None)
