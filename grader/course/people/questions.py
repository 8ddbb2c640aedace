"""The doubtful matches of a roster, and what an instructor decides about them."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from grader.course.people.details import IDENTIFIERS, Details, in_words
from grader.course.people.enrolments import Enrolment
from grader.course.people.matching import Match
from grader.errors import RefusedError

SOMEONE_ELSE = "new"


class PreviewChangedError(RefusedError):
    def __init__(self) -> None:
        super().__init__(
            "Nothing was imported, because the course or the roster has changed since the "
            "preview. Check this new preview."
        )


@dataclass(frozen=True)
class Question:
    key: str  # names the person in the preview's form
    person: Details
    matches: tuple[Match, ...]
    is_simple: bool  # one enrolment is possible, nothing contradicts it, and nobody else claims it

    @property
    def contested(self) -> str:
        """The person's identifiers that the others have too, in words."""
        return in_words(list(dict.fromkeys(each for m in self.matches for each in m.shared)))


@dataclass(frozen=True)
class Approval:
    """What an instructor saw in a preview, and chose there."""

    digest: str
    answers: Mapping[str, str] = field(default_factory=dict)  # an enrolment's id, or SOMEONE_ELSE
    confirm_simple: bool = False
    drop: frozenset[int] = frozenset()


def ask(doubts: Sequence[tuple[str, Details, tuple[Match, ...]]]) -> list[Question]:
    claims = Counter(match.enrolment.id for _, _, matches in doubts for match in matches)

    def is_simple(person: Details, first: Match, *others: Match) -> bool:
        is_alone = not others and claims[first.enrolment.id] == 1
        return is_alone and not first.differing and person.role == first.enrolment.role

    return [Question(key, who, found, is_simple(who, *found)) for key, who, found in doubts]


def decide(questions: Iterable[Question], approval: Approval) -> dict[str, Enrolment | None]:
    """By the key of each question that has an answer: who they are, or None for someone else."""
    decided: dict[str, Enrolment | None] = {}
    for question in questions:
        offered = {str(match.enrolment.id): match.enrolment for match in question.matches}
        answer = approval.answers.get(question.key)
        if not answer and approval.confirm_simple and question.is_simple:
            [answer] = offered
        if answer in (*offered, SOMEONE_ELSE):
            decided[question.key] = offered.get(answer or "")
    for enrolment, times in Counter(filter(None, decided.values())).items():
        if times > 1:
            raise RefusedError(f"Only one person can be {enrolment.name} ({enrolment.login}).")
    return decided


def digest(changes: object, questions: Iterable[Question]) -> str:
    """Stands for what a preview showed. Someone's activating their account does not alter it."""
    shown = ("id", "name", "role", *IDENTIFIERS)
    asked = [
        (q.key, q.person, [[getattr(m.enrolment, d) for d in shown] for m in q.matches])
        for q in questions
    ]
    return hashlib.sha256(repr((changes, asked)).encode()).hexdigest()
