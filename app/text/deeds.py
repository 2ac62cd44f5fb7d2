"""What an entry did, as clauses with no working, for stories that are read aloud: audits, reports and recaps.

    Ada is hit twice by Orc with Multiattack for 14
    Ada misses Orc
    in round 2

A clause has no full stop. It is made from the events that it is given, so it tells players no more than they have seen.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple

from msgspec import json

from wyrdlog.app.text.fights import round_name
from wyrdlog.app.text.narration import statements
from wyrdlog.app.text.sources import name_of_its_source
from wyrdlog.ledger.events import Event, Harmed, Tested
from wyrdlog.ledger.events.actions import ActionUsed
from wyrdlog.ledger.events.core import Glimpsed, Rolled
from wyrdlog.ledger.events.effects import EffectActed
from wyrdlog.projections.character import Character
from wyrdlog.projections.queries.replayed_entries import FoldStep, ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.rules.common.effects.terms import UNTOLD
from wyrdlog.rules.game_text import Change
from wyrdlog.wording import counted, listed, source_in_words

MOST_ROLLS_SHOWN = 4


class Blow(NamedTuple):
    """The harm that one source did to one character in an entry, however many times it struck."""

    deed: str
    """In their game's words: `Ada is hit by Orc`."""
    means: str
    """The action or the saved attack, if that is known."""
    harms: list[Harmed]
    roll: Tested | None
    """The attack or the save that let the first of them land."""

    def text(self, is_light: bool = False) -> str:
        means = f" with {self.means}" if self.means else ""
        damage = sum(harm.damage for harm in self.harms)
        amount = f" for {'only ' * is_light}{damage:,}{' in all' * (len(self.harms) > 1)}"
        return f"{self.deed}{_times(len(self.harms))}{means}{amount if damage else ', to no effect'}"


def blows_on(victim: str, replayed: ReplayedEntry) -> list[Blow]:
    """The blows that an entry dealt to one character. A loss that only follows from a blow is no second blow."""
    found: dict[tuple[str, str], Blow] = {}
    earlier: list[Event] = []
    for step in replayed.steps:
        if isinstance(harm := step.event, Harmed) and harm.who == victim and not _overflows(step, earlier):
            deed, means = _deed(step, harm), _means(replayed, harm, earlier)
            if earlier and type(acted := earlier[-1]) is EffectActed and not harm.source:
                deed = f"{deed} by {source_in_words('', acted.title)}"
            rolls = [event for event in earlier if isinstance(event, Tested) and event.who in (harm.who, harm.by)]
            key = harm.by or harm.source or deed, means
            if key in found:
                found[key].harms.append(harm)
            elif not found or key[0] != _deed(step, harm):
                found[key] = Blow(deed, means, [harm], rolls[-1] if rolls and rolls[-1].was_rolled else None)
        if type(step.event) is not Rolled:
            earlier.append(step.event)
    return list(found.values())


def _overflows(step: FoldStep, earlier: Sequence[Event]) -> bool:
    """Whether some harm only spills over from the event before it, as trauma does from stress."""
    follows_harm = bool(earlier) and isinstance(earlier[-1], Harmed) and earlier[-1].who == step.event.who
    return follows_harm and not any(line.deed for line in statements([step]))


def harms_to(victim: str, replayed: ReplayedEntry) -> list[Harmed]:
    """The harm in each of those blows."""
    return [harm for blow in blows_on(victim, replayed) for harm in blow.harms]


def sources_of(harms: Iterable[Harmed]) -> list[str]:
    """Whoever and whatever did some harm, once each: `Orc`, `the trap`."""
    return list(dict.fromkeys(source_in_words(harm.by, harm.source) for harm in harms if harm.source))


def effect_behind(harm: Harmed | Glimpsed, state: State) -> str:
    """`Voss's Burning`, if some harm came of an effect and this reader knows who gave it."""
    for victim in state.characters.among([harm.who]):
        for effect in victim.effects.values():
            if effect.title == harm.source and effect.by and (giver := name_of_its_source(effect, state)) != UNTOLD:
                return f"{giver}'s {effect.title}"
    return ""


def sheet_in(replayed: ReplayedEntry, id: str) -> Character | None:
    """A character as an entry leaves them or, if it takes them out of play, as it found them."""
    return replayed.after.characters.get(id) or replayed.before.characters.get(id)


def _deed(step: FoldStep, harm: Harmed) -> str:
    _, before, after = step
    at = Change(before.characters[harm.who], after.characters[harm.who], before, after)
    deed = "".join(line.deed for line in statements([step])) or f"{at.name} is harmed{at.source(harm)}"
    if not harm.by and (effect := effect_behind(harm, before)):
        return deed.replace(f" by {source_in_words('', harm.source)}", f" by {effect}")
    return deed


def _means(replayed: ReplayedEntry, harm: Harmed, earlier: Sequence[Event]) -> str:
    used = [event.name for event in earlier if type(event) is ActionUsed and event.who == harm.by]
    return used[-1] if used else saved_attack(replayed, harm.by)


def saved_attack(replayed: ReplayedEntry, attacker: str) -> str:
    """The name of the saved attack that an entry used. Only its damage is stored, so no other may have the same."""
    who = replayed.opening.characters.get(attacker)
    if not (who and who.actions and replayed.version.command):
        return ""
    typed = json.decode(replayed.version.command)
    damage = typed.get("amount") if typed.get("is_an_attack") else typed.get("damage")
    names = [name for name, attack in who.attacks.items() if attack.damage == damage]
    return who.attacks[names[0]].name if len(names) == 1 else ""


def harm_to(victim: str, replayed: ReplayedEntry, is_light: bool = False) -> str:
    """All of an entry's blows on one character in one clause, or nothing if it had none."""
    if not (blows := blows_on(victim, replayed)):
        return ""
    first, *others = blows
    further = [harm for blow in others for harm in blow.harms]
    if not (more := sum(harm.damage for harm in further)):
        return first.text(is_light)
    by_whom = listed(sources_of(further), most=4)
    return f"{first.text()}, and{by_whom and f' by {by_whom}'} for {more:,} more"


def misses_at(name: str, replayed: ReplayedEntry) -> Iterator[tuple[str, Tested | None]]:
    """For each failed attack on someone: the attacker's name, and the roll if this reader has it."""
    for event, before, _ in replayed.steps:
        if isinstance(event, Glimpsed | Tested) and event.against == name and (who := before.characters.get(event.who)):
            if isinstance(event, Glimpsed) and event.what == "missed":
                yield who.name, None
            elif isinstance(event, Tested) and purpose_of(event) == "attack" and not event.success:
                yield who.name, event


def missed(name: str, replayed: ReplayedEntry) -> list[str]:
    """The failed attacks on one character: `Orc misses Ada (8 against 15)`, or `Orc misses Ada twice`."""
    rolls: dict[str, list[Tested | None]] = defaultdict(list)
    for attacker, roll in misses_at(name, replayed):
        rolls[attacker].append(roll)
    return [f"{by} misses {name}{_times(len(some))}{_working([*filter(None, some)])}" for by, some in rolls.items()]


def rolls_in(replayed: ReplayedEntry, after: Event | None = None) -> list[Tested]:
    """An entry's rolls against a target, or only those that came after one of its events."""
    events = replayed.events if after is None else dropwhile(lambda event: event is not after, replayed.events)
    return list(filter(None, (event.as_a_roll() for event in events)))


def rolled(replayed: ReplayedEntry, rolls: Iterable[Tested]) -> list[str]:
    """A clause for each kind of roll and result: `Ada fails 2 death saves (9 and 4 against 10)`."""
    alike: dict[tuple[str, str], list[Tested]] = defaultdict(list)
    for roll in rolls:
        alike[roll.roller, _result(roll, 1)].append(roll)
    return [
        f"{who.name} {_result(some[0], len(some))}{_working(some)}"
        for (id, _), some in alike.items()
        if (who := sheet_in(replayed, id))
    ]


def _result(roll: Tested, times: int) -> str:
    if purpose_of(roll) == "attack" and roll.against:
        return f"{'hits' if roll.success else 'misses'} {roll.against}{_times(times)}"
    return f"{'passes' if roll.success else 'fails'} {kind_of_roll(roll, times)}"


def roll_noun(roll: Tested) -> str:
    """`death save`, `check` or `concentration roll`."""
    kind = purpose_of(roll)
    return kind if kind.endswith(("save", "check", "attack", "roll")) else f"{kind} roll"


def kind_of_roll(roll: Tested, times: int = 1) -> str:
    """`a death save`, `2 checks` or `an attack`."""
    noun = roll_noun(roll)
    return counted(times, noun) if times > 1 else f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def adds_up(roll: Tested) -> bool:
    """Whether a roll's figures give its result. A natural roll may overrule them, and players see no secret effect."""
    return roll.was_rolled and roll.success == (roll.spare >= 0)


def roll_in_brief(roll: Tested) -> str:
    return f"{roll.total} against {roll.target}"


def _working(rolls: Sequence[Tested]) -> str:
    """` (9 and 4 against 10)`, or nothing where that would be long, or would not add up."""
    if not 0 < len(rolls) <= MOST_ROLLS_SHOWN or not all(map(adds_up, rolls)):
        return ""
    if len({roll.target for roll in rolls}) > 1:
        return f" ({', '.join(map(roll_in_brief, rolls))})"
    return f" ({listed(roll.total for roll in rolls)} against {rolls[0].target})"


def _times(number: int) -> str:
    return {1: "", 2: " twice"}.get(number, f" {number:,} times")


def joined(name: str, clauses: Sequence[str]) -> str:
    """Clauses as one sentence. Where several in a row begin with this name, only the first keeps it."""
    *earlier, last = (
        clause.removeprefix(f"{name} ") if name and before.startswith(f"{name} ") else clause
        for before, clause in pairwise(["", *clauses])
    )
    return f"{', '.join(earlier)}, and {last}" if earlier else last


def purpose_of(roll: Event) -> str:
    """What a roll was for, such as `attack` or `death save`."""
    return str(getattr(roll, "purpose", "roll")).split()[0].rstrip(",").replace("-", " ")


def when(state: State) -> str:
    """`in round 2`, or `at count 14` on a timing track, or nothing outside a fight."""
    if not (fight := state.fight):
        return ""
    if fight.count_now is None:
        return f"in {round_name(state, fight.round)}"
    return f"at count {fight.count_now:,}" if fight.count_now else ""
