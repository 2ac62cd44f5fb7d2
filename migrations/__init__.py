"""Alembic revisions: the only code that makes or changes the schema.

Opening a ledger compares its revision with this list, so that Alembic itself, which is slow
to import, is loaded only to create or upgrade one.
"""

REVISIONS = ("0001", "0002")
