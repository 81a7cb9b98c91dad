"""Times as they are stored: ISO 8601 in UTC, which sorts as text."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

Clock = Callable[[], datetime]

# A loss that has lasted this long is no longer taken for a passing fault.
PATIENCE = timedelta(days=7)


def utc_now() -> datetime:
    return datetime.now(UTC)


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def before(now: str, span: timedelta) -> str:
    return stamp(datetime.fromisoformat(now) - span)


def local_minute(stored: str | None) -> str | None:
    """For people to read."""
    return datetime.fromisoformat(stored).astimezone().strftime("%Y-%m-%d %H:%M") if stored else None
