"""The tables that are not caches, as queries see them. The revisions in `migrations` create every table."""

from sqlalchemy import Boolean, Column, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()

campaigns = Table("campaigns", metadata, Column("id", Integer), Column("uid", Text), Column("title", Text))

entries = Table(
    "entries",
    metadata,
    *(Column(name, Integer) for name in ("campaign", "number", "format", "rules")),
    *(Column(name, Text) for name in ("events", "verb", "command", "at", "author", "why", "key")),
    Column("corrects", Boolean),
    Column("hash", LargeBinary),
)

pending_dice = Table("pending_dice", metadata, Column("campaign", Integer), Column("hands", Text))
