"""The explorers: change something, and watch the result. Each is a module, named after its page."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.explorers.explorer import Explorer

PAGES = (
    *("beliefs", "distributions", "joint-table", "medical-test", "coin-flips"),
    *("satellite", "structures", "d-separation", "cpt-size"),
)


def explorer_of(page: str) -> "Explorer":
    """Imported on first use, since most commands need none of them."""
    explorer: Explorer = import_module(f"{__name__}.{page.replace('-', '_')}").EXPLORER
    return explorer
