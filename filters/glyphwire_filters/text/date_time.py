"""The date as a structure, the clock, and reckoning with dates."""

import calendar
import datetime
from dataclasses import dataclass
from typing import Annotated

from glyphwire_filters.core import FilterError, Range, filter


@dataclass(frozen=True, order=True)
class DateTime:
    """A moment of local time. Earlier ones are less."""

    year: int
    month: int = 1
    day: int = 1
    hour: int = 0
    minute: int = 0
    second: int = 0

    def __post_init__(self) -> None:
        try:
            self.to_python()  # Raises ValueError for the 30th of February.
        except OverflowError:
            raise ValueError("there is no such date") from None

    @staticmethod
    def of(moment: datetime.datetime) -> "DateTime":
        return DateTime(*moment.timetuple()[:6])

    def to_python(self) -> datetime.datetime:
        return datetime.datetime(self.year, self.month, self.day, self.hour, self.minute, self.second)

    def __str__(self) -> str:
        return str(self.to_python()).removesuffix(" 00:00:00")


@filter("CurrentDateTime", keywords=("now", "today", "clock", "year", "time stamp"), volatile=True)
def current_date_time() -> DateTime:
    """Give this computer's local date and time."""
    return DateTime.of(datetime.datetime.now())


@filter("MakeDate", keywords=("year", "month", "day", "create"), output="date")
def make_date(year: int, month: int = 1, day: int = 1) -> DateTime | None:
    """Make a date from its numbers; Nil if there is no such day."""
    try:
        return DateTime(year, month, day)
    except ValueError:
        return None


@filter("AddToDate", keywords=("shelf life", "expiry", "later", "earlier", "days", "months"), output="date")
def add_to_date(
    date: DateTime,
    days: Annotated[int, Range(-1_000_000, 1_000_000)] = 0,
    months: Annotated[int, Range(-100_000, 100_000), "Added first. 31 January and a month is February's last day."] = 0,
) -> DateTime:
    """Move a date by days and months, forwards or back."""
    year, month = divmod(date.year * 12 + date.month - 1 + months, 12)
    try:
        day = min(date.day, calendar.monthrange(year, month + 1)[1])
        return DateTime.of(date.to_python().replace(year, month + 1, day) + datetime.timedelta(days))
    except (ValueError, OverflowError):
        raise FilterError("the result is not in the years 1 to 9999") from None


@filter("DaysBetween", keywords=("age", "difference", "expiry", "until", "date"), output="days")
def days_between(start: DateTime, end: DateTime) -> int:
    """Count the days from one date to another, whatever the times of day; negative if the end comes first."""
    return end.to_python().toordinal() - start.to_python().toordinal()
