"""The real command, one process a line."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.gm import WYRDLOG, clean_environment, wyrdlog
from wyrdlog import cli


@pytest.fixture
def folder(gm, tmp_path):
    gm.play("init Test\nadd Mira corpus=14 anima=10 spiritus=10 armour=2")
    return tmp_path


def test_a_hit_shows_its_arithmetic_in_plain_text_from_any_folder_below(folder):
    (folder / "maps").mkdir()
    done = wyrdlog("hit", "Mira", 19, "--from", "wolf", "--dice", 13, cwd=folder / "maps")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(
        "3   Mira is hit by the wolf: 19 - 2 armour = 17. Vitality 14 -> 0.\n"
        "    Critical Damage Check: d20 13 + 2 = 15, needed 16. Failed.\n"
        "    Corpus 14 -> 11. Wounded, until a Full Rest"
    )


@pytest.mark.parametrize(
    ("words", "status"), [("hit Nobody 1", 1), ("hit Mira", 2), ("smite Mira", 2), ("--colour show", 2)]
)
def test_a_refusal_is_a_cause_and_a_hint_with_its_exit_status(folder, words, status):
    text, data = wyrdlog(*words.split(), cwd=folder), wyrdlog(*words.split(), "--json", cwd=folder)
    assert (text.returncode, text.stdout, data.returncode, data.stderr) == (status, "", status, "")
    assert text.stderr.splitlines() == list(json.loads(data.stdout).values())


def test_the_ledger_and_author_may_come_from_options_or_the_environment(folder, gm, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    # Any other folder has folders above it, where someone may have left a ledger.
    assert "no ledger" in wyrdlog("show", cwd=elsewhere.anchor).stderr
    wyrdlog("note", "a", cwd=elsewhere, env={"WYRDLOG_LEDGER": gm.address, "WYRDLOG_BY": "Jo"})
    wyrdlog("--ledger", gm.address, "--by", "Kit", "note", "b", cwd=elsewhere)
    assert [entry["by"] for entry in gm.play("log -n 2")["entries"]] == ["Jo", "Kit"]
    assert "no ledger at" in wyrdlog("--ledger", "typo.wyrd", "show", cwd=elsewhere).stderr
    assert list(elsewhere.iterdir()) == []


def test_two_ledgers_in_a_folder_are_not_guessed_between(folder):
    (folder / "other.wyrd").touch()
    assert "campaign.wyrd and other.wyrd" in wyrdlog("show", cwd=folder).stderr


def test_the_twin_that_macos_left_of_a_deleted_ledger_does_not_stop_init(tmp_path):
    (tmp_path / "._old.wyrd").touch()
    assert wyrdlog("init", "Anew", cwd=tmp_path).returncode == 0


def test_json_after_a_lone_double_dash_is_only_text(folder):
    assert wyrdlog("note", "--", "--json", cwd=folder).stdout.startswith("3 ")
    assert json.loads(wyrdlog("--json", "note", "--json", "--", "-h", cwd=folder).stdout)["entry"] == 4


def test_play_answers_every_line_and_goes_on_after_a_refusal(folder):
    lines = ["hit Mira 5", "hit Nobody 1", "", 'note "open', "x" * 50_000, "play", "show Mira"]
    done = wyrdlog("play", "--json", cwd=folder, stdin="\n".join(lines))
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert ["error" in reply for reply in replies] == [False, True, False, True, True, True, False]
    assert (done.returncode, replies[0]["entry"], replies[-1]["vitality"]) == (0, 3, 11)


def test_text_survives_a_terminal_that_cannot_show_it(folder):
    done = wyrdlog("show", "Mira", cwd=folder, env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, "14/14" in done.stdout) == (0, True)


def test_a_closed_pipe_is_no_traceback(folder, gm):
    with gm.client.all_or_nothing():
        gm.play(f"note {'word ' * 1000}\n" * 40)
    command = subprocess.Popen(
        [*WYRDLOG, "replay"], cwd=folder, env=clean_environment(), stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    command.stdout.close()
    assert command.stderr.read() == b""
    command.wait()


def test_the_demo_tells_its_story_and_leaves_nothing_behind(tmp_path):
    text = wyrdlog("demo", cwd=tmp_path).stdout
    for step in (
        "Bo dies",
        "chance of going down",
        "owed a die that was never rolled: a d4 for Ada's Bless",
        "With Bless, Bo's Dexterity save against Drake succeeds. Bo lives.",
        "Ada's attack on Drake now hits on a total of 16",
        "Ada and Bo lose Bless",
        "21/30",
        "DEAD",
    ):
        assert step in text
        text = text[text.index(step) :]
    replies = json.loads(wyrdlog("demo", "--json", cwd=tmp_path).stdout)["replies"]
    refused, corrected = (reply for reply in replies if reply["line"].startswith("insert"))
    assert [reply for reply in replies if "error" in reply] == [refused]
    assert corrected["revised"] == [7, 8, 9, 11]
    assert list(tmp_path.iterdir()) == []


def imported_by(*words, cwd):
    program = "import sys; from wyrdlog import cli; assert cli.run() == 0; print(*sys.modules, file=sys.stderr)"
    command = [sys.executable, "-c", program, *words]
    report = subprocess.run(command, cwd=cwd, env=clean_environment(), capture_output=True, text=True, check=True)
    return set(report.stderr.split())


def test_a_verb_loads_only_what_it_needs(folder, gm):
    gm.play("add Ann hp=9 --game freeform\nadd Una hp=9 ac=10 --game 5e")
    for line in ("hit Mira 1", "hit Una 1", "show"):
        loaded = imported_by(*line.split(), cwd=folder)
        assert "sqlalchemy" in loaded
        assert not {"alembic", "rich", "prompt_toolkit", "starlette", "jinja2"} & loaded


def with_output_lost(how, words, folder, stdin=""):
    """The exit status and standard error of a command whose reply cannot be delivered."""
    unread, pipe = os.pipe()
    os.close(unread)
    done = subprocess.run(
        ["sh", "-c", f'exec "$@" {how}', "sh", *WYRDLOG, *words.split()],
        cwd=folder,
        env=clean_environment(),
        input=stdin,
        stdout=pipe,
        stderr=subprocess.PIPE,
        text=True,
    )
    os.close(pipe)
    return done.returncode, done.stderr


@pytest.mark.parametrize(
    ("how", "words", "added"),
    [
        *((how, "hit Mira 1", 1) for how in ("", ">/dev/full", ">&-", ">/dev/full 2>&1", "<&- >&- 2>&-")),
        *((how, "play", 2) for how in ("", ">/dev/full", ">&-")),
        ("", "play --json", 2),
        (">/dev/full", "hit Mira 1 --json", 1),
        (">/dev/full", "run script.txt", 2),
        ("", "insert 2 note early", 1),
        (">/dev/full", "undo", 1),
        (">/dev/full", "import rolls.csv", 2),
        (">/dev/full", "backup copy.bak", 0),
    ],
)
def test_a_write_that_landed_never_exits_as_a_refusal(folder, gm, how, words, added):
    (folder / "script.txt").write_text(script := "hit Mira 1\n\nshow\nhit Mira 2\n")
    (folder / "rolls.csv").write_text("time,character,formula,total\n2026-01-01 20:00:00,Mira,1d20,7\n")
    status, said = with_output_lost(how, words, folder, script)
    assert (status, "Traceback" in said, "was written, but" in said) == (0, False, how == ">/dev/full")
    assert gm.play("verify")["entries"] == 2 + added


@pytest.mark.parametrize("words", ["show", "undo --dry-run", "hit Nobody 1 --json"])
def test_with_nothing_written_a_lost_reply_is_a_failure(folder, words):
    status, said = with_output_lost(">/dev/full", words, folder)
    assert (status, "Traceback" in said) == (1, False)


def test_pipes_are_utf8_whatever_the_locale(folder, gm):
    script = "add Zoë corpus=9 anima=9 spiritus=9\nnote 龍\nhit Åsa 1\n"
    done = wyrdlog("play", cwd=folder, stdin=script, env={"PYTHONIOENCODING": "cp1252"})
    assert "Zoë" in done.stdout and "龍" in done.stdout and "Åsa" in done.stderr
    gm.has("Zoë", name="Zoë")


def test_windows_does_not_expand_the_words_of_a_note(folder, gm, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(
        "wyrdlog.interfaces.terminal.oneshot.gc", SimpleNamespace(freeze=int, set_threshold=int, enable=int)
    )
    monkeypatch.setattr(sys, "argv", ["wyrdlog", "--ledger", gm.address, "note", "~", "$PATH", "*"])
    assert cli.run() == 0
    assert "~ $PATH *" in gm.text("log")
