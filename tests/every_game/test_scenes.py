"""What a scene remembers."""


def test_a_session_begins_a_scene_in_which_no_one_has_been_hit(gm):
    gm.play("init Test --game fate\nadd K\nhit K 2 --mild Winded\nsession start")
    assert gm.play("treat K mild --self --dice +,+,+,+")["success"]


def test_a_line_says_whose_it_is_however_short_the_name(gm):
    gm.play("init Test --game aetherfall\nadd K wounds=7")
    assert "K: Wounds 7 -> 6 of 28: OK." in gm.text("heal K 1")
