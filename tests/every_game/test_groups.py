"""Several names in one command, of one game or of many."""

import pytest


class TestOneGame:
    @pytest.fixture(autouse=True)
    def participants(self, gm):
        gm.play("init Test --game freeform\nadd Ann hp=9\nadd Bo hp=9\nadd Wolf hp=9 --npc --count 2")

    @pytest.mark.parametrize(
        ("names", "hp"),
        [
            ("Ann,Wolf2", [5, 9, 9, 5]),
            ("party", [5, 5, 9, 9]),
            ("wolf*", [9, 9, 5, 5]),
            ("party,Ann,Wolf1", [5, 5, 5, 9]),
        ],
    )
    def test_a_group_is_one_entry_with_one_roll_and_each_is_hit_once(self, gm, names, hp):
        assert "only 1 die" in gm.refused(f"hit {names} 1d6 --dice 4,4")
        assert gm.entry(f"hit {names} 1d6 --dice 4") == 5
        assert [who["hp"] for who in gm.play("show")["characters"]] == hp

    @pytest.mark.parametrize("names", ["Ann,Bo", "party", "*"])
    def test_the_dead_are_passed_over(self, gm, names):
        gm.play(f"kill Ann --cause fever\nhit {names} 4")
        gm.has("Ann", hp=9)
        gm.has("Bo", hp=5)

    def test_a_group_with_no_one_alive_is_refused(self, gm):
        gm.play("kill Wolf* --cause fire")
        assert "None of them is alive" in gm.refused("hit Wolf* 1")

    @pytest.mark.parametrize(("names", "cause"), [("Ann,Cy", "Cy"), ("Bear*", "Bear*"), ("Wolf", "Wolf1 or Wolf2")])
    def test_one_bad_name_refuses_it_all(self, gm, names, cause):
        assert cause in gm.refused(f"hit {names} 1")

    @pytest.mark.parametrize(("source", "told"), [("wolf1", "by Wolf1 "), ("ogre", "by the ogre ")])
    def test_a_source_is_a_character_where_it_matches_one(self, gm, source, told):
        assert told in gm.prose(f"hit Ann 1 --from {source}")


class TestMixedGames:
    @pytest.fixture(autouse=True)
    def participants(self, gm):
        gm.play("""
            init Test
            add Mira corpus=14 anima=10 spiritus=10 armour=1
            add Kael martial=2 --game aetherfall
            add Ann hp=9 --game freeform
            add Cy --game fate
        """)

    def test_one_amount_meets_each_games_own_rules(self, gm):
        gm.play("hit party 1d6 --moderate Burnt --dice 4,25")
        gm.has("Mira", vitality=11, consequences=[])
        gm.has("Kael", wounds=2, martial=1)
        gm.has("Ann", hp=5)
        gm.has("Cy", consequences=[{"severity": "moderate", "text": "Burnt", "recovering": False}])

    def test_one_refusal_leaves_everyone_untouched(self, gm):
        assert "Cy has 2 physical shifts" in gm.refused("hit party 2")

    @pytest.mark.parametrize(
        ("line", "cause"),
        [
            ("drain Mira 1", "Mira plays Bleak Forest"),
            ("heal Cy 1", "Cy plays Fate Core"),
            ("concede Kael", "Kael plays Aetherfall"),
            ("hit Ann 1 --ballistic", "--ballistic belongs to `hit` in Aetherfall"),
            ("hit Mira,Kael 1 --box 1", "--box belongs to `hit` in Fate Core"),
        ],
    )
    def test_a_verb_or_option_of_another_game_is_refused_by_name(self, gm, line, cause):
        assert cause in gm.refused(line)

    def test_a_group_passes_over_those_whose_game_lacks_the_verb(self, gm):
        assert len(gm.play("drain party 3")["events"]) == 1
        gm.has("Kael", exhaustion=3)

    def test_one_rest_serves_each_by_their_own_rules(self, gm):
        gm.play("hit party 2 --bypass --box 2\nrest full --dice 2")
        gm.has("Mira", vitality=14)
        gm.has("Kael", wounds=0)
        gm.has("Ann", hp=9)
        gm.has("Cy", physical=[2])


@pytest.mark.parametrize(
    ("game", "sheet", "line", "title"),
    [
        ("cairn", "hp=3", "aid Ann --healer Bo", "Cairn"),
        ("escape", "corpus=9 anima=9 spiritus=9", "hit Ann 1 --box 1", "Escape"),
    ],
)
def test_another_games_option_is_refused_in_the_name_of_the_game_played(seat, tmp_path, game, sheet, line, title):
    gm = seat(tmp_path / "own.wyrd")
    gm.play(f"init Test --game {game}\nadd Ann {sheet}\nadd Bo {sheet}")
    assert f", not in {title}" in gm.refused(line)
