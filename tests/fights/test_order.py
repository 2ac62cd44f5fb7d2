"""Totals that are called out, latecomers, and Aetherfall's timing track."""

import pytest


def turns(gm, count):
    return [gm.play("next")["turn"] for _ in range(count)]


@pytest.fixture
def fifth(gm):
    gm.play("init Test --game 5e\nadd Ada hp=20 dex=14\nadd Ben hp=20 initiative=5\nadd Orc hp=9 --minion --count 3")
    return gm


@pytest.fixture
def track(gm):
    gm.play("init Test --game aetherfall\nadd Kael\nadd Sera\nadd Orc --npc\narm Orc axe 2 --speed 8")
    return gm


def test_those_with_no_total_roll_in_the_order_typed_and_a_tie_goes_to_the_first(fifth):
    told = fifth.prose("fight start Ben Orc1-2,Ada=12 Orc3=-1 --dice 7,15")
    assert "Orc1 (15), Orc2 (15), Ben (12), Ada (12), Orc3 (-1)" in told


def test_those_with_no_total_go_last_in_a_game_with_no_roll(gm):
    gm.play("init Test --game freeform\nadd Ann hp=1\nadd Bo hp=1\nadd Cy hp=1")
    assert "Cy (9), Bo (3), Ann." in gm.prose("fight start Ann,Bo=3,Cy=9")
    assert "no roll for initiative" in gm.refused("fight place Ann")


def test_a_latecomer_rolls_or_takes_a_total(fifth):
    fifth.play("fight start Ada=20,Orc1=10")
    assert "Ben (15) goes after Ada" in fifth.prose("fight place Ben --dice 10")
    fifth.play("fight place o2 25\nfight place o3=10")
    assert turns(fifth, 5) == ["Ben", "Orc1", "Orc3", "Orc2", "Ada"]


def test_one_who_is_moved_in_their_own_turn_keeps_it_and_no_one_is_skipped(fifth):
    fifth.play("fight start Ada,Ben,Orc1")
    assert fifth.play("fight place Ada --after Orc1")["turn"] == "Ada"
    assert turns(fifth, 4) == ["Ben", "Orc1", "Ada", "Ben"]
    fifth.play("fight place Ben --before Orc1")
    assert turns(fifth, 1) == ["Orc1"]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("fight place Ada --after Ada", "no other place"),
        ("fight place Ada --after Orc2", "no other place"),
        ("fight place Ada 3 --after Ben", "at most one place"),
        ("fight place", "someone alive"),
        ("fight place Ada=x", "whole number"),
        ("fight end --after Ada", "for `fight place`"),
        ("next --speed 3", "goes by rounds"),
    ],
)
def test_a_slip_is_refused(fifth, line, told):
    fifth.play("fight start Ada,Ben")
    assert told in fifth.refused(line)


def test_a_death_save_may_be_called_for_once_in_a_turn(fifth):
    fifth.play("fight start Ada,Ben\nhit Ada,Ben 20\nsave Ada death --dice 10")
    assert "already made a death save" in fifth.refused("save party death")
    fifth.play("save Ben death --dice 10\nnext --dice 10\nsave Ada death --dice 5")
    fifth.has("Ada", successes=1, failures=1)


def test_inserting_or_striking_a_turn_warns(fifth):
    turn = fifth.entry("fight start Ada,Ben\nnext")
    assert "this adds 1 turn" in fifth.prose(f"insert {turn} next")
    assert "this removes 1 turn" in fifth.prose(f"undo {turn}")


def test_the_speed_is_that_of_the_attack_used_and_a_tie_goes_to_the_first_put_there(track):
    assert track.play("fight start Orc,Kael=3,Sera=8")["count"] == 0
    track.play("attack Kael")
    replies = [track.play("next") for _ in range(4)]
    assert [(reply["turn"], reply["count"]) for reply in replies] == [("Kael", 3), ("Sera", 8), ("Orc", 8), ("Kael", 8)]


def test_the_counts_between_turns_bring_aid_and_add_up_to_time(track):
    track.play("afflict Sera dazed --for 1 round\nfight start Sera=0,Orc=6\nhit Kael 28\naid Kael potion 5")
    track.play("next --speed 9")
    track.has("Kael", status="alive")
    track.has("Sera", conditions=[])


def test_one_whom_the_counts_kill_is_passed_over_and_their_turn_still_ends_things(track):
    track.play("fight start Kael,Sera=1,Orc=20\neffect Orc Dazzled --for 1 round\nnext\nhit Kael 28")
    assert track.play("next --speed 6 --dice 00")["turn"] == "Sera"
    track.has("Orc", effects=[])


def test_a_latecomer_to_the_track_acts_at_once(track):
    track.play("fight start Kael=4,Sera=6\nadd Rat --npc")
    assert "Count 4: Rat's turn" in track.prose("next")


def test_amending_a_speed_gives_the_turn_again(track):
    assert track.play("fight start Kael,Sera=4\nnext")["turn"] == "Sera"
    assert track.play("amend last --speed 2\nshow")["turn"] == "Kael"


def test_five_counts_pass_each_round_of_a_mixed_fight(track):
    track.play("add Ann hp=9 --game freeform\nfight start Orc,Ann\nattack Ann\nhit Kael 28\nnext")
    assert "count" not in track.play("next --dice 60")
    track.has("Kael", failures=1, counts_to_save=1)


def test_a_range_names_those_of_its_kind_who_are_in_play(fifth):
    fifth.play("add Ogre hp=9 --npc --count 2\nsummon Orc 9\nretire Orc2\nhit orc1-10 1")
    assert [who["hp"] for who in fifth.play("show")["characters"][2:]] == [8, 8, 9, 9, *[8] * 7, 9, 9]
    assert "backwards" in fifth.refused("hit Orc4-3 1")


def test_a_named_face_goes_to_its_owners_d20(fifth):
    fifth.play("adjust Ben 'name=Old Ben'\nsave party dex --vs 15 --damage 1d6 --dice 'old=17,2,6'")
    fifth.has("Ada", hp=14)
    fifth.has("Old Ben", hp=20)
    assert "Orc1 has no d20" in fifth.refused("save Ada dex --dice o1=3")


def test_a_chosen_few_can_roll_for_initiative(gm):
    gm.play("init Test --game 5e\nadd Ada hp=9\nadd Ben hp=9\nadd Cora hp=9")
    assert gm.play("fight start Ada,Ben --roll --dice 3,17")["turn"] == "Ben"
    assert [gm.play("next")["turn"] for _ in range(2)] == ["Ada", "Ben"]
    assert "is for `fight start`" in gm.refused("fight end --roll")
