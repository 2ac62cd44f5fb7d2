"""A `next` that waits at a prompt, while someone else passes the same turn."""

import pytest

from tests.gm import GM
from wyrdlog.refusal import Refusal


def test_no_second_turn_is_ended(gm):
    gm.play("init Test --game 5e\nadd Bo hp=9\nadd Ada hp=9\nhit Ada 9\nrule dice=table\nfight start Bo,Ada")
    other, passed = GM(gm.address), []

    def ask(question, lines):
        passed.append(other.entry("next --dice 12"))
        return "12"

    gm.client.ask = ask
    with pytest.raises(Refusal, match="That turn had already ended"):
        gm.reply("next")
    assert passed == [gm.client.campaign.store.head().number]
