"""The contract that both stores keep."""

import json
import threading
from datetime import UTC, datetime

import pytest
from sqlalchemy import TableClause, inspect

from tests.gm import wyrdlog
from tests.store.tampering import sql
from wyrdlog import migrations
from wyrdlog.app.ledgers import set_aside
from wyrdlog.ledger import backends, schema
from wyrdlog.ledger.database import Database
from wyrdlog.refusal import Refusal
from wyrdlog.rules.campaign import Draft, Signature

PARTY = "init Test\nadd Mira corpus=14 anima=10 spiritus=10"


@pytest.mark.parametrize("revision", migrations.REVISIONS)
@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE entries SET author = 'someone else'",
        "DELETE FROM entries WHERE number = 2",
        "DELETE FROM entries",
        "UPDATE campaigns SET title = 'Other'",
        "DELETE FROM campaigns",
        "INSERT INTO entries SELECT campaign, 9, format, corrects, events, verb, command, rules, at, author, why, "
        "key, hash FROM entries WHERE number = 2",
        ("INSERT OR REPLACE INTO entries SELECT * FROM entries WHERE number = 2", "TRUNCATE entries"),
        ("INSERT OR REPLACE INTO campaigns VALUES (1, 'x', 'y')", "TRUNCATE campaigns"),
    ],
)
def test_the_record_is_append_only_and_gapless_after_every_revision(any_gm, monkeypatch, revision, statement):
    monkeypatch.setattr(migrations, "REVISIONS", migrations.REVISIONS[: migrations.REVISIONS.index(revision) + 1])
    any_gm.play(PARTY)
    statement = statement if isinstance(statement, str) else statement["://" in any_gm.address]
    with pytest.raises(Refusal, match="append-only"):
        sql(any_gm, statement)
    assert any_gm.play("verify")["entries"] == 2


def test_queries_and_migrations_agree_on_the_columns(any_gm):
    any_gm.play(PARTY)
    found = inspect(any_gm.client.campaign.store.database.connection)
    tables = [table for table in vars(schema).values() if isinstance(table, TableClause)]
    assert {table.name for table in tables} == set(found.get_table_names()) - {"alembic_version"}
    for table in tables:
        assert {column["name"] for column in found.get_columns(table.name)} == {column.name for column in table.c}


def test_two_writers_never_decide_from_one_stale_read(any_gm, seat):
    any_gm.play("init Test --game freeform\nadd Ann hp=30")

    def hit_twenty_times(gm):
        for _ in range(20):
            gm.play("hit Ann 1")

    writers = [threading.Thread(target=hit_twenty_times, args=[seat(any_gm.address)]) for _ in range(2)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    lost = [entry["events"][0]["lost"] for entry in any_gm.play("log --kind hit --all")["entries"]]
    assert lost == [1] * 30 + [0] * 10


def test_a_long_lived_table_catches_up_with_corrections_by_others(any_gm, seat):
    any_gm.play(f"{PARTY}\nhit Mira 5\nhit Mira 2")
    seat(any_gm.address).play("undo 3")
    any_gm.play("hit Mira 1")
    any_gm.has("Mira", vitality=11)


def test_a_held_lock_is_a_clear_refusal_and_readers_go_on(any_gm, seat, monkeypatch):
    any_gm.play(PARTY)
    monkeypatch.setattr(backends, "LOCK_WAIT_SECONDS", 0.05)
    other = seat(any_gm.address)
    with any_gm.client.campaign.writing():
        assert "is locked" in other.refused("hit Mira 1")
        other.has("Mira", vitality=14)
    other.play("hit Mira 1")


def test_no_lock_is_held_across_a_prompt(any_gm, seat):
    any_gm.play(f"{PARTY}\nrule dice=table")

    faces, other = ["4", "1"], seat(any_gm.address)

    def ask(question, lines):
        other.play("hit Mira 2")
        return faces.pop(0)

    any_gm.client.ask = ask
    any_gm.play("hit Mira 2d6 --dice 3")
    any_gm.has("Mira", vitality=14 - 2 - 7)
    any_gm.play("insert 5 'hit Mira 1d4'")
    any_gm.has("Mira", vitality=5 - 2 - 1)


def test_a_reader_part_way_through_blocks_no_writer_and_sees_one_campaign(any_gm, seat, short_pages):
    any_gm.play(PARTY + "\nhit Mira 1" * 10)
    reading = iter(any_gm.reply("replay").lines())
    next(reading)
    seat(any_gm.address).play("undo 3")
    assert list(reading)[-1].text.endswith("Vitality 5 -> 4.")


def test_a_write_that_fails_leaves_no_gap_and_no_trace(any_gm):
    any_gm.play(PARTY)
    with pytest.raises(KeyboardInterrupt), any_gm.client.all_or_nothing():
        any_gm.play("hit Mira 5")
        raise KeyboardInterrupt
    assert any_gm.entry("hit Mira 1") == 3
    any_gm.has("Mira", vitality=13)


def test_the_stored_text_is_what_was_hashed_whatever_its_key_order(any_gm, monkeypatch):
    any_gm.play(PARTY)
    text = '[{"text": "é",   "t": "noted", "secret": false}]'
    monkeypatch.setattr("wyrdlog.rules.campaign.encode", lambda events: text)
    any_gm.play("note anything")
    assert any_gm.client.campaign.store.entry(3).events == text
    assert any_gm.play("verify")["ok"]


def test_times_are_stored_in_utc(address, tmp_path):
    wyrdlog("--ledger", address, "init", "Test", cwd=tmp_path, env={"TZ": "XXX-11"})
    [entry] = json.loads(wyrdlog("--ledger", address, "log", "--json", cwd=tmp_path).stdout)["entries"]
    assert abs((datetime.now(UTC) - datetime.fromisoformat(entry["at"])).total_seconds()) < 600


def test_a_newer_schema_is_refused(any_gm, seat):
    any_gm.play(PARTY)
    sql(any_gm, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Refusal, match="newer release") as refusal:
        seat(any_gm.address).play("show")
    assert "Upgrade" in refusal.value.hint


def test_a_command_from_a_newer_release_stops_a_correction(any_gm):
    any_gm.play(f"{PARTY}\nhit Mira 1")
    with any_gm.client.campaign.writing():
        any_gm.client.campaign.append([Draft("forest.pray", "{}", [], Signature("Sam"))])
    assert "Upgrade" in any_gm.refused("undo 3")


def test_one_ledger_can_hold_several_campaigns(address, seat):
    seat(address, title="North").play("init North\nadd Mira corpus=14 anima=10 spiritus=10")
    seat(address, title="South").play("init South --game fate\nadd Mira")
    seat(address, title="nor").has("Mira", game="forest")
    assert seat(address, title="South").play("verify")["entries"] == 2
    with pytest.raises(Refusal, match="several campaigns: North and South"):
        seat(address).play("show")
    with pytest.raises(Refusal, match="already"):
        seat(address, title="North").play("init north")


def test_a_database_that_belongs_to_something_else_is_left_alone(address, seat):
    database = Database(address, set_aside)
    database.connection.exec_driver_sql("CREATE TABLE recipes (name TEXT)")
    database.close()
    for line in ("show", "init Test"):
        with pytest.raises(Refusal, match="not a wyrdlog ledger"):
            seat(address).play(line)
