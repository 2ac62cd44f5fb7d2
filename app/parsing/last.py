"""`last`, the word that stands for the latest entry of play wherever an entry's number or a moment goes."""

from collections.abc import Callable
from typing import TypeVar

from wyrdlog.projections.history import History
from wyrdlog.projections.queries.replayed_entries import PageReader
from wyrdlog.projections.versions import Version
from wyrdlog.refusal import Refusal
from wyrdlog.rules.fields import Form, Kind, fields_of

F = TypeVar("F", bound=Form)

LAST = -1
"""What `last` is read as in a field for an entry's number, until `resolved` looks it up."""
NOT_PLAY = ("dispute", "uphold")


def is_last(text: str) -> bool:
    return text.lower() == "last"


def entry_in(view: PageReader, taken_back: bool = False) -> int:
    """The entry that `last` means in a view: the latest play that stands or, for `redo`, that was taken back."""

    def fits(versions: list[Version]) -> bool:
        if not versions or versions[-1].verb in NOT_PLAY:
            return False
        if taken_back:  # and not one that a merge brought already undone
            return versions[-1].is_out and not all(version.is_out for version in versions)
        return versions[-1].stands

    for replayed in view.backwards(wanted=lambda place, _: fits(place.versions)):
        return replayed.number
    what = "is struck or undone" if taken_back else "stands"
    raise Refusal(f"No entry of play {what}, so `last` means none.", "See `$next`.", next="log")


def resolved(form: F, history: Callable[[], History], for_players: bool = False, taken_back: bool = False) -> F:
    """The form with a number for each `last`. `taken_back` applies to an entry's number, but never to a moment."""

    def number(taken_back: bool) -> int:
        from wyrdlog.projections.queries.history_view import HistoryView  # few lines say `last`

        return entry_in(HistoryView(history(), for_players), taken_back)

    for name in [field.name for field in fields_of(type(form)) if field.spelling.kind in (Kind.ENTRY, Kind.MOMENT)]:
        value = getattr(form, name)
        if isinstance(value, str) and is_last(value):
            form = form.but(**{name: str(number(False))})
        elif isinstance(value, tuple) and LAST in value:
            latest = number(taken_back)
            form = form.but(**{name: tuple(dict.fromkeys(latest if one == LAST else one for one in value))})
        elif value == LAST:
            form = form.but(**{name: number(taken_back)})
    return form
