"""Dates and times, from the ways that tools and people spell them to one way that sorts."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from wyrdlog.refusal import Refusal

Order = Literal["dmy", "mdy"]

SPELLED = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?: [0-9]{2}:[0-9]{2}(?::[0-9]{2})?(?: UTC)?)?")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(
    r"(?<![0-9:])([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)? ?(?:([ap])\.?m\.?)?"
    r" ?(z|utc|gmt)?(?:([+-])([0-9]{2}):?([0-9]{2})?)?$"
)
_YEAR_FIRST = re.compile(r"([0-9]{4})[-/.] ?([0-9]{1,2})[-/.] ?([0-9]{1,2})")
_YEAR_LAST = re.compile(r"([0-9]{1,2})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{2})(?![0-9])")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


def milliseconds(value: object) -> float:
    """Since 1970, given those or seconds. 0, unless that is between 2001 and 2100."""
    value = int(value) if isinstance(value, str) and re.fullmatch("[0-9]{10,13}", value) else value
    if not isinstance(value, int | float):
        return 0
    return next((count for count in (value, value * 1_000) if 1e12 <= count < 4.1e12), 0)


def of_epoch(value: object) -> str:
    count = milliseconds(value)
    return f"{datetime.fromtimestamp(count // 1_000, UTC):%Y-%m-%d %H:%M:%S} UTC" if count else ""


def order_of(dates: Mapping[int, str]) -> Order:
    """Whether the day or the month comes first, going by every date in a column, each under its line."""
    proofs: dict[Order, int] = {}
    doubtful = 0
    for line, text in dates.items():
        if found := _YEAR_LAST.match(_WEEKDAY.sub("", text.lower())):
            first, second = int(found[1]), int(found[3])
            if second > 12 >= first:
                proofs.setdefault("mdy", line)
            elif first > 12 >= second or found[2] == ".":
                proofs.setdefault("dmy", line)
            elif first != second:
                doubtful = doubtful or line
    if doubtful and len(proofs) != 1:
        raise Refusal(
            f"In line {doubtful}, '{dates[doubtful]}' could have the day or the month first.",
            "Say which, with --dates dmy or --dates mdy.",
        )
    return next(iter(proofs), "dmy")


def spelled(text: str, order: Order) -> str:
    """`2024-03-01 19:30:15`, or as much of it as there is. What is no date or time stays as it was written."""
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"[345][0-9]{4}(?:[.,][0-9]+)?", text):  # a spreadsheet's count of days
            moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
            return str(moment.date() if text.isdigit() else moment)
        return of_epoch(text) or _read(text.lower(), order)
    return text


def _read(text: str, order: Order) -> str:
    clock = _CLOCK.search(text)
    if clock is None:
        return str(_day(text, order))
    hour, minute, second, half, utc, sign, zone_hours, zone_minutes = clock.groups()
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    day = re.sub("(?:t|,? at|,)$", "", text[: clock.start()].strip())
    if not day:
        return f"{hours}:{minute}:{second or '00'}"
    moment = datetime.fromisoformat(f"{_day(day, order)} {hours:02}:{minute}:{second or '00'}")
    if sign:
        moment -= int(f"{sign}1") * timedelta(hours=int(zone_hours), minutes=int(zone_minutes or 0))
    zone = " UTC" if utc or sign else ""
    return moment.isoformat(" ", "seconds" if second else "minutes") + zone


def _day(text: str, order: Order) -> date:
    text = _WEEKDAY.sub("", text)
    if found := _YEAR_FIRST.fullmatch(text) or re.fullmatch("(20[0-9]{2})([0-9]{2})([0-9]{2})", text):
        year, month, day = map(int, found.groups())
    elif found := _YEAR_LAST.fullmatch(text):
        day, month, year = map(int, found.group(1, 3, 4))
        if day <= 12 and (order == "mdy" or month > 12):
            day, month = month, day
    else:
        parts = re.findall("[0-9]+|[a-z]+", re.sub("(?<=[0-9])(?:st|nd|rd|th)", "", text))
        [name] = (part for part in parts if part.isalpha())
        day, year = sorted((int(part) for part in parts if part.isdigit()), key=lambda part: part > 31)
        month = _MONTHS.index(name[:3]) + 1
    return date(year + 2000 if year < 100 else year, month, day)
