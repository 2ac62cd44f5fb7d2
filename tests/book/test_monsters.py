"""The shipped monsters, and the program that makes their file."""

import tomllib

import pytest

from tests.book import make_monsters
from wyrdlog.games.fifth import book

SOURCE = """### Gloam
AC 12
HP 40 (9d8)
STR 10 DEX 10 CON 10 INT 10 WIS 16 CHA 10
#### Actions
**Gloam's Kiss (Recharge 6).** Wisdom Saving Throw: DC 12. Failure: The target's Speed is halved for 1 hour.
"""
NAMES = sorted(book.monster_names())


def test_the_book_has_every_monster_of_the_reference_document():
    assert len(NAMES) == 330


@pytest.mark.parametrize("part", range(6))
def test_every_action_of_every_monster_can_be_used(gm, part):
    gm.play("init Test --game 5e\nadd Ada hp=5000 ac=1")
    tried = set()
    for foe in (book.foe(name, "5e") for name in NAMES[part::6]):
        gm.play(f'summon "{foe.name}"')
        for action in foe.actions:
            if action.kind != "trait" and not action.is_in_the_book and action not in tried:
                tried.add(action)
                target = "Ada" if any(line[0] != "self" for line in action.lines) else ""
                assert gm.entry(f'use "{foe.name}" "{action.name}" {target}')
                gm.play("undo")
        gm.play(f'retire "{foe.name}"')


def test_the_shipped_file_has_every_mend():
    for name, mends in tomllib.loads(make_monsters.MENDS.read_text("utf-8")).items():
        foe = book.foe(name, "5e")
        shipped = {"numbers": foe.numbers} | {action.name: make_monsters.row_of(action) for action in foe.actions}
        for part, mend in mends.items():
            assert {key: shipped[part].get(key, False) for key in mend} == mend


def test_the_program_writes_what_was_read_with_its_mends():
    mends = {"Gloam": {"numbers": {"ac": 14}, "Gloam's Kiss": {"leaves": "mended"}}}
    made = tomllib.loads(make_monsters.monsters_file([SOURCE], mends))["Gloam"]
    assert (made["numbers"]["ac"], made["allowances"]) == (14, [["gloam's kiss", 1, "6"]])
    assert made["actions"][0]["lines"] == ["save wis --vs 12", 'then effect "Gloam\'s Kiss" --for 1 hour']
    assert made["actions"][0]["leaves"] == "mended"
    with pytest.raises(SystemExit, match="Gloom"):
        make_monsters.monsters_file([SOURCE], {"Gloom": {}})
