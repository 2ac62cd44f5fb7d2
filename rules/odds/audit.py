"""An audit: which entries a death came of, which of them decided it, and how likely it was at each."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise, takewhile
from typing import Any, Literal, NamedTuple, TypeGuard

from msgspec import json

from wyrdlog.ledger import notation
from wyrdlog.ledger.events import Event, Harmed, Tested
from wyrdlog.ledger.events.core import Joined, Rolled
from wyrdlog.ledger.events.effects import EffectGained
from wyrdlog.projections.caches import page_index, snapshots
from wyrdlog.projections.caches.snapshots import Snapshot, SnapshotStore
from wyrdlog.projections.history import History, page_of
from wyrdlog.projections.progress import tracked
from wyrdlog.projections.queries.death_trail import Death, Trail, lasting_causes, mends, trail_of, worsens
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position
from wyrdlog.rules.common.acting import Tending, unable_to_tend
from wyrdlog.rules.common.effects.rolls import roll_of
from wyrdlog.rules.corrections.recorded_dice import events_with_occasions
from wyrdlog.rules.dice import Key, keyed
from wyrdlog.rules.odds.counterfactuals import Counterfactuals
from wyrdlog.rules.odds.death_odds import Odds, odds_of_death
from wyrdlog.rules.odds.steps import Step, is_harmed_at_their_turn, passes_time, steps_of

MOST_STRIKES = 1_000
"""How many steps are tried as decisive. There may be no end of them, and each is followed through all the rest."""
MOST_NEAR_MISSES = 10
"""How many of the last steps are searched for a roll that would have saved the victim, and how many rolls in each."""

Role = Literal["harm", "no help", "timing"]
Without = Callable[[], dict[int, Odds]]


class Audit(NamedTuple):
    """An audit of the whole history, secrets included. Steps are given by their places, in the history's order."""

    start: int
    """The first step of the last danger, where the odds begin."""
    chain: dict[int, Role]
    """The steps that the death came of."""
    odds: dict[int, Odds]
    """The chance of the death just before each step."""
    without: dict[int, Odds] | None
    """The chance from the start, had each of these steps not been played. It is None until someone asks for it."""
    decisive: list[int]
    """The steps without which the victim would have lived."""
    unproven: list[int]
    """The decisive steps whose owed dice had too many outcomes to list, and were tried by sampling."""
    saving: list[tuple[int, int]]
    """Each failed roll whose bare success would surely have saved the victim: its place, and its event's index."""
    is_whole_table: bool
    """Everyone branched, and not only the victim and those linked to them."""

    @property
    def death_chance(self) -> Odds:
        return next(iter(self.odds.values()))

    def swings(self) -> dict[int, tuple[Odds, Odds]]:
        """The odds just before and just after each step."""
        return dict(zip(self.odds, pairwise([*self.odds.values(), Odds(Fraction(1))]), strict=True))

    @property
    def turning_point(self) -> int:
        """The step that raised the chance most."""
        rises = {place: after.chance - before.chance for place, (before, after) in self.swings().items()}
        return max(rises, key=rises.__getitem__)


def _dump_fraction(chance: Fraction) -> str:
    return f"{chance.numerator:x}/{chance.denominator:x}"  # Python limits the length of a decimal


def _load_fraction(kind: type, text: Any) -> Fraction:
    numerator, denominator = (int(part, 16) for part in text.split("/"))
    return Fraction(numerator, denominator)


# The audits of the deaths on one page share a row, which any correction on that page or before it drops.
_CACHE: SnapshotStore[dict[str, Audit]] = SnapshotStore(
    "audits",
    json.Encoder(enc_hook=_dump_fraction).encode,
    json.Decoder(dict[str, Audit], dec_hook=_load_fraction).decode,
)


def audit_of(history: History, death: Death, start: Position | None = None) -> tuple[Audit, Without]:
    """The audit of a death, and a function that gives its `without`. Whatever has been worked out before is cached."""
    page = page_of(death.replayed.version.root)
    as_of = death.history.head if death.history.head != history.head else ""
    key = f"{death.who.id} {death.replayed.number} {start} {as_of}"
    cached = _CACHE.between(history.store, page, page, history.head).get(page, {})

    def keep(audit: Audit) -> Audit:
        cached[key] = audit
        snapshots.keep(history.store, history.head, [_CACHE.pack(Snapshot(page, history.head, cached))])
        return audit

    def without() -> dict[int, Odds]:
        if (found := cached[key].without) is None:
            keep(audit._replace(without=(found := worked_out()[1]())))
        return {place: odds for place, odds in found.items() if place in audit.chain}

    worked_out = cache(lambda: _work_out(trail_of(death, start)))
    audit = cached.get(key) or keep(worked_out()[0])
    return audit, without


def _work_out(trail: Trail) -> tuple[Audit, Without]:
    victim, first = trail.death.who.id, len(trail.lead_up)
    steps = steps_of([*trail.lead_up, *trail.danger], victim)
    danger = steps[first:]
    odds = odds_of_death(victim, danger)

    healers_falls = set(_healers_falls(victim, steps))
    causes = {replayed.number for replayed in lasting_causes(trail)} | healers_falls | odds.causes | {steps[-1].place}
    causes |= {step.place for step in danger if _is_a_blow(step, victim)}
    strikers = {event.by for step in danger for event in step.replayed.events if _harms(event, victim)} - {victim}
    arming = {step.place for step in steps if _gives_an_effect(step, strikers) and not step.is_time}
    suspects = [
        i
        for i, step in enumerate(steps)
        if step.version.stands
        and Joined not in map(type, step.replayed.events)
        and (
            step.place in causes
            or odds.linked & {*step.named, *page_index.characters_in(step.replayed.events)}
            or (i >= first and step.overwritten)
            or step.place in arming
        )
    ]
    what_if = Counterfactuals(victim, steps, trail.after_gaps)
    verdicts = {steps[i].place: what_if.without(i) for i in tracked(suspects[::-1][:MOST_STRIKES], "Trying each step")}
    decisive = {place for place, verdict in verdicts.items() if verdict != "can die"}

    in_chain = [i for i, step in enumerate(steps) if step.place in causes or step.place in decisive]
    places = [steps[i].place for i in in_chain]
    audit = Audit(
        start=danger[0].place,
        chain=_roles(victim, [steps[i] for i in in_chain], causes, healers_falls)
        | dict.fromkeys(arming & decisive, "harm"),
        odds={place: odds.before[place] for place in places if place in odds.before},
        without=None,
        decisive=[place for place in places if place in decisive],
        unproven=[place for place in places if verdicts.get(place) == "lived in every trial"],
        saving=[
            (steps[i].place, event_index)
            for i in in_chain[-MOST_NEAR_MISSES:]
            if i >= first
            for event_index, test in _failed_rolls(steps[i], victim)[-MOST_NEAR_MISSES:]
            if any(what_if.with_die(i, *die) == "lives" for die in _just_enough(steps[i], event_index, test))
        ],
        is_whole_table=odds.is_whole_table,
    )
    return audit, odds.without


def _is_a_blow(step: Step, victim: str) -> bool:
    """Whether a step aims harm at the victim. It counts even if their armour would always have turned it."""
    return any(_harms(event, victim) for event in step.replayed.events)


def _harms(event: Event, victim: str) -> TypeGuard[Harmed]:
    return isinstance(event, Harmed) and event.who == victim


def _gives_an_effect(step: Step, ids: set[str]) -> bool:
    return any(type(event) is EffectGained and event.who in ids for event in step.replayed.events)


def _is_in_the_last_life(step: Step, fatal: Step, victim: str) -> bool:
    """Whether a step is in the life that ended. A blow in an earlier life can only have moved what came after."""
    then, last = step.after.characters.get(victim), fatal.after.characters[victim]
    return then is not None and not then.dead and then.life == last.life


def _healers_falls(victim: str, steps: Sequence[Step]) -> Iterator[int]:
    """The place of each step that disabled a healer whose help the victim later awaited, or whose help lapsed."""
    needed: set[str] = set()
    for step in reversed(steps):
        who = step.opening.characters.get(victim)
        if who is None or who.dead:
            return
        healers = set(who.awaited_healers())
        if step.version.standing == "lapsed" and victim in step.named and isinstance(step.command, Tending):
            healers.add(step.command.tended_by())
        needed |= {healer for healer in healers - {victim, ""} if not _can_tend(step.after, healer)}
        if fallen := {healer for healer in needed if _can_tend(step.opening, healer)}:
            needed -= fallen
            yield step.place


def _can_tend(state: State, id: str) -> bool:
    return id in state.characters and not unable_to_tend(state.characters[id])


def _roles(victim: str, chain: Sequence[Step], causes: set[int], healers_falls: set[int]) -> dict[int, Role]:
    """The role of each step in the chain. Tending is help that did not come if nothing mended the victim after it."""
    roles: dict[int, Role] = {}
    has_mended, fatal = False, chain[-1]
    for step in reversed(chain):
        has_mended = has_mended or mends(step.opening, step.after, victim)
        is_a_cause = step.place in causes or (_is_a_blow(step, victim) and _is_in_the_last_life(step, fatal, victim))
        is_tending = isinstance(step.command, Tending) and victim in step.command.subjects()
        only_runs_out = step.is_time and not (_is_a_blow(step, victim) or _failed_rolls(step, victim))
        does_harm = step is fatal or (worsens(step.opening, step.after, victim) and not only_runs_out)
        is_only_time = passes_time(step.replayed) and not is_harmed_at_their_turn(step.replayed, victim)
        if is_a_cause and does_harm and not is_only_time:
            roles[step.place] = "harm"
        elif (step.place in healers_falls and step is not fatal) or (is_tending and not has_mended):
            roles[step.place] = "no help"
        else:
            roles[step.place] = "timing"
    return dict(reversed(roles.items()))


def _failed_rolls(step: Step, victim: str) -> list[tuple[int, Tested]]:
    """Each of the victim's failed rolls in a step, with its event's index."""
    events = enumerate(step.replayed.events)
    return [(i, test) for i, test in events if isinstance(test, Tested) and test.who == victim and not test.success]


def _just_enough(step: Step, index: int, test: Tested) -> Iterator[tuple[Key, Rolled]]:
    """Each of a failed roll's own dice, as it would have had to fall. Any effect's dice come after them."""
    earlier = step.replayed.events[:index]
    keys = list(keyed(events_with_occasions(step.version, step.opening)))[: sum(type(e) is Rolled for e in earlier)]
    last_dice = [die for die in takewhile(lambda e: type(e) is Rolled, reversed(earlier)) if type(die) is Rolled]
    for key, die in zip(reversed(keys), last_dice, strict=False):
        face = die.face + test.target - test.total
        if die.purpose == roll_of(last_dice[0].purpose) and test.spare < 0 and face in notation.faces_of(die.sides):
            yield key, die.but(face=face)
