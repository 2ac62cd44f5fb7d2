"""A ledger and an export of each format, which every later release must open whole. Never regenerate them.

Each release adds another frozen pair beside these, with `freeze.py`.
"""

import json
import shutil
from collections import defaultdict

import pytest

from tests.freeze import ABSENT, FROZEN, facts_of
from tests.test_reference import stored_commands, stored_events
from wyrdlog.ledger import formats
from wyrdlog.ledger.events import codec
from wyrdlog.ledger.events.corrections import Rewritten, RulesRestored
from wyrdlog.rules import command_codec

HEADS = {
    "format-1": "89fd74784c95f52430cd201b9c8907fdf2068e796e8226343dca3f7734c8fd0e",
    "format-1-b": "10975010b5c1366a9a42127f6724d15304bc8d97cbb0ab340171ff051abda9b2",
    "format-1-c": "09a18b5989e5f15006fcf119e8c4fee0e0cb8efd5a7b3c7365016411cbf304d3",
    "format-2": "dce96a71258678ada6bb6b624bac00286c216dc5436926eed75c17e8c3a0bf3f",
    "format-2-b": "eef2df8409ad18ffbbb3b5c9f305eaef9fa1a10933e11cd65fbc30b39e8e42ea",
    "format-2-c": "564aac4c89436087329a6d617fde5464599af0a182f91f5589897c40886a75c7",
    "format-2-d": "5f929ad0ac33b233b241422f5f80c6626a67cb5c7c3a46757415f14cde92c5f1",
    "format-2-e": "3ae07c0bffb16cd0b180bc118ae4c08d38d5114a67fd300285fdf181609f7fc1",
    "release-0.3.0": "ecd0c32a90aacb961c4d0e982bc96cb9fd183bf4996f1f3da4da7076b50d5835",
}


def inside(texts):
    """The events that corrections carry as text, in new versions of entries."""
    return [event["events"] for text in texts for event in json.loads(text) if event["t"] == Rewritten.tag]


def lines_of(name):
    return [json.loads(line) for line in (FROZEN / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.fixture(params=["ledger", "export"])
def thaw(request, gm):
    def thaw(name):
        if request.param == "ledger":
            shutil.copy(FROZEN / f"{name}.wyrd", gm.address)
        else:
            gm.play(f'import "{FROZEN / name}.jsonl"')
        return gm

    return thaw


@pytest.mark.parametrize("name", HEADS)
def test_it_opens_verifies_and_folds_to_the_known_sheets(thaw, name):
    gm, known = thaw(name), json.loads((FROZEN / f"{name}.sheets.json").read_text())
    for line in ("show", "rebuild\nshow"):
        sheets = gm.play(line)["characters"]
        assert [{key: sheet[key] for key in was} for sheet, was in zip(sheets, known, strict=True)] == known
    assert [gm.play("verify")[key] for key in ("ok", "head")] == [True, HEADS[name]]


@pytest.mark.parametrize("name", HEADS)
def test_no_formula_has_moved_a_sheet_at_any_entry(thaw, name):
    """Each line is a `show`, and what the release that wrote the ledger answered differently from the last."""
    gm, known = thaw(name), defaultdict(dict)
    moments = (FROZEN / f"{name}.moments.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(moments) == 2 * gm.play("verify")["entries"]
    for line, changes in map(json.loads, moments):
        for id, changed in changes.items():
            known[id] |= changed
        for id, facts in facts_of(gm.play(line)).items():
            assert {key: facts.get(key, ABSENT) for key in known[id]} == known[id], line


@pytest.mark.parametrize("name", HEADS)
def test_every_event_is_written_back_byte_for_byte(name):
    """But for a correction of an older format, which is read through an upcast."""
    lines = lines_of(name)
    texts = [line["events"] for line in lines if line["wyrdlog"] == formats.current() or not line["corrects"]]
    held = inside(line["events"] for line in lines)
    assert held
    assert [codec.encode(codec.decode(text)) for text in texts + held] == texts + held


@pytest.mark.parametrize("name", HEADS)
def test_every_entry_can_still_be_told_and_decided_again(thaw, name):
    gm = thaw(name)
    told = gm.play("log --all")["entries"]
    assert len({entry["entry"] for entry in told}) == gm.play("verify")["entries"]
    # A difference in the house rules makes a correction play every later command again.
    rehearsed = gm.play("insert 2 'rule dice=table' --dry-run")
    assert (rehearsed["lapsed"], rehearsed["owed"]) == ([], [])
    assert rehearsed["revised"] == rehearsed["rule_changes"]


def test_the_latest_holds_every_command_and_event():
    lines = lines_of(list(HEADS)[-1])
    verbs = {line["verb"] for line in lines}
    assert {
        *stored_commands(),
        f"{command_codec.MIXED}hit",
        "undo",
        "redo",
        "amend",
        "insert",
        "lift",
        "react",
        "import",
        "merge",
    } <= verbs
    texts = [line["events"] for line in lines]
    tags = {event["t"] for text in texts + inside(texts) for event in json.loads(text)}
    assert set(stored_events()) - tags == {RulesRestored.tag}  # which only an upcast gives


class TestHoldsAndMergesOfFormat1:
    """`format-1-c.txt` has the lines, and `format-1-c.copy.jsonl` is the copy that went on afterwards."""

    COPY = FROZEN / "format-1-c.copy.jsonl"

    @pytest.fixture
    def gm(self, any_gm):
        if any_gm.address.endswith(".wyrd"):
            shutil.copy(FROZEN / "format-1-c.wyrd", any_gm.address)
        else:
            any_gm.play(f'import "{FROZEN}/format-1-c.jsonl"')
        return any_gm

    def test_a_later_correction_passes_through_a_hold_of_whole_sheets(self, gm):
        before = gm.play("show")["characters"]
        gm.play("insert 5 'gain Ann gold 5'\ninsert 5 'give Bo sword'\ninsert 5 'rule dice=table'\namend 4 --npc")
        before[0]["counts"] |= {"gold": 5}
        before[1] |= {"items": ["sword"], "item_counts": {"sword": 1}}
        before[2] |= {"npc": True}
        assert gm.play("show")["characters"] == before
        assert gm.play("rule")["rules"]["dice"] == "table"

    def test_it_is_refused_where_that_hold_changed_something(self, gm):
        assert "Ann's sheet at entry 7, which correction 8 holds" in gm.refused("insert 5 'hit Ann 1'")
        assert "Bo's sheet at entry 9, which correction 10 holds" in gm.refused("insert 5 'hit Bo 1'")

    def test_its_holds_are_lifted_and_its_corrections_reversed(self, gm):
        gm.play("lift 8")
        gm.has("Ann", hp=16)
        gm.play("undo 10")
        gm.has("Ann", hp=14)
        gm.has("Bo", hp=18)

    def test_the_death_that_a_hold_keeps_still_counts(self, gm):
        assert gm.play("audit Cy")["fatal"] == 11
        gm.play("insert 5 'gain Cy gold 5'")
        assert {who["name"]: who["deaths"] for who in gm.play("stats")["characters"]}["Cy"] == 1

    def test_it_merges_only_what_is_new_with_the_scope_that_its_holds_show(self, gm):
        assert gm.play(f'merge "{self.COPY}"')["merged"] == 4
        gm.has("Pip", hp=3, items=["rope"])
        gm.has("Pip", "--at 16", items=[])
        gm.has("Ann", hp=11, counts={"xp": 3})
