"""The ways in which an effect or a condition ends."""

import pytest

BLESS = "effect Ada,Cora Bless save+=1d4 --from Cora --concentration"


@pytest.mark.parametrize(
    "line",
    [
        "concentrate Cora --off",
        "concentrate Cora Bless",
        "effect Orc Bane --from Cora --concentration",
        "hit Cora 20",
        "afflict Cora stunned",
        "adjust Cora hp=0",
        "kill Cora --cause trap",
        "retire Cora",
        "rest long",
    ],
)
def test_whatever_ends_a_concentration_ends_what_rests_on_it(fifth, line):
    fifth.play(f"{BLESS}\nafflict Orc restrained --from Cora --concentration\n{line}")
    fifth.has("Ada", effects=[])
    fifth.has("Orc", conditions=[])


def test_all_who_are_caught_in_one_blast_save_with_their_blessing(fifth):
    fifth.play(f"{BLESS}\nsave party dex --vs 15 --damage 4 --dice 2,1,2,1,9,4")
    fifth.has("Ada", hp=20, effects=[])


def test_attackers_in_a_group_go_one_after_another(fifth):
    fifth.play("add Imp hp=5 --npc\neffect Cora Faith ac+=5 --from Cora --concentration")
    fifth.play("attack Orc,Imp Cora --damage 1 --dice 15,2,10")
    fifth.has("Cora", hp=18)


def test_a_concentration_lasts_as_long_as_the_latest_effect_that_began_it(fifth):
    fifth.play(f"{BLESS} --for 1m\nwait 5 rounds\n{BLESS} --for 1m\nwait 9 rounds\ncure Ada,Cora Bless")
    fifth.has("Cora", concentration="Bless")
    fifth.play("wait 1 round")
    fifth.has("Cora", concentration="")


def test_a_concentration_that_runs_out_in_a_wait_ends_its_effects_then(fifth):
    fifth.play("concentrate Cora Aura --for 1 round\neffect Ada Aura save+=9 --from Cora --concentration\nhit Ada 20")
    fifth.play("wait 2 rounds --through --dice 5,5")
    fifth.has("Ada", successes=1, failures=1)


def test_the_reply_lists_what_was_not_tied_to_the_concentration(fifth):
    fifth.play("concentrate Cora Hold\nafflict Orc paralyzed --from Cora\neffect Ada Ward --from Cora")
    assert "still there: Ada's Ward and Orc's Paralyzed" in fifth.prose("concentrate Cora --off")
    assert fifth.play("undo\nhit Cora 20")["not_tied"] == {"Ada": ["Ward"], "Orc": ["Paralyzed"]}
    assert "Cora is not concentrating" in fifth.refused("afflict Orc prone --from Cora --concentration")


def test_a_condition_does_not_pass_to_another_spell(fifth):
    held = fifth.entry("concentrate Cora Hold\nafflict Orc paralyzed --from Cora --concentration")
    assert fifth.play(f"insert {held} 'concentrate Cora Haste'")["lapsed"] == [held]


def test_the_dice_of_a_hidden_line_are_hidden(fifth):
    fifth.play("fight start Cora,Orc,Ada\neffect Ada Doom --each-turn 'hit 1d4' --secret")
    seen = str(fifth.play("effect Orc Doom --each-turn 'hit 1d4'\nnext\nnext\nlog --players"))
    assert "5e.hit-taken" in seen and "Doom" not in seen and "'sides'" not in seen


def test_an_inserted_blessing_ends_where_the_concentration_broke(fifth):
    first = fifth.entry("save Ada wis --damage 1 --dice 8")
    fifth.play("hit Cora 4\nsave Ada wis --damage 2 --dice 8")
    fifth.play(f"insert {first} '{BLESS}' --dice 2,3,1")
    fifth.has("Ada", hp=18, effects=[])


def test_a_duration_counts_from_its_turn_even_if_that_fighter_leaves(fifth):
    fifth.play("fight start Cora,Ada,Orc\nnext\neffect Cora Ward --for 2 rounds\nretire Ada\nnext\nnext\nnext\nnext")
    fifth.has("Cora", effects=["Ward"])
    assert fifth.play("next")["turn"] == "Orc"
    fifth.has("Cora", effects=[])


def test_what_is_left_runs_on_as_time_and_into_the_next_fight(fifth):
    fifth.play("fight start Ada,Orc\neffect Ada Ward --for 3 rounds\neffect Ada Dodge --ends-after Ada\nnext\nnext")
    fifth.play("fight end\nfight start Ada,Orc\nnext")
    fifth.has("Ada", effects=["Ward", "Dodge"])
    fifth.play("next\nfight end")
    fifth.has("Ada", effects=["Ward"])
    fifth.play("wait 1 round")
    fifth.has("Ada", effects=[])


def test_wait_runs_down_what_a_turn_counts(fifth):
    fifth.play("fight start Ada,Orc\nafflict Orc blinded --for 2 rounds\nwait 1 round\nnext\nnext")
    fifth.has("Orc", conditions=[])


def test_an_ending_by_a_turn_is_one_round_outside_a_fight(fifth):
    fifth.play("effect Ada Dodge --ends-before Ada\nafflict Ada blinded --ends-after Orc\nwait 5 seconds")
    fifth.has("Ada", effects=["Dodge"], conditions=["blinded"])
    fifth.play("wait 1 second")
    fifth.has("Ada", effects=[], conditions=[])


@pytest.mark.parametrize(
    ("lasting", "still", "over"),
    [
        ("2 scenes", "scene", "scene"),
        ("1 scene", "wait 1 week", "session end"),
        ("2 sessions", "session end\nsession start\nscenario", "session end"),
        ("1 exchange", "note on", "next"),
    ],
)
def test_the_period_under_way_is_the_first(gm, lasting, still, over):
    gm.play("init Test --game fate\nadd Zird\nadd Thug --npc\nsession start\nfight start\nnext")
    gm.play(f"effect Zird Aflame --for {lasting}\nafflict Thug shaken --for {lasting}\n{still}")
    gm.has("Zird", effects=["Aflame"])
    gm.has("Thug", conditions=["shaken"])
    gm.play(over)
    gm.has("Zird", effects=[])
    gm.has("Thug", conditions=[])


def test_an_exchange_is_told_as_one(gm):
    gm.play("init Test --game fate\nadd Zird\nfight start")
    assert "for 2 exchanges" in gm.prose("effect Zird Aflame --for 2 exchanges")
    gm.play("next")
    assert "until the exchange ends" in gm.prose("show Zird")


def test_a_scene_is_no_length_of_time(fifth):
    assert "no length" in fifth.refused("wait 1 scene")
    assert "no length" in fifth.refused("rest 1 session")


def test_an_effect_in_counts_ends_at_its_count_or_with_any_longer_time(gm):
    gm.play("init Test --game aetherfall\nadd Kael\nadd Sera\nhit Kael 28\naid Kael medicine --target 40 --healer Sera")
    gm.play("effect Sera Calm check+=20 --for 4 counts\neffect Sera Aim --for 20 counts\nwait 5 counts --dice 10,55")
    gm.has("Kael", status="dying")
    gm.play("heal Kael 1\nwait 1 minute")
    gm.has("Sera", effects=[])


def test_outside_a_fight_the_save_comes_each_tick_or_each_round_of_combat(fifth):
    fifth.play("afflict Ada frightened --save wis --vs 15\nwait 6 minutes\nwait 6 minutes --dice 3")
    fifth.play("wait 2 rounds --dice 3,3\nwait 7 minutes")
    fifth.has("Ada", conditions=["frightened"])
    fifth.play("wait 1 hour --bonus 2 --dice 3,13")
    fifth.has("Ada", conditions=[])


@pytest.mark.parametrize(
    ("sheet", "save", "fails", "passes"),
    [("corpus=10 anima=10 spiritus=10", "anima --vs 13", 12, 13), ("wil=8 --game cairn", "wil", 9, 8)],
)
def test_an_effect_ends_on_a_save_in_each_game_that_has_one(gm, sheet, save, fails, passes):
    gm.play(f"init Test\nadd Ann {sheet}\nfight start\neffect Ann Glamour --save {save}\nnext --dice {fails}")
    gm.has("Ann", effects=["Glamour"])
    assert "Glamour is shaken off" in gm.prose(f"next --dice {passes}")


def test_the_restrained_save_at_the_rounds_end_and_the_dominated_when_told(forest):
    forest.play("""fight start Mira,Wolf
        afflict Mira restrained --save corpus --vs 13
        afflict Mira dominated --save anima --vs 13""")
    assert "calls for no dice" in forest.refused("next --dice 20")
    forest.play("next\nnext --dice 20\nfight end\nwait 1 day\ncure Mira dominated --save --dice 12")
    forest.has("Mira", conditions=["dominated"])
    forest.play("cure Mira dominated --save --dice 13")
    forest.has("Mira", conditions=[])


def test_three_rounds_of_bleeding_cost_three_whoever_gives_them(forest):
    forest.play("fight start Mira,Wolf\nnext\nafflict Mira bleeding --for 3 rounds" + "\nnext" * 9)
    forest.has("Mira", vitality=2, conditions=[])


def test_an_injury_that_a_turn_ends_still_steps_down(forest):
    forest.play("rule condition-expiry=step-down\nfight start\nafflict Mira wounded --for 1 round\nnext\nnext")
    forest.has("Mira", conditions=["bloodied"])


def test_one_case_of_a_condition_ends_and_the_other_goes_on(fifth):
    fifth.play("fight start Ada,Cora,Orc\nafflict Orc stunned --for 1 round\nnext\nafflict Orc stunned --for 1 round")
    assert "already stunned" in fifth.refused("afflict Orc stunned --for 1 round")
    assert "still stunned" in fifth.prose("next") + fifth.prose("next")
    fifth.play("next")
    fifth.has("Orc", conditions=[])


def test_the_fallen_stay_prone_when_a_timed_prone_ends(fifth):
    fifth.play("fight start Orc,Cora\nafflict Ada prone --for 1 round\nhit Ada 20\nnext\nnext --dice 10")
    assert "prone" in fifth.sheet("Ada")["conditions"]


@pytest.mark.parametrize("line", ["hit Orc 60", "retire Orc", "afflict Orc paralyzed"])
def test_a_grapple_ends_with_its_grappler(fifth, line):
    fifth.play(
        f"afflict Ada grappled --from Orc\nafflict Ada grappled --from Cora\nafflict Cora grappled --from Orc\n{line}"
    )
    fifth.has("Cora", conditions=[])
    fifth.has("Ada", conditions=["grappled"])


def test_each_line_has_its_own_amount_and_the_last_is_played_before_it_ends(fifth):
    fifth.play("""fight start Ada,Orc
        effect Ada Burning --each-turn "hit 1d4[fire]+2[force]" --for 1 round
        effect Ada Acid --each-turn "hit 1d6[acid]+1[cold]"
        effect Ada Mending --each-turn "heal 1d4"
        next
        next --dice 4,6,1""")
    fifth.has("Ada", hp=8, effects=["Acid", "Mending"])


def test_a_line_that_needs_a_choice_is_left_to_the_table(gm):
    gm.play("init Test --game fate\nadd Zird\nfight start\neffect Zird Aflame --each-turn 'hit 1'")
    assert "Aflame is left to the table" in gm.prose("next")
    assert "is hit" not in gm.prose("log")
    gm.play("add Cy\nconcede Zird\nnext")
    assert "Aflame" not in gm.prose("next")


def test_cure_takes_a_condition_before_an_effect(fifth):
    fifth.play("effect Ada Poison Ward\nafflict Ada poisoned\ncure Ada pois")
    fifth.has("Ada", conditions=[], effects=["Poison Ward"])
    fifth.play("kill Ada --cause trap\ncure Ada pois")
    fifth.has("Ada", effects=[])


def test_a_correction_that_changes_only_an_effects_terms_says_so(fifth):
    fifth.play("effect Ada Ward save+=1 --uses 3")
    assert "Ward (for 2 rolls) instead of (for 3 rolls)" in fifth.prose("amend last --uses 2")


def test_nothing_runs_down_for_one_who_is_away(fifth):
    fifth.play("effect Ada Ward --for 1m\nafflict Ada blinded --for 9 rounds\naway Ada\nwait 1h")
    assert fifth.prose("agenda") == "- Ada is away."
    fifth.play("back Ada")
    assert "Ada has Ward: for 1 minute" in fifth.prose("agenda")


def test_a_sheet_says_what_each_effect_does_and_when_it_ends(fifth):
    fifth.play(f"{BLESS} attack+=1d4 --for 1m\neffect Ada Hex damage+=1d6[necrotic] --against Orc --uses 2 --secret")
    sheet = fifth.prose("show Ada")
    assert "Bless: +1d4 to saves and attacks; for 1 minute, or until Cora stops concentrating." in sheet
    assert "Hex (secret): +1d6[necrotic] to damage against Orc; for 2 rolls." in sheet
    fifth.has("Ada", "--players", effects=["Bless"])
