"""The twenty Special Conditions. Encumbered and Fatigued are with load and Fatigue."""

import json

import pytest

from wyrdlog.rules import command_codec
from wyrdlog.rules.campaign import Signature
from wyrdlog.rules.live_dice import LiveDice

AFFLICTIONS = {
    "bleeding": "loses 1 Vitality",
    "blinded": "checks that need sight",
    "bound": "within 3 m",
    "charmed": "as a friend",
    "cursed": "its own remedy",
    "diseased": "its rank",
    "distracted": "Anima checks",
    "dominated": "obeys spoken orders",
    "exhausted": "cannot run",
    "frightened": "flees",
    "locked": "no spells",
    "petrified": "neither move nor act",
    "poisoned": "-1 on Corpus",
    "prone": "a Move to stand",
    "restrained": "no movement",
    "sickened": "keeps nothing down",
    "slowed": "one action a round",
    "stunned": "takes no action",
}


@pytest.mark.parametrize(("name", "meaning"), AFFLICTIONS.items())
def test_each_is_explained_on_the_sheet_until_cured(gm, name, meaning):
    gm.play(f'afflict Bo {name} --from "a hex" --effect "hears bells"')
    gm.has("Bo", conditions=[name])
    sheet = gm.prose("show Bo")
    assert meaning in sheet and "hears bells; from a hex" in sheet
    gm.play(f"cure Bo {name}")
    gm.has("Bo", conditions=[])


@pytest.mark.parametrize(
    ("name", "roll", "total", "target"),
    [
        ("blinded", "check Bo anima --sight", 10, 22),
        ("blinded", "check Bo anima", 10, 13),
        ("blinded", "attack Bo Mira", 10, 22),
        ("blinded", "attack Mira Bo --vs 16", 12, 13),
        ("bound", "attack Bo Mira", 10, 13),
        ("distracted", "check Bo anima", 10, 16),
        ("distracted", "save Bo anima", 10, 10),
        ("distracted", "check Bo corpus", 10, 13),
        ("exhausted", "save Bo spiritus", 9, 10),
        ("petrified", "attack Mira Bo", 12, 13),
        ("poisoned", "save Bo corpus", 9, 10),
        ("poisoned", "save Bo anima", 10, 10),
        ("knocked-prone", "attack Mira Bo", 12, 10),
        ("prone", "attack Mira Bo --ranged", 12, 16),
        ("held", "attack Mira Bo --ranged", 12, 10),
        ("sickened", "check Bo anima", 9, 13),
        ("slowed", "attack Bo Mira", 10, 16),
        ("slowed", "check Bo corpus", 10, 13),
        ("stunned", "attack Mira Bo", 12, 10),
    ],
)
def test_each_changes_the_rolls_that_it_names(gm, rolled, name, roll, total, target):
    gm.play(f"afflict Bo {name}")
    assert rolled(f"{roll} --dice 10")[:2] == (total, target)


def test_a_targets_openings_add(gm, rolled):
    gm.play("afflict Bo prone\n afflict Bo stunned")
    assert rolled("attack Mira Bo --vs 19 --dice 10")[1] == 13


@pytest.mark.parametrize("name", ["frightened", "petrified", "restrained", "stunned"])
def test_one_who_cannot_attack_may_still_save(gm, rolled, name):
    gm.play(f"afflict Bo {name}")
    assert f"cure Bo {name}" in gm.refused("attack Bo Mira")
    assert rolled("save Bo corpus --dice 10") == (10, 10, True)


@pytest.mark.parametrize(("name", "movement"), [("slowed", 4), ("restrained", 0), ("petrified", 0), ("bound", 9)])
def test_each_changes_the_movement_that_it_names(gm, name, movement):
    gm.play(f"give Bo tent --slots 4\n afflict Bo {name}")
    gm.has("Bo", movement=movement, immobilised=False)


def test_petrified_replaces_other_armour(gm):
    gm.play("adjust Bo armour=9\n afflict Bo petrified\n hit Bo 8")
    gm.has("Bo", armour=6, vitality=10)


def test_locked_lasts_one_round(gm):
    gm.play("afflict Bo locked\n wait 1 round")
    gm.has("Bo", conditions=[])


def test_only_a_full_rest_clears_exhausted(gm):
    gm.play("afflict Bo exhausted\n rest short")
    gm.has("Bo", conditions=["exhausted"])
    gm.play("rest full")
    gm.has("Bo", conditions=[])


@pytest.mark.parametrize("charmer", ["Mira", "witch"])
def test_charmed_ends_when_its_source_hits(gm, charmer):
    gm.play(f"afflict Bo charmed --from {charmer}\n hit Bo 1 --from wolf")
    gm.has("Bo", conditions=["charmed"])
    gm.play(f"hit Bo 1 --from {charmer}")
    gm.has("Bo", conditions=[])


@pytest.mark.parametrize("name", ["restrained", "frightened"])
@pytest.mark.parametrize("unit", ["rounds", "ticks"])
def test_a_save_is_repeated_each_round_or_tick(gm, name, unit):
    gm.play(f"afflict Bo {name} --save anima --vs 15\n wait 2 {unit} --dice 14,14")
    gm.has("Bo", conditions=[name])
    gm.play(f"wait 2 {unit} --bonus 1 --dice 14")
    gm.has("Bo", conditions=[])


def test_disease_strikes_each_day_from_infection_through_armour(gm):
    gm.play("adjust Bo armour=5\n wait 5 hours\n afflict Bo diseased --damage 1d4\n wait 23 hours")
    gm.has("Bo", vitality=12)
    gm.play("wait 25 hours --dice 3,4")
    gm.has("Bo", vitality=5)


def test_given_again_with_no_end_a_condition_has_none(gm):
    gm.play("afflict Mira,Bo poisoned --for 1 hour")
    assert "No longer" not in gm.prose("afflict Bo poisoned")
    gm.play("wait 1 hour")
    gm.has("Mira", conditions=[])
    gm.has("Bo", conditions=["poisoned"])
    assert "already has" in gm.refused("afflict Bo poisoned")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("afflict Bo encumbered", "the pack"),
        ("cure Bo fatigued", "the markers"),
        ("cure Bo poisoned", "does not have"),
        ("afflict Bo poisoned --damage 2", "Only Diseased"),
        ("afflict Bo poisoned --for 3 counts", "timing track"),
        ("afflict Bo grumpy", "grumpy"),
        ("aid Bo first-aid --healer Mira", "not Bleeding"),
    ],
)
def test_refusals_name_the_cause(gm, line, cause):
    assert cause in gm.refused(line)


class TestBleeding:
    @pytest.fixture(autouse=True)
    def bleeding(self, gm):
        gm.play("adjust Bo armour=5\n afflict Bo bleeding")

    @pytest.mark.parametrize(
        ("time", "vitality"), [("wait 3 rounds", 9), ("wait 1 minute", 12), ("wait 35 minutes", 9), ("rest 1 hour", 6)]
    )
    def test_it_costs_one_a_round_or_tick_and_rest_restores_nothing(self, gm, time, vitality):
        gm.play(time)
        gm.has("Bo", vitality=vitality)

    def test_it_brings_the_check_and_then_costs_corpus(self, gm):
        gm.play("wait 14 rounds --through --dice 2")
        gm.has("Bo", vitality=0, corpus=8, conditions=["bleeding", "bloodied"])

    def test_its_last_round_still_costs(self, gm):
        gm.play("cure Bo bleeding\n afflict Bo bleeding --for 3 rounds\n wait 5 rounds")
        gm.has("Bo", vitality=9, conditions=[])

    @pytest.mark.parametrize(("face", "vitality", "conditions"), [(11, 12, []), (10, 11, ["bleeding"])])
    def test_first_aid_lands_before_its_ticks_loss(self, gm, face, vitality, conditions):
        gm.play(f"aid Bo first-aid --healer Mira --bonus 2 --dice {face}")
        gm.has("Bo", vitality=vitality, conditions=conditions)

    def test_a_healer_must_be_able_to_act(self, gm):
        gm.play("afflict Mira stunned")
        assert "cannot give first aid" in gm.refused("aid Bo first-aid --healer Mira")

    def test_any_healing_stops_it(self, gm):
        gm.play("heal Bo 1")
        gm.has("Bo", conditions=[])


class TestASecondCase:
    @pytest.fixture
    def fevers(self, gm):
        first = gm.entry("afflict Mira diseased --effect 'marsh fever' --damage 1d4")
        gm.play("wait 1 hour\n afflict Mira diseased --effect 'the shakes' --damage 1d4")
        return first

    def test_each_disease_keeps_its_own_clock(self, gm, fevers):
        gm.play("wait 23 hours --dice 1")
        gm.has("Mira", vitality=13, conditions=["diseased"])
        gm.play("wait 1 hour --dice 4")
        gm.has("Mira", vitality=9)

    def test_each_disease_keeps_its_own_dice(self, gm, fevers):
        gm.play(f"wait 2 days --dice 1,3,1,4\n undo {fevers}")
        gm.has("Mira", vitality=7)

    def test_cure_ends_one_when_told_which_and_otherwise_all(self, gm, fevers):
        assert "More than one" in gm.refused("cure Mira diseased --which 1d4")
        assert "marsh fever" in gm.refused("cure Mira diseased --which gout")
        assert "still Diseased" in gm.prose("cure Mira diseased --which marsh")
        assert "marsh" not in gm.prose("show Mira") and "the shakes" in gm.prose("show Mira")
        gm.play("wait 1 day --dice 2\n afflict Mira diseased --damage 1\n cure Mira diseased\n wait 1 week")
        gm.has("Mira", vitality=12, conditions=[])

    @pytest.mark.parametrize("name", ["cursed", "poisoned"])
    def test_no_terms_are_lost(self, gm, name):
        gm.play(f"afflict Bo {name} --effect warts\n afflict Bo {name} --effect hiccups --for 1 hour")
        assert "warts" in gm.prose("show Bo") and "hiccups" in gm.prose("show Bo")
        gm.play("wait 1 hour")
        assert "warts" in gm.prose("show Bo") and "hiccups" not in gm.prose("show Bo")

    @pytest.mark.parametrize("times", [("3 days", "1 round"), ("1 round", "3 days")])
    def test_the_longer_time_stands(self, gm, times):
        gm.play("afflict Bo poisoned --for {}\n afflict Bo poisoned --for {}\n wait 71 hours".format(*times))
        gm.has("Bo", conditions=["poisoned"])
        gm.play("wait 1 hour")
        gm.has("Bo", conditions=[])

    def test_a_longer_time_does_not_put_off_the_next_toll(self, gm):
        gm.play(
            "afflict Bo diseased --damage 2 --for 2 days\n wait 23 hours\n afflict Bo diseased --damage 2\n wait 1h"
        )
        gm.has("Bo", vitality=10)

    def test_two_wounds_bleed_as_one(self, gm):
        gm.play(
            "afflict Bo bleeding --for 2 ticks\n wait 5 minutes\n afflict Bo bleeding --from wolf\n wait 35 minutes"
        )
        gm.has("Bo", vitality=8, conditions=["bleeding"])


@pytest.mark.parametrize(
    ("name", "time"), [("stunned", "1 round"), ("bleeding", "1 tick"), ("wounded", "1 tick"), ("diseased", "1 day")]
)
def test_a_save_that_was_asked_for_is_rolled(gm, name, time):
    gm.play(f"afflict Bo {name} --save anima --vs 13\n wait {time} --dice 12")
    gm.has("Bo", conditions=[name])
    assert f"Save to end {name.title()}" in gm.prose(f"wait {time} --dice 13")
    gm.has("Bo", conditions=[])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("afflict Bo stunned --vs 13", "Add --save"),
        ("save Bo corpus --bypass --to anima", "no damage for --to and --bypass"),
        ("attack Mira Bo --pierce 2", "no damage for --pierce"),
        ("attack Mira Bo --from sword", "is not one"),
        ("echo Bo vitality lantern", "takes no text"),
        ("rest full --care", "no game"),
    ],
)
def test_an_option_that_could_do_nothing_is_refused(gm, line, cause):
    assert cause in gm.refused(line)


class TestThoseWhoCannotAct:
    @pytest.mark.parametrize(
        "cause",
        ["afflict Bo petrified", "afflict Bo stunned", "adjust Bo anima=0", "give Bo sack --slots 8\n fatigue Bo 2"],
    )
    @pytest.mark.parametrize(
        "deed",
        [
            "attack Bo Mira",
            "hit Bo 3 --absorb",
            "hit party 3 --defence dodge",
            "aid Mira first-aid --healer Bo",
            "treat Mira mild --healer Bo",
        ],
    )
    def test_they_do_not(self, gm, cause, deed):
        gm.play(f"give Bo targe --shield shield\n afflict Mira bleeding\n consequence Mira mild Sore\n {cause}")
        assert gm.refused(deed).startswith("Bo is ")

    def test_a_marker_that_found_a_slot_stops_only_their_feet(self, gm):
        assert gm.play("give Bo sack --slots 9\n fatigue Bo\n attack Bo Mira --dice 15")["success"]


def test_a_disease_stored_with_no_number_keeps_its_dice(gm):
    hit = gm.entry("hit Bo 1")
    bo = gm.sheet("Bo")["id"]
    stored = command_codec.load("forest.afflict", json.dumps({"who": [bo], "condition": "diseased", "damage": "1d4"}))
    played = gm.client.campaign.play(stored, LiveDice(), Signature("Sam"))
    assert played.replayed.events[0].case == 0
    gm.play(f"wait 1 day --dice 3\n undo {hit}")
    gm.has("Bo", vitality=9)


def test_a_disease_whose_terms_are_amended_keeps_its_dice(gm):
    disease = gm.entry("afflict Bo diseased --damage 1d4")
    gm.play(f"wait 1 day --dice 3\n amend {disease} 'afflict Bo diseased --damage 1d4+1 --effect ague'")
    gm.has("Bo", vitality=8)


@pytest.mark.parametrize(
    "lines",
    [
        "fight start Mira,Bo; {0} 1 round; {0} 3 rounds",
        "{0} 1 round; fight start Mira,Bo; {0} 3 rounds",
        "fight start Mira,Bo; {0} 1 round; fight end; {0} 3 rounds; fight start Mira,Bo",
    ],
)
def test_a_condition_given_again_around_a_fight_is_one_case_with_one_save(gm, lines):
    again = "afflict Mira blinded --save corpus --vs 19 --for"
    gm.play(lines.format(again).replace("; ", "\n"))
    assert "for longer" in gm.refused(f"{again} 1 round")
    for _ in range(3):
        gm.has("Mira", conditions=["blinded"])
        assert gm.prose("next --dice 2").count("Save to end") == 1
        gm.play("next")
    gm.has("Mira", conditions=[])
