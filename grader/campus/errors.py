"""The ways in which the other side lets us down."""

from collections.abc import Iterator
from contextlib import contextmanager

from grader.errors import InputError
from grader.storage.jobs import TryAgainError


class RejectedError(InputError):
    """A launch or a sign-in that is forged, stale, used up or malformed."""


class CallError(InputError):
    """A call to a platform or a provider failed. With no `status`, nothing usable came back."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status

    @property
    def may_pass(self) -> bool:
        """Whether the same call may work later. Moodle answers 409 to a score that is too soon."""
        return self.status is None or self.status in (401, 408, 409, 429) or self.status >= 500


class TooSlowError(CallError):
    """The pages of a list did not all arrive in time."""


@contextmanager
def retrying() -> Iterator[None]:
    """In a job: have it tried again if a call fails for a reason that may pass."""
    try:
        yield
    except CallError as error:
        if error.may_pass:
            raise TryAgainError(str(error)) from error
        raise
