"""What a typed word means to `trace` and to `log --field`: a number, a count, an item or another key of a sheet."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from wyrdlog.app.text.narration import has_whole
from wyrdlog.ledger.events.core import Adjusted, Counted, ItemGained, Joined, PoolSet
from wyrdlog.projections.caches.query_cache import QueryCache
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import History
from wyrdlog.projections.house_rules import HouseRules
from wyrdlog.projections.names import fitting, pick_text, plain, suggestion
from wyrdlog.projections.queries.changes import Subject, Thing
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.trace import Trace
from wyrdlog.refusal import Refusal
from wyrdlog.rules.common.numbers import number_called
from wyrdlog.wording import listed, quoted

_EVER_HELD = QueryCache("things ever held", set[Thing])


def field_called(view: HistoryView, typed: str, who: Character | None) -> Subject:
    """A key of the sheets, or a count by its whole name. With no character it is everyone's."""
    state = view.state()
    sheets = [who] if who else view.sheets(state)
    keys = _keys(sheets, state.rules)
    if typed not in keys and any(plain(typed) in sheet.counts for sheet in sheets):
        thing = Thing("amount", plain(typed))
    else:
        thing = keys[
            pick_text(typed.replace("-", "_"), sorted(keys), "key on a sheet called", "Add a character first.")
        ]
    return Subject(thing, who.id if who else "", with_npcs=True)


def subject_called(view: HistoryView, typed: str, who: Character | None, is_an_item: bool = False) -> Subject:
    """A number, a count or an item. The whole of a name, even one that no sheet has now, comes before part of one."""
    state = view.state()
    sheets = [who] if who else sorted(view.sheets(state), key=lambda sheet: sheet.npc)
    spellings = {_in_words(name) for name in (typed, *(number_called(sheet, plain(typed)) for sheet in sheets))}

    def subject(thing: Thing) -> Subject:
        return Subject(thing, who.id if who else "", with_npcs=thing.kind == "item")

    def allowed(things: Iterable[Thing]) -> list[Thing]:
        return [thing for thing in things if thing.kind == "item" or not is_an_item]

    def is_told(thing: Thing) -> bool:
        """Players are told only of what they have seen on their own sheets."""
        return not view.for_players or bool(Trace(view, subject(thing)._replace(who="")).totals.levels.count)

    known = allowed(_on_sheets(sheets, state.rules))
    for thing in known:
        if _in_words(thing.name) in spellings:
            return subject(thing)
    past = allowed(sorted(_EVER_HELD.fold(view.history, set(), partial(_add_pages, view.history), "Reading")))
    for thing in past:
        if _in_words(thing.name) in spellings and is_told(thing):
            return subject(thing)
    if view.for_players:  # to ask what they saw takes a trace, so it is asked only of what may be meant
        past = [thing for thing in past if _near(typed, {_in_words(thing.name): thing}) and is_told(thing)]
    by_name = {_in_words(thing.name): thing for thing in reversed([*known, *past])}
    near = _near(typed, by_name)
    if len(near) == 1:
        return subject(near.pop())
    if near:
        raise Refusal(f"'{typed}' could be {listed(sorted(thing.name for thing in near), 'or')}.", "Type more of it.")
    raise _unknown(typed, [thing.name for thing in by_name.values()][::-1], sheets, state.rules)


def _near(typed: str, by_name: dict[str, Thing]) -> set[Thing]:
    wanted = _in_words(typed)
    near = {thing for _, thing in fitting(wanted, by_name.items())}
    return near | {thing for name, thing in by_name.items() if wanted and has_whole(wanted, name)}


def worth_offering(sheets: list[Character], rules: HouseRules) -> list[Thing]:
    """The counts, the items, and the numbers that are not a maximum."""
    found = (thing for thing in _on_sheets(sheets, rules) if thing.kind != "key")
    return list(dict.fromkeys(thing for thing in found if not thing.name.startswith("max_")))


def _unknown(typed: str, names: list[str], sheets: list[Character], rules: HouseRules) -> Refusal:
    if typed in _keys(sheets, rules):
        return Refusal(f"'{typed}' is not a number.", "`$next` lists its changes.", next=f"log --field {typed}")
    if any(plain(typed) == plain(sheet.name) for sheet in sheets):
        return Refusal(
            f"{typed} is a character, and the thing comes first.", "Write: $next", next=f"trace THING {quoted(typed)}"
        )
    cause = f"There is no number, count or item called '{typed}'."
    if not names:
        return Refusal(cause, "Begin one with `$next` or `give`.", next="gain")
    return Refusal(cause, suggestion(typed, names) or f"Choose from {listed(names, most=30)}.")


def _in_words(name: str) -> str:
    return re.sub("[-_]", " ", plain(name))


def _keys(sheets: list[Character], rules: HouseRules) -> dict[str, Thing]:
    """Every key of these sheets. One that is among the numbers of each that has it can be read the quick way."""
    facts = [(sheet.facts(rules), sheet.numbers()) for sheet in sheets]
    others = {key for every, numbers in facts for key in every.keys() - numbers if every[key] is not None}
    numbered = {key for _, numbers in facts for key in numbers} - others
    return {key: Thing("amount" if key in numbered else "key", key) for every, _ in facts for key in every}


def _on_sheets(sheets: list[Character], rules: HouseRules) -> Iterator[Thing]:
    """All that can be traced on these sheets. Of two with one name, the first is meant."""
    yield from (Thing("amount", name) for sheet in sheets for name in (*sheet.counts, *sheet.numbers()))
    yield from (Thing("item", item.name) for sheet in sheets for item in sheet.items.values())
    for sheet in sheets:
        yield from (Thing("key", key) for key, value in sheet.facts(rules).items() if type(value) is int)


def _add_pages(history: History, found: set[Thing], pages: range) -> set[Thing]:
    amounts, items = set[str](), set[str]()
    for event in (event for played in history.played(pages) for events in played.events for event in events):
        if type(event) is Counted or type(event) is PoolSet:
            amounts.add(event.thing)
        elif type(event) is Joined:
            amounts.update(event.numbers)
        elif type(event) is Adjusted:
            amounts.add(event.field)
        elif type(event) is ItemGained:
            items.add(plain(event.name))
    return found | {Thing("amount", name) for name in amounts} | {Thing("item", name) for name in items}
