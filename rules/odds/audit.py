"""An audit: which entries a death came of, which of them decided it, and how likely it was at each."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from msgspec import json

from wyrdlog.ledger import notation
from wyrdlog.ledger.events import Tested
from wyrdlog.ledger.events.core import Joined, Rolled
from wyrdlog.ledger.events.effects import EffectGained
from wyrdlog.projections.caches import page_index, snapshots
from wyrdlog.projections.caches.snapshots import Snapshot, SnapshotStore
from wyrdlog.projections.history import History, page_of
from wyrdlog.projections.progress import tracked
from wyrdlog.projections.queries.death_trail import Death, Trail, lasting_causes, trail_of, worsens
from wyrdlog.projections.versions import Position
from wyrdlog.rules.common.effects.rolls import roll_of
from wyrdlog.rules.corrections.recorded_dice import events_with_occasions
from wyrdlog.rules.dice import Key, keyed
from wyrdlog.rules.odds.counterfactuals import Counterfactuals
from wyrdlog.rules.odds.death_odds import Odds, odds_of_death
from wyrdlog.rules.odds.roles import Role, blows, healers_falls, roles_of
from wyrdlog.rules.odds.steps import Step, steps_of

MOST_STEPS_TRIED = 1_000
"""How many steps are tried as decisive. There may be no end of them, and each is followed through all the rest."""
MOST_NEAR_MISSES = 10
"""How many of the last steps are searched for a roll that would have saved the victim, and how many rolls in each."""

Without = Callable[[], dict[int, Odds]]


class Audit(NamedTuple):
    """An audit of the whole history, secrets included. Steps are given by their places, in the history's order."""

    start: int
    """The first step of the last danger, where the odds begin."""
    chain: dict[int, Role]
    """The steps that the death came of."""
    odds: dict[int, Odds]
    """The chance of the death just before each step."""
    fall_chance: Odds
    """The chance from the start of going down, or dying, at all."""
    without: dict[int, Odds] | None
    """The chance from the start, had each of these steps not been played. It is None until someone asks for it."""
    decisive: list[int]
    """The steps without which the victim would have been neither dead nor dying."""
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

    falls = healers_falls(victim, steps)
    causes = {replayed.number for replayed in lasting_causes(trail)} | falls | odds.causes | {steps[-1].place}
    causes |= {step.place for step in danger if blows(step, victim)}
    strikers = {blow.by for step in danger for blow in blows(step, victim)} - {victim}
    arming = {step.place for step in steps if _gives_an_effect(step, strikers) and not step.is_time}
    healers = {id for step in danger if victim in step.named for id in step.healers} - {victim}
    weakening = {step.place for step in steps if any(worsens(step.opening, step.after, id) for id in healers)}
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
            or step.place in weakening
        )
    ]
    what_if = Counterfactuals(victim, steps, trail.after_gaps)
    verdicts = {
        steps[i].place: what_if.without(i) for i in tracked(suspects[::-1][:MOST_STEPS_TRIED], "Trying each step")
    }
    decisive = {place for place, verdict in verdicts.items() if verdict != "can die"}

    in_chain = [i for i, step in enumerate(steps) if step.place in causes or step.place in decisive]
    places = [steps[i].place for i in in_chain]
    audit = Audit(
        start=danger[0].place,
        chain=roles_of(victim, [steps[i] for i in in_chain], causes, falls | weakening)
        | dict.fromkeys(arming & decisive, "harm"),
        odds={place: odds.before[place] for place in places if place in odds.before},
        fall_chance=odds.fall,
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


def _gives_an_effect(step: Step, ids: set[str]) -> bool:
    return any(type(event) is EffectGained and event.who in ids for event in step.replayed.events)


def _failed_rolls(step: Step, victim: str) -> list[tuple[int, Tested]]:
    """Each failed roll of the victim's in a step, or to tend them, with its event's index."""
    ids, events = {victim, *(step.healers if victim in step.named else ())}, enumerate(step.replayed.events)
    return [(i, test) for i, test in events if isinstance(test, Tested) and test.who in ids and not test.success]


def _just_enough(step: Step, index: int, test: Tested) -> Iterator[tuple[Key, Rolled]]:
    """Each of a failed roll's own dice, as it would have had to fall. Any effect's dice come after them."""
    earlier = step.replayed.events[:index]
    keys = list(keyed(events_with_occasions(step.version, step.opening)))[: sum(type(e) is Rolled for e in earlier)]
    last_dice = [die for die in takewhile(lambda e: type(e) is Rolled, reversed(earlier)) if type(die) is Rolled]
    for key, die in zip(reversed(keys), last_dice, strict=False):
        face = die.face + test.target - test.total
        if die.purpose == roll_of(last_dice[0].purpose) and test.spare < 0 and face in notation.faces_of(die.sides):
            yield key, die.but(face=face)
