"""Nothing is paid for time in which nothing happens, or for a game that no one plays."""

import json
import subprocess
import sys

import pytest

from tests.gm import ROOT, clean_environment

PLAY_AND_LIST_MODULES = """
import json, sys
from wyrdlog.app import dispatch
from wyrdlog.app.client import Client
table = Client(sys.argv[1], author="Sam")
for line in sys.argv[2:]:
    list(dispatch.run(table, line.split()).lines())
print(json.dumps(list(sys.modules)))
"""


class TestAPartyOfSix:
    @pytest.fixture(autouse=True)
    def party(self, gm):
        gm.play("""
            init Test
            add Mira corpus=14 anima=10 spiritus=10 --count 3
            add Kael wounds=1 --game aetherfall
            add Cy --game fate
            add Ann hp=1/9 --game freeform
        """)

    def test_a_year_in_which_nothing_falls_due_is_one_event(self, gm):
        assert len(gm.play("wait 52 weeks")["events"]) == 1

    @pytest.mark.parametrize("verb", ["wait", "rest"])
    def test_a_year_makes_no_more_events_than_the_month_in_which_all_falls_due(self, gm, verb):
        gm.play("afflict Mira1 maimed --for 9days\nafflict Mira2 wounded --for 3weeks")
        month = gm.play(f"{verb} 4 weeks")["events"]
        gm.play("undo")
        assert len(gm.play(f"{verb} 52 weeks")["events"]) == len(month) < 100
        gm.has("Mira2", conditions=[])


@pytest.mark.parametrize(
    ("game", "stats", "hit"),
    [("forest", "", "0"), ("aetherfall", "", "1"), ("fate", "", "1 --box 1"), ("freeform", "hp=5", "1")],
)
def test_an_unused_game_is_never_imported(tmp_path, game, stats, hit):
    lines = [f"init Test --game {game}", f"add Ann {stats}", "session start", f"hit Ann {hit}", "give Ann rope"]
    lines += ["consequence Ann mild Cold", "rest full", "scene", "undo 4", "show", "show Ann", "log", "verify"]
    done = subprocess.run(
        [sys.executable, "-c", PLAY_AND_LIST_MODULES, tmp_path / "campaign.wyrd", *lines],
        cwd=ROOT,
        env=clean_environment(),
        stdout=subprocess.PIPE,
        check=True,
    )
    words = {word for module in json.loads(done.stdout) for word in module.split(".")}
    assert words & {"forest", "escape", "aetherfall", "fate", "freeform"} == {game}
