"""What a scene remembers, and what a reply says of whom and when."""


def test_a_session_begins_a_scene_in_which_no_one_has_been_hit(gm):
    gm.play("init Test --game fate\nadd K\nhit K 2 --mild Winded\nsession start")
    assert gm.play("treat K mild --self --dice +,+,+,+")["success"]


def test_a_line_says_whose_it_is_however_short_the_name(gm):
    gm.play("init Test --game aetherfall\nadd K wounds=7")
    assert "K: Wounds 7 -> 6 of 28: OK." in gm.text("heal K 1")


def test_a_rest_stops_for_one_who_recovers_and_falls_again_at_one_stroke(gm):
    gm.play(
        "init Test\nadd Mira corpus=10 anima=10 spiritus=10 vitality=0\nafflict Mira diseased --damage 12\nwait 19h"
    )
    assert gm.play("rest full --dice 18")["seconds_left"] == 3 * 3600
