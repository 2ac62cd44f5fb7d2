"""Who may do what, and the endpoint for bots."""

import html
import os
import re
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.gm import wyrdlog
from tests.web.conftest import EVENING
from wyrdlog.app import dispatch
from wyrdlog.app.questions import Question
from wyrdlog.interfaces.terminal import console
from wyrdlog.interfaces.web import commands
from wyrdlog.ledger.backends import locked


def test_by_default_it_is_on_loopback_and_only_the_key_can_write(site, gm):
    assert site.links["players"] == f"http://127.0.0.1:{site.port}/"
    with socket.socket() as other_address:
        assert other_address.connect_ex(("127.0.0.2", site.port)) != 0
    assert site.request("/")[0] == 200
    assert site.command("heal Bo 1", "players")[0] == 403
    assert site.request("/api/command", "é".encode().decode("latin-1"), "{}")[0] == 403
    assert site.command("heal Bo 1")[1]["entry"] == 13


def test_shared_it_needs_an_unguessable_key(serve):
    site = serve("--share")
    assert len(set(site.keys.values())) == 4
    assert all(len(key) >= 22 for key in site.keys.values())
    assert [site.request("/", key)[0] for key in ("", "x" * 22, *site.keys.values())] == [403, 403, 200, 200, 200, 200]
    for role, own in site.keys.items():
        assert {key for key in site.keys.values() if key in site.request("/", site.keys[role])[1]} == {own}


def test_a_foreign_host_or_origin_is_refused_even_with_the_key(site, gm):
    assert site.request("/", Host="rebound.example")[0] == 403
    assert site.request("/", Host=f"localhost:{site.port}")[0] == 200
    for headers in ({"Host": "rebound.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}):
        assert site.command("heal Bo 1", headers=headers)[0] == 403
    assert gm.play("verify")["entries"] == 12


def test_the_command_bar_takes_nothing_that_names_a_file(site, tmp_path):
    target = tmp_path / "x.md"
    for line in (f"export {target}", f"--json EXPORT {target}", "run x", "init X", "demo", "serve", "play", "rebuild"):
        status, reply = site.command(line)
        assert (status, "cannot be used from the page" in reply["error"]) == (422, True)
    assert "not play" in site.command(f"amend 6 'export {target}'")[1]["error"]
    assert not target.exists()


def test_a_retry_with_the_same_request_key_hits_once(serve, gm):
    sites = [serve(), serve()]
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda i: sites[i % 2].command("roll 9d100", request_key="bot-1")[1], range(6)))
    assert len({(reply["entry"], reply["total"]) for reply in replies}) == 1
    assert sum("repeated" in reply for reply in replies) == 5
    assert sites[0].command("hit Bo 1", request_key="bot-1")[0] == 409
    assert [sites[0].command("undo", request_key="bot-2")[1]["entry"] for _ in range(2)] == [14, 14]


def test_bad_requests_are_clean_refusals(site):
    key = site.keys["gm"]
    bodies = ["", "[]", '{"line": 5}', "[" * 5000, '{"line": "note \\u0000"}', "x" * 70_000]
    assert [site.request("/api/command", key, body)[0] for body in bodies] == [400] * 5 + [413]
    targets = ["/?at=x", "/?at=99", "/story?session=9", "/story?q=%00", "/character/9", "/audit/2.1/6", "/audit/2.1/x"]
    assert {site.request(target, key)[0] for target in targets} == {400, 422}


def test_an_npcs_page_is_as_absent_to_players_as_no_ones(site, gm):
    gm.play("kill Wolf --cause spear")
    assert site.request("/character/4.1", site.keys["gm"])[0] == 200
    assert site.request("/character/4.1")[:2] == site.request("/audit/4.1/13")[:2] == site.request("/character/9")[:2]


def test_a_secret_entry_does_not_stir_the_players_feed(site, gm):
    unchanged = {"If-None-Match": site.request("/")[2]["ETag"]}
    gm.play("note HUSH --secret\nadjust Wolf armour=3")
    assert site.request("/", **unchanged)[0] == 304
    gm.play("note aloud")
    assert site.request("/", **unchanged)[0] == 200


def test_a_port_in_use_is_a_refusal(site, tmp_path):
    done = wyrdlog("serve", "--port", site.port, cwd=tmp_path)
    assert (done.returncode, "--port N" in done.stderr) == (1, True)


def test_far_flung_matches_are_paged_with_none_left_out(site, gm):
    with gm.client.all_or_nothing():
        omens = [gm.entry("note filler\n" * 199 + "note omen") for _ in range(7)]
    latest = site.request("/story?q=omen")[1]
    earlier = site.request(html.unescape(re.search('id="earlier" href="([^"#]*)', latest)[1]))[1]
    assert [int(number) for number in re.findall(r'class="number".*?>(\d+)<', earlier + latest)] == omens


def test_static_files_keep_their_types_whatever_the_registry_says(serve, tmp_path, monkeypatch):
    kinds = {"live.js": "text/javascript", "page.css": "text/css", "icon.svg": "image/svg+xml"}
    (tmp_path / "sitecustomize.py").write_text(
        "import mimetypes\nfor ending in ('.js', '.css', '.svg'): mimetypes.add_type('text/plain', ending)"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    site = serve()
    assert {name: site.request(f"/static/{name}")[2].get_content_type() for name in kinds} == kinds


@pytest.mark.parametrize("restore", [shutil.move, shutil.copyfile])
def test_the_page_follows_a_ledger_that_is_restored_under_it(site, gm, seat, tmp_path, restore):
    copy = shutil.copy(gm.address, tmp_path / "copy.bak")
    seat(copy).play("note restored")
    site.command("note regretted")
    assert "regretted" in site.request("/story")[1]
    restore(copy, gm.address)
    page = site.request("/story")[1]
    assert "restored" in page and "regretted" not in page
    assert site.command("note next")[1]["head"] == seat(gm.address).play("verify")["head"]


def test_a_write_whose_telling_is_refused_is_still_acknowledged(gm, monkeypatch, capsys):
    def refuse():
        raise locked("campaign.wyrd")

    gm.play("init Test")
    run = dispatch.run
    monkeypatch.setattr(dispatch, "run", lambda *line: run(*line)._replace(data=refuse))
    assert commands.obey(gm.client, commands.SentLine(line="note one"))["written"]
    assert console.answer(gm.client, ["note", "two", "--json"]) == 0
    assert '"written": true' in capsys.readouterr().out
    assert console.answer(gm.client, ["show", "--json"]) == 1
    assert gm.client.campaign.history.head == 3


def test_a_confirmation_is_bound_to_the_head_that_it_previewed(site, gm):
    head = site.command("undo 6 --dry-run")[1]["head"]
    now = gm.play("note meanwhile")["head"]
    status, reply = site.command("undo 6", head=head)
    assert (status, reply["head"], gm.play("verify")["entries"]) == (409, now, 13)
    assert site.command("undo 13", head=now)[1]["entry"] == 14


def test_a_repeat_tells_the_result_again_though_its_head_has_passed(site):
    head = site.command("show")[1]["head"]
    first, again = (site.command("hit Bo 3", request_key="tap", head=head)[1] for _ in range(2))
    assert again["repeated"] and again["lines"] == first["lines"]


def test_a_question_comes_in_fields_with_a_hint_for_the_page(site):
    site.command("rule dice=table")
    reply = site.command("roll 2d6 --for Bo --dice 4")[1]
    assert (reply["question"]["sides"], reply["question"]["faces"]) == (6, ["4"])
    assert "--dice" in reply["hint"] and "--dice" not in reply["page_hint"]


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("hit Bo 2d6+1d4", 3),
        ("hit Bo 2d6+1d4 --dice 1", 2),
        ("roll 2d6!", 2),
        ("attack Wolf Bo --damage 3d6", 1),
        ("check Ada dex --advantage", 2),
        ("hit Ada 1d6+1d4[fire] --critical", 4),
    ],
)
def test_a_question_says_how_many_dice_are_left_in_its_roll(gm, line, left):
    gm.play(EVENING + "add Ada hp=50 --game 5e\nrule dice=table")
    with pytest.raises(Question) as asked:
        commands.obey(gm.client, commands.SentLine(line=line))
    assert asked.value.fields["left"] == left


def test_a_refusal_gives_the_next_step_as_it_is_typed_in_the_bar(site):
    assert site.command("add Ada --game 5e")[1]["page_hint"] == "Give them, as in `add Ada hp=20 ac=15`."
    assert site.command("undo 400")[1]["page_hint"] == "Nothing was changed."
    assert "`" not in site.command("spend Bo fate_points", "Bo")[1]["page_hint"]


def told(gm, line):
    return " ".join(said["text"] for said in commands.obey(gm.client, commands.SentLine(line=line))["lines"])


def test_no_long_report_sends_the_gm_to_the_terminal(gm):
    gm.play(EVENING + "hit Bo 1\nheal Bo 1\n" * 30)
    armoured = "amend 3 'add Bo corpus=10 anima=10 spiritus=10 armour=1'"
    crowd = "add Rat corpus=9 anima=9 spiritus=9 --count 40 --npc"
    for line in (f"{armoured} --dry-run", armoured, "search Bo", crowd, "hit Rat* 1", "undo"):
        report = told(gm, line)
        assert re.search("more|Earlier|also change", report) and not re.search("--full|--all|wyrdlog", report), line


def test_what_people_wrote_is_not_reworded_for_the_page(gm):
    gm.play(EVENING)
    own = "see `wyrdlog log` --full"
    told(gm, f"note '{own}' --why '{own}'")
    assert told(gm, "log --entry 13").count(own) == 2


def test_a_bare_undo_of_someone_elses_entry_asks_first(site):
    site.command("note theirs --by Sam")
    status, reply = site.command("undo")
    assert (status, reply["question"]["by"], reply["question"]["line"]) == (422, "Sam", "undo 13")
    site.command("note mine")
    assert site.command("undo")[1]["undone"] == 14


def test_only_the_gm_is_offered_completions(site):
    assert site.request("/api/complete?line=hit+Wo", site.keys["gm"])[:2] == (200, '{"completions":["Wolf"]}')
    assert site.request("/api/complete?line=hit+Wo")[0] == 403
