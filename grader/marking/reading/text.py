"""Typed text, tidied."""

MAX_LENGTH = 500


def is_blank(text: str) -> bool:
    return not text.strip()
