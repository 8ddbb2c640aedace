"""Which enrolment a person is. Roster files, the LMS and single sign-on all ask here.

A match is certain only if the two share an identifier that neither chose for themselves, and more
details speak for it than against it. Any other resemblance is a doubt, for an instructor to decide.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.accounts.accounts import normal_login
from grader.course.people import names
from grader.course.people.details import IDENTIFIERS, Details, in_words
from grader.course.people.enrolments import Enrolment
from grader.folding import fold
from grader.spreadsheets.damage import is_placeholder

MAX_SHARERS = 10  # what more people than this have in common identifies nobody

Key = tuple[str, str]  # a kind of identifier, and its value

# Canvas knows only `sample` and Moodle only `sample@campus`; some sign in with their student id.
_RESEMBLES = {
    "user name": ("mailbox", "number"),
    "mailbox": ("user name",),
    "number": ("user name",),
}


def key_of(identifier: str, value: str) -> Key | None:
    """The form in which an identifier is compared. A login may be an address."""
    if identifier in ("login", "email"):
        return ("login or address", normal_login(value)) if value else None
    # Excel drops leading zeros.
    return None if is_placeholder(value) else (identifier, value.casefold().lstrip("0"))


def keys_of(who: Details) -> list[Key]:
    return [key for each in IDENTIFIERS if (key := key_of(each, getattr(who, each)))]


def login_is_guess(who: Details) -> bool:
    """Whether an address or an id stands in for a user name that nobody has told us."""
    stand_ins = (who.email, who.student_id, who.lms_id)
    return "login" in who.unverified and normal_login(who.login) in map(normal_login, stand_ins)


class Profile:
    """Someone's details, prepared for comparing. Each key maps to whether it is verified."""

    def __init__(self, who: Details) -> None:
        self.who, self.name = who, names.words(who)
        self.values: dict[str, str] = {}
        self.keys: dict[Key, bool] = {}
        self.hints: dict[Key, bool] = {}  # the parts of keys that may resemble another kind
        for identifier in IDENTIFIERS:
            key = key_of(identifier, getattr(who, identifier))
            if key and not (identifier == "login" and login_is_guess(who)):
                self._add(identifier, key)

    def _add(self, identifier: str, key: Key) -> None:
        is_verified = self.who.is_verified(identifier)
        self.values[identifier] = value = key[1]
        self.keys[key] = is_verified or self.keys.get(key, False)
        if identifier == "student_id":
            self.hints["number", self.who.student_id.casefold()] = is_verified
        elif identifier != "lms_id":
            stem, at, _ = value.partition("@")
            hint = ("mailbox" if at else "user name", stem)
            self.hints[hint] = is_verified or self.hints.get(hint, False)

    def looks_for(self) -> dict[Key, bool]:
        """The hints that someone who resembles them would have."""
        return {
            (other, value): is_verified
            for (kind, value), is_verified in self.hints.items()
            for other in _RESEMBLES[kind]
        }


class Match(NamedTuple):
    """What speaks for and against an enrolment being a certain person's."""

    enrolment: Enrolment
    shared: tuple[str, ...]  # the person's identifiers that the enrolment has too
    verified: int  # how many different ones of those neither side chose
    is_alike: bool  # a user name on one side is the other's id, or their address up to the @
    is_alike_verified: bool
    same_name: bool
    differing: tuple[str, ...]  # the details that contradict the match

    @property
    def is_convincing(self) -> bool:
        if not self.verified:
            return self.is_alike_verified and not self.differing
        # A name can outweigh a changed address or login, but namesakes have different ids.
        name_counts = self.same_name and not {"student_id", "lms_id"} & set(self.differing)
        return self.verified + name_counts > len(self.differing)

    @property
    def reason(self) -> str:
        """What speaks for and against it, in a sentence or two."""
        same = in_words([*self.shared, *["name"] * self.same_name])
        if self.is_alike and not self.shared:
            text = f"A similar login and the same {same}" if same else "A similar login"
        else:
            text = f"The same {same}" if same else "A similar name"
        text += f", but another {in_words(self.differing)}." if self.differing else "."
        is_own_word = self.shared and not self.verified
        return f"{text} People can type such details themselves." if is_own_word else text


def _compare(person: Profile, other: Profile, enrolment: Enrolment) -> Match | None:
    """None if they only resemble each other, and verified identifiers tell them apart."""
    common = person.keys.keys() & other.keys.keys()
    alike = [own and other.hints[h] for h, own in person.looks_for().items() if h in other.hints]
    differing = [each for each in IDENTIFIERS if _differ(each, person, other)]
    if not common and any(
        person.who.is_verified(d) and enrolment.is_verified(d) for d in differing
    ):
        return None
    have_names = bool(person.name and other.name)
    same_name = have_names and names.agree(person.name, other.name)
    return Match(
        enrolment,
        shared=tuple(i for i in person.values if key_of(i, getattr(person.who, i)) in common),
        verified=sum(person.keys[key] and other.keys[key] for key in common),
        is_alike=bool(alike),
        is_alike_verified=any(alike),
        same_name=same_name,
        differing=(*["name"] * (have_names and not same_name), *differing),
    )


def _differ(identifier: str, one: Profile, other: Profile) -> bool:
    ours, theirs = one.values.get(identifier), other.values.get(identifier)
    if not (ours and theirs) or ours == theirs:
        return False
    if identifier != "login":
        return True
    # Nobody's chosen login need be their campus's, and an address is not a second user name.
    both_verified = one.who.is_verified("login") and other.who.is_verified("login")
    return both_verified and ("@" in ours) == ("@" in theirs)


class Verdict(NamedTuple):
    """Who a person certainly is, or else who they may be. With neither, they are new."""

    certain: Match | None = None
    doubts: tuple[Match, ...] = ()


class Index:
    """Enrolments, by everything that they can be recognised by."""

    def __init__(self, enrolled: Iterable[Enrolment]) -> None:
        self._holders: dict[Key, list[tuple[Enrolment, Profile]]] = defaultdict(list)
        self._profiles: list[tuple[Enrolment, Profile]] = []
        for enrolment in enrolled:
            profile = Profile(enrolment)
            self._profiles.append((enrolment, profile))
            for key in [*profile.keys, *profile.hints, *_name_key(profile)]:
                self._holders[key].append((enrolment, profile))

    def resembling(self, who: Details) -> list[Match]:
        return self._resembling(Profile(who))

    def _resembling(self, person: Profile) -> list[Match]:
        keys = [*person.keys, *person.looks_for(), *_name_key(person)]
        groups = (self._holders.get(key, ()) for key in keys)
        found = {e.id: (e, p) for group in groups if len(group) <= MAX_SHARERS for e, p in group}
        compared = (
            _compare(person, profile, enrolment)
            for enrolment, profile in found.values()
            if profile is not person
        )
        return [match for match in compared if match]

    def pairs(self) -> list[tuple[Enrolment, Match]]:
        """The enrolments that resemble each other, each pair once."""
        return [
            (enrolment, match)
            for enrolment, profile in self._profiles
            for match in self._resembling(profile)
            if enrolment.id < match.enrolment.id
        ]

    def match(self, who: Details) -> Verdict:
        return judge([self.resembling(who)])[0]


def near(who: Details, enrolled: Iterable[Enrolment]) -> Index:
    """An index that is good for finding one person. In a large course it is much quicker to make,
    since a search of the text rules most people out."""
    profile = Profile(who)
    values = {fold(value) for _, value in [*profile.keys, *profile.hints]}
    words = names.key(profile.name).split()

    def may_resemble(each: Enrolment) -> bool:
        identifiers = fold(f"{each.login} {each.email} {each.student_id} {each.lms_id}")
        name = fold(each.name).replace("'", "")
        has_name = bool(words) and all(word in name for word in words)
        return has_name or any(value in identifiers for value in values)

    return Index(filter(may_resemble, enrolled))


def _name_key(profile: Profile) -> list[Key]:
    return [("name", key)] if (key := names.key(profile.name)) else []


def judge(resemblances: Sequence[Sequence[Match]]) -> list[Verdict]:
    """A verdict for each person of a roster, from whom they resemble. No enrolment goes to two
    people, and a shared identifier comes before a mere likeness."""
    certain: dict[int, Match] = {}
    taken: set[int] = set()
    for by_identifier in (True, False):
        convincing = {
            number: [m for m in matches if m.is_convincing and m.enrolment.id not in taken]
            for number, matches in enumerate(resemblances)
            if number not in certain
        }
        if by_identifier:
            convincing = {n: [m for m in ms if m.verified] for n, ms in convincing.items()}
        claims = Counter(m.enrolment.id for matches in convincing.values() for m in matches)
        for number, matches in convincing.items():
            if len(matches) == 1 and claims[matches[0].enrolment.id] == 1:
                certain[number] = matches[0]
                taken.add(matches[0].enrolment.id)
    return [
        Verdict(certain[number])
        if number in certain
        else Verdict(doubts=tuple(m for m in matches if m.enrolment.id not in taken))
        for number, matches in enumerate(resemblances)
    ]
