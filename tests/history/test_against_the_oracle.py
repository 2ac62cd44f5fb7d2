from collections import Counter
from functools import partial

import pytest

from tests.generated import ACTION_TABLES, EFFECTS, FIFTH, LIKE_IDS, OPENING, TABLES, TEMPLATES, lines_of_play
from tests.generated_actions import IN_EVERY_GAME
from tests.history.oracle import seeds

SLIGHT = """
arm {ONE} {claw|sling} {AMOUNT}
adjust {ANY} player={Jo|Sam}
mark {FOREST} {scar|vow} {Burnt|Sworn} {|--lost}
aspect {ANY} {Proud|Lucky|Wary --replaces Brave}
gain {ANY} {gold|ki} 3; spend {ANY} gold {1|4} {|--to Bo}
pool {ANY} ki 2 --refills {short|session}
session {start|end}
{scene|scenario|milestone minor|rest short|wait {TIME}|rule condition-expiry=step-down|fight start|next|fight end}
{attack {ONE} {ONE}|hit {ANY} {AMOUNT}|invoke Zird {Proud|Brave}|compel Zird {Lucky|Brave}|summon Wolf}
{add Tam --succeeds Bo|retire {Tam|Bo}|add Wolf --minion|kill Bo --cause cold|recurse Bo --now|echo Bo mark Burnt}
""".strip().splitlines()
"""Mostly what leaves a small and lasting difference, which passes through holds on other parts."""


@pytest.mark.parametrize("seed", seeds(0.7))
def test_the_ledger_agrees_with_the_oracle(gm, against_the_oracle, seed):
    templates = [*TEMPLATES, *FIFTH, *EFFECTS, *IN_EVERY_GAME * 2, *LIKE_IDS * 4]
    against_the_oracle(gm, seed, OPENING, partial(lines_of_play, templates=templates))


@pytest.mark.parametrize("seed", seeds(0.2))
def test_it_agrees_where_differences_are_slight(gm, against_the_oracle, seed):
    against_the_oracle(gm, seed, OPENING, partial(lines_of_play, templates=SLIGHT))


@pytest.mark.parametrize("seed", seeds(0.1))
@pytest.mark.parametrize("name", TABLES)
def test_it_agrees_in_fights_full_of_effects(gm, against_the_oracle, name, seed):
    counts = against_the_oracle(gm, seed, TABLES[name].opening, TABLES[name].lines_of_play, lines_before=20)
    assert counts["effect-gained"]


@pytest.mark.parametrize("seed", seeds(0.1))
@pytest.mark.parametrize("name", ACTION_TABLES)
def test_it_agrees_in_fights_full_of_actions(gm, against_the_oracle, name, seed):
    table = ACTION_TABLES[name]
    counts = against_the_oracle(gm, seed, table.opening, table.lines_of_play, lines_before=25)
    assert counts["use stands"] + counts["use lapsed"]


def test_its_campaigns_reach_all_that_it_checks(seat, tmp_path, against_the_oracle):
    """The oracle accepts any refusal, so a product that refused too much would otherwise pass."""
    counts = Counter()
    for seed in range(-8, 0):
        counts += against_the_oracle(seat(tmp_path / f"{seed}.wyrd"), seed, OPENING, lines_of_play)
    assert all(counts[kind] for kind in ("conflict", "reached a hold", "lift", "reverse", "replaced"))
    assert counts["merge"] > 5 * counts["merge refused"] and counts["brought up to date"] >= 5


def test_it_agrees_on_each_store(any_gm, against_the_oracle):
    against_the_oracle(any_gm, -1_000_001, OPENING, lines_of_play)
