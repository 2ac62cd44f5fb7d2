"""An audit: which entries a death came of, which of them decided it, and how likely it was at each."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from msgspec import json

from wyrdlog.ledger import notation
from wyrdlog.ledger.events import Harmed, Tested
from wyrdlog.ledger.events.core import Joined, Rolled
from wyrdlog.projections.caches import page_index, snapshots
from wyrdlog.projections.caches.snapshots import Snapshot, SnapshotStore
from wyrdlog.projections.history import History, page_of
from wyrdlog.projections.progress import tracked
from wyrdlog.projections.queries.death_trail import Death, Trail, lasting_causes, trail_of, worsens
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position
from wyrdlog.rules.common.acting import unable_to_tend
from wyrdlog.rules.corrections.recorded_dice import events_of
from wyrdlog.rules.dice import Key, keyed
from wyrdlog.rules.odds.death_odds import STEPS_WEIGHED, Odds, reckon
from wyrdlog.rules.odds.steps import Act, acts_of, passes_time
from wyrdlog.rules.odds.strikes import Strikes

MOST_STRIKES = 1_000
"""A danger may have no end of entries, and each strike may have to be followed through all the rest."""

Role = Literal["harm", "no help", "timing"]


class Audit(NamedTuple):
    """It is of the whole story, secrets included, and names entries only by their numbers."""

    start: int
    chain: dict[int, Role]
    """In story order, as are all the rest."""
    odds: dict[int, Odds]
    without: dict[int, Odds]
    """The chance from the start, had each of these entries not been played."""
    decisive: list[int]
    unproven: list[int]
    """Those of the decisive whose owed dice had too many outcomes to list, and were tried by sampling."""
    saving: list[tuple[int, int]]
    """The place and step of each failed roll whose bare success would surely have saved them."""
    is_whole_table: bool
    """Everyone's fortunes were rolled afresh, and not only the victim's and those of whoever is tied to them."""

    @property
    def death_chance(self) -> Odds:
        return next(iter(self.odds.values()))

    def swings(self) -> dict[int, tuple[Odds, Odds]]:
        """The odds just before and just after each step."""
        return dict(zip(self.odds, pairwise([*self.odds.values(), Odds(Fraction(1))]), strict=True))

    @property
    def turning_point(self) -> int:
        rises = {place: after.chance - before.chance for place, (before, after) in self.swings().items()}
        return max(rises, key=rises.__getitem__)


def _dump_fraction(chance: Fraction) -> str:
    return f"{chance.numerator:x}/{chance.denominator:x}"  # Python limits the length of a decimal


def _load_fraction(kind: type, text: Any) -> Fraction:
    numerator, denominator = (int(part, 16) for part in text.split("/"))
    return Fraction(numerator, denominator)


# Those of the deaths on one page share a row, which any correction on that page or before it drops.
_KEPT: SnapshotStore[dict[str, Audit]] = SnapshotStore(
    "audits",
    json.Encoder(enc_hook=_dump_fraction).encode,
    json.Decoder(dict[str, Audit], dec_hook=_load_fraction).decode,
)


def audit_of(history: History, death: Death, start: Position | None = None) -> Audit:
    page = page_of(death.replayed.version.root)
    as_of = death.history.head if death.history.head != history.head else ""
    key = f"{death.who.id} {death.replayed.number} {start} {as_of}"
    kept = _KEPT.between(history.store, page, page, history.head).get(page, {})
    if key not in kept:
        kept[key] = _work_out(trail_of(death, start))
        snapshots.keep(history.store, history.head, [_KEPT.pack(Snapshot(page, history.head, kept))])
    return kept[key]


def _work_out(trail: Trail) -> Audit:
    id, first = trail.death.who.id, len(trail.before)
    acts = acts_of([*trail.before, *trail.danger], id)
    danger = acts[first:]
    reckoning = reckon(id, danger)

    strikes = Strikes(id, acts, trail.after_gaps)
    falls = set(_healers_falls(id, acts))
    causes = {replayed.number for replayed in lasting_causes(trail)} | falls | reckoning.bearing | {acts[-1].place}
    causes |= {act.place for act in danger if _is_aimed_at(act, id)}
    suspects = [
        i
        for i, act in enumerate(acts)
        if act.version.stands
        and Joined not in map(type, act.replayed.events)
        and (
            act.place in causes
            or reckoning.circle & {*act.named, *page_index.characters_in(act.replayed.events)}
            or (i >= first and act.overwritten)
        )
    ]
    verdicts = {acts[i].place: strikes.without(i) for i in tracked(suspects[::-1][:MOST_STRIKES], "Trying each step")}
    decisive = {place for place, verdict in verdicts.items() if verdict != "can die"}
    steps = [i for i, act in enumerate(acts) if act.place in causes or act.place in decisive]

    chain = [acts[i] for i in steps]
    return Audit(
        start=danger[0].place,
        chain=dict(_roles(id, chain, causes, falls)),
        odds={act.place: reckoning.before[act.place] for act in chain if act.place in reckoning.before},
        without={act.place: reckoning.without[act.place] for act in chain if act.place in reckoning.without},
        decisive=[act.place for act in chain if act.place in decisive],
        unproven=[act.place for act in chain if verdicts.get(act.place) == "lived in every trial"],
        saving=[
            (acts[i].place, step)
            for i in steps[-STEPS_WEIGHED:]
            if i >= first
            for step, key, die in _near_misses(acts[i], id)[-STEPS_WEIGHED:]
            if strikes.with_die(i, key, die) == "lives"
        ],
        is_whole_table=reckoning.is_whole_table,
    )


def _is_aimed_at(act: Act, id: str) -> bool:
    """A blow bears on them even if their armour would always have turned it."""
    return any(isinstance(event, Harmed) and event.who == id for event in act.replayed.events)


def _is_in_the_life(act: Act, fatal: Act, id: str) -> bool:
    """The one that ended. A blow in an earlier life can only have moved what came after."""
    then, last = act.after.characters.get(id), fatal.after.characters[id]
    return then is not None and not then.dead and then.life == last.life


def _healers_falls(id: str, acts: Sequence[Act]) -> Iterator[int]:
    """Each entry that left someone unable to give the help that was then awaited of them, or that lapsed."""
    needed: set[str] = set()
    for act in reversed(acts):
        who = act.state.characters.get(id)
        if who is None or who.dead:
            return
        healers = who.awaits() | (_healers(act) if act.version.standing == "lapsed" and id in act.named else set())
        needed |= {healer for healer in healers - {id} if not _can_tend(act.after, healer)}
        if fallen := {healer for healer in needed if _can_tend(act.state, healer)}:
            needed -= fallen
            yield act.place


def _healers(act: Act) -> set[str]:
    return {getattr(act.command, "healer", "")} - {""}


def _can_tend(state: State, id: str) -> bool:
    return id in state.characters and not unable_to_tend(state.characters[id])


def _roles(id: str, chain: Sequence[Act], causes: set[int], falls: set[int]) -> list[tuple[int, Role]]:
    """Help did not come if nothing mended them from then on. All else but a blow or a lasting harm is only timing."""
    roles: list[tuple[int, Role]] = []
    has_mended = False
    for act in reversed(chain):
        has_mended = has_mended or worsens(act.after, act.state, id)
        is_a_cause = act.place in causes or (_is_aimed_at(act, id) and _is_in_the_life(act, chain[-1], id))
        if is_a_cause and not passes_time(act.replayed) and (worsens(act.state, act.after, id) or act is chain[-1]):
            roles.append((act.place, "harm"))
        elif (act.place in falls and act is not chain[-1]) or (
            hasattr(act.command, "healer") and id in act.command.subjects() and not has_mended
        ):
            roles.append((act.place, "no help"))
        else:
            roles.append((act.place, "timing"))
    return roles[::-1]


def _near_misses(act: Act, id: str) -> list[tuple[int, Key, Rolled]]:
    """Each failed roll of theirs, with the die as it would have had to fall."""
    found = []
    keys = iter(keyed(events_of(act.version, act.state)))
    for step, (die, test) in enumerate(pairwise(act.replayed.events), 1):
        if not isinstance(die, Rolled) or (key := next(keys, None)) is None:
            continue
        if isinstance(test, Tested) and test.who == id and not test.success:
            face = die.face + test.target - test.total
            if test.spare < 0 and face in notation.faces_of(die.sides):
                found.append((step, key, die.but(face=face)))
    return found
