"""A column for the holds of cached versions, and a table for the dice that await an answer."""

import zlib
from contextlib import suppress

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

GRANTS_ON_SNAPSHOTS = """
    SELECT privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
    FROM pg_class, aclexplode(relacl) WHERE oid = 'snapshots'::regclass
"""


def upgrade() -> None:
    op.add_column("versions", sa.Column("holds", sa.Text, nullable=False, server_default=""))
    held = sa.text("holds <> ''")
    op.create_index("versions_with_holds", "versions", ["campaign", "entry"], sqlite_where=held, postgresql_where=held)
    pending_dice = op.create_table(
        "pending_dice",
        sa.Column("campaign", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("hands", sa.Text, nullable=False),
    )
    op.bulk_insert(pending_dice, [{"campaign": id, "hands": hands} for id, hands in dice_in_snapshots().items()])
    if op.get_bind().dialect.name == "postgresql":
        share_with_other_roles()


def dice_in_snapshots() -> dict[int, str]:
    """Each campaign's waiting dice, from the cache where schema 0001 kept them."""
    found = {}
    query = sa.text("SELECT campaign, body FROM snapshots WHERE projection LIKE 'dice in hand %'")
    for campaign, body in op.get_bind().execute(query).all():
        with suppress(zlib.error, ValueError, TypeError):
            found[campaign] = zlib.decompress(body).partition(b"\n")[2].decode()
    return found


def share_with_other_roles() -> None:
    """Every GM who could play before the upgrade can play after it."""
    connection = op.get_bind()
    for privilege, role in connection.execute(sa.text(GRANTS_ON_SNAPSHOTS)).all():
        connection.exec_driver_sql(f"GRANT {privilege} ON pending_dice TO {role}".replace("%", "%%"))
