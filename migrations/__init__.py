"""Alembic revisions: the only code that makes or changes the schema.

Opening a ledger compares its revision with this list, so that Alembic itself, which is slow
to import, is loaded only to create or upgrade one.
"""

from pathlib import Path

from sqlalchemy import Connection

SCRIPTS = Path(__file__).parent
REVISIONS = ("0001", "0002")


def upgrade(connection: Connection) -> None:
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    command.upgrade(settings, "head")
