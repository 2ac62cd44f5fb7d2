"""Which corrections are really play: a reaction, and a defence that was declared once the blow had been entered."""

from weakref import WeakKeyDictionary

from msgspec import json

from wyrdlog.ledger.entry import REACT
from wyrdlog.ledger.events import Harmed
from wyrdlog.ledger.events.codec import decode
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.versions import Version
from wyrdlog.rules.dice import keyed

_known = WeakKeyDictionary[HistoryView, dict[int, str]]()
"""A correction that revised many places is a long entry, and each place asks about it."""


def is_play(view: HistoryView, number: int) -> bool:
    """Whether a correction only answers a blow, and so is no ruling."""
    by = view.signature(number)
    return bool(by and (by.verb == REACT or defence_in(view, number)))


def defence_in(view: HistoryView, number: int) -> str:
    """The name of the defence that a correction adds to a blow, if it does no more and gives no reason."""
    by = view.signature(number)
    if not by or by.verb != "amend" or by.why:
        return ""
    known = _known.setdefault(view, {})
    if number not in known:
        command = by.command or view.history.store.entry(number).command  # a player's signature has none
        known[number] = _defence_in(view, number, command)
    return known[number]


def _defence_in(view: HistoryView, number: int, command: str) -> str:
    asked = json.decode(command)
    if asked.get("scope") or len(places := asked.get("places", ())) != 1:
        return ""
    versions = [one for one in view.history.place(places[0]).versions if one.entry <= number][-2:]
    if len(versions) < 2 or not _differ_by_one_option(*versions):
        return ""
    had, has = (
        {one.defence for one in decode(version.events) if isinstance(one, Harmed) and not view.is_hidden(one.who)}
        for version in versions
    )
    return max(has - had, default="")


def _differ_by_one_option(was: Version, now: Version) -> bool:
    if not (was.stands and now.stands and was.verb == now.verb):
        return False
    old, new = json.decode(was.command), json.decode(now.command)
    old_dice, new_dice = keyed(decode(was.events)), keyed(decode(now.events))
    has_its_dice = all(old_dice[key].face == new_dice[key].face for key in old_dice.keys() & new_dice.keys())
    return has_its_dice and sum(old.get(key) != new.get(key) for key in old | new) == 1
