"""Assignments and extensions in words, for pages and the audit trail."""

from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from grader import clock
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.terms import Terms, When
from grader.points import show

# Each rule's name, and what it means for it to be empty.
RULES = {
    "opens_at": ("The opening", "at once"),
    "due_at": ("The due time", "never"),
    "closes_at": ("The end of late work", "no late work"),
    "late_percent": ("The late credit in percent", ""),
    "attempts": ("The attempts per part", "no limit"),
    "guesses": ("The attempts per yes/no or choice", "no limit"),
    "draws": ("The sets of numbers", "no limit"),
    "feedback": ("Feedback", ""),
    "hints": ("Hints", ""),
    "solutions": ("Solutions", ""),
    "minutes": ("The time limit in minutes", "none"),
    "access_code": ("The access code", "none"),
    "shuffled": ("Shuffling", ""),
    "manual_release": ("Release by the instructor", ""),
}
_WHEN: dict[object, str] = {
    When.ALWAYS: "at once",
    When.ATTEMPTED: "after an attempt",
    When.FINISHED: "once a problem is finished",
    When.CLOSED: "after closing",
    When.NEVER: "never",
}


def summary(assignment: Assignment, zone: ZoneInfo) -> str:
    due_at = assignment.rules.due_at
    due = f"due {clock.show(due_at, zone)}" if due_at else "with no due time"
    return f"“{assignment.title}”, worth {show(assignment.points)} points, {due}."


def changes(old: Assignment, new: Assignment, zone: ZoneInfo) -> str:
    return " ".join([*_rule_changes(old, new, zone), *_item_changes(old, new)])


def _rule_changes(old: Assignment, new: Assignment, zone: ZoneInfo) -> Iterator[str]:
    if old.title != new.title:
        yield f"It was called “{old.title}”."
    for name, (label, empty) in RULES.items():
        was, now = (_value(getattr(each.rules, name), zone) or empty for each in (old, new))
        if was != now:
            yield f"{label} changed from “{was}” to “{now}”."


def _value(value: object, zone: ZoneInfo) -> str:
    if isinstance(value, datetime):
        return clock.show(value, zone)
    if isinstance(value, bool):
        return "on" if value else "off"
    return "" if value is None else _WHEN.get(value, str(value))


def _item_changes(old: Assignment, new: Assignment) -> Iterator[str]:
    before = {item.name: item for item in old.items}
    for item in new.items:
        if (was := before.pop(item.name, None)) is None:
            yield f"“{item.title}” was added, for {show(item.points)} points."
        elif was.points != item.points:
            yield f"“{item.title}” went from {show(was.points)} to {show(item.points)} points."
    yield from (f"“{item.title}” was removed." for item in before.values())
    if _pools(old) != _pools(new):
        yield f"The pools changed from “{_pools(old)}” to “{_pools(new)}”."


def _pools(assignment: Assignment) -> str:
    each = (f"{take} of {', '.join(sorted(names))}" for names, take in assignment.pools)
    return "; ".join(sorted(each)) or "none"


def extension(terms: Terms, zone: ZoneInfo) -> str:
    """What a student has in force, such as "due Mon 04 Jan 2027, 12:00 UTC, 1 extra attempt"."""
    has = [f"due {clock.show(terms.due_at, zone)}" if terms.due_at else "no due time"]
    if terms.opens_at and terms.extension.opens_at:
        has.insert(0, f"opens {clock.show(terms.opens_at, zone)}")
    if minutes := terms.extension.extra_minutes:
        has.append(f"{minutes} extra minute{'s' * (minutes > 1)}")
    if terms.closes_at and terms.closes_at != terms.due_at:
        has.append(f"late work until {clock.show(terms.closes_at, zone)}")
    if extra := terms.extension.extra_attempts:
        has.append(f"{extra} extra attempt{'s' * (extra > 1)} per part")
    return "; ".join(has)
