"""The history as one reader may see it. Whatever shows the history reads it here, so none can forget to filter it."""

from functools import cached_property, lru_cache, partial

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.corrections import PlayedDeath
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import END, History, Place
from wyrdlog.projections.names import called, pick
from wyrdlog.projections.queries import dates, public
from wyrdlog.projections.queries.characters import joined_event, past_sheets
from wyrdlog.projections.queries.disputes import Disputes, disputes_in
from wyrdlog.projections.queries.moments import refuse_unless_written
from wyrdlog.projections.queries.players_filter import PlayersFilter
from wyrdlog.projections.queries.replayed_entries import PageReader, PlaceFilter, ReplayedEntry, everything
from wyrdlog.projections.queries.secrecy import CACHE_SIZE
from wyrdlog.projections.queries.sight import sight_of
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import Refusal


class _PlayersHistory(History):
    """A history in which an entry's number tells nothing of when a hidden entry was written, or where it was put."""

    @cached_property
    def filter(self) -> PlayersFilter:
        return PlayersFilter(History(self.store, self.head, self.supposed))

    @cached_property
    def last_entry(self) -> int:
        return self.filter.last_entry()

    def position_of(self, number: int) -> Position:
        return super().position_of(number) if self.filter.shows(number) else Place(number, None, []).position


class HistoryView(PageReader):
    """The history for the GM, or for players. `now` is the state at its head, if the caller has that already."""

    def __init__(self, history: History, for_players: bool = False, now: State | None = None) -> None:
        super().__init__((_PlayersHistory if for_players else History)(history.store, history.head, history.supposed))
        self.for_players = for_players
        self._now = now
        self._filter = self.history.filter if isinstance(self.history, _PlayersHistory) else None
        self._days: dict[int, str] = {}
        self._sight = lru_cache(2)(partial(sight_of, self._filter or PlayersFilter(history)))
        self.signature = lru_cache(CACHE_SIZE)(self._signature)

    # Sheets

    def state(self, after: Position = END) -> State:
        """The state just after a position. For players it has no NPCs."""
        state = self._whole_state(after)
        if not self.for_players:
            return state
        state = public.state_of(state)
        if (fight := state.fight) and not state.acting and (turn := self._sight(after).turn) != fight.turn:
            state.fight = fight._replace(turn=turn, next_up=fight.order.index(turn) + 1 if turn in fight.order else 0)
        if (fight := state.fight) and fight.count_now is not None:  # whoever last acted in sight has not yet moved on
            order = tuple(sorted(fight.order, key=lambda id: id != fight.turn))
            state.fight = fight._replace(order=order, count_now=self._sight(after).count_among(state.characters))
        return state

    def _whole_state(self, after: Position = END) -> State:
        if after != END:
            return self.history.state_after(after)
        self._now = self._now or self.history.state()
        return self._now

    def foes_in_sight(self) -> list[Character]:
        """The NPCs in the fight whom the players have seen, each as a blank sheet with a name."""
        state = self._whole_state()
        npcs = [who for who in state.characters.among(state.fight.order if state.fight else ()) if who.npc]
        if not npcs:
            return []
        names, killed_in_secret, _ = self._sight(END)
        dead = {who.id for who in npcs if who.dead} - killed_in_secret
        seen = [who for who in npcs if who.id in names]
        return [type(who)(id=who.id, name=names[who.id], game=who.game, npc=True, dead=who.id in dead) for who in seen]

    def state_as_recorded(self, head: int) -> State:
        """The state as the ledger had it at an earlier head, before any later correction."""
        state = HistoryView(self.history.as_recorded(head), self.for_players).state()
        for id in list(filter(self.is_hidden, state.characters)):  # a forgotten --npc has been put right since
            state.characters.put(id, None)
        return state

    def is_hidden(self, id: str) -> bool:
        """Whether someone's sheet is kept from this reader, whether or not they are in play."""
        return bool(self._filter and self._filter.secrecy.is_npc(id))

    def sheets(self, state: State) -> list[Character]:
        return state.characters.having(self.may_see)

    def may_see(self, who: Character) -> bool:
        return not (self.for_players and who.npc)

    def find(self, name: str, state: State | None = None) -> Character:
        """The character with this whole name, even if retired or renamed; or else the one whose name begins so."""
        here = state or self.state()
        choices = [(who.name, who.id) for who in self.sheets(here)]
        if not called(name, choices) and (id := next(self.ids_named(name), None)):
            if state is None:
                return self.last_seen(id)
            if id in state.characters:
                return state.characters[id]
            raise Refusal(f"{name} was not in play then.", "`$next` shows when they were.", next="log NAME")
        return here.characters[pick(name, choices, "character called", "Add one with `$next`.", "add NAME")]

    def last_seen(self, id: str) -> Character:
        """A character's sheet now, or as it was when they left play."""
        who = self.state().characters.get(id) or next(past_sheets(self.history, id), None)
        if who and self.may_see(who):
            return who.veiled() if self.for_players else who
        raise Refusal("There is no such character.", "See who is in play with `$next`.", next="show")

    def cause_of(self, death: PlayedDeath) -> str:
        """The cause of a death that only a hold keeps, as this reader may know it."""
        return self._filter.cause_of(death) if self._filter else death.cause

    def name_in(self, replayed: ReplayedEntry, id: str) -> str:
        """What a character is called in an entry, even if the entry no longer stands."""
        who = replayed.after.characters.get(id) or replayed.before.characters.get(id)
        if who or not id or self.is_hidden(id):
            return who.name if who else ""
        joined = joined_event(self.history, id)
        return joined.name if joined else ""

    # Entries

    def read(self, page: int, wanted: PlaceFilter = everything) -> list[ReplayedEntry]:
        """The wanted entries of a page, as this reader sees them."""
        found = super().read(page, wanted)
        if not self._filter:
            return found
        # What made a place wanted may be hidden, so it is tried again as they see it.
        seen = filter(None, map(self._filter.replayed, found))
        return [one for one in seen if wanted(Place(one.number, one.entry, one.versions), one.events)]

    def seen(self, replayed: ReplayedEntry) -> ReplayedEntry | None:
        """An entry as this reader sees it, or None if it is hidden."""
        return self._filter.replayed(replayed) if self._filter else replayed

    def events_seen(self, place: Place, events: list[Event], before: State) -> list[Event]:
        """Those of a place's standing events that this reader sees. It is cheaper than `seen`."""
        return self._filter.play(place, events, before) if self._filter else events

    def shows(self, place: int) -> bool:
        return not self._filter or self._filter.shows(place)

    def replayed(self, number: int) -> ReplayedEntry:
        """One entry by its number. It is refused if there is none that this reader may see."""
        refuse_unless_written(self.history, number)
        position = self.history.place(number).position
        for replayed in self.forwards(first=position, last=position):
            return replayed
        raise Refusal(
            f"Entry {number} is not for the players.", "See those that are with `$next`.", next="log --players"
        )

    def played_on(self, replayed: ReplayedEntry) -> str:
        """The date that an entry's session was given, if any. A correction belongs to no session."""
        if not replayed.versions or not (replayed.before.in_session or replayed.after.in_session):
            return ""
        session = replayed.after.session
        if session not in self._days:
            self._days[session] = dates.day_of(self.history, session, replayed.version.position)
        return self._days[session]

    def _signature(self, number: int) -> Entry | None:
        """Who wrote a correction or a dispute, when and why; or None, if this reader is not to know of it.

        `signature` caches this: a correction that revised many places is a long entry, and each place asks for it.
        """
        if self._filter:
            return self._filter.signature(number)
        return self.history.store.entry(number)._replace(events="[]")

    @cached_property
    def disputes(self) -> dict[int, int]:
        """Each place in open dispute, with the entry that disputed it."""
        found, players = self._all_disputes.open.items(), self._filter
        return {
            place: entry for place, entry in found if not players or (players.knows(entry) and players.shows(place))
        }

    def upholding(self, place: int) -> Entry | None:
        """The signature of the entry that settled a dispute in this place's favour."""
        number = self._all_disputes.upheld.get(place)
        return self.signature(number) if number else None

    @cached_property
    def _all_disputes(self) -> Disputes:
        return disputes_in(self.history)
