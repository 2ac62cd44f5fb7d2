import json
import shutil
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import parse_qs, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.conftest import need
from tests.gm import WYRDLOG, clean_environment

EVENING = """
init "The Long Road"
add Mira corpus=14 anima=10 spiritus=10
add Bo corpus=10 anima=10 spiritus=10
add Wolf corpus=17 anima=10 spiritus=10 max_vitality=7777 --npc
session start
hit Mira 10 --from thorns
note "HUSH the ferryman lies" --secret
roll 1d9999 --dice 8888 --secret --for Bo
dispute 7 --why HUSH
hit Wolf 1 --from Mira
rest short Bo
hit Mira 18 --from troll --dice 13
"""
SECRETS = ("HUSH", "8888", "9999", "7777", "7776")


def key_in(link):
    return parse_qs(urlsplit(link).query).get("key", [""])[0]


class Site:
    """A real `wyrdlog serve`. Requests only ever go to the loopback address."""

    def __init__(self, address, *options, port=0):
        command = [*WYRDLOG, "--ledger", address, "serve", "--json", *options]
        command += [] if port is None else ["--port", str(port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, env=clean_environment())
        self.know(json.loads(self.process.stdout.readline()))

    def know(self, links):
        self.port = urlsplit(links["gm"]).port
        self.links = links.pop("seats", {}) | links
        self.keys = {role: key_in(link) for role, link in self.links.items()}

    def url(self, role, target="/"):
        return f"http://127.0.0.1:{self.port}{target}{'&' if '?' in target else '?'}key={self.keys[role]}"

    def request(self, target, key="", body=None, **headers):
        """Gives the status, the text and the headers."""
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(
                "GET" if body is None else "POST", target, body, {"Authorization": f"Bearer {key}"} | headers
            )
            response = connection.getresponse()
            return response.status, response.read().decode(), response.headers

    def command(self, line, role="gm", headers=None, **fields):
        body = json.dumps({"line": line, **fields})
        status, text, _ = self.request("/api/command", self.keys[role], body, **(headers or {}))
        return status, json.loads(text)

    def stop(self):
        if self.process.returncode is None:
            self.process.terminate()
            self.process.communicate()


class Opened(Site):
    """A real `wyrdlog open`. At first its only key is the one that it printed, as "list" and as "gm"."""

    def __init__(self, cwd, *options, port=0, **variables):
        command = [*WYRDLOG, *options, "open", "--json", *([] if port is None else ["--port", str(port)])]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, cwd=cwd, env=clean_environment() | variables)
        self.know(json.loads(self.process.stdout.readline()))
        self.keys["list"] = self.keys["gm"]

    def begin(self, title="", game="forest", **fields):
        """Begins a campaign as the list's form does, and makes it the one that "gm" and the seats are of."""
        status, text, _ = self.request(
            "/api/campaigns", self.keys["list"], json.dumps({"title": title, "game": game, **fields})
        )
        assert status == 200, text
        return self.enter(json.loads(text)["link"])

    def enter(self, link):
        """Takes the GM's key from a link, and the players' from the page of seats. Call it again for new seats."""
        self.keys["gm"] = key_in(link)
        cards = LexborHTMLParser(self.request("/seats", self.keys["gm"])[1]).css(".seat-links article")
        self.keys |= {card.css_first("h2").text(): key_in(card.css_first("a").attributes["href"]) for card in cards}
        return dict(self.keys)


@pytest.fixture
def campaigns(configuration):
    """The folder that `open` lists."""
    return configuration / "Documents" / "wyrdlog"


@pytest.fixture
def open_(tmp_path_factory):
    """Starts `wyrdlog open`, in an empty folder unless given one."""
    started = []

    def open_(*options, cwd=None, **more):
        started.append(Opened(cwd or tmp_path_factory.mktemp("empty"), *options, **more))
        return started[-1]

    yield open_
    for site in started:
        site.stop()


@pytest.fixture
def opened(open_):
    return open_()


@pytest.fixture(autouse=True)
def configuration(tmp_path, monkeypatch):
    """Keys and campaigns go here, and never to the folders of whoever runs the tests. No browser is launched."""
    monkeypatch.setenv("XDG_DOCUMENTS_DIR", str(tmp_path / "configuration" / "Documents"))
    monkeypatch.setenv("BROWSER", "true")
    for name in ("XDG_CONFIG_HOME", "APPDATA", "HOME"):
        monkeypatch.setenv(name, str(tmp_path / "configuration"))
    return tmp_path / "configuration"


@pytest.fixture
def serve(gm):
    gm.play(EVENING)
    sites = []

    def serve(*options, **port):
        sites.append(Site(gm.address, *options, **port))
        return sites[-1]

    yield serve
    for site in sites:
        site.stop()


@pytest.fixture
def site(serve):
    return serve()


@pytest.fixture(scope="package")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="package")
def chromium(playwright):
    need(program := shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium on the PATH")
    return playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="package")
def firefox(playwright):
    need(program := shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox on the PATH")
    return playwright.firefox.launch(channel="moz-firefox", executable_path=program)  # as Mozilla ships it


@pytest.fixture
def browser(request):
    """Chromium, unless a test is parametrised with another."""
    return request.getfixturevalue(getattr(request, "param", "chromium"))


@pytest.fixture
def visit(browser):
    """Opens a page, and fails the test if its scripts do, or if it asks for anything from elsewhere."""
    context, faults = browser.new_context(viewport={"width": 1440, "height": 900}), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
    context.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "file:")) or faults.append(sent.url))

    def visit(url):
        page = context.new_page()
        page.goto(url)
        return page

    yield visit
    context.close()
    assert faults == []


@pytest.fixture
def table(gm):
    sites = []

    def table(script):
        gm.play(script)
        sites.append(Site(gm.address))
        return sites[-1]

    yield table
    for site in sites:
        site.stop()
