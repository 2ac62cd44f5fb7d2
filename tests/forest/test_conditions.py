"""The twenty Special Conditions. Encumbered and Fatigued are with load and Fatigue."""

import pytest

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


def test_given_again_a_condition_takes_the_new_terms(gm):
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
        ("afflict Bo poisoned --for 3 counts", "no length"),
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
        gm.play("afflict Bo bleeding --for 3 rounds\n wait 5 rounds")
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
