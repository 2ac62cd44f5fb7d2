"""`show`, `log` and `replay`."""

from datetime import date, timedelta

import pytest

from wyrdlog.ledger.store import Store


@pytest.fixture
def gm(any_gm, short_pages):
    any_gm.play(
        """
        init Test
        add Mira corpus=14 anima=10 spiritus=10
        add Bo corpus=10 anima=10 spiritus=10
        session start
        hit Mira 3 --from "dire wolf"
        hit Bo 2 --from Mira
        session end
        adjust Mira doom=8
        session start
        kill Mira --cause Fröst
        recurse Mira --now --dice 15
        note "the ferry" --why "so that we remember"
        """
    )
    return any_gm


def numbers(gm, line):
    return [entry["entry"] for entry in gm.play(line)["entries"]]


def test_log_filters(gm):
    cases = {
        "log -n 2": [11, 12],
        "log Bo": [3, 6],
        "log Mira --kind hit": [5, 6],
        "log --session 1": [4, 5, 6, 7, 8],  # with what came before the next one began
        "log --session 2 --kind kill": [10],
        "log Mira --field doom": [2, 8, 11],
        "log Mira --field doom -n 1": [11],
        "log --grep 'RE WOL'": [5],
        "log --grep FRÖST": [10],
        "log --grep remember": [12],
        "log --grep 'doom save'": [11],
        "log --grep %": [],
        "replay --from s1 --to s1": [4, 5, 6, 7],
        "replay Mira --from 8": [8, 10, 11],
    }
    assert {line: numbers(gm, line) for line in cases} == cases


def test_a_moment_is_an_entry_a_session_or_a_date(gm):
    gm.has("Mira", "--at 5", vitality=11, doom=6)
    gm.has("Mira", "--at s1", vitality=11, doom=6)
    gm.has("Mira", "--at s2", life=2)
    gm.has("Mira", f"--at {date.today() + timedelta(days=1)}", life=2)
    gm.has("Mira", "--at s1 --as-recorded", doom=6)


def test_striking_a_session_renumbers_those_after(gm):
    gm.play("undo 4")
    assert numbers(gm, "log --session 1") == [9, 10, 11, 12, 13]
    gm.refused("log --session 2")


def test_replay_gives_each_before_and_after_and_can_be_stepped(gm):
    assert gm.play("replay --from 5 --to 5")["entries"][0]["changes"] == {"Mira": {"vitality": [14, 11]}}
    answers = iter(["", "q"])
    gm.client.ask = lambda question, lines: next(answers)
    assert [row.split()[0] for row in gm.text("replay --from 5 --step").splitlines()] == ["5", "6"]


def test_the_retired_and_renamed_keep_their_history(gm):
    gm.play("retire Bo\nadjust Mira name=Myra")
    assert [sheet["name"] for sheet in gm.play("show")["characters"]] == ["Myra"]
    gm.has("Bo", vitality=10, retired=True)
    gm.has("Myra", "--at 5", name="Mira")
    assert numbers(gm, "log Bo") == [3, 6, 13]
    assert "not in play" in gm.refused("show Bo --at 2")


def test_reading_never_writes(gm):
    head = gm.play("verify")["head"]
    gm.play("show\nlog\nreplay\naudit Mira\ndisputes\nrule\nrebuild")
    assert gm.play("verify")["head"] == head


def test_a_search_sees_a_correction_deep_in_what_an_earlier_search_indexed(gm):
    with gm.client.all_or_nothing():
        gm.play("note filler\n" * 130)
    assert [numbers(gm, f"log --grep {word}") for word in ("dire", "bear", "dire")] == [[5], [], [5]]
    gm.play("amend 5 --from bear")
    assert numbers(gm, "log --grep bear") == [5]


def test_the_log_gives_only_todays_reason_for_a_lapse(seat, tmp_path):
    gm = seat(tmp_path / "lapse.wyrd")
    gm.play("init Test --game freeform\nadd Ann hp=9\ngive Ann rope\nhit Ann 1\ninsert 4 'kill Ann --cause cold'")
    assert "Ann is dead" in gm.prose("log --entry 4")
    gm.play("amend 5 'retire Ann'")
    assert "Ann is not in play" in (text := gm.prose("log --entry 4")) and "Ann is dead" not in text


def test_a_search_does_not_read_a_correction_again_for_each_entry_that_it_revised(gm, monkeypatch):
    gm.play("add Cy corpus=14 anima=10 spiritus=10")
    first = gm.play("hit Cy 1")["entry"]
    gm.play("heal Cy 9\nhit Cy 1\n" * 6)
    amendment = gm.play(f"amend {first} 'kill Cy --cause Fall'")["entry"]
    read, entry = [], Store.entry
    monkeypatch.setattr(Store, "entry", lambda store, number: read.append(number) or entry(store, number))
    assert len(numbers(gm, "log --grep 'lapsed after' --all")) > 1
    assert read.count(amendment) == 1
