"""A player's own page: the fight as they know it, and what each of their characters can do by a tap."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from wyrdlog.app import offers
from wyrdlog.app.access import seats
from wyrdlog.app.access.seats import Seat
from wyrdlog.app.parsing import grammar, values
from wyrdlog.app.parsing.forms import commands_for
from wyrdlog.interfaces.web.pages import latest_entries
from wyrdlog.interfaces.web.seat_questions import Asked
from wyrdlog.ledger.events import Event
from wyrdlog.projections.character import Character
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.rules.command import TypedAt
from wyrdlog.rules.common.effects.text import doing
from wyrdlog.rules.fields import fields_of
from wyrdlog.wording import quoted

LATEST_SHOWN = 8


class Tap(NamedTuple):
    """A button, and the line that it sends."""

    label: str
    line: str
    asks: str = ""
    """What must be given to finish the line."""
    most: int = 0
    """The largest answer, if the question is how many."""
    plus: Sequence[str] = ()
    """The titles of the optional effects that this roll can ask for."""


class _AsPlayersKnowIt(TypedAt):
    """The end of the history, as players see it. So no button comes back as an unseen foe's turn begins."""

    def earlier_events(self) -> Iterator[list[Event]]:
        assert self.history
        for replayed in HistoryView(self.history, for_players=True).backwards():
            if replayed.versions and replayed.version.stands:
                yield list(replayed.events)
                if not replayed.before.fight:
                    return


def context(seat: Seat, asked: Asked | None, view: HistoryView) -> dict[str, Any]:
    state = view.state()
    fight, theirs, at = state.fight, seats.characters_of(seat, state), _AsPlayersKnowIt(state, view.history)
    targets = [foe for foe in view.foes_in_sight() if not foe.dead]
    known = {who.id: who for who in (*view.sheets(state), *targets) if not who.dead}
    taps = [(who, {} if who.dead else _taps(who, targets, at)) for who in theirs]
    return {
        "seat": seat,
        "asked": asked,
        "theirs": [(who, groups, _optional(who, groups)) for who, groups in taps],
        "edges": list(_edges(theirs[0])) if theirs else [],
        "fight": fight,
        "order": [known[id] for id in fight.order if id in known] if fight else [],
        "acting": known.get(fight.turn) if fight else None,
        "has_targets": bool(targets),
        "latest": latest_entries(view, LATEST_SHOWN),
    }


def _optional(who: Character, groups: dict[str, list[Tap]]) -> list[tuple[str, str]]:
    """The optional effects that some button could ask for, each with what it does."""
    usable = {title for taps in groups.values() for tap in taps for title in tap.plus}
    return [(one.title, doing(one.but(optional=False))) for one in who.effects_in_force() if one.title in usable]


def _taps(who: Character, targets: list[Character], at: TypedAt) -> dict[str, list[Tap]]:
    groups = {
        f"Attack with {attack}": [_attacking(who, foe, attack) for foe in targets] for attack in offers.attacks(who)
    }
    groups |= {verb.title(): list(_tests(verb, who, at)) for verb in ("check", "save")}
    spendable = who.spendable(in_a_fight=bool(at.state.fight))
    groups["Spend"] = [_spending(who, thing, left) for thing, left in spendable.items() if left > 0]
    return {title: taps for title, taps in groups.items() if taps}


def _attacking(who: Character, foe: Character, attack: str) -> Tap:
    line = f"attack {quoted(who.name)} {quoted(foe.name)} --with {quoted(attack)}"
    return Tap(foe.name, line, plus=offers.plus_on_an_attack(who, foe))


def _spending(who: Character, thing: str, left: int) -> Tap:
    label = thing.replace("_", " ")
    asks = f"Spend {label}: how many?" if left > 1 else ""
    return Tap(f"{label} ({left:,})", f"spend {quoted(who.name)} {quoted(thing)}", asks, left)


def _tests(verb: str, who: Character, at: TypedAt) -> Iterator[Tap]:
    def tap(label: str, *words: str, asks: str = "") -> Tap:
        line = " ".join([verb, *map(quoted, words)])
        return Tap(label, line, asks, plus=offers.plus_on_a_test(who, verb, words, at))

    field = offers.word_after_name(verb, who)
    if field is None:
        if offers.is_possible(verb, [who.name], at):
            yield tap("Roll", who.name)
    elif words := offers.offered(field, who):
        for word in words:
            if offers.is_possible(verb, [who.name, word], at):
                yield tap(word.replace("_", " "), who.name, word)
    else:
        yield tap("Roll", who.name, asks=f"{field.spelling.metavar.title()}?")


def _edges(who: Character) -> Iterator[Tap]:
    for command in commands_for("check", [who.game]):
        for field in fields_of(command):
            if field.name in ("advantage", "disadvantage"):
                for level in [""] if grammar.is_switch(field) else offers.offered(field, who):
                    yield Tap(f"{level} {field.name}".strip().capitalize(), f"{values.flag(field)} {level}".strip())
