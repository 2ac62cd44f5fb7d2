"""Whose request this is, by its key and its headers. A key travels in the link and never in a cookie, so that a
players' tab on the projector cannot borrow the rights of the GM's tab beside it."""

import socket
from collections import defaultdict, deque
from contextlib import suppress
from ipaddress import ip_address
from time import monotonic
from typing import NamedTuple

from starlette.requests import Request

from wyrdlog.app.access.keys import PROJECTOR, Keyring
from wyrdlog.app.access.permissions import Forbidden
from wyrdlog.app.access.reach import LOOPBACK, Reach
from wyrdlog.app.access.seats import Seat
from wyrdlog.interfaces.web.refusals import TooFast

REQUESTS_A_MINUTE = 60


class Access(NamedTuple):
    keyring: Keyring
    reach: Reach

    @property
    def is_shared(self) -> bool:
        """Whether the local network may connect. If not, anyone at this machine may see the players' page."""
        return self.reach.is_shared

    def holder(self, request: Request) -> Seat:
        """Whose key a request has. One that is neither the GM's nor a player's is refused."""
        if not (self.is_shared or is_on_this_machine(request)):  # it connected just as sharing was turned off
            raise Forbidden("This page is no longer shared.", "Ask the GM to share it again.")
        host = request.headers.get("host", "")
        if not self._is_ours(host):
            raise Forbidden("This page is not served under that host name.", "Ask the GM for your link.")
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            raise Forbidden("That request came from another site.", "Ask the GM for your link.")
        key = key_of(request)
        holder = self.keyring.holder_of(key) if key or self.is_shared else PROJECTOR
        if holder is None:
            raise Forbidden("That link is wrong, or has been replaced.", "Ask the GM for a new one.")
        return holder

    def _is_ours(self, host: str) -> bool:
        """Whether we answer to this host. Another site can point its own name at this machine, but not an address."""
        name = (host.partition("]")[0][1:] if host.startswith("[") else host.partition(":")[0]).lower()
        with suppress(ValueError):
            return ip_address(name).is_loopback or self.is_shared
        machine = socket.gethostname().lower()
        return name == "localhost" or (self.is_shared and name in (machine, f"{machine}.local"))


class RateLimit:
    """A rate limit, which keeps one seat from filling the ledger, or the writer's time."""

    def __init__(self) -> None:
        self._latest: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=REQUESTS_A_MINUTE))

    def count(self, seat: Seat) -> None:
        latest, now = self._latest[seat.id], monotonic()
        if len(latest) == REQUESTS_A_MINUTE and now - latest[0] < 60:
            raise TooFast(f"A seat may send {REQUESTS_A_MINUTE} requests a minute.", "Wait a moment, and try again.")
        latest.append(now)


def is_on_this_machine(request: Request) -> bool:
    """Whether a request came to the loopback address, which no other machine can send to."""
    address: str = (request.scope.get("server") or [""])[0]
    return address == LOOPBACK


def key_of(request: Request) -> str:
    bearer = request.headers.get("authorization", "").removeprefix("Bearer").strip()
    return bearer or request.query_params.get("key", "")
