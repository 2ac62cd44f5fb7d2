"""What a log hid from the players stays hidden, and what was let in by mistake can be taken out."""

import json
from urllib.parse import quote

import pytest

from tests.imports.shapes import database, die, message, rolled, rolls
from wyrdlog.formats.imports import markup

D6 = rolled("1d6", 4, die(6, 4))
THRUST = database(message(0, D6, flavor='<h4>Thrust</h4><span data-visibility="gm">HUSH (AC 27)</span>'))


@pytest.mark.parametrize(
    "hidden",
    [
        '<span data-visibility="gm">HUSH</span>',
        "<span data-visibility='owner'>HUSH</span>",
        "<DIV class=x DATA-VISIBILITY = None>HUSH</DIV>",
        '<div data-visibility="gm"><div data-visibility="all">HUSH</div><i data-visibility="gm">HUSH</i>HUSH</div>',
        '<section id="s" class="big secret"><p>HUSH</p></section>',
        f'<span data-visibility="gm">{"HUSH " * 2_000}</span>',
        f'<span title="{"HUSH " * 2_000}" data-visibility="gm">HUSH</span>',
    ],
    ids=lambda text: text[:40],
)
def test_text_marked_for_the_gm_is_not_kept(hidden):
    flavor = f'<b data-visibility="all">Thrust</b>{hidden}'
    text = database(message(0, D6, flavor=flavor), message(1, D6 | {"options": {"flavor": flavor}}))
    assert rolls(text, "purpose") == ["Thrust", "Thrust"]


def test_an_inline_roll_in_a_hidden_part_is_secret():
    links = [f'<a data-roll="{quote(json.dumps(rolled("1d6", face, die(6, face))))}">{face}</a>' for face in (1, 2, 3)]
    content = f'<section class="secret">{links[0]}</section>{links[1]}<p data-visibility="gm">{links[2]}</p>'
    assert rolls(database(message(0, content=content)), "total", "secret") == [(1, True), (2, False), (3, True)]


def test_players_count_only_open_rolls_and_never_read_the_files_name(party, saved):
    whispers = [message(minute, D6, whisper=["gm"]) for minute in range(1, 5)]
    party.play(saved(database(message(0, D6), *whispers[:3]), "HUSH.db"))
    party.play(saved(database(whispers[3]), "HUSH.db"))
    assert "4 rolls imported from HUSH.db" in party.prose("log")
    told = [entry["text"] for entry in party.play("log --kind import --players")["entries"]]
    assert told == ["1 roll imported from a file."]


def all_that_players_read(gm, folder):
    lines = ["log --all", "log --grep thrust", "replay", "stats"]
    texts = [gm.text(f"{line} --players") + json.dumps(gm.play(f"{line} --players")) for line in lines]
    for name in ("out.html", "out.md", "out.csv"):
        gm.play(f'export "{folder / name}" --players --force')
        texts.append((folder / name).read_text(encoding="utf-8"))
    return "".join(texts)


@pytest.mark.parametrize("undo", ["undo", "undo 5"])
def test_hidden_text_that_came_in_before_can_be_taken_out(party, saved, tmp_path, monkeypatch, short_pages, undo):
    with monkeypatch.context() as first_release:
        first_release.setattr(markup, "_without_secrets", lambda tree: tree)
        party.play(saved(THRUST))
    assert "HUSH" in all_that_players_read(party, tmp_path)
    assert "`wyrdlog undo 5`" in party.prose(saved(THRUST))

    party.play(undo)
    assert "undo 5" not in party.prose(saved(THRUST))
    text = all_that_players_read(party, tmp_path)
    assert "Thrust" in text and "HUSH" not in text
    assert "not for the players" in party.refused("log --entry 4 --players")
    assert party.play("stats --players")["rolls"] == 1
