"""A player's own page: the fight as they know it, and what each of their characters can do by a tap."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from wyrdlog.app import offers
from wyrdlog.app.access import seats
from wyrdlog.app.access.seats import Seat
from wyrdlog.app.parsing import grammar, values
from wyrdlog.app.parsing.forms import commands_for
from wyrdlog.interfaces.web.seat_questions import Asked
from wyrdlog.projections.character import Character
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.state import State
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


def context(seat: Seat, asked: Asked | None, view: HistoryView) -> dict[str, Any]:
    state = view.state()
    fight, theirs = state.fight, seats.characters_of(seat, state)
    targets = [foe for foe in view.foes_in_sight() if not foe.dead]
    known = {who.id: who for who in (*view.sheets(state), *targets) if not who.dead}
    return {
        "seat": seat,
        "asked": asked,
        "theirs": [(who, {} if who.dead else _taps(who, targets, state)) for who in theirs],
        "edges": list(_edges(theirs[0])) if theirs else [],
        "fight": fight,
        "order": [known[id] for id in fight.order if id in known] if fight else [],
        "acting": known.get(fight.turn) if fight else None,
        "has_targets": bool(targets),
        "latest": list(islice(view.backwards(), LATEST_SHOWN)),
    }


def _taps(who: Character, targets: list[Character], state: State) -> dict[str, list[Tap]]:
    name = quoted(who.name)
    groups = {
        f"Attack with {attack}": [
            Tap(foe.name, f"attack {name} {quoted(foe.name)} --with {quoted(attack)}") for foe in targets
        ]
        for attack in who.attacks
    }
    groups |= {verb.title(): list(_tests(verb, who, state)) for verb in ("check", "save")}
    groups["Spend"] = [
        _spending(who, thing, left) for thing, left in who.spendable(in_a_fight=bool(state.fight)).items() if left > 0
    ]
    return {title: taps for title, taps in groups.items() if taps}


def _spending(who: Character, thing: str, left: int) -> Tap:
    label = thing.replace("_", " ")
    asks = f"Spend {label}: how many?" if left > 1 else ""
    return Tap(f"{label} ({left:,})", f"spend {quoted(who.name)} {quoted(thing)}", asks, left)


def _tests(verb: str, who: Character, state: State) -> Iterator[Tap]:
    line, field = f"{verb} {quoted(who.name)}", offers.word_after_name(verb, who)
    if field is None:
        if offers.is_possible(verb, [who.name], state):
            yield Tap("Roll", line)
    elif words := offers.offered(field, who):
        for word in words:
            if offers.is_possible(verb, [who.name, word], state):
                yield Tap(word.replace("_", " "), f"{line} {quoted(word)}")
    else:
        yield Tap("Roll", line, f"{field.spelling.metavar.title()}?")


def _edges(who: Character) -> Iterator[Tap]:
    for command in commands_for("check", [who.game]):
        for field in fields_of(command):
            if field.name in ("advantage", "disadvantage"):
                for level in [""] if grammar.is_switch(field) else offers.offered(field, who):
                    yield Tap(f"{level} {field.name}".strip().capitalize(), f"{values.flag(field)} {level}".strip())
