"""`--players`: no secret entry and nothing of an NPC's sheet, in any view."""

import json

import pytest

from tests.gm import screen

VIEWS = (
    *("show", "show *", "show --at 9", "show --at 9 --as-recorded", "log --all", "log Mira --all", "replay"),
    *("log --field vitality", "log --grep HUSH", "disputes", "stats", "stats Mira", "stats --session 1", "audit Mira"),
)
SECRETS = ("HUSH", "8888", "7777", "7772", "6666", "5555", "Might", "Ambusher")


@pytest.fixture
def gm(gm, short_pages):
    gm.play(
        """
        init Test
        add Mira corpus=14 anima=10 spiritus=10
        add Ogre corpus=24 anima=10 spiritus=10 max_vitality=7777 --npc
        session start
        hit Mira 1 --from Ogre
        roll d9999 --dice 8888 --for Mira --secret
        note "HUSH at first" --for Mira
        amend 7 --secret --why HUSH
        amend 7 "note 'HUSH still'"
        dispute 6 --why HUSH
        dispute 7 --why HUSH
        uphold 7 --why HUSH
        note HUSH --secret
        undo --why HUSH
        note aloud
        undo 6 15 --why HUSH
        redo 6
        hit Ogre 5 --from Mira
        adjust Ogre max_vitality=6666
        amend 19 "adjust Ogre armour=5555"
        undo 19
        add Ambusher --npc
        undo 22
        attack Ogre Mira --damage 30 --dice 19,2
        """
    )
    return gm


def everything(gm, options, tmp_path):
    lines = [*VIEWS, *(f"log --entry {entry['entry']}" for entry in gm.play(f"log --all {options}")["entries"])]
    replies = [gm.reply(f"{line} {options}") for line in lines]
    files = [tmp_path / name for name in ("out.html", "out.md", "out.csv")]
    for file in files:
        gm.play(f"export {file} --force {options}")
    texts = [screen(reply) + json.dumps(reply.data()) for reply in replies] + [file.read_text() for file in files]
    return dict(zip([*lines, *files], texts, strict=True))


def test_the_gm_sees_every_secret_and_the_players_none(gm, tmp_path):
    whole = "".join(everything(gm, "", tmp_path).values())
    assert [secret for secret in SECRETS if secret not in whole] == []
    seen = everything(gm, "--players", tmp_path)
    assert [(view, secret) for view, text in seen.items() for secret in SECRETS if secret in text] == []


def test_players_still_see_what_happened_in_front_of_them(gm):
    text = gm.prose("log --all --players")
    assert "Ogre is hit by Mira." in text
    assert "Mira is hit by Ogre: 7. Vitality 14 -> 7." in text


def test_a_secret_counts_in_no_total(gm):
    assert [gm.play(f"stats Mira {view}")["rolls"] for view in ("", "--players") * 2] == [2, 1, 2, 1]
    assert gm.play("stats Mira --players")["characters"][0]["dealt"] == 0


@pytest.mark.parametrize("line", ["show Ogre", "log Ogre", "stats Ogre", "audit Ogre", "log --entry 6", "log Ambusher"])
def test_asking_for_one_by_name_is_refused(gm, line):
    gm.refused(f"{line} --players")


def test_someone_made_an_npc_afterwards_is_hidden_in_the_past_too(gm):
    number = gm.entry("add Troll corpus=9 anima=9 spiritus=9 max_vitality=4444")
    gm.play(f"hit Troll 5\namend {number + 1} 'hit Troll 8'\namend {number} --npc")
    gm.refused(f"show Troll --at {number} --as-recorded --players")
    assert "4444" not in gm.text(f"log --entry {number + 1} --players")


def test_a_death_in_a_secret_place_is_not_audited_for_players(gm):
    number = gm.entry("add Ann hp=5 --game freeform") + 1
    gm.play(f"note x --secret\namend {number} 'kill Ann --cause HUSH'")
    assert "HUSH" not in gm.refused("audit Ann --players")


def test_an_npcs_affairs_do_not_show_through_their_dice_or_rulings(gm):
    seen = gm.play("log --all --players")
    number = gm.entry("heal Ogre 1d6")
    gm.play(f"dispute {number} --why HUSH\namend {number} 'heal Ogre 2' --why HUSH\nundo --why HUSH")
    assert gm.play("log --all --players") == seen
