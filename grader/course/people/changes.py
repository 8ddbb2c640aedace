"""The changes that a roster's rows make to a course's enrolments, worked out in memory."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

from grader.accounts.accounts import normal_login
from grader.course.people import names
from grader.course.people.details import IDENTIFIERS, LABELS, NAMES, Details, free_login, marks
from grader.course.people.enrolments import Enrolment
from grader.course.people.matching import Key, Profile, key_of, keys_of, login_is_guess
from grader.spreadsheets.damage import has_lost_letters


@dataclass(frozen=True)
class Entry:
    """An enrolment before and after an import. A new one has no `before`."""

    before: Enrolment | None
    after: Enrolment

    @property
    def changes(self) -> list[str]:
        """The details that differ, as far as people see them."""
        before = self.before or Enrolment()
        return [d for d in (*LABELS, "dropped") if getattr(before, d) != getattr(self.after, d)]

    def described(self) -> list[str]:
        """Each change to an existing enrolment, in words."""
        before = self.before or Enrolment()
        return [
            "enrolled again"
            if detail == "dropped"
            else f"{LABELS[detail]}: {getattr(self.after, detail) or 'none'} "
            f"(was {getattr(before, detail) or 'empty'})"
            for detail in self.changes
        ]


class Changes:
    """No change gives anyone an identifier that someone else has."""

    def __init__(
        self, enrolled: Iterable[Enrolment], told_apart: Container[frozenset[int]]
    ) -> None:
        self._told_apart = told_apart
        self.notes: list[str] = []
        self.listed: list[int] = []  # the ids of the rows' enrolments; negative ones are new
        self._before = {enrolment.id: enrolment for enrolment in enrolled}
        self._after: dict[int, Enrolment] = {}
        self._holders: dict[Key, set[int]] = defaultdict(set)
        for enrolment in self._before.values():
            self._put(enrolment)

    def entries(self) -> list[Entry]:
        return [Entry(self._before.get(id), self._after[id]) for id in self.listed]

    def others(self) -> list[Entry]:
        """Those who are on no row, but have given up an identifier to one."""
        listed = set(self.listed)
        pairs = (Entry(e, self._after[id]) for id, e in self._before.items() if id not in listed)
        return [entry for entry in pairs if entry.before is not entry.after]

    def update(self, row: str, person: Details, enrolment_id: int) -> None:
        """A row never blanks a detail, nor replaces it with a damaged copy."""
        old = self._after[enrolment_id]
        new: dict[str, Any] = self._new_name(row, person, old)
        verified = set()
        for identifier, value in _given(person).items():
            current = getattr(old, identifier)
            is_same = key_of(identifier, value) == key_of(identifier, current)
            if not (is_same or self._take(row, identifier, value, old.id)):
                continue
            verified.add(identifier)
            if not (identifier == "student_id" and is_same and len(current) > len(value)):
                new[identifier] = value  # unless it has only lost its leading zeros
        after = replace(
            old,
            **new,
            section=person.section or old.section,
            dropped=False,
            unverified=marks(set(old.unverified.split()) - verified),
        )
        if login_is_guess(old) and "login" not in verified and not login_is_guess(after):
            after = replace(after, login=self._free(_stand_in(after), after.id))
        if after.name == old.login:  # it stood in for a name
            after = replace(after, name=after.login)
        self._put(after)
        self.listed.append(enrolment_id)

    def add(self, row: str, person: Details, taken_from: Iterable[Enrolment] = ()) -> None:
        """Others give up what they only chose themselves. Those in `taken_from`, whom the
        instructor has told apart from this person, give up verified identifiers too."""
        given, yielding = _given(person), {enrolment.id for enrolment in taken_from}
        clashes = {
            identifier: rival
            for identifier, value in given.items()
            for rival in self._rivals(identifier, value)
            if rival.id not in yielding and _has_verified(rival, key_of(identifier, value))
        }
        if "login" in clashes or clashes.keys() == given.keys():
            identifier, rival = next(iter(clashes.items()))
            self.notes.append(f"{row} is left out: {rival.name} has that {LABELS[identifier]}.")
            return
        for identifier, value in given.items():
            if identifier in clashes:
                self._note_clash(row, identifier, clashes[identifier])
            else:
                self._release(identifier, value)
        details: dict[str, Any] = asdict(person) | dict.fromkeys(clashes, "")
        new = Enrolment(**details, id=-len(self._after) - 1)
        login = given.get("login") or self._free(_stand_in(new))
        self._put(replace(new, login=login, name=new.name or login))
        self.listed.append(new.id)
        if has_lost_letters(new.name):
            self.notes.append(f"{row}: the name has lost letters. Save the list as CSV UTF-8.")

    def _new_name(self, row: str, person: Details, old: Enrolment) -> dict[str, str]:
        if has_lost_letters(person.name) and names.words(old):
            self.notes.append(f"{row}: the name has lost letters, so “{old.name}” stays.")
            return {}
        if normal_login(person.name) in ("", person.login, normal_login(person.email)):
            return {}
        # A new whole name replaces the parts too, or exports would go on using the old ones.
        parts = (p for p in NAMES if getattr(person, p) or person.name != old.name)
        return {part: getattr(person, part) for part in parts}

    def _take(self, row: str, identifier: str, value: str, taker: int) -> bool:
        """Whether an enrolment can have this identifier. Someone who only chose it gives it up,
        once it is known that they are another person."""
        for rival in self._rivals(identifier, value, taker):
            is_another = frozenset((rival.id, taker)) in self._told_apart
            if not is_another or _has_verified(rival, key_of(identifier, value)):
                self._note_clash(row, identifier, rival)
                return False
        self._release(identifier, value, taker)
        return True

    def _note_clash(self, row: str, identifier: str, rival: Enrolment) -> None:
        self.notes.append(
            f"{row}: the {LABELS[identifier]} is not imported, since {rival.name} ({rival.login}) "
            "has it. If they are one person, merge them under People."
        )

    def _release(self, identifier: str, value: str, taker: int = 0) -> None:
        key = key_of(identifier, value)
        for rival in self._rivals(identifier, value, taker):
            held = [each for each in IDENTIFIERS if key_of(each, getattr(rival, each)) == key]
            after = replace(rival, **dict.fromkeys(held, ""))  # type: ignore[arg-type]
            if "login" in held or (login_is_guess(rival) and not login_is_guess(after)):
                unverified = marks([*rival.unverified.split(), "login"])
                after = replace(after, login=self._free(rival.login), unverified=unverified)
            self._put(after)

    def _rivals(self, identifier: str, value: str, own_id: int = 0) -> list[Enrolment]:
        key = key_of(identifier, value)
        return [self._after[id] for id in sorted(self._holders[key] - {own_id})] if key else []

    def _free(self, login: str, own_id: int = 0) -> str:
        return free_login(login, lambda each: bool(self._rivals("login", each, own_id)))

    def _put(self, enrolment: Enrolment) -> None:
        for key in keys_of(self._after[enrolment.id]) if enrolment.id in self._after else ():
            self._holders[key].discard(enrolment.id)
        for key in keys_of(enrolment):
            self._holders[key].add(enrolment.id)
        self._after[enrolment.id] = enrolment


def _has_verified(who: Details, key: Key | None) -> bool:
    return key is not None and Profile(who).keys.get(key, False)


def _given(person: Details) -> dict[str, str]:
    """The identifiers that a row really has."""
    given = (each for each in IDENTIFIERS if getattr(person, each) and person.is_verified(each))
    return {identifier: getattr(person, identifier) for identifier in given}


def _stand_in(who: Details) -> str:
    return who.email or who.student_id or who.lms_id
