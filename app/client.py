"""A place at the table: which campaign, who is recording, and whether anyone can be asked."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from getpass import getuser

from wyrdlog.app import ledgers
from wyrdlog.app.text.line import Line
from wyrdlog.ledger.store import Store
from wyrdlog.rules.campaign import Campaign
from wyrdlog.rules.dice import LiveDice

Ask = Callable[[str, Sequence[Line]], str]
"""Shows some lines, puts a question, and gives the answer."""


class _Rehearsed(Exception):
    """Rolls a dry run back."""


class Client:
    def __init__(self, address: str | None = None, title: str | None = None, author: str | None = None) -> None:
        self.address = address
        self.title = title
        self.author = author or _login()
        self.ask: Ask | None = None
        """Set where there is someone to ask."""
        self.request_key = ""
        """Stored with the next write, so that a bot's retry can be recognised."""
        self._campaign: Campaign | None = None
        self._holding: ExitStack | None = None
        self._unkept: LiveDice | None = None

    def store_if_open(self) -> Store | None:
        return self._campaign.store if self._campaign else None

    @property
    def campaign(self) -> Campaign:
        if self._campaign is None:
            self._campaign = Campaign(ledgers.choose(ledgers.open_database(self.address), self.title))
        if self._holding and not self._campaign.is_writing:
            self._holding.enter_context(self._campaign.writing())
        return self._campaign

    @contextmanager
    def creating(self, uid: str, title: str) -> Iterator[Campaign]:
        """Sit down at a new campaign. If the block fails, the campaign never was."""
        with ExitStack() as stack:
            self.close()
            store: Store = (self._holding or stack).enter_context(
                ledgers.creating(self.address, uid, title, may_share_a_file=bool(self.title))
            )
            (self._holding or stack).push(lambda failed, *_: self.close() if failed else None)
            self._campaign = Campaign(store)
            yield self.campaign

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Make all the lines run in this block one transaction. No one can be asked anything inside it."""
        ask, self.ask = self.ask, None
        try:
            with ExitStack() as self._holding:
                yield
        finally:
            self.ask, self._holding = ask, None
            if self._unkept:
                self.keep_dice(self._unkept)

    @contextmanager
    def rehearsing(self) -> Iterator[None]:
        """The same, but however the block ends, nothing of it is kept: no entry, no new ledger and no die."""
        with suppress(_Rehearsed), self.all_or_nothing():
            try:
                yield
            finally:
                self._unkept = None
            raise _Rehearsed

    def keep_dice(self, live_dice: LiveDice) -> None:
        """Hold what was rolled before a question. Inside a transaction, that must wait for it to be rolled back."""
        self._unkept = live_dice if self._holding else None
        if self._campaign and not self._holding:
            self._campaign.pending_dice.keep(live_dice)

    def close(self) -> None:
        if self._campaign and not self._campaign.store.database.is_writing:
            self._campaign.store.database.close()
        self._campaign = None


def _login() -> str:
    with suppress(OSError, KeyError):
        return getuser()
    return "GM"
