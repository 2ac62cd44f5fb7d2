"""Someone or something with no sheet, and sums that are shared out."""

import pytest

from wyrdlog.app.access import seats

GAMES = {
    "forest": "corpus=12 anima=12 spiritus=12",
    "escape": "corpus=12 anima=12 spiritus=12",
    "aetherfall": "",
    "fate": "",
    "5e": "hp=9",
    "freeform": "hp=9",
    "cairn": "",
    "blades": "",
}


def begin(gm, game):
    gm.play(f"""
        init Test --game {game}
        add Ann {GAMES[game]}
        add Bo {GAMES[game]}
        add Purse --bare
        add Sarn --bare --npc
    """)
    return gm


@pytest.fixture(params=GAMES)
def each_gm(gm, request):
    return begin(gm, request.param)


@pytest.fixture
def fifth(gm):
    return begin(gm, "5e")


def test_they_keep_notes_gear_counts_and_effects_which_run_down(each_gm):
    gm = each_gm
    gm.play("""
        note "Under the bed" --for Purse
        give Ann ring
        drop Ann ring --to Purse
        gain Ann gold 5
        spend Ann gold 3 --to Purse
        effect Sarn "The ritual" --for 3 hours
        afflict Purse cursed --for 1 hour
        wait 2 hours
    """)
    gm.has("Purse", items=["ring"], counts={"gold": 3}, conditions=[])
    assert "Sarn has The ritual: for 1 hour" in gm.prose("agenda")
    assert "With no sheet Purse gold 3 Sarn NPC, The ritual" in gm.prose("show")
    gm.play("rest 1 hour")
    gm.has("Sarn", effects=[])


def test_they_are_never_in_the_party_or_a_fight(each_gm):
    gm = each_gm
    gm.play("gain party xp 1\naway Sarn")
    gm.has("Purse", counts={})
    assert "Purse has no sheet, and a fight needs one" in gm.refused("fight start Ann,Purse")
    gm.play("fight start\nadd Ship --bare\nback Sarn")
    assert "Ship has no sheet" in gm.refused("fight place Ship 3")
    assert sorted(gm.client.campaign.state.fight.order) == ["2.1", "3.1"]


@pytest.mark.parametrize(
    "line",
    [
        "hit Sarn 1",
        "attack Sarn Ann",
        "arm Sarn axe 1d6",
        "learn Sarn Gift 'gain gold 1'",
        "use Sarn Gift",
        "adjust Sarn hp=3",
        "adjust Purse player=Jo",
        "consequence Sarn mild Bruised",
        "effect Sarn Blessed damage+=1",
        "effect Sarn Held --save wis --vs 10",
        "effect Ann Watched --ends-before Sarn",
        "effect Ann Held --from Sarn --concentration",
    ],
)
def test_whatever_needs_a_sheet_says_so(each_gm, line):
    assert "has no sheet, and" in each_gm.refused(line)


@pytest.mark.parametrize(
    "line", ["attack Ann Sarn", "use Ann sacred flame Sarn", "aid Bo --healer Sarn", "heal Sarn 1"]
)
def test_nor_can_they_be_a_target_or_a_healer(fifth, line):
    fifth.play("adjust Ann spell_dc=13\nhit Bo 9")
    assert "Sarn has no sheet, and" in fifth.refused(line)


@pytest.mark.parametrize("option", ["hp=3", "--game fate", "--minion", "--player Jo", "--succeeds Ann"])
def test_add_takes_nothing_that_belongs_to_a_sheet(fifth, option):
    assert "--bare gives no sheet" in fifth.refused(f"add Ship --bare {option}")


def test_a_group_passes_over_them_and_they_can_be_a_source(fifth):
    assert "Ann is hit by Sarn" in fifth.prose("hit Purse,Ann 2 --from Sarn")


def test_they_have_no_seat_and_players_see_all_but_an_npc(fifth, tmp_path):
    fifth.play("gain Purse gold 30\ngain Sarn gold 999")
    assert [seat.name for seat in seats.seats(fifth.client.campaign.state)] == ["Ann", "Bo"]
    assert [who["name"] for who in fifth.play("show --players")["characters"]] == ["Ann", "Bo", "Purse"]
    fifth.play(f"export {tmp_path}/story.html --players")
    page = (tmp_path / "story.html").read_text("utf-8")
    assert "gold 30" in page
    assert "Sarn" not in page


def test_they_are_no_kind_of_foe(fifth):
    fifth.play("add Wolf --bare --npc\nsummon wolf")
    fifth.has("Wolf2", hp=11)


def test_a_correction_gives_them_a_sheet_or_takes_it_away(fifth):
    fifth.play("gain party gold 90 --split\nfight start Bo,Ann\nhit Bo 1\namend 4 'add Purse hp=5'")
    fifth.has("Purse", hp=5, counts={"gold": 30})
    assert fifth.play("amend 3 'add Bo --bare'")["lapsed"] == [8]
    fifth.has("Ann", counts={"gold": 45})
    assert fifth.client.campaign.state.fight.order == ("2.1",)


def test_a_hold_and_a_merge_keep_them(fifth, seat, tmp_path):
    fifth.play("gain Ann gold 9\ngain Purse gold 4\namend 7 'gain Purse gold 6' --until 7")
    fifth.play(f"backup {tmp_path}/copy.wyrd")
    seat(tmp_path / "copy.wyrd").play("add Ship --bare\ngain Ship,Purse gold 11 --split")
    fifth.play(f"note meanwhile\nmerge {tmp_path}/copy.wyrd\nrebuild")
    fifth.has("Ship", counts={"gold": 5})
    fifth.has("Purse", counts={"gold": 9})


class TestSplitting:
    def test_each_gets_a_share_and_the_rest_is_told(self, each_gm):
        assert each_gm.prose("gain party gold 121 --split").endswith(
            "Bo gains 60 gold, and has 60. That leaves 1 gold over."
        )
        assert each_gm.prose("gain party gold 2d6 --split --dice 6,4").count("gains 5 gold") == 2
        each_gm.play("gain party gold 10")
        each_gm.has("Ann", counts={"gold": 75})

    def test_what_does_not_fit_under_a_maximum_is_left_over(self, fifth):
        fifth.play("pool Ann rations 5\nspend Ann rations 2")
        assert "That leaves 3 rations over." in fifth.prose("gain party rations 10 --split")

    def test_what_npcs_leave_over_has_no_ones_name(self, fifth):
        fifth.play("add Imp hp=5 --npc --count 2")
        assert fifth.prose("gain Imp* gold 9 --split").endswith("and has 4. That leaves 1 gold over.")

    def test_the_dead_and_the_absent_get_no_share(self, fifth):
        fifth.play("add Cy hp=9\naway Cy\nkill Bo --cause age\ngain party,Purse,Bo gold 10 --split")
        fifth.has("Ann", counts={"gold": 5})

    def test_it_needs_a_group(self, fifth):
        assert "this is one character" in fifth.refused("gain Ann gold 10 --split")

    def test_players_do_not_hear_of_what_npcs_share(self, fifth):
        fifth.play("add Orc hp=5 --npc\ngain Orc,Sarn gold 7 --split")
        assert "gold" not in fifth.text("log --players")
