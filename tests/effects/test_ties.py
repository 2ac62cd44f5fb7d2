"""`--while`: what lasts as long as a condition."""

import pytest


def borne(gm, name):
    sheet = gm.sheet(name)
    return [*sheet["conditions"], *sheet["effects"]]


@pytest.mark.parametrize(
    "ending", ["cure Ada grappled", "afflict Orc stunned", "kill Orc --cause age", "retire Orc", "wait 1 hour"]
)
def test_it_ends_however_the_condition_does(fifth, ending):
    fifth.play("""afflict Ada grappled --from Orc --for 1 minute
        afflict Ada restrained --from Orc --while grap
        effect Ada Squeezed ac-=2 --while restrained""")
    assert "until they are no longer grappled" in fifth.prose("show Ada")
    fifth.has("Ada", ac=8)
    fifth.play(ending)
    assert borne(fifth, "Ada") == []
    fifth.has("Ada", ac=10)
    fifth.play("undo")
    assert borne(fifth, "Ada") == ["grappled", "restrained", "Squeezed"]


def test_it_passes_over_those_without_the_condition(fifth):
    assert "Ada has no condition 'charmed'" in fifth.refused("afflict Ada incapacitated --while charmed")
    fifth.play("resist Ada charmed --immune\nadjust Orc spell_dc=30\nuse Orc hypnotic pattern Ada,Cora")
    assert (borne(fifth, "Ada"), borne(fifth, "Cora")) == ([], ["charmed", "incapacitated"])
    fifth.play("concentrate Orc --off")
    assert borne(fifth, "Cora") == []


def test_a_condition_that_an_immunity_holds_off_does_not_count(fifth):
    fifth.play("afflict Ada charmed\neffect Ada Calm immune=charmed\nsummon harpy\nuse Harpy luring Ada --dice 2")
    assert "incapacitated" not in borne(fifth, "Ada")


def test_it_is_tied_to_the_case_from_its_own_source(fifth):
    fifth.play("""afflict Ada poisoned --from wine
        afflict Ada poisoned --from Orc --for 1 minute
        afflict Ada paralyzed --from Orc --while poisoned
        effect Ada Queasy --from Cora --while poisoned
        wait 2 minutes""")
    assert borne(fifth, "Ada") == ["poisoned", "Queasy"]


def test_a_correction_that_takes_the_condition_takes_it_too(fifth):
    given = fifth.entry("afflict Ada hexed")
    tied = fifth.entry("effect Ada Slow attack-=1 --while hexed")
    assert fifth.play(f"undo {given}")["lapsed"] == [tied]


def test_a_condition_is_not_tied_to_itself(fifth):
    fifth.play("afflict Ada prone")
    assert "itself" in fifth.refused("afflict Ada prone --while prone")


def test_it_works_in_a_game_with_conditions_of_its_own(forest):
    forest.play("afflict Mira poisoned --for 1 round\nafflict Mira blinded --while poisoned")
    assert borne(forest, "Mira") == ["poisoned", "blinded"]
    forest.play("wait 2 rounds")
    assert borne(forest, "Mira") == []
