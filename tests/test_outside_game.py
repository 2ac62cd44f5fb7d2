"""A game in a package of its own, played through the real command with no edit to wyrdlog."""

import json
import os
import re
import shutil
import tomllib

import pytest

from tests.gm import ROOT, wyrdlog
from tests.web.conftest import Site

PACKAGE = ROOT / "tests" / "outside_game"
EVENING = """init Vigil --game candle
add Wick
hit Wick 3 --from draught
kindle Wick --dice 1
hit Wick 1d6 --from rain --dice 5
"""


@pytest.fixture
def candle(tmp_path, monkeypatch):
    """Installs the package as pip would leave it, and gives its folder."""
    site = tmp_path / "site"
    project = tomllib.loads((PACKAGE / "pyproject.toml").read_text())["project"]
    info = site / "wyrdlog_candle-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    games = [f"{name} = {target}" for name, target in project["entry-points"]["wyrdlog.games"].items()]
    (info / "entry_points.txt").write_text("\n".join(["[wyrdlog.games]", *games]))
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    return shutil.copytree(PACKAGE / "candle", site / "candle", ignore=shutil.ignore_patterns("__pycache__"))


def play(folder, script):
    """The JSON reply to each line."""
    done = wyrdlog("play", "--json", cwd=folder, stdin=script)
    assert not done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_it_gets_sheets_audits_corrections_and_house_rules(candle, tmp_path):
    script = "show Wick --at 4\naudit Wick\namend 3 hit Wick 1\nshow Wick\nrule kindling=steady\nkindle Wick\nshow Wick"
    *_, then, audit, _, amended, _, kindled, now, verified = play(tmp_path, f"{EVENING}{script}\nverify")
    assert then["flame"] == 4
    assert (audit["fatal"], audit["cause"]) == (5, "Wick died in entry 5: a hit from the rain.")
    assert 3 in audit["decisive"]
    assert 0 < audit["death_chance"] < 1
    assert (amended["status"], amended["flame"]) == ("alive", 1)
    assert [event["type"] for event in kindled["events"]] == ["candle.kindled"]
    assert now["flame"] == 3
    assert "error" not in verified


@pytest.mark.parametrize(
    ("verb", "correction", "flame"),
    [("flare", "amend 4 'gain Wick oil 1'", 2), ("flare", "undo 4", 1), ("gather", "insert 5 'hit Taper 1'", 1)],
    ids=["a count", "a count that is not there", "someone who is not named"],
)
def test_a_correction_finds_all_that_a_verb_reads_with_nothing_declared(candle, tmp_path, verb, correction, flame):
    script = f"init Vigil --game candle\nadd Wick\nadd Taper\ngain Wick oil 3\nhit Wick 5\n{verb} Wick"
    *_, corrected, sheet = play(tmp_path, f"{script}\n{correction}\nshow Wick")
    assert (corrected["revised"], sheet["flame"]) == ([6], flame)


def test_a_rule_cannot_read_what_no_correction_follows(candle, tmp_path):
    source = candle / "__init__.py"
    source.write_text(source.read_text().replace("gained=min(oil,", "gained=min(turn.state.clock,"))
    play(tmp_path, "init Vigil --game candle\nadd Wick")
    done = wyrdlog("flare", "Wick", cwd=tmp_path)
    assert done.returncode and "A rule read the clock" in done.stderr
    assert play(tmp_path, "verify")[0]["entries"] == 2


def test_one_hit_falls_on_its_characters_and_another_games(candle, tmp_path):
    *_, party = play(tmp_path, "init Mixed --game freeform\nadd Ann hp=9\nadd Wick --game candle\nhit party 2\nshow")
    ann, wick = party["characters"]
    assert (ann["hp"], wick["flame"]) == (7, 4)


def test_its_verb_has_help_and_completion(candle, tmp_path):
    assert "Feed a flame" in wyrdlog("--help", cwd=tmp_path).stdout
    *_, kindle, hit = play(tmp_path, f"{EVENING}help kindle\nhelp hit")
    assert "wyrdlog kindle Wick" in kindle["help"]
    assert "Candle: wyrdlog hit" in hit["help"]
    for typed, offer in (("kind", "kindle"), ("kindle W", "Wick")):
        asking = {"_WYRDLOG_COMPLETE": "bash_complete", "COMP_WORDS": f"wyrdlog {typed}"}
        done = wyrdlog(cwd=tmp_path, env=asking | {"COMP_CWORD": str(len(typed.split()))})
        assert done.stdout.split() == [f"plain,{offer}"]


def test_it_is_on_the_page(candle, tmp_path):
    play(tmp_path, "init Vigil --game candle\nadd Wick\nhit Wick 3")
    site = Site(str(tmp_path / "campaign.wyrd"))
    try:
        assert site.command("kindle Wick --dice 2")[0] == 200
        party, history = (site.request(page, site.keys["gm"])[1] for page in ("/", "/story"))
    finally:
        site.stop()
    assert "Flame" in party
    assert "Wick is kindled" in history


def test_its_ledger_is_refused_where_it_is_not_installed(candle, tmp_path):
    play(tmp_path, EVENING)
    shutil.rmtree(candle.parent)
    for reply in play(tmp_path, "show\nlog\nhit Wick 1\naudit Wick"):
        assert "the game 'candle'" in reply["error"]
        assert "install that game's package" in reply["hint"]


@pytest.mark.parametrize(
    ("file", "right", "wrong", "cause"),
    [
        ("events.py", "wyrdlog.gamekit", "tallow", "No module named 'tallow'"),
        ("events.py", "candle.dimmed", "died", "Dimmed is 'died', and must begin with 'candle.'"),
        ("__init__.py", "candle.hit", "freeform.hit", "Hit is 'freeform.hit', and must begin with 'candle.'"),
    ],
)
def test_a_broken_game_stops_only_its_own_campaigns(candle, tmp_path, file, right, wrong, cause):
    ours, other = tmp_path / "ours", tmp_path / "other"
    ours.mkdir()
    other.mkdir()
    play(ours, EVENING)
    (candle / file).write_text((candle / file).read_text().replace(right, wrong))
    shown, hit = play(ours, "show\nhit Wick 1")
    for reply in (hit, *play(other, "init Vigil --game candle")):
        assert cause in reply["error"]
    assert (cause in shown.get("error", "")) == (file == "events.py")  # sheets need no command

    assert wyrdlog("--help", cwd=other).returncode == 0
    script = "init Road --game freeform\nadd Ann hp=9\nhelp hit\nrule\ngive Ann lid --shield buckler\nlog\nrevive Ann"
    *replies, unknown = play(other, script)
    assert not [reply for reply in replies if "error" in reply]
    assert unknown["hint"] == "Did you mean recurse NAME, or adjust NAME status=alive?"


def test_a_part_given_by_its_name_is_refused_with_what_to_write(candle, tmp_path):
    source = candle / "__init__.py"
    source.write_text(source.read_text().replace("mechanics=MECHANICS", 'mechanics="candle.rules:MECHANICS"'))
    [reply] = play(tmp_path, "init Vigil --game candle")
    assert "write `from candle.rules import MECHANICS`, and then `mechanics=MECHANICS`" in reply["error"]


def test_the_guide_quotes_the_real_game():
    source = "".join(file.read_text() for file in PACKAGE.glob("candle/*.py"))
    quoted = re.findall("```python\n(.*?)```", (ROOT / "docs/adding-a-game.md").read_text(), re.DOTALL)
    assert quoted
    assert [code for code in quoted if code not in source] == []


def effects_in(folder, script):
    """The replies to a script that begins at entry 4, in a campaign of Wick and Taper."""
    replies = play(folder, f"init Vigil --game candle\nadd Wick wax=1\nadd Taper\n{script}")
    assert [reply["error"] for reply in replies if "error" in reply] == []
    return replies[3:]


def totals(replies):
    return [
        event["total"] for reply in replies for event in reply.get("events", ()) if event["type"] == "candle.checked"
    ]


@pytest.mark.parametrize(
    ("effect", "rolls", "expected"),
    [
        ("check+=2", ["--dice 1", "--dice 1 --bonus 1"], [4, 5]),
        ("check-=1d4", ["--dice 6,3", "--dice 6,2,1 --bonus 1d8"], [4, 8]),
        ("check+=2 --uses 2", ["--dice 3"] * 3, [6, 6, 4]),
        ("check+=1d4 --optional --uses 1", ["--dice 3", "+gl --dice 3,4", "--dice 3"], [4, 8, 4]),
    ],
    ids=["a bonus", "dice", "uses", "only when asked for"],
)
def test_an_effect_changes_its_roll(candle, tmp_path, effect, rolls, expected):
    script = "\n".join([f"effect Wick Glass {effect}", *(f"check Wick {roll}" for roll in rolls)])
    assert totals(effects_in(tmp_path, script)) == expected


def test_an_effect_moves_its_number_until_it_is_cured(candle, tmp_path):
    look = "check Wick --dice 3\nshow Wick"
    replies = effects_in(tmp_path, f"effect Wick Tallow wax+=2\n{look}\ncure Wick Tallow\n{look}")
    assert totals(replies) == [6, 4]
    assert [(sheet["wax"], sheet["effects"]) for sheet in (replies[2], replies[5])] == [(3, ["Tallow"]), (1, [])]


def test_no_effect_puts_a_flame_out(candle, tmp_path):
    _, low, _, cured = effects_in(tmp_path, "effect Wick Damp flame-=9\nshow Wick\ncure Wick Damp\nshow Wick")
    assert (low["flame"], cured["flame"]) == (1, 6)


def test_a_change_that_it_lacks_is_refused_with_those_that_it_has(candle, tmp_path):
    *_, refused = play(tmp_path, "init Vigil --game candle\nadd Wick\neffect Wick Glass attack+=1")
    assert "check, damage, flame or wax" in refused["hint"]


def test_a_secret_effect_is_kept_from_its_players(candle, tmp_path):
    script = "effect Wick Glass check+=1\neffect Wick Damp check-=1d4 --secret\ncheck Wick --dice 3,2"
    *_, sheet, log = effects_in(tmp_path, f"{script}\nshow Wick --players\nlog --players")
    assert sheet["effects"] == ["Glass"]
    assert "Damp" not in json.dumps([sheet, log])
    told, shown = (" ".join(wyrdlog("log", *view, cwd=tmp_path).stdout.split()) for view in ([], ["--players"]))
    assert "d6 3 + 1 + 1 (Glass) - 2 (Damp) = 3, needed 4. Failed." in told
    assert "d6 3 + 1 + 1 (Glass) = 5, needed 4. Failed." in shown
    assert "d4" in told and "d4" not in shown


def test_an_effect_ends_as_the_turn_that_gave_it_comes_round(candle, tmp_path):
    script = "fight start Wick,Taper\nnext\neffect Wick Glass check+=2 --for 1 round"
    assert totals(effects_in(tmp_path, script + "\nnext\ncheck Wick --dice 3" * 2)) == [6, 4]


def test_a_forgotten_effect_is_owed_its_dice_and_puts_later_rolls_right(candle, tmp_path):
    effects_in(tmp_path, "hit Wick 3" + "\ncheck Wick --dice 1" * 3)
    insert = "insert 5 'effect Wick Glass check+=1d4 --uses 2'"
    dead, owed, corrected, sheet = play(tmp_path, f"show Wick\n{insert}\n{insert} --dice 2,3\nshow Wick")
    assert dead["status"] == "dead"
    assert "a d4 for Wick's Glass" in owed["error"]
    assert corrected["revised"] == [5, 6, 7]
    assert (sheet["status"], sheet["flame"], sheet["effects"]) == ("alive", 2, [])


def test_the_odds_follow_an_effect_and_its_uses(candle, tmp_path):
    """Taper must fail twice against 5. A d6 and a d4 come to less in 6 ways of 24, and then a d6 alone in 4 of 6."""
    script = "adjust Taper flame=2\neffect Taper Glass check+=1d4 --uses 1\ncheck Taper --vs 5 --dice 1,1"
    *_, audit = effects_in(tmp_path, f"{script}\ncheck Taper --vs 5 --dice 1\naudit Taper")
    assert audit["death_chance"] == pytest.approx(6 / 24 * 4 / 6)
