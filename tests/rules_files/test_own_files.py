"""A GM's own file: what it can say, how it changes, and who may read it."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.gm import clean_environment
from wyrdlog.interfaces.web import commands
from wyrdlog.refusal import Refusal

BEGIN = "init Test --game mine.toml\nadd Ann armour=1 ward=2 grit=-1\nadd Orc guard=11 --npc"


def test_a_hit_goes_through_armour_buffer_and_overflow(gm, lantern):
    gm.play(f"{BEGIN}\nhit Ann 14 --dice 3,4")
    gm.has("Ann", ward=0, hp=0, wounds=1, status="dying")
    gm.play("aid Ann\nspend Ann luck 2\nrest short")
    gm.has("Ann", hp=0, status="down")
    gm.play("rest long\nsession start")
    gm.has("Ann", hp=10, wounds=0, luck=2, status="alive")


def test_overturning_an_attack_takes_its_damage(gm, lantern):
    attack = gm.entry(f"{BEGIN}\nattack Ann Orc --damage 4 --dice 6,6")
    gm.has("Orc", hp=6)
    gm.play(f"amend {attack} --die 1=5")
    gm.has("Orc", hp=10)


def test_players_are_not_told_an_npcs_defence(gm, lantern):
    gm.play(f"{BEGIN}\nadjust Orc guard=7777\nattack Ann Orc --dice 6,6")
    assert "7777" in gm.text("log")
    assert "7777" not in gm.text("log --players") + str([e["events"] for e in gm.play("log --players")["entries"]])


def test_a_repeating_roll_under_does_not_kill_unasked(gm, lantern):
    text = lantern(
        'then = { status = "dead" }', 'repeats = true\nthen = { save = "guard", fail = { status = "dead" } }'
    )
    Path("mine.toml").write_text(text + '[save]\ndice = "d10"\nsucceeds = "under"\n')
    gm.play(f"{BEGIN}\nhit Ann 14 --dice 9")
    assert "--through" in gm.refused("wait 1 minute")
    gm.play("wait 6 rounds --through --dice 1,9")
    audit = gm.play("audit Ann")
    assert audit["exact"] and audit["death_chance"] == 1  # only aid ends it, so a save is failed sooner or later


def test_a_heavy_blow_and_a_rest_that_repeats(gm, lantern):
    more = '[when.hp.heavy]\nat_least = "half"\ncondition = "reeling"\n'
    more += '[rest."1 day"]\nrepeats = true\ngain = { ward = 1 }\n'
    lantern("[session]", more + "[session]")
    gm.play(f"{BEGIN}\nhit Orc 4\nhit Ann 8\nrest 3 days")
    gm.has("Orc", conditions=[])
    gm.has("Ann", conditions=["reeling"], ward=3)


def test_a_changed_file_holds_from_its_entry_on(gm, lantern):
    early = gm.entry(f"{BEGIN}\nhit Ann 4")
    lantern('[hit]\nto = "hp"\nless = "armour"', 'nerve = { kind = "pool", start = 5 }\n[hit]\nto = "hp"')
    assert "reload" in gm.refused("add Bo --game mine.toml")
    reload = gm.entry("reload mine.toml")
    assert "already" in gm.refused("reload mine.toml")
    Path("mine.toml").unlink()
    gm.play(f'hit Ann 2\namend {early} "hit Ann 5"')
    gm.has("Ann", hp=6, nerve=5, grit=-1)
    gm.play(f"undo {reload}")
    assert gm.sheet("Ann")["hp"] == 7 and "nerve" not in gm.sheet("Ann")


def test_an_export_is_complete_without_the_file(gm, lantern, seat, tmp_path):
    gm.play(f"{BEGIN}\nexport all.jsonl")
    Path("mine.toml").unlink()
    other = seat(tmp_path / "other.wyrd")
    other.play("import all.jsonl\nhit Ann 5\nadd Bo --game lantern\nverify")
    other.has("Ann", hp=8)


def test_a_later_newcomer_brings_the_rules_when_the_first_is_struck(gm, lantern):
    gm.play("init Test\nadd Ann --game mine.toml\nadd Bo --game lantern\nhit Bo 3\nundo 2")
    gm.has("Bo", hp=7)


@pytest.mark.parametrize(
    "line",
    ["add Bo --game mine.toml", "reload mine.toml", "amend 2 --game mine.toml", 'insert 2 "add Bo --game mine.toml"'],
)
def test_neither_the_page_nor_a_script_reads_a_file(gm, lantern, line):
    gm.play(BEGIN)
    with pytest.raises(Refusal, match="cannot be read from the page"):
        commands.obey(gm.client, commands.SentLine(line=line))
    Path("script.txt").write_text(line)
    assert "cannot be read from a script" in gm.refused("run script.txt")
    assert commands.obey(gm.client, commands.SentLine(line="add Cy --game cairn"))["entry"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('overflow = "wounds"', 'overflw = "wounds"', "Did you mean overflow?"),
        ('overflow = "wounds"', 'overflow = "wonds"', "Did you mean wounds?"),
        ('kind = "track"', 'kind = "trak"', "Did you mean track?"),
        ("boxes = 3", 'boxes = "3"', "a whole number"),
        ("[hit]", "[hits]", "Did you mean hit?"),
        ('{ status = "dying" }', '{ staus = "dying" }', "Did you mean status?"),
        ('{ status = "dying" }', '{ status = "dieing" }', "Did you mean dying?"),
        ("wounds.touched", "wounds.tuched", "Did you mean touched?"),
        ("wounds.touched", "wounds.empty", "Did you mean full?"),
        ('"3 rounds"', '"3 goes"', "not a length of time"),
        ("statuses =", 'short_rest = "9 hours"\nstatuses =', "shorter than a long one"),
        ('"2d6"', '"2x6"', "Cannot roll"),
        ("[rest.long]", "[rest.lng]", "Did you mean long?"),
        ('"Lantern"', "\u201cLantern\u201d", "curly quotes"),
        ('"Lantern"', '"Fate"', "already has a game"),
        ("luck = {", "status = {", "already means something"),
        ('save = "grit"', 'lose = { hp = 1 }\nsave = "grit"', "go round for ever"),
    ],
)
def test_a_mistake_is_refused_with_its_line(gm, lantern, old, new, said):
    gm.play("init Test")
    line = lantern().partition(old)[0].count("\n") + 1
    lantern(old, new)
    refusal = gm.refused("add Ann --game mine.toml")
    assert said in refusal and f"line {line}:" in refusal


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("boxes = 3", 'boxes = 3, overflow = "hp"', "go round for ever"),
        ("[hit]", "#\n" * 400 + "[hit]", "400 lines"),
        ("vs = 7", "vs = " + "[" * 5000, "too deeply nested"),
        ('name = "Lantern"', "", "no `name`"),
        ("vs = 7", "a." * 9000 + "a = 7", "line 21: this is too deeply nested"),
        ("[check]", "[" + "'#' . " * 2500 + "a]", "line 18: this is too deeply nested"),
        ("vs = 7", 'vs = { a = """"#""", ' + "a." * 9000 + "a = 7 }", "line 21: this is too deeply nested"),
        ('{ status = "dying" }', '{ save = "grit", fail = ' * 240 + "{}" + "}" * 240, "12 levels"),
        ('{ status = "dying" }', '{ save = "grit", fail = ' * 9 + "{}" + "}" * 9, "line 32: this is too deeply"),
    ],
    ids=["loop", "long", "deep", "nameless", "dotted", "heading", "after text", "saves", "one too many"],
)
def test_an_unplayable_file_begins_no_campaign(gm, lantern, old, new, said):
    lantern(old, new)
    with pytest.raises(Refusal) as refusal:
        gm.play(BEGIN)
    assert said in refusal.value.cause + refusal.value.hint
    assert not Path(gm.address).exists()


def test_the_deepest_file_plays_and_dots_in_text_are_no_levels(gm, lantern):
    text = lantern('{ status = "dying" }', '{ save = "grit", fail = ' * 7 + '{ status = "dying" }' + "}" * 7)
    Path("mine.toml").write_text(text.replace('"HP"', f'"{"H." * 15}"') + "# " + "a." * 50)
    gm.play(f"{BEGIN}\nhit Ann 14 --dice {','.join('1' * 16)}")
    gm.has("Ann", status="dying")


def test_a_title_may_be_in_any_script_however_it_was_saved(gm, lantern):
    lantern("Lantern", "E\u0301pe\u0301e: \u0926\u0940\u092a")
    gm.play(f"{BEGIN}\nadd Bo --game \xe9p\xe9e")
    gm.has("Bo", game="\xe9p\xe9e:-\u0926\u0940\u092a")


def test_a_campaign_without_one_never_imports_the_interpreter(tmp_path):
    code = """import sys
from wyrdlog.app import client, dispatch
seat = client.Client()
for line in ("init T --game fate", "add A --game freeform hp=3", "hit A 1", "show"):
    list(dispatch.run(seat, line.split()).lines())
assert not [name for name in sys.modules if "games.rulesfile" in name]"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=clean_environment(), check=True)


def test_a_reload_names_the_numbers_that_it_takes_away(gm, lantern):
    gm.play(BEGIN)
    lantern("[hit]", 'nerve = { kind = "count" }\n[hit]')
    assert "no longer" not in gm.text("reload mine.toml")
    lantern()
    assert "no longer have Nerve" in gm.prose("reload mine.toml")


def test_a_file_says_how_long_a_short_rest_is(gm, lantern):
    text = lantern("[numbers]", 'short_rest = "10 minutes"\n[numbers]')
    Path("mine.toml").write_text(text + '[rest.short]\nrestore = ["luck"]\n')
    gm.play(f"{BEGIN}\npool Ann ki 2 --refills short\nspend Ann ki\nspend Ann luck")
    assert "A rest of 10 minutes" in gm.text("rest short")
    gm.has("Ann", luck=2, counts={"ki": 2})
