"""What a rules file can say. It is stored without its defaults, so field names and defaults never change."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from wyrdlog.gamekit import LARGEST_NUMBER, LONG_REST, SECONDS, SHORT_REST, Refusal, notation, too_new

NAMED_RESTS = {"any": 1, "short": SHORT_REST, "full": LONG_REST, "long": LONG_REST}


def seconds_in(length: str) -> int:
    found = re.fullmatch(r"([1-9][0-9]{0,3}) ?([a-z]+)", length.strip().lower())
    for unit, seconds in SECONDS.items():
        if found and seconds and found[2] in (unit, f"{unit}s", f"{unit}es"):
            return int(found[1]) * seconds
    raise ValueError(f"'{length}' is not a length of time.", 'Write it like "3 rounds", "1 hour" or "2 days".')


def _length(text: str) -> str:
    seconds_in(text)
    return text


def _dice(text: str) -> str:
    try:
        notation.parse(text)
    except Refusal as refusal:
        raise ValueError(refusal.cause, refusal.hint) from None
    if text.lstrip().startswith("-"):
        raise ValueError("An amount cannot be negative.", "Use `gain` to go up, and `lose` to go down.")
    return text


def _as_text(value: object) -> object:
    return str(value) if type(value) is int else value


def _word(text: str) -> str:
    if not re.fullmatch(r"[^\W\d_][\w -]{0,29}", text) or text != text.lower().strip():
        raise ValueError(f"'{text}' cannot be a name here.", 'Use up to 30 small letters, such as "knocked out".')
    return text


def _title(text: str) -> str:
    if not re.fullmatch(r"\w[^{}]{0,39}", text) or not text.isprintable() or text.lower().endswith(".toml"):
        raise ValueError(f"'{text}' cannot be a title.", "Begin with a letter, and use up to 40, with no braces.")
    return " ".join(text.split())


Whole = Annotated[int, Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Dice = Annotated[str, BeforeValidator(_as_text), AfterValidator(_dice)]
Length = Annotated[str, AfterValidator(_length)]
Name = Annotated[str, AfterValidator(_word)]
Title = Annotated[str, AfterValidator(_title)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, defer_build=True)


class Number(Part):
    kind: Literal["stat", "count", "pool", "track"]
    start: Whole = 0
    boxes: Whole = 0
    least: Whole | None = None
    most: Whole | None = None
    label: Title = ""
    overflow: str = ""
    harm: bool = False

    @property
    def has_a_maximum(self) -> bool:
        return self.kind in ("pool", "track")

    @property
    def worse(self) -> int:
        """The direction in which harm moves the number: 1 for a track, and -1 for a pool."""
        return 1 if self.kind == "track" else -1

    @property
    def range(self) -> tuple[int, int]:
        floor = -LARGEST_NUMBER if self.kind == "stat" else 0
        return floor if self.least is None else self.least, LARGEST_NUMBER if self.most is None else self.most


class Result(Part):
    """What happens when a trigger fires. The fields are applied in this order."""

    unless: Name = ""
    """A status, countdown or condition. While they have it, none of this happens."""
    lose: dict[str, Dice] = {}
    gain: dict[str, Dice] = {}
    restore: list[str] = []
    end: list[str] = []
    condition: Name = ""
    status: str = ""
    countdown: str = ""
    save: str = ""
    vs: Whole | None = None
    passed: "Result | None" = Field(None, alias="pass")
    failed: "Result | None" = Field(None, alias="fail")


class Heavy(Result):
    at_least: Annotated[int, Field(ge=1)] | Literal["half"]


class Rest(Result):
    repeats: bool = False


class Triggers(Part):
    overflows: Result | None = None
    empty: Result | None = None
    full: Result | None = None
    heavy: Heavy | None = None
    touched: Result | None = None


class Countdown(Part):
    after: Length
    then: Result
    repeats: bool = False


class HitRule(Part):
    to: str
    less: str = ""
    buffer: str = ""


class Roll(Part):
    dice: Dice
    succeeds: Literal["over", "under"]
    vs: Whole | None = None
    always_pass: list[int] = []
    always_fail: list[int] = []

    @property
    def needs_a_target(self) -> bool:
        """Whether each roll must be given a target, since neither the file nor the roller's number is one."""
        return self.succeeds == "over" and self.vs is None


class AttackRoll(Roll):
    using: str = ""
    against: str = ""


class Rulebook(Part):
    name: Title
    statuses: list[Name] = []
    short_rest: Length = "4 hours"
    numbers: dict[str, Number]
    hit: HitRule | None = None
    heal: Result | None = None
    check: Roll | None = None
    save: Roll | None = None
    attack: AttackRoll | None = None
    when: dict[str, Triggers] = {}
    countdown: dict[Name, Countdown] = {}
    aid: dict[str, Result] = {}
    rest: dict[str, Rest] = {}
    session: Result | None = None

    @property
    def saving_roll(self) -> Roll | None:
        """How a save is rolled. A file that describes only checks uses those."""
        return self.save or self.check

    @property
    def gauged(self) -> list[str]:
        """The names of the pools and tracks."""
        return [name for name, number in self.numbers.items() if number.has_a_maximum]

    def label(self, name: str) -> str:
        return (name in self.numbers and self.numbers[name].label) or name.replace("_", " ").capitalize()

    def seconds_of_rest(self, length: str) -> int:
        return seconds_in(self.short_rest) if length == "short" else NAMED_RESTS.get(length) or seconds_in(length)

    def chain(self, name: str) -> Iterator[str]:
        """A number, and each that it overflows into."""
        while name:
            yield name
            name = self.numbers[name].overflow

    @cached_property
    def harms(self) -> list[str]:
        """The pools and tracks whose loss is harm, beginning with where a hit goes."""
        firsts = [self.hit.to] if self.hit else []
        firsts += [name for name, number in self.numbers.items() if number.harm]
        return list(dict.fromkeys(name for first in firsts for name in self.chain(first)))


@lru_cache(maxsize=64)
def stored(text: str) -> Rulebook:
    """The rules from their stored JSON."""
    try:
        return Rulebook.model_validate_json(text)
    except ValidationError:
        raise too_new("a kind of rules file") from None
