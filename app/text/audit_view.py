"""An audit as one reader may see it. The odds are worked out with every secret, and no secret gets past this file."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from statistics import mean

from wyrdlog.app.text import entries
from wyrdlog.app.text.audit_steps import summary_of
from wyrdlog.app.text.deeds import blows_on, harms_to
from wyrdlog.app.text.happenings import Happening, happenings
from wyrdlog.app.text.line import Line
from wyrdlog.ledger.events import Harmed, Tested
from wyrdlog.ledger.events.core import Died, Glimpsed, Rolled
from wyrdlog.projections import versions
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.character import DYING, Character, is_player_character
from wyrdlog.projections.queries import death_trail, public
from wyrdlog.projections.queries.characters import ids_in
from wyrdlog.projections.queries.death_trail import is_down
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import PageReader, ReplayedEntry
from wyrdlog.projections.queries.statistics import Grave
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import Refusal
from wyrdlog.rules.common.acting import unable_to_tend
from wyrdlog.rules.odds.audit import audit_of
from wyrdlog.rules.odds.death_odds import Odds
from wyrdlog.rules.odds.roles import Role
from wyrdlog.wording import cause_in_words, listed

LINES_A_STEP = 20
WIDEST_NEAR_MISS = 5
LEAST_RELIEF = 0.05
"""A lighter blow than most, that lowers the chance of death by more than this, is told as `for only 3`."""
LEAST_SURPRISE = 0.01
"""Help that raises the chance of death by more than this is explained, and so is a blow that lowers it."""


def audits_of(view: HistoryView, graves: Iterable[Grave]) -> Iterator["AuditView"]:
    """The audit of each of these deaths that can be audited here."""
    for grave in graves:
        death = next(death_trail.deaths(view, grave.id, grave.entry), None)
        if death and not death.is_from_a_copy:
            yield AuditView(view, death)


def not_a_death(entry: int) -> Refusal:
    return Refusal(f"They did not die in entry {entry}.", "A correction may have saved them: see the graveyard.")


class AuditView:
    """The fields of an `Audit` without the entries that are hidden from the reader, and the words for the rest."""

    def __init__(self, view: HistoryView, death: death_trail.Death, start: Position | None = None) -> None:
        if death.is_from_a_copy:
            raise Refusal(
                f"{death.who.name} died in another copy of the campaign, and only a merged hold keeps that death here.",
                "Audit it in that copy.",
            )
        self.view, self._death = view, death
        audit, self._without = audit_of(view.history, death, start)
        self._audit = audit
        self.id, self.name = death.who.id, death.who.name
        self.life, self.fatal = death.who.life, death.replayed.number

        history = death.history
        places = versions.of_places(history.store, {audit.start, *audit.chain}, history.head)
        latest = [known[-1] for known in places.values()]
        self._unfiltered = {replayed.number: replayed for replayed in PageReader(history).places(latest)}
        self.seen = seen = {shown.number: shown for shown in map(self._as_seen, self._unfiltered.values()) if shown}

        self.start = audit.start if audit.start in seen else None
        self.turning_point = audit.turning_point if audit.turning_point in seen else None
        self.death_chance, self.fall_chance = audit.death_chance, audit.fall_chance
        self.is_whole_table = None if view.for_players else audit.is_whole_table
        self.chain: dict[int, Role] = {place: role for place, role in audit.chain.items() if place in seen}
        self.swings = {place: swing for place, swing in audit.swings().items() if place in seen}
        self.decisive = [place for place in audit.decisive if place in seen]
        self.unproven = [place for place in audit.unproven if place in seen]

    def _as_seen(self, unfiltered: ReplayedEntry) -> ReplayedEntry | None:
        return death_trail.as_seen(self.view, self._death, unfiltered)

    @property
    def without(self) -> dict[int, Odds]:
        return {place: odds for place, odds in self._without().items() if place in self.seen}

    @cached_property
    def _aftermath(self) -> list[ReplayedEntry]:
        """The entries about the victim while they lay dead."""
        return list(death_trail.while_dead(HistoryView(self._death.history), self._death))

    @cached_property
    def cause_as_told(self) -> str:
        """What they died of, in their game's words or the GM's, or nothing if the reader is not to know."""
        fatal = self._as_seen(self._death.replayed)
        deaths = [event for event in (fatal.events if fatal else ()) if type(event) is Died and event.who == self.id]
        return deaths[-1].cause.removesuffix(".") if deaths else ""

    @cached_property
    def loss(self) -> str:
        """`lost for good in entry 9`, or nothing if they were not."""
        for later in self._aftermath:
            if (now := later.after.characters.get(self.id)) and now.lost:
                return f"lost for good in entry {later.number}" if self._as_seen(later) else "lost for good"
        return ""

    @property
    def cause(self) -> str:
        """The sentence that says who died, in which entry, and of what."""
        life = f" (life {self.life})" if self.life > 1 else ""
        how = cause_in_words(self.cause_as_told) if self.cause_as_told else ""
        return f"{self.name}{life} died in entry {self.fatal}{how}{self.loss and f'; and was {self.loss}'}."

    @property
    def saviours(self) -> list[int]:
        """The decisive steps that did something, and did not only let time pass."""
        return [place for place in self.decisive if self.chain[place] != "timing"]

    @property
    def is_held(self) -> bool:
        """Whether only a hold keeps the death. Players may not know of its correction."""
        return self._death.history.head != self.view.history.head and not self.view.for_players

    @property
    def had_no_dice(self) -> bool:
        """Whether no die was rolled for any of the harm of the last danger."""
        steps = [self._unfiltered[place] for place in self._audit.odds]
        harms = [one for one in steps if blows_on(self.id, one) or one.number == self.fatal]
        return not any(Rolled in map(type, replayed.events) for replayed in harms) and not self.lay_dying

    @cached_property
    def happenings(self) -> dict[int, list[Happening]]:
        return {place: happenings(self.id, self.seen[place]) for place in self.chain}

    @cached_property
    def falls(self) -> list[int]:
        """The steps of the last danger in which they went down, short of the fatal one."""
        steps = (place for place in self.swings if place != self.fatal)
        return [place for place in steps if any(one.was == "alive" for one in self.happenings[place])]

    @property
    def fall(self) -> int | None:
        """The step in which the victim last went down, if they stayed down until the fatal step."""
        is_still_down = self.fatal in self.seen and is_down(self.seen[self.fatal].before, self.id)
        return self.falls[-1] if self.falls and is_still_down else None

    @property
    def lay_dying(self) -> bool:
        """Whether they were dying at some step, so that help might have saved them."""
        sheets = (self.seen[place].after.characters.get(self.id) for place in self.chain)
        return any(who and who.status == DYING for who in sheets)

    def party_after(self, place: int) -> list[Character]:
        return self._party(self._unfiltered[place].after)

    def _party(self, state: State) -> list[Character]:
        return list((public.state_of(state) if self.view.for_players else state).characters.having(is_player_character))

    def friends(self) -> list[Character]:
        """The other player characters who were there at the death. An NPC has none."""
        before = self._death.replayed.before
        if self._death.who.npc:
            return []
        return [
            who
            for who in self._party(before)
            if who.id != self.id and not who.away
            if (who.id in before.fight.order if before.fight else who.died_this_session or not who.dead)
        ]

    def summary(self, place: int) -> tuple[str, ...]:
        replayed, (before, after) = self.seen[place], self.swings.get(place, (self.death_chance,) * 2)
        rise = float(before.rise_to(after))
        is_light = -rise > LEAST_RELIEF
        is_light = is_light and not is_down(replayed.after, self.id) and self._damage[place] < self._usual_damage
        first, *rest = summary_of(self.view, replayed, self.id, is_light)
        if self.chain[place] == "no help" and (fallen := self._disabled_by(replayed)):
            first = f"{first.removesuffix('.')}, so {'' if len(fallen) == 1 else f'{listed(fallen)} '}cannot help."
        elif self.chain[place] == "no help" and any(isinstance(event, Harmed) for event in replayed.events):
            first += " Their help suffers for it." * (not blows_on(self.id, replayed))
        elif place in self.swings and abs(rise) > LEAST_SURPRISE and not is_light:
            first += self._against_the_grain(place, has_risen=rise > 0)
        if (session := replayed.before.session) and session != self._death.replayed.before.session:
            first = f"(Session {session}) {first}"
        return first, *rest

    def _against_the_grain(self, place: int, has_risen: bool) -> str:
        """Why help raised the chance of death, or a blow lowered it: the odds knew of the entry, but not its dice."""
        is_help, is_a_blow = any(one.kind == "help" for one in self.happenings[place]), bool(self._damage[place])
        if is_help == is_a_blow or is_help != has_risen:
            return ""
        return f" The odds had counted on {'better from this help' if is_help else 'worse from this blow'}."

    @cached_property
    def _damage(self) -> dict[int, int]:
        return {place: sum(harm.damage for harm in harms_to(self.id, self.seen[place])) for place in self.swings}

    @property
    def _usual_damage(self) -> float:
        return mean([damage for damage in self._damage.values() if damage] or [0])

    def _disabled_by(self, replayed: ReplayedEntry) -> list[str]:
        """The names of the others who could help as a step began, and could not after it."""
        ids = {event.who for event in replayed.events} - {self.id}
        able = [who.id for who in replayed.before.characters.among(ids) if who.game and not unable_to_tend(who)]
        return [who.name for who in replayed.after.characters.among(able) if unable_to_tend(who)]

    def nearest_miss(self) -> tuple[int, Tested] | None:
        """The failed roll that came closest to saving them, of those that surely would have."""
        misses = [
            (place, test)
            for place, index in reversed(self._audit.saving)
            if place in self.seen
            and isinstance(test := self._unfiltered[place].events[index].veiled(), Tested)
            and -test.spare <= WIDEST_NEAR_MISS
            and test in self.seen[place].events
        ]
        return max(misses, key=lambda miss: miss[1].spare, default=None)

    def lives_by(self, test: Tested) -> str:
        """What a failed roll lacked: `One more`, or `3 less` in a game that rolls under."""
        gap, way = abs(test.spare), "more" if test.total < test.target else "less"
        return f"{'One' if gap == 1 else gap} {way}"

    def disputes(self) -> list[tuple[int, str]]:
        """Each step that is in dispute, with who disputes it and why."""
        return [(place, dispute) for place in self.chain if (dispute := entries.dispute_of(self.view, place))]

    def corrected(self) -> list[int]:
        named = [self.seen[place] for place in self.chain if self.seen[place].version.ruled]
        return [replayed.number for replayed in named if entries.is_corrected(self.view, replayed)]

    @cached_property
    def steps(self) -> dict[int, list[Line]]:
        """Every step in full: the chain, the victim's other rolls and corrections, and what followed the death."""
        first, last = self._unfiltered[self._audit.start].version.position, self._death.replayed.version.position
        older = [replayed for replayed in self._unfiltered.values() if replayed.version.position < first]
        danger = HistoryView(self._death.history).forwards(first=first, last=last)
        steps = {}
        for unfiltered in [*older, *danger, *self._aftermath]:
            # What has no versions is a correction's own line, which shares its number with what it inserted.
            if unfiltered.versions and self._is_worth_telling(unfiltered) and (replayed := self._as_seen(unfiltered)):
                lines = entries.body(self.view, replayed, LINES_A_STEP, self._margins(unfiltered, replayed))
                recorded = f"Recorded by {replayed.entry.author}, {entries.local_time(replayed.entry.at)}."
                steps[unfiltered.number] = [*lines, Line(recorded, "faint")]
        return steps

    def _is_worth_telling(self, unfiltered: ReplayedEntry) -> bool:
        """Whether an entry is in the chain, or concerns the victim and was visibly rolled or corrected."""
        if unfiltered.number in self.chain:
            return True
        concerned = ids_in(unfiltered.version.command) | page_index.characters_in(unfiltered.events)
        if self.id not in concerned or not (seen := self._as_seen(unfiltered)):
            return False
        is_an_npc_attack = any(type(event) is Glimpsed and event.against for event in seen.events)  # it shows no dice
        return len(seen.versions) > 1 or Rolled in map(type, seen.events) or is_an_npc_attack

    def _margins(self, unfiltered: ReplayedEntry, replayed: ReplayedEntry) -> dict[int, str]:
        """For each roll in an entry, by its index, a sentence on how near it came."""
        saving = [unfiltered.events[index].veiled() for place, index in self._audit.saving if place == replayed.number]
        margins = {}
        for index, event in enumerate(replayed.events):
            if isinstance(event, Tested) and event.success == (event.spare >= 0):  # not decided by a natural roll
                if event.success:
                    margins[index] = f"{event.spare} to spare." if event.spare else "Nothing to spare."
                elif event.veiled() in saving:
                    margins[index] = f"{self.lives_by(event)} and {self.name} would have lived."
                else:
                    margins[index] = f"Missed by {-event.spare}."
        return margins
