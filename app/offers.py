"""What a character could do now, so that a web page offers only buttons that would work."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar, cast

from msgspec import json

from wyrdlog.app.parsing import grammar, values
from wyrdlog.app.parsing.actions.reading import ActionLine, Reading, numbers_lacking
from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.app.parsing.effects import optional_on
from wyrdlog.app.parsing.forms import commands_for
from wyrdlog.app.questions import TrialIsOver, middle_face, no_face
from wyrdlog.app.verbs.react import HARMFUL, follows_the_blow
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.actions import Action, Cost
from wyrdlog.projections.character import Character
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command, TypedAt, decide, spelled_out_at
from wyrdlog.rules.common.actions.costs import can_pay
from wyrdlog.rules.common.actions.steps import TARGET
from wyrdlog.rules.common.effects.rolls import DAMAGE
from wyrdlog.rules.dice import Call, Face, FunctionDice
from wyrdlog.rules.fields import FormField, Word
from wyrdlog.rules.game import mechanics_of, text_of
from wyrdlog.rules.mechanics import Casting

T = TypeVar("T")
VALUES_REMEMBERED = 256
_remembered: dict[Hashable, object] = {}


def _events(verb: str, words: Sequence[str], at: TypedAt, face_for: Callable[[Call], Face]) -> list[Event] | None:
    """What a line would record, or None if it would be refused. Nothing is written."""
    try:
        return _events_of(parse_command(verb, words, at.state)[0], at, face_for)
    except Refusal:
        return None


def _events_of(command: Command, at: TypedAt, face_for: Callable[[Call], Face]) -> list[Event] | None:
    try:
        with suppress(TrialIsOver):
            return decide(spelled_out_at(command, at), at.state, FunctionDice(face_for), 0, is_typed=True).events
    except Refusal:
        return None
    return []


def is_possible(verb: str, words: Sequence[str], at: TypedAt) -> bool:
    """Whether the rules would go on with this line, as far as its first die."""
    return _events(verb, words, at, no_face) is not None


def would_begin(command: Command, at: TypedAt) -> bool:
    """The same, for a line that has been parsed."""
    return _events_of(command, at, no_face) is not None


def can_act(who: Character) -> bool:
    return not (who.away or who.status != "alive" or mechanics_of(who).unable(who))


class Usable(NamedTuple):
    """An action that a character could use, and what a button for it must ask."""

    name: str
    kind: str
    """An `ActionKind`, such as "spell". A spell that is cast as a reaction is a "reaction"."""
    most_targets: int | None
    """0 if it is only for its user, and None for any number. With `levels`, it is that of the last."""
    needs_a_target: bool
    """If not, it is on its user when no one is named."""
    harms: bool
    """Whether it attacks, hurts or afflicts its targets."""
    cost: str
    """In words, such as "2 ki". With `levels`, it is what the first of them costs."""
    levels: Sequence[int]
    """What `--level` could be, the lowest first. If there are any, give one."""
    needs_an_amount: bool
    """Whether it needs `--amount`."""
    verbs: frozenset[str]
    """The verbs of its lines."""
    is_only_an_attack: bool
    """If so, `attack NAME TARGET --with` it says the same as `use`."""
    begins_with_an_attack: bool
    follows_the_blow: bool
    """As a reaction, it is ordinary play."""
    targets_by_level: Sequence[int]
    """The most targets at each of `levels`, if the book or its lines set a limit."""
    is_shared_out: bool
    """Whether it is several darts, rays or attacks. A target gets one for each time that they are named."""
    numbers_lacking: Sequence[str]
    """The numbers that its lines name and its user's sheet does not have, such as "spell_dc"."""
    lacks: str
    """In words, why it cannot be paid for."""


def actions_of(who: Character) -> dict[str, Action]:
    """The actions on someone's sheet, and those of what they carry."""
    carried = mechanics_of(who).offers.carried(who)
    return {**who.actions, **{one.name: one for one in carried if one.name not in who.actions}}


def usable(who: Character, state: State) -> list[Usable]:
    """The actions that someone is able to use and can pay for now. Each is played by `use NAME ACTION TARGETS`."""
    return [one for one in usable_if_paid_for(who, state) if not one.lacks]


def usable_if_paid_for(who: Character, state: State) -> list[Usable]:
    if not (can_act(who) and (actions := actions_of(who).values())):
        return []
    return remembered("usable", who, state, lambda: [*filter(None, map(partial(_usable, who, state), actions))])


def _usable(who: Character, state: State, action: Action) -> Usable | None:
    offers = mechanics_of(who).offers
    levels = offers.levels(who, action)

    def read_at(level: int) -> Reading:
        return Reading(action, who, state, Casting(level or None), is_a_trial=True)

    try:
        reading = read_at(levels[0] if levels else 0)
        shares = [_shares(reading), *(_shares(read_at(level)) for level in levels[1:])] if _shares(reading) else []
    except Refusal:  # it uses an action that they have since forgotten, say
        return None
    lines = [line for line in reading.lines if not line.is_standing]
    is_passive = not lines and (reading.lines or not (reading.costs or action.is_in_the_book))
    if is_passive or action.kind == "trait":
        return None
    aimed = _aimed(reading)
    most: int | None = None if aimed else 0
    if aimed and aimed[0].verb == "attack" and not aimed[0].share and all(line.link for line in aimed[1:]):
        most = 1
    limits = [limit for level in levels or [0] if aimed and (limit := offers.most_targets(action, level))] or shares
    return Usable(
        action.name,
        "reaction" if offers.is_a_reaction(action) else action.kind,
        limits[-1] if limits else most,
        reading.is_aimed,
        any(line.verb in HARMFUL for line in aimed),
        _in_words(reading.costs, who),
        levels,
        any("{amount" in word for line in lines for word in line.words),
        frozenset(line.verb for line in lines),
        action.is_only_an_attack,
        bool(lines) and lines[0].verb == "attack",
        follows_the_blow(reading),
        limits if levels else [],
        max(shares, default=0) > 1,
        numbers_lacking(lines),
        "" if can_pay(who, reading.costs) else f"needs {_in_words(reading.costs, who)}",
    )


def _aimed(reading: Reading) -> list[ActionLine]:
    return [line for line in reading.lines if not line.is_standing and (not line.is_on_self or TARGET in line.words)]


def _shares(reading: Reading) -> int:
    """How many darts, rays or attacks an action has to share out. It is 0 if any line is for every target."""
    aimed = _aimed(reading)
    return max((line.share for line in aimed), default=0) if all(line.share or line.link for line in aimed) else 0


def _in_words(costs: Sequence[Cost], who: Character) -> str:
    return ", ".join(text_of(who).amount_of(cost.thing, cost.amount).replace("_", " ") for cost in costs)


def remembered(what: Hashable, who: Character, state: State, work_out: Callable[[], T]) -> T:
    """A value that depends only on one sheet and the house rules. Most writes change neither, yet redraw each page."""
    key = what, json.encode((who, state.rules))
    if (found := _remembered.get(key)) is None:
        if len(_remembered) >= VALUES_REMEMBERED:
            _remembered.clear()
        found = _remembered[key] = work_out()
    return cast(T, found)


def plus_on_an_attack(who: Character, target: Character) -> list[str]:
    """The titles of someone's optional effects that would change their attack on a target."""
    return [one.title for one in optional_on(who, "attack", DAMAGE) if one.against in ("", target.id)]


def plus_on_a_test(who: Character, verb: str, words: Sequence[str], at: TypedAt) -> list[str]:
    """The same for a check or a save. Only the rules know whether `check.dex` reaches Stealth, so that is tried."""

    def played(*plus: str) -> list[Event] | None:
        return _events(verb, [*words, *plus], at, middle_face)

    return [
        one.title
        for one in optional_on(who, verb)
        if any(change.on == verb and not change.only for change in one.modifiers)
        or played(f"--plus={one.title}") not in (None, played())
    ]


def word_after_name(verb: str, who: Character) -> FormField | None:
    return next((word for form in commands_for(verb, [who.game]) for word in grammar.words_of(form)[1:]), None)


def offered(field: FormField, who: Character) -> list[str]:
    """The words that a field takes. Where several words stand for one value, only the first is given."""
    if isinstance(field.spelling, Word) and field.spelling.offers:
        return list(field.spelling.offers(who))
    first_words: dict[object, str] = {}
    for word, value in values.choices(field).items():
        first_words.setdefault(value, word)
    return list(first_words.values())


def conditions(state: State, id: str) -> list[str]:
    """The conditions of someone's game that they could be given now."""
    who = state.characters.get(id)
    if not (who and (field := word_after_name("afflict", who))):
        return []
    return sorted(word for word in offered(field, who) if is_possible("afflict", [who.name, word], TypedAt(state)))
