"""What was ruled, for a recap: each correction with its reason and any death that it overturned, and each dispute."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from wyrdlog.app.text.deeds import purpose_of, when
from wyrdlog.app.text.defences import is_play
from wyrdlog.app.text.entries import since_any_reaction
from wyrdlog.app.text.retelling import result
from wyrdlog.app.text.titles import NameOf, are_alike, names_seen, roll_title, title
from wyrdlog.ledger.events import Harmed, Tested
from wyrdlog.ledger.events.actions import ActionUsed
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Attempted, Died, Glimpsed
from wyrdlog.ledger.events.corrections import Held
from wyrdlog.ledger.kept import MERGE
from wyrdlog.projections.queries.as_played import Stretch
from wyrdlog.projections.queries.deaths import Deaths
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.public import defeat_in, is_a_death, passes_time, recorded
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.queries.spans import Span
from wyrdlog.projections.versions import Position, Version, corrected_between, of_places
from wyrdlog.wording import capitalised, listed, sentence

EDITS_NAMED = 3
BOOKKEEPING = ("next", "fight", "session", "scene", "dispute", "uphold")
"""The verbs whose corrections are no news in themselves."""


class TurnedDeath(NamedTuple):
    """A death that a correction took away or brought."""

    id: str
    name: str
    life: int
    position: Position
    by: int
    is_overturned: bool


def turned_deaths(view: HistoryView, held: Deaths, replayed: ReplayedEntry) -> Iterator[TurnedDeath]:
    """The deaths that corrections took out of one entry, or put into it. Any that a hold settles is left out."""
    versions = since_any_reaction(view, replayed.versions)
    for id in dict.fromkeys(event.who for one in versions for event in recorded(one) if is_a_death(event)):
        if (id, replayed.number) not in held and (name := view.name_in(replayed, id)):
            dies = [any(is_a_death(e) and e.who == id for e in decode(one.played_within)) for one in versions]
            turns = [one.entry for one, (was, has) in zip(versions[1:], pairwise(dies), strict=True) if was != has]
            if not (dies[0] and dies[-1]):
                by = turns[-1] if turns else versions[-1].entry
                life = who.life if (who := replayed.opening.characters.get(id)) else 1
                yield TurnedDeath(id, name, life, replayed.version.position, by, not dies[-1])


def overturned_deaths(view: HistoryView, held: Deaths, span: Span) -> list[TurnedDeath]:
    """The deaths up to the end of a span that were overturned since it began, in the history's order."""
    store, head = view.history.store, view.history.head
    corrected = {one.place for one in corrected_between(store, 1, head, head) if one.entry > span.first[0]}
    deadly = [
        known[-1]
        for known in of_places(store, corrected, head).values()
        if known[-1].position <= span.last and any(Died.tag in one.events + one.holds for one in known)
    ]
    return [turn for one in view.places(deadly) for turn in turned_deaths(view, held, one) if turn.is_overturned]


@dataclass
class Ruling:
    """One correction, as far as this reader knows of it."""

    why: str = ""
    edits: list[str] = field(default_factory=list)
    spared: list[tuple[str, Collection[str]]] = field(default_factory=list)
    """Each name whose death it took away, with the names of all who die in the same fight as things now stand."""
    killed: list[str] = field(default_factory=list)
    is_held: bool = False
    settled: dict[str, bool] = field(default_factory=dict)
    """Each name with a death that its holds settle, and whether one still counts."""

    def sentences(self) -> Iterator[str]:
        if self.edits:
            yield capitalised(listed(self.edits, most=EDITS_NAMED)) + (f" ({self.why})." if self.why else ".")
        for name, dead in self.spared:
            yield capitalised(
                f"{name} still dies, but at another moment." if name in dead else f"{name}'s death is overturned."
            )
        spared = {name for name, _ in self.spared}
        yield from (f"As a result, {name} dies." for name in self.killed if name not in spared and self.edits)
        for name, counts in self.settled.items() if self.edits else ():
            yield capitalised(
                f"{name}'s death still counts." if counts else f"{name} would have died, but that does not count."
            )
        if self.is_held and self.edits and not self.settled:
            yield "Some of what followed stays as it was played."
        if self.why and self.spared and not self.edits:
            yield sentence(f"The reason: {self.why}")


class RulingNews:
    def __init__(self, view: HistoryView, held: Deaths, stretches: Sequence[Stretch]) -> None:
        self.view, self.held, self.stretches = view, held, stretches
        self.rulings: dict[int, Ruling] = {}
        self.disputes: list[str] = []

    def items(self) -> list[str]:
        return [*filter(None, (" ".join(ruling.sentences()) for ruling in self.rulings.values())), *self.disputes]

    def add(self, replayed: ReplayedEntry, dead: Collection[str] = (), only: int = 0) -> None:
        """Take in what was ruled on one entry, or `only` what one correction did. `dead` are those of its fight."""
        versions = since_any_reaction(self.view, replayed.versions)
        now = versions[-1]
        where = (
            f"in session {replayed.opening.session}" if only and replayed.opening.session else when(replayed.opening)
        )
        if only in (0, now.ruled) and (edit := self._edit(replayed, versions, where)):
            self._ruling(now.ruled, replayed).edits.append(edit)
        for turn in turned_deaths(self.view, self.held, replayed):
            if only in (0, turn.by) and turn.is_overturned:
                self._ruling(turn.by, replayed).spared.append((turn.name, dead))
            elif only in (0, turn.by):
                self._ruling(turn.by, replayed).killed.append(turn.name)
        for event in replayed.events:
            if type(event) is Held and event.correction in self.rulings:
                self.rulings[event.correction].is_held = True
        if not only:
            self._add_dispute(replayed, where)

    def _ruling(self, number: int, replayed: ReplayedEntry) -> Ruling:
        """What a hidden correction did to one entry is kept apart from what it did to others, as in the log."""
        by = self.view.signature(number)
        ruling = self.rulings.setdefault(number if by else -replayed.number, Ruling(by.why if by else ""))
        for id, place in (whose for one in self.stretches if by and one.correction == number for whose in one.deaths):
            if name := self.view.name_in(replayed, id):
                ruling.settled[name] = ruling.settled.get(name) or bool(self.held[id, place])
        return ruling

    def _edit(self, replayed: ReplayedEntry, versions: list[Version], where: str) -> str:
        """A clause for the ruling on an entry. An undone slip, an answer to a blow and a merge are no rulings."""
        first, now = versions[0], versions[-1]
        by = self.view.signature(now.ruled) if now.ruled else None
        if not now.ruled or now.standing == "undone" or is_play(self.view, now.ruled) or (by and by.verb == MERGE):
            return ""
        name_of = names_seen(self.view, replayed)
        if not (by and by.verb in ("undo", "redo")) and (roll := _roll_in_passing(first, now, name_of, where)):
            return roll
        if now.verb in BOOKKEEPING:
            return ""
        called, was_called = title(now, name_of), title(first, name_of)
        is_another, called = not are_alike(called, was_called), f"{called} {where}".strip()
        if now.is_out:
            return "" if now.is_inserted else f"{called} is taken back"
        if now.is_inserted:
            return f"{called} was forgotten, and now counts"
        if (first.command, first.events) == (now.command, now.events) or (by and by.verb in ("undo", "redo")):
            return ""
        if is_another:
            return f"{called} takes the place of {was_called}"
        return _corrected(called, _result(first), _result(now))

    def _add_dispute(self, replayed: ReplayedEntry, where: str) -> None:
        view = self.view
        disputed = view.signature(view.disputes[replayed.number]) if replayed.number in view.disputes else None
        if by := disputed or view.upholding(replayed.number):
            called = capitalised(f"{title(replayed.version, names_seen(view, replayed))} {where}".strip())
            verdict = "is still in dispute" if disputed else "was disputed, and that is settled"
            self.disputes.append(f"{called} {verdict}{by.why and f' ({by.why})'}.")


def _roll_in_passing(first: Version, now: Version, name_of: NameOf, where: str) -> str:
    """A clause for the first changed roll that a turn or a wait brought. The entry's title would not name it."""
    if not (now.stands and first.verb == now.verb and (now.verb in BOOKKEEPING or passes_time(decode(now.events)))):
        return ""
    old, new = ([event for event in decode(one.events) if isinstance(event, Tested)] for one in (first, now))
    for was, roll in zip(old, new, strict=False):
        if was != roll:
            called = f"{roll_title(roll, name_of)} {where}".strip()
            return _corrected(called, result(was), result(roll)) if was.who == roll.who else ""
    return ""


def _corrected(called: str, was: str, outcome: str) -> str:
    return f"{called} is corrected" + (f", and now {outcome}" if outcome and outcome != was else "")


def _result(version: Version) -> str:
    """How an entry comes out, such as `misses` or `does 7 damage`."""
    events = decode(version.events)
    if harms := [event.damage for event in events if isinstance(event, Harmed)]:
        return f"does {sum(harms):,} damage"
    for event in events:
        if isinstance(event, Glimpsed):
            return defeat_in(event) or ("misses" if event.what == "missed" else "hits")
        if isinstance(event, Tested | Attempted):
            is_against_an_action = ActionUsed in map(type, events) and purpose_of(event) != "attack"
            return "" if is_against_an_action else result(event)  # a spell does not fail when its target's save does
    return ""
