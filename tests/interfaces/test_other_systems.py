"""What differs under Windows, under another installer and under a later pydantic. All three are simulated."""

import os
import shutil
import sys
from pathlib import Path, PureWindowsPath
from random import Random
from subprocess import list2cmdline

import pytest
from pydantic_core import ValidationError

from tests.words.test_phones import awkward_text
from wyrdlog import wording
from wyrdlog.app.parsing.lines import split
from wyrdlog.refusal import Refusal

OPENING = 'init Road\nadd "Old Tom" corpus=14 anima=10 spiritus=10'


@pytest.fixture
def on_windows(monkeypatch):
    monkeypatch.setattr(wording, "ON_WINDOWS", True)


def test_a_copy_is_seen_on_a_network_share(gm, seat, tmp_path, monkeypatch):
    gm.play(OPENING)
    seat(shutil.copy(gm.address, tmp_path / "campaign (Ann's 100%? #2).wyrd")).play("note apart")
    resolve = Path.resolve
    monkeypatch.setattr(Path, "resolve", lambda path, **how: Path(f"/{resolve(path, **how)}"))  # as in //nas/games
    monkeypatch.setattr(Path, "as_uri", lambda path: PureWindowsPath(path).as_uri())
    assert "100%? #2" in gm.prose("agenda")


@pytest.mark.parametrize("word", [r"\\nas\my games\a.wyrd", "C:\\My Games\\", "Stop it!", 'a "true" name', "Ann's axe"])
def test_a_word_is_quoted_as_windows_programs_read_it(on_windows, word):
    assert wording.quoted(word) == list2cmdline([word])


def test_what_is_quoted_for_windows_is_read_back_whole_here(on_windows):
    random = Random(0)
    for _ in range(5_000):
        words = ["note", awkward_text(random), awkward_text(random)]
        assert split(" ".join(map(wording.quoted, words))) == words


def test_a_command_inside_a_hint_has_no_nested_double_quotes_on_windows(gm, on_windows):
    gm.play(f'{OPENING}\nhit "Old Tom" 3')
    assert '''wyrdlog amend 3 "hit 'Old Tom' 3"''' in gm.refused("amend 3")
    gm.play('''amend 3 "hit 'Old Tom' 5"''')
    gm.has("Old Tom", vitality=9)


@pytest.mark.parametrize("line", ["export {}/all.jsonl", "backup {}/copy.bak"])
def test_a_file_is_not_made_in_a_private_folder_whose_permissions_windows_would_leave_on_it(
    gm, tmp_path, monkeypatch, line
):
    gm.play(OPENING)
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode=0o777: modes.append(mode) or mkdir(path, mode))
    gm.play(line.format(tmp_path))
    assert modes == [0o777]
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("installer", "command"),
    [
        ("pipx", "pipx inject wyrdlog"),
        ("pip", "/env/python -m pip install"),
        ("uv", "uv pip install --python /env/python"),
    ],
)
def test_the_hint_for_an_extra_suits_the_installer(seat, tmp_path, monkeypatch, installer, command):
    (environment := tmp_path / "wyrdlog").mkdir()
    (environment / f"{installer}_metadata.json").touch()
    monkeypatch.setattr(sys, "prefix", str(environment))
    monkeypatch.setattr(sys, "executable", "/env/python")
    monkeypatch.setattr(wording, "find_spec", lambda name: installer == "pip")
    monkeypatch.setitem(sys.modules, "psycopg.pq", None)
    with pytest.raises(Refusal) as refusal:
        seat(f"postgresql://gm@/none?host={tmp_path}").play("show")
    assert refusal.value.hint == f'Run `{command} "psycopg[binary]"`.'


@pytest.fixture
def later_pydantic(monkeypatch):
    """Its errors keep their `type`, which is all that its policy promises."""
    errors = ValidationError.errors

    def changed(error):
        return [fault | {"msg": "Reworded", "ctx": {}, "loc": ("model", *fault["loc"])} for fault in errors(error)]

    monkeypatch.setattr(ValidationError, "errors", changed)


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("hit Tom 1 --pierce -1", "--pierce should be greater than or equal to 0."),
        ("add Rat --count 101", "--count should be less than or equal to 100."),
        ("serve --port 70000", "--port should be less than or equal to 65535."),
        (f"arm Tom {'x' * 200} 1d6", "ATTACK should have at most"),
        ("hit Tom", "`hit` needs AMOUNT."),
    ],
)
def test_a_refusal_of_a_line_is_the_same_under_a_later_pydantic(gm, later_pydantic, line, told):
    gm.play(OPENING.replace('"Old Tom"', "Tom"))
    assert told in gm.refused(line)


@pytest.mark.parametrize("number", ['kind = "heap"', 'kind = "pool", label = "{"', 'kind = "pool", size = 3'])
def test_a_bad_rules_file_is_still_refused_under_a_later_pydantic(gm, tmp_path, later_pydantic, number):
    gm.play(OPENING)
    (path := tmp_path / "own.toml").write_text(f'name = "Own"\n[numbers]\nhp = {{ {number} }}\n')
    assert "numbers.hp" in gm.refused(f"add Ann --game {path}")
