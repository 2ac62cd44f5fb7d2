"""A seat's whole turn through the Python API: what it records by itself, and what goes to the GM as a request."""

import re

import pytest

import wyrdlog

WIZARD = """
init Road --game 5e
add Wren hp=20 ac=12 level=5 spell_dc=13 spell_attack=5 spell_mod=3 player=Sam
add Ben hp=20 ac=12 player=Kit
add Orc hp=500 ac=1 --npc
add Imp hp=500 ac=1 --npc
add Lurker hp=500 --npc
pool Wren slot1 3
pool Wren slot3 2
pool Wren "lay on hands" 10
learn Wren "fireball,shield,cure wounds,fire bolt,lay on hands,hellish rebuke,lesser restoration"
arm Orc axe 5
fight start Wren,Lurker,Orc,Imp,Ben
reveal Orc,Imp
"""
FATE = """
init Road --game fate
add Zird physique=3 fate_points=3 player=Sam
add Og --npc
arm Zird bolt 2
fight start Zird,Og
reveal Og
"""


@pytest.fixture
def table(gm, tmp_path, monkeypatch):
    """Plays a script, and gives Sam's seat and the GM's own campaign."""
    for name in ("XDG_CONFIG_HOME", "APPDATA", "HOME"):
        monkeypatch.setenv(name, str(tmp_path / "configuration"))

    def table(script):
        gm.play(script)
        return seat, desk

    with wyrdlog.open(gm.address, seat="Sam") as seat, wyrdlog.open(gm.address, by="Gail") as desk:
        yield table


def head(gm):
    return gm.client.campaign.history.head


def outcomes(campaign):
    return [(one.text, one.outcome) for one in campaign.requests()]


def test_a_seat_uses_its_own_actions_on_foes_and_allies(table, gm):
    sam, _ = table(WIZARD + "hit Ben 15")
    assert "Imp is hit" in sam.play("use Wren fireball Orc,Imp --level 3").text
    assert "Dice: " in sam.play("cast Wren 'cure wounds' Ben --level 1").text
    healed = gm.sheet("Ben")["hp"]
    gm.play("hit Wren 9")
    sam.play("use Wren 'lay on hands' --amount 4")
    gm.has("Wren", hp=15, counts={"slot1": 2, "slot3": 1, "lay on hands": 6})
    assert healed > 5


@pytest.mark.parametrize(
    "line",
    [
        "use Wren 'magic missile' Orc",
        "use Wren fireball Orc --damage 99",
        "use Wren fireball Orc --disadvantage",
        "use Wren fireball Orc --free",
        "use Wren fireball Orc --level 9",
        "use Wren fireball Orc --vs 30",
        "use Wren fireball Orc,Ben",
        "use Wren 'fire bolt' Orc,Imp",
        "use Wren 'cure wounds' Ben --amount 1",
        "use Wren 'cure wounds' Orc",
        "use Ben dodge",
        "hit Orc 5",
    ],
)
def test_what_a_seat_would_choose_for_itself_is_refused_or_asked(table, gm, line):
    sam, desk = table(WIZARD)
    before = head(gm)
    with pytest.raises(wyrdlog.Refusal):
        sam.play(line)
    assert desk.requests() == []
    request = sam.play(line, or_ask=True)["request"]
    assert [(one.id, one.player, bool(one.line)) for one in desk.requests()] == [(request, "Sam", True)]
    assert head(gm) == before


def test_an_accepted_request_is_recorded_once_in_the_name_of_whoever_asked(table, gm):
    sam, desk = table(WIZARD)
    request, again = (sam.ask("h orc 5", request_key="k")["request"] for _ in range(2))
    assert request == again and outcomes(sam) == outcomes(desk) == [("hit Orc 5", "waiting")]
    first, second = desk.accept(request), desk.accept(request)
    assert (first["entry"], second["entry"], second["repeated"]) == (head(gm), head(gm), True)
    [entry] = desk.entries(last=1)
    assert (entry.by, entry.why) == ("Sam", "a request, accepted by the GM")
    assert (outcomes(sam), outcomes(desk)) == ([("hit Orc 5", "accepted")], [])
    assert sam.withdraw(request)["outcome"] == desk.decline(request)["outcome"] == "accepted"
    gm.has("Orc", hp=495)


def test_a_request_that_is_declined_or_withdrawn_cannot_be_accepted(table, gm):
    sam, desk = table(WIZARD)
    declined, withdrawn = (sam.ask(f"hit Orc {amount}")["request"] for amount in (1, 2))
    with wyrdlog.open(gm.address, seat="Kit") as kit:
        for call in (kit.withdraw, kit.accept, kit.decline):
            with pytest.raises(wyrdlog.Refusal):
                call(declined)
        assert kit.requests() == []
    desk.decline(declined), sam.withdraw(withdrawn)
    for request in (declined, withdrawn):
        with pytest.raises(wyrdlog.Refusal, match="no longer waits"):
            desk.accept(request)
    assert outcomes(sam) == [("hit Orc 1", "declined")]
    gm.has("Orc", hp=500)


@pytest.mark.parametrize(
    "words",
    [
        *("Can I swing from the chandelier?", 'an "open quote', "undo", "amend 12 --bonus 9", "react Wren shield"),
        *("export all.jsonl", "run lines.txt", "reload mine.toml", "add X --game mine.toml", "show Orc", "log"),
        *("hit Orc 5 --by Kit", "hit Orc 5 —By Kit", "hit Orc 5 --secret", "hit Lurker 5", "hit Orc 5 --help"),
        "use Wren fireball " + "*," * 100 + "Orc",
        *("rule dice=auto", "init Other", "--ledger other.wyrd hit Orc 5"),
    ],
)
def test_anything_but_an_open_line_of_play_is_only_words(table, gm, words):
    sam, desk = table(WIZARD)
    before, request = head(gm), sam.ask(words)["request"]
    assert [(one.line, one.text) for one in desk.requests()] == [("", words)]
    with pytest.raises(wyrdlog.Refusal, match="only words"):
        desk.accept(request)
    assert desk.decline(request)["outcome"] == "acknowledged" and head(gm) == before


def test_a_requests_names_mean_whom_the_player_meant(table, gm):
    sam, desk = table(WIZARD + "adjust Orc name=Warlord\nadjust Lurker name=Orc")
    request = sam.ask("hit Or* 5")["request"]
    assert (outcomes(sam), outcomes(desk)) == ([("hit Orc 5", "waiting")], [("hit Warlord 5", "waiting")])
    desk.accept(request)
    assert [gm.sheet(name)["hp"] for name in ("Warlord", "Orc")] == [495, 500]


def test_requests_are_limited_in_number_and_length(table):
    sam, desk = table(WIZARD)
    for text, refusal in (("x" * 301, "300 characters"), ("  ", "nothing to ask"), ("\ud800", "not UTF-8")):
        with pytest.raises(wyrdlog.Refusal, match=refusal):
            sam.ask(text)
    first, *_ = [sam.ask(f"please {number}")["request"] for number in range(5)]
    with pytest.raises(wyrdlog.Refusal, match="5 of your requests"):
        sam.ask("and another")
    desk.decline(first)
    sam.ask("and another")
    assert len(desk.requests()) == len(sam.requests()) == 5


def test_a_hit_that_a_foe_must_absorb_is_asked_whatever_the_foes_sheet(table, gm):
    sam, desk = table(FATE)
    request = sam.play("attack Zird Og", or_ask=True)["request"]
    with pytest.raises(wyrdlog.Refusal, match="2 physical shifts still to absorb"):
        desk.accept(request)
    desk.accept(request, "--box", "2")
    gm.has("Og", physical=[2])
    gm.play("hit Og 9 --out --secret")
    assert "request" in sam.play("attack Zird Og", or_ask=True).data


def test_a_fate_player_invokes_and_concedes_but_asks_for_a_free_invoke(table, gm):
    sam, _ = table(FATE)
    for line in ("check Zird", "invoke Zird Brave", "invoke Zird Brave --reroll"):
        sam.play(line)
    assert "request" in sam.play("invoke Zird Brave --free", or_ask=True).data
    sam.play("concede Zird")
    gm.has("Zird", fate_points=2)


def test_the_dice_of_a_line_that_stopped_for_the_gm_are_not_thrown_again(table, gm):
    sam, desk = table(FATE + "learn Zird Strain 'self check' 'self hit 3'\nrule dice=players")
    request = sam.play("use Zird Strain --dice ++0-", or_ask=True)["request"]
    gm.play("next\nnext")
    desk.accept(request, "--box", "3")
    dice = desk.entries(last=1)[0].dice
    assert [die["face"] for die in dice] == [1, 1, 0, -1] and all(die["typed"] for die in dice)


def test_a_die_that_was_given_for_a_request_outlasts_a_question_that_the_gm_cancels(table, gm):
    sam, desk = table(FATE + "arm Zird bolt 2d4\nrule dice=players")
    request = sam.play("attack Zird Og", or_ask=True)["request"]
    for options, asked in (("", "d4"), ("--dice 1", "d4"), ("--dice 1", "has 2 physical"), ("", "has 2 physical")):
        with pytest.raises(wyrdlog.Refusal, match=asked):
            desk.accept(request, *options.split())
    desk.accept(request, "--box", "2")
    assert [die["face"] for die in desk.entries(last=1)[0].dice] == [1, 1]


@pytest.mark.parametrize("game", ["forest", "escape", "aetherfall", "freeform", "5e", "cairn"])
def test_a_player_is_shown_the_damage_that_was_rolled_for_them(table, gm, game):
    numbers = {"forest": "corpus=18 anima=9 spiritus=9", "freeform": "hp=9", "5e": "hp=9"}
    numbers = numbers.get(game.replace("escape", "forest"), "")
    bonus = "--bonus 30" if game in ("forest", "escape", "5e") else ""
    sam, _ = table(f"""
        init Road --game {game}
        add Ann {numbers} player=Sam
        add Rat {numbers} --npc
        arm Ann pin 1d1 {bonus}
        fight start Ann,Rat
        reveal Rat
        rule dice=players
    """)
    assert "d1 1" in sam.play(f"attack Ann Rat --dice {'15,' if bonus else ''}1").text


def test_the_end_of_a_turn_waits_for_as_long_as_an_unseen_foe_acts(table, gm):
    sam, desk = table(WIZARD)
    with wyrdlog.open(gm.address, seat="Kit") as kit, pytest.raises(wyrdlog.Refusal, match="not your turn"):
        kit.ask("next")
    request, again = (sam.play("next", or_ask=True)["request"] for _ in range(2))
    assert request == again and desk.accept(request)["entry"] and gm.play("show")["turn"] == "Lurker"
    assert (outcomes(sam), outcomes(desk)) == ([("next", "waiting")], [])
    assert sam.withdraw(request)["outcome"] == "withdrawn"
    late = sam.ask("next")["request"]
    with pytest.raises(wyrdlog.Refusal, match="no longer waits"):
        desk.accept(late)
    gm.play("next\nnext\nnext\nnext")
    assert gm.play("show")["turn"] == "Wren" and (outcomes(sam), outcomes(desk)) == ([("next", "lapsed")], [])


def test_a_reaction_answers_the_blow_that_the_player_saw_and_only_once(table, gm):
    sam, _ = table(WIZARD)
    with pytest.raises(wyrdlog.Refusal, match="nothing to react to"):
        sam.play("react Wren shield")
    gm.play("attack Orc Wren --dice 13\nhit Wren 1 --from HUSH --secret")
    told = sam.play("react Wren shield --level 1", request_key="k").text
    assert "Shield" in told and "HUSH" not in told
    assert sam.play("react Wren shield --level 1", request_key="k")["repeated"]
    gm.has("Wren", hp=19, counts={"slot1": 2, "slot3": 2, "lay on hands": 10})
    with pytest.raises(wyrdlog.Refusal):
        sam.play("react Wren shield")


@pytest.mark.parametrize(
    "since", ["hit Wren 1 --secret", "attack Orc Ben --dice 19", "attack Orc Wren --dice 19\nfight end"]
)
def test_there_is_no_reaction_to_a_blow_that_is_secret_anothers_or_past(table, gm, since):
    sam, _ = table(WIZARD + since)
    with pytest.raises(wyrdlog.Refusal, match="nothing to react to"):
        sam.play("react Wren shield")


def test_only_a_reaction_can_be_one_and_a_riposte_follows_the_blow(table, gm):
    sam, desk = table(WIZARD + "attack Orc Wren --dice 19")
    with pytest.raises(wyrdlog.Refusal, match="cannot react with Cure Wounds"):
        sam.play("react Wren 'cure wounds'")
    assert "Orc is hit" in sam.play("react Wren 'hellish rebuke' Orc").text
    assert desk.entries(last=1)[0].verb == "use"


def test_a_shield_absorbs_the_blow_and_a_seat_amends_nothing_else(table, gm):
    sam, _ = table("init Road\nadd Mira corpus=14 anima=10 spiritus=10 player=Sam\ngive Mira targe --shield shield")
    blow = gm.entry("hit Mira 5 --from wolf")
    hurt = gm.sheet("Mira")["vitality"]
    for line in (f"amend {blow} --absorb --pierce 0", f"amend {blow} 'hit Mira 0'", "amend 2 --absorb"):
        with pytest.raises(wyrdlog.Refusal, match="only amend a blow"):
            sam.play(line)
    assert "Mira" in sam.play(f"amend {blow} --absorb").text
    assert gm.sheet("Mira")["vitality"] > hurt and gm.client.campaign.store.entry(head(gm)).author == "Sam"


@pytest.mark.parametrize(("since", "is_held"), [("next", True), ("next\nnext", False), ("session start", False)])
def test_a_held_face_lasts_only_for_the_turn_as_its_player_knows_it(table, gm, since, is_held):
    sam, _ = table(WIZARD + "rule dice=players")
    with pytest.raises(wyrdlog.Refusal, match="d10"):
        sam.play("use Wren 'fire bolt' Orc --dice 20")
    gm.play(since)
    with pytest.raises(wyrdlog.Refusal, match="d10" if is_held else "d20"):
        sam.play("use Wren 'fire bolt' Orc")


def test_only_plain_words_are_answered_yes(table, gm):
    sam, desk = table(WIZARD)
    assert desk.answer(sam.ask("Is it dark?")["request"], yes=True)["outcome"] == "yes"
    line = sam.ask("hit Orc 3")["request"]
    with pytest.raises(wyrdlog.Refusal, match="would record nothing"):
        desk.answer(line, yes=True)
    assert desk.answer(line, yes=False)["outcome"] == "declined"


def test_a_request_that_a_restore_cut_off_does_not_come_back(table, gm, tmp_path):
    sam, desk = table(WIZARD + f"backup '{tmp_path / 'old.wyrd'}'\nnote later")
    sam.ask("hit Orc 3")
    with wyrdlog.open(str(tmp_path / "old.wyrd")) as restored:
        assert restored.requests() == []
    assert desk.requests() == [] and outcomes(sam) == [("hit Orc 3", "lapsed")]


@pytest.mark.parametrize(("why", "reasons"), [("", []), (" --why 'a bargain'", ["a bargain"])])
def test_a_recap_gives_no_acceptance_as_a_reason(table, gm, tmp_path, why, reasons):
    sam, desk = table(
        "init Road\nadd Mira corpus=9 anima=9 spiritus=9 player=Sam\nkill Mira --cause rocks\nsession start"
    )
    desk.accept(sam.ask(f"recurse Mira --now{why}")["request"], "--dice", "20")
    gm.play(f"export '{tmp_path / 'recap.md'}'")
    assert re.findall(r"The reason: (.*?)\.", (tmp_path / "recap.md").read_text()) == reasons
