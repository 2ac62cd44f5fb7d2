"""Files that come to the GM's page, and to the list of campaigns."""

import json
import shutil
import socket
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.gm import GM, ROOT
from tests.imports.heroes import beyond
from tests.web.at_the_desk import tap
from wyrdlog.app import files, shelf

ROLLS = "Character,Total\nSam,17\nBo,4\n"
CAIRN = (ROOT / "games/rulesfile/shipped/cairn.toml").read_text("utf-8")
STAT_BLOCK = """Bog Hound
Medium beast, unaligned
Armor Class 13
Hit Points 19 (3d8 + 6)
Speed 40 ft.
STR DEX CON INT WIS CHA
14 (+2) 13 (+1) 14 (+2) 3 (-4) 12 (+1) 6 (-2)
Challenge 1 (200 XP)
Actions
Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 6 (1d8 + 2) piercing damage.
"""


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Where the server keeps an upload while it works on it."""
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def send(site, name, content, token="", role="gm", choices=None):
    query = urlencode({"name": name, "token": token, "choices": json.dumps(choices or {})})
    body = content.encode() if isinstance(content, str) else content
    status, text, _ = site.request(f"/api/upload?{query}", site.keys[role], body)
    assert "wyrdlog-" not in text and "--" not in json.loads(text).get("hint", "")
    return json.loads(text) | {"status": status}


def bring(site, name, content, **more):
    return send(site, name, content, send(site, name, content, **more)["token"], **more)


def head(site):
    return site.command("show")[1]["head"]


def drop(page, name, text):
    make = "([name, text]) => { const made = new DataTransfer(); made.items.add(new File([text], name)); return made }"
    page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(make, [name, text])})


def test_only_what_was_previewed_is_written_and_only_once(scratch, site):
    before, token = head(site), send(site, "rolls.csv", ROLLS)["token"]
    assert send(site, "rolls.csv", ROLLS + "Bo,20\n", token)["status"] == 409
    assert send(site, "rolls.csv", ROLLS, token, choices={"secret": "on"})["status"] == 409
    assert send(site, "rolls.csv", ROLLS, token.partition(".")[0])["status"] == 409
    assert head(site) == before
    site.command("note meanwhile")
    assert send(site, "rolls.csv", ROLLS, token)["status"] == 409
    token = send(site, "rolls.csv", ROLLS)["token"]
    assert [send(site, "rolls.csv", ROLLS, token)["entry"] for _ in range(2)] == [16, 16]
    assert send(site, "rolls.csv", ROLLS)["token"] == ""
    assert not list(scratch.glob("wyrdlog-*"))


def test_it_is_the_gms_alone_and_a_key_or_a_size_is_refused_before_the_body_is_read(site):
    def status(role, size, target="/api/upload"):
        with socket.create_connection(("127.0.0.1", site.port), timeout=20) as connection:
            fields = f"Host: 127.0.0.1\r\nAuthorization: Bearer {site.keys[role]}\r\nContent-Length: {size}"
            connection.sendall(f"POST {target} HTTP/1.1\r\n{fields}\r\n\r\n".encode())
            return int(connection.recv(100).split()[1])

    assert [status(role, 2**20) for role in ("Bo", "players")] == [403, 403]
    assert [status("gm", files.LARGEST_UPLOAD + 1), status("gm", 70_000, "/api/command")] == [413, 413]


def test_a_name_is_only_text(site, tmp_path):
    (own := tmp_path / "own.csv").write_text(ROLLS)
    for name in (str(own), "../../../own.csv", "C:\\x\\own.csv", "", "..", "CON", "--help", "a\0b", "x" * 999):
        assert "It is empty" in send(site, name, "")["error"], name
    assert own.read_text() == ROLLS
    for choices in ({"ledger": str(own)}, {"file": str(own)}, {"only": 5}, {"player": "a\0b"}):
        assert send(site, "rolls.csv", ROLLS, choices=choices)["status"] == 400


@pytest.mark.parametrize(
    ("content", "choices"),
    [
        ("Character,Total\nZoë,17\n".encode("cp1252"), {"encoding": "windows-1252"}),
        ("Hero,Outcome\nBo,17\n", {"column:total": "Outcome"}),
        ("Date,Character,Total\n01/02/2024,Bo,17\n", {"dates": "dmy"}),
    ],
)
def test_an_option_that_a_refusal_suggests_is_offered(site, content, choices):
    refused = send(site, "rolls.csv", content)
    assert refused["status"] == 422 and choices.keys() <= {control["name"] for control in refused["controls"]}
    assert bring(site, "rolls.csv", content, choices=choices)["entry"] == 14


def test_a_character_comes_in_with_their_player_and_not_twice(site, gm):
    ada = json.dumps(beyond())
    assert [control["name"] for control in send(site, "ada.json", ada)["controls"]] == ["player", "npc"]
    assert bring(site, "ada.json", ada, choices={"player": "--Jo"})["entry"] == 13
    assert "--Jo" in gm.play("seats")["seats"]
    assert send(site, "ada.json", ada)["token"] == ""


def test_a_rules_file_comes_in_with_a_character_and_is_then_reloaded(site, gm):
    before = head(site)
    assert send(site, "mine.toml", CAIRN)["token"] == ""
    assert send(site, "mine.toml", CAIRN, choices={"newcomer": "Moss"})["token"] and head(site) == before
    bring(site, "mine.toml", CAIRN, choices={"newcomer": "Moss"})
    assert "already the rules" in send(site, "mine.toml", CAIRN)["error"]
    assert "mine.toml" in send(site, "mine.toml", "name = ")["error"]
    assert bring(site, "mine.toml", CAIRN.replace('label = "HP"', 'label = "Grit"'))["entry"] == 14
    assert "Grit" in gm.text("show Moss")


def test_an_export_is_merged_once_and_another_campaigns_is_refused(site, gm, tmp_path):
    GM(shutil.copy(gm.address, tmp_path / "copy.bak")).play(f"note one\nnote two\nexport {tmp_path / 'copy.jsonl'}")
    export = (tmp_path / "copy.jsonl").read_bytes()
    token = send(site, "copy.jsonl", export)["token"]
    first, again = (send(site, "copy.jsonl", export, token) for _ in range(2))
    assert first["entry"] == again["entry"] == gm.play("verify")["entries"]
    assert gm.text("log").count("two") == 1
    GM(tmp_path / "other.bak").play("init Other")
    assert "is no copy of" in send(site, "other.wyrd", (tmp_path / "other.bak").read_bytes())["error"]


def test_a_die_that_a_merge_is_owed_is_asked_for(table, gm, tmp_path):
    site = table("init Road --game 5e\nadd Ada hp=20 ac=10\nadd Orc hp=20 ac=15 --npc")
    GM(copy := shutil.copy(gm.address, tmp_path / "copy.bak")).play("attack Ada Orc --damage 1d6 --dice 12")
    gm.play("adjust Orc ac=10")
    waiting = send(site, "copy.wyrd", copy.read_bytes())
    assert (waiting["token"], [one["name"] for one in waiting["controls"]]) == ("", ["dice", "roll-owed"])
    assert "--" not in json.dumps(waiting["lines"][-1])
    bring(site, "copy.wyrd", copy.read_bytes(), choices={"dice": "5"})
    assert "15/20" in gm.text("show Orc")


def test_a_conflict_is_settled_by_a_tap(site, gm, visit, tmp_path):
    GM(copy := shutil.copy(gm.address, tmp_path / "copy.bak")).play("amend 10 'hit Wolf 3 --from Mira'")
    gm.play("amend 10 'hit Wolf 2 --from Mira'")
    page = visit(site.url("gm", "/files"))
    with page.expect_file_chooser() as chooser:
        tap(page, "Choose a file")
    chooser.value.set_files(copy)
    tap(page, "Theirs, from the file")
    tap(page, "Merge")
    expect(page.locator("#upload [name=confirm]")).to_be_hidden()
    assert "7774" in gm.text("show Wolf").replace(",", "")


@pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
def test_rolls_are_dropped_and_given_to_a_character(site, gm, visit):
    page = visit(site.url("gm", "/story"))
    drop(page, "<i>rolls.csv", ROLLS)
    expect(page.locator("#upload h2")).to_have_text("<i>rolls.csv")
    page.get_by_label("Sam rolls for").select_option("Bo")
    tap(page, "Import")
    expect(page.locator("#upload output")).to_contain_text("Imported 2 rolls")
    assert "Sam" not in gm.text("stats").replace("by Sam", "")


def test_a_pasted_stat_block_comes_in_once_though_the_reply_is_lost(site, gm, visit):
    page = visit(site.url("gm", "/files"))
    page.get_by_label("Or paste a stat block").fill(STAT_BLOCK)
    tap(page, "Preview it")
    expect(page.locator("#upload output")).to_contain_text("Would import 1 kind", timeout=60_000)  # a worker starts
    for part in ("Bog Hound", "Hit points", "Bite"):
        expect(page.locator("#upload output")).to_contain_text(part)
    page.route("**/api/upload?*", lambda route: (route.fetch(post_data=STAT_BLOCK), route.abort()), times=1)
    tap(page, "Import")
    expect(page.locator("#upload output")).to_contain_text("No answer came")
    tap(page, "Import")
    expect(page.locator("#upload output")).to_contain_text("1 kind of foe")
    assert (gm.play("bestiary bog")["own"], gm.play("verify")["entries"]) == (["Bog Hound"], 13)


@pytest.mark.parametrize("line", ["backup", "export"])
def test_the_list_restores_a_campaign_and_keeps_the_file_that_it_replaces(opened, gm, campaigns, tmp_path, line):
    saved = tmp_path / f"saved.{'jsonl' if line == 'export' else 'bak'}"
    gm.play(f"init Road\nnote early\n{line} {saved}")
    token = send(opened, saved.name, saved.read_bytes(), role="list")["token"]
    assert not campaigns.exists()
    first, again = (send(opened, saved.name, saved.read_bytes(), token, "list") for _ in range(2))
    assert first == again
    opened.enter(first["link"])
    stale = send(opened, saved.name, saved.read_bytes(), role="list")
    opened.command("note regretted")
    assert (stale["deed"], send(opened, saved.name, saved.read_bytes(), stale["token"], "list")["status"]) == (
        "Replace it",
        409,
    )
    bring(opened, saved.name, saved.read_bytes(), role="list")
    story = opened.request("/story", opened.keys["gm"])[1]
    assert "early" in story and "regretted" not in story
    assert [(one.entries, bool(one.trouble)) for one in shelf.campaigns_in(campaigns)] == [(2, False), (3, True)]


def test_the_list_refuses_what_is_damaged_or_no_campaign(opened, gm, campaigns):
    gm.play("init Road\nnote early")
    sound = gm.client.campaign.store.database.backend.path.read_bytes()
    for content in (sound.replace(b"early", b"EARLY"), sound[:5000], b"", b"junk" * 999):
        assert "copy.wyrd" in send(opened, "copy.wyrd", content, role="list")["error"]
    assert "open a campaign first" in send(opened, "rolls.csv", ROLLS, role="list")["hint"]
    assert not campaigns.exists()


def test_a_rules_file_on_the_list_begins_a_campaign(opened, visit, campaigns):
    page = visit(opened.links["gm"])
    drop(page, "mine.toml", CAIRN.replace('"Cairn"', '"Barrow"'))
    page.get_by_label("The campaign's title").fill("Under the Hill")
    page.locator("#upload").get_by_role("button", name="Begin").click()
    expect(page.locator(".masthead h1")).to_have_text("Under the Hill")
    assert GM(campaigns / "Under the Hill.wyrd").client.campaign.state.game.endswith("Barrow")
