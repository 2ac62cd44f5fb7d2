"""What a later release wrote, as today's reads it; and what today's wrote, as a later one does."""

import pytest

from tests.store.tampering import tamper
from wyrdlog.ledger import export, formats
from wyrdlog.ledger.entry import GENESIS
from wyrdlog.ledger.events.core import Noted
from wyrdlog.projections.caches import snapshots
from wyrdlog.refusal import Refusal
from wyrdlog.rules.common import record

PLAY = """init Test
add Mira corpus=14 anima=10 spiritus=10
hit Mira 3
adjust Mira corpus=10
heal Mira 2 --attribute corpus"""
LAST = 5

LATER_EVENTS = {
    "field": ("events", '"amount":2', '"amount":2,"blessed":true'),
    "value": ("events", '"corpus"', '"corpur"'),
    "tag": ("events", "forest.healed", "forest.heated"),
    "game": ("events", "forest.healed", "desert.healed"),
    "format": ("format", "2", "3"),
}
LATER_COMMANDS = {
    "option": ("command", '"amount"', '"blessed":true,"amount"'),
    "choice": ("command", '"corpus"', '"corpur"'),
    "verb": ("verb", "forest.heal", "forest.heat"),
}
LATER = LATER_EVENTS | LATER_COMMANDS


def written(gm):
    store = gm.client.campaign.store
    return list(store.as_written(1, store.head().number))


def changed(entry, field, old, new):
    value = getattr(entry, field)
    assert old in str(value)
    return entry._replace(**{field: type(value)(str(value).replace(old, new))})


def chained(entries, uid):
    previous = GENESIS
    for entry in entries:
        previous = entry.digest(uid, previous)
        yield entry._replace(hash=previous)


def put_in_place(gm, entries, path):
    """They become the ledger's entries, and an export."""
    uid = gm.client.campaign.store.uid
    path.write_text("".join(export.dump(entry, uid) for entry in entries), encoding="utf-8")
    tamper(gm, "DELETE FROM entries")
    store = gm.client.campaign.store
    with store.database.writing(store.row):
        store.append(entries)
    gm.client.close()


def refusal(gm, line):
    with pytest.raises(Refusal) as raised:
        gm.play(line)
    return f"{raised.value.cause} {raised.value.hint}"


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("kind", LATER)
def test_what_a_later_release_wrote_asks_for_an_upgrade(gm, seat, tmp_path, monkeypatch, kind):
    with monkeypatch.context() as patch:
        patch.setattr(snapshots, "fingerprint", lambda: "later")
        gm.play(PLAY)
    *entries, last = written(gm)
    later = list(chained([*entries, changed(last, *LATER[kind])], gm.client.campaign.store.uid))
    put_in_place(gm, later, tmp_path / "later.jsonl")
    lines = ["verify", "amend 3 'hit Mira 4'", "undo 4"]
    for line in [*lines, "show", "log", "hit Mira 1", "rebuild"] if kind in LATER_EVENTS else lines:
        assert "Upgrade wyrdlog" in refusal(gm, line), line
    assert "Upgrade wyrdlog" in refusal(seat("new.wyrd"), "import later.jsonl")
    assert not (tmp_path / "new.wyrd").exists()


@pytest.mark.parametrize("old, new", [("forest.healed", "forest.heated"), ('"forest.heal"', '"forest.heat"')])
def test_so_does_a_version_that_a_correction_holds_and_no_fold_reads(gm, seat, tmp_path, old, new):
    gm.play(f"{PLAY}\nundo {LAST}")
    *entries, last = written(gm)
    later = list(chained([*entries, changed(last, "events", old, new)], gm.client.campaign.store.uid))
    tamper(gm, "UPDATE snapshots SET projection = 'state later'")
    put_in_place(gm, later, tmp_path / "later.jsonl")
    assert "Upgrade wyrdlog" in refusal(gm, "verify")
    assert "Upgrade wyrdlog" in refusal(seat("new.wyrd"), "import later.jsonl")


@pytest.mark.parametrize("kind", LATER)
def test_the_same_with_the_wrong_hash_is_damage(gm, seat, tmp_path, kind):
    gm.play(PLAY)
    *entries, last = written(gm)
    put_in_place(gm, [*entries, changed(last, *LATER[kind])], tmp_path / "flipped.jsonl")
    for line in ["undo 4", "show", "log"] if kind in LATER_EVENTS else ["undo 4"]:
        assert f"damaged: entry {LAST}" in refusal(gm, line), line
    for line in ("verify", "export saved.jsonl"):
        assert [fault["entry"] for fault in gm.play(line)["faults"]] == [LAST]
    assert "its hash is wrong" in refusal(seat("new.wyrd"), "import flipped.jsonl")


def test_a_flipped_bit_in_a_cache_asks_for_no_upgrade(gm):
    gm.play(f"{PLAY}\namend {LAST} 'heal Mira 1'")
    tamper(gm, "UPDATE versions SET events = replace(events, 'healed', 'heated')")
    assert "a cache disagrees" in refusal(gm, "show")
    assert gm.play("verify")["healed"] is True


def test_an_event_that_could_not_be_read_back_is_never_written(gm, monkeypatch):
    gm.play(PLAY)
    monkeypatch.setattr(record.Note, "decide", lambda command, turn: turn.emit(Noted(text=7)))
    with pytest.raises(TypeError, match="read back"):
        gm.play("note seven")
    assert gm.play("verify")["entries"] == LAST


def become_format_3(monkeypatch):
    upcasts = [*formats.UPCASTS, renaming(["points", "label"], ["amount", "title"])]
    monkeypatch.setattr(formats, "UPCASTS", upcasts)
    monkeypatch.setattr(formats, "PLAY_UNCHANGED_SINCE", 3)
    monkeypatch.setattr(snapshots, "fingerprint", lambda: "later")


def renaming(old, new):
    """A field of events and commands, but not of the versions that a correction holds: there it is escaped."""

    def step(entry):
        texts = {field: getattr(entry, field) for field in ("command", "events")}
        for was, now in zip(old, new, strict=True):
            texts = {field: text.replace(f'"{was}":', f'"{now}":') for field, text in texts.items()}
        return entry._replace(**texts)

    return step


def in_the_older_words(entry):
    texts = {field: getattr(entry, field) for field in ("command", "events")}
    return entry._replace(
        **{field: text.replace('"amount', '"points').replace('"title"', '"label"') for field, text in texts.items()}
    )


def test_a_hold_in_an_older_format_is_read_too(gm, tmp_path, monkeypatch):
    gm.play("init Test\nadd Mira corpus=14 anima=10 spiritus=10\nadd Boss corpus=10 anima=10 spiritus=10 --npc")
    gm.play("attack Mira Boss --damage 1d8 --dice 11,5\namend 2 'add Mira corpus=13 anima=10 spiritus=10' --only Mira")
    log = gm.text("log --all")
    assert "As played" in log
    older = chained(map(in_the_older_words, written(gm)), gm.client.campaign.store.uid)
    put_in_place(gm, list(older), tmp_path / "older.jsonl")
    become_format_3(monkeypatch)
    assert gm.text("log --all") == log


class TestAnOlderFormat:
    """Format 2 is taken to have had `points` and `label`, which format 3 calls `amount` and `title`."""

    @pytest.fixture
    def gm(self, any_gm, tmp_path, monkeypatch):
        gm = any_gm
        gm.play(f"{PLAY}\namend {LAST} 'heal Mira 1'\nundo\nredo")
        self.sheet, self.log = gm.sheet("Mira"), gm.text("log --all")
        older = list(map(in_the_older_words, written(gm)))
        assert '\\"points\\"' in older[LAST].events
        self.older = list(chained(older, gm.client.campaign.store.uid))
        put_in_place(gm, self.older, tmp_path / "older.jsonl")
        tamper(gm, "UPDATE versions SET events = replace(events, 'amount', 'points')")
        become_format_3(monkeypatch)
        return gm

    def test_it_is_read_and_corrected_and_never_rewritten(self, gm):
        assert [gm.play("verify")[key] for key in ("ok", "healed")] == [True, False]
        assert (gm.sheet("Mira"), gm.text("log --all")) == (self.sheet, self.log)
        gm.play("amend 3 'hit Mira 4'\nhit Mira 1\nrebuild")
        gm.has("Mira", vitality=self.sheet["vitality"] - 2)
        *older, amendment, hit = written(gm)
        assert (older, amendment.format, hit.format) == (self.older, 3, 3)

    def test_it_is_exported_backed_up_and_imported_as_written(self, gm, seat, tmp_path):
        gm.play("note today\nexport both.jsonl\nbackup copy.wyrd")
        assert (tmp_path / "both.jsonl").read_bytes().startswith((tmp_path / "older.jsonl").read_bytes())
        seat("new.wyrd").play("import older.jsonl\nimport both.jsonl")
        for copy in map(seat, ("copy.wyrd", "new.wyrd")):
            assert (written(copy), copy.sheet("Mira")) == (written(gm), self.sheet)
            assert copy.play("verify")["ok"]

    def test_its_hash_is_checked_first(self, gm):
        tamper(gm, "UPDATE entries SET why = 'edited' WHERE number = 3")
        assert "damaged: entry 3" in refusal(gm, "show")
