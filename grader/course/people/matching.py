"""Which person in a course a roster's row is, whichever system wrote the file."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from grader.accounts.accounts import normal_login
from grader.errors import InputError
from grader.spreadsheets import Person
from grader.storage.schema import Record

Key = tuple[str, str]
_OTHER_STEM = {"of an address": "of a user name", "of a user name": "of an address"}


class Index:
    """A course's people. Those `from_lms` may have typed their own address or student id there."""

    def __init__(self, enrolled: Iterable[Record], from_lms: Collection[int]) -> None:
        self.from_lms = from_lms
        self.holders: dict[Key, list[Record]] = defaultdict(list)
        for enrolment in enrolled:
            for key in [*identifiers(enrolment), *_stems(enrolment)]:
                self.holders[key].append(enrolment)

    def certain(self, person: Person) -> Record | None:
        """Who shares an identifier with the row."""
        sharing = self._holding(identifiers(person))
        return _only(
            person, [enrolment for enrolment in sharing if self._can_trust(person, enrolment)]
        )

    def likely(self, person: Person, taken: Collection[int]) -> Record | None:
        """Canvas knows only `name` and Moodle only `name@campus`. They are one person if nothing
        speaks against it, such as another row having `taken` them."""
        alike = self._holding((_OTHER_STEM[kind], stem) for kind, stem in _stems(person))
        free = (m for m in alike if m.id not in taken and self._can_trust(person, m))
        return _only(
            person, [enrolment for enrolment in free if not _contradicts(person, enrolment)]
        )

    def doubtful(self, person: Person, taken: Collection[int]) -> Record | None:
        """For a row that matches nobody: who has its identifier only by their own word."""
        return next((m for m in self._holding(identifiers(person)) if m.id not in taken), None)

    def _holding(self, keys: Iterable[Key]) -> list[Record]:
        return list({m.id: m for key in keys for m in self.holders.get(key, [])}.values())

    def _can_trust(self, person: Person, enrolment: Record) -> bool:
        if enrolment.id not in self.from_lms:
            return True
        if not (person.login_is_guess or login_is_guess(enrolment)):
            return bool(normal_login(person.login) == enrolment.login)
        return _name(person) == _name(enrolment) and not _ids_differ(person, enrolment)


def identifiers(who: Person | Record) -> Iterator[Key]:
    yield from (("login or address", handle) for handle in _handles(who))
    if student_id := bare_id(who.student_id):
        yield "student id", student_id
    if who.lms_id:
        yield "LMS id", who.lms_id


def bare_id(student_id: str) -> str:
    """Excel drops leading zeros."""
    return student_id.casefold().lstrip("0")


def login_is_guess(enrolment: Record) -> bool:
    """Whether an address or an id stands in for a user name that nobody has told us."""
    return enrolment.login in (normal_login(enrolment.email), normal_login(enrolment.student_id))


def is_nameless(who: Person | Record) -> bool:
    return normal_login(who.name) in ("", *_handles(who))


def is_damaged(name: str) -> bool:
    return "?" in name or "\N{REPLACEMENT CHARACTER}" in name


def _handles(who: Person | Record) -> list[str]:
    return sorted({normal_login(who.login), normal_login(who.email)} - {""})


def _stems(who: Person | Record) -> list[Key]:
    """Each handle up to its @."""
    pieces = (handle.partition("@") for handle in _handles(who))
    return [("of an address" if at else "of a user name", stem) for stem, at, _ in pieces]


def _name(who: Person | Record) -> str:
    return "" if is_nameless(who) or is_damaged(who.name) else who.name.casefold()


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one != other


def _ids_differ(person: Person, enrolment: Record) -> bool:
    return _differ(bare_id(person.student_id), bare_id(enrolment.student_id))


def _contradicts(person: Person, enrolment: Record) -> bool:
    return (
        _ids_differ(person, enrolment)
        or _differ(_name(person), _name(enrolment))
        or _differ(person.lms_id, enrolment.lms_id)
        or _differ(normal_login(person.email), normal_login(enrolment.email))
    )


def _only(person: Person, matches: list[Record]) -> Record | None:
    if len(matches) > 1:
        logins = " and ".join(enrolment.login for enrolment in matches[:5])
        raise InputError(f"Row {person.row} matches more than one person in the course: {logins}.")
    return matches[0] if matches else None
