"""Moments are kept in UTC. People type and read them in their course's time zone."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from grader.errors import InputError

MINUTE = timedelta(minutes=1)


def now() -> datetime:
    return datetime.now(UTC)


def from_timestamp(timestamp: float) -> datetime:
    return datetime.fromtimestamp(timestamp, UTC)


def end_of(deadline: datetime) -> datetime:
    """A deadline includes its whole minute: 23:59:30 is on time for 23:59."""
    return deadline + MINUTE


def has_passed(deadline: datetime | None, at: datetime) -> bool:
    return deadline is not None and at >= end_of(deadline)


def from_wall_clock(wall: datetime, zone: ZoneInfo) -> datetime:
    """The moment at which clocks in `zone` show `wall`; the later one if they show it twice."""
    moment = wall.replace(tzinfo=zone, fold=1).astimezone(UTC)
    if to_wall_clock(moment, zone) != wall:
        raise InputError(f"The clocks in {zone.key} skip {wall:%H:%M on %Y-%m-%d}.")
    return moment


def to_wall_clock(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment.astimezone(zone).replace(tzinfo=None)


def days_later(moment: datetime, days: int, zone: ZoneInfo) -> datetime:
    """The same time of day, `days` later, also across a change of the clocks."""
    return (moment.astimezone(zone) + timedelta(days=days)).astimezone(UTC)


def show(moment: datetime, zone: ZoneInfo) -> str:
    """
    >>> show(datetime(2026, 11, 1, tzinfo=UTC), ZoneInfo("America/New_York"))
    'Sat 31 Oct 2026, 20:00 EDT'
    """
    local = moment.astimezone(zone)
    name = local.tzname() or ""
    return f"{local:%a %d %b %Y, %H:%M} {name if name.isalpha() else 'UTC' + name}"
