"""The tables, as queries see them. The revisions in `migrations` create them, with their keys and indexes."""

from typing import Any

from sqlalchemy import Boolean, ColumnClause, Integer, LargeBinary, Text, column, table


def _integers(*names: str) -> list[ColumnClause[Any]]:
    return [column(name, Integer) for name in names]


def _texts(*names: str) -> list[ColumnClause[Any]]:
    return [column(name, Text) for name in names]


campaigns = table("campaigns", *_integers("id"), *_texts("uid", "title"))
entries = table(
    "entries",
    *_integers("campaign", "number", "format", "rules"),
    *_texts("events", "verb", "command", "at", "author", "why", "key"),
    column("corrects", Boolean),
    column("hash", LargeBinary),
)
pending_dice = table("pending_dice", *_integers("campaign"), *_texts("hands"))

# The caches
versions = table(
    "versions",
    *_integers("campaign", "place", "root", "entry", "origin", "ruled", "rules"),
    *_texts("path", "standing", "reason", "verb", "command", "events", "holds"),
)
topics = table("topics", *_integers("campaign", "page"), *_texts("topic"))
snapshots = table(
    "snapshots", *_integers("campaign", "page", "head"), *_texts("projection"), column("body", LargeBinary)
)
