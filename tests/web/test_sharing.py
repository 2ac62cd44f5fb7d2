"""Sharing, turned on and off from the page. 127.0.0.2 stands for another machine: only a wide listener takes it."""

import json
import socket
from contextlib import closing
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect

from tests.web.at_the_desk import answer, tap, type_line
from tests.web.conftest import key_in


def is_wide(site):
    with socket.socket() as other:
        return other.connect_ex(("127.0.0.2", site.port)) == 0


def share(site, role="gm", **fields):
    return site.request("/api/sharing", site.keys[role], json.dumps(fields))[0]


def ask(connection, target, key, body=None):
    connection.request("GET" if body is None else "POST", target, body, {"Authorization": f"Bearer {key}"})
    response = connection.getresponse()
    return response.status, response.read().decode()


def test_the_gm_shares_and_stops_and_their_own_tab_carries_on(site, visit):
    page = visit(site.url("gm", "/seats"))
    assert not is_wide(site)
    expect(page.locator(".seat-links svg")).to_have_count(0)
    tap(page, "Share with the table")
    expect(page.locator(".seat-links svg")).to_have_count(3)
    expect(page.get_by_text("A phone cannot connect")).to_be_visible()
    assert is_wide(site) and site.request("/")[0] == 403
    tap(page, "Stop sharing")
    expect(page.get_by_role("heading", name="Not shared")).to_be_visible()
    assert not is_wide(site)
    type_line(page, "note still here")
    expect(page.locator("#reply")).to_contain_text("still here")


def test_stopping_ends_other_machines_kept_connections(site):
    assert share(site, is_shared=True) == 200
    with (
        closing(HTTPConnection("127.0.0.2", site.port)) as phone,
        closing(HTTPConnection("127.0.0.1", site.port)) as gm,
    ):
        assert ask(phone, "/seat", site.keys["Bo"])[0] == 200
        assert ask(gm, "/api/sharing", site.keys["gm"], '{"is_shared": false}')[0] == 200
        with pytest.raises(ConnectionError):
            ask(phone, "/seat", site.keys["Bo"])
        assert ask(gm, "/", site.keys["gm"])[0] == 200


def test_a_gm_who_came_by_the_shared_address_is_led_back(serve):
    site = serve("--share")
    with closing(HTTPConnection("127.0.0.2", site.port)) as gm:
        reply = json.loads(ask(gm, "/api/sharing", site.keys["gm"], '{"is_shared": false}')[1])
    assert (reply["go_to"], is_wide(site)) == (f"http://127.0.0.1:{site.port}/", False)


def test_a_port_that_cannot_be_widened_stays_as_it_was(site):
    with socket.create_server(("127.0.0.3", site.port)):
        assert share(site, is_shared=True) == 422
    assert site.request("/")[0] == 200 and not is_wide(site)


def test_only_the_gm_shares_and_only_at_this_machines_addresses(site):
    assert [share(site, role, is_shared=True) for role in ("Bo", "players")] == [403, 403]
    assert share(site, is_shared=True, address="127.0.0.9") == 422
    assert site.request("/api/replace-link", site.keys["Bo"], '{"seat": "players"}')[0] == 403
    assert not is_wide(site)


def test_the_list_is_never_shared(opened):
    keys = opened.begin(is_sample=True)
    share(opened, is_shared=True)
    with closing(HTTPConnection("127.0.0.2", opened.port)) as phone:
        assert ask(phone, "/seat", keys["Sam"])[0] == 200
        assert "Campaigns" not in ask(phone, "/", keys["gm"])[1]
        assert [ask(phone, "/", keys["list"])[0], ask(phone, "/campaigns", keys["gm"])[0]] == [403, 404]
    assert opened.request("/", keys["list"])[0] == 200


def test_a_link_is_replaced_by_a_tap_with_any_older_one_to_that_seat(site, gm, visit):
    gm.play("adjust Bo player=Alex")
    page = visit(site.url("gm", "/seats"))
    link = page.locator("article", has_text="Alex").get_by_role("link")
    old = link.inner_text()
    tap(page, "Replace the link of Alex")
    answer(page, "Replace the link of Alex?", "Replace")
    expect(link).not_to_have_text(old)
    keys = (key_in(old), site.keys["Bo"], key_in(link.inner_text()), site.keys["Mira"])
    assert [site.request("/seat", key)[0] for key in keys] == [403, 403, 200, 200]


def test_on_a_phone_no_tab_breaks_and_the_pages_own_is_in_view(opened, visit):
    opened.begin("A title that is long enough to need two rows on a phone")
    page = visit(opened.url("gm", "/trace"))
    page.set_viewport_size({"width": 320, "height": 800})
    page.reload()
    boxes = [tab.bounding_box() for tab in page.locator(".masthead nav a").all()]
    assert all(box["width"] >= 44 and 44 <= box["height"] < 60 for box in boxes)
    expect(page.locator(".masthead [aria-current]")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
