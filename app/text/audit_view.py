"""An audit as one reader may know it. The odds need the whole story, but none of that gets further than this."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from wyrdlog.app.text import entries
from wyrdlog.app.text.audit_steps import blows_on, gist
from wyrdlog.app.text.line import Line
from wyrdlog.ledger.events import Event, Tested
from wyrdlog.ledger.events.core import Died, Glimpsed, Rolled
from wyrdlog.projections import versions
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.queries import death_trail
from wyrdlog.projections.queries.first_appearance import ids_in
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import PageReader, ReplayedEntry
from wyrdlog.projections.queries.statistics import Grave
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import Refusal
from wyrdlog.rules.odds.audit import Role, audit_of
from wyrdlog.wording import cause_in_words

LINES_A_STEP = 20
WIDEST_NEAR_MISS = 5


class Told(NamedTuple):
    number: int
    lines: list[Line]


def inquests(view: HistoryView, graves: Iterable[Grave]) -> Iterator["AuditView"]:
    for grave in graves:
        death = next(death_trail.deaths(view, grave.id, grave.entry), None)
        if death and not death.is_from_a_copy:
            yield AuditView(view, death)


def not_a_death(entry: int) -> Refusal:
    return Refusal(f"They did not die in entry {entry}.", "A correction may have saved them: see the graveyard.")


def _is_an_attack(event: Event) -> bool:
    """An NPC's, as players see it, which is without its dice."""
    return type(event) is Glimpsed and bool(event.against)


class AuditView:
    def __init__(self, view: HistoryView, death: death_trail.Death, start: Position | None = None) -> None:
        if death.is_from_a_copy:
            raise Refusal(
                f"{death.who.name} died in another copy of the campaign, and only a merged hold keeps that death here.",
                "Audit it in that copy.",
            )
        self._view, self._death = view, death
        self._audit = audit = audit_of(view.history, death, start)
        self.name, self.life, self.fatal = death.who.name, death.who.life, death.replayed.number

        history = death.history
        latest = [
            known[-1] for known in versions.of_places(history.store, {audit.start, *audit.chain}, history.head).values()
        ]
        self._whole = {replayed.number: replayed for replayed in PageReader(history).places(latest)}
        self._seen = {place: shown for place, whole in self._whole.items() if (shown := self._as_seen(whole))}
        seen = self._seen

        self.start = audit.start if audit.start in seen else None
        self.turning_point = audit.turning_point if audit.turning_point in seen else None
        self.death_chance = audit.death_chance
        self.is_whole_table = None if view.for_players else audit.is_whole_table
        self.chain: dict[int, Role] = {place: role for place, role in audit.chain.items() if place in seen}
        self.swings = {place: swing for place, swing in audit.swings().items() if place in seen}
        self.without = {place: odds for place, odds in audit.without.items() if place in seen}
        self.decisive = [place for place in audit.decisive if place in seen]
        self.unproven = [place for place in audit.unproven if place in seen]

    def _as_seen(self, whole: ReplayedEntry) -> ReplayedEntry | None:
        return death_trail.as_seen(self._view, self._death, whole)

    @cached_property
    def _aftermath(self) -> list[ReplayedEntry]:
        return list(death_trail.while_dead(HistoryView(self._death.history), self._death))

    @cached_property
    def cause(self) -> str:
        life = f" (life {self.life})" if self.life > 1 else ""
        id, fatal = self._death.who.id, self._as_seen(self._death.replayed)
        causes = [event.cause for event in (fatal.events if fatal else ()) if type(event) is Died and event.who == id]
        how = cause_in_words(causes[-1].removesuffix(".")) if causes else ""
        text = f"{self.name}{life} died in entry {self.fatal}{how}"
        for later in self._aftermath:
            if (now := later.after.characters.get(id)) and now.lost:
                where = f" in entry {later.number}" if self._as_seen(later) else ""
                return f"{text}; and was lost for good{where}."
        return f"{text}."

    def gist(self, place: int) -> str:
        return gist(self._view, self._seen[place], self._death.who)

    def is_a_blow(self, place: int) -> bool:
        return bool(blows_on(self._death.who, self._seen[place]))

    def nearest_miss(self) -> tuple[int, Tested] | None:
        """The failed roll that came closest to saving them, of those that surely would have."""
        misses = [
            (place, test)
            for place, step in reversed(self._audit.saving)
            if place in self._seen
            and isinstance(test := self._whole[place].events[step].veiled(), Tested)
            and -test.spare <= WIDEST_NEAR_MISS
            and test in self._seen[place].events
        ]
        return max(misses, key=lambda miss: miss[1].spare, default=None)

    def lives_by(self, test: Tested) -> str:
        gap, way = abs(test.spare), "more" if test.total < test.target else "less"
        return f"{'One' if gap == 1 else gap} {way}"

    def disputes(self) -> list[Line]:
        return [
            line._replace(text=f"Entry {place} is in{line.text.removeprefix('In')}")
            for place in self.chain
            for line in entries.dispute_over(self._view, self._seen[place])
        ]

    def corrected(self) -> list[int]:
        return [place for place in self.chain if self._seen[place].version.ruled]

    @cached_property
    def steps(self) -> list[Told]:
        """The chain, the other rolls by or against them, what was struck among those, and the Doom save."""
        first, last = self._whole[self._audit.start].version.position, self._death.replayed.version.position
        older = [replayed for replayed in self._whole.values() if replayed.version.position < first]
        danger = HistoryView(self._death.history).forwards(first=first, last=last)
        return list(self._told([*older, *danger, *self._aftermath]))

    def _told(self, replayed_entries: list[ReplayedEntry]) -> Iterator[Told]:
        for whole in replayed_entries:
            if not whole.versions:  # a correction's own line, which shares its number with what it inserted
                continue
            if self._is_worth_telling(whole) and (replayed := self._as_seen(whole)):
                lines = entries.body(self._view, replayed, LINES_A_STEP, self._margins(whole, replayed))
                recorded = f"Recorded by {replayed.entry.author}, {entries.local_time(replayed.entry.at)}."
                yield Told(whole.number, [*lines, Line(recorded, "faint")])

    def _is_worth_telling(self, whole: ReplayedEntry) -> bool:
        """A roll that this reader knows was made, or an entry that they know was corrected."""
        if whole.number in self.chain:
            return True
        concerned = ids_in(whole.version.command) | page_index.characters_in(whole.events)
        if self._death.who.id not in concerned or not (seen := self._as_seen(whole)):
            return False
        return len(seen.versions) > 1 or any(type(event) is Rolled or _is_an_attack(event) for event in seen.events)

    def _margins(self, whole: ReplayedEntry, replayed: ReplayedEntry) -> dict[int, str]:
        saving = [whole.events[step].veiled() for place, step in self._audit.saving if place == whole.number]
        margins = {}
        for index, event in enumerate(replayed.events):
            if isinstance(event, Tested) and event.success == (event.spare >= 0):  # not decided by a natural roll
                if event.success:
                    margins[index] = f" {event.spare} to spare." if event.spare else " Nothing to spare."
                elif event.veiled() in saving:
                    margins[index] = f" {self.lives_by(event)} and {self.name} lives."
                else:
                    margins[index] = f" Missed by {-event.spare}."
        return margins
