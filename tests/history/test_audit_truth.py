"""What an audit says is so: each "would have lived" is put to the test by making that correction."""

import os
import re

import pytest

from tests.deadly_fights import FIGHTS, OTHER_FIGHTS, fight_to_a_death
from tests.history.test_audit import summaries
from wyrdlog.app.text.narration import dice_of
from wyrdlog.ledger.notation import faces_of

GAMES = FIGHTS | OTHER_FIGHTS
DEATHS_A_GAME = int(os.environ.get("WYRDLOG_DEATHS", "3"))
FALLS_OF_OWED_DICE = 3


def status_after(gm, correction, name, fatal):
    """Their status just after the fatal entry, once a correction is made. It is then taken back."""
    gm.play(f"{correction} --roll-owed")
    status = gm.sheet(name, f"--at {fatal}")["status"]
    gm.play("undo")
    return status


def ways_to_roll_better(gm, place, by):
    dice = enumerate(dice_of(gm.client.campaign.view().replayed(place)), 1)
    return [f"amend {place} --die {i}={die.face + by}" for i, die in dice if die.face + by in faces_of(die.sides)]


@pytest.mark.parametrize("seed", range(DEATHS_A_GAME))
@pytest.mark.parametrize("game", GAMES)
def test_every_would_have_lived_is_true(seat, tmp_path, seeded, game, seed):
    for attempt in range(100):
        gm, random = seat(tmp_path / f"{attempt}.wyrd"), seeded(100 * seed + attempt)
        with gm.client.all_or_nothing():
            name = fight_to_a_death(gm, GAMES[game], random, with_effects=seed % 2, extras=0.2, longest=45)
        if name:
            break
    told, lines = gm.prose(f"audit {name}"), gm.text(f"audit {name}").splitlines()
    audit = gm.play(f"audit {name}")
    assert len(lines) <= 25 and told.startswith(audit["story"]) and "..." not in told
    assert audit["death_chance"] <= audit["fall_chance"]

    claims = re.findall(r"would (?:very likely )?have lived without ([^.]*)\.", told)
    claimed = {int(number) for claim in claims for number in re.findall(r"\d+", claim.partition(", or of")[0])}
    assert claimed <= set(audit["decisive"]) and bool(claimed) != ("No one blow decided it" in told)
    for place in audit["decisive"] * FALLS_OF_OWED_DICE:
        assert status_after(gm, f"undo {place}", name, audit["fatal"]) not in ("dying", "dead", "lost"), place

    if miss := re.search(r"(One|\d) (more|less) on the [a-z ]+ in entry (\d+)", told):
        by, place = int(miss[1].replace("One", "1")) * (1 if miss[2] == "more" else -1), int(miss[3])
        statuses = {status_after(gm, line, name, audit["fatal"]) for line in ways_to_roll_better(gm, place, by)}
        assert statuses - {"dying", "dead", "lost"} and audit["roles"][str(place)] != "timing"


FIFTH = "init Test --game 5e\nadd Ada hp=10\nadd Ben hp=10\nadd Drake hp=50 --npc\n"


def test_the_dying_are_followed_to_the_end(gm):
    gm.play(FIFTH + "hit Ada 1d12 --dice 11\nsave Ada death --dice 9\nsave Ada death --dice 1")
    audit, told = gm.play("audit Ada"), gm.prose("audit Ada")
    assert (audit["fall_chance"], audit["death_chance"], audit["decisive"]) == (0.25, 0.10121875, [5])
    assert set(audit["roles"].values()) == {"harm"}
    assert "a 25% chance of going down, and a 10.1% chance of dying if no more help came (about 1 in 10)" in told
    assert "One more" not in told  # a 10 for the 9 would have left her dying


def test_an_estimate_follows_them_too(gm, monkeypatch):
    monkeypatch.setattr("wyrdlog.rules.odds.death_odds.EXACT", 10)
    gm.play(FIFTH + "hit Ada 1d12 --dice 11\nsave Ada death --dice 9\nsave Ada death --dice 1")
    audit = gm.play("audit Ada")
    assert not audit["exact"]
    assert (audit["fall_chance"], audit["death_chance"]) == pytest.approx((0.25, 0.101), abs=0.03)


def test_one_who_fell_and_was_healed_has_still_gone_down(gm):
    gm.play(FIFTH + "hit Ada 1d20 --dice 10\nheal Ada 9\nhit Ada 1d20 --dice 20")
    assert gm.play("audit Ada")["fall_chance"] == pytest.approx(1 - 9 / 20 * 9 / 20)


def test_the_story_names_the_breath_and_the_healer_who_fell(gm):
    gm.play(FIFTH + "learn Drake Breath 'save dex --vs 13 --damage 12'\nlearn Ben Salve 'heal 4'\nhit Ada 2")
    gm.play("use Ben Salve Ada\nfight start Drake,Ben,Ada")
    fall = gm.entry("hit Ben 10 --from Drake")
    gm.play("use Drake Breath Ada --dice 5\nnext --dice 12\nnext --dice 1\nnext\nnext --dice 3\nnext --dice 8")
    audit, told = gm.play("audit Ada"), gm.prose("audit Ada")
    assert audit["story"] == (
        "Ada was hit by Drake with Breath for 12, and went down in round 1 (entry 11). "
        "With Ben down too and unable to help, Ada died in round 2 (entry 16): three failed death saves."
    )
    assert (
        audit["roles"][str(fall)] == "no help" and "Ben is hit by Drake for 10, and is dying, so cannot help." in told
    )
    assert "Ada fails a death save (8 against 10), and dies." in told
    assert "Ben fails" not in told and "Ben passes" not in told and "Ben's death save" not in told


def test_the_story_says_that_they_were_stable_until_another_blow(gm):
    gm.play(FIFTH + "hit Ada 10 --from Drake\naid Ada medicine --healer Ben --dice 15,1\nhit Ada 2 --from trap")
    gm.play("hit Ben 10\nsave Ada death --dice 1")
    assert gm.play("audit Ada")["story"] == (
        "Ada was hit by Drake for 10, went down in entry 5, and was stable, thanks to Ben, until hit by the trap for 2 "
        "in entry 7. With Ben down too by then and unable to help, Ada died in entry 9: three failed death saves."
    )


def test_healed_wounds_are_not_counted_in_the_story(gm):
    gm.play(
        FIFTH + "hit Ada 9 --from wolf\nheal Ada 8\nscene\nhit Ada 3 --from Drake\nheal Ada 1 --from Ben\nhit Ada 30"
    )
    assert gm.play("audit Ada")["story"].endswith("Ada had already taken 3 damage from Drake.")
    assert "Ada is healed by Ben. Hit points 6 -> 7." in gm.prose("audit Ada")


@pytest.mark.parametrize(("face", "is_a_cause"), [(19, False), (13, True)])
def test_armour_lost_in_an_earlier_session_is_a_cause_only_if_it_decided_it(gm, face, is_a_cause):
    gm.play(FIFTH + "session start\nadjust Ada ac=16")
    change = gm.entry("adjust Ada ac=12")
    gm.play(f"session end\nsession start\nattack Drake Ada --damage 30 --dice {face}")
    assert gm.play("audit Ada")["roles"].get(str(change)) == ("harm" if is_a_cause else None)


HOUSE = """name = "House"
statuses = ["dying"]
[numbers]
hp = { kind = "pool", start = 3, label = "HP", overflow = "wounds" }
wounds = { kind = "track", boxes = 2, label = "Wounds" }
con = { kind = "count", start = 10 }
[hit]
to = "hp"
[save]
dice = "d20"
succeeds = "under"
[when.wounds.touched]
status = "dying"
[countdown.dying]
after = "1 round"
repeats = true
"""


def test_a_rules_files_death_is_told_as_it_was_in_play(gm, tmp_path):
    (rules := tmp_path / "house.toml").write_text(HOUSE + 'then = { save = "con", fail = { status = "dead" } }')
    gm.play(f"init Test --game '{rules}'\nadd Bea\nhit Bea 1d4 --from boar --dice 4")
    gm.play("wait 1 round --through --dice 3\nwait 1 round --through --dice 15")
    told = gm.prose("audit Bea")
    assert "Bea is hit by the boar for 4, and is dying. HP 3 -> 0, Wounds 0 -> 1." in told
    assert "Bea passes a save (3 against 10)." in told and "runs out" not in told
    assert gm.play("audit Bea")["fraction"] == "1/4"  # with no help, a save is failed sooner or later


@pytest.mark.parametrize("budget", [10, 10_000])
def test_dying_that_never_ends_is_no_death(gm, tmp_path, monkeypatch, budget):
    monkeypatch.setattr("wyrdlog.rules.odds.death_odds.EXACT", budget)
    monkeypatch.setattr("wyrdlog.rules.odds.death_odds.MOST_TRIALS", 60)
    (rules := tmp_path / "house.toml").write_text(
        HOUSE + 'then = { save = "con", fail = { condition = "groaning" } }\n[when.wounds.overflows]\nstatus = "dead"'
    )
    gm.play(f"init Test --game '{rules}'\nadd Bea\nhit Bea 1d6 --dice 6")
    audit = gm.play("audit Bea")
    assert (audit["fall_chance"], audit["death_chance"]) == pytest.approx((1 / 2, 1 / 6), abs=2 * audit["margin"])


def test_a_healers_near_miss_is_told(gm):
    gm.play(FIFTH + "hit Ada 10\naid Ada --healer Ben --dice 9\nsave Ada death --dice 1\nsave Ada death --dice 3")
    assert "One more on the medicine roll in entry 6 (9 against 10), and Ada would have lived." in gm.prose("audit Ada")
    assert status_after(gm, "amend 6 --die 1=10", "Ada", 8) == "stable"


def test_a_reaction_is_told_once_and_is_no_ruling(gm):
    gm.play(FIFTH + "hit Ada 1\nattack Drake Ada --bonus 4 --damage 7 --dice 8\nreact Ada shield --free\nhit Ada 25")
    assert "Ada reacts with Shield. Ada has Shield: AC +5; for 1 round. AC 10 -> 15." in summaries(gm)
    assert "ruled" not in gm.prose("audit Ada")


AETHERFALL = "init Test --game aetherfall\nadd Kael\nadd Sera\nadd Voss --npc\n"


def test_help_that_worked_is_told_though_they_fell_again_in_the_same_entry(gm, seeded):
    seeded(0)
    gm.play(AETHERFALL + "fight start Voss,Sera,Kael\nhit Kael 28 --from Voss\nnext")
    gm.play("effect Kael Burning --each-turn 'hit 9' --from Voss\naid Kael potion 2 --healer Sera\nnext --speed 4")
    while gm.sheet("Kael")["status"] != "dead":
        gm.play("next --speed 3")
    told = gm.prose("audit Kael")
    assert "Kael was felled by Voss in entry 6, was brought round by Sera, was hit by Voss's Burning for 9" in told
    assert "Kael is healed by Sera, is up again, is hit by Voss's Burning for 9, and is dying." in told
    assert "With no more help from Sera, Kael died" in told


def test_a_healer_who_made_them_stable_did_not_try_in_vain(gm):
    gm.play(AETHERFALL + "hit Kael 28\naid Kael medicine --target 60 --healer Sera\nwait 5 counts --dice 10,20")
    gm.play("hit Kael 5 --from Voss\nwait 3 counts --dice 00")
    told = gm.prose("audit Kael")
    assert "was stable, thanks to Sera, until hit by Voss for 5 in entry 8" in told and "in vain" not in told
    assert "Sera passes a medicine roll (20 against 60), and Kael is stable." in told


FOREST = "init Test\nadd Bo corpus=10 anima=10 spiritus=10\nadd Odo corpus=10 anima=10 spiritus=10\n"


def test_first_aid_that_failed_is_told(gm):
    gm.play(FOREST + "adjust Bo vitality=0 corpus=2\nafflict Bo bleeding\naid Bo first-aid --healer Odo --dice 8")
    gm.play("wait 1 hour --through")
    told = gm.prose("audit Bo")
    assert "Odo had tried in vain to help." in told and "Odo fails a first aid roll (8 against 13)" in told


def test_a_long_hunger_is_told_to_its_end(gm, seeded):
    seeded(0)
    gm.play(FOREST + "deprive Bo food\nwait 30 days --through")
    assert re.search(r"Over \d[^,]*, Bo fails [^.]*, and dies\.", told := gm.prose("audit Bo"))
    assert "..." not in told


def test_a_fate_blow_names_its_consequence_and_an_old_one_its_session(gm):
    gm.play("init Test --game fate\nadd Zird\nsession start\nhit Zird 7 --box 1 --severe 'Run through' --from Vane")
    gm.play("session end\nsession start\nhit Zird 5 --out\nkill Zird --cause axe")
    step = '4 before (Session 1) Zird is hit by "Vane" for 7, checks physical box 1, and takes the severe consequence'
    assert step in gm.prose("audit Zird")


def test_players_are_given_no_figures_that_a_secret_effect_makes_false(gm):
    gm.play(FIFTH + "effect Ada Hex save-=3 --secret\nsave Ada dex --vs 15 --damage 30 --dice 16")
    assert "(failed save: 13 against 15)" in gm.prose("audit Ada")
    assert "against 15" not in gm.prose("audit Ada --players")


def test_of_several_disputes_the_one_that_decided_it_comes_first(gm):
    gm.play(FIFTH + "hit Ada 9\nattack Drake Ada --damage 5 --dice 2\nhit Ada 11\ndispute 7 --why cover")
    gm.play("dispute 6 --why reach\ndispute 5 --why dark")
    assert gm.prose("audit Ada").endswith("cover So are entries 5 and 6.")


def test_steps_that_do_not_fit_are_summed_up_so_that_no_harm_goes_untold(gm):
    gm.play(FIFTH + "adjust Ada hp=60 max_hp=60")
    gm.play(
        "attack Drake Ada --damage 2 --dice 15\nattack Drake Ada --damage 2 --dice 2\n" * 29 + "kill Ada --cause sorrow"
    )
    told = gm.prose("audit Ada").partition("How it went")[2]
    assert len(gm.text("audit Ada").splitlines()) <= 25 and re.search(r"Entries \d+ to \d+: \d+ hits for", told)
    assert sum(map(int, re.findall(r"(?:hits?|by Drake) for (\d+)", told))) == 58


def test_harm_to_the_healer_may_decide_it(gm):
    gm.play(AETHERFALL + "drain Sera 16 --from march\nscene\nhit Kael 28\naid Kael medicine --target 60 --healer Sera")
    gm.play("wait 9 counts --dice 50,59,77,93")
    audit = gm.play("audit Kael")
    assert (audit["decisive"], audit["roles"]["5"]) == ([5, 7], "no help")
    assert status_after(gm, "undo 5", "Kael", 9) == "stable"
    assert "Sera is drained by the march for 16. Their help suffers for it." in gm.prose("audit Kael")


def test_a_concession_is_a_step_and_fixed_harm_has_no_odds(gm):
    gm.play("init Test --game fate\nadd Ash\nhit Ash 1 --box 1\nconcede Ash\nhit Ash 4 --out\nkill Ash --cause axe")
    told = gm.prose("audit Ash")
    assert "4 Ash concedes." in told and "checks physical box 1" in told and "there are no odds" in told


def test_a_held_death_says_that_it_is_told_as_played(gm):
    gm.play(FIFTH + "hit Ada 20\nnote after\nundo 5 --until 6")
    assert "the death was kept" in gm.prose("audit Ada")


def test_a_condition_that_is_a_noun_is_not_told_as_an_adjective(gm):
    gm.play(FIFTH + "learn Drake Web 'afflict restrained' 'afflict web'\nuse Drake Web Ada")
    gm.play("attack Drake Ada --damage 30 --dice 2,15")
    assert gm.play("audit Ada")["story"].endswith("Ada had been restrained and under Web since entry 6.")


def test_a_miss_at_someone_whose_name_ends_with_the_victims_is_not_counted_as_theirs(gm):
    gm.play("init Test --game 5e\nadd Ada hp=40\nadd 'Old Ada' hp=9\nadd Orc hp=9 --npc")
    gm.play("learn Orc Sweep '2x attack --damage 2'")
    gm.play("use Orc sweep 'Old Ada,Ada' --dice 2,15\n" * 19 + "hit Ada 99")
    told = gm.prose("audit Ada")
    assert "hits for" in told and "miss" not in told
