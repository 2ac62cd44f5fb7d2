"""The odds trust no list: they follow whatever a rule is seen to read, and agree with playing it all out."""

import json
import os
import shutil
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest

from tests.gm import wyrdlog
from tests.history.plain_play import FAILS_DEATH_SAVES, PlainPlay
from wyrdlog.projections.queries import statistics
from wyrdlog.refusal import Refusal
from wyrdlog.rules.odds import death_odds
from wyrdlog.rules.odds.death_odds import Odds

WICK = "init Test --game omens\nadd Wick\n"
CORA = WICK + "add Cora hp=20 --game 5e\nconcentrate Cora Ward\n"


@pytest.fixture
def audit(tmp_path, monkeypatch):
    """Installs Omens. Call it with a script, for the audit of Wick's death from one entry on."""
    info = tmp_path / "site" / "omens-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: omens\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[wyrdlog.games]\nomens = omens:GAME\n")
    shutil.copy(Path(__file__).with_name("omens.py"), info.parent)
    monkeypatch.setenv("PYTHONPATH", str(info.parent), prepend=os.pathsep)

    def audit(script, start):
        done = wyrdlog("play", "--json", cwd=tmp_path, stdin=f"{script}\naudit Wick --from {start}")
        assert (done.returncode, done.stderr) == (0, ""), done.stdout
        return json.loads(done.stdout.splitlines()[-1])

    return audit


def test_a_verb_that_reads_a_count(audit):
    found = audit(WICK + "gain Wick obol 1d6 --dice 2\ngain Wick gems 1d6\ntoll Wick", 3)
    assert (found["fraction"], found["chain"], found["without"]["3"]["death_chance"]) == ("1/2", [3, 5], 1)


def test_a_verb_that_reads_every_count_at_once(audit):
    found = audit(WICK + "gain Wick obol 1d4 --dice 3\ngain Wick gems 1d4 --dice 3\ntithe Wick", 3)
    assert (found["fraction"], found["decisive"]) == ("5/8", [3, 4, 5])


def test_a_count_that_did_no_harm_as_it_fell_might_have(audit):
    found = audit(WICK + "gain Wick obol 1d6 --dice 6\ntoll Wick\ncurse Wick --dice 6\nreap Wick", 3)
    assert found["fraction"] == "2/3"


def test_a_verb_that_reads_a_timer(audit):
    assert audit(WICK + "curse Wick --dice 6\nreap Wick", 3)["fraction"] == "1/3"


def test_a_verb_that_reads_someone_whom_it_does_not_name(audit):
    found = audit(CORA + "hit Cora 4 --dice 2\ndoom Wick", 5)
    assert (found["fraction"], found["decisive"], found["whole_table"]) == ("9/20", [5, 6], True)


def test_whoever_is_read_unnamed_is_still_branched_in_a_fight_too_big_for_the_whole_table(audit):
    brawl = "".join(f"hit Orc{number} 1d6\n" for number in (1, 2, 3, 4) * 3)
    found = audit(CORA + f"add Orc hp=30 --npc --count 4 --game 5e\nhit Cora 4 --dice 2\n{brawl}doom Wick", 6)
    assert (found["fraction"], found["decisive"], found["whole_table"]) == ("9/20", [6, 19], False)


def test_someone_elses_roll_that_might_have_killed_them_counts(audit):
    found = audit(WICK + "add Moth\nfumble Moth --dice 3\ncurse Wick --dice 6\nreap Wick", 4)
    assert (found["fraction"], found["chain"]) == ("1/2", [4, 5, 6])


def test_someone_elses_part_of_a_group_entry_that_reaches_the_victim_counts(audit):
    found = audit(WICK + "add Moth\nfumble Wick,Moth --dice 3,3\ncurse Wick --dice 6\nreap Wick", 4)
    assert found["fraction"] == "11/24"  # Moth lives to fumble 3 times in 16; the curse takes a third of the rest


@pytest.mark.parametrize("verb", ["draw", "cast"])
def test_the_victims_part_of_a_group_entry_may_read_what_came_of_anothers(audit, verb):
    found = audit(f"init Test --game omens\nadd Moth\nadd Wick\n{verb} Moth,Wick --dice 1", 4)
    assert (found["fraction"], found["whole_table"]) == ("1/4", True)


def test_damage_rolled_once_in_anothers_part_still_branches(gm):
    gm.play("init Test --game 5e\nadd Ben hp=30\nadd Ada hp=2\nhit Ben,Ada 1d6 --dice 6")
    assert Fraction(gm.play("audit Ada")["fraction"]) == Fraction(3, 6) + Fraction(2, 6) * FAILS_DEATH_SAVES


def test_the_rest_of_a_large_party_leaves_the_odds_exact(gm):
    gm.play("init Test --game aetherfall\n" + "".join(f"add {name}\n" for name in ("Ben", "Cy", "Ada", "Dee", "Eve")))
    gm.play("hit party 29\nheal Ben,Cy,Dee,Eve 5\nrest 2 hours --care --through --dice 99,99,99")
    assert gm.play("audit Ada --from 9")["fraction"] == "33201/35152"


def test_a_round_of_a_fight_is_time(gm):
    gm.play("init Test --game 5e\nadd Ada hp=5 ac=11\nadd Orc hp=9 --npc\nfight start Orc,Ada")
    gm.play("afflict Ada restrained --for 1 minute\nhit Ada 1\nnext\nnext")
    gm.play("attack Orc Ada --bonus 0 --damage 30 --dice 15,3")
    assert gm.play("audit Ada")["fraction"] == "3/4"


def test_an_attacker_who_might_have_fallen_first_is_branched(gm):
    gm.play("init Test --game 5e\nadd Ada hp=5 ac=11\nadd Orc hp=4 --minion\nhit Ada 1\nhit Orc 1d4 --dice 1")
    gm.play("attack Orc Ada --bonus 0 --damage 30 --dice 15")
    assert [gm.play("audit Ada")[key] for key in ("fraction", "whole_table")] == ["3/8", True]
    assert gm.play("audit Ada --players")["whole_table"] is None


def test_initiative_leaves_the_odds_exact(gm):
    gm.play("init Test --game 5e\n" + "".join(f"add {name} hp=5\n" for name in ("Ada", "Ben", "Cy", "Dee", "Eve")))
    gm.play("hit Ada 1\nfight start\nhit Ada 1d12 --dice 12")
    found = gm.play("audit Ada")
    assert (Fraction(found["fraction"]), found["whole_table"]) == ((4 + 5 * FAILS_DEATH_SAVES) / 12, True)


@pytest.mark.parametrize("scope", ["--until 6", "--only Moth"])
def test_a_hold_on_one_count_leaves_the_rest_of_the_sheet_to_branch(audit, scope):
    script = WICK + "add Moth\ngain Wick,Moth gems 1\ngain Wick obol 1d6 --dice 2\ngain Wick,Moth gems 1\ntoll Wick\n"
    found = audit(f"{script}amend 6 'gain Wick,Moth gems 2' {scope}", 4)
    assert found["fraction"] == "1/2"


def test_a_hold_on_a_count_puts_it_back_in_every_branch(audit):
    script = WICK + "gain Wick obol 1d6 --dice 2\nnote quiet\ntoll Wick\namend 3 --die 1=3 --until 4"
    found = audit(script, 3)
    assert (found["fraction"], found["decisive"]) == ("1", [5])


# Against playing it all out, with nothing watched, skipped or read in bands

GAMES = {
    "5e": (
        "add Ada hp=6 ac=12\nadd Ben hp=5 ac=12\nadd Orc hp=5 ac=10 --minion\nfight start Orc,Ada,Ben",
        "attack Orc {} --bonus 4 --damage 1d4+1|attack {} Orc --bonus 2 --damage 1d4|next|next|heal {} 1d4"
        "|hit {} 1d6|hit Ada,Ben 1d4|afflict {} restrained --for 2 rounds|aid Ada medicine --healer Ben"
        "|concentrate {} Bless --for 1 round|wait 1 round --through|save party dex --vs 12 --damage 1d4 --half",
    ),
    "forest": (
        "add Ada corpus=6 anima=9 spiritus=9\nadd Ben corpus=6 anima=9 spiritus=9\n"
        "add Orc corpus=5 anima=8 spiritus=8 max_vitality=2 --minion",
        "attack Orc {} --damage 1d6|attack {} Orc --damage 1d4|hit {} 1d6|hit {} 4|heal {} 1d4|afflict {} bleeding"
        "|aid Ada first-aid --healer Ben --through|wait 1 round --through|gain {} gold 1d4",
    ),
    "aetherfall": (
        "add Ada\nadd Ben\nhit Ada,Ben 22",
        "hit {} 1d8|hit {} 1d8|aid Ada medicine --target 50 --healer Ben|aid {} potion 1d4|wait 3 counts|wait 5 counts"
        "|rest 1 hour --through",
    ),
    "cairn": (
        "add Ada hp=3 str=6 dex=9 wil=9\nadd Ben hp=3 str=6 dex=9 wil=9",
        "hit {} 1d6|hit Ada,Ben 1d4|heal {} 1d4|check {} wil|wait 40 minutes --through",
    ),
}
BLESSED = {
    "5e": "effect party Bless attack+=1d2 save+=2 --from Ben --concentration --for 2 rounds"
    "|effect {} Cover ac+=2 attacked-=1 --uses 1|effect {} Burning --each-turn 'hit 1d2' --save dex --ends-after Orc"
    "|effect Ben Bane save-=3 resist=all --from Orc --concentration",
    "forest": "effect {} Bless save+=1d2 --uses 1|effect {} Cover attacked=major-disadvantage armour+=1 --for 1 round",
    "aetherfall": "effect Ben Steady check+=20 --uses 1 --for 4 counts|effect Ben Shaken check-=9 --for 2 counts",
    "cairn": "effect {} Charm save+=1d2 --uses 1|effect {} Curse save-=3 armour+=1 --save wil",
}
TRIALS = 1_500


def a_death(gm, game, random, with_effects):
    opening, lines = GAMES[game]
    lines += f"|{BLESSED[game]}" * 2 * with_effects
    gm.play(f"init Test --game {game}\n{opening}")
    while not (graves := [g for g in statistics.of_campaign(gm.client.campaign.view()).graves if g.name != "Orc"]):
        with suppress(Refusal):
            gm.play(random.choice(lines.split("|")).format(random.choice(["Ada", "Ada", "Ben"])))
    return graves[0]


@pytest.mark.parametrize("seed", range(int(os.environ.get("WYRDLOG_DEATHS", "3"))))
@pytest.mark.parametrize("is_whole_table", [True, False])
@pytest.mark.parametrize("game", GAMES)
def test_exact_odds_are_those_of_playing_it_all_out(gm, seeded, monkeypatch, game, is_whole_table, seed):
    monkeypatch.setattr(death_odds, "WORTH_TRYING", 10**100 * is_whole_table)
    monkeypatch.setattr(death_odds, "WHOLE_TABLE", 10**7)
    grave = a_death(gm, game, seeded(seed), with_effects=seed % 3 == 2)
    replayed_entries = [p for p in gm.client.campaign.view().forwards() if p.number <= grave.entry][-6:]
    replayed_entries = [p for p in replayed_entries if grave.id in p.before.characters]
    found = gm.play(f"audit {grave.name} --from {replayed_entries[0].number}")
    assert found["exact"] and found["whole_table"] >= is_whole_table
    plain = PlainPlay(replayed_entries, grave.id, found["whole_table"], TRIALS)
    assert plain.agrees(found["death_chance"], replayed_entries, replayed_entries[0].before)
    assert plain.agrees(found["fall_chance"], replayed_entries, replayed_entries[0].before, falls=True)
    place, without = next(iter(found["without"].items()))
    assert plain.agrees(
        without["death_chance"], [p for p in replayed_entries if p.number != int(place)], replayed_entries[0].before
    )


@pytest.mark.parametrize("is_whole_table", [True, False])
def test_a_full_audit_tells_the_gm_when_the_others_fare_as_they_did(gm, monkeypatch, is_whole_table):
    monkeypatch.setattr(death_odds, "WORTH_TRYING", 10**100 * is_whole_table)
    gm.play("init Test --game 5e\nadd Ada hp=6\nadd Orc hp=5 --npc\nhit Ada 1d4 --dice 1\nhit Orc 1d8 --dice 1")
    gm.play("attack Orc Ada --damage 20 --dice 15")
    assert gm.play("audit Ada")["whole_table"] == is_whole_table
    assert ("as they really fared" in gm.prose("audit Ada --full")) != is_whole_table
    assert "really fared" not in gm.prose("audit Ada --full --players")


def test_a_difference_within_the_margin_of_an_estimate_is_no_change():
    estimate = Odds(Fraction(85, 100), samples=265)
    assert estimate.rise_to(Odds(Fraction(809, 1000))) == 0
    assert estimate.rise_to(Odds(Fraction(1, 2))) < 0 < estimate.rise_to(Odds(Fraction(1)))
    assert Odds(Fraction(1, 2)).rise_to(Odds(Fraction(49, 100))) == Fraction(-1, 100)
