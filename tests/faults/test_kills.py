"""SIGKILL at a random moment of a write, a correction, a merge, an import, an upgrade or an `init`."""

import shutil
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from time import monotonic, sleep

import pytest
from sqlalchemy import inspect

from tests.faults.children import FORK, Child
from tests.faults.scale import scaled
from tests.gm import GM
from wyrdlog import migrations
from wyrdlog.app.ledgers import set_aside
from wyrdlog.ledger.database import Database
from wyrdlog.refusal import Refusal

KILLS = scaled(3, 100)
OPENING = "init Test --game freeform\nadd Ann hp=20\nadd Bo hp=20" + "\nhit party 3\nheal party 2" * 8
ROLLS = 150


class Trial:
    """Gives each victim its own copy of one ledger, and kills it somewhere in the time that its work takes."""

    def __init__(self, gm, server, folder, monkeypatch):
        self.gm, self.server, self.folder = gm, server, folder
        self.started, self.in_transaction, self.acknowledged = (FORK.RawValue("i") for _ in range(3))
        self.landed = Counter()
        writing = Database.writing

        @contextmanager
        def watched(database, campaign=None):
            was_writing = database.is_writing
            with writing(database, campaign):
                self.in_transaction.value = True
                yield
            self.in_transaction.value = was_writing

        monkeypatch.setattr(Database, "writing", watched)

    @contextmanager
    def copy(self):
        self.gm.client.close()
        if self.server:
            with self.server.copy_of(self.gm.address) as address:
                yield address
        else:
            self.folder.mkdir()
            if Path(self.gm.address).exists():
                shutil.copy(self.gm.address, self.folder)
            yield str(self.folder / Path(self.gm.address).name)
            shutil.rmtree(self.folder)

    def victim(self, address, lines):
        def work():
            gm, began = GM(address), monotonic()
            self.started.value = True
            for line in lines:
                gm.reply(line)
                self.acknowledged.value += 1
            return monotonic() - began

        self.started.value = self.in_transaction.value = self.acknowledged.value = 0
        return Child(work)

    def kills(self, *lines):
        """Gives a GM at each killed writer's ledger, and the number of lines that it had acknowledged."""
        with self.copy() as address, closing((gm := GM(address)).client):
            gm.play("\n".join(lines))  # loads all that the victims will need
        with self.copy() as address:
            seconds = self.victim(address, lines).result()
        random = Random(0)
        # A kill that comes after the work has ended is checked like the others, but not counted.
        while self.landed["kills"] < KILLS or not self.landed["in a transaction"]:
            assert self.landed["too late"] + self.landed["kills"] < 50 * KILLS, self.landed
            with self.copy() as address, closing((gm := GM(address)).client):
                child = self.victim(address, lines)
                while not self.started.value and child.process.is_alive():
                    sleep(0.0002)
                sleep(random.uniform(0, seconds))
                child.kill()
                is_in_time = self.acknowledged.value < len(lines)
                seconds *= 1.01 if is_in_time else 0.9  # follows the machine's speed, and so keeps reaching the end
                self.landed["kills" if is_in_time else "too late"] += 1
                self.landed["in a transaction"] += self.in_transaction.value
                self.landed["left a journal"] += not self.server and Path(f"{address}-journal").exists()
                if self.server:  # a COMMIT that was sent may still be on its way
                    self.server.wait_until_unused(address)
                yield gm, self.acknowledged.value
        print(f"\n{dict(+self.landed)}")

    def check(self, *lines):
        """After each kill the ledger is as it was after the last acknowledged line, or after the next."""
        with self.copy() as address, closing((gm := GM(address)).client):
            steps = [contents(gm), *(gm.play(line) and contents(gm) for line in lines)]
        for gm, acknowledged in self.kills(*lines):
            found = contents(gm)
            assert found in steps[acknowledged : acknowledged + 2]
            gm.play("note still here" if found else "init Again")


def contents(gm):
    """Every entry and sheet of a ledger that verifies with its caches as they are, or None if none was begun."""
    try:
        verified = gm.play("verify")
    except Refusal as refusal:
        assert "`wyrdlog init TITLE`" in refusal.hint, refusal
        return None
    assert verified["ok"] and not verified["healed"]
    entries = gm.client.campaign.store.entries(1, verified["entries"])
    return [(entry.verb, entry.command, entry.events) for entry in entries], gm.play("show")["characters"]


@pytest.fixture
def trial(any_gm, request, tmp_path, monkeypatch):
    server = request.getfixturevalue("postgres_server") if "://" in any_gm.address else None
    return Trial(any_gm, server, tmp_path / "victim", monkeypatch)


def test_in_a_write(trial, short_pages):
    trial.gm.play(OPENING)
    trial.check(*["hit party 5", "heal Ann 4", "roll 2d6 --dice 3,4"] * 3)


def test_in_a_correction(trial, short_pages):
    trial.gm.play(OPENING)
    trial.check("amend 4 hit party 19", "insert 6 hit Bo 9", "undo 8", "undo", "redo", "undo 7 --only Bo", "lift 25")


def test_in_a_merge(trial, tmp_path, short_pages):
    trial.gm.play(f"{OPENING}\nadd Ada hp=9 --game 5e")
    with trial.copy() as address, closing((laptop := GM(address)).client):
        laptop.play(f"hit Ada 4\namend 4 hit party 19 --only Bo\nexport {tmp_path / 'laptop.jsonl'}")
    trial.gm.play("hit party 2")
    trial.check(f"merge {tmp_path / 'laptop.jsonl'}")


def test_in_an_init(trial):
    trial.check("init Test")


def test_in_an_import_of_an_export(trial, seat, tmp_path, short_pages):
    seat(tmp_path / "source.wyrd").play(f"{OPENING}\nundo 4\nexport {tmp_path / 'whole.jsonl'}")
    trial.check(f"import {tmp_path / 'whole.jsonl'}")


def test_in_an_import_of_rolls(trial, tmp_path):
    rows = [f"2026-01-01 20:{n // 60:02}:{n % 60:02},Ann,1d20,{n % 20 + 1}\n" for n in range(ROLLS)]
    (tmp_path / "rolls.csv").write_text("time,character,formula,total\n" + "".join(rows))
    trial.gm.play(OPENING + "\nnote filler" * 40)
    with trial.copy() as address, closing((gm := GM(address)).client):
        assert gm.play(f"import {tmp_path / 'rolls.csv'}")["rolls"] == ROLLS
    trial.check(f"import {tmp_path / 'rolls.csv'}")


def test_in_an_upgrade(trial, next_release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trial.gm.play(OPENING)
    before, old = contents(trial.gm), migrations.REVISIONS[-1]
    next_release("[op.execute(f'CREATE TABLE omens{n} AS SELECT * FROM entries') for n in range(20)]")

    def schema_of(address):
        with closing(Database(address, set_aside)) as database:
            entries = database.connection.exec_driver_sql("SELECT count(*) FROM entries").scalar()
            tables = inspect(database.connection).get_table_names()
            return database._revision(), sum(name.startswith("omens") for name in tables), entries

    untouched, upgraded = (old, 0, len(before[0])), ("next", 20, len(before[0]))
    for gm, acknowledged in trial.kills("rule"):
        assert schema_of(gm.address) in [untouched, upgraded][acknowledged:]
        assert contents(gm) == before
        assert schema_of(gm.address) == upgraded
        if not trial.server:
            assert {schema_of(str(backup)) for backup in trial.folder.glob("*.bak")} == {untouched}
            assert {path.suffix for path in trial.folder.iterdir()} == {".wyrd", ".bak"}
