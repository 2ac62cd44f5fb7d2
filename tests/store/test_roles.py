"""A second GM's role on a real PostgreSQL server."""

import re

import pytest

from tests.gm import ROOT
from wyrdlog.refusal import Refusal


@pytest.fixture
def roles(postgres_server, seat):
    """Ann's table, and a function that runs SQL as the ledger's owner."""
    url = postgres_server.new_database()
    owner = seat(url)
    owner.play("init Road\nadd Mira corpus=14 anima=10 spiritus=10")
    postgres_server.sql("CREATE ROLE ann LOGIN PASSWORD 'open'")
    as_owner = owner.client.campaign.store.database.connection.exec_driver_sql
    ann = seat(url.replace("gm@", "ann:open@"))
    yield ann, as_owner
    ann.client.close()
    as_owner("DROP OWNED BY ann; DROP ROLE ann")


def test_a_role_with_no_grants_is_told_which_it_needs_and_they_are_enough(roles, short_pages, tmp_path):
    ann, as_owner = roles
    with pytest.raises(Refusal, match=r"lacks a privilege.*permission denied") as refusal:
        ann.play("show")
    grant = re.search("GRANT.*;", refusal.value.hint)[0]
    documented = re.search("```sql\n(.*?)```", (ROOT / "docs/reliability.md").read_text(), re.DOTALL)[1]
    assert grant == documented.strip()
    as_owner(grant)
    ann.play("hit Mira 1\n" * 5 + f"undo 3\nrebuild\nverify\nbackup {tmp_path / 'copy.wyrd'}")
    ann.has("Mira", vitality=10)
    assert ann.play("init Another")["entry"] == 1


def test_a_role_that_may_only_select_reads_and_is_refused_a_write(roles):
    ann, as_owner = roles
    as_owner("DELETE FROM snapshots; GRANT SELECT ON ALL TABLES IN SCHEMA public TO ann")
    ann.has("Mira", vitality=14)
    ann.play("log\nstats")
    assert "GRANT SELECT, INSERT" in ann.refused("hit Mira 1")
