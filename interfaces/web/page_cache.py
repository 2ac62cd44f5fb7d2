"""A cache of rendered web pages: each is made once for each head, however many have it open."""

from asyncio import Task, create_task, current_task, shield
from collections.abc import Awaitable, Callable, Hashable

from wyrdlog.app.client import Client
from wyrdlog.interfaces.web.showing import Shown
from wyrdlog.interfaces.web.workers import Threads

PAGES_REMEMBERED = 128


Stamp = Callable[[Client], Hashable]
"""Reads whatever a page shows beside the ledger's entries."""


class PageCache:
    """Open pages ask again twice a second. Until something is written, that costs one small query."""

    def __init__(self, threads: Threads) -> None:
        self._threads = threads
        self._kept: dict[Hashable, tuple[Hashable, Task[Shown]]] = {}

    async def _now(self, stamp: Stamp | None) -> Hashable:
        return await self._threads.run(lambda client: (client.campaign.store.head(), stamp and stamp(client)))

    async def get(self, name: Hashable, make: Callable[[], Awaitable[Shown]], stamp: Stamp | None = None) -> Shown:
        """A web page, from the cache or by `make`. Whoever asks while it is being made waits for that result."""
        now = await self._now(stamp)
        kept = self._kept.pop(name, None)
        if kept is None or kept[0] != now:
            kept = now, create_task(self._make(name, make, stamp, now))
        self._kept[name] = kept
        if len(self._kept) > PAGES_REMEMBERED:
            del self._kept[next(iter(self._kept))]
        return await shield(kept[1])

    async def _make(
        self, name: Hashable, make: Callable[[], Awaitable[Shown]], stamp: Stamp | None, then: Hashable
    ) -> Shown:
        is_sound = False
        try:
            shown = await make()
            is_sound = await self._now(stamp) == then  # else it shows a later head, and a restore may bring this back
            return shown
        finally:
            if not is_sound and (kept := self._kept.get(name)) and kept[1] is current_task():
                del self._kept[name]
