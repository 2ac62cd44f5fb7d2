"""What a report calls the things that only some games have."""


def test_a_burial_is_found_though_the_loss_for_good_came_later(gm):
    gm.play("init Test\nadd Mira corpus=10 anima=10 spiritus=10\nkill Mira --cause cold\nnote 'They bury Mira'")
    gm.play("recurse Mira --dice 2\nnote 'Wren asks after Mira'")
    assert gm.play("undo 5 --dry-run")["story"].endswith("Mira is no longer lost for good, but still dies: see note 6.")
    assert gm.play("undo 3")["story"].endswith("Mira lives: see note 4.")


def test_a_doom_save_that_now_succeeds_is_a_return(gm):
    gm.play("init Test\nadd Mira corpus=10 anima=10 spiritus=10\nkill Mira --cause cold\nrecurse Mira --now --dice 2")
    assert gm.play("amend 4 --die 1=18")["story"].endswith("Mira comes back to life instead of being lost for good.")


def test_a_consequence_that_now_recovers_is_one_difference(gm):
    gm.play("init Test --game fate\nadd Zird\nconsequence Zird severe 'Run through'")
    gm.play("treat Zird severe --self --bonus 9 --dice=+,+,+,+")
    assert 'Zird is no longer recovering from the severe consequence "Run through".' in gm.prose("undo 4")


def test_a_wait_on_the_timing_track_is_named_with_the_saves_that_fail_in_it(gm):
    gm.play("init Test --game aetherfall\nadd Dov\nhit Dov 1\nwait 9 counts")
    told = gm.prose("amend 3 'hit Dov 999' --dice 99,99,99")
    assert "During the wait of 9 counts, Dov fails 3 death saves and dies." in told
