"""The one kind of error that is shown to people instead of being logged."""


class InputError(Exception):
    """What someone gave us cannot be used. The message names the cause, in their terms."""
