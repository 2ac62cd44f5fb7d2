"""`run`: all of a script, or none of it."""

import tracemalloc

import pytest

from wyrdlog.app.verbs import run
from wyrdlog.ledger import receipts
from wyrdlog.refusal import Refusal

SCRIPT = '# The party\n\nadd "Ælin" corpus=14 anima=10 spiritus=10\n  hit Ælin 5\nhit Ælin 2\nundo\n'


@pytest.fixture
def script(tmp_path):
    def script(text, encoding="utf-8"):
        (tmp_path / "script.txt").write_bytes(text.encode(encoding))
        return f"run {tmp_path / 'script.txt'}"

    return script


@pytest.mark.parametrize(
    "text", [SCRIPT, "\N{BYTE ORDER MARK}" + SCRIPT, SCRIPT.replace("\n", "\r\n"), SCRIPT.replace("\n", " \r")]
)
def test_a_script_is_played_however_it_was_saved(any_gm, script, text):
    any_gm.play("init Test")
    assert any_gm.play(script(text)) == {"lines": 4, "entries": 4, "entry": 5}
    any_gm.has("Ælin", vitality=9)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_named_as_the_cause(gm, script, encoding):
    gm.play("init Test")
    assert "not UTF-8" in gm.refused(script(SCRIPT, encoding))


@pytest.mark.parametrize("bad", ["hit Nobody 1", "init Again", "run script.txt"])
def test_one_bad_line_is_named_and_nothing_is_written(any_gm, script, bad):
    any_gm.play("init Test")
    assert "line 7" in any_gm.refused(script(SCRIPT + bad))
    assert any_gm.play("show")["characters"] == []


def test_a_script_may_begin_the_campaign(any_gm, script):
    with pytest.raises(Refusal, match="line 8"):
        any_gm.play(script(f"init Test\n{SCRIPT}hit Nobody 1"))
    assert any_gm.play(script(f"init Test\n{SCRIPT}"))["entries"] == 5
    any_gm.has("Ælin", vitality=9)


def test_a_missing_script_is_a_refusal(gm):
    gm.play("init Test")
    assert "No such file" in gm.refused("run nowhere.txt")


def peak_memory_of(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_large_script_is_never_held_whole(gm, script):
    gm.play("init Test\nnote first")
    bulk = f"# {'x' * 1000}\n" * 20_000
    gm.refused("smite")  # an unknown verb imports every game, which is not the script's doing
    bad = script(f"smite\n{bulk}")
    assert peak_memory_of(lambda: gm.refused(bad)) < len(bulk) / 10
    good = script(f"{bulk}note last")
    assert peak_memory_of(lambda: gm.play(good)) < len(bulk) / 10


def test_a_long_script_is_summed_up_unless_it_is_to_be_told(gm, script, monkeypatch):
    monkeypatch.setattr(run, "LINES_SHOWN", 3)
    monkeypatch.setattr(run, "REPLIES_IN_MEMORY", 10)
    gm.play("init Test")
    assert gm.text(script("note Æ\n" * 3)).count("Æ") == 3
    assert gm.text(script("note Æ\n" * 4)) == "Played 4 lines, and wrote 4 entries."
    assert gm.text(script("note Æ\n" * 4) + " --verbose").count("Æ") == 4


def test_a_script_past_the_limit_is_refused_before_any_line(gm, script, monkeypatch):
    monkeypatch.setattr(run, "LARGEST_SCRIPT", 10)
    gm.play("init Test")
    assert "is larger than" in gm.refused(script("smite\n" * 2))


# Dry runs

SCORES = "corpus=14 anima=10 spiritus=10"


def test_a_dry_run_tells_corrections_and_fates_and_writes_nothing(any_gm, script):
    any_gm.play("init Test --game freeform\nadd Ann hp=4\nadd Bo hp=4\nkill Ann --cause fall")
    head = any_gm.client.campaign.store.head()
    line = script("undo 4\nhit Ann 1\nkill Bo --cause wolf\n") + " --dry-run"
    reply = any_gm.play(line)
    assert (reply["entries"], sorted(reply["fates"])) == (3, ["Ann", "Bo"])
    assert reply["sheets"]["Ann"]["hp"] == [4, 3]
    told = any_gm.prose(line)
    assert all(words in told for words in ("Ann lives", "Bo is now dead", "only one way"))
    assert any_gm.client.campaign.store.head() == head
    any_gm.has("Ann", status="dead", hp=4)
    assert any_gm.play("verify")["healed"] is False


def test_a_dry_run_that_begins_a_campaign_leaves_no_ledger(gm, script, tmp_path):
    line = script(f"init Test\n{SCRIPT}")
    with receipts.awaiting() as receipt:
        assert gm.play(f"{line} --dry-run")["entries"] == 5
        assert "kept in" not in gm.prose(f"{line} --dry-run")
    assert not receipt.has_landed
    assert [path.name for path in tmp_path.iterdir()] == ["script.txt"]
    assert gm.play(line)["entries"] == 5


def test_a_dry_run_that_stops_at_a_question_keeps_no_die(gm, script):
    gm.play(f"init Test\nadd Mira {SCORES}\nrule dice=players")
    assert "line 1" in gm.refused(script("hit Mira 1d4+14") + " --dry-run")
    assert not gm.client.campaign.pending_dice.by_line
    gm.refused(script("hit Mira 1d4+14"))
    assert gm.client.campaign.pending_dice.by_line


def test_a_corrections_option_is_refused_without_before(gm, script):
    gm.play("init Test")
    assert "--before" in gm.refused(script("note x") + " --only Mira")


# Inserted scripts

EVENING = """session start
scene The ford
add Wolf corpus=10 anima=10 spiritus=10 --npc
hit Mira 1d6 --from Wolf --dice 4 --by Jo --why "from memory"
give Mira rope --count 3
# she ties the raft
drop Mira rope
scene The far bank
hit Wolf 2
session end
"""


@pytest.fixture
def late(any_gm):
    """Entry 4 is what the evening comes before. Its nine lines are then 6 to 14, and the correction is 15."""
    any_gm.play(f"init Test\nadd Mira {SCORES}\nadd Bo {SCORES}\nhit Mira 1\nhit Bo 1")
    return any_gm


def test_an_inserted_script_is_one_correction(late, script):
    before, line = late.play("show"), script(EVENING) + " --before 4 --why late"
    rehearsed = late.play(f"{line} --dry-run")
    assert late.play("show") == before
    reply = late.play(line)
    assert (reply["entry"], reply["named"], reply["sheets"]) == (15, list(range(6, 15)), rehearsed["sheets"])
    late.has("Mira", vitality=9)
    late.has("Mira", "--at 9", vitality=10)
    after = late.play("show")["characters"]
    assert late.play("undo")["undone"] == 15
    assert late.play("show")["characters"] == before["characters"]
    assert late.play("undo")["undone"] == 5
    late.play("redo\nredo")
    assert late.play("show")["characters"] == after
    late.play("undo 15")
    assert late.play("show")["characters"] == before["characters"]
    late.play("redo 15\nlog\nlog --all\nlog --players\nreplay\nstats")
    assert late.play("verify")["healed"] is False
    late.play("rebuild")
    assert late.play("show")["characters"] == after


def test_each_inserted_line_is_a_place_of_its_own(late, script):
    late.play(script(EVENING) + " --before 4 --by Al")
    campaign = late.client.campaign
    assert [(entry.author, entry.why) for entry in campaign.store.entries(8, 9)] == [("Al", ""), ("Jo", "from memory")]
    assert "scene-named" in campaign.history.place(7).played
    assert "scene-named" not in campaign.history.place(12).played
    assert campaign.history.as_recorded(14).state() == campaign.history.as_recorded(5).state()
    late.play("amend 9 --die 1=6")
    late.has("Mira", vitality=7)
    late.play("undo 9")
    late.has("Mira", vitality=13)


@pytest.mark.parametrize(
    "bad", ["hit Nobody 1", "undo", "show", "init Again", "drop Mira rope --count 9", "hit Bo 1 --dice 3"]
)
def test_a_refused_line_of_an_inserted_script_is_named(late, script, bad):
    assert "line 11" in late.refused(script(EVENING + bad) + " --before 4")
    assert late.entry("note next") == 6


def test_an_inserted_script_is_owed_its_own_dice_first(late, script):
    line = script("hit Mira 1d6+8\nhit Mira 1d4 --dice 3") + " --before 4"
    assert "line 1" in late.refused(line)
    assert late.play(f"{line} --dry-run")["owed"][0]["entry"] == 6
    assert "Entry 4" in late.refused(f"{line} --dice 2")
    late.play(f"{line} --dice 2,20")
    late.has("Mira", vitality=0, corpus=14)
    assert late.play(f"undo\n{line} --roll-owed")["named"] == [10, 11]


@pytest.mark.parametrize(("scope", "mira", "bo"), [("--only Mira", 11, 13), ("--until 4", 13, 13)])
def test_an_inserted_script_reaches_only_so_far(late, script, scope, mira, bo):
    late.play(script("hit party 2\nnote rain") + f" --before 4 {scope}")
    late.has("Mira", "--at 4", vitality=11)
    late.has("Mira", vitality=mira)
    late.has("Bo", vitality=bo)
