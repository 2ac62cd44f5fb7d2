"""What the GM takes away from the page of files."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.gm import GM
from tests.web.at_the_desk import tap
from tests.web.conftest import SECRETS


def downloaded(page, button):
    with page.expect_download() as download:
        tap(page, button)
    return download.value


def test_a_backup_a_recap_and_a_chronicle(site, gm, visit):
    gm.play("session end\nsession start\nnote 'the second evening'")
    page = visit(site.url("gm", "/files"))
    backup = downloaded(page, "Download a backup")
    assert backup.suggested_filename.startswith("The Long Road 2") and "key" not in backup.url
    assert not backup.suggested_filename.endswith(".wyrd")
    assert GM(backup.path()).play("verify")["head"] == gm.play("verify")["head"]
    assert "the second evening" in downloaded(page, "Download the recap").path().read_text("utf-8")
    chronicle = downloaded(page, "Download the chronicle").path().read_text("utf-8")
    assert "thorns" in chronicle and not any(secret in chronicle for secret in SECRETS)
    page.get_by_label("The recap's session").select_option("1")
    page.locator("[name=copy]").select_option("gm")
    recap = downloaded(page, "Download the recap")
    assert recap.suggested_filename == "The Long Road recap of session 1 (GM only).md"
    assert "HUSH" in (text := recap.path().read_text("utf-8")) and "second evening" not in text
    tap(page, "Check the ledger")
    expect(page.locator("#keeping output")).to_contain_text("Sound: 15 entries", timeout=60_000)


def test_a_title_stays_out_of_the_headers(opened):
    key = opened.begin('Été"; x=../y\r\nSet-Cookie: a')["gm"]
    status, _, headers = opened.request("/api/download?what=recap", key)
    assert (status, "Set-Cookie" in headers) == (200, False)
    assert (
        headers["Content-Disposition"]
        == "attachment; filename*=utf-8''%C3%89t%C3%A9%20x%20y%20Set-Cookie%20a%20recap.md"
    )


@pytest.mark.parametrize("role", ["Bo", "players"])
def test_they_are_the_gms_alone(site, role):
    for target, body in (("/files", None), ("/api/download?what=recap", None), ("/api/verify", "{}")):
        assert site.request(target, site.keys[role], body)[0] == 403


def test_a_bad_request_or_a_damaged_ledger_is_refused_in_plain_words(site, gm):
    for query in ("what=../x", "what=recap&session=9", "what=recap&session=../x"):
        status, text, _ = site.request(f"/api/download?{query}", site.keys["gm"])
        assert status in (400, 422) and "wyrdlog-" not in text
    with closing(sqlite3.connect(gm.address)) as file, file:
        for (trigger,) in file.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
            file.execute(f"DROP TRIGGER {trigger}")
        file.execute("UPDATE entries SET author = 'Eve' WHERE number = 6")
    for target, body in (("/api/download?what=backup", None), ("/api/verify", "{}")):
        assert "Drop a backup on the list" in site.request(target, site.keys["gm"], body)[1]
    assert site.request("/api/download?what=export", site.keys["gm"])[1].count("\n") == 12
