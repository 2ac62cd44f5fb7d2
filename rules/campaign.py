"""A campaign in play: it decides each command on the latest state, and appends what came of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from wyrdlog.ledger import formats
from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import encode
from wyrdlog.ledger.refusal import Refusal, Unreadable
from wyrdlog.ledger.store import ROWS_A_READ, Head, Store
from wyrdlog.projections import versions
from wyrdlog.projections.caches import refresh, states
from wyrdlog.projections.readers.passages import PLACEHOLDER, Passage
from wyrdlog.projections.state import State
from wyrdlog.projections.story import END, Story
from wyrdlog.projections.versions import Version
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Command, PlayInstead, decide
from wyrdlog.rules.common.clock import TimeStopped
from wyrdlog.rules.common.time import Timed
from wyrdlog.rules.dice import WHO_ROLLS, ExtraFaces, LiveDice
from wyrdlog.rules.dice_in_hand import DiceInHand
from wyrdlog.rules.turn import Turn

if TYPE_CHECKING:
    from wyrdlog.projections.readers.journal import Journal


class Signature(NamedTuple):
    author: str
    why: str = ""
    key: str = ""
    at: str = ""
    """When it was first written, if in another copy."""


class Draft(NamedTuple):
    """An entry that has no number yet."""

    verb: str
    command: str
    events: Sequence[Event]
    signature: Signature
    corrects: bool = False


class Stop(NamedTuple):
    """Time stopped short of what was asked."""

    why: str
    seconds_left: int


class Played(NamedTuple):
    passage: Passage
    stopped: Stop | None


class Campaign:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._head: Head | None = None
        self._state = State()
        self._dice_in_hand: DiceInHand | None = None
        self._reserved: Sequence[Signature] = ()
        self.is_writing = False

    # Reading

    def catch_up(self) -> Head:
        """Take in whatever other processes have written, their corrections included."""
        if self.is_writing and self._head:
            return self._head
        head = self.store.head()
        if head != self._head:
            self._state, self._head = self._load(Story(self.store, head.number)), head
        return head

    def _load(self, story: Story) -> State:
        start = states.latest(self.store, story.full_pages, story.head)
        if story.head and (start is None or start.page < story.full_pages):
            try:
                with self.store.database.writing(self.store.row):
                    refresh.extend(Story.latest(self.store))
                return story.state()
            except Refusal as refusal:
                # A ledger that cannot be written can still be read, only slower.
                if self.store.database.is_writing or isinstance(refusal, Unreadable):
                    raise
        return story.fold_on(start or story.snapshot(0), END)

    @property
    def state(self) -> State:
        self.catch_up()
        return self._state

    @property
    def story(self) -> Story:
        return Story(self.store, self.catch_up().number)

    def journal(self, for_players: bool = False) -> "Journal":
        from wyrdlog.projections.readers.journal import Journal  # which a write does without

        return Journal(self.story, for_players, self._state)

    # Writing

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the lock, with the state as it really is. Never prompt inside it."""
        if self.is_writing:
            yield
            return
        head = self._head
        try:
            with self.store.database.writing(self.store.row):
                self.catch_up()
                self.is_writing, self._dice_in_hand, self._reserved = True, None, ()
                yield
        except BaseException:
            if self._head != head:  # what was appended, or cached in catching up, has been rolled back
                self._head = None
            raise
        finally:
            self.is_writing = False

    @property
    def dice_in_hand(self) -> DiceInHand:
        if self._dice_in_hand is None or not self.is_writing:
            self._dice_in_hand = DiceInHand(self.store, self.story.head)
        return self._dice_in_hand

    def play(self, command: Command, live_dice: LiveDice, signature: Signature) -> Played:
        with self.writing():
            before = self._state
            command = (command.fit_to(self.story, END) or command).fit_to_state(before)
            self.dice_in_hand.fill(live_dice, command.dice_line())
            try:
                command, turn, stopped = self._decide(command, live_dice)
            except ExtraFaces as extra:
                if live_dice.line not in self.dice_in_hand.hands:
                    raise
                try:  # these are no answer to the question: the table has rolled every die itself
                    command, turn, stopped = self._decide(command, LiveDice(live_dice.faces))
                except Refusal:
                    raise extra from None
            self.dice_in_hand.spend(live_dice)
            draft = Draft(command.stored_tag(), command_codec.dump(command), turn.events, signature)
            entry = self.record(draft, turn.state)
        return Played(Passage.of(entry, [Version.original(entry)], before, turn.events), stopped)

    def _decide(self, command: Command, live_dice: LiveDice) -> tuple[Command, Turn, Stop | None]:
        number, stopped = self.story.head + 1, None
        live_dice.asks_for, live_dice.writing = WHO_ROLLS.under(self._state.rules), number
        try:
            turn = decide(command, self._state, live_dice, number, at_table=True)
        except TimeStopped as stop:  # the entry records the time that really passed
            assert isinstance(command, Timed)
            command, stopped = command.cut_to(stop.seconds), Stop(stop.why, command.duration.seconds - stop.seconds)
            turn = decide(command, self._state, live_dice, number)
        except PlayInstead as instead:
            return self._decide(instead.command, live_dice)
        live_dice.refuse_leftovers()
        return command, turn, stopped

    def record(self, draft: Draft, state: State) -> Entry:
        """Inside `writing`. Append one entry of play, given the state that it leaves."""
        [entry] = self.append([draft])
        self._state = state
        return entry

    def reserve(self, signatures: Sequence[Signature]) -> None:
        """Set the next numbers aside for places that a correction inserts, if this same write goes on to make it."""
        self._reserved = signatures

    def correct(self, verb: str, command: str, events: Sequence[Event], signature: Signature) -> Entry:
        """Append a correction, and put in force the versions that it gives."""
        with self.writing():
            reserved, self._reserved = self._reserved, ()
            owner = f'{{"of":{self.story.head + len(reserved) + 1}}}'
            placeholders = [Draft(PLACEHOLDER, owner, [], signed, corrects=True) for signed in reserved]
            entry = self._link([*placeholders, Draft(verb, command, events, signature, corrects=True)])[-1]
            self._state = refresh.put_in_force(self.story, versions.given_by(self.store, entry.number, events))
        return entry

    def append(self, drafts: Sequence[Draft]) -> list[Entry]:
        """Inside `writing`. The caller answers for the state."""
        full_pages = self.story.full_pages
        entries = self._link(drafts)
        if self.story.full_pages > full_pages or self.story.head == len(entries):  # page 0 is sealed with entry 1
            refresh.extend(self.story)
        return entries

    def _link(self, drafts: Sequence[Draft]) -> list[Entry]:
        head, now, entries = self.catch_up(), f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}", []
        for verb, command, events, signature, corrects in drafts:
            entry = Entry(
                head.number + 1,
                formats.current(),
                corrects,
                encode(events),
                verb,
                command,
                command_codec.rules_version(verb),
                signature.at or now,
                signature.author,
                signature.why,
                signature.key,
            )
            head = Head(entry.number, entry.digest(self.store.uid, head.hash))
            entries.append(entry._replace(hash=head.hash))
        self._head = head
        self.store.append(entries)
        return entries

    def copy_in(self, entries: Iterator[Entry]) -> int:
        """Take in another copy of this campaign, as it was hashed. Gives the number of entries that were new."""
        store = self.store
        with store.database.writing(store.row):
            head = store.head().number
            while batch := list(islice(entries, ROWS_A_READ)):
                ours = store.as_written(batch[0].number, min(head, batch[-1].number))
                for own, other in zip(ours, batch, strict=False):
                    if own.hash != other.hash:
                        raise Refusal(
                            f"That copy and this ledger have diverged: they differ from entry {own.number} on.",
                            "Join them with `wyrdlog merge FILE`, or keep both: import it with --ledger other.wyrd.",
                        )
                store.append([entry for entry in batch if entry.number > head])
            added = store.head().number - head
            if added:
                self.rebuild()  # which also reads and folds every event
        return added

    def rebuild(self) -> tuple[Story, int]:
        """Drop every cache and fold the whole story. Gives the number of events too."""
        self._head = None
        with self.store.database.writing(self.store.row):
            story = Story.latest(self.store)
            return story, refresh.rebuild(story)[1]
