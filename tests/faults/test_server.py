"""PostgreSQL: a lost connection, a missing driver, a pooler, a collation, an upgrade, and many campaigns."""

import json
import subprocess
import sys

import pytest
from sqlalchemy import event

from tests import postgres
from tests.conftest import need
from tests.gm import WYRDLOG, clean_environment
from tests.store.tampering import sql
from tests.web.conftest import Site
from wyrdlog.app.access.request_keys import Conflict
from wyrdlog.interfaces.web import commands
from wyrdlog.ledger import backends
from wyrdlog.refusal import Refusal

PARTY = "init Test --game freeform\nadd Ann hp=30"


@pytest.fixture
def gm(seat, postgres_server):
    gm = seat(postgres_server.new_database())
    gm.play(PARTY)
    return gm


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_after_a_restart_the_next_line_simply_works_in_the_shell_and_on_the_page(gm, postgres_server, mode):
    command = [*WYRDLOG, "--ledger", gm.address, "play", "--json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, env=clean_environment()) as shell:

        def answer(line):
            print(line, file=shell.stdin, flush=True)
            return json.loads(shell.stdout.readline())

        def restart():
            postgres_server.stop(mode)
            postgres_server.start()

        site = Site(gm.address)
        try:
            assert (answer("hit Ann 1")["entry"], site.command("hit Ann 1")[1]["entry"]) == (3, 4)
            restart()
            assert (answer("hit Ann 1")["entry"], site.command("hit Ann 1")[1]["entry"]) == (5, 6)
            restart()
            assert (answer("show Ann")["hp"], site.request("/", site.keys["gm"])[0]) == (26, 200)
            postgres_server.stop(mode)
            try:
                for refusal in (answer("hit Ann 1"), answer("show"), site.command("hit Ann 1")[1]):
                    assert "no connection" in refusal["error"] and "Nothing was written" in refusal["hint"]
            finally:
                postgres_server.start()
            assert (answer("hit Ann 1")["entry"], site.command("hit Ann 1")[1]["entry"]) == (7, 8)
        finally:
            site.stop()


def cut_off(gm, server, statement, once_it_has_run=False):
    """Have the server drop this GM's connection when it comes to a statement."""
    process = sql(gm, "SELECT pg_backend_pid()").scalar()

    @event.listens_for(gm.client.campaign.store.database.connection, "before_cursor_execute")
    def drop(connection, cursor, text, *_):
        if text.startswith(statement):
            if once_it_has_run:
                cursor.execute(text)
            server.sql(f"SELECT pg_terminate_backend({process}, 10000)")


def test_a_write_cut_off_before_its_commit_is_not_there_and_says_so(gm, postgres_server):
    cut_off(gm, postgres_server, "INSERT INTO entries")
    assert "Nothing was written" in gm.refused("hit Ann 5")
    assert gm.entry("hit Ann 1") == 3
    gm.has("Ann", hp=29)


@pytest.mark.parametrize("arrived", [False, True])
def test_a_commit_in_doubt_is_never_tried_again(gm, postgres_server, arrived):
    cut_off(gm, postgres_server, "COMMIT", once_it_has_run=arrived)
    with pytest.raises(Refusal, match="may or may not") as refusal:
        gm.play("hit Ann 5")
    assert "wyrdlog log" in refusal.value.hint
    assert gm.entry("hit Ann 1") == 3 + arrived
    gm.has("Ann", hp=29 - 5 * arrived)


def test_a_write_to_one_campaign_holds_up_no_other(gm, seat, monkeypatch, short_pages):
    monkeypatch.setattr(backends, "LOCK_WAIT_SECONDS", 0.2)
    with gm.client.all_or_nothing():
        gm.play("hit Ann 1\nhit Ann 2\nundo 3")
        for title in ("North", "South"):
            other = seat(gm.address, title=title)
            other.play(PARTY.replace("Test", title) + "\nhit Ann 1\nhit Ann 7\nundo 3\nstats\nrebuild")
            other.has("Ann", hp=23)
        assert "is locked" in seat(gm.address, title="Test").refused("hit Ann 1")
    gm.has("Ann", hp=28)


def test_a_read_only_database_can_be_read_with_stale_caches(gm, seat, postgres_server):
    sql(gm, "DELETE FROM snapshots")
    postgres_server.sql(
        f"ALTER DATABASE {postgres_server.database_in(gm.address)} SET default_transaction_read_only = on"
    )
    reader = seat(gm.address)
    reader.has("Ann", hp=30)
    assert "read-only" in reader.refused("hit Ann 1")


def test_without_the_driver_its_install_line_is_given(seat, monkeypatch, tmp_path):
    for module in ("psycopg", "psycopg.pq"):
        monkeypatch.setitem(sys.modules, module, None)
    for line in ("show", "init Test"):
        with pytest.raises(Refusal, match="psycopg") as refusal:
            seat(f"postgresql://gm@/ledger?host={tmp_path}").play(line)
        assert "psycopg[binary]" in refusal.value.hint


@pytest.fixture
def pooled(gm, postgres_server):
    need(postgres.pgbouncer(), "PgBouncer")
    with postgres_server.pooled(gm.address) as address:
        yield address


def test_gms_can_share_the_sessions_of_a_pooler(pooled, seat, short_pages, tmp_path):
    first, second = seat(pooled), seat(pooled)
    for _ in range(8):
        first.play("hit Ann 2")
        second.play("heal Ann 1\nlog Ann")
    first.play(f"undo 3\nrebuild\nbackup {tmp_path / 'copy.bak'}")
    second.has("Ann", hp=23)
    assert second.play("verify")["ok"]


def test_behind_a_pooler_a_write_has_its_lock_timeout_and_leaves_it_to_no_one_else(pooled, seat, gm, monkeypatch):
    monkeypatch.setattr(backends, "LOCK_WAIT_SECONDS", 0.05)
    other = seat(pooled)
    other.play("hit Ann 1")
    assert sql(other, "SHOW lock_timeout").scalar() == "0"
    with gm.client.campaign.writing():
        assert "is locked" in other.refused("hit Ann 1")


def test_a_read_does_not_wait_for_ever_on_a_locked_table(gm, seat, monkeypatch):
    monkeypatch.setattr(backends, "LOCK_WAIT_SECONDS", 0.05)
    with gm.client.campaign.writing(), pytest.raises(Refusal, match="is locked"):
        sql(gm, "LOCK TABLE entries")
        seat(gm.address).play("show")


@pytest.mark.parametrize("locale", ["da", "en-u-kn"])
def test_a_request_sent_twice_is_recorded_once_under_any_collation(seat, postgres_server, locale):
    gm = seat(postgres_server.new_database("template0", f"LOCALE_PROVIDER icu ICU_LOCALE '{locale}'"))
    gm.play(PARTY)
    for day in range(180, 210):
        order = commands.SentLine(line=f"note day {day}", request_key=f"bot-{day}")
        assert commands.obey(gm.client, order)["entry"] == commands.obey(gm.client, order)["entry"]
    with pytest.raises(Conflict, match="request key"):
        commands.obey(gm.client, commands.SentLine(line="note another", request_key="bot-195"))


def test_an_upgrade_first_exports_every_campaign(gm, seat, tmp_path, monkeypatch, next_release):
    heads = [gm.play("hit Ann 1")["head"], seat(gm.address, title="North").play("init North")["head"]]
    next_release("op.execute('CREATE TABLE omens (text TEXT)')")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wyrdlog-2.partial").mkdir()
    with pytest.raises(Refusal, match="a copy cannot first be kept"):
        seat(gm.address, title="Test").play("show")
    assert sql(gm, "SELECT version_num FROM alembic_version").scalar() != "next"

    (tmp_path / "wyrdlog-2.partial").rmdir()
    seat(gm.address, title="Test").has("Ann", hp=29)
    for row, head in enumerate(heads, 1):
        export = max(tmp_path.glob(f"wyrdlog-{row}.*.jsonl"))
        assert seat(tmp_path / f"{row}.wyrd").play(f"import {export}")["head"] == head
