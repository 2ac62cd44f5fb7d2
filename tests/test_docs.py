"""The manual is true: every `console` transcript in it is played, and must print what it shows.

A page is one sitting in one folder, and each `init` in it moves to a fresh one. `...` stands for any
text. To write the real output into the pages, run this with WYRDLOG_REWRITE_DOCS=1.
"""

import json
import os
import re

import pytest

from tests.gm import ROOT, screen
from wyrdlog.app import dispatch
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import lines
from wyrdlog.refusal import Refusal

PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))] if "```console" in page.read_text()]
TRANSCRIPT = re.compile(r"(?<=^```console\n).*?(?=^```)", re.MULTILINE | re.DOTALL)
EXCHANGE = re.compile(r"^\$ (wyrdlog .*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
UNSTEADY = re.compile(r"\d{4}-\d\d-\d\d(\s+\d\d:\d\d)?|[0-9a-f]{64}|[a-z]+(-[a-z]+){5}")


def agrees(shown, printed):
    shown, printed = (UNSTEADY.sub("?", text).strip() for text in (shown, printed))
    return re.fullmatch(".*".join(map(re.escape, re.split(r" *\.\.\.", shown))), printed, re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_transcripts_are_real(page, tmp_path_factory, monkeypatch):
    table, wrong = Client(author="Sam"), []

    def play(exchange):
        words = lines.split(exchange[1])
        if words[0] == "init":
            table.close()
            monkeypatch.chdir(tmp_path_factory.mktemp("campaign"))
        try:
            printed = screen(dispatch.run(table, words))
        except Refusal as refusal:
            printed = f"{refusal.cause}\n{refusal.hint}"
        if agrees(exchange[2], printed):
            return exchange[0]
        wrong.append(f"$ {exchange[1]}\n{printed}")
        return f"$ {exchange[1]}\n{printed}\n"

    monkeypatch.chdir(tmp_path_factory.mktemp("campaign"))
    rewritten = TRANSCRIPT.sub(lambda block: EXCHANGE.sub(play, block[0]), page.read_text())
    table.close()
    if os.environ.get("WYRDLOG_REWRITE_DOCS"):
        page.write_text(rewritten)
    else:
        assert not wrong, "\n".join(wrong)


ARCHITECTURE = (ROOT / "docs" / "architecture.md").read_text()


def test_the_reading_order_is_at_most_3000_lines():
    files = re.findall(r"^\| \d+ \| `(.+?)`", ARCHITECTURE, re.MULTILINE)
    assert len(files) > 10
    assert sum(len((ROOT / file).read_text().splitlines()) for file in files) < 3000


def test_every_file_that_the_docs_name_is_there():
    pages = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    named = set(re.findall(r"`(\w+/[\w/]+\.py)`", pages))
    assert named and {file for file in named if not (ROOT / file).exists()} == set()


def test_the_stored_rows_of_a_correction_are_real(gm):
    def unpacked(row):
        found = {key: json.loads(text) if key in ("command", "events") else text for key, text in row.items()}
        return found | {"events": list(map(unpacked, found["events"]))} if "events" in found else found

    script, shown = re.search(r"```sh\n(.*?)```.*?```json\n(.*?)```", ARCHITECTURE, re.DOTALL).groups()
    gm.play(script)
    rows = [entry._asdict() for entry in gm.client.campaign.store.as_written(3, 5)]
    columns = ("number", "corrects", "verb", "command", "events")
    assert [unpacked({key: row[key] for key in columns}) for row in rows] == json.loads(shown)


def test_the_glossary_has_at_most_30_terms():
    assert 20 < len(re.findall(r"\*\*\w+\*\*", (ROOT / "docs" / "glossary.md").read_text())) <= 30
