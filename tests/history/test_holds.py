"""`--only`, `--until` and `lift`: fair to a player, without unwriting the story."""

import pytest

WEAKER = "amend 2 'add Mira corpus=13 anima=10 spiritus=10'"


@pytest.fixture
def gm(any_gm, short_pages):
    any_gm.play("""
        init Test
        add Mira corpus=14 anima=10 spiritus=10
        add Boss corpus=10 anima=10 spiritus=10 max_vitality=7 --minion
        session start
        attack Mira Boss --damage 1d8 --dice 11,5
        hit Mira 3
        session end
        session start
        hit Mira 5
    """)
    return any_gm


def answering(gm, *answers):
    asked, left = [], list(answers)
    gm.client.ask = lambda question, lines: asked.append(" ".join(line.text for line in lines)) or left.pop(0)
    return asked


def test_only_her_leaves_the_beaten_boss_dead_until_it_is_lifted(gm):
    assert gm.play(f"{WEAKER} --dry-run")["fates"] == ["Boss"]
    reply = gm.play(f"{WEAKER} --only Mira")
    assert (reply["fates"], reply["held"]) == ([], ["Boss"])
    gm.has("Boss", "--at 5", status="dead")
    gm.has("Mira", corpus=13)
    assert gm.play(f"lift {reply['entry']}")["fates"] == ["Boss"]
    gm.has("Boss", status="alive")
    assert "holds no one" in gm.refused(f"lift {reply['entry']}")
    gm.play("undo")
    gm.has("Boss", status="dead")


def test_a_hold_survives_the_striking_of_its_entry(gm):
    gm.play(f"{WEAKER} --only Mira\nundo 5")
    gm.has("Boss", status="dead")


def test_no_die_is_owed_for_one_who_is_held(gm):
    gm.play("add Bo corpus=10 anima=10 spiritus=10")
    miss = gm.entry("attack Mira Bo --damage 3d20 --dice 10")
    stronger = "amend 2 'add Mira corpus=16 anima=10 spiritus=10'"
    assert f"Entry {miss} is owed" in gm.refused(stronger)
    assert "Bo" in gm.play(f"{stronger} --only Mira")["held"]
    gm.has("Bo", vitality=12)


def test_until_puts_back_who_is_in_play_in_their_order_and_no_house_rule(gm):
    gm.play("rule dice=table\nadd Ann --game fate\nadd Bea --game fate\nnote later")
    before = gm.play("show")
    assert gm.play("undo 10 11 --until 12")["held"] == ["Ann"]
    assert gm.play("show") == before
    assert gm.play("rule")["rules"]["dice"] == "auto"
    assert len(gm.play("show --at 12")["characters"]) == 3


def test_redoing_a_strike_removes_its_hold(gm):
    gm.play("undo 6 --until s1\nredo 6\namend 6 'hit Mira 1'")
    gm.has("Mira", vitality=8)


def test_a_scope_that_makes_no_sense_is_refused(gm):
    assert "comes before" in gm.refused("undo 9 --until s1")
    assert "no character called 'Zed'" in gm.refused("undo 9 --only Zed")
    assert "is exact" in gm.refused("undo --only Mira")


@pytest.mark.parametrize(
    ("answer", "boss", "corpus"),
    [("1", "alive", 13), ("2", "dead", 13), ("3", "dead", 14)],
    ids=["all", "only", "until"],
)
def test_a_far_reaching_change_is_shown_first_and_its_reach_is_chosen(gm, answer, boss, corpus):
    asked = answering(gm, "9", answer)
    gm.play("insert 5 'adjust Mira corpus=13'")
    assert all(words in asked[0] for words in ("Boss", "Only Mira", "Until session 1 ends"))
    gm.has("Boss", status=boss)
    gm.has("Mira", corpus=corpus)


def test_enter_cancels_it_and_a_near_change_asks_nothing(gm):
    asked = answering(gm, "")
    assert "Cancelled" in gm.refused("undo 6")
    gm.play("undo 9")
    assert len(asked) == 1


@pytest.mark.parametrize("scope", ["--only Bo", "--until 4"])
def test_a_scoped_redo_changes_no_one_beyond_its_scope(seat, tmp_path, scope):
    gm = seat(tmp_path / "road.wyrd")
    gm.play("init Road\nadd Mira\nadd Bo\naspect party Brave\nnote one\nnote two\nundo 4 --until 5")
    gm.play(f"redo 4 {scope}")
    gm.has("Mira", aspects=["Brave"])


@pytest.mark.parametrize(("was", "now"), [("", "--npc"), ("--npc", "")])
def test_no_hold_keeps_whose_a_character_is(seat, tmp_path, was, now):
    gm = seat(tmp_path / "road.wyrd")
    gm.play(f"init Road --game 5e\nadd Ben hp=9 {was}\nnote camp\ntemp Ben 3\nhit Ben 5")
    gm.play(f"amend 2 'add Ben hp=77 {now}' --until 3")
    gm.has("Ben", npc=bool(now), hp=7)
    told = gm.prose("log --all --players")
    assert ("temporary hit points" in told, "77" in told) == (not now, not now)


def test_a_die_that_one_who_is_held_rolls_against_another_is_kept(gm):
    gm.play("undo 6 --only Boss\ninsert 4 'add Bo' --roll-owed")
    gm.play("amend 6 'attack Mira Bo --damage 1 --dice 20'")
    assert [die["face"] for die in gm.play("log --entry 6")["entries"][0]["dice"]] == [20]
    gm.has("Mira", "--at 6", vitality=11)


class TestWhatPassesThrough:
    @pytest.fixture
    def gm(self, any_gm, short_pages):
        any_gm.play("""
            init Test --game freeform
            add Ann hp=20
            add Bo hp=20
            gain Ann gold 10
            give Ann rope
            hit Ann,Bo 3
            note later
        """)
        return any_gm

    @pytest.mark.parametrize("scope", ["--until 6", "--only Bo"])
    @pytest.mark.parametrize(
        ("line", "sheet"),
        [
            ("insert 6 'gain Ann gold 5'", {"counts": {"gold": 15}}),
            ("insert 6 'give Ann sword'", {"items": ["rope", "sword"]}),
            ("undo 5", {"items": []}),
            ("insert 6 'adjust Ann player=Jo'", {"player": "Jo"}),
            ("amend 2 --npc", {"npc": True}),
        ],
    )
    def test_all_but_the_parts_that_its_own_correction_changed(self, gm, scope, line, sheet):
        gm.play(f"undo 6 {scope}\n{line}")
        gm.has("Ann", hp=17, **sheet)

    def test_each_count_and_each_item_is_a_part_of_its_own(self, gm):
        gm.play("undo 4 5 --until 6\ninsert 6 'gain Ann xp 5'\ninsert 6 'give Ann sword'\ninsert 6 'hit Ann 1'")
        gm.has("Ann", hp=16, counts={"gold": 10, "xp": 5}, items=["rope", "sword"])
        assert "Ann's gold at entry 6, which correction 8 holds" in gm.refused("insert 6 'gain Ann gold 1'")
        assert "Ann's rope" in gm.refused("insert 6 'give Ann Rope'")

    def test_a_hold_is_written_once(self, gm):
        gm.play("undo 6 --until 6")
        assert "history.held" not in str(gm.play("insert 6 'gain Ann gold 5'")["events"])

    def test_what_comes_after_the_horizon_is_not_held_up(self, gm):
        gm.play("undo 6 --until 6\ninsert 7 'hit Ann 1'")
        gm.has("Ann", hp=16)

    @pytest.mark.parametrize("scope", ["--until 6", "--only Bo"])
    @pytest.mark.parametrize(("way", "hp"), [("--lift 8", 18), ("--until 6", 17), ("--only Bo", 17)])
    def test_a_correction_that_reaches_a_hold_is_offered_each_way_past_it(self, gm, scope, way, hp):
        gm.play(f"undo 6 {scope}")
        line = "insert 5 'hit Ann,Bo 2'" + " --until 5" * (way == "--until 6" and "only" in scope)
        refusal = gm.refused("insert 5 'hit Ann,Bo 2'")
        assert all(words in refusal for words in ("correction 8 holds", "wyrdlog lift 8", "--until", "--only Bo"))
        gm.play(
            line if "--until" in line else f"{line} {way}" + " --until 6" * (way == "--only Bo" and "until" in scope)
        )
        gm.has("Ann", hp=hp)

    def test_a_terminal_asks_which(self, gm):
        gm.play("undo 6 --until 6")
        asked = answering(gm, "1")
        gm.play("insert 6 'hit Ann 2'")
        assert all(words in asked[0] for words in ("correction 8 holds", "lift 8", "until 6"))
        gm.has("Ann", hp=18)
        gm.play("undo")
        gm.has("Ann", hp=17)

    def test_each_of_two_holds_at_one_place_keeps_its_own_correction(self, gm):
        gm.play("undo 6 --until 6\ninsert 6 'hit Ann 5' --until 6")
        assert "correction 8 holds" in gm.refused("lift 9")
        gm.play("lift 8")
        gm.has("Ann", hp=20)
        gm.play("lift 9")
        gm.has("Ann", hp=15)

    @pytest.mark.parametrize("scope", ["--until 6", "--only Bo"])
    def test_reversing_the_later_of_two_leaves_the_earlier(self, gm, scope):
        gm.play(f"amend 6 'hit Ann,Bo 4' {scope}\namend 6 'hit Ann,Bo 5' {scope}")
        assert "corrected again since, by entry 9" in gm.refused("undo 8")
        gm.play("undo 9")
        gm.has("Ann", hp=17)
        gm.play("lift 8")
        gm.has("Ann", hp=16)

    @pytest.mark.parametrize("scope", ["--until 6", "--only Bo"])
    def test_reversing_a_lift_puts_the_hold_back_unless_it_would_erase_something(self, gm, scope):
        gm.play(f"undo 6 {scope}\nlift 8\nhit Ann 1\nundo 9")
        gm.has("Ann", hp=16)
        lift = gm.entry("lift 8")
        gm.play("insert 5 'hit Ann 2'")
        assert "cannot be put back: Ann's sheet" in gm.refused(f"undo {lift}")

    def test_a_correction_is_not_reversed_under_a_later_one_that_says_the_same(self, gm):
        gm.play("amend 6 'hit Bo 3' --until 6\namend 6 'hit Bo 3' --only Bo")
        assert "corrected again since, by entry 9" in gm.refused("undo 8")

    def test_a_report_gives_no_verdict_on_a_death_that_another_hold_settles(self, gm):
        assert (
            "Bo would have died in entry 6, but the story stays as played from the end of entry 7, "
            "so that death does not count."
        ) in gm.prose("amend 6 'kill Bo --cause cold' --until 7")
        for line in ("amend 6 'hit Bo 1' --until 7", "undo"):
            assert not any(word in gm.play(line)["story"] for word in ("dies", "death", "lives"))

    def test_players_are_told_the_secret_death_that_was_played(self, gm):
        gm.play("hit Ann 1 --secret\namend 8 'kill Ann --cause poison'\nnote later")
        gm.play("amend 8 --target Bo --until 10")
        told = gm.prose("log --players")
        assert "8 Ann dies" in told and "Bo dies" not in told and "poison" not in told

    def test_nothing_is_lost_with_someone_whom_only_a_hold_keeps_in_play(self, gm):
        gm.play("insert 6 'retire Ann' --until 6")
        for line in ("insert 5 'gain Ann gold 5'", "amend 2 --npc"):
            assert "correction 8 holds" in gm.refused(line)

    def test_no_hold_leaves_two_of_one_name(self, gm):
        gm.play("adjust Ann name=Cy\nadjust Bo name=Ann")
        assert "a name and a player are never held" in gm.refused("undo 8 --only Cy")
        retired = gm.entry("retire Cy")
        gm.play("add Cy hp=1")
        assert "two called Cy" in gm.refused(f"undo {retired} --only Cy")

    def test_only_means_the_one_whom_the_entry_concerns(self, gm):
        gm.play("retire Bo\nadd Bo hp=1\nretire Bo\nundo 10")
        gm.play("insert 9 'adjust Ann player=Jo'\nundo 9\nundo 8 --only Bo")
        gm.has("Bo", hp=17)

    @pytest.mark.parametrize("line", ["spend Ann gold 4 --to Bo", "drop Ann rope --to Bo"])
    @pytest.mark.parametrize("only", ["Ann", "Bo"])
    def test_no_hold_keeps_one_side_of_a_trade(self, gm, line, only):
        gm.play(line)
        for correction in ("undo 8", "undo 4 5"):
            if (correction, only) != ("undo 4 5", "Bo"):
                assert "one side of what changed hands in entry 8" in gm.refused(f"{correction} --only {only}")
        gm.play("undo 8 --only Ann,Bo")
        gm.has("Ann", counts={"gold": 10}, items=["rope"])


def test_undoing_a_lift_puts_its_holds_back_but_not_with_until(seat, tmp_path):
    gm = seat(tmp_path / "lifted.wyrd")
    gm.play("init Test --game freeform\nadd Ann hp=20\nhit Ann 3\nnote one\nnote two")
    gm.play("amend 3 'hit Ann 5' --until 4\nlift 6")
    assert "would change nothing" in gm.refused("undo 7 --until 5")
    gm.has("Ann", hp=15)
    gm.play("undo 7")
    gm.has("Ann", hp=17)


def test_a_held_event_that_changed_nothing_cannot_later_erase_a_correction(seat, tmp_path):
    gm = seat(tmp_path / "idle.wyrd")
    gm.play("init Test --game freeform\nadd Ann hp=20\nadd Bo hp=20\npool Ann ki 3\nnote one")
    gm.play("pool Ann ki 3\namend 6 'gain Ann,Bo gold 2' --only Bo")
    assert "holds as played" in gm.refused("insert 5 'spend Ann ki'")
