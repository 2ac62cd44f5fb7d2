import json

import pytest

from wyrdlog.games.fifth.sheet import CONDITIONS

ATTACK, ATTACKED = "attack Ada Orc", "attack Orc Ada"
HELPLESS = ("paralyzed", "petrified", "stunned", "unconscious")


def edge_of(gm, line):
    tested = next(event for event in gm.play(line)["events"] if "faces" in event)
    if len(tested["faces"]) < 2:
        return "even" if tested["faces"] else "fails"
    return "advantage" if tested["advantages"] else "disadvantage"


@pytest.mark.parametrize(
    ("line", "changed"),
    [
        ("check Ada str", {"disadvantage": ("frightened", "poisoned")}),
        ("check Ada wis --sight", {"disadvantage": ("frightened", "poisoned"), "fails": ("blinded", "unconscious")}),
        ("check Ada wis --hearing", {"disadvantage": ("frightened", "poisoned"), "fails": ("deafened", "unconscious")}),
        ("save Ada str", {"fails": HELPLESS}),
        ("save Ada dex", {"fails": HELPLESS, "disadvantage": ("restrained",)}),
        ("save Ada con", {}),
        (ATTACKED, {"advantage": ("blinded", "prone", "restrained", *HELPLESS), "disadvantage": ("invisible",)}),
        (
            f"{ATTACKED} --ranged",
            {"advantage": ("blinded", "restrained", *HELPLESS[:3]), "disadvantage": ("invisible", "prone")},
        ),
    ],
)
def test_what_each_condition_does_to_a_roll(gm, line, changed):
    found = {}
    for condition in CONDITIONS:
        gm.play(f"afflict Ada {condition}")
        found[condition] = edge_of(gm, line)
        gm.play("undo\nundo")
    assert found == dict.fromkeys(CONDITIONS, "even") | {name: edge for edge in changed for name in changed[edge]}


@pytest.mark.parametrize(
    ("condition", "edge"),
    [
        *((name, "disadvantage") for name in ("blinded", "frightened", "grappled", "poisoned", "prone", "restrained")),
        *(("invisible", "advantage"), ("grappled --from Orc", "even"), ("charmed", "even"), ("hexed", "even")),
    ],
)
def test_their_own_attacks(gm, condition, edge):
    gm.play(f"afflict Ada {condition}")
    assert edge_of(gm, ATTACK) == edge


@pytest.mark.parametrize("condition", [*HELPLESS, "paralysed", "incapacitated", "charmed --from Orc"])
def test_who_cannot_attack(gm, condition):
    gm.play(f"afflict Ada {condition}")
    assert "cannot attack" in gm.refused(ATTACK)


@pytest.mark.parametrize(
    ("line", "total", "success"),
    [
        ("check Ada dex --advantage --dice 3,8", 10, True),
        ("check Ada dex --disadvantage --dice 3,8", 5, False),
        ("afflict Ada poisoned\ncheck Ada dex --advantage --disadvantage --dice 3", 5, False),
        ("check Ada strength --vs 21 --dice 20", 20, False),
        ("adjust Ada con_save=9\nsave Ada con --dice 1", 10, True),
        ("attack Ada Orc --bonus 30 --dice 1", 31, False),
        ("attack Ada Orc --bonus -10 --dice 20", 10, True),
        ("gain Ada exhaustion 2\nattack Ada Orc --bonus 5 --dice 12", 13, True),
    ],
)
def test_totals(gm, line, total, success):
    reply = gm.play(line)
    assert (reply["total"], reply["success"]) == (total, success)


@pytest.mark.parametrize(
    ("condition", "options", "hp"),
    [
        ("paralyzed", "--dice 2,15,3,4", 12),
        ("unconscious", "--dice 2,15,3,4", 12),
        ("paralyzed", "--ranged --dice 2,15,3", 16),
        ("stunned", "--dice 2,15,3", 16),
        ("hexed", "--dice 20,3,4", 12),
    ],
)
def test_critical_hits(gm, condition, options, hp):
    gm.play(f"afflict Ada {condition}\n{ATTACKED} --damage 1d6+1 {options}")
    gm.has("Ada", hp=hp)


def test_each_attacker_keeps_their_own_dice(gm):
    attack = gm.entry("add Rat hp=3 --minion --count 2\nattack Rat* Ada --damage 1d6 --dice 12,6,19,1")
    gm.play(f"amend {attack} --bonus -1")
    gm.has("Ada", hp=19)


def test_the_unconscious_wake_prone(gm):
    gm.play("afflict Ada unconscious --for 1 minute")
    assert "cannot get up" in gm.refused("cure Ada prone")
    gm.play("wait 1 minute")
    gm.has("Ada", conditions=["prone"])


def test_stone_cannot_be_poisoned(gm):
    gm.play("afflict Ada petrified\nafflict Ada poisoned")
    gm.has("Ada", conditions=["petrified"])


@pytest.mark.parametrize(
    ("condition", "reminder"),
    [
        ("charmed", "social checks"),
        ("exhaustion", "5 feet off"),
        ("frightened", "no nearer"),
        ("grappled", "haul them"),
        ("incapacitated", "speech"),
        ("invisible", "must see its target"),
        ("petrified", "ten times as heavy"),
        ("prone", "Crawls"),
        ("restrained", "Speed 0"),
        ("unconscious", "lets go"),
    ],
)
def test_what_is_left_to_the_table_is_on_the_sheet(gm, condition, reminder):
    gm.play(f"afflict Ada {condition}")
    assert reminder in gm.prose("show Ada")


def test_exhaustion_in_2014(gm):
    gm.play("rule edition=2014\nafflict Ada exhaustion")
    lines = ("check Ada str", "save Ada con", ATTACK)
    assert [edge_of(gm, line) for line in lines] == ["disadvantage", "even", "even"]
    gm.play("gain Ada exhaustion 2")
    assert [edge_of(gm, line) for line in lines] == ["disadvantage"] * 3
    assert gm.play("check Ada str --dice 9,9")["total"] == 9
    gm.play("afflict Ada exhaustion")
    gm.has("Ada", hp=10, max_hp=10)
    gm.play("cure Ada exhaustion")
    gm.has("Ada", hp=10, max_hp=20, exhaustion=3)
    gm.play("gain Ada exhaustion 3")
    gm.has("Ada", status="dead")


@pytest.mark.parametrize(
    ("condition", "surprised", "total"),
    [
        ("hexed", False, 12),
        ("hexed", True, 6),
        ("stunned", False, 6),
        ("invisible", True, 12),
        ("exhaustion", False, 10),
    ],
)
def test_initiative(gm, condition, surprised, total):
    gm.play(f"afflict Ada {condition}")
    faces = "10,4" if total == 6 else "10"
    began = gm.play(f"fight start Orc=0,Ada {'--surprised Ada' * surprised} --dice {faces}")["events"]
    assert next(event for event in began if event["type"] == "fight-began")["initiative"] == [total, 0]


@pytest.mark.parametrize("face", [2, 20])
def test_players_never_learn_an_npcs_numbers(gm, face):
    gm.play("adjust Orc ac=7373 hp=7390/7390\nafflict Orc blinded\nresist Orc fire")
    attack = gm.entry(f"attack Ada Orc --damage 8 --type fire --dice 2,{face}")
    for line in ("log --all", f"log --entry {attack}", "replay", "stats"):
        seen = gm.prose(f"{line} --players") + json.dumps(gm.play(f"{line} --players"))
        assert not [secret for secret in ("7373", "7390", "blinded", "resist") if secret in seen]
    assert f"Ada attacks Orc: d20 {face}" in gm.prose("log --players")
    assert "AC 7373" in gm.prose("log")
