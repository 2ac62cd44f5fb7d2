"""`learn` and `use`, for actions of one's own."""

import pytest

from tests.gm import GM

BIND = 'learn Wren Bind --costs slot2 "save wis --vs 15" "then afflict restrained --for 1 minute --concentration"'
CLAW = 'learn Orc1,Orc2 Claw "attack --bonus 5 --damage 1d6" "then save con --vs 12" "then afflict poisoned"'


def test_it_is_one_entry_with_its_cost(gm):
    gm.play(f"pool Wren slot2 1\n{BIND}\nuse Wren Bind Orc1,Orc2 --dice 3,18")
    gm.has("Wren", counts={"slot2": 0}, concentration="Bind", actions=["Bind"])
    gm.has("Orc1", conditions=["restrained"])
    gm.has("Orc2", conditions=[])
    assert "no slot2 for Bind" in gm.refused("use Wren Bind Orc2")
    gm.play("undo")
    gm.has("Wren", counts={"slot2": 1}, concentration="")
    gm.has("Orc1", conditions=[])


def test_using_it_anew_ends_the_last_and_again_does_not(gm):
    gm.play(f"{BIND}\nuse Wren Bind Orc1 --free --dice 3\nuse Wren Bind Orc2 --again --dice 3")
    assert [gm.sheet(orc)["conditions"] for orc in ("Orc1", "Orc2")] == [["restrained"]] * 2
    gm.play("use Wren Bind Orc2 --free --dice 3")
    assert [gm.sheet(orc)["conditions"] for orc in ("Orc1", "Orc2")] == [[], ["restrained"]]
    gm.play("wait 1 minute")
    gm.has("Wren", concentration="")
    assert "not concentrating on Bind" in gm.refused("use Wren Bind Orc2 --again")


def test_what_lapses_costs_nothing_and_learning_again_changes_no_old_use(gm):
    gm.play('pool Wren slot3 2\ngive Wren Diamond\nlearn Wren Raise --costs slot3 --costs diamond "revive"')
    fall, raised = gm.entry("kill Ada --cause pit"), gm.entry("use Wren Raise Ada")
    gm.has("Wren", items=[], counts={"slot3": 1})
    gm.play(f'learn Wren Raise "revive --hp 9"\ninsert {fall} "gain Ada gold"')
    gm.has("Ada", hp=1)
    assert gm.play(f"undo {fall}")["lapsed"] == [raised]
    gm.has("Wren", items=["Diamond"], counts={"slot3": 2})


def test_it_lapses_whole_if_a_correction_takes_its_cost_away(gm):
    gained = gm.entry("gain Wren ki 3")
    gm.play('learn Wren Palm --costs ki=2 "hit 5"')
    used = gm.entry("use Wren Palm Orc1")
    assert "only 1 of the 2 ki" in gm.refused("use Wren Palm Orc1")
    assert gm.play(f'amend {gained} "gain Wren ki 1"')["lapsed"] == [used]
    gm.has("Orc1", hp=60)
    gm.has("Wren", counts={"ki": 1})


@pytest.mark.parametrize(
    ("dice", "hp", "conditions"), [("9", 40, []), ("9,6", 40, []), ("10,4,12", 36, []), ("10,4,11", 36, ["poisoned"])]
)
def test_then_follows_a_hit_and_then_a_failed_save(gm, dice, hp, conditions):
    gm.play(f"{CLAW}\nuse Orc1 Claw Ada --dice {dice}")
    gm.has("Ada", hp=hp, conditions=conditions)


def test_a_miss_that_is_overturned_brings_the_lines_after_it(gm):
    gm.play(f"{CLAW}\nuse Orc1 Claw Ada --dice 9,6\namend last --die 1=19 --dice 2")
    gm.has("Ada", hp=34, conditions=["poisoned"])


def test_else_and_then_self(gm):
    gm.play('hit Wren 9\nlearn Wren Leech "save con --vs 12" "then hit 6" "else hit 1" "then self heal 2"')
    gm.play("use Wren Leech Orc1,Orc2 --dice 3,15\nuse Wren Leech Orc2 --dice 15")
    assert [gm.sheet(name)["hp"] for name in ("Orc1", "Orc2", "Wren")] == [54, 58, 23]


def test_a_concentration_save_is_not_taken_for_the_lines_own(gm):
    gm.play('concentrate Wren Haste\nlearn Orc1 Gust "save str --vs 12 --damage 4 --half" "then afflict prone"')
    gm.play("use Orc1 Gust Wren --dice 15,2")
    gm.has("Wren", conditions=[], concentration="")


def test_a_count_shares_a_line_out_in_the_order_named(gm):
    gm.play('learn Wren Darts "3x hit 1d4"\nuse Wren Darts Orc2,Orc1 --dice 1,2,4')
    assert [gm.sheet(orc)["hp"] for orc in ("Orc1", "Orc2")] == [58, 55]
    gm.play("use Wren Darts Orc1,Orc1,Orc2 --dice 1,1,3")
    assert [gm.sheet(orc)["hp"] for orc in ("Orc1", "Orc2")] == [56, 52]
    assert "3 at most" in gm.refused("use Wren Darts Orc1,Orc2,Ada,Wren")


def test_after_a_miss_the_next_face_is_the_next_lines(gm):
    gm.play(f'{CLAW}\narm Orc1 axe 1d12 --bonus 5\nlearn Orc1 Fury "2x use claw" "1x use axe"')
    gm.play("use Orc1 Fury Ada --dice 2,10,3,20,15,7")
    gm.has("Ada", hp=30, conditions=[])


def test_the_rest_of_it_is_dropped_once_its_target_dies(gm):
    gm.play('add Rat hp=2 --minion\nlearn Wren Darts "3x hit 1d4" "afflict prone"\nuse Wren Darts Rat --dice 4')
    gm.has("Rat", status="dead")
    assert "Rat is dead" in gm.refused("use Wren Darts Rat")


def test_a_line_with_nothing_to_do_is_skipped_unless_all_are(gm):
    gm.play('gain Wren herb 2\nlearn Wren Purge --costs herb "cure poisoned" "cure blinded"\nafflict Ada blinded')
    gm.play("use Wren Purge Ada")
    gm.has("Ada", conditions=[])
    assert "Ada is not poisoned" in gm.refused("use Wren Purge Ada")


class TestOptions:
    def test_one_goes_to_the_attack_and_not_to_the_save_after_it(self, gm):
        gm.play(f"{CLAW}\nuse Orc1 Claw Ada --advantage --damage 9 --dice 2,19,11")
        gm.has("Ada", hp=31, conditions=["poisoned"])

    def test_one_goes_to_each_line_that_has_it(self, gm):
        gm.play('learn Wren Hold "save wis --vs 10" "then afflict stunned --save wis --vs 10"')
        assert "Wis against 19" in gm.prose("use Wren Hold Orc1 --vs 19 --dice 18")

    def test_an_attack_gives_them_to_its_first_line_alone(self, gm):
        gm.play('learn Orc1 Sting "attack --bonus 5 --damage 1d6" "then save con --vs 12 --damage 7"')
        assert gm.play("attack Orc1 Ada --damage 2 --dice 10,3")["total"] == 15
        gm.has("Ada", hp=31)

    def test_an_optional_effect_is_asked_for(self, gm):
        gm.play(f"{CLAW}\neffect Orc1 Venom damage+=10 --optional\nuse Orc1 Claw Ada +ven --dice 10,1,20")
        gm.has("Ada", hp=29)

    def test_amending_adds_one_and_keeps_the_rest_with_the_dice(self, gm):
        gm.play(f"{CLAW}\nuse Orc1 Claw Ada --damage 9 --dice 9\namend last --bonus 6 --dice 20")
        gm.has("Ada", hp=31)
        gm.play("amend last --target Wren --dice 20")
        assert [gm.sheet(name)["hp"] for name in ("Ada", "Wren")] == [40, 21]
        assert "use Orc1 Claw Wren --damage 9 --bonus 6" in [one.get("command") for one in gm.play("log")["entries"]]

    @pytest.mark.parametrize(
        ("option", "cause"), [("--hp 3", "takes --hp"), ("--secrte", "no option"), ("--amount 2", "takes --amount")]
    )
    def test_one_that_would_do_nothing_is_refused(self, gm, option, cause):
        gm.play(CLAW)
        assert cause in gm.refused(f"use Orc1 Claw Ada {option}")


class TestNames:
    @pytest.fixture(autouse=True)
    def fight(self, gm):
        gm.play('learn Wren "Acid Breath" "hit 3"\nlearn Wren Mend "heal 1"\nfight start Wren,Orc1,Ada')

    @pytest.mark.parametrize(
        "line", ["use Wren acid breath Orc1", "cast ac o1", "use breath Orc1", "use w 'acid b' o1"]
    )
    def test_any_clear_way_to_say_it(self, gm, line):
        gm.play(line)
        gm.has("Orc1", hp=57)

    def test_with_no_target_it_is_on_themselves(self, gm):
        gm.play("hit Wren 5\nuse mend")
        gm.has("Wren", hp=26)

    def test_two_readings_are_refused(self, gm):
        gm.play('learn Wren Adamant "heal 1"\nlearn Ada Wrath "heal 1"')
        assert "Ada's Wrath or Wren's Adamant" in gm.refused("use ad wr")

    def test_a_slip_says_which_word_is_wrong(self, gm):
        assert "no character called 'Nobody'" in gm.refused("use Wren mend Nobody")
        assert "Did you mean Mend" in gm.refused("use Wren mned Ada")

    def test_an_attack_needs_a_target_and_a_stance_takes_none(self, gm):
        gm.play('arm Wren staff 1d6\nlearn Wren Brace "self effect Braced ac+=1"')
        assert "needs a target" in gm.refused("use staff")
        assert "only for its user" in gm.refused("use brace Ada")


def test_a_pack_each_use_it_and_the_unable_are_skipped(gm):
    gm.play(f"{CLAW}\nattack Orc1,Orc2 Ada --dice 2,10,3,20")
    gm.has("Ada", hp=37)
    gm.play("afflict Orc1 stunned\nuse Orc1,Orc2 Claw Ada --dice 10,1,20")
    gm.has("Ada", hp=36)
    assert "stunned and cannot use Claw" in gm.refused("use Orc1 Claw Ada")


def test_a_saved_attack_is_an_action_and_the_reverse(gm):
    gm.play('arm Ada sword 1d8 --bonus 4\nlearn Ada bow "attack --bonus 2 --damage 1d6 --ranged"')
    gm.play("use Ada sword Orc1 --dice 9,5\nattack Ada Orc1 --with bow --dice 11,2\nlearn Ada sw --off")
    gm.has("Orc1", hp=53)
    gm.has("Ada", actions=["bow"], attacks=[{"name": "bow", "damage": "1d6", "options": "--bonus 2 --ranged"}])


def test_a_copy_has_its_actions_and_their_pools(gm):
    gm.play('add Drake hp=9 --npc\npool Drake breath 1 --refills 5-6\nlearn Drake Breath --costs breath "hit 3"')
    gm.play("use Drake Breath Ada\nsummon drake\nuse Drake1 Breath Ada")
    gm.has("Ada", hp=34)
    assert gm.play("fight start Drake1,Ada --dice 1")["actions"] == ["Breath (spent)"]


def test_braces_are_worked_out_at_each_use(gm):
    gm.play('adjust Wren str=6\nlearn Wren Slam "hit {level/2+(level>=5)}d4+{str}"\nuse Wren Slam Orc1 --dice 2,2,2')
    gm.play("adjust Wren level=2\nuse Wren Slam Orc1 --dice 4")
    gm.has("Orc1", hp=54)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('"then afflict prone"', "begins with `then`"),
        ('"fight end"', "cannot be a line"),
        ('"show"', "cannot be a line"),
        ('"self"', "no verb"),
        ('"hit Ada 3"', "hit Ada 3"),
        ('"save luck"', "luck"),
        ('"hit 3 --secret"', "no --secret"),
        ('"effect Hex atack+=1"', "atack"),
        ('"effect Hex --ends-after Ada"', "self"),
        ('"use X"', "action of theirs"),
        ('"101x hit 1"', "more than 100"),
        ('"hit {luck}"', "luck"),
        ('"hit {9**9}"', "cannot be worked out"),
        ('"hit {1/0}"', "cannot be worked out"),
        ('"hit {open(1)}"', "cannot be worked out"),
        ('"hit 1" --costs ki=0', "not a cost"),
    ],
)
def test_a_line_that_could_not_be_played_is_refused_as_it_is_learned(gm, lines, cause):
    assert cause in gm.refused(f"learn Wren X {lines}")


def test_actions_that_use_each_other_are_refused(gm):
    gm.play('learn Wren One "hit 1"\nlearn Wren Two "use One"')
    assert "action of theirs" in gm.refused('learn Wren One "use Two"')


@pytest.mark.parametrize(
    ("game", "numbers", "lines", "dice", "expected"),
    [
        (
            "forest",
            "corpus=12 anima=9 spiritus=9",
            '"save corpus --vs 13" "then afflict slowed"',
            "4",
            {"conditions": ["slowed"]},
        ),
        ("aetherfall", "", '"attack --damage 1d4" "then afflict hexed"', "1", {"conditions": ["hexed"]}),
        (
            "fate",
            "",
            '"effect Pinned check-=2 --uses 1" "afflict wet"',
            "",
            {"effects": ["Pinned"], "conditions": ["wet"]},
        ),
        ("freeform", "hp=9", '"2x attack --damage 1d4"', "1,2", {"hp": 6}),
        ("cairn", "hp=3 str=10 dex=10 wil=10", '"save dex" "then afflict tangled"', "19", {"conditions": ["tangled"]}),
    ],
)
def test_in_every_game(tmp_path, game, numbers, lines, dice, expected):
    gm = GM(tmp_path / "other.wyrd")
    gm.play(f"init Test --game {game}\nadd Ann {numbers}\nadd Foe {numbers} --npc\ngain Foe venom")
    gm.play(f"learn Foe Trick --costs venom {lines}\nuse Foe Trick Ann {dice and '--dice ' + dice}")
    gm.has("Ann", **expected)
    gm.has("Foe", counts={"venom": 0})
    gm.client.close()


def test_each_target_takes_a_line_in_their_own_game(gm):
    gm.play('add Ann hp=9 --game freeform\nlearn Wren Blast "hit 1d6"\nuse Wren Blast Ann,Orc1 --dice 4')
    assert [gm.sheet(name)["hp"] for name in ("Ann", "Orc1")] == [5, 56]


class TestWhatPlayersSee:
    def test_a_foes_action_by_its_name_and_none_of_its_numbers(self, gm):
        gm.play("pool Orc1 HUSHgland 7")
        gm.play(
            'learn Orc1 Spit --costs HUSHgland --leaves HUSHrange "roll 1d77" "save dex --vs 83" "then afflict blinded"'
        )
        gm.play("use Orc1 Spit Ada --dice 61,4")
        for seen in (gm.prose("log -n 1 --players"), str({**gm.play("log -n 1 --players")["entries"][0], "at": ""})):
            assert "Orc1 uses Spit" in seen and "blinded" in seen
            assert not any(hidden in seen.lower() for hidden in ("hush", "83", "77", "61"))

    def test_one_on_itself_only_once_the_foe_is_seen(self, gm):
        gm.play("fight start Orc1,Ada\nuse Orc1 dodge")
        assert "Orc1" not in gm.text("log --players")
        gm.play("reveal Orc1\nuse Orc1 dodge")
        assert "Orc1 uses Dodge" in gm.text("log -n 1 --players")

    def test_a_secret_one_gives_secret_effects(self, gm):
        gm.play('learn Orc1 Curse "effect Jinx save-=2"\nuse Orc1 Curse Ada --secret')
        gm.has("Ada", effects=["Jinx"])
        gm.has("Ada", "--players", effects=[])
        assert "Curse" not in gm.text("log --players")


@pytest.mark.parametrize(
    ("roll", "face", "hp"), [("check", 15, 56), ("check", 5, 60), ("save", 5, 56), ("save", 15, 60)]
)
def test_then_follows_their_own_check_made_or_their_own_save_failed(gm, roll, face, hp):
    gm.play(f"learn Wren Try 'self {roll} dex' 'then hit 4'\nuse Wren try Orc1 --dice {face}")
    gm.has("Orc1", hp=hp)


def test_a_summoned_copy_gets_its_always_lines(gm):
    gm.play("learn Orc2 evasion\nlearn Orc2 Aura 'always effect Aura ac+=2'\nsummon orc")
    gm.has("Orc3", ac=15, effects=["Evasion", "Aura"])


def test_a_line_that_a_fight_forbids_is_forbidden_in_an_action(gm):
    gm.play("""add Mira --game forest corpus=14 anima=10 spiritus=12 --count 2
        learn Mira1 Bind 'aid first-aid'
        afflict Mira2 bleeding
        fight start Mira1,Mira2""")
    assert "--through" in gm.refused("use Mira1 bind Mira2")
    assert "10 minutes" in gm.prose("use Mira1 bind Mira2 --through")


def test_a_type_of_damage_is_dropped_for_a_game_that_has_none(gm):
    gm.play("add Rat --game freeform hp=20\nuse Wren magic missile Rat --dice 1,1,1")
    gm.has("Rat", hp=14)


def test_an_unknown_action_is_named_whole(gm):
    assert "no action called 'potion of speed'" in gm.refused("use Wren potion of speed")
    assert "could be" in gm.refused("use Wren fire Orc1")
    assert "'Orx'" in gm.refused("use Wren fireball Orx")


def test_an_audit_names_each_of_a_group_who_struck(gm):
    gm.play("learn Orc* Club 'hit 35'\nuse Orc* club Wren")
    assert "Wren is hit by Orc1 with Club for 35, and by Orc2 for 35 more" in gm.prose("audit Wren")


def test_a_secret_action_does_not_name_what_hurts_them_each_turn(gm):
    gm.play("""learn Orc1 Hex 'effect Parasite --each-turn "hit 1"'
        fight start Orc1,Ada
        use Orc1 hex Ada --secret
        next""")
    gm.has("Ada", hp=39)
    assert "Parasite" in gm.text("log") and "Parasite" not in gm.text("log --players") + gm.text("stats --players")


def test_a_copy_does_not_get_twice_what_an_always_line_gave(gm):
    gm.play("learn Orc2 Kit 'always give sword' 'always resist fire'\nsummon orc")
    gm.has("Orc3", item_counts={"sword": 1}, resistances=["fire"])
    assert "cannot need concentration" in gm.refused("learn Orc2 Blur 'always effect Blur --concentration'")
