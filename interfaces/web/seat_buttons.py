"""The buttons on a seat: all that one character can do by a tap, and the line that each tap sends."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from wyrdlog.app import offers
from wyrdlog.app.access.permissions import party_in
from wyrdlog.app.offers import Usable
from wyrdlog.app.parsing import grammar, values
from wyrdlog.app.parsing.effects import optional_on
from wyrdlog.app.parsing.forms import commands_for
from wyrdlog.app.seat_reactions import Blow, is_already_up
from wyrdlog.interfaces.web.character_form import label_of
from wyrdlog.projections.character import Character, is_player_character
from wyrdlog.projections.state import State
from wyrdlog.rules.command import TypedAt
from wyrdlog.rules.common.effects.rolls import DAMAGE
from wyrdlog.rules.fields import fields_of
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.offers import Move
from wyrdlog.wording import listed, quoted

HEADINGS = {"spell": "Spells", "bonus": "Bonus actions", "reaction": "Reactions"}
FOR_THE_FORM = (
    "name",
    "most_targets",
    "needs_a_target",
    "harms",
    "levels",
    "targets_by_level",
    "needs_an_amount",
    "is_shared_out",
)
ANY_ANSWER = "1"
"""What a move that asks a question is tried with."""


class Tap(NamedTuple):
    """A button, and the line that it sends. With no line it is greyed out, and its note says why."""

    label: str
    line: str
    asks: str = ""
    """What must be given to finish the line."""
    most: int = 0
    """The largest answer, if the question is how many."""
    plus: Sequence[str] = ()
    """The titles of the optional effects that this roll can ask for."""
    rolls: str = ""
    """Either "attack" or "test", if the pickers bear on it."""
    note: str = ""
    form: Mapping[str, object] = {}
    """For an action: what the form that asks for its targets and its level must know."""


Groups = dict[str, list[Tap]]


def of(who: Character, foes: list[Character], at: TypedAt) -> Groups:
    """A character's buttons, under their headings."""
    groups: Groups = {}
    attacks = {name for name, action in who.actions.items() if action.attack}
    for action in sorted(offers.usable_if_paid_for(who, at.state), key=lambda one: one.name not in attacks):
        if why_not := _why_not(action, who, at.state):
            groups.setdefault(HEADINGS.get(action.kind, "Actions"), []).append(Tap(action.name, "", note=why_not))
        elif action.name in attacks and not (action.levels or action.needs_an_amount):
            groups[f"Attack with {action.name}"] = [_attacking(who, foe, action) for foe in foes]
        else:
            groups.setdefault(HEADINGS.get(action.kind, "Actions"), []).append(_using("use", who, action))
        if action.name == who.concentrating_on and action.harms:
            again = _using("use", who, action._replace(levels=(), targets_by_level=(), cost="no cost"))
            groups["Keep it up"] = [again._replace(label=f"{action.name} again", line=f"{again.line} --again")]
    for move in _moves(who, at):
        groups.setdefault(move.heading, []).append(_moving(move))
    if not who.dead:
        groups |= _all_tests(who, at)
        spendable = who.spendable(in_a_fight=bool(at.state.fight))
        spending = [_spending(who, thing, left) for thing, left in spendable.items() if left > 0]
        groups["Spend"] = [*spending, *groups.pop("Spend", [])]
    return {title: taps for title, taps in groups.items() if taps}


def _why_not(action: Usable, who: Character, state: State) -> str:
    """Why an action is greyed out, if it is: it would be refused, or be paid for and do nothing."""
    if action.numbers_lacking:
        return f"the GM must fill in {listed(label_of(who, state, name) for name in action.numbers_lacking)}"
    if action.kind == "reaction" and is_already_up(action, who):
        return "already up"
    only_heals_them = action.verbs == {"heal"} and action.most_targets == 0
    if only_heals_them and (gauges := who.gauges(state.rules)) and all(one.left >= one.full for one in gauges):
        return "nothing to heal"
    return action.lacks


def lacks_an_attack(who: Character, state: State) -> bool:
    """Whether someone who could act has nothing on their sheet to harm a foe with."""
    is_armed = any(one.harms and one.kind != "reaction" for one in offers.usable_if_paid_for(who, state))
    return offers.can_act(who) and not is_armed and "arm" not in who.rare_verbs


def against(blow: Blow, who: Character, state: State) -> list[Tap]:
    """A reaction that harms needs no aiming if only one struck the blow."""
    is_aimed = len({*blow.strikers}) == 1
    reactions = (one._replace(most_targets=0) if one.harms and is_aimed else one for one in blow.reactions)
    taps = (
        Tap(one.name, "", note=_why_not(one, who, state)) if one.numbers_lacking else _using("react", who, one)
        for one in reactions
    )
    return [*taps, *map(_moving, blow.defences)]


def _line(words: Iterable[str]) -> str:
    return " ".join(map(quoted, words))


def _attacking(who: Character, foe: Character, attack: Usable) -> Tap:
    line = _line(["attack", who.name, foe.name, "--with", attack.name])
    return Tap(foe.name, line, plus=offers.plus_on_an_attack(who, foe), rolls="attack", note=attack.cost)


def _using(verb: str, who: Character, action: Usable) -> Tap:
    form = {field: getattr(action, field) for field in FOR_THE_FORM}
    note = f"level {action.levels[0]}{'+' * bool(action.levels[1:])}" if action.levels else action.cost
    tap = Tap(action.name, _line([verb, who.name, action.name]), note="" if action.needs_an_amount else note, form=form)
    if not action.begins_with_an_attack:
        return tap
    return tap._replace(rolls="attack", plus=[one.title for one in optional_on(who, "attack", DAMAGE)])


def _moves(who: Character, at: TypedAt) -> Iterator[Move]:
    for move in () if who.away else mechanics_of(who).offers.moves(who, party_in(at.state), at.state):
        verb, *words = move.words
        if not move.is_tried or offers.is_possible(verb, [*words, *[ANY_ANSWER] * bool(move.asks)], at):
            yield move


def _moving(move: Move) -> Tap:
    return Tap(move.label, "" if move.why_not else _line(move.words), move.asks, note=move.why_not)


def _spending(who: Character, thing: str, left: int) -> Tap:
    label = thing.replace("_", " ")
    asks = f"Spend {label}: how many?" if left > 1 else ""
    return Tap(f"{label} ({left:,})", _line(["spend", who.name, thing]), asks, left)


def _all_tests(who: Character, at: TypedAt) -> Groups:
    """Each is tried by the rules, which is slow. Only for the dying does that depend on more than their sheet."""

    def tried(at: TypedAt) -> Groups:
        return {verb.title(): list(_tests(verb, who, at)) for verb in ("check", "save")}

    if who.status != "alive":
        return tried(at)
    return offers.remembered("tests", who, at.state, lambda: tried(TypedAt(at.state)))


def _tests(verb: str, who: Character, at: TypedAt) -> Iterator[Tap]:
    def tap(label: str, *words: str, asks: str = "") -> Tap:
        return Tap(label, _line([verb, *words]), asks, plus=offers.plus_on_a_test(who, verb, words, at), rolls="test")

    field, words = offers.word_after_name(verb, who), mechanics_of(who).offers.tested(who, at.state.rules, verb)
    if words is None:
        words = offers.offered(field, who) if field else [""]
        if field and not words and who.status == "alive":
            yield tap("Roll", who.name, asks=f"{field.spelling.metavar.title()}?")
    for word in words:
        if offers.is_possible(verb, typed := [who.name, *filter(None, [word])], at):
            yield tap(word.replace("_", " ").replace("-", " ") or "Roll", *typed)


def edges(who: Character) -> Iterator[Tap]:
    for command in commands_for("check", [who.game]):
        for field in fields_of(command):
            if field.name in ("advantage", "disadvantage"):
                for level in [""] if grammar.is_switch(field) else offers.offered(field, who):
                    yield Tap(f"{level} {field.name}".strip().capitalize(), f"{values.flag(field)} {level}".strip())


def carrying_on(dead: Character, at: TypedAt) -> list[Tap]:
    """Give a dead character's player a living one who has none. If no player was named, both are given the same."""
    setting = f"player={dead.player}" if dead.player else f"player={dead.name}'s player"
    free = (one for one in at.state.characters.having(is_player_character) if not (one.dead or one.player))
    return [
        Tap(one.name, _line(["adjust", one.name if dead.player else f"{dead.name},{one.name}", setting]))
        for one in free
    ]
