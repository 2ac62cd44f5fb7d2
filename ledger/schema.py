"""The tables that are not caches, as queries see them. The revisions in `migrations` create every table."""

from sqlalchemy import Boolean, Column, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()

campaigns = Table(
    "campaigns",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("uid", Text),
    Column("title", Text),
)

entries = Table(
    "entries",
    metadata,
    Column("campaign", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("format", Integer),
    Column("corrects", Boolean),
    Column("events", Text),
    Column("verb", Text),
    Column("command", Text),
    Column("rules", Integer),
    Column("at", Text),
    Column("author", Text),
    Column("why", Text),
    Column("key", Text),
    Column("hash", LargeBinary),
)

pending_dice = Table(
    "pending_dice",
    metadata,
    Column("campaign", Integer, primary_key=True, autoincrement=False),
    Column("hands", Text),
)
