"""Audits and their odds, with effects in play."""

import json
import os
import re
from fractions import Fraction
from random import Random

import pytest

from tests.deadly_fights import FIGHTS, fight_to_a_death
from tests.history.plain_play import PlainPlay
from wyrdlog.rules.odds import death_odds

PARTY = "init Test --game 5e\nadd Cora hp=20\nadd Ada hp=10 ac=11\nadd Orc hp=30 --npc\n"
BLESS = "effect Ada Bless save+=4 --from Cora --concentration"
FIRE = "save Ada dex --vs 15 --damage 20"


# Causes


def test_the_blow_that_ended_the_blessing_is_a_cause(gm):
    gm.play(PARTY + BLESS)
    arrow, fire = gm.entry("hit Cora 4 --dice 2"), gm.entry(f"{FIRE} --dice 12")
    audit = gm.play("audit Ada")
    assert (audit["decisive"], audit["roles"][str(arrow)]) == ([arrow, fire], "harm")
    # Cora keeps it up 11 times in 20, and Ada then needs an 11 and not a 15.
    assert Fraction(gm.play(f"audit Ada --from {arrow}")["fraction"]) == Fraction(11 * 10 + 9 * 14, 400)


@pytest.mark.parametrize(
    "change", ["save-=1", "save.dex=disadvantage", "attacked+=1", "attacked=advantage", "dex-=2", "--each-turn 'hit 1'"]
)
def test_a_bane_is_a_cause_although_it_did_not_decide(gm, change):
    bane = gm.entry(f"{PARTY}effect Ada Bane {change}")
    gm.play("scene\neffect Ada Luck save+=1 attacked=disadvantage\neffect Ada Reminder")
    blow = gm.entry("hit Ada 30")
    assert gm.play("audit Ada")["roles"] == {str(bane): "harm", str(blow): "harm"}


@pytest.mark.parametrize("change", ["save+=1", "ac+=5", "resist=fire"])
@pytest.mark.parametrize(("then", "is_a_cause"), [("note quiet", True), ("scene", False), ("{gift}", False)])
def test_the_end_of_a_blessing_is_a_cause_until_the_scene_ends_or_it_is_given_again(gm, change, then, is_a_cause):
    gift = f"effect Ada Gift {change}"
    end = gm.entry(f"{PARTY}{gift}\ncure Ada Gift")
    blow = gm.entry(f"{then.format(gift=gift)}\nhit Ada 30")
    assert gm.play("audit Ada")["chain"] == [end] * is_a_cause + [blow]


def test_an_effect_on_the_killer_may_be_decisive(gm):
    rage = gm.entry(f"{PARTY}effect Orc Rage damage+=15")
    blow = gm.entry("attack Orc Ada --damage 5 --dice 15")
    audit = gm.play("audit Ada")
    assert (audit["decisive"], audit["roles"]) == ([rage, blow], {str(rage): "harm", str(blow): "harm"})


@pytest.mark.parametrize("secrecy", ["", "--secret"])
def test_a_line_played_each_turn_is_harm_and_is_named_although_a_round_ends_with_it(gm, secrecy):
    gm.play(f"{PARTY}fight start Ada,Orc\nnext\neffect Orc Daze --save wis --vs 30")
    venom, fatal = gm.entry(f"effect Ada Venom --each-turn 'hit 10d2+20' {secrecy}"), gm.entry("next")
    assert gm.play("audit Ada")["roles"] == {str(venom): "harm", str(fatal): "harm"}
    assert re.search(r'Ada is hit by "Venom" for \d+, and dies. Hit points 10 -> 0.', gm.prose("audit Ada"))


def test_a_step_on_the_timing_track_tells_the_victims_save_once(gm):
    gm.play("init Test --game aetherfall\nadd Bo\nadd Sera\nfight start Sera,Bo\nhit Bo 29")
    gm.play("next\nnext --dice 60\nnext\nnext --dice 60,60")
    for text in (gm.prose("audit Bo"), gm.prose("audit Bo --players")):
        assert "next acts" not in text and text.count("Bo fails a death save (60 against 49).") == 1


def test_a_turn_that_only_runs_an_effect_down_is_no_step_and_one_that_ends_it_is_timing(gm):
    gm.play(f"{PARTY}fight start Cora,Ada,Orc\nnext\neffect Ada Ward save+=4 --ends-before Cora")
    gm.play("effect Ada Luck check+=1 --for 1 minute")
    blow, _, ends, _ = (gm.entry(line) for line in ("hit Ada 1", "next", "next", "next"))
    fire = gm.entry(f"{FIRE} --dice 12")
    assert gm.play("audit Ada")["roles"] == {str(blow): "harm", str(ends): "timing", str(fire): "harm"}


def test_a_bane_that_ends_is_not_the_help_that_failed_to_come(gm):
    gm.play(f"{PARTY}effect Ada Bane save-=1 ac-=1\nhit Ada 10")
    aid = gm.entry("aid Ada medicine --healer Cora --dice 2")
    gm.play("cure Ada Bane\nhit Ada 10")
    assert gm.play("audit Ada")["roles"][str(aid)] == "no help"


# Near misses


@pytest.mark.parametrize(
    ("effects", "roll", "said"),
    [
        ("save+=1d4", "--dice 12,2", "One more on the save in entry 6 (14 against 15)"),
        ("save+=1d4 save-=1d6", "--bonus 1d8 --dice 10,3,4,5", "3 more on the save in entry 6 (12 against 15)"),
        ("save=advantage save+=1d4", "--dice 10,2,4", "One more on the save in entry 6 (14 against 15)"),
        ("save=disadvantage", "--dice 14,18", "One more on the save in entry 6 (14 against 15)"),
        ("save=disadvantage", "--dice 14,14", None),
    ],
)
def test_a_near_miss_is_found_past_the_dice_of_effects(gm, effects, roll, said):
    gm.play(f"{PARTY}effect Ada Fate {effects}\n{FIRE} {roll}")
    text = gm.prose("audit Ada")
    assert f"{said}, and Ada would have lived." in text if said else ", and Ada would" not in text


def test_a_near_miss_in_a_game_that_rolls_under(gm):
    gm.play("init Test --game cairn\nadd Bea hp=1 str=10\neffect Bea Charm save+=1d4\nhit Bea 3 --dice 12,2")
    gm.play("wait 1 hour --through")
    assert "2 less on the save in entry 4 (12 against 10), and Bea would have lived." in gm.prose("audit Bea")


# Secrets


def test_a_players_audit_names_no_secret_effect(gm):
    gm.play(f"{PARTY}fight start Orc,Ada\neffect Ada Malison save-=1d4 --from Orc --secret")
    gm.play(
        "effect Ada Canker --each-turn 'hit 2' --save con --vs 30 --secret\neffect Orc Frenzy damage+=1d4 attack+=1d4"
    )
    gm.play(f"next\nnext\nattack Orc Ada --damage 1 --dice 15,1,1\n{FIRE} --dice 15,1")
    secrets = ("Malison", "Canker", "Frenzy")
    told = {
        who: gm.prose(f"audit Ada --full {who}") + json.dumps(gm.play(f"audit Ada {who}")) for who in ("", "--players")
    }
    assert all(title in told[""] for title in secrets) and "One more" in told[""]
    assert not any(word.lower() in told["--players"].lower() for word in (*secrets, "One more", "14 against"))


def test_a_players_audit_names_no_secret_effect_that_killed(gm):
    gm.play(f"{PARTY}fight start Orc,Ada\neffect Ada Canker --each-turn 'hit 30' --secret\nnext")
    assert "Canker" in gm.prose("audit Ada --full")
    assert "canker" not in (gm.prose("audit Ada --full --players") + json.dumps(gm.play("audit Ada --players"))).lower()


# Figures that can be worked by hand


@pytest.mark.parametrize(
    ("lines", "fraction"),
    [
        (f"hit Ada 1\n{FIRE} --bonus 1d4 --dice 1,1", "23/40"),
        (f"effect Ada Bless save+=1d4\neffect Ada Bane save-=1d4\nhit Ada 1\n{FIRE} --dice 1,1,1", "7/10"),
        (f"effect Ada Luck save+=4 --uses 1\nhit Ada 1\nsave Ada wis\n{FIRE} --dice 1", "7/10"),
        (f"effect Ada Luck save+=4 --uses 2\nhit Ada 1\nsave Ada wis\n{FIRE} --dice 1", "1/2"),
        (  # half the time she has thrown it off
            f"fight start Ada,Orc\neffect Ada Bane save.dex-=4 --save wis --vs 11\nhit Ada 1\n"
            f"next --dice 1\n{FIRE} --dice 1",
            "4/5",
        ),
        (
            "fight start Orc,Ada\nafflict Ada restrained --for 1 minute\nhit Ada 1\nnext\nnext\n"
            "attack Orc Ada --damage 30 --dice 15,3",
            "3/4",
        ),
    ],
)
def test_the_chance(gm, lines, fraction):
    gm.play(PARTY + lines)
    assert gm.play("audit Ada")["fraction"] == fraction


def test_a_keeper_branches_in_a_fight_too_big_for_the_whole_table_though_only_a_turn_harms_her(gm, monkeypatch):
    monkeypatch.setattr(death_odds, "WORTH_TRYING", 0)
    gm.play(f"{PARTY}fight start Orc,Cora,Ada\n{BLESS}\neffect Cora Burning --each-turn 'hit 1'\nhit Ada 1")
    gm.play(f"hit Orc 1d6\nhit Orc 1d6\nnext --dice 2\n{FIRE} --dice 12")
    audit = gm.play("audit Ada")
    assert (Fraction(audit["fraction"]), audit["whole_table"]) == (Fraction(11 * 10 + 9 * 14, 400), False)


def test_counts_that_an_effect_splits_in_two_are_not_taken_for_a_loop(gm, seat, tmp_path):
    """The effect does nothing but split the counts, and it is used up before the split."""
    fractions = []
    for table, line in ((gm, "effect Sera Steady check+=0 --uses 1 --for 6 counts"), (seat(tmp_path / "b"), "note x")):
        table.play("init Test --game aetherfall\nadd Kael\nadd Sera\nhit Kael 29")
        table.play(f"{line}\naid Kael medicine --target 10 --healer Sera\nwait 9 counts --dice 60,90,60,60")
        fractions.append(table.play("audit Kael")["fraction"])
    assert fractions[0] == fractions[1] is not None


def test_the_odds_with_a_step_left_out_wait_until_they_are_asked_for(gm, monkeypatch):
    blow = gm.entry(f"{PARTY}{BLESS}\nhit Ada 1")
    arrow, fire = gm.entry("hit Cora 4 --dice 2"), gm.entry(f"{FIRE} --dice 12")
    with monkeypatch.context() as patch:
        patch.setattr(death_odds, "_without", lambda *_: pytest.fail("The text has no use for them."))
        gm.text("audit Ada --full")
    without = gm.play("audit Ada")["without"]
    assert {int(place): odds["death_chance"] for place, odds in without.items()} == {blow: 0.59, arrow: 0.5, fire: 0}
    monkeypatch.setattr("wyrdlog.rules.odds.audit.odds_of_death", None)
    assert gm.play("audit Ada")["without"] == without


# Against plain simulation of whole fights

FIGHTS_A_GAME = int(os.environ.get("WYRDLOG_FIGHTS", "1"))
TRIALS = int(os.environ.get("WYRDLOG_TRIALS", "800"))
LONGEST_FIGHT = int(os.environ.get("WYRDLOG_LONGEST_FIGHT", "32"))


def a_death(seat, tmp_path, seeded, game, seed):
    """A fight with every kind of effect, and the name of who died in it."""
    fight = FIGHTS[game]  # whose blessing and bane cancel out, and would hide a fault in both
    shield = " attacked-=1d8" if "attack" in fight.blessing else ""
    fight = fight._replace(blessing=fight.blessing.replace("1d4", "1d12").replace(" --from", f"{shield} --from"))
    for attempt in range(100):
        gm = seat(tmp_path / f"{attempt}.wyrd")
        if name := fight_to_a_death(gm, fight, seeded(100 * seed + attempt), extras=0.4, longest=LONGEST_FIGHT):
            return gm, name
    raise AssertionError("No one died.")


@pytest.mark.parametrize("seed", range(FIGHTS_A_GAME))
@pytest.mark.parametrize("game", FIGHTS)
def test_the_odds_of_a_whole_fight_are_those_of_playing_it_again_and_again(seat, tmp_path, seeded, game, seed):
    gm, name = a_death(seat, tmp_path, seeded, game, seed)
    audit = gm.play(f"audit {name}")
    danger = [entry for entry in gm.client.campaign.view().forwards() if entry.number >= audit["start"]]
    plain = PlainPlay(danger, gm.sheet(name)["id"], audit["whole_table"], TRIALS)
    chance, share = audit["death_chance"], plain.simulated(danger, danger[0].before)
    print(f"{game} {seed}: {len(danger)} entries, {audit['exact']=}, {audit['whole_table']=}, {chance=}, {share=}")
    assert plain.is_near(chance, share) or abs(chance - share) <= 2 * audit["margin"]
    place, without = Random(seed).choice(list(audit["without"].items()))
    share = plain.simulated([entry for entry in danger if entry.number != int(place)], danger[0].before)
    assert plain.is_near(without["death_chance"], share) or not without["exact"]
