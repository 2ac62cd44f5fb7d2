"""A marker goes into everything that a GM may hide. Whatever is then played and corrected, players never meet it."""

import json
import re
from contextlib import suppress
from itertools import islice

import pytest

from tests.generated import OPENING, lines_of_play
from tests.gm import screen
from tests.imports.shapes import database, die, message, rolled
from wyrdlog.interfaces.web import showing
from wyrdlog.refusal import Refusal
from wyrdlog.rules.odds import death_odds

MARKER = re.compile(r"hush[a-z]+|(?<![\d.])73\d\d(?!\d)", re.IGNORECASE)
OPENING_ENTRIES = 16
"""How many entries `play` begins with. Of these, only the last is ever corrected."""
HIDING = "--why hushreason --by hushauthor"

NPCS = """
add Ogre corpus=24 anima=10 spiritus=10 max_vitality=7390 --npc
add hushname corpus=9 anima=9 spiritus=9 --npc
add Duke physique=3 --game fate --npc
"""
HIDDEN = [
    "note hushnote --secret --for Mira",
    "roll d9999[hushlabel] --dice 7301 --secret --for Bo",
    "check Mira anima --bonus 7302 --secret",
    "save Mira corpus --from hushsave --secret",
    "hit Mira 1 --from hushsource --secret",
    "hit Ann 99 --from hushkiller --secret",
    "give Ogre hushitem",
    "give hushname rope",
    "aspect Duke hushaspect",
    "consequence Duke mild hushconsequence",
    "afflict Ogre diseased --effect husheffect --damage 1 --from hushcarrier",
    "mark Ogre scar hushscar",
    "adjust Ogre armour=7303",
    "adjust Ogre corpus=12",
    "add hushnewcomer --npc",
]
HALF_HIDDEN = [
    "hit Ogre 5 --from Mira",
    "attack Ogre Mira --damage 2d6",
    "attack Ogre Bo --damage 30",
    "kill Duke --cause hushcause",
    "give Mira apple; give Ogre apple; drop Mira,Ogre,hushname apple",
    "add Guest; retire Guest,hushname",
    "wait 1 day --through",
]
OPEN = ["give Mira apple", "hit Bo 2", "note aloud", "add Stranger"]
CORRECTIONS = ["undo {n}", "undo {n} {other}", "redo {n}", "dispute {n}", "uphold {n}", "amend {n} '{hidden}'"]


class Player:
    """Plays at random, and keeps its own list of the places that must be hidden."""

    def __init__(self, gm, random):
        self.gm, self.random, self.hidden = gm, random, []

    def attempt(self, line):
        with suppress(Refusal):
            return self.gm.entry(line)

    def hide(self, line):
        number = self.attempt(f"{line} {HIDING}")
        if number and self.random.random() < 0.2:
            self.attempt(f"undo {HIDING}")
            self.attempt(f"redo {HIDING}")
        return number

    def play_hidden(self, line):
        if self.random.random() < 0.3:
            line = f"insert {self.any_place()} '{line}' --roll-owed"
        if number := self.hide(line):
            self.hidden.append(number)

    @property
    def head(self):
        return self.gm.client.campaign.history.head

    def any_place(self):
        return self.random.randint(OPENING_ENTRIES, self.head)

    def correction(self, number):
        line = self.random.choice(CORRECTIONS).format(
            n=number, other=self.any_place(), hidden=self.random.choice(HIDDEN)
        )
        if line.startswith(("dispute", "uphold")):
            return line
        scopes = ["", "--only Mira", "--only Bo,Ann", "--only Ogre", f"--until {min(number + 3, self.head)}"]
        return f"{line} --roll-owed {self.random.choice(scopes)}"

    def correct(self):
        place = self.random.choice(self.hidden)
        if self.random.random() < 0.25:
            self.hide(f"amend {place} '{self.random.choice(OPEN)}' --roll-owed")
            self.hidden.remove(place)
        elif (number := self.hide(self.correction(place))) and self.random.random() < 0.5:
            self.hide(f"lift {number} --roll-owed")
        self.attempt(self.correction(self.any_place()))


def play(gm, random, folder):
    gm.play(f"{OPENING}{NPCS.strip()}\nsession start")
    player, chat = Player(gm, random), folder / "hushfile.db"
    d6 = rolled("1d6", 4, die(6, 4))
    chat.write_text(
        database(
            message(0, d6, flavor='Thrust <b data-visibility="gm">hushflavour</b>'),
            message(1, d6, alias="hushspeaker", flavor="hushwhisper", whisper=["gm"]),
        )
    )
    gm.play(f'import "{chat}"\nnote begins')
    lines = lines_of_play(random)
    with gm.client.all_or_nothing():  # one commit, for speed
        for hidden in random.sample(HIDDEN, len(HIDDEN)) * 2:
            player.play_hidden(hidden)
            for line in [*islice(lines, 2), *random.choice(HALF_HIDDEN).split("; ")]:
                player.attempt(line)
            if player.hidden:
                player.correct()


def replies(gm, options):
    head = gm.client.campaign.history.head
    names = ("Mira", "Bo", "Ann", "Ogre", "Duke", "hus", "Guest")
    lines = ["show", "show *", "log --all", "replay", "disputes", "stats", "stats --session 1"]
    lines += ["agenda", "search hus --all", "search Mira --all", "search Duke --all"]
    lines += ["log --all --grep hus", "log --all --field items", "log --all --field name", "log --all --kind give"]
    lines += [f"{verb} {name}" for verb in ("show", "log", "stats", "audit") for name in names]
    lines += [f"show --at {number} {how}" for number in range(10, head, 25) for how in ("", "--as-recorded")]
    for line in [*lines, *(f"log --entry {number}" for number in range(1, head + 1))]:
        try:
            reply = gm.reply(f"{line} {options}")
            yield line, screen(reply) + json.dumps(reply.data())
        except Refusal as refusal:
            yield line, f"{refusal.cause} {refusal.hint}"


def exports(gm, options, folder):
    for name, how in (("out.html", ""), ("out.md", ""), ("out.md", "--full"), ("out.csv", "")):
        gm.play(f'export "{folder / name}" --force {how} {options}')
        yield name, (folder / name).read_text(encoding="utf-8")


def pages(gm, is_gm):
    audience, campaign = showing.Audience(is_gm, is_seated=False, key=""), gm.client.campaign
    asked = [(path, {}) for path in ("/", "/graveyard", "/stats")] + [("/story", {"q": "hus"})]
    asked += [("/story", {"to": str(number)}) for number in range(campaign.history.head, 0, -15)]
    asked += [("/character/{id}", {"id": f"{place}.1"}) for place in (2, 3, 9, 10)]
    asked += [
        ("/audit/{id}/{entry}", {"id": grave["id"], "entry": str(grave["entry"])})
        for grave in gm.play("stats")["deaths"]
    ]
    for path, query in asked:
        yield f"{path} {query}", showing.page(gm.client, audience, path, query).html


def markers(outputs):
    return {(where, marker.lower()) for where, text in outputs for marker in MARKER.findall(text)}


@pytest.mark.parametrize("seed", range(3))
def test_no_marker_reaches_the_players_and_the_gm_keeps_them(gm, seeded, short_pages, tmp_path, monkeypatch, seed):
    for budget in ("EXACT", "SAMPLED"):  # rough odds tell as much as exact ones
        monkeypatch.setattr(death_odds, budget, 500)
    play(gm, seeded(seed), tmp_path)
    assert markers([*replies(gm, "--players"), *exports(gm, "--players", tmp_path), *pages(gm, False)]) == set()
    log = gm.text("log --all")
    assert "(held by" in " ".join(log.split())
    for outputs in ([("log", log)], exports(gm, "", tmp_path), pages(gm, True)):
        found = {marker for _, marker in markers(outputs)}
        assert found >= {"hushreason", "hushauthor", "hushname", "hushfile", "hushwhisper", "7390"}
        assert len({marker for marker in found if marker.startswith("hush")}) >= 14  # a random line may be refused
