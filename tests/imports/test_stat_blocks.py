"""`import` of stat blocks in text and Markdown, and of other tools' JSON. Every monster here is made up."""

import json
import textwrap
import time

import pytest

OLD = """\
Fen Lurker
Large monstrosity, unaligned
Armor Class 13 (natural armor), 15 with a shield
Hit Points 59 (7d10 + 21)
Speed 30 ft., swim 30 ft.
STR DEX CON INT WIS CHA
18 (+4) 12 (+1) 16 (+3) 4 (\N{MINUS SIGN}3) 12 (+1) 6 (\N{MINUS SIGN}2)
Saving Throws Con +5
Skills Stealth +5, Sleight of Hand +3
Damage Resistances cold, bludgeoning, piercing, and slashing from nonmagical attacks
Condition Immunities poisoned
Challenge 4 (1,100 XP)
Reed Cover. The lurker is hard to see among reeds.
Actions
Multiattack. The lurker makes two attacks with its hooks.
Hook. Melee Weapon Attack: +6 to hit, reach 5 ft., one target. Hit: 11 (2d6 + 4) slashing damage \
plus 3 (1d6) acid damage.
Silt Jet (Recharges after a Short or Long Rest). Each creature in a 15-foot cone must make a DC 13 Dexterity saving \
throw, taking 7 (2d6) cold damage on a failed save, or half as much damage on a successful one.
"""
NEW = """\
## Fen Lurker
*Large Monstrosity, Unaligned*

**AC** 15 **Initiative** +3 (13) <br>
**HP** 59 (7d10 + 21) <br>
**Speed** 30 ft.

| | | MOD | SAVE | | | MOD | SAVE |
|---|---|---|---|---|---|---|---|
| **Str** | 18 | +4 | +4 | **Dex** | 12 | +1 | +1 |
| **Con** | 16 | +3 | +5 | **Int** | 4 | -3 | -3 |
| **Wis** | 12 | +1 | +1 | **Cha** | 6 | -2 | -2 |

**Skills** Stealth +5
**Resistances** Cold; Slashing from nonmagical attacks
**Immunities** Poisoned

### Actions
***Multiattack.*** The lurker makes two Hook attacks.

***Hook.*** *Melee Attack Roll:* +6, reach 5 ft. *Hit:* 11 (2d6 + 4) Slashing damage plus 3 (1d6) Acid damage.

***Silt Jet (1/Day).*** *Dexterity Saving Throw:* DC 13, each creature in a 15-foot Cone. *Failure:* 7 (2d6) Cold \
damage. *Success:* Half damage.
"""
HOOK = "Melee Weapon Attack: +6 to hit, one target. Hit: 11 (2d6 + 4) slashing damage plus 3 (1d6) acid damage."
JET = "Each creature in the cone: 7 (2d6) cold (DC 13 Dex half)."
SCORES = {"strength": 18, "dexterity": 12, "constitution": 16, "intelligence": 4, "wisdom": 12, "charisma": 6}
MULTIATTACK = {"name": "Multiattack", "desc": "Two Hook attacks."}
OPEN5E = {
    "name": "Fen Lurker",
    "armor_class": 15,
    "armor_desc": None,
    "hit_points": 59,
    **SCORES,
    "constitution_save": 5,
    "wisdom_save": None,
    "skills": {"stealth": 5},
    "damage_resistances": "cold; nonmagic B/P/S attacks",
    "condition_immunities": "poisoned",
    "reactions": "",
    "actions": [MULTIATTACK, {"name": "Hook", "desc": HOOK}, {"name": "Silt Jet (1/Day)", "desc": JET}],
}
OPEN5E_V2 = {
    "name": "Fen Lurker",
    "armor_class": 15,
    "hit_points": 59,
    "ability_scores": SCORES,
    "saving_throws": {"constitution": 5},
    "skill_bonuses": {"stealth": 5},
    "resistances_and_immunities": {
        "damage_resistances_display": "cold; slashing from nonmagical attacks",
        "condition_immunities": [{"name": "Poisoned"}],
    },
    "actions": [
        {"name": "Hook", "desc": HOOK, "action_type": "ACTION", "order_in_statblock": 1, "usage_limits": None},
        MULTIATTACK,
        {"name": "Silt Jet", "desc": JET, "usage_limits": {"type": "PER_DAY", "param": 1}},
    ],
}
IMPROVED_INITIATIVE = {
    "Name": "Fen Lurker",
    "HP": {"Value": 59, "Notes": "(7d10+21)"},
    "AC": {"Value": 15, "Notes": ""},
    "Abilities": {name[:3].title(): score for name, score in SCORES.items()},
    "Saves": [{"Name": "Con", "Modifier": 5}],
    "Skills": [{"Name": "Stealth", "Modifier": 5}],
    "DamageResistances": ["cold", "bludgeoning", "piercing", "and slashing from nonmagical attacks"],
    "ConditionImmunities": ["poisoned"],
    "Actions": [
        {"Name": "Multiattack", "Content": "The lurker makes two melee attacks.", "Usage": ""},
        {"Name": "Hook", "Content": HOOK},
        {"Name": "Silt Jet", "Content": JET, "Usage": "1/Day"},
    ],
}


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width) for line in text.splitlines())


SHAPES = {
    "2014": OLD,
    **{f"2014 in a column of {width}": wrapped(OLD, width) for width in (30, 37, 43, 52)},
    "a title, CRLF and blank lines": f"Foes of the Fen\n{OLD}".replace("\n", "\r\n\r\n"),
    "a quoted block": "___\n" + textwrap.indent(f"## {OLD}", "> ").replace("> Armor Class", "> - **Armor Class**"),
    "2024": NEW,
    "Open5e": json.dumps({"count": 1, "next": None, "results": [OPEN5E]}),
    "Open5e v2": json.dumps({"results": [OPEN5E_V2]}),
    "Improved Initiative": json.dumps([IMPROVED_INITIATIVE]),
    "lines that end in CR": json.dumps([OPEN5E], indent=1).replace("\n", "\r"),
    "a backup of Improved Initiative": json.dumps({"ImprovedInitiative.Creatures.a1": json.dumps(IMPROVED_INITIATIVE)}),
}


@pytest.fixture
def importing(gm, tmp_path):
    gm.play("init Test --game 5e\nadd Ada hp=50")

    def importing(text, name="foes.txt"):
        (tmp_path / name).write_text(text, "utf-8", newline="")
        return f'import "{tmp_path / name}"'

    return importing


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_monster(gm, importing, shape):
    gm.play(f"{importing(SHAPES[shape])}\nsummon 'fen lurker'")
    gm.has("Fen Lurker", hp=59, ac=15, str=18, int=4)
    assert gm.play("save Fen con --dice 1")["total"] == gm.play("check Fen stealth --dice 1")["total"] == 6
    gm.play("use Fen multiattack Ada --dice 10,1,1,1,10,2,2,2\nuse Fen 'silt jet' Ada --dice 13,3,3")
    gm.has("Ada", hp=30)
    assert "silt jet" in gm.refused("use Fen 'silt jet' Ada").lower()
    gm.play("hit Fen 10 --type slashing\nhit Fen 10 --type slashing --magical\nhit Fen 10 --type cold --magical")
    gm.has("Fen Lurker", hp=39)


def test_a_damaged_block_among_others_is_skipped_and_lends_them_nothing(gm, importing):
    damaged = OLD.replace("Fen Lurker", "Bog Cat").replace("Hit Points 59 (7d10 + 21)\n", "").replace("Hook", "Paw")
    reply = gm.play(importing(OLD + damaged + NEW.replace("Fen Lurker", "Mud Eel")))
    assert (reply["kinds"], reply["notes"]) == (2, ["Bog Cat: It has no hit points."])
    gm.play("summon 'fen lurker'")
    assert "paw" in gm.refused("use Fen paw Ada").lower()


def test_it_lists_what_it_guessed_or_left(gm, importing):
    told = gm.prose(importing(NEW.replace("| 18 | +4", "| | +4") + "### Lair Actions\nMist. It rises.\n"))
    assert "guessed: 1 (Fen Lurker, str)" in told and "lair actions" in told


def test_the_latest_import_of_a_name_wins_even_over_the_book(gm, importing):
    troll = OLD.replace("Fen Lurker", "Troll")
    gm.play(f"{importing(troll)}\n{importing(troll.replace('Points 59', 'Points 7'))}\nsummon troll")
    gm.has("Troll", hp=7)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OLD.replace("12 (+1) 6 (\N{MINUS SIGN}2)", ""), "no Wisdom score"),
        (OLD.replace("Points 59", "Points 0"), "hit points must be"),
        (OLD.partition("\n")[2], "no name"),
        (json.dumps([IMPROVED_INITIATIVE | {"Player": "player"}]), "player's character"),
        (json.dumps([OPEN5E | {"actions": 7}]), "actions"),
    ],
    ids=["scores", "hit points", "name", "player", "type"],
)
def test_a_block_that_cannot_be_used_is_refused_with_its_cause(gm, importing, text, cause):
    assert cause in gm.refused(importing(text))


def test_a_log_that_quotes_a_stat_block_is_still_a_log(gm, importing):
    log = f"[8/15/2026, 6:55:09 PM] Sam\n{OLD}{'-' * 27}\n[8/15/2026, 6:56:09 PM] Ada\n17\n1d20 + 6 = 11 + 6 = 17\n"
    assert gm.play(importing(log))["rolls"] == 1
    assert gm.play(importing(f'Name,Total,Note\nAda,9,"{OLD}"\n', "rolls.csv"))["rolls"] == 1


@pytest.mark.parametrize("filler", ["(", "a ", "1d6 ", "<b", "poisoned, ", "makes two ", "DC 9 Con save or ", "\n"])
def test_long_text_takes_little_time(gm, importing, filler):
    start = time.process_time()
    gm.play(importing(OLD.replace("Cover.", "Cover. " + filler * 20_000) + f"Ramble. {HOOK[:-1]} " + filler * 20_000))
    assert time.process_time() - start < 10
