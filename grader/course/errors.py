"""The ways in which a course says no."""

from grader.errors import InputError


class NotFoundError(InputError):
    """There is no such thing, or none that this person may know of."""


class RefusedError(InputError):
    """The request makes sense, but the course's rules do not allow it now."""


class TooFastError(RefusedError):
    """A rate limit was reached."""

    def __init__(self, what: str, seconds: float) -> None:
        self.seconds = int(seconds) + 1
        super().__init__(f"Too many {what}. Try again in {self.seconds} seconds.")
