"""Reaching into a ledger behind the product's back."""


def sql(gm, statement):
    return gm.client.campaign.store.database.connection.exec_driver_sql(statement)


def tamper(gm, *statements):
    """With the append-only guards off."""
    if "://" in gm.address:
        sql(gm, "ALTER TABLE entries DISABLE TRIGGER USER")
    else:
        for action in ("update", "delete", "insert"):
            sql(gm, f"DROP TRIGGER IF EXISTS entries_guard_{action}")
    for statement in statements:
        sql(gm, statement)
    gm.client.close()
