"""From one typed word to a field's value."""

import re
from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from ledger import notation
from ledger.duration import SECONDS, WEEK, Duration, Unit
from ledger.refusal import BadUsage, Refusal
from ledger.wording import listed
from projections.names import NoSuchName, pick, plain
from projections.state import State
from rules.command import members
from rules.fields import LARGEST_NUMBER, PARTY, Declared, Kind, Ref, Setting

LONGEST_WEEKS = 1_000
LARGEST_ENTRY = 2**31 - 1

UNITS: dict[str, Unit] = {
    **{spelling: unit for unit in SECONDS if unit != "second" for spelling in (unit, f"{unit}s")},
    "watches": "watch",
    "c": "count",
    "r": "round",
    "m": "minute",
    "min": "minute",
    "mins": "minute",
    "t": "tick",
    "h": "hour",
    "hr": "hour",
    "hrs": "hour",
    "d": "day",
    "wk": "week",
    "wks": "week",
}


def leaves(annotation: Any) -> Iterator[Any]:
    """The plain types and Literals inside an annotation."""
    if get_origin(annotation) in (None, Literal):
        yield annotation
    else:
        for part in get_args(annotation):
            yield from leaves(part)


@cache
def _shape(info: FieldInfo) -> tuple[dict[str, object], bool]:
    """The words that a field's type allows, and whether it is a number."""
    parts = list(leaves(info.annotation))
    return {word: word for part in parts if get_origin(part) for word in get_args(part)}, int in parts


def choices(field: Declared) -> Mapping[str, object]:
    return field.spelling.words or _shape(field.info)[0]


def read(text: str, field: Declared, state: Callable[[], State], earlier: Mapping[str, Any]) -> Any:
    """`earlier` holds the fields already read: an item is looked for on the character named before it."""
    text = text.strip()
    if not text:
        raise BadUsage(f"{label(field)} is empty.", "Give it a value, or leave it out.")
    match field.spelling.kind:
        case Kind.NAMES:
            return names(text, state())
        case Kind.NAME:
            return name(text, state())
        case Kind.SOURCE:
            return source(text, state())
        case Kind.ITEM:
            return item(text, state(), earlier.get("who", ()))
        case Kind.AMOUNT:
            return amount(text)
        case Kind.NOTATION:
            notation.parse(text)
            return text
        case Kind.DURATION:
            return field.spelling.words.get(text.lower()) or duration(text, list(field.spelling.words))
        case Kind.SETTING:
            return setting(text)
        case Kind.RENAMING:
            return renaming(text, state())
        case Kind.ENTRY:
            return entry(text)
    is_number = _shape(field.info)[1]
    if is_number and not (choices(field) and text[0].isalpha()):
        return number(text, label(field))
    if choices(field):
        return pick(re.sub("[ _]", "-", text), choices(field).items(), f"{_noun(field)} called")
    return text


def label(field: Declared) -> str:
    return flag(field) or field.spelling.metavar.removesuffix("...")


def _noun(field: Declared) -> str:
    word = field.spelling.metavar
    return word.lower() if word.isalpha() and word.isupper() and len(word) > 1 else "choice"


def flag(field: Declared) -> str:
    """An option's flag, or nothing for a positional field."""
    name = getattr(field.spelling, "name", None)
    return "" if name is None else name or f"--{field.name.replace('_', '-')}"


def number(text: str, what: str) -> int:
    text = text.replace("\N{MINUS SIGN}", "-")
    if not re.fullmatch("[+-]?[0-9]+", text):
        raise BadUsage(f"{what} must be a whole number, not '{text}'.", "Write it in digits.")
    if len(text) > 20 or abs(int(text)) > LARGEST_NUMBER:
        raise Refusal(f"{what} may be {LARGEST_NUMBER:,} at most.", "Use a smaller number.")
    return int(text)


def entry(text: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", text) or not 0 < int(text) <= LARGEST_ENTRY:
        raise BadUsage(
            f"'{text}' is not an entry's number.",
            "Give each plain number as `wyrdlog log` shows it, with spaces between.",
        )
    return int(text)


def amount(text: str) -> str:
    notation.parse(text)
    if re.fullmatch(r"[-\u2212]\s*[0-9]+", text):
        raise negative(text)
    return text


def negative(text: str) -> BadUsage:
    return BadUsage(
        f"{text} is negative, and an amount cannot be.", "To go the other way, use `heal`, or `adjust NAME FIELD-=3`."
    )


def duration(text: str, words: list[str]) -> Duration:
    found = re.fullmatch(r"([0-9]{1,9})\s*([a-z]+)", text.lower())
    if not found or found[2] not in UNITS or not int(found[1]):
        raise BadUsage(
            f"'{text}' is not a duration.",
            f"Give {listed([*words, 'a whole number and a unit'], 'or')}, such as 3h or 2 days. The units are "
            "round, minute, tick, hour, watch, day, week, and Aetherfall's count.",
        )
    length = Duration(int(found[1]), UNITS[found[2]])
    if length.seconds > LONGEST_WEEKS * WEEK or length.number > LARGEST_NUMBER:
        raise Refusal(
            f"A duration may be {LONGEST_WEEKS:,} weeks, or {LARGEST_NUMBER:,} of its unit, at most.",
            "Do it in parts.",
        )
    return length


def setting(text: str) -> Setting:
    found = re.fullmatch(r"([^=]+?)\s*([+-]?=)(.+)", text, re.DOTALL)
    if not found:
        raise BadUsage(
            f"'{text}' is not a setting.",
            'Write FIELD=VALUE with no spaces, and put a name with spaces in "quotes".',
        )
    return Setting(plain(found[1]), found[2], found[3].strip())


def renaming(text: str, state: State) -> Ref:
    whose, _, wording = text.partition("=")
    if not wording.strip():
        raise BadUsage(f"'{text}' does not say whose it is, or what it becomes.", "Write NAME=TEXT.")
    return Ref(name(whose, state), wording.strip())


def name(text: str, state: State) -> str:
    everyone = ((who.name, id) for id, who in state.characters.items())
    return pick(text, everyone, "character called", "Add one with `wyrdlog add NAME`.")


def is_group(text: str, state: State) -> bool:
    if plain(text) == PARTY:
        return True
    return bool(re.search("[,*]", text)) and all(plain(who.name) != plain(text) for who in state.characters.values())


def names(text: str, state: State) -> tuple[str, ...]:
    """`Mira`, `Mira,Bo`, `party` or `Wolf*`."""
    if not is_group(text, state):
        return (name(text, state),)
    ids: list[str] = []
    for part in text.strip(",").split(","):
        if plain(part) == PARTY:
            ids.append(PARTY)
        elif "*" in part:
            pattern = re.sub(r"([\[?])", r"[\1]", plain(part))
            matched = [id for id, who in state.characters.items() if fnmatchcase(plain(who.name), pattern)]
            if not matched:
                raise NoSuchName(f"No one's name matches '{part}'.", "See who is in play with `wyrdlog show`.")
            ids += matched
        else:
            ids.append(name(part, state))
    return tuple(dict.fromkeys(ids))


def source(text: str, state: State) -> Ref:
    wanted = plain(text)
    if any(plain(who.name).startswith(wanted) for who in state.characters.values()):
        try:
            id = name(text, state)
        except Refusal:  # `wolf`, among Wolf1 and Wolf2, is no one of them
            return Ref("", text)
        return Ref(id, state.characters[id].name)
    return Ref("", text)


def item(text: str, state: State, owners: tuple[str, ...]) -> Ref:
    carried: dict[str, Ref] = {}
    for owner in members(state, owners):
        for id, held in state.characters[owner].items.items():
            carried.setdefault(plain(held.name), Ref(id, held.name))
    return pick(text, ((ref.name, ref) for ref in carried.values()), "item of theirs called", "They carry nothing.")
