"""Which account a launch signs in."""

from dataclasses import dataclass

from sqlalchemy import Connection

from grader.accounts.accounts import Account
from grader.campus import enrolling, identities
from grader.campus.connections import LmsCourse
from grader.campus.messages import Launch
from grader.campus.platforms import Platform
from grader.course.courses import Role
from grader.errors import RefusedError


@dataclass(frozen=True)
class Arrival:
    issuer: str
    launch: Launch
    known: Account | None  # the account that this identity has signed in before
    holder_id: int | None  # the account of the enrolment that is certainly theirs
    has_double: bool  # whether an active enrolment looks like theirs

    @property
    def may_be_new(self) -> bool:
        return self.known is None and self.holder_id is None

    def needs_asking(self, signed_in: Account | None) -> bool:
        """Most students are never asked: they are known, or plainly new."""
        if self.known:
            return self.holder_id not in (None, self.known.id, signed_in and signed_in.id)
        is_staff = self.launch.role != Role.STUDENT
        return bool(signed_in or self.holder_id or self.has_double or is_staff)

    def settle(self, db: Connection, chosen: Account | None, signed_in: Account | None) -> Account:
        """`chosen` is an account that they have just signed in to, and say is theirs."""
        account = self.known or chosen
        if self.known and signed_in and signed_in.id == self.holder_id:
            return signed_in  # they have two accounts, and this course is in the other one
        if self.holder_id not in (None, account and account.id):
            raise RefusedError("Your work in this course is in another account. Sign in to that.")
        if account is None:
            login = self.launch.login or self.launch.email
            return identities.create(db, self.issuer, self.launch, login)
        if self.known is None:
            identities.attach(db, self.issuer, self.launch.subject, account)
        return account


def assess(db: Connection, platform: Platform, launch: Launch, lms: LmsCourse | None) -> Arrival:
    known = identities.find(db, platform.issuer, launch.subject)
    found = enrolling.find(db, lms, launch) if lms else enrolling.Found()
    holder_id = found.enrolment.account_id if found.enrolment else None
    has_double = any(match.enrolment.account_id for match in found.doubts)
    return Arrival(platform.issuer, launch, known, holder_id, has_double)
