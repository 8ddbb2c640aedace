"""The one kind of error that is shown to people instead of being logged."""


class InputError(Exception):
    """What someone gave us cannot be used. The message names the cause, in their terms."""


class NotFoundError(InputError):
    """There is no such thing, or none that this person may know of."""


class RefusedError(InputError):
    """The request makes sense, but the course's rules do not allow it now."""


class ForbiddenError(RefusedError):
    """This person's role does not allow it."""


class TooFastError(RefusedError):
    """A rate limit was reached."""

    def __init__(self, what: str, seconds: float) -> None:
        self.seconds = int(seconds) + 1
        super().__init__(f"Too many {what}. Try again in {self.seconds} seconds.")
