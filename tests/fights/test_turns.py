import pytest

from wyrdlog.interfaces.terminal import pipe, shell


@pytest.fixture
def forest(gm):
    gm.play("""init Test
        add Mira corpus=14 anima=10 spiritus=10
        add Wolf corpus=10 anima=8 spiritus=8 max_vitality=6 --minion --count 2""")
    return gm


@pytest.fixture
def fifth(gm):
    gm.play("init Test --game 5e\nadd Ada hp=10 dex=16\nadd Orc hp=15 dex=12 --minion --count 2")
    return gm


def turn(reply):
    return reply["turn"], reply["round"]


def test_turns_go_round_and_pass_over_the_dead_and_the_absent(forest):
    forest.play("add Bo corpus=9 anima=9 spiritus=9\nafflict Mira poisoned --for 1 round")
    assert turn(forest.play("fight start w2,Mira,Bo,w1")) == ("Wolf2", 1)
    assert "poisoned ends after this round" in str(shell.status_bar(forest.client))
    assert turn(forest.play("away Bo\nhit w2 9\nnext\nnext")) == ("Wolf1", 1)
    assert turn(forest.play("next")) == ("Mira", 2) == turn(forest.play("show"))
    assert forest.play("show")["clock"] == forest.play("wait 1 round\nshow")["clock"] / 2
    forest.has("Mira", conditions=[])


def test_newcomers_join_at_the_end_and_dead_minions_go_when_it_ends(forest):
    forest.play("fight start Wolf1,Mira\nadd Bear corpus=9 anima=9 spiritus=9 --npc\nhit w1 9\nkill Bear --cause age")
    assert turn(forest.play("undo\nnext\nnext")) == ("Bear", 1)
    table = forest.play("kill Bear --cause age\nfight end\nshow")
    assert [who["name"] for who in table["characters"]] == ["Mira", "Wolf2", "Bear"]
    assert turn(table) == (None, None)


def test_a_correction_shifts_no_turn(forest):
    forest.play("fight start")
    blow = forest.entry("hit w1 9")
    assert turn(forest.play("next")) == ("Wolf2", 1)
    assert turn(forest.play(f"undo {blow}\nshow")) == ("Wolf2", 1)
    assert turn(forest.play("next\nnext")) == ("Wolf1", 2)


def test_turns_outlast_the_striking_of_their_fight_and_its_fighters(forest):
    start = forest.entry("fight start")
    forest.play("next\nnext\nnext")
    assert turn(forest.play("undo 3\nshow")) == ("Mira", 2)
    assert turn(forest.play(f"undo {start}\nshow")) == (None, None)
    assert "lapse" not in forest.text("log")
    forest.play("verify")


def test_a_fight_survives_the_caches(forest):
    forest.play("fight start")
    for _ in range(300):
        forest.play("next")
    assert turn(forest.play("rebuild\nverify\nnext")) == ("Wolf1", 101)


def test_initiative_is_rolled_once_for_those_added_together_and_a_tie_goes_to_the_first(fifth):
    assert "Ada (15), Orc1 (15), Orc2 (15)" in fifth.prose("fight start -d 12,14")
    fifth.play("amend 2 add Ada hp=10 dex=3")
    assert turn(fifth.play("show")) == ("Ada", 1)
    assert turn(fifth.play("fight end\nfight start --surprised Ada -d 20,2,5")) == ("Orc1", 1)


def test_the_dying_save_on_their_turn_and_only_then(fifth):
    fifth.play("add Ben hp=5\nfight start Orc1,Ada\nhit Ada 10\nhit Ben 5")
    assert "Ada" in fifth.prose("next -d 5")
    fifth.play("next -d 20")  # Ben is in no fight, so his comes with the round
    fifth.has("Ben", hp=1)
    fifth.play("next -d 20")
    fifth.has("Ada", hp=1)


def test_one_passed_over_as_dead_saves_if_a_correction_leaves_them_dying(fifth):
    fifth.play("fight start Orc1,Ada,Orc2")
    blow = fifth.entry("hit Ada 30")
    fifth.play("next")
    assert "death" in fifth.refused(f"amend {blow} hit Ada 10")
    fifth.play(f'amend {blow} "hit Ada 10" --dice 20')
    fifth.has("Ada", hp=1)
    assert turn(fifth.play("show")) == ("Orc2", 1)


def test_an_audit_of_saves_made_turn_by_turn_is_exact(fifth):
    fifth.play("fight start -d 1,20\nhit Ada 10\nnext\nnext -d 1\nnext\nnext\nnext -d 2")
    assert "three failed death saves" in fifth.prose("audit Ada")
    assert "Ada fails a death save (2 against 10)" in fifth.prose("audit Ada")
    assert "Ada's turn" not in fifth.prose("audit Ada")
    assert fifth.play("audit Ada")["exact"]


def test_players_learn_neither_the_order_nor_an_npcs_initiative(fifth):
    fifth.play("fight start -d 2,19\nnext\nnext")
    seen = str(fifth.play("log --players")) + fifth.text("log --players")
    assert "Ada's turn" in seen
    assert "Orc" not in seen
    assert "d20+1" not in seen


def test_the_shell_takes_single_letters_and_bare_dice(fifth, capsys):
    for line in ("fight start -d 1,20", "A o1 ada 15,4 --damage 1d6", "h ada 6", "n", "n 20", "r d6 -d 3"):
        pipe.answer_line(fifth.client, line)
    assert "d6: 3" in capsys.readouterr().out
    fifth.has("Ada", hp=1)


def test_fate_counts_exchanges(gm):
    gm.play("init Test --game fate\nadd Zird\nfight start")
    assert "Exchange 2" in gm.text("next")


def test_a_prefix_means_the_living_except_to_a_verb_that_takes_the_dead(forest):
    forest.play("hit w1 9\nhit wo 1")
    forest.has("Wolf2", vitality=5)
    assert "could be" in forest.refused("retire wo")
    assert "no character" in forest.refused("hit w3 1")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["next"], "No fight is on"),
        (["fight end"], "No fight is on"),
        (["fight start", "fight start"], "already on"),
        (["fight start --surprised Mira"], "none is rolled"),
        (["fight start w1", "hit w1 9", "next"], "No one is left"),
    ],
)
def test_a_line_out_of_place_is_refused(forest, lines, cause):
    forest.play("\n".join(lines[:-1]))
    assert cause in forest.refused(lines[-1])


def test_one_whom_the_rounds_end_kills_does_not_get_the_turn(forest):
    wound = forest.entry("fight start w1,w2,Mira\nhit Wolf* 5\nafflict Wolf* bleeding")
    assert turn(forest.play("next\nnext\nnext")) == ("Mira", 2)
    assert "Wolf1's turn" not in forest.text("log -n 1")
    assert turn(forest.play(f"undo {wound}\nshow")) == ("Mira", 2)


def test_a_round_may_end_with_no_one_left(forest):
    forest.play("fight start w1\nhit w1 5\nafflict w1 bleeding")
    assert "Wolf1 dies" in forest.text("next")
    assert "No one is left" in forest.refused("next")


def test_a_hit_with_no_source_kills_in_plain_words(forest):
    assert "Wolf1 dies of their wounds." in forest.text("hit w1 9")
    assert "died in entry 4 of their wounds" in forest.play("audit Wolf1")["cause"]
