"""Writing output without destroying any."""

from collections.abc import Iterable
from pathlib import Path

from grader.errors import InputError


def refuse_existing(paths: Iterable[Path]) -> None:
    """An empty folder holds nothing to lose."""
    for path in paths:
        if any(path.iterdir()) if path.is_dir() else path.exists():
            raise InputError(
                f"{path} already exists. Choose another place, or add --force to write over it."
            )


def write_file(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error
