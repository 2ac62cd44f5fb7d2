"""The index is made by skimming. Whatever word a page is told in, a search must be led to that page."""

import json
import re
import shutil
from contextlib import suppress
from itertools import islice
from random import Random

import pytest

from tests.generated import OPENING, lines_of_play
from tests.gm import wyrdlog
from tests.test_frozen import FROZEN, HEADS
from wyrdlog.app.text import vocabulary
from wyrdlog.ledger.events.core import MilestoneReached
from wyrdlog.projections import history
from wyrdlog.refusal import Refusal
from wyrdlog.rules.game_text import TELLINGS


def words_in(texts):
    return set(re.findall(r"[^\W\d]+", " ".join(texts)))


def assert_that_no_word_is_missed(gm):
    for for_players in (False, True):
        view = gm.client.campaign.view(for_players)
        pages = range(1, view.history.full_pages + 1)
        assert len(pages) > 2
        for page, skimmed in zip(pages, vocabulary.by_page(view, pages), strict=True):
            assert words_in(vocabulary.told(view, view.read(page))) - words_in(skimmed) == set(), page


@pytest.fixture(params=[1, 5])
def page_size(request, monkeypatch):
    """Alone on its page, an entry has no neighbour to lend it a word."""
    monkeypatch.setattr(history, "PAGE", request.param)


@pytest.mark.parametrize("name", HEADS)
def test_with_every_command_and_event(gm, page_size, name):
    shutil.copy(FROZEN / f"{name}.wyrd", gm.address)
    assert_that_no_word_is_missed(gm)


def test_with_any_play_and_corrections(gm, seeded, page_size):
    random = Random(3)
    gm.play(OPENING)
    for line in islice(lines_of_play(random), 150):
        place = random.randint(max(2, gm.client.campaign.history.head - 8), gm.client.campaign.history.head)
        correction = random.choice([f"undo {place}", f"insert {place} 'note forgotten{line[:3]}'"])
        with suppress(Refusal):
            gm.play(line if random.random() < 0.8 else f"{correction} --roll-owed --why because{line[:3]}")
    assert_that_no_word_is_missed(gm)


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
    monkeypatch.delitem(TELLINGS, MilestoneReached)  # as a game may leave an event untold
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
