"""One entry of a what-if: its command, played for a few characters with everyone else as they really were."""

from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import replace
from functools import cached_property, lru_cache
from random import Random

from wyrdlog.ledger import notation
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.ledger.events.history import Held
from wyrdlog.ledger.refusal import Refusal
from wyrdlog.projections.character import Character, are_alike, is_player_character
from wyrdlog.projections.readers.passages import Passage
from wyrdlog.projections.roster import Roster
from wyrdlog.projections.state import State
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Command, decide
from wyrdlog.rules.corrections.recall import BEFORE_OCCASIONS, StandIns, dice_of
from wyrdlog.rules.dice import Call, Dice, Face, Key, Reading, Recorded
from wyrdlog.rules.fields import PARTY, Kind

Sheets = Mapping[str, Character | None]
"""By id. None is someone who is not in play."""


class Sampling(Dice):
    """Random faces that are the same every time."""

    def __init__(self, seed: int) -> None:
        self.seed, self.work, self.rolled = seed, 0, 0

    @cached_property
    def random(self) -> Random:
        return Random(self.seed)

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        self.rolled += 1
        return Face(self.random.choice(notation.faces_of(call.sides)))

    def checkpoint(self, state: State, progress: Hashable, drawn: Mapping[Hashable, int]) -> None:
        self.work += 1


@lru_cache(maxsize=4096)
def _loaded(verb: str, text: str) -> tuple[Command, Set[str], Set[str], Set[str]]:
    """A command, whom it is done to, whom it names one by one, and all whom it names."""
    command = command_codec.load(verb, text)
    singles = command.named(Kind.NAME)
    return command, command.subjects(), singles, singles | command.named(Kind.NAMES, Kind.SOURCE)


class Act:
    def __init__(self, passage: Passage) -> None:
        self.passage, self.place, self.after = passage, passage.number, passage.after
        self.version = version = passage.version
        self.holds_everyone = passage.opening is not passage.before
        """Everyone comes to it as they were played."""
        self.held = {event.who for event in passage.events if type(event) is Held and event.when != "before"}
        """These leave it as they were played."""
        self.state = passage.opening
        self._stored, self.subjects, self.singles, self.named = _loaded(version.verb, version.command)
        self.is_played = not version.is_out and self._stored.can_change_a_sheet()
        self.reads_everyone = self._stored.reads_everyone
        self._casts: dict[frozenset[str], Sheets] = {}

    @cached_property
    def command(self) -> Command:
        return self._stored.fit_to_state(self.state) if self.version.rules == BEFORE_OCCASIONS else self._stored

    @cached_property
    def dice(self) -> dict[Key, Rolled]:
        return dice_of(self.passage.versions, self.state)

    @cached_property
    def changed(self) -> set[str]:
        """Those whose sheets it really changed."""
        return {event.who for event, before, after in self.passage.steps if after is not before} - {""}

    @cached_property
    def _targets(self) -> set[str]:
        return self._spelled_out({*self.subjects, *self.singles, *self.changed})

    def may_change(self, ids: Set[str]) -> Set[str]:
        if not self.is_played:
            return set()
        return ids if self.reads_everyone else self._targets & ids

    def reads(self, ids: Set[str]) -> set[str]:
        """Everyone on whom it can depend, in what it does to these."""
        named = self.named - self.subjects if self.reads_everyone and self.version.stands else self.named
        awaited = (id for who in self.state.characters.among(ids) for id in who.awaits())
        return self._spelled_out({*ids, *named, *self.singles, *awaited})

    def company_of(self, id: str) -> set[str]:
        """The fewest who must be there. Others hit by the same blow would only multiply the outcomes."""
        company = self.reads({id})
        if self.version.stands and id in (fellows := self._spelled_out(self.subjects)):
            company = company - fellows | {id, *self.singles, *self.command.named(Kind.SOURCE)}
        return self.enough(company, {id})

    def enough(self, company: set[str], ids: Set[str]) -> set[str]:
        """That company, or everyone if the command reads more than it names and cannot be played without them."""
        if not (self.reads_everyone and self.version.stands) or ids.isdisjoint(self.changed):
            return company
        if isinstance(self._outcome(self.stage(company, {}), Recorded(self.dice, StandIns())), Refusal):
            return set(self.state.characters)
        return company

    def _spelled_out(self, ids: Set[str]) -> set[str]:
        party = self.state.characters.having(is_player_character) if PARTY in ids else ()
        return {*ids, *(who.id for who in party)} - {PARTY}

    def stage(self, company: Iterable[str], sheets: Sheets, table: State | None = None) -> State:
        """The state that it is decided on, with only this company, and some of them as they might have been."""
        awaited = (id for who in sheets.values() if who for id in who.awaits())
        ids = frozenset([*company, *awaited])
        if ids not in self._casts:
            self._casts[ids] = {who.id: who for who in self.state.characters.among(ids)}
        cast = {**self._casts[ids], **sheets}
        return replace(table or self.state, characters=Roster(who for who in cast.values() if who))

    def play(self, state: State, dice: Dice) -> State:
        after = self._outcome(state, dice)
        return state if isinstance(after, Refusal) else after  # in this history it would have lapsed

    def _outcome(self, state: State, dice: Dice) -> State | Refusal:
        try:
            return decide(self.command, state, dice, self.place).state
        except Refusal as refusal:
            return refusal

    def differing(self, sheets: Sheets) -> Sheets:
        """Those who do not leave it as they really did."""
        real = self.after.characters
        return {id: who for id, who in sheets.items() if id not in self.held and not are_alike(who, real.get(id))}
