"""What can be told of the ledgers at hand without opening a campaign, which `--help` has no time for."""

import re
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

ENTRIES_READ = 200
"""At each end."""

_GAME = r'"game":"([^"]+)"|"t":"([^".]+)\.'
_ENDS = """
    SELECT events FROM entries WHERE campaign = :id AND number <= :few UNION ALL
    SELECT events FROM (SELECT events FROM entries WHERE campaign = :id ORDER BY number DESC LIMIT :few)
"""
_LATEST = """
    SELECT number, hash, verb, command FROM entries WHERE campaign = (SELECT id FROM campaigns WHERE uid = :uid)
    AND typeof(number) = 'integer' AND number BETWEEN 1 AND :last ORDER BY number DESC LIMIT 1
"""


def ledgers_in(folder: Path) -> list[Path]:
    # macOS leaves a hidden ._twin beside each file on a memory stick.
    return sorted(path for path in folder.glob("*.wyrd") if not path.name.startswith("._") and path.is_file())


def ledgers_near(folder: Path) -> list[Path]:
    """Those in this folder, or in the nearest above it that has any."""
    return next(filter(None, map(ledgers_in, (folder, *folder.parents))), [])


def games_here(address: str | None, title: str | None) -> list[str]:
    """A hint, from a glance at the first and latest entries."""
    with suppress(OSError, ValueError, TypeError):
        paths = [Path(address)] if address else ledgers_near(Path.cwd())
        if paths and paths[0].is_file():
            return _games_in(paths[0], title or "")
    return []


def _games_in(path: Path, title: str) -> list[str]:
    campaigns = _glance(path, "SELECT id FROM campaigns WHERE title LIKE :title", title=f"{title}%")
    texts = [text for (id,) in campaigns for (text,) in _glance(path, _ENDS, id=id, few=ENTRIES_READ)]
    return list(dict.fromkeys(named or tagged for named, tagged in re.findall(_GAME, "".join(texts))))


def latest_entry(path: Path, uid: str, last: int = 2**62) -> tuple[int, bytes, str, str] | None:
    """The number, hash, verb and command of a campaign's latest entry in a file, up to entry `last`."""
    return next(iter(_glance(path, _LATEST, uid=uid, last=last)), None)


def _glance(path: Path, query: str, **values: object) -> list[Any]:
    """With no lock and no write. Any trouble only means no rows."""
    import sqlite3
    from urllib.parse import quote

    # `as_uri` would make a host of the server in \\server\share, and SQLite refuses any host.
    uri = f"file:{quote(bytes(path.resolve()), safe='')}?immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as file:
        return file.execute(query, values).fetchall()
    return []
