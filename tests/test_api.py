"""wyrdlog from Python, as a bot uses it."""

import re
import subprocess
import sys

import pytest

import wyrdlog
from tests.gm import ROOT

EVENING = """init "The Long Road"
add Mira corpus=14 anima=10 spiritus=10
add Wolf max_vitality=6 --npc
session start
hit Mira 2d6 --from wolf --dice 2,3
session end
note "the ferryman lies" --secret
hit Mira 1"""


@pytest.fixture
def campaign(tmp_path):
    with wyrdlog.open(tmp_path / "campaign.wyrd", by="dicebot") as campaign:
        for line in EVENING.splitlines():
            campaign.play(line)
        yield campaign


def python(*arguments, cwd):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True, timeout=170)


def test_a_reply_has_json_and_text(campaign):
    reply = campaign.play("hit Mira 2")
    assert (reply["entry"], reply.ok) == (9, True)
    assert "8 -> 6" in reply.text


def test_words_need_no_quoting(campaign):
    campaign.play(["note", "--", 'say "--secret'])
    assert 'say "--secret' in campaign.entries(last=1, players=True)[0].text


def test_a_sheet_now_and_then(campaign):
    assert [campaign.sheet("Mira", at=at).vitality for at in (None, "s1", 2)] == [8, 9, 14]
    assert vars(campaign.sheet("Mira")) == campaign.play("show Mira").data
    assert campaign.sheet("Mira").items == campaign.sheet("Mira")["items"] == []


@pytest.mark.parametrize("name", ["Nobody", "party", "Mira,Wolf", "", "--help"])
def test_a_sheet_is_one_characters(campaign, name):
    with pytest.raises(wyrdlog.Refusal):
        campaign.sheet(name)


def test_entry_0_is_not_taken_for_now(campaign):
    with pytest.raises(wyrdlog.Refusal):
        campaign.sheet("Mira", at=0)


def test_players_see_no_secret(campaign):
    assert 7 not in [entry.entry for entry in campaign.entries(players=True)]
    with pytest.raises(wyrdlog.Refusal):
        campaign.sheet("Wolf", players=True)


def test_entries_are_all_there_and_replay_counts_their_events(campaign):
    for _ in range(20):
        campaign.play("note rain")
    entries = campaign.entries()
    assert [(entry.entry, entry.by) for entry in entries] == [(number, "dicebot") for number in range(1, 29)]
    assert campaign.replay() == sum(len(entry.events) for entry in entries)
    assert [entry.entry for entry in campaign.entries("Mira", last=2)] == [5, 8]


def test_an_audit(campaign):
    fatal = campaign.play("kill Mira --cause bridge")["entry"]
    audit = campaign.audit("Mira", life=1, start=5)
    assert (audit.fatal, audit.cause) == (fatal, "Mira died in entry 9: bridge.")


@pytest.mark.parametrize("line", ["hit Nobody 1", "hit Mira", "", 'note "open', "serve", "open", "play"])
def test_a_refusal_writes_nothing(campaign, line):
    with pytest.raises(wyrdlog.Refusal) as refusal:
        campaign.play(line)
    assert refusal.value.hint
    assert len(campaign.entries()) == 8


def test_a_mistyped_path_makes_no_file(tmp_path):
    with wyrdlog.open(tmp_path / "typo.wyrd") as campaign, pytest.raises(wyrdlog.Refusal, match="no ledger at"):
        campaign.play("show")
    assert not list(tmp_path.iterdir())


def test_the_manuals_program_runs_beside_its_own_rules_table_and_ledger(tmp_path):
    for name in ("rules", "table", "app", "ledger", "cli", "api"):
        (tmp_path / f"{name}.py").write_text("MINE = True")
    program = re.search("```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[1]
    (tmp_path / "bot.py").write_text(f"import rules, table, ledger\n{program}\nassert rules.MINE and table.MINE")
    done = python("bot.py", cwd=tmp_path)
    assert (done.stderr, done.stdout.splitlines()[-3:-1]) == ("", ["9", "14"])


def test_the_import_alone_loads_no_engine(tmp_path):
    done = python("-X", "importtime", "-c", "import wyrdlog", cwd=tmp_path)
    assert "wyrdlog" in done.stderr
    assert not re.findall(r"sqlalchemy|pydantic|msgspec|wyrdlog\.(?:api|rules)", done.stderr)
