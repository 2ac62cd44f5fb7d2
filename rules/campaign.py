"""A campaign in play. It decides each command on the latest state, and appends the entry that results.

`Campaign.play` is the path of an ordinary line, and `Campaign.correct` is where a correction is written.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from wyrdlog.ledger import formats
from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import encode
from wyrdlog.ledger.store import ROWS_A_READ, Head, Store
from wyrdlog.projections import versions
from wyrdlog.projections.caches import refresh, snapshots
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.replayed_entries import RESERVED, ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.refusal import Refusal, Unreadable
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Command, PlayInstead, Stop, TypedAt, as_stored, decide
from wyrdlog.rules.live_dice import WHO_ROLLS, ExtraFaces, LiveDice
from wyrdlog.rules.pending_dice import PendingDice
from wyrdlog.rules.turn import Turn

if TYPE_CHECKING:
    from wyrdlog.projections.queries.history_view import HistoryView


class Signature(NamedTuple):
    """Who writes an entry, and why."""

    author: str
    why: str = ""
    key: str = ""
    """See `Entry.key`."""
    at: str = ""
    """When the entry was first written, if that was in another copy."""


class Draft(NamedTuple):
    """An entry that has no number yet."""

    verb: str
    command: str
    events: Sequence[Event]
    signature: Signature
    corrects: bool = False


Decided = tuple[Command, Turn, Stop | None]


class Played(NamedTuple):
    """What came of a command."""

    replayed: ReplayedEntry
    stopped: Stop | None


class Campaign:
    """A store, and the state at its head. Other processes may write too, so every use checks the head first."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._head: Head | None = None
        """The head that `_state` is of, or None if the state must be loaded again."""
        self._state = State()
        self._pending_dice: PendingDice | None = None
        self._reserved: Sequence[Signature] = ()
        self.is_writing = False

    # Reading

    def catch_up(self) -> Head:
        """Take in whatever other processes have written, their corrections included. Returns the head."""
        if self.is_writing and self._head:
            return self._head
        head = self.store.head()
        if head != self._head:
            self._state, self._head = self._load(History(self.store, head.number)), head
        return head

    def _load(self, history: History) -> State:
        """The state at a history's head. Any snapshots that are missing are written on the way."""
        start = snapshots.STATES.latest(self.store, history.full_pages, history.head)
        if start and start.page == history.full_pages:
            return history.fold_on(start.value, range(start.page + 1, history.last_page + 1))
        try:
            if history.head:
                with self.store.database.writing(self.store.row):
                    refresh.extend(History.latest(self.store))
        except Refusal as refusal:
            # A ledger that cannot be written can still be read, only slower.
            if self.store.database.is_writing or isinstance(refusal, Unreadable):
                raise
        return history.state()

    @property
    def state(self) -> State:
        self.catch_up()
        return self._state

    @property
    def history(self) -> History:
        return History(self.store, self.catch_up().number)

    def view(self, for_players: bool = False) -> "HistoryView":
        from wyrdlog.projections.queries.history_view import HistoryView  # a write need not load the players' filter

        return HistoryView(self.history, for_players, self._state)

    # Writing

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the write lock, with the state up to date. It is all or nothing. Never ask a question inside it."""
        if self.is_writing:
            yield
            return
        head = self._head
        try:
            with self.store.database.writing(self.store.row):
                self.catch_up()
                self.is_writing, self._pending_dice, self._reserved = True, None, ()
                yield
        except BaseException:
            if self._head != head:  # what was appended, or cached in catching up, has been rolled back
                self._head = None
            raise
        finally:
            self.is_writing = False

    @property
    def pending_dice(self) -> PendingDice:
        """The dice that await an answer. They are read once in each write, and afresh outside one."""
        if self._pending_dice is None or not self.is_writing:
            self._pending_dice = PendingDice(self.store, self.history.head)
        return self._pending_dice

    def play(self, command: Command, live_dice: LiveDice, signature: Signature) -> Played:
        """Decide a command and append its entry. A refusal appends nothing."""
        with self.writing():
            before = self._state
            command = as_stored(command, before, self.history)
            command, turn, stopped = self._decide_with_pending_dice(command, live_dice)
            draft = Draft(command.stored_tag(), command_codec.dump(command), turn.events, signature)
            entry = self.record(draft, turn.state)
        return Played(ReplayedEntry.of(entry, [Version.original(entry)], before, turn.events), stopped)

    def _decide_with_pending_dice(self, command: Command, live_dice: LiveDice) -> Decided:
        """Decide a command with any dice that were rolled for the same line before it stopped at a question."""
        self.pending_dice.fill(live_dice, command.dice_line())
        try:
            decided = self._decide(command, live_dice)
        except ExtraFaces as extra:
            if live_dice.line not in self.pending_dice.by_line:
                raise
            try:  # the typed faces are no answer to the question: the table has rolled every die itself
                decided = self._decide(command, LiveDice(live_dice.faces))
            except Refusal:
                raise extra from None
        self.pending_dice.spend(live_dice)
        return decided

    def _decide(self, command: Command, live_dice: LiveDice, stopped: Stop | None = None) -> Decided:
        """Decide a command on the latest state. Time that has stopped short once is not stopped again."""
        number = self.history.head + 1
        live_dice.who_rolls, live_dice.new_entry = WHO_ROLLS.under(self._state.rules), number
        try:
            turn = decide(command, self._state, live_dice, number, at_table=not stopped)
        except PlayInstead as instead:
            command = instead.command.spelled_out(TypedAt(self._state))
            return self._decide(command, live_dice, instead.stopped)
        live_dice.refuse_extra_faces()
        return command, turn, stopped

    def record(self, draft: Draft, state: State) -> Entry:
        """Append one entry of play, given the state that it leaves. Call it inside `writing`."""
        [entry] = self.append([draft])
        self._state = state
        return entry

    def reserve(self, signatures: Sequence[Signature]) -> None:
        """Set the next entry numbers aside for places that a correction later in this write will insert."""
        self._reserved = signatures

    def correct(self, verb: str, command: str, events: Sequence[Event], signature: Signature) -> Entry:
        """Append a correction, after an empty entry for each reserved number, and put its versions in force."""
        with self.writing():
            reserved, self._reserved = self._reserved, ()
            belongs_to = f'{{"of":{self.history.head + len(reserved) + 1}}}'
            reservations = [Draft(RESERVED, belongs_to, [], signed, corrects=True) for signed in reserved]
            entry = self._append_to_chain([*reservations, Draft(verb, command, events, signature, corrects=True)])[-1]
            self._state = refresh.put_in_force(self.history, versions.given_by(self.store, entry.number, events))
        return entry

    def append(self, drafts: Sequence[Draft]) -> list[Entry]:
        """Append entries, and cache any page that they fill. Call it inside `writing`.

        `state` is left as it is, so give this only events that change none, or use `record`.
        """
        full_pages = self.history.full_pages
        entries = self._append_to_chain(drafts)
        if self.history.full_pages > full_pages or self.history.head == len(entries):  # entry 1 brings page 0
            refresh.extend(self.history)
        return entries

    def _append_to_chain(self, drafts: Sequence[Draft]) -> list[Entry]:
        """Number, hash and store some drafts."""
        head, now, entries = self.catch_up(), f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}", []
        for verb, command, events, signature, corrects in drafts:
            entry = Entry(
                number=head.number + 1,
                format=formats.current(),
                corrects=corrects,
                events=encode(events),
                verb=verb,
                command=command,
                rules=command_codec.rules_version(verb),
                at=signature.at or now,
                author=signature.author,
                why=signature.why,
                key=signature.key,
            )
            head = Head(entry.number, entry.digest(self.store.uid, head.hash))
            entries.append(entry._replace(hash=head.hash))
        self._head = head
        self.store.append(entries)
        return entries

    def copy_in(self, entries: Iterator[Entry]) -> int:
        """Append the entries that a copy has and this ledger lacks, as they were hashed. Returns how many."""
        store = self.store
        with store.database.writing(store.row):
            head = store.head().number
            while batch := list(islice(entries, ROWS_A_READ)):
                ours = store.as_written(batch[0].number, min(head, batch[-1].number))
                for own, other in zip(ours, batch, strict=False):
                    if own.hash != other.hash:
                        raise Refusal(
                            f"That copy and this ledger have diverged: they differ from entry {own.number} on.",
                            "Join them with `$next`, or keep both: import it with --ledger other.wyrd.",
                            next="merge FILE",
                        )
                store.append([entry for entry in batch if entry.number > head])
            added = store.head().number - head
            if added:
                self.rebuild()  # which also reads and folds every event
        return added

    def rebuild(self) -> tuple[History, int]:
        """Drop every cache and fold the whole history. Returns that history, and the number of events folded."""
        self._head = None
        with self.store.database.writing(self.store.row):
            history = History.latest(self.store)
            return history, refresh.rebuild(history)
