"""Why a run gave no outcome. Neither reason is the fault of the code."""

from grader.errors import InputError


class Unconfined(InputError):
    """This machine cannot confine code, so it runs nobody's but the user's own."""


class Interrupted(Exception):
    """Something ended the run from outside. Trying again may work."""
