"""Runs an installed `wyrdlog open` as a new user would, and gets as far as a sample fight and its recap."""

import json
import os
import subprocess
import sys
from tempfile import TemporaryDirectory
from urllib.parse import urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener


def fetch(link: str, path: str, query: str = "", body: dict[str, object] | None = None) -> str:
    address = urljoin(link, f"{path}?{urlsplit(link).query}&{query}")
    with build_opener(ProxyHandler({})).open(address, json.dumps(body).encode() if body else None, 120) as response:
        return response.read().decode()


with TemporaryDirectory() as home:
    variables = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DOCUMENTS_DIR"), home) | {"BROWSER": "true"}
    command = [sys.argv[1], "open", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | variables) as server:
        try:
            listing = json.loads(server.stdout.readline())["gm"]
            assert "Begin a campaign" in fetch(listing, "/")
            assert "campaigns" in fetch(listing, "/static/home.js")
            for game in ("5e", "cairn"):
                made = json.loads(fetch(listing, "/api/campaigns", body={"game": game, "is_sample": True}))
                desk = urljoin(listing, made["link"])
                assert "Next turn" in fetch(desk, "/")
                assert "# Sample" in fetch(desk, "/api/download", "what=recap")
        finally:
            server.terminate()
