"""The fingerprint marks a cache as this install's. It is a digest of source, so no one must remember to raise it."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path

from wyrdlog.games import registry

PACKAGE = Path(__file__).parents[2]
SOURCES = ("ledger", "projections", "rules", "games", "app", "formats", "gamekit.py", "refusal.py", "wording.py")
"""All of the package that can change a cached value. The search index holds the words that entries are told in."""
NOT_SOURCE = ("__pycache__", "book")
"""An entry stores all that it took from a game's book, so no cached value depends on one."""


@cache
def fingerprint() -> str:
    """Three digests, as `RELEASE/GAMES/SOURCE`: of wyrdlog, of the installed games' names, and of outside games."""
    modules = map(registry.source_of, registry.installed())
    outside = [file for file in modules if not file.is_relative_to(PACKAGE / "games")]
    release = _texts(PACKAGE / source for source in SOURCES)
    names = [" ".join(registry.installed()).encode()]
    games = _texts(file.parent if file.stem == "__init__" else file for file in outside)
    return "/".join(map(_digest, (release, names, games)))


def can_coexist(ours: str, theirs: str) -> bool:
    """Whether two fingerprints are of one release with different games installed.

    Two such installs may take turns at one ledger, so each leaves the other's snapshots alone. They share the
    other caches, which hold only what the stored entries say.
    """
    one, other = ours.split("/"), theirs.split("/")
    return one[0] == other[0] and one[1:2] != other[1:2]


def _digest(texts: Iterable[bytes]) -> str:
    digest = sha256()
    for text in texts:
        digest.update(text)
    return digest.hexdigest()[:12]


def _texts(roots: Iterable[Path]) -> Iterator[bytes]:
    """The text of each source file at or under these paths, in a fixed order."""
    for root in roots:
        files = [str(root)] if root.is_file() else []
        for folder, folders, names in os.walk(root):
            folders[:] = sorted(name for name in folders if name not in NOT_SOURCE)
            files += (f"{folder}/{name}" for name in sorted(names) if name.endswith((".py", ".toml")))
        for file in files:
            with open(file, "rb", buffering=0) as source:  # noqa: PTH123 - making a Path costs more than the read
                yield source.read().replace(b"\r", b"")  # a Windows checkout is the same program
