"""What marks a cache as this program's: a digest of its source and its games'. No one has to remember to raise it."""

import os
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path

from wyrdlog.games import registry

PACKAGE = Path(__file__).parents[2]
LAYERS = ("ledger", "projections", "rules", "app", "wording.py")


@cache
def fingerprint() -> str:
    sources = map(registry.source_of, registry.installed())
    roots = [*(PACKAGE / layer for layer in LAYERS), *(at.parent if at.stem == "__init__" else at for at in sources)]
    digest = sha256()
    for root in dict.fromkeys(roots):
        for file in _sources_in(root):
            with open(file, "rb", buffering=0) as source:  # noqa: PTH123 - making a Path costs more than the read
                digest.update(source.read().replace(b"\r", b""))  # a Windows checkout is the same program
    return digest.hexdigest()[:12]


def _sources_in(root: Path) -> Iterator[str]:
    if root.is_file():
        yield str(root)
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        yield from (f"{folder}/{name}" for name in sorted(names) if name.endswith((".py", ".toml")))
