"""Where a request's work is done: in a thread, or if it may be slow in another process, out of the writer's way."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from typing import NamedTuple, TypeVar

from anyio import CapacityLimiter, to_process, to_thread

from wyrdlog.app.client import Client
from wyrdlog.interfaces.web.refusals import TooFast
from wyrdlog.refusal import LedgerTrouble, Refusal, Unreadable

MOST_WAITING = 8

T = TypeVar("T")


class ClientSettings(NamedTuple):
    """Enough to open a client in any thread or process."""

    address: str | None
    title: str | None
    author: str
    uid: str = ""
    """The campaign whose keys are being taken."""

    def client(self) -> Client:
        return Client(self.address, self.title, self.author)

    def checked(self, client: Client) -> Client:
        """The client, unless its file has been replaced by another campaign's, which these keys must not open."""
        store = client.campaign.store
        with suppress(Unreadable):  # a damaged ledger can still be checked, and what is sound of it saved
            store.head()  # which follows a file that has been replaced
        if self.uid and store.uid != self.uid:
            client.close()
            raise LedgerTrouble(f"{store.database.name} now holds another campaign.", "Open that by its own link.")
        return client


class Threads:
    """Clients in this process, each used by one job at a time."""

    def __init__(self, settings: ClientSettings, count: int) -> None:
        self._settings, self._limiter = settings, CapacityLimiter(count)
        self._clients: SimpleQueue[Client] = SimpleQueue()
        for _ in range(count):
            self._clients.put(settings.client())

    async def run(self, job: Callable[[Client], T]) -> T:
        return await to_thread.run_sync(self._with_a_client, job, limiter=self._limiter)

    def _with_a_client(self, job: Callable[[Client], T]) -> T:
        client = self._clients.get()
        try:
            return job(self._settings.checked(client))
        finally:
            self._clients.put(client)


class Processes:
    """Clients in other processes. A thread that worked out odds would hold the interpreter, and slow every write."""

    def __init__(self, settings: ClientSettings, count: int) -> None:
        self._settings, self._limiter = settings, CapacityLimiter(count)

    async def run(self, job: Callable[[Client], T]) -> T:
        if self._limiter.statistics().tasks_waiting >= MOST_WAITING:
            raise TooFast("Many pages are being worked out.", "Try again in a moment.")
        done = await to_process.run_sync(_in_a_worker, self._settings, job, cancellable=True, limiter=self._limiter)
        if isinstance(done, _Refused):
            raise Refusal(done.cause, done.advice, next=done.next)
        return done


class _Refused(NamedTuple):
    """A refusal on its way back from a worker, since the exception cannot be pickled."""

    cause: str
    advice: str
    next: str


def _in_a_worker(settings: ClientSettings, job: Callable[[Client], T]) -> T | _Refused:
    try:
        return job(settings.checked(_workers_client(settings)))
    except Refusal as refusal:
        return _Refused(refusal.cause, refusal.advice, refusal.next)


@cache
def _workers_client(settings: ClientSettings) -> Client:
    with suppress(AttributeError, OSError):  # Windows has no such call
        os.nice(10)
    return settings.client()
