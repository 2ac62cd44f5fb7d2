"""Everything in fifth edition's book can be used, and no other game reads it."""

import subprocess
import sys

import pytest

from tests.gm import clean_environment
from wyrdlog.games.fifth import book
from wyrdlog.games.fifth.sheet import ABILITIES
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Choice, NotApplicable

PARTS = 8
FAILING = " ".join(f"{ability}_save=-100" for ability in ABILITIES)
TARGETS = {
    "Tam": "",
    "Ill": "\n".join(f"afflict Ill {what}" for what in ("blinded", "deafened", "paralyzed", "poisoned", "charmed")),
    "Stone": "afflict Stone petrified\nafflict Stone exhaustion",
    "Dying": "adjust Dying status=dying",
    "Corpse": "kill Corpse --cause age",
}


@pytest.fixture
def gm(gm):
    for name, script in TARGETS.items():
        gm.play(f"add {name} hp=90000/100000 ac=1 {FAILING}\n{script}")
    return gm


def use(gm, user, name, options=""):
    """Use an action on the first target that it has something to do to, and give its events."""
    *others, last = TARGETS
    for target in others:
        try:
            return gm.play(f'use "{user}" "{name}" {target} {options}')["events"]
        except Choice as choice:
            return use(gm, user, name, f"{options} {' '.join(choice.answers[0])}")
        except NotApplicable:
            continue
        except Refusal as refusal:
            if "only for its user" not in refusal.cause:
                raise
            return gm.play(f'use "{user}" "{name}" {options}')["events"]
    return gm.play(f'use "{user}" "{name}" {last} {options}')["events"]


def test_it_is_whole():
    assert (len(book.spell_names()), len(book.monster_names())) == (339, 330)


@pytest.mark.parametrize("part", range(PARTS))
def test_every_spell_and_feature_with_each_choice_at_its_lowest_level_and_its_highest(gm, part):
    gm.play("\n".join(f"pool Wren slot{level} 1" for level in range(1, 10)))
    for name in [*book.spell_names(), *book.feature_names()][part::PARTS]:
        entry = book.entry(name)
        for choice in entry.choices or [""]:
            for level in sorted({entry.level, 9}) if entry.level else [0]:
                lines = [line for line in entry.lines if line.startswith(f"{choice}: ") or not choice]
                options = [f"--choose {choice}" * bool(choice), f"--level {level}" * bool(level)]
                options += ["--amount 3" * any("amount" in line for line in lines)]
                used, *events = use(gm, "Wren", name, " ".join(options))
                sheet, keeps_it_up = gm.sheet("Wren"), entry.concentration and level < entry.no_concentration_from
                assert used["name"] == name
                assert sheet["concentration"] == (name if keeps_it_up else ""), name
                assert [slot for slot, left in sheet["counts"].items() if not left] == [f"slot{level}"] * bool(level)
                assert used["leaves"] or events[bool(level) :], name
                gm.reply("undo")


@pytest.mark.parametrize("part", range(PARTS))
def test_every_action_of_every_monster(gm, part):
    for name in [*book.monster_names()][part::PARTS]:
        foe = book.foe(name, "5e")
        gm.play(f'summon "{name}"')
        gm.has(name, hp=foe.numbers["max_hp"], actions=[action.name for action in foe.actions])
        for action in foe.actions:
            used, *events = use(gm, name, action.name)
            assert used["name"] == action.name
            assert events or not action.lines, (name, action.name)
            gm.reply("undo")
        gm.reply(f'retire "{name}"')


WATCHED = """
import sys
from wyrdlog.app import dispatch
from wyrdlog.app.client import Client
from wyrdlog.refusal import Refusal
sys.addaudithook(lambda event, args: event == "open" and str(args[0]).endswith(".toml") and print(args[0]))
client = Client("a.wyrd")
for line in sys.argv[1:]:
    try:
        list(dispatch.run(client, line.split()).lines())
    except Refusal:
        pass
"""


@pytest.mark.parametrize(
    ("game", "lines", "read"),
    [
        ("freeform", ["use Ann fireball Ann", "learn Ann fireball", "summon troll", "bestiary"], set()),
        ("5e", ["hit Ann 1", "show Ann"], set()),
        ("5e", ["summon troll"], {"monsters"}),
        ("5e", ["use Ann bless"], {"spells", "features"}),
    ],
)
def test_only_a_line_that_needs_the_book_reads_it(tmp_path, game, lines, read):
    command = [sys.executable, "-c", WATCHED, f"init Test --game {game}", "add Ann hp=9", *lines]
    opened = subprocess.check_output(command, cwd=tmp_path, env=clean_environment(), text=True)
    assert {name for name in ("spells", "features", "monsters") if f"{name}.toml" in opened} == read


def test_the_start_of_a_foes_own_action_comes_before_a_spell(gm):
    gm.play("summon gladiator\nlearn Wren 'Shield Bash' 'hit 1'")
    assert gm.play("use Gladiator shield Ada")["events"][0]["name"] == "Shield Bash"
    assert gm.play("use Wren shield")["events"][0]["name"] == "Shield"


def test_a_spell_on_other_terms_than_the_books_is_left_to_the_table(gm):
    gm.play("summon couatl")
    assert "on its own terms" in gm.prose("use Couatl shapechange")
    gm.has("Couatl", concentration="", effects=[])
