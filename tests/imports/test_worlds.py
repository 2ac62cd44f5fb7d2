"""A Foundry world's folder, in real LevelDB."""

import json
import sys
from importlib import import_module
from types import SimpleNamespace

import pytest

from tests.imports.shapes import database, die, message, rolled
from wyrdlog.formats.imports import foundry_world, sources

D6 = rolled("1d6", 4, die(6, 4))


def store(folder, *documents):
    folder.mkdir(parents=True)
    opened = import_module(foundry_world.LIBRARY).DB(str(folder), create_if_missing=True)
    for document in documents:
        opened.put(f"!{folder.name}!{document['_id']}".encode(), json.dumps(document).encode())
    return opened


@pytest.fixture
def world(tmp_path):
    """Held open, as Foundry would. One message is deleted, and one is only in the log."""
    data = tmp_path / "ashes" / "data"
    store(data / "users", {"_id": "u1", "name": "Sam"}).close()
    with store(data / "messages", message(0, D6), message(1, D6), message(2, D6, whisper=["gm"])) as messages:
        messages.compact_range(start=b"!", stop=b"~")
        messages.delete(b"!messages!message000000001")
        messages.put(b"!messages!message000000003", json.dumps(message(3, D6, alias=None)).encode())
        (data.parent / "world.json").write_text("{}")
        yield data.parent


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file() and file.name != "LOCK"}


@pytest.mark.parametrize("part", [".", "world.json", "data", "data/messages", "data/messages/*.l??", "*/m*/CURRENT"])
def test_an_open_world_is_imported_and_left_as_it_was(party, world, part):
    before = contents(world)
    reply = party.play(f'import "{world if part == "." else next(world.glob(part))}"')
    assert (reply["read"], reply["rolls"], reply["secret"], reply["unmatched"]) == (3, 3, 1, {"Sam": 1})
    assert contents(world) == before


def test_an_upgraded_world_adds_only_what_its_old_file_lacked(party, world):
    (world / "data/messages.db").write_text(database(message(0, D6)))
    party.play(f'import "{world}/data/messages.db"')
    reply = party.play(f'import "{world}"')
    assert (reply["rolls"], reply["already"]) == (2, 1)


def test_a_world_from_before_v11_names_its_users_too(party, tmp_path):
    (tmp_path / "old/data").mkdir(parents=True)
    (tmp_path / "old/data/messages.db").write_text(database(message(0, D6, alias=None)))
    (tmp_path / "old/data/users.db").write_text(database({"_id": "u1", "name": "S"}, {"_id": "u1", "name": "Sam"}))
    assert party.play(f'import "{tmp_path}/old"')["unmatched"] == {"Sam": 1}


def test_a_world_that_git_gave_windows_line_ends_is_read(party, world):
    current = world / "data/messages/CURRENT"
    current.write_bytes(current.read_bytes().replace(b"\n", b"\r\n"))
    assert party.play(f'import "{world}"')["rolls"] == 3


@pytest.mark.parametrize("part", ["*.ldb", "*.log", "MANIFEST-*"])
def test_a_damaged_world_is_refused_and_not_half_read(party, world, part):
    file = next((world / "data/messages").glob(part))
    whole = file.read_bytes()
    file.write_bytes(whole[:20] + bytes([whole[20] ^ 1]) + whole[21:])
    assert "is damaged" in party.refused(f'import "{world}"')


def test_other_folders_are_refused_by_what_they_are(party, world, tmp_path):
    assert "none of Foundry's chat messages" in party.refused(f'import "{tmp_path}"')
    assert "not of Foundry's chat messages" in party.refused(f'import "{world}/data/users"')
    (world / "data/messages/CURRENT").unlink()
    assert "lacks its file CURRENT" in party.refused(f'import "{world}"')


def test_a_world_past_the_limit_is_refused(party, world, monkeypatch):
    monkeypatch.setattr(sources, "LARGEST_FILE", 100)
    assert "holds more than" in party.refused(f'import "{world}"')


def test_without_the_extra_the_refusal_says_how_to_get_it(party, world, monkeypatch):
    monkeypatch.setitem(sys.modules, foundry_world.LIBRARY, None)
    assert f"{sys.executable} -m pip install plyvel" in party.refused(f'import "{world}"')


@pytest.mark.parametrize(("platform", "version"), [("linux", (3, 15)), ("win32", (3, 11))])
def test_a_python_that_the_extra_has_no_build_for_is_told_so(party, world, monkeypatch, platform, version):
    monkeypatch.setitem(sys.modules, foundry_world.LIBRARY, None)
    monkeypatch.setattr(foundry_world, "sys", SimpleNamespace(platform=platform, version_info=version))
    assert "uv tool install --force --python 3.14" in party.refused(f'import "{world}"')
