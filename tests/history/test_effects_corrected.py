"""Effects and turns under corrections, holds and merges."""

import shutil

import pytest

from tests.gm import ROOT

PARTY = "init Test --game 5e\nadd Ada hp=20\nadd Bo hp=20\nadd Cora hp=20\n"
BLESS = "Bless attack+=1d4 --from Cora --concentration"


class TestHolds:
    @pytest.mark.parametrize("before", [f"effect Bo {BLESS}", "note nothing"])
    def test_a_source_is_not_held_while_someone_comes_to_rest_on_them(self, gm, before):
        gm.play(f"{PARTY}{before}\nnote here\nkill Cora --cause fall")
        assert "add Cora to --only" in gm.refused(f"insert 6 'effect Ada {BLESS}' --only Ada")
        gm.play(f"insert 6 'effect Ada {BLESS}' --only Ada,Cora")
        gm.has("Ada", "--at 6", effects=["Bless"])
        gm.has("Ada", effects=[])

    def test_someone_held_keeps_the_effect_that_they_had(self, gm):
        gm.play(f"{PARTY}effect Ada,Bo {BLESS}\nnote here")
        gm.play("insert 6 'hit Cora 1' --dice 1 --only Cora,Bo")
        gm.has("Ada", effects=["Bless"])
        gm.has("Bo", effects=[])

    def test_a_held_sources_die_is_asked_for_if_it_may_end_what_someone_in_scope_has(self, gm):
        gm.play(f"{PARTY}effect Ada {BLESS}\nhit Ada 1")
        line = "amend 6 'hit Ada,Cora 1' --only Ada"
        assert gm.play(f"{line} --dice 20")["held"] == ["Cora"]
        gm.has("Ada", effects=["Bless"])
        gm.has("Cora", hp=20)

    def test_a_sheet_is_put_back_with_its_effects_which_then_end_as_they_would_have(self, gm):
        gm.play(f"{PARTY}fight start Ada,Cora\neffect Ada Ward ac+=2 max_hp+=5 --for 1 round\nnext")
        gm.play("undo 6 --until 7\nrebuild")
        gm.has("Ada", "--at 6", ac=10)
        gm.has("Ada", ac=12, max_hp=25, effects=["Ward"])
        gm.play("next")
        gm.has("Ada", ac=10, max_hp=20, effects=[])


def test_a_merge_renumbers_whoever_an_effect_or_a_turn_names(gm, seat, tmp_path):
    gm.play(PARTY)
    laptop = seat(shutil.copy(gm.address, tmp_path / "laptop.wyrd"))
    gm.play("add Dov hp=9\nadd Eli hp=9\neffect Bo Charm save+=1")
    laptop.play("""
        add Orc hp=30 --npc
        add Rat hp=30 --npc
        fight start Orc=15,Ada=10
        fight place Rat --after Orc
        effect Ada Hex damage+=1d6 --against Rat --for 2 rounds
        effect Ada Dread --from Rat --ends-after Rat
        next
        attack Ada Rat --damage 1 --dice 15,4
    """)
    gm.play(f'merge "{laptop.address}"')
    gm.has("Rat", hp=25)
    gm.has("Ada", effects=["Hex", "Dread"])
    assert gm.play("next")["turn"] == "Ada"
    gm.has("Ada", effects=["Hex"])
    assert gm.play("next\nnext\nnext")["turn"] == "Ada"
    gm.has("Ada", effects=["Hex"])
    assert gm.play("next")["turn"] == "Orc"
    gm.has("Ada", effects=[])


@pytest.mark.parametrize(("prefer", "hp", "turn"), [("ours", 20, None), ("theirs", 18, "Bo")])
def test_a_turn_in_a_fight_that_the_other_copy_has_ended_is_a_conflict(gm, seat, tmp_path, prefer, hp, turn):
    gm.play(f"{PARTY}fight start Bo")
    laptop = seat(shutil.copy(gm.address, tmp_path / "laptop.wyrd"))
    gm.play("fight end")
    laptop.play("effect Bo Burn --each-turn 'hit 2'\nnext")
    assert "the fight that began in entry 5" in gm.refused(f'merge "{laptop.address}"')
    assert gm.play(f'merge "{laptop.address}" --prefer {prefer}\nshow')["turn"] == turn
    gm.has("Bo", hp=hp, effects=["Burn"])


def test_that_both_ended_it_is_none(gm, seat, tmp_path):
    gm.play(f"{PARTY}fight start Bo")
    laptop = seat(shutil.copy(gm.address, tmp_path / "laptop.wyrd"))
    gm.play("fight end")
    laptop.play("hit Bo 1\nfight end")
    assert gm.play(f'merge "{laptop.address}"')["dropped"] == []


class TestAFightFromBeforeEffects:
    """Its `next` entries do not say whose turn ends."""

    @pytest.fixture
    def turns(self, gm):
        """The entries of the fight: its start, three turns, and its end."""
        shutil.copy(ROOT / "tests/frozen/format-1-b.wyrd", gm.address)
        return [entry["entry"] for entry in gm.play("log --all")["entries"] if entry["verb"] in ("fight", "next")]

    def test_a_difference_that_runs_through_it_changes_nothing(self, gm, turns):
        report = gm.play(f"insert {turns[0]} 'gain party xp 1'")
        assert (report["revised"], report["lapsed"], report.get("rule_changes", [])) == ([], [], [])

    @pytest.mark.parametrize(
        ("clock", "turn"), [("--ends-before Reedling2", 2), ("--ends-after Ben", 2), ("--for 1 round", 3)]
    )
    def test_an_inserted_effect_ends_with_the_turn(self, gm, turns, clock, turn):
        report = gm.play(f"insert {turns[1]} 'effect Ada Ward {clock}'")
        assert not report.get("rule_changes")
        gm.has("Ada", f"--at {turns[turn] - 1}", effects=["Ward"])
        gm.has("Ada", f"--at {turns[turn]}", effects=[])
