"""The limits on a run, and the ways in which one can end."""

from enum import StrEnum

MEMORY = 256 * 2**20  # beyond what Python and numpy take
MAX_RESULT_BYTES = 8 * 2**20  # all results together
MAX_ITEMS = 50_000  # in one result
MAX_DEPTH = 30  # of one result
MAX_TEXT = 2_000  # characters kept of a traceback, and of what one call prints
EXTRA_CLOCK_SECONDS = 1.0  # beyond the processor time, for a run that sleeps
LONGEST_WAIT = 300  # seconds; ends a run that a busy machine starves, or whose launcher has died

FILE_NAME = "solution.py"  # what tracebacks call the student's code
READY = b"ready"  # from the launcher once it can confine, and from each run once it is confined


class Ending(StrEnum):
    FINISHED = "finished"
    PROCESSOR_TIME = "processor time"
    CLOCK_TIME = "clock time"
    OUTPUT = "output"
    CRASHED = "crashed"
    INTERRUPTED = "interrupted"  # by something that is not the code's fault
