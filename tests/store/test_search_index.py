"""Whatever word a page is told in, the search index must lead to that page."""

import json

import pytest

from tests.gm import wyrdlog
from wyrdlog.ledger.events.core import MilestoneReached
from wyrdlog.projections import history
from wyrdlog.rules.game_text import NARRATORS


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("roll 20d6", "and 4 more"),
        ("roll 4dF", "dF"),
        ("hit Mira 1 --why slipped", "slipped"),
        ("wait 2 hours", "after 1 hour"),
        ("adjust Mira armour=1", "Mira"),
        ("milestone minor", "nothing changes"),
    ],
)
def test_what_no_event_says_is_found_on_a_full_page(gm, monkeypatch, line, text):
    monkeypatch.setattr(history, "PAGE", 1)
    monkeypatch.delitem(NARRATORS, MilestoneReached)  # as a game may leave an event untold
    gm.play("init Test\nadd Mira corpus=14 anima=10 spiritus=10\nafflict Mira poisoned --for 1h")
    number = gm.entry(line)
    assert gm.play(f"log --grep '{text}'")["entries"][-1]["entry"] == number


def test_a_process_that_has_told_nothing_yet_indexes_a_games_own_words(gm, tmp_path):
    with gm.client.all_or_nothing():
        gm.play(
            "init Test\nadd Mira corpus=14 anima=10 spiritus=10\nnote first\nrest short" + "\nnote on" * history.PAGE
        )
    found = wyrdlog("--ledger", gm.address, "log", "--grep", "has a short rest", "--json", cwd=tmp_path)
    assert [told["entry"] for told in json.loads(found.stdout)["entries"]] == [4]
