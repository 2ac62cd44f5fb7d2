"""`--players`: no secret entry and nothing of an NPC's sheet, in any view."""

import json

import pytest

from tests.gm import GM, screen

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


def test_a_death_in_a_secret_place_is_audited_without_its_cause(gm):
    number = gm.entry("add Ann hp=5 --game freeform") + 1
    gm.play(f"note x --secret\namend {number} 'kill Ann --cause HUSH'")
    told = told_to_players(gm, "audit Ann --full")
    assert f"Ann died in entry {number}: only the GM knows how." in told
    assert "HUSH" not in told


def test_an_npcs_affairs_do_not_show_through_their_dice_or_rulings(gm):
    seen = gm.play("log --all --players")
    number = gm.entry("heal Ogre 1d6")
    gm.play(f"dispute {number} --why HUSH\namend {number} 'heal Ogre 2' --why HUSH\nundo --why HUSH")
    assert gm.play("log --all --players") == seen


@pytest.fixture
def fight(seat, tmp_path):
    """The Troll's bite is entry 4."""
    gm = seat(tmp_path / "fight.wyrd")
    gm.play(
        """
        init Test
        add Bo corpus=10 anima=10 spiritus=10
        add Troll corpus=20 anima=6 spiritus=6 --npc
        attack Troll Bo --damage 1d4 --dice 15,1
        """
    )
    return gm


def told_to_players(gm, line="log --all"):
    return gm.prose(f"{line} --players") + json.dumps(gm.play(f"{line} --players"))


@pytest.mark.parametrize(
    "script",
    [
        "insert 4 'adjust Troll corpus=12' --why HUSH --by HUSH",
        "amend 3 'add Troll corpus=18 anima=6 spiritus=6 --npc'\nundo --why HUSH\nredo --why HUSH",
        "give Troll crown --why HUSH --by HUSH\namend 5 'give Bo apple' --why HUSH",
        "give Troll HUSH\namend 5 'give Bo apple'",
        "give Troll crown --why HUSH\ndispute 5 --why HUSH\namend 3 'add Troll corpus=20 anima=6 spiritus=6'",
        "give Troll crown\nundo 4 5 --why HUSH",
        "add HUSH --npc --why HUSH\namend 5 'add Cy'",
        "add HUSH --npc\nretire Bo,HUSH",
        "add HUSH --npc\nafflict Bo prone\ncure Bo,HUSH prone",
        "add HUSH --npc\nundo 5\nadd Cy --why 'a friend'\namend 7 'add Cy --npc' --why HUSH\nundo --why HUSH",
        "afflict Troll diseased --effect HUSH --damage 2\nwait 2 days --through",
    ],
)
def test_what_was_hidden_is_not_repeated_beside_an_open_entry(fight, script):
    fight.play(script)
    assert "HUSH" in fight.text("log --all") + json.dumps(fight.play("log --all"))
    assert "HUSH" not in told_to_players(fight)
    assert fight.play("log --grep hush --players")["entries"] == []


def test_an_npcs_condition_does_not_show_through_its_harm(fight):
    fight.play("afflict Troll bleeding\nwait 1 tick --through")
    assert "Troll loses" in fight.prose("log")
    assert "leeding" not in told_to_players(fight)


def test_an_open_correction_keeps_its_reason_and_lists_no_hidden_entry(fight):
    fight.play(
        "hit Bo 1\nhit Bo 1 --secret\nhit Bo 1\nkill Bo --cause cold\ninsert 5 'kill Bo --cause heat' --why late"
    )
    assert "Lapsed: 5, 6, 7 and 8." in fight.prose("log")
    assert "Lapsed: 5, 7 and 8. Why: late" in fight.prose("log --players")


def test_a_hidden_correction_has_no_number(fight):
    fight.play("insert 4 'adjust Troll corpus=12'")
    [bite] = fight.play("log --entry 4 --players")["entries"]
    assert bite["text"].endswith("Revised after a correction.")
    assert [version["entry"] for version in bite["versions"]] == [4, None]


def test_a_ruling_on_what_has_come_into_the_open_is_open(fight):
    fight.play("give Troll crown\namend 5 'give Bo apple'\ndispute 5 --why 'it was a pear'")
    assert "it was a pear" in fight.prose("disputes --players")


def test_an_audit_names_no_hidden_entry(seat, tmp_path):
    gm = seat(tmp_path / "audit.wyrd")
    gm.play("init Test --game freeform\nadd Ann hp=9\nhit Ann 1d6 --secret --dice 5\nkill Ann --cause cold")
    assert "into entry 3" in gm.prose("audit Ann")
    assert "entry 3" not in told_to_players(gm, "audit Ann")


def test_players_find_the_words_that_only_they_are_told(fight, short_pages):
    fight.play("add Kael --game aetherfall --npc\ndrain Kael 1\nnote a\nnote b\nnote c")
    assert [entry["entry"] for entry in fight.play("log --grep 'Kael is hit' --players")["entries"]] == [6]


def test_a_command_does_not_give_away_the_might_that_its_telling_hides(fight):
    fight.play("adjust Troll max_corpus=24 corpus=24\nsave Bo corpus --might 6 --dice 10\nhit Bo 1 --from Troll")
    assert [entry["command"] for entry in fight.play("log -n 2 --players")["entries"]] == ["save", "hit"]


def test_an_npcs_add_is_not_quoted_when_a_hold_keeps_them_out(tmp_path):
    gm = GM(str(tmp_path / "held.wyrd"))
    gm.play("init X --game freeform\nadd Ann hp=5\nadd Thug hp=7 --npc --game cairn\nundo 3\nredo 3 --only Ann")
    told = json.dumps(gm.play("log --all --players"))
    gm.client.close()
    assert "Thug" not in told and "add Ann" in told
