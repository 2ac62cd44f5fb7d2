"""One user's open campaign: which it is, who signs, and whether anyone can be asked a question."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from getpass import getuser

from wyrdlog.app import ledgers
from wyrdlog.app.text.line import Line
from wyrdlog.ledger.store import Store
from wyrdlog.rules.campaign import Campaign
from wyrdlog.rules.live_dice import LiveDice

Ask = Callable[[str, Sequence[Line]], str]
"""Shows some lines, puts a question, and returns the answer."""


class _RollBack(Exception):
    """Rolls a dry run back."""


class Client:
    def __init__(self, address: str | None = None, title: str | None = None, author: str | None = None) -> None:
        self.address = address
        self.title = title
        self.given_author = author
        self.author = author or _login()
        self.ask: Ask | None = None
        """Set where there is someone to ask."""
        self.request_key = ""
        """Stored with the next write, so that a bot's retry can be recognised."""
        self._campaign: Campaign | None = None
        self._transaction: ExitStack | None = None
        self._dice_to_keep: LiveDice | None = None

    def store_if_open(self) -> Store | None:
        return self._campaign.store if self._campaign else None

    @property
    def campaign(self) -> Campaign:
        """The campaign, which is opened on first use. Inside `all_or_nothing`, first use also takes the write lock."""
        if self._campaign is None:
            self._campaign = Campaign(ledgers.choose(ledgers.open_database(self.address), self.title))
        if self._transaction and not self._campaign.is_writing:
            self._transaction.enter_context(self._campaign.writing())
        return self._campaign

    @contextmanager
    def creating(self, uid: str, title: str) -> Iterator[Campaign]:
        """Make a new campaign, and switch to it. If the block fails, nothing of it is left."""
        with ExitStack() as stack:
            self.close()
            store: Store = (self._transaction or stack).enter_context(
                ledgers.creating(self.address, uid, title, may_share_a_file=bool(self.title))
            )
            (self._transaction or stack).push(lambda failed, *_: self.close() if failed else None)
            self._campaign = Campaign(store)
            yield self.campaign

    @contextmanager
    def all_or_nothing(self) -> Iterator[ExitStack]:
        """Make all the lines run in this block one transaction. No one can be asked anything inside it.

        Whatever is entered on the yielded stack commits or rolls back with it.
        """
        ask, outer = self.ask, self._transaction
        try:
            with ExitStack() as stack:
                self.ask, self._transaction = None, stack
                yield stack
        finally:
            self.ask, self._transaction = ask, outer
            if self._dice_to_keep:
                self.keep_dice(self._dice_to_keep)

    @contextmanager
    def writing(self, dry_run: bool, in_steps: bool = False) -> Iterator[ExitStack]:
        """The block in which every verb that has `--dry-run` does its work. A dry run keeps no entry and no die.

        A correction or an import of rolls works everything out and then writes once. Its dry run stops short of
        that write and takes no lock, so it runs on a read-only ledger and keeps no writer waiting.

        A script, a merge or the import of a ledger goes `in_steps`: each step reads what the last one wrote. Its
        dry run has to write too, and is rolled back as the block ends.
        """
        with suppress(_RollBack), self.all_or_nothing() if in_steps else ExitStack() as stack:
            if not (dry_run or in_steps):
                stack.enter_context(self.campaign.writing())
            try:
                yield stack
            finally:
                if dry_run:
                    self._dice_to_keep = None
            if dry_run:
                raise _RollBack

    def keep_dice(self, live_dice: LiveDice) -> None:
        """Store the dice rolled before a question. Inside a transaction, they are stored once that has rolled back."""
        self._dice_to_keep = live_dice if self._transaction else None
        if self._campaign and not self._transaction:
            self._campaign.pending_dice.keep(live_dice)

    def close(self) -> None:
        if self._campaign and not self._campaign.store.database.is_writing:
            self._campaign.store.database.close()
        self._campaign = None


def _login() -> str:
    with suppress(OSError, KeyError):
        return getuser()
    return "GM"
