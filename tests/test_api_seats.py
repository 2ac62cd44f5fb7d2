"""The Python API at a seat, and the manual's chat bot."""

import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import wyrdlog
from tests.gm import ROOT, clean_environment
from wyrdlog.app import catalogue
from wyrdlog.app.parsing.forms import ReadRequest, request_type

TABLE = """
init Road
add Mira corpus=14 anima=10 spiritus=10 --player Sam
add Bo corpus=12 anima=10 spiritus=10
add Wolf corpus=10 anima=10 spiritus=10 armour=777 --npc
add Lurker corpus=10 anima=10 spiritus=10 --npc
arm Mira sword 4
gain Mira gold 9
note "the bridge is trapped" --secret
fight start Mira,Wolf,Lurker,Bo
hit Wolf 1
"""
HIDDEN = re.compile("777|Lurker|trapped")


@pytest.fixture
def sam(gm):
    gm.play(TABLE)
    with wyrdlog.open(gm.address, seat="sam") as seat:
        yield seat


def test_a_seat_signs_its_line_and_is_told_no_secret(gm, sam):
    gm.play("rule dice=players")
    reply = sam.play("attack Mira Wolf --dice 19")
    assert "Wolf" in reply.text and not HIDDEN.search(reply.text + json.dumps(reply.data))
    assert gm.play(f"log --entry {reply['entry']}")["entries"][0]["by"] == "Sam"
    assert set(reply.data) == {"entry"}


@pytest.mark.parametrize(
    "line",
    [
        *(
            "hit Bo 3",
            "check Bo corpus",
            "attack Mira Lurker",
            "attack Mira Wolf --damage 99",
            "undo",
            "roll d6 --by GM",
        ),
        *("export all.jsonl", "seats", "serve", "run lines.txt", "verify", "show Wolf", "--json undo", ""),
    ],
)
def test_what_is_the_gms_is_refused(gm, sam, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    head = gm.client.campaign.store.head()
    with pytest.raises(wyrdlog.Refusal):
        sam.play(line)
    assert gm.client.campaign.store.head() == head and not (tmp_path / "all.jsonl").exists()


def test_every_way_of_reading_is_the_players(gm, sam):
    assert HIDDEN.search(gm.text("log --all"))
    for line in ("show", "log --all", "search bridge", "replay", "stats", "agenda", ["log", "--", "Mira"]):
        reply = sam.play(line)
        assert not HIDDEN.search(reply.text + re.sub(r'"(hash|head)": "\w+"', "", json.dumps(reply.data))), line
    assert not any(HIDDEN.search(entry.text) for entry in sam.entries(players=False))
    with pytest.raises(wyrdlog.Refusal):
        sam.sheet("Wolf")


@pytest.mark.parametrize("name", ["Jo", "Mira", "Wolf", "GM", ""])
def test_a_name_with_no_seat_gets_none(gm, sam, name):
    with wyrdlog.open(gm.address, seat=name) as stranger:
        for call in (lambda: stranger.play("show"), lambda: stranger.play("roll d6"), stranger.entries):
            with pytest.raises(wyrdlog.Refusal, match="has a seat"):
                call()


def test_a_request_key_plays_a_line_once_for_each_sender(gm, sam):
    first, again = (sam.play(["spend", "Mira", "gold", "2"], request_key="k") for _ in range(2))
    assert (again["entry"], again["repeated"], again.text) == (first["entry"], True, first.text)
    with pytest.raises(wyrdlog.Refusal, match="another line"):
        sam.play("spend Mira gold 3", request_key="k")
    with wyrdlog.open(gm.address) as own:
        entries = {own.play("spend Mira gold 2", request_key="k")["entry"] for _ in range(2)}
        with pytest.raises(wyrdlog.Refusal, match="no request key"):
            own.play("run lines.txt", request_key="j")
    assert entries == {first["entry"] + 1} and gm.sheet("Mira")["counts"] == {"gold": 5}


@pytest.mark.parametrize("content", [None, b"not a ledger at all"])
def test_trouble_with_the_ledger_does_not_name_its_file(tmp_path, content):
    if content:
        (tmp_path / "private.wyrd").write_bytes(content)
    with wyrdlog.open(tmp_path / "private.wyrd", seat="Sam") as seat:
        for call in (lambda: seat.play("roll d6"), lambda: seat.play("show"), seat.entries):
            with pytest.raises(wyrdlog.Refusal, match="cannot be used just now") as refused:
                call()
            assert "private" not in refused.value.hint


def test_a_seat_is_advised_only_what_it_can_type(sam):
    def refusal(line):
        with pytest.raises(wyrdlog.Refusal) as refused:
            sam.play(line)
        return refused.value

    for line in ("spend Mira gold 100", "attack --help", "spend Mira gold -1"):
        assert (refusal(line).hint, refusal(line).next) == ("Ask the GM to record it.", ""), line
    sam.play("dispute 2 --why cover")
    assert sam.play(refusal("dispute 2 --why cover").next)["open"] == [2]
    with pytest.raises(wyrdlog.Refusal, match="not for a seat"):
        sam.replay()


def test_a_seats_faces_are_never_dropped_or_doubled_unsaid(gm, sam):
    gm.play("rule dice=players")
    for again in ("5", "3,5"):
        with pytest.raises(wyrdlog.Refusal) as asked:
            sam.play("roll 2d6 --dice 3")
        assert "The 3 that you gave" in asked.value.hint
        assert "2d6: 8" in sam.play(f"roll 2d6 --dice {again}").text
    with pytest.raises(wyrdlog.Refusal, match="nothing needs the 5"):
        sam.play("roll d20 --dice 3,5")
    assert "d20: 7" in sam.play("roll d20 --dice 7").text


def test_the_manuals_chat_bot(gm, tmp_path):
    gm.play(TABLE)
    bot = re.findall("```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[-1]
    chat = [
        "1 Sam !spend Mira gold 2",
        "1 Sam !spend Mira gold 2",
        "2 Bo hello",
        "2 Bo",
        "3 Bo !hit Wolf 9",
        "4 Bo !log",
    ]
    done = subprocess.run(
        [sys.executable, "-c", bot],
        input="\n".join(chat),
        cwd=tmp_path,
        env=clean_environment(),
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    first, again, refused, *log = done.stdout.splitlines()
    assert first == again and "gold" in first and "Ask the GM" in refused
    assert any("Wolf" in line for line in log) and not HIDDEN.search(done.stdout)
    assert gm.sheet("Mira")["counts"] == {"gold": 7} and len(bot.splitlines()) <= 22


CURSED = "effect Mira Guidance check+=1d4\neffect Mira trapped check-=1d6 --secret\nrule dice=players"


def faces_of_the_last(gm):
    return [die["face"] for die in gm.play("log -n 1")["entries"][0]["dice"]]


def test_spare_or_named_faces_neither_replace_a_given_one_nor_reach_a_secret_die(gm, sam):
    gm.play(CURSED)
    with pytest.raises(wyrdlog.Refusal, match="d4 for Mira's Guidance"):
        sam.play("check Mira anima --dice Mira=3")
    for faces in ("Mira=20,4", "Mira=20,4,1", "4,4,1", "3,4,1", "Wolf=1,4"):
        with pytest.raises(wyrdlog.Refusal, match="calls for 2 dice of yours") as refused:
            sam.play(f"check Mira anima --dice {faces}")
        assert not HIDDEN.search(refused.value.cause + refused.value.hint)
    sam.play("check Mira anima --dice Mira=3,4")
    assert faces_of_the_last(gm)[:2] == [3, 4]


def test_a_named_face_is_no_way_to_an_unseen_foe_or_past_the_programs_dice(gm, sam):
    def refusal(line):
        with pytest.raises(wyrdlog.Refusal) as refused:
            sam.play(line)
        return refused.value.cause

    assert "the program rolls" in refusal("check Mira anima --dice Mira=20")
    gm.play("rule dice=table")
    unseen, unknown = (refusal(f"check Mira anima --dice {name}=20") for name in ("Lurker", "Nobody"))
    assert unseen.replace("Lurker", "Nobody") == unknown


def test_dice_in_a_seats_bonus_keep_within_its_limit(gm, sam):
    for bonus in ("2d6", "1d4!", "-1d12", "1d4*3"):
        with pytest.raises(wyrdlog.Refusal, match="10 at most"):
            sam.play(f"check Mira anima --bonus={bonus}")
    with pytest.raises(wyrdlog.Refusal, match="Only the GM can use --bonus"):
        sam.play("attack Mira Wolf --bonus 1d4")
    gm.play("rule dice=players")
    assert "3 (bonus)" in sam.play("check Mira anima --bonus 1d4 --dice 9,3").text


def test_a_seat_cannot_ask_for_a_secret_effect_or_learn_of_it_by_trying(gm, sam):
    def refusal():
        with pytest.raises(wyrdlog.Refusal) as refused:
            sam.play("check Mira anima +luck")
        return refused.value.cause, refused.value.hint

    before = refusal()
    gm.play("effect Mira Luck check+=2 --optional --secret")
    assert refusal() == before


def test_ledger_trouble_in_an_attack_on_a_foe_is_told_as_such(gm, sam):
    sam.play("show")
    with closing(sqlite3.connect(gm.address)) as database:
        database.execute("CREATE TRIGGER full BEFORE INSERT ON entries BEGIN SELECT * FROM missing; END")
    with pytest.raises(wyrdlog.Refusal, match="cannot be used just now"):
        sam.play("attack Mira Wolf")


def test_the_verbs_that_only_read_are_those_with_a_players_view():
    for verb in catalogue.VERBS:
        has_a_view = issubclass(request_type(verb) or object, ReadRequest)
        assert catalogue.only_reads(verb) == (has_a_view and not catalogue.is_for_the_terminal(verb)), verb
