"""Snapshots: what a projection had added up to at the end of a page. A disposable cache.

Each records the latest entry that it depends on, its `head`, and serves any view of the ledger
from that head on. A correction drops, in its own transaction, all that it would make stale.
"""

import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from msgspec import json
from sqlalchemy import Column, Integer, LargeBinary, Table, Text, bindparam, delete, insert, select

from wyrdlog.ledger.schema import metadata
from wyrdlog.ledger.store import Store
from wyrdlog.projections.caches.fingerprint import fingerprint
from wyrdlog.refusal import Refusal

T = TypeVar("T")

snapshots = Table(
    "snapshots",
    metadata,
    Column("campaign", Integer),
    Column("projection", Text),
    Column("page", Integer),
    Column("head", Integer),
    Column("body", LargeBinary),
)

_OURS = snapshots.c.campaign == bindparam("campaign")
_OF_PROJECTION = snapshots.c.projection == bindparam("projection")
_LATEST_PAGE = (
    select(snapshots.c.page)
    .where(_OURS, _OF_PROJECTION, snapshots.c.page <= bindparam("page"))
    .order_by(snapshots.c.page.desc())
    .limit(1)
)
_LATEST = _LATEST_PAGE.add_columns(snapshots.c.head, snapshots.c.body).where(snapshots.c.head <= bindparam("head"))
_BETWEEN = select(snapshots.c.page, snapshots.c.body).where(
    _OURS,
    _OF_PROJECTION,
    snapshots.c.page.between(bindparam("first"), bindparam("last")),
    snapshots.c.head <= bindparam("head"),
)
_ANY = select(snapshots.c.projection).where(_OURS).limit(1)
_REPLACED = delete(snapshots).where(_OURS, _OF_PROJECTION, snapshots.c.page == bindparam("page"))
_DROP = delete(snapshots).where(_OURS, snapshots.c.page >= bindparam("page"))
_ADD = insert(snapshots)


class Snapshot(NamedTuple, Generic[T]):
    page: int
    head: int
    value: T


class SnapshotStore(Generic[T]):
    """One projection's snapshots. Those that any other version of the program wrote are ignored."""

    def __init__(self, name: str, dump: Callable[[T], bytes], load: Callable[[bytes], T]) -> None:
        self.projection, self.dump, self.load = name, dump, load

    @property
    def name(self) -> str:
        return f"{self.projection} {fingerprint()}"

    def latest(self, store: Store, page: int, head: int) -> Snapshot[T] | None:
        """The last readable one, up to `page`, that serves a view of the ledger at `head`."""
        while row := store.run(_LATEST, projection=self.name, page=page, head=head).first():
            value = self._unpack(row.page, row.body)
            if value is not None:
                return Snapshot(row.page, row.head, value)
            page = row.page - 1
        return None

    def between(self, store: Store, first: int, last: int, head: int) -> dict[int, T]:
        """The readable ones in a range of pages."""
        rows = store.run(_BETWEEN, projection=self.name, first=first, last=last, head=head).all()
        return {row.page: value for row in rows if (value := self._unpack(row.page, row.body)) is not None}

    def latest_page(self, store: Store, page: int) -> int:
        return store.run(_LATEST_PAGE, projection=self.name, page=page).scalar() or 0

    def _unpack(self, page: int, body: bytes) -> T | None:
        try:
            label, _, value = zlib.decompress(body).partition(b"\n")  # zlib checks its own checksum
            return self.load(value) if int(label) == page else None
        except (zlib.error, ValueError, TypeError):
            return None

    def pack(self, snapshot: Snapshot[T]) -> dict[str, object]:
        body = zlib.compress(b"%d\n%b" % (snapshot.page, self.dump(snapshot.value)), level=1)
        return {"projection": self.name, "page": snapshot.page, "head": snapshot.head, "body": body}

    def drop_from(self, store: Store, page: int) -> None:
        store.run(_DROP.where(_OF_PROJECTION), page=page, projection=self.name)


def as_json(name: str, kind: type[T]) -> SnapshotStore[T]:
    return SnapshotStore(name, json.encode, partial(json.decode, type=kind))


def add(store: Store, packed: Sequence[dict[str, object]]) -> None:
    store.run_many(_ADD, packed)


def are_another_releases(store: Store) -> bool:
    """Such caches are out of date, which is no sign of damage."""
    name = store.run(_ANY).scalar()
    return isinstance(name, str) and not name.endswith(fingerprint())


def drop_from(store: Store, page: int) -> None:
    store.run(_DROP, page=page)


def keep(store: Store, head: int, packed: Sequence[dict[str, object]]) -> None:
    """Save what a reader worked out at `head`, unless it is stale by now or the ledger cannot be written."""
    if packed:
        with suppress(Refusal), store.database.writing(store.row):
            if not store.corrections(store.head().number, head + 1):
                store.run_many(_REPLACED, [{key: row[key] for key in ("projection", "page")} for row in packed])
                add(store, packed)
