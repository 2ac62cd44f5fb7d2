"""When a request lapses or waits again, and what a seat cannot get past the GM."""

import pytest

import wyrdlog
from tests.test_requests import FATE, WIZARD, head, outcomes
from tests.test_requests import table as table

CLERIC = WIZARD + "learn Wren 'sacred flame,bless,magic missile,burning hands'\nadd Cy hp=9\nadd Di hp=9\n"


def is_asked(seat, line):
    return "request" in seat.play(line, or_ask=True).data


def test_a_request_lapses_with_the_history_that_it_was_asked_or_accepted_on(table, gm, tmp_path):
    sam, desk = table(WIZARD)
    accepted, _ = (sam.ask(f"hit Orc {amount}")["request"] for amount in (1, 2))
    gm.play(f"backup '{tmp_path / 'old.wyrd'}'")
    gm.play("add Troll hp=20 --npc\nreveal Troll")
    sam.ask("hit Troll 5")
    desk.accept(accepted)
    with wyrdlog.open(tmp_path / "old.wyrd") as restored, wyrdlog.open(tmp_path / "old.wyrd", seat="Sam") as seat:
        for line in ("add Duke hp=20 --npc", "reveal Duke", "note later"):
            restored.play(line)
            assert outcomes(restored) == [("hit Orc 2", "waiting")]
            assert outcomes(seat) == [("hit Orc 1", "lapsed"), ("hit Orc 2", "waiting"), ("hit Troll 5", "lapsed")]


def test_a_turn_that_was_given_back_can_be_ended_again(table, gm):
    sam, desk = table(WIZARD + "reveal Lurker")
    sam.ask("next")
    gm.play("next")
    sam.ask("Is it dark?")
    gm.play("undo")
    request = sam.ask("next")["request"]
    assert [one.id for one in desk.requests() if one.line] == [request]


@pytest.mark.parametrize("setting", ["", "reveal Lurker"])
def test_the_end_of_a_turn_waits_again_for_both_when_it_is_undone(table, gm, setting):
    sam, desk = table(WIZARD + setting)
    first = sam.ask("next")["request"]
    for _ in range(2):
        [request] = desk.requests()
        desk.accept(request.id)
        assert gm.play("show")["turn"] == "Lurker" and not desk.requests()
        desk.play("undo")
        assert desk.accept(first)["repeated"] and gm.play("show")["turn"] == "Wren"
        assert outcomes(sam) == outcomes(desk) == [("next", "waiting")]
    assert desk.decline(desk.requests()[0].id)["outcome"] == "declined"
    assert outcomes(sam) == [("next", "declined")]


def test_a_second_way_to_end_a_turn_takes_the_place_of_the_first(table):
    sam, desk = table("init Road --game aetherfall\nadd Ann player=Sam\nfight start Ann")
    sam.ask("next --speed 3"), sam.ask("next --speed 9")
    assert outcomes(sam) == outcomes(desk) == [("next --speed 9", "waiting")]


@pytest.mark.parametrize("hidden", ["check Zird --secret", "note hush --secret"])
def test_an_invoke_fares_the_same_whatever_was_hidden(table, gm, hidden):
    sam, _ = table(FATE + hidden)
    for line in ("invoke Zird Brave", "invoke Zird Brave --reroll"):
        with pytest.raises(wyrdlog.Refusal, match="no roll"):
            sam.play(line, or_ask=True)
    sam.play("check Zird")
    gm.play(hidden)
    assert is_asked(sam, "invoke Zird Brave") and outcomes(sam) == [("invoke Zird Brave", "waiting")]
    gm.has("Zird", fate_points=3)


def test_an_invoke_is_never_accepted_onto_another_check(table, gm):
    sam, desk = table(FATE + "check Zird")
    request = sam.ask("invoke Zird Brave --free")["request"]
    gm.play("note open")
    assert not is_asked(sam, "invoke Zird Bold")
    gm.play("check Zird --secret")
    with pytest.raises(wyrdlog.Refusal, match=f"entry {head(gm)}, which is secret"):
        desk.accept(request)
    assert sam.requests()[0].outcome == "waiting"
    sam.play("check Zird")
    assert (sam.requests()[0].outcome, desk.requests()) == ("lapsed", [])


def test_a_seat_concedes_once_and_only_in_a_fight(table, gm):
    sam, _ = table(FATE)
    assert [is_asked(sam, "concede Zird") for _ in range(2)] == [False, True]
    gm.play("fight end")
    assert is_asked(sam, "concede Zird")
    gm.has("Zird", fate_points=4)


@pytest.mark.parametrize(
    ("words", "asked"),
    [
        *(("'cure wounds' Ben,Cy", True), ("'cure wounds' Ben,Ben", True), ("'cure wounds' party", True)),
        *(("'sacred flame' Orc,Imp", True), ("'sacred flame' Orc", False), ("'lay on hands' Ben,Cy --amount 1", True)),
        *(("bless Ben,Cy,Di", False), ("bless party", True), ("bless party --level 3", False)),
        *(("fireball Orc,Orc", True), ("'magic missile' Orc,Orc,Imp", False)),
    ],
)
def test_more_targets_than_the_book_allows_go_to_the_gm(table, words, asked):
    sam, desk = table(CLERIC)
    assert is_asked(sam, f"use Wren {words}") == asked
    assert all(desk.accept(one.id)["entry"] for one in desk.requests())


def test_a_riposte_is_for_whoever_struck(table):
    sam, desk = table(WIZARD + "attack Orc Wren --dice 19")
    assert all(is_asked(sam, f"react Wren 'hellish rebuke' {targets}") for targets in ("Imp", "Orc,Imp"))
    assert [one.line.split()[-1] for one in desk.requests()] == ["Imp", "Orc,Imp"]
    assert "Orc is hit" in sam.play("react Wren 'hellish rebuke' --level 1").text


@pytest.mark.parametrize("spell", ["'magic missile'", "'burning hands'"])
def test_no_spell_passes_over_a_foe_who_was_killed_in_secret(table, gm, spell):
    sam, _ = table(CLERIC + "hit Imp 9999 --secret")
    assert is_asked(sam, f"use Wren {spell} Orc,Imp")
    gm.play("spend Wren slot1 3")
    with pytest.raises(wyrdlog.Refusal, match="no slot1"):
        sam.play(f"use Wren {spell} Orc,Imp", or_ask=True)


@pytest.mark.parametrize("hidden", ["", "afflict Orc paralyzed"])
def test_where_every_die_is_real_a_foes_save_goes_to_the_gm(table, gm, hidden):
    sam, desk = table(CLERIC + "rule dice=table\n" + hidden)
    with pytest.raises(wyrdlog.Refusal, match="roll their own dice"):
        sam.play("use Wren 'sacred flame' Orc --dice 1", or_ask=True)
    request = sam.play("use Wren 'sacred flame' Orc", or_ask=True)["request"]
    desk.accept(request, "--dice", "1,1" if hidden else "1,1,1")
    assert all(die["typed"] for die in desk.entries(last=1)[0].dice)


def test_a_blow_that_is_held_as_played_is_not_offered_to_be_played_again(table, gm):
    sam, _ = table(WIZARD + "attack Orc Wren --dice 13")
    gm.play(f"amend {head(gm)} --damage 2 --only Orc")
    with pytest.raises(wyrdlog.Refusal, match="cannot react with Shield"):
        sam.play("react Wren shield")
    assert "Orc is hit" in sam.play("react Wren 'hellish rebuke'").text


def test_a_seat_drinks_what_it_carries_and_is_told_the_sum_of_its_dice(table, gm):
    sam, desk = table(WIZARD + "give Wren 'Potion of Healing'\nhit Wren 15")
    assert [is_asked(sam, "use Wren 'potion of healing'") for _ in range(2)] == [False, True]
    told = sam.play("use Wren fireball Orc").text
    total = sum(die["face"] for die in desk.entries(last=1)[0].dice if die["sides"] == 6)
    assert f"The 8 damage dice add up to {total}." in told
