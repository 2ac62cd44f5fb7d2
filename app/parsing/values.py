"""From one typed word to a field's value."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

from wyrdlog.app.parsing.last import LAST, is_last
from wyrdlog.ledger import notation
from wyrdlog.ledger.duration import ROUND, SECONDS, WEEK, Duration, Unit
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.character import Character
from wyrdlog.projections.names import NoSuchName, called, fitting, namesakes, pick, pick_by_any_word, plain, spelling
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.command import members
from wyrdlog.rules.fields import LARGEST_NUMBER, PARTY, FormField, Kind, Ref, Setting, Total, Word
from wyrdlog.wording import DASHES, hyphenated, listed

if TYPE_CHECKING:
    from wyrdlog.projections.queries.history_view import HistoryView

LONGEST_WEEKS = 1_000
LARGEST_ENTRY = 2**31 - 1

NameHistory = Callable[[str], Iterable[str]]
"""Given a name, the ids of everyone who has ever had it."""

UNITS: dict[str, Unit] = {
    **{word: unit for unit in SECONDS for word in (unit, f"{unit}s")},
    "watches": "watch",
    "c": "count",
    "s": "second",
    "sec": "second",
    "secs": "second",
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
NUMBER = r"[0-9]{1,3}(?:,[0-9]{3}){1,2}|[0-9]{1,9}"
_RANGE = re.compile(r"(.*[^\d-])([0-9]{1,6})-([0-9]{1,6})")
_SPAN = re.compile(rf"({NUMBER})\s*([a-z]+)\s*")


def no_one(name: str) -> Iterable[str]:
    """The `NameHistory` of a campaign with no history to ask."""
    return ()


def leaves(annotation: Any) -> Iterator[Any]:
    """The plain types and Literals inside an annotation."""
    if get_origin(annotation) in (None, Literal):
        yield annotation
    else:
        for part in get_args(annotation):
            yield from leaves(part)


@cache
def _shape(annotation: Any) -> tuple[dict[str, object], bool]:
    """The words that a field's type allows, and whether it is a number."""
    parts = list(leaves(annotation))
    return {word: word for part in parts if get_origin(part) for word in get_args(part)}, int in parts


def choices(field: FormField) -> Mapping[str, object]:
    return field.spelling.words or _shape(field.type)[0]


def read(
    text: str,
    field: FormField,
    state: State,
    name_history: NameHistory,
    earlier: Mapping[str, Any],
    living_first: bool = True,
) -> Any:
    """The value of one field. An item is looked for on the character named in the `earlier` fields."""
    text = text.strip()
    if not text:
        raise BadUsage(f"{label(field)} is empty.", "Give it a value, or leave it out.")
    match field.spelling.kind:
        case Kind.NAMES:
            return names(text, state, name_history, living_first)
        case Kind.NAME:
            return name(text, state, name_history)
        case Kind.SOURCE:
            return source(text, state)
        case Kind.ITEM:
            return item(text, state, earlier.get("who", ()))
        case Kind.AMOUNT:
            return amount(text)
        case Kind.NOTATION:
            notation.parse(text)
            return text
        case Kind.BONUS:
            return bonus(text, label(field))
        case Kind.TOTAL:
            whose, _, total = text.rpartition("=")
            if not whose:
                raise BadUsage(f"'{text}' does not say whose total it is.", "Write NAME=N.")
            return Total(names(whose, state, name_history), number(total.strip(), "A total"))
        case Kind.DURATION:
            return field.spelling.words.get(text.lower()) or duration(text, list(field.spelling.words))
        case Kind.SETTING:
            return setting(text)
        case Kind.RENAMING:
            return renaming(text, state, name_history)
        case Kind.ENTRY:
            return LAST if is_last(text) else entry(text)
    is_number = _shape(field.type)[1]
    if is_number and not (choices(field) and text[0].isalpha()):
        return number(text, label(field))
    if choices(field):
        return pick(re.sub("[ _]", "-", text), choices(field).items(), f"{_noun(field)} called")
    is_a_name = isinstance(field.spelling, Word) and field.spelling.kind is Kind.PLAIN
    if is_a_name and re.fullmatch("-[0-9]+", hyphenated(text)):
        raise negative(text)
    return text


def label(field: FormField) -> str:
    return flag(field) or field.spelling.metavar.removesuffix("...")


def _noun(field: FormField) -> str:
    word = field.spelling.metavar
    return word.lower() if word.isalpha() and word.isupper() and len(word) > 1 else "choice"


def flag(field: FormField) -> str:
    """An option's flag, or nothing for a positional field."""
    name = getattr(field.spelling, "name", None)
    return "" if name is None else name or f"--{field.name.replace('_', '-')}"


def number(text: str, what: str) -> int:
    text = hyphenated(text)
    if not re.fullmatch("[+-]?[0-9]+", text):
        raise BadUsage(f"{what} must be a whole number, not '{text}'.", "Write it in digits.")
    if len(text) > 20 or abs(int(text)) > LARGEST_NUMBER:
        raise Refusal(f"{what} may be {LARGEST_NUMBER:,} at most.", "Use a smaller number.")
    return int(text)


def bonus(text: str, what: str) -> int | str:
    """A number, or else dice notation such as `2+1d4`."""
    if not notation.has_dice(text) and not re.search("[0-9][-+*/]", text := hyphenated(text)):
        return number(text, what)
    if max(map(abs, notation.extremes(notation.parse(text)))) > LARGEST_NUMBER and "!" not in text:
        raise Refusal(f"{what} may be {LARGEST_NUMBER:,} at most.", "Use a smaller one.")
    return text if notation.has_dice(text) else notation.constant(text)


def entry(text: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", text) or not 0 < int(text) <= LARGEST_ENTRY:
        raise BadUsage(
            f"'{text}' is not an entry's number.",
            "Give each plain number as `$next` shows it, with spaces between.",
            next="log",
        )
    return int(text)


def amount(text: str) -> str:
    notation.parse(text)
    if re.fullmatch("-[^+]+", hyphenated(text)):
        raise negative(text)
    return text


def negative(text: str) -> BadUsage:
    return BadUsage(
        f"{text} is negative, and an amount cannot be.",
        "To go the other way, use `heal`, or `$next`.",
        next="adjust NAME FIELD-=3",
    )


def spans(text: str) -> list[Duration]:
    """The parts of a text such as `2 days 4 hours`, or nothing if it is no duration."""
    text = text.lower()
    parts = _SPAN.findall(text)
    if _SPAN.sub("", text) or any(unit not in UNITS for _, unit in parts):
        return []
    return [Duration(int(number.replace(",", "")), UNITS[unit]) for number, unit in parts]


def duration(text: str, words: list[str]) -> Duration:
    parts = spans(text)
    if not any(part.number for part in parts) or (len(parts) > 1 and not all(SECONDS[part.unit] for part in parts)):
        raise BadUsage(
            f"'{text}' is not a duration.",
            f"Give {listed([*words, 'a whole number and a unit'], 'or')}, such as 3h or 2 days. The units are "
            "second, round, minute, tick, hour, watch, day, week, and the count of a timing track. An effect "
            "may also last for exchanges, scenes or sessions, or until a turn, with --ends-before or --ends-after.",
        )
    length = max(parts, key=lambda part: SECONDS[part.unit])
    if len(parts) > 1:
        length = length.cut_to(sum(part.seconds for part in parts))
    if length.seconds > LONGEST_WEEKS * WEEK or (
        SECONDS[length.unit] <= ROUND and length.unit != "second" and length.number > LARGEST_NUMBER
    ):
        raise Refusal(
            f"A duration may be {LONGEST_WEEKS:,} weeks, or {LARGEST_NUMBER:,} rounds or counts, at most.",
            "Do it in parts.",
        )
    return length


def setting(text: str) -> Setting:
    found = re.fullmatch(rf"([^=]+?)\s*([{DASHES}+]?=)(.+)", text, re.DOTALL)
    if not found:
        raise BadUsage(
            f"'{text}' is not a setting.", 'Write FIELD=VALUE with no spaces, and put a name with spaces in "quotes".'
        )
    value = found[3].strip()
    is_number = re.fullmatch(f"[{DASHES}0-9/]+", value)
    return Setting(plain(found[1]), hyphenated(found[2]), hyphenated(value) if is_number else value)


def renaming(text: str, state: State, name_history: NameHistory) -> Ref:
    whose, _, wording = text.partition("=")
    if not wording.strip():
        raise BadUsage(f"'{text}' does not say whose it is, or what it becomes.", "Write NAME=TEXT.")
    return Ref(name(whose, state, name_history), wording.strip())


def name(text: str, state: State, name_history: NameHistory = no_one, living_first: bool = True) -> str:
    """The id that a name, or its start, stands for. What was ever someone's whole name starts no one else's."""
    choices = namesakes(text, state.characters) or [(who.name, id) for id, who in state.characters.items()]
    if text.endswith("1") and not fitting(text, choices):
        choices += as_the_first(state.characters.values())
    if living_first:
        choices = [one for one in fitting(text, choices) if not state.characters[one[1]].dead] or choices
    id = pick(text, choices, "character called", "Add one with `$next`.", next="add NAME")
    found = state.characters[id].name
    if plain(found) != plain(text) and any(other != id for other in name_history(text)):
        raise NoSuchName(
            f"'{text}' is the name of someone who is not in play under it, so it does not stand for {found}.",
            f"If you mean {found}, type more of that name.",
        )
    return id


def as_the_first(sheets: Iterable[Character]) -> list[tuple[str, str]]:
    """`Troll1` and the id, for each NPC with no number. One who was summoned alone is the first of their kind."""
    return [(f"{who.name}1", who.id) for who in sheets if who.npc and not who.name[-1].isdigit()]


def anyone(text: str, view: "HistoryView", state: State | None = None) -> Character:
    """The character that a reading verb means by a name, even if retired. As in play, `Troll1` may be the Troll."""
    try:
        return view.find(text, state)
    except NoSuchName:
        if text.endswith("1"):
            here = state or view.state()
            if firsts := fitting(text, as_the_first(view.sheets(here))):
                return here.characters[pick(text, firsts, "character called")]
            with suppress(Refusal):
                if called(text, as_the_first([retired := view.find(text[:-1], state)])):
                    return retired
        raise


def is_group(text: str, state: State) -> bool:
    if plain(text) == PARTY:
        return True
    return bool(re.search("[,*]", text) or _RANGE.fullmatch(hyphenated(text))) and not namesakes(text, state.characters)


def names(text: str, state: State, name_history: NameHistory = no_one, living_first: bool = True) -> tuple[str, ...]:
    """The ids in `Mira`, `Mira,Bo`, `party`, `Wolf*` or `Wolf1-4`."""
    if not is_group(text, state):
        return (name(text, state, name_history, living_first),)
    ids: list[str] = []
    for part in text.strip(",").split(","):
        if plain(part) == PARTY:
            ids.append(PARTY)
        elif "*" in part:
            pattern = re.sub(r"([\[?])", r"[\1]", plain(part))
            matched = [id for id, who in state.characters.items() if fnmatchcase(plain(who.name), pattern)]
            if not matched:
                raise NoSuchName(f"No one's name matches '{part}'.", "See who is in play with `$next`.", next="show")
            ids += matched
        elif (span := _RANGE.fullmatch(hyphenated(part.strip()))) and not namesakes(part, state.characters):
            ids += _numbered(span[1], int(span[2]), int(span[3]), state, name_history, living_first)
        else:
            ids.append(name(part, state, name_history, living_first))
    return tuple(dict.fromkeys(ids))


def _numbered(
    stem: str, first: int, last: int, state: State, name_history: NameHistory, living_first: bool
) -> list[str]:
    """The ids in a range such as `g1-4`. The first must be in play, and says what kind they are."""
    if first > last:
        raise BadUsage(f"The range {stem}{first}-{last} runs backwards.", f"Write {stem}{last}-{first}.")
    lowest = name(f"{stem}{first}", state, name_history, living_first)
    kind = page_index.stem(state.characters[lowest].name)
    numbered = {
        int(number): id
        for id, who in state.characters.items()
        if (number := plain(who.name).removeprefix(kind)).isdecimal() and page_index.stem(who.name) == kind
    } | {first: lowest}
    return [id for number, id in sorted(numbered.items()) if first <= number <= last]


def source(text: str, state: State) -> Ref:
    """A character by their whole name. All else is free text: `rat` is not the Ratcatcher."""
    named = namesakes(text, state.characters)
    if not named and text.endswith("1"):
        named = called(text, as_the_first(state.characters.values()))
    return Ref(named[0][1], state.characters[named[0][1]].name) if named else Ref("", text)


def item(text: str, state: State, owners: tuple[str, ...]) -> Ref:
    carried: dict[str, Ref] = {}
    for owner in members(state, owners):
        for id, held in state.characters[owner].items.items():
            carried.setdefault(spelling(held.name), Ref(id, held.name))
    return pick_by_any_word(
        text, ((ref.name, ref) for ref in carried.values()), "item of theirs called", "They carry nothing."
    )
