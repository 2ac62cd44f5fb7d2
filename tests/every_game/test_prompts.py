"""What the table is asked: for dice, and for a Fate player's choice."""

import pytest


def answering(gm, *answers):
    """Have the table give these answers in turn. The list fills with all that it is shown."""
    left, shown = list(answers), []

    def ask(question, lines):
        shown.append(" ".join([*(line.lead + line.text for line in lines), question]))
        return left.pop(0)

    gm.client.ask = ask
    return shown


def dice(reply):
    return [(event["face"], event["typed"]) for event in reply["events"] if event["type"] == "rolled"]


class TestTheDiceRule:
    @pytest.fixture(autouse=True)
    def participants(self, gm):
        gm.play("init Test --game aetherfall --rule dice=table\nadd Kael\nadd Thug --npc")

    @pytest.mark.parametrize(
        ("line", "is_a_players"),
        [
            ("check Kael 50", True),
            ("roll d6 --for Kael", True),
            ("hit Thug d6 --from Kael", True),
            ("check Thug 50", False),
            ("hit Kael d6 --from Thug", False),
            ("roll d6", False),
        ],
    )
    @pytest.mark.parametrize("rule", ["auto", "players", "table"])
    def test_it_says_whose_dice_are_asked_for(self, gm, rule, line, is_a_players):
        asked = answering(gm, "3")
        gm.play(f"rule dice={rule}\n{line}")
        assert len(asked) == (rule == "table" or (rule == "players" and is_a_players))

    def test_typed_faces_come_first_and_the_rest_are_asked_one_by_one(self, gm):
        answering(gm, "2", "3")
        assert dice(gm.play("roll 3d6 --dice 1")) == [(1, True), (2, True), (3, True)]

    def test_a_face_that_the_die_lacks_is_asked_again(self, gm):
        asked = answering(gm, "101", "00")
        assert gm.play("check Kael 50")["total"] == 100
        assert "d100 for Kael's check" in asked[0]
        assert "not a face" in asked[1]

    def test_enter_has_the_program_roll_it(self, gm):
        answering(gm, "")
        assert dice(gm.play("roll d1")) == [(1, False)]

    def test_with_no_one_to_ask_it_refuses_and_names_the_die(self, gm):
        assert "d100 for Kael's check" in gm.refused("check Kael 50")


class TestAFateHit:
    @pytest.fixture(autouse=True)
    def cynere(self, gm):
        gm.play("init Test --game fate\nadd Cynere\naspect Cynere Bold")

    def test_the_player_picks_a_way_and_words_the_consequence(self, gm):
        asked = answering(gm, "9", "1", "", "Winded")
        gm.play("hit Cynere 4")
        assert "1) box 2 + mild consequence" in asked[0]
        gm.has("Cynere", physical=[2], consequences=[{"severity": "mild", "text": "Winded", "recovering": False}])

    def test_a_choice_that_is_too_little_is_kept_and_added_to(self, gm):
        answering(gm, "1")
        gm.play("hit Cynere 5 --moderate Cut")
        gm.has("Cynere", physical=[1])

    def test_an_extreme_asks_which_aspect_goes(self, gm):
        answering(gm, "1", "Timid", "bold")
        gm.play("hit Cynere 22 --box 2 --mild A --moderate B --severe C")
        gm.has("Cynere", aspects=["Timid"])

    def test_enter_cancels_it(self, gm):
        answering(gm, "")
        assert "nothing is recorded" in gm.refused("hit Cynere 4")

    def test_rolled_shifts_are_not_rolled_again_after_the_question(self, gm):
        gm.play("rule dice=table")
        answering(gm, "2", "1")
        assert dice(gm.play("hit Cynere 1d6")) == [(2, True)]
        gm.has("Cynere", physical=[2])

    def test_one_player_is_not_asked_to_choose_for_another(self, gm):
        gm.play("add Zird")
        answering(gm)
        assert "one at a time" in gm.refused("hit party 2")
