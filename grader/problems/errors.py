"""What can be wrong with a spec, and where. A failure of our own code is kept apart from that."""

from dataclasses import dataclass

from grader.errors import InputError
from grader.quoting import shorten
from reference import ModelError


class Fault(ValueError):
    """A fault in a spec, raised by code that does not know where in the file it is.

    `offset` is its position within the text or expression that was being read, if that is known.
    """

    def __init__(self, message: str, offset: int | None = None) -> None:
        super().__init__(message)
        self.offset = offset


class InternalError(RuntimeError):
    """A bug in the grader, met while working on a spec. It is logged, and never blamed on the spec.

    The exception that it stands for is its `__cause__`.
    """


class SpecError(InputError):
    """A fault in a spec, with its place and, if it showed only in one problem, the seed."""

    def __init__(
        self, file: str, line: int | None, field: str, message: str, seed: int | None = None
    ) -> None:
        super().__init__(file, line, field, message, seed)
        self.file, self.line, self.field, self.seed = file, line, field, seed
        self.message = shorten(message, 400)

    def is_caused_by(self, kind: type[Exception]) -> bool:
        cause = self.__cause__
        return cause.is_caused_by(kind) if isinstance(cause, SpecError) else isinstance(cause, kind)

    def __str__(self) -> str:
        place = [self.file, f"line {self.line}" if self.line else "", shorten(self.field, 120)]
        seed = "" if self.seed is None else f" (seed {self.seed})"
        return f"{', '.join(filter(None, place))}: {self.message}{seed}"


# What our code raises on purpose to refuse a spec's value, and what a value too large leads to.
REFUSALS = (Fault, InputError, ModelError, OverflowError, MemoryError, RecursionError)
# How Python refuses a value. Only the evaluation of a spec's own expression is excused these.
WRONG_VALUES = (TypeError, ValueError, LookupError, AttributeError, ZeroDivisionError)


@dataclass(frozen=True, slots=True)
class Place:
    file: str
    line: int | None
    field: str

    def error(self, message: str, seed: int | None = None) -> SpecError:
        return SpecError(self.file, self.line, self.field, message, seed)

    def blame(self, error: Exception) -> SpecError:
        """An error that is known to be the spec's, at this place unless it has one already."""
        return error if isinstance(error, SpecError) else self.error(_explain(error))

    def blamed(self, seed: int | None = None) -> "Blamed":
        return Blamed(self, seed)


class Blamed:
    """A context that turns a refusal into a `SpecError`, and any other error into our own."""

    __slots__ = ("place", "seed")

    def __init__(self, place: Place, seed: int | None) -> None:
        self.place, self.seed = place, seed

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, cause: BaseException | None, traceback: object) -> None:
        if isinstance(cause, REFUSALS):
            error = self.place.blame(cause)
            seed = error.seed if self.seed is None else self.seed
            raise SpecError(error.file, error.line, error.field, error.message, seed) from cause
        if isinstance(cause, Exception) and not isinstance(cause, InternalError):
            raise InternalError(str(self.place.error("the grader failed", self.seed))) from cause


def _explain(error: Exception) -> str:
    match error:
        case ZeroDivisionError():
            return "division by zero"
        case OverflowError() | MemoryError():
            return "a value is too large"
        case RecursionError():
            return "this is nested too deeply"
        case KeyError():
            return f"there is no entry {error}"
        case TypeError() | AttributeError():  # Python's own words, which an author need not know
            words = str(error).replace("quicktions.", "")
            return f"a value here is of the wrong kind, such as a number for a list ({words})"
    return str(error) or type(error).__name__
