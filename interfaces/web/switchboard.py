"""Several campaigns on one port. A request's key chooses its campaign, so a link is the same however it is served."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from wyrdlog.app import shelf
from wyrdlog.app.access.keys import Keyring
from wyrdlog.app.shelf import Shelved
from wyrdlog.interfaces.web.access import key_of


class Served(NamedTuple):
    keyring: Keyring
    application: ASGIApp


class Switchboard:
    """A campaign in the folder is not opened until a request comes with one of its keys."""

    def __init__(self, folder: Path, always: list[Served], serve: Callable[[Shelved], ASGIApp]) -> None:
        self._folder, self._serve = folder, serve
        self._always = always
        """What is served whatever the folder holds. The first answers any request whose key is no one's."""
        self._opened: dict[tuple[Path, str], ASGIApp] = {}
        self._by_key: dict[str, tuple[Path | None, ASGIApp]] = {}
        """Only a short cut: each application checks the key again."""
        self._searches = CapacityLimiter(1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        key = key_of(Request(scope)) if scope["type"] == "http" else ""
        application = key and await self._application_for(key)
        await (application or self._always[0].application)(scope, receive, send)

    async def _application_for(self, key: str) -> ASGIApp | None:
        path, application = self._by_key.get(key, (None, None))
        if application and (path is None or path.exists()):
            return application
        if own := next((served for served in self._always if served.keyring.holder_of(key)), None):
            self._by_key[key] = None, own.application
        elif found := await to_thread.run_sync(self._search, key, limiter=self._searches):
            if (found.path, found.uid) not in self._opened:
                self._opened[found.path, found.uid] = self._serve(found)
            self._by_key[key] = found.path, self._opened[found.path, found.uid]
        return self._by_key.get(key, (None, None))[1]

    def _search(self, key: str) -> Shelved | None:
        sound = (one for one in shelf.campaigns_in(self._folder) if not one.trouble)
        return next((one for one in sound if Keyring.of_a_listed(one.uid).holder_of(key)), None)
