"""The `snapshots` table. A snapshot is a cached value as it was at the end of a page.

Each records the latest entry that it depends on, its `head`, and serves any history from that head on. A correction
drops, in its own transaction, every snapshot from the first page that it changes.
"""

import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from msgspec import convert, json
from sqlalchemy import bindparam, delete, insert, select

from wyrdlog.ledger.schema import snapshots
from wyrdlog.ledger.store import Store
from wyrdlog.projections.caches.fingerprint import can_coexist, fingerprint
from wyrdlog.projections.character import Character, sheet_type
from wyrdlog.projections.fight import Fight
from wyrdlog.projections.roster import Roster
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal

T = TypeVar("T")

_OURS = snapshots.c.campaign == bindparam("campaign")
_OF_PROJECTION = snapshots.c.projection == bindparam("projection")
_SERVES_HEAD = snapshots.c.head <= bindparam("head")
_LATEST_PAGE = (
    select(snapshots.c.page)
    .where(_OURS, _OF_PROJECTION, snapshots.c.page <= bindparam("page"))
    .order_by(snapshots.c.page.desc())
    .limit(1)
)
_LATEST = _LATEST_PAGE.add_columns(snapshots.c.head, snapshots.c.body).where(_SERVES_HEAD)
_BETWEEN = select(snapshots.c.page, snapshots.c.body).where(
    _OURS, _OF_PROJECTION, _SERVES_HEAD, snapshots.c.page.between(bindparam("first"), bindparam("last"))
)
_DROP_FROM = delete(snapshots).where(_OURS, snapshots.c.page >= bindparam("page"))
_DROP_ONE = delete(snapshots).where(_OURS, _OF_PROJECTION, snapshots.c.page == bindparam("page"))


class Snapshot(NamedTuple, Generic[T]):
    page: int
    head: int
    value: T


class SnapshotStore(Generic[T]):
    """The snapshots of one value, such as the state. It sees only those that have this install's fingerprint."""

    def __init__(self, name: str, dump: Callable[[T], bytes], load: Callable[[bytes], T]) -> None:
        self.name, self.dump, self.load = name, dump, load

    @property
    def projection(self) -> str:
        """The key of its rows."""
        return f"{self.name} {fingerprint()}"

    def latest(self, store: Store, page: int, head: int) -> Snapshot[T] | None:
        """The last readable snapshot, up to `page`, that serves the history at `head`."""
        while row := store.run(_LATEST, projection=self.projection, page=page, head=head).first():
            if (value := self._unpack(row.page, row.body)) is not None:
                return Snapshot(row.page, row.head, value)
            page = row.page - 1
        return None

    def between(self, store: Store, first: int, last: int, head: int) -> dict[int, T]:
        """The readable values in a range of pages, by page."""
        rows = store.run(_BETWEEN, projection=self.projection, first=first, last=last, head=head).all()
        return {row.page: value for row in rows if (value := self._unpack(row.page, row.body)) is not None}

    def latest_page(self, store: Store, page: int) -> int:
        """The last page, up to this one, that has a snapshot; or 0."""
        return store.run(_LATEST_PAGE, projection=self.projection, page=page).scalar() or 0

    def is_outdated(self, store: Store) -> bool:
        """Whether the furthest snapshot is another install's alone. Ours then lag, which is no sign of damage."""
        named = select(snapshots.c.projection).where(_OURS, snapshots.c.projection.startswith(f"{self.name} "))
        furthest_first = named.order_by(snapshots.c.page.desc(), snapshots.c.projection != self.projection)
        return store.run(furthest_first.limit(1)).scalar() not in (None, self.projection)

    def pack(self, snapshot: Snapshot[T]) -> dict[str, object]:
        """A snapshot as a row, for `add` or `keep`. The body repeats its page, so that a misplaced one is noticed."""
        body = zlib.compress(b"%d\n%b" % (snapshot.page, self.dump(snapshot.value)), level=1)
        return {"projection": self.projection, "page": snapshot.page, "head": snapshot.head, "body": body}

    def _unpack(self, page: int, body: bytes) -> T | None:
        try:
            label, _, value = zlib.decompress(body).partition(b"\n")  # zlib checks its own checksum
            return self.load(value) if int(label) == page else None
        except (zlib.error, ValueError, TypeError):
            return None


def add(store: Store, rows: Sequence[dict[str, object]]) -> None:
    """Save packed snapshots, in place of any that they repeat. Call it inside a write."""
    store.run_many(_DROP_ONE, [{key: row[key] for key in ("projection", "page")} for row in rows])
    store.run_many(insert(snapshots), rows)


def keep(store: Store, head: int, rows: Sequence[dict[str, object]]) -> None:
    """Save what a query worked out at `head`, unless a correction has come since or the ledger cannot be written."""
    if rows:
        with suppress(Refusal), store.database.writing(store.row):
            if not store.corrections(store.head().number, head + 1):
                add(store, rows)


def drop_from(store: Store, page: int) -> None:
    """Drop every install's snapshots from a page on."""
    store.run(_DROP_FROM, page=page)


def drop_all_but_coexisting(store: Store) -> None:
    """Drop every snapshot, but for those of installs that differ from this one only in their games."""
    names = store.run(select(snapshots.c.projection).where(_OURS).distinct()).scalars().all()
    spared = [name for name in names if can_coexist(fingerprint(), str(name).rpartition(" ")[2])]
    store.run(delete(snapshots).where(_OURS, snapshots.c.projection.not_in(spared)))


def _dump_state(state: State) -> bytes:
    """One line of JSON for the table, and then one for each sheet, whose type depends on its game."""
    characters = state.characters.values()
    table = vars(state) | {"characters": [who.game for who in characters]}
    return b"\n".join(map(json.encode, [table, *characters]))


def _load_state(text: bytes) -> State:
    first, *sheets = text.split(b"\n")
    table = json.decode(first, type=dict)
    games = zip(table.pop("characters", ()), sheets, strict=True)
    roster = Roster(_load_sheet(sheet, game) for game, sheet in games)
    table["fight"] = convert(table.get("fight"), Fight | None)
    return State(**table, characters=roster)


@lru_cache(maxsize=4096)
def _load_sheet(text: bytes, game: str) -> Character:
    """Most sheets are the same on every page, so a reader of many pages shares one copy of each."""
    return json.decode(text, type=sheet_type(game))


STATES = SnapshotStore("state", _dump_state, _load_state)
"""Every full page has a snapshot of the state, so a command folds only the entries after the last."""
