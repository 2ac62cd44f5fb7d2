"""Time stops before it kills."""

import pytest


@pytest.mark.parametrize("verb", ["wait", "rest"])
def test_time_stops_when_a_player_character_becomes_impaired(gm, verb):
    gm.play("afflict Bo bleeding\n afflict Mira poisoned --for 3 hours")
    assert "with 6 hours still to go: Bo is Impaired" in gm.prose(f"{verb} 8 hours --dice 16")
    gm.has("Bo", vitality=0, corpus=10)
    assert "Poisoned, for 1 hour" in gm.prose("show Mira")


def test_a_rest_cut_short_gives_what_fits(gm):
    gm.play("adjust Mira vitality=1 corpus=9\n afflict Bo bleeding\n rest full --dice 16")
    gm.has("Mira", vitality=13, corpus=9)


def test_time_stops_when_the_ceiling_takes_hold(gm):
    gm.play("fatigue Bo 2\n deprive Bo water")
    assert "with 6 days still to go: Bo is held" in gm.prose("wait 1 week --dice 2,13")
    gm.has("Bo", fatigue=3, corpus=10, immobilised=True)


@pytest.mark.parametrize(
    "lines",
    [
        "afflict Cy bleeding\n wait 1 day --through",
        "adjust Cy vitality=0\n afflict Cy bleeding\n wait 1 day",
        "retire Cy\n add Cy corpus=10 --npc\n afflict Cy bleeding\n wait 1 day",
    ],
    ids=["through", "already impaired", "an NPC"],
)
def test_time_runs_on_where_there_is_nothing_to_announce(gm, lines):
    gm.play(f"add Cy corpus=10\n {lines}")
    gm.has("Cy", status="dead")


def test_what_falls_due_together_goes_in_the_order_added(gm):
    gm.play("deprive Bo food\n deprive Mira food\n wait 1 day --dice 20,2")
    gm.has("Mira", fatigue=0)
    gm.has("Bo", fatigue=1)


def test_timers_due_at_a_death_still_run_for_one_revived(gm):
    gm.play("""
        adjust Bo vitality=0 corpus=1
        afflict Bo bleeding
        afflict Bo restrained --save corpus
        afflict Bo poisoned --for 1 tick
        wait 1 tick
        adjust Bo status=alive vitality=5 corpus=10
        wait 1 tick --dice 20
    """)
    gm.has("Bo", vitality=4, conditions=["bleeding"])


def test_a_year_of_rest_takes_few_events(gm):
    gm.play("adjust party corpus=8")
    assert len(gm.play("rest 52 weeks")["events"]) < 30
    gm.has("Mira", corpus=14)
