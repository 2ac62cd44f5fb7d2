"""A campaign's keys, kept in the GM's configuration folder so that links work week after week.

Each key is a file of its own, read at every request. So a replaced key is dead at once in a running server,
and making one key can never put back another.
"""

import os
import secrets
from contextlib import suppress
from hmac import compare_digest
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from msgspec import DecodeError, json

from wyrdlog.app.access.private_folder import PrivateFolder, digest_of
from wyrdlog.app.access.reach import FIRST_PORT
from wyrdlog.app.access.seats import Seat, as_it_is_now
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal

SHORTEST_KEY = 20


GM = Seat("gm", "GM")
PROJECTOR = Seat("players", "Players")


class Keyring:
    def __init__(self, campaign: str, takes_the_given_key: bool = True) -> None:
        self.folder = PrivateFolder(campaign)
        self.given_gm_key = _given_gm_key() if takes_the_given_key else ""
        self._last_seen_in: dict[str, str] = {}

    @classmethod
    def of_a_listed(cls, campaign: str) -> Self:
        """The keys of one campaign among several. There the key chooses the campaign, which WYRDLOG_GM_KEY cannot."""
        return cls(campaign, takes_the_given_key=False)

    @classmethod
    def of_a_list(cls, folder: Path) -> Self:
        return cls.of_a_listed(f"list {folder.resolve()}")

    def key(self, holder: Seat) -> str:
        """A holder's key, which is made when it is first asked for."""
        if holder == GM and self.given_gm_key:
            return self.given_gm_key
        found = self._read(_file_of(holder))
        return found[1] if found else self.replace(holder)

    def replace(self, holder: Seat) -> str:
        key = secrets.token_urlsafe(16)
        self.folder.write(_file_of(holder), json.encode((holder, key)))
        return key

    def replace_links_to(self, holder: Seat, state: State) -> None:
        """Replace a holder's key, and any older one that leads to the same seat."""
        for old in {holder, *(old for old in self.holders() if as_it_is_now(old, state).id == holder.id)}:
            self.replace(old)

    def holders(self) -> dict[Seat, str]:
        kept = dict(filter(None, (self._read(path.name) for path in self.folder.path.glob("*.key"))))
        return kept | {GM: self.given_gm_key} if self.given_gm_key else kept

    def holder_of(self, key: str) -> Seat | None:
        """Whose key this is. A key that has been seen before is checked against its own file alone."""
        digest = digest_of(key)
        if (name := self._last_seen_in.get(digest)) and (found := self._read(name)) and found[1] == key:
            return found[0]
        holder = next((who for who, own in self.holders().items() if compare_digest(own.encode(), key.encode())), None)
        if holder and not (holder == GM and self.given_gm_key):
            self._last_seen_in[digest] = _file_of(holder)
        return holder

    def link(self, holder: Seat, home: str) -> str:
        return f"{home}{'' if holder in (GM, PROJECTOR) else 'seat'}?key={self.key(holder)}"

    def home(self) -> str:
        """The address at which the campaign was last served."""
        return self.folder.read("home").decode()

    def port(self) -> int:
        return urlsplit(self.home()).port or FIRST_PORT

    def keep_home(self, home: str) -> None:
        self.folder.write("home", home.encode())

    def _read(self, name: str) -> tuple[Seat, str] | None:
        with suppress(DecodeError):
            return json.decode(self.folder.read(name), type=tuple[Seat, str])
        return None


def _file_of(holder: Seat) -> str:
    return f"{digest_of(holder.id)}.key"


def _given_gm_key() -> str:
    key = os.environ.get("WYRDLOG_GM_KEY", "")
    if key and (len(key) < SHORTEST_KEY or not key.isascii() or not key.replace("-", "").replace("_", "").isalnum()):
        raise Refusal(f"WYRDLOG_GM_KEY must be {SHORTEST_KEY} or more letters and digits.", "Lengthen it, or unset it.")
    return key
