"""Request keys: a line that is sent twice under one key is played once.

The key is stored in the entry itself, so a retry is safe across restarts and from any program.
"""

from collections.abc import Callable
from hashlib import sha256

from wyrdlog.app.client import Client
from wyrdlog.app.reply import Reply
from wyrdlog.refusal import Refusal

DIGEST_LENGTH = 32


class Conflict(Refusal):
    """The ledger is no longer as it was when the request was made."""


def once(client: Client, key: str, line: str, play: Callable[[], Reply], repeat: Callable[[int], Reply]) -> Reply:
    """Play a line in one transaction. If its key has been used, `repeat` is given that entry's number instead."""
    stored_key = _prefix(key) + _digest(line) if key else ""
    with client.all_or_nothing():
        for found, number in client.campaign.store.keyed_under(_prefix(key)) if key else ():
            if found != stored_key:
                raise Conflict(f"That request key was used for another line, in entry {number}.", "Use a new key.")
            return repeat(number)
        client.request_key = stored_key
        try:
            return play()
        finally:
            client.request_key = ""


def entry_under(client: Client, key: str) -> int | None:
    """The number of the entry that was written under a key, if any was."""
    return next((number for _, number in client.campaign.store.keyed_under(_prefix(key))), None)


def _prefix(key: str) -> str:
    return f"request{_digest(key)}"


def _digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:DIGEST_LENGTH]
