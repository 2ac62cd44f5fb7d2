"""The oracle's campaigns, with fifth edition alone, so that its rules meet each other often."""

from functools import partial

import pytest

from tests import generated, generated_actions
from tests.history import oracle

OPENING = """
init Test --game 5e
add Cal hp=30 level=4
add Dov hp=8 --npc
add Eli hp=5
add Rat hp=4 --minion --count 2
pool party ki 2 --refills short
concentrate Cal Hex --for 1 hour
hit party 1
"""
TIME = ["wait {TIME} {|--through}", "rest {short|long|3h --paused|3 days} {|--through}", "hit party {AMOUNT}"]
TIME += ["fight start {Ada=9,Ben,Cal|Cal,Dov,Ada} {|--surprised Ada}; next; next; {next|fight end}"]


@pytest.mark.parametrize("seed", oracle.seeds(0.5))
def test_the_ledger_agrees_with_the_oracle(seat, tmp_path, against_the_oracle, seed):
    lines_of_play = partial(
        generated.lines_of_play,
        words={"FIGHTER": ["Ada", "Ben", "Cal"]},
        templates=[*generated.FIFTH, *generated.FIFTH_EFFECTS, *generated_actions.FIFTH, *TIME],
    )
    against_the_oracle(seat(tmp_path / "fifth.wyrd"), seed, OPENING, lines_of_play)
