"""An entry: one command, the events that it caused, and its link in the hash chain."""

import json
from hashlib import sha256
from typing import NamedTuple

GENESIS = bytes(32)
"""The hash that entry 1 follows."""


def verb_of(tag: str) -> str:
    """The verb as it is typed, given a command's tag: `hit`, for `forest.hit`."""
    return tag.rpartition(".")[2]


REACT = "react"
"""The verb of an insert that is told as play: a reaction, which goes just before the blow that it answers."""
INSERTING = ("insert", REACT)


class Entry(NamedTuple):
    """One row of a campaign. `command` and `events` are JSON text, kept exactly as it was hashed.

    The fields have the names of the ledger's columns, which exports and merges store too.
    """

    number: int
    """From 1, with no gaps. It alone gives the order."""
    format: int
    """The version of the stored format. See `formats.py`."""
    corrects: bool
    """True for a correction. Its events give places new versions, and are not folded where the entry stands."""
    events: str
    verb: str
    """The command's tag, such as `forest.hit`."""
    command: str
    rules: int
    """The version of the rules that decided it."""
    at: str
    """When it was written, in UTC, as `2027-01-01T19:30:00Z`."""
    author: str
    why: str
    key: str
    """What makes a repeat recognisable: an imported roll's id, or a bot's request key."""
    hash: bytes = b""

    def digest(self, campaign: str, previous: bytes) -> bytes:
        """The hash that this entry has when it follows `previous` in the campaign with this id."""
        header = [self.format, campaign, self.number, self.at, self.author, self.why, self.key]
        header += [self.corrects, self.verb, self.rules]
        text = "\n".join([previous.hex(), json.dumps(header), self.command, self.events])
        return sha256(text.encode()).digest()
