"""`--scene`, wherever `--session` works."""

import pytest


@pytest.fixture
def gm(gm, short_pages):
    gm.play(
        """
        init Test --game freeform
        add Ann hp=20
        session start
        scene "The Black Swamp"
        hit Ann 1 --from leech
        scene
        scene
        hit Ann 2 --from wolf
        scene Town --current
        scene "Back in the swamp"
        hit Ann 4 --from leech
        session end
        session start
        scene Town
        hit Ann 8 --from thief
        """
    )
    return gm


def numbers(gm, line):
    return [entry["entry"] for entry in gm.play(line)["entries"]]


def test_every_scene_with_the_words_is_chosen_and_nothing_between_them(gm):
    cases = {
        "log --scene swamp": [3, 4, 5, 10, 11, 12],
        "log --scene 'SWAMP black'": [3, 4, 5],
        "log --scene town": [7, 8, 9, 13, 14, 15],
        "log --scene town --session 2": [13, 14, 15],
        "log --scene swamp -n 2": [11, 12],
        "log Ann --scene swamp --field hp": [5, 11],
        "search hit --scene town": [8, 15],
    }
    assert {line: numbers(gm, line) for line in cases} == cases


def test_stats_and_exports_keep_to_the_scenes(gm, tmp_path):
    assert "leech 5" in (text := gm.prose("stats --scene swamp")) and "wolf" not in text
    for name in ("recap.md --full", "chronicle.html", "sheet.csv"):
        gm.play(f"export {tmp_path.as_posix()}/{name} --scene swamp")
        text = (tmp_path / name.split()[0]).read_text("utf-8")
        assert "leech" in text and "wolf" not in text and "thief" not in text
    assert "whole ledger" in gm.refused(f"export {tmp_path.as_posix()}/all.jsonl --scene swamp")


def test_a_scene_follows_corrections(gm):
    assert numbers(gm, "log --scene black --kind hit") == [5]
    gm.play("insert 5 'scene Bridge'")
    assert (numbers(gm, "log --scene black --kind hit"), numbers(gm, "log --scene bridge")) == ([], [16, 5])
    gm.play("undo 10")
    assert numbers(gm, "log --scene town --session 1 --kind hit") == [8, 11]


def test_an_unknown_scene_is_refused_with_those_there_are(gm):
    assert "Did you mean Town?" in gm.refused("log --scene twon")
    assert "No scene of session 2 has 'swamp' in its title. The latest are Town." in gm.refused(
        "stats --scene swamp --session 2"
    )


def test_a_typed_n_counts_even_with_all(gm):
    assert numbers(gm, "log --all -n 2") == [14, 15]
    assert numbers(gm, "search hit --all -n 1") == [15]
