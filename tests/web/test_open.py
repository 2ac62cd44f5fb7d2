"""`open`, and the list of campaigns."""

import json
import shutil
import socket
import sqlite3
import sys
import time
from contextlib import closing

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from tests.gm import GM, ROOT, wyrdlog
from tests.web.at_the_desk import tap
from tests.web.conftest import Site
from wyrdlog.app import new_campaigns, shelf


def listed(opened):
    return [
        item.text(separator=" ") for item in LexborHTMLParser(opened.request("/", opened.keys["list"])[1]).css("li")
    ]


@pytest.fixture
def launched(tmp_path, monkeypatch):
    """Gives the links that a browser has been launched with, once there are so many."""
    log, browser = tmp_path / "launched", tmp_path / "browser.py"
    log.touch()
    browser.write_text(f"import sys\nwith open({str(log)!r}, 'a') as log: print(sys.argv[1], file=log)")
    monkeypatch.setenv("BROWSER", f"{sys.executable} {browser} %s")

    def launched(count):
        deadline = time.monotonic() + 30
        while len(links := log.read_text().split()) < count and time.monotonic() < deadline:
            time.sleep(0.05)
        return links

    return launched


def test_from_an_empty_folder_to_a_campaign_and_back(opened, visit, campaigns):
    page = visit(opened.links["gm"])
    page.get_by_label("Title").fill("The <b>Long</b> Road")
    page.get_by_label("Game").select_option(label="Cairn")
    tap(page, "Begin")
    expect(page.locator(".masthead h1")).to_have_text("The <b>Long</b> Road")
    page.get_by_role("link", name="Campaigns").click()
    tap(page, "Try a sample party")
    expect(page.get_by_role("button", name="Next turn")).to_be_visible()
    page.get_by_role("link", name="Campaigns").click()
    page.get_by_role("link", name="The <b>Long</b> Road").click()
    expect(page.locator(".masthead h1")).to_have_text("The <b>Long</b> Road")
    assert sorted(path.name for path in campaigns.iterdir()) == ["Sample Bleak Forest.wyrd", "The b Long b Road.wyrd"]


@pytest.mark.parametrize("game", new_campaigns.games())
def test_every_game_has_a_sample_in_which_it_is_a_named_players_turn(game, tmp_path):
    made = new_campaigns.begin(tmp_path, "GM", "", game, is_sample=True)
    with closing(GM(made.path).client) as client:
        assert client.campaign.state.acting.player == "Sam"
    assert new_campaigns.begin(tmp_path, "GM", "", game, is_sample=True).uid == made.uid


def test_a_second_open_only_opens_the_page(open_, launched, tmp_path):
    first = open_()
    again = wyrdlog("open", cwd=tmp_path)
    assert (again.returncode, "open already" in again.stdout) == (0, True)
    assert launched(2) == [first.links["gm"]] * 2
    first.process.kill()
    first.process.communicate()
    assert open_(port=None).request("/", first.keys["list"])[0] == 200


@pytest.mark.parametrize("address", ["127.0.0.1", "127.0.0.3"])
def test_a_busy_port_is_passed_over(open_, address):
    with socket.create_server((address, 0)) as busy:
        opened = open_(port=busy.getsockname()[1])
        assert opened.port != busy.getsockname()[1]
    assert "Begin a campaign" in opened.request("/", opened.keys["list"])[1]


def test_a_ledger_nearby_is_opened_and_several_are_listed(open_, gm, tmp_path):
    gm.play("init Road")
    opened = open_(cwd=tmp_path, WYRDLOG_GM_KEY="k" * 20)
    assert (opened.keys["gm"], opened.command("note here")[1]["entry"]) == ("k" * 20, 2)
    assert f"<b>campaign.wyrd</b>, in {tmp_path.resolve()}." in opened.request("/files", "k" * 20)[1]
    status, _, headers = opened.request("/campaigns", "k" * 20)
    assert (status, "Begin a campaign" in opened.request(headers["Location"])[1]) == (303, True)
    GM(tmp_path / "other.wyrd").play("init Other")
    assert "here" in opened.request("/story", "k" * 20)[1]
    assert len(listed(open_(cwd=tmp_path))) == 2


def test_a_key_opens_only_its_own_campaign_and_goes_on_working(open_, campaigns):
    opened = open_(WYRDLOG_GM_KEY="k" * 20)
    forest, fate = (opened.begin(game=game, is_sample=True) for game in ("forest", "fate"))
    opened.stop()
    opened = open_(WYRDLOG_GM_KEY="k" * 20)
    for keys, own, other in ((forest, "Mira", "Cynere"), (fate, "Cynere", "Mira")):
        page = opened.request("/seat", keys["Sam"])[1]
        assert own in page and other not in page and "Campaigns" not in page
        assert opened.request("/campaigns", keys["Sam"])[0] == 403
        assert opened.request("/api/campaigns", keys["Sam"], '{"game": "fate", "title": "x"}')[0] == 404
    assert [opened.request("/", key)[0] for key in ("", "k" * 20)] == [403, 403]
    served = Site(str(campaigns / "Sample Fate Core.wyrd"))
    served.stop()
    assert served.keys["Sam"] == fate["Sam"]


def test_a_key_does_not_open_a_campaign_that_takes_its_files_place(opened, campaigns):
    old = opened.begin("Road")
    opened.begin("HUSH")
    (campaigns / "HUSH.wyrd").replace(campaigns / "Road.wyrd")
    for target in ("/", "/story"):
        status, page, _ = opened.request(target, old["gm"])
        assert (status, "HUSH" in page) == (422, False)
    assert "HUSH" in opened.request("/", opened.keys["gm"])[1]


def test_a_title_names_no_file_outside_the_folder(tmp_path):
    titles = {
        "../x": "x",
        "C:\\x": "C x",
        "CON": "CON campaign",
        "nul.txt": "nul txt",
        ".hidden": "hidden",
        "--help": "help",
        "🐉🐉": "Campaign",
        "/": "Campaign 2",
        "𠀀" * 200: "𠀀" * 50,
        "Road": "Road",
        "ROAD": "ROAD 2",
        "Cafe\u0301": "Café",
    }
    folder = tmp_path / "documents" / "campaigns"
    made = [new_campaigns.begin(folder, "GM", title, "freeform", is_sample=False) for title in titles]
    assert [one.path.stem for one in made] == list(titles.values())
    assert set(folder.parent.rglob("*")) == {folder, *(one.path for one in made)}
    assert [one.title for one in made][:-1] == list(titles)[:-1]


def test_a_bad_title_or_game_makes_nothing_and_a_retry_makes_one(opened, campaigns):
    rules = str(ROOT / "games/rulesfile/shipped/cairn.toml")
    for title, game in ((" ", "fate"), ("x" * 201, "fate"), ("a\0b", "fate"), ("Road", rules)):
        assert (
            opened.request("/api/campaigns", opened.keys["list"], json.dumps({"title": title, "game": game}))[0] == 400
        )
    assert opened.begin("Road", request_key="tap") == opened.begin("Road", request_key="tap")
    assert [path.name for path in campaigns.iterdir()] == ["Road.wyrd"]


def test_a_ledger_whose_last_write_was_cut_off_is_still_offered(gm, tmp_path):
    gm.play("init Road")
    (folder := tmp_path / "crashed").mkdir()
    with closing(sqlite3.connect(gm.address, isolation_level=None)) as file:
        file.executescript("PRAGMA cache_size = 1; BEGIN; CREATE TABLE filler AS SELECT zeroblob(500000)")
        for ending in ("", "-journal"):
            shutil.copy(gm.address + ending, folder / f"Road.wyrd{ending}")
    with (folder / "Road.wyrd").open("r+b") as torn:  # its count of pages was written, and the pages were not
        torn.seek(28)
        torn.write((9999).to_bytes(4))
    assert [(one.title, one.trouble) for one in shelf.campaigns_in(folder)] == [("Road", "")]
    assert GM(folder / "Road.wyrd").play("verify")["ok"]


def test_the_list_says_what_is_wrong_with_a_file_and_changes_none(opened, campaigns):
    opened.begin("Road")
    shutil.copy(min((ROOT / "tests/frozen").rglob("*.wyrd")), campaigns / "old.wyrd")
    shutil.copy(campaigns / "Road.wyrd", campaigns / "a backup.wyrd")
    opened.command("note later")
    for name in ("Road (conflicted copy)", "new"):
        shutil.copy(campaigns / "Road.wyrd", campaigns / f"{name}.wyrd")
    with closing(sqlite3.connect(campaigns / "new.wyrd")) as file, file:
        file.execute("UPDATE alembic_version SET version_num = '9999'")
    (campaigns / "torn.wyrd").write_bytes((campaigns / "Road.wyrd").read_bytes()[:5000])
    (campaigns / "empty.wyrd").touch()
    before = {path: path.read_bytes() for path in campaigns.iterdir()}
    troubles = {one.path.stem: one.trouble.partition(". ")[0] for one in shelf.campaigns_in(campaigns)}
    assert troubles == {
        "Road": "",
        "old": "",
        "a backup": "It is a copy of Road.wyrd",
        "Road (conflicted copy)": "It is a copy of Road.wyrd",
        "new": "It was written by a newer release of wyrdlog",
        "torn": "It is damaged, or is no ledger",
        "empty": "It is damaged, or is no ledger",
    }
    assert (len(listed(opened)), opened.request("/", "no one's key")[0]) == (7, 403)
    assert {path: path.read_bytes() for path in campaigns.iterdir()} == before
