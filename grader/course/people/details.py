"""What is known about a person, and how far it can be trusted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from grader.accounts.accounts import MAX_TEXT, normal_login

IDENTIFIERS = ("login", "email", "student_id", "lms_id")
NAMES = ("name", "first_name", "last_name")
LABELS = {
    "name": "name",
    "first_name": "first name",
    "last_name": "last name",
    "login": "login",
    "email": "email address",
    "student_id": "student id",
    "lms_id": "LMS id",
    "section": "section",
    "role": "role",
}


@dataclass(frozen=True, slots=True)
class Details:
    """A person as an enrolment, a roster's row, an LMS or a sign-on provider describes them."""

    login: str = ""
    name: str = ""
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    student_id: str = ""
    lms_id: str = ""
    section: str = ""
    role: str = "student"
    unverified: str = ""  # the identifiers that they chose or that we made up: "email login"

    def is_verified(self, identifier: str) -> bool:
        return identifier not in self.unverified


def marks(unverified: Iterable[str]) -> str:
    """The value of `Details.unverified` for these identifiers."""
    return " ".join(sorted(set(unverified)))


def in_words(details: Sequence[str]) -> str:
    """
    >>> in_words(["name", "email", "student_id"])
    'name, email address and student id'
    """
    labels = [LABELS[detail] for detail in details]
    return " and ".join(filter(None, [", ".join(labels[:-1]), *labels[-1:]]))


def free_login(wanted: str, is_taken: Callable[[str], bool]) -> str:
    """The same every time, so that an import makes the login that its preview showed.

    >>> free_login("Sample", {"sample", "sample-2"}.__contains__)
    'sample-3'
    """
    login = normal_login(wanted)[:MAX_TEXT]
    if not is_taken(login):
        return login
    numbered = (f"{login[: MAX_TEXT - 10]}-{number}" for number in count(2))
    return next(each for each in numbered if not is_taken(each))
