"""The numbers of a sheet that a stat block's figures give."""

import re
from collections.abc import Callable, Iterator

from wyrdlog.gamekit import LARGEST_NUMBER, plain
from wyrdlog.games.fifth.events import ABILITY_NAMES
from wyrdlog.games.fifth.numbers import HIGHEST
from wyrdlog.games.fifth.sheet import ABILITIES, SKILLS
from wyrdlog.games.fifth.stat_blocks.block import StatBlock, unusable
from wyrdlog.games.fifth.stat_blocks.markup import unmarked

Note = Callable[[str, str], None]
"""Reports what kind of thing was not used, and which one of this monster's it was."""

_NOT_WORN = re.compile(r"(?:natural|mage) armou?r|shield (?:of faith|spell)")
_WORN = re.compile(r"armou?r|shield|mail|plate|leather|chain|splint|barding")


def numbers_of(block: StatBlock, note: Note) -> Iterator[tuple[str, int]]:
    yield "max_hp", _within("hit points", block.hit_points, 1, LARGEST_NUMBER)
    yield "ac", _within("armour class", _armour_class(block.armour, note), 0)
    for ability, name in ABILITY_NAMES.items():
        if ability not in block.scores:
            raise unusable(f"It has no {name} score")
        yield ability, _within(name, block.scores[ability], 1)
    if dice := re.search(r"\b([1-9][0-9]?) ?d([1-9][0-9]?)\b", block.hit_dice):
        yield from (("level", int(dice[1])), ("hit_die", int(dice[2])))
    if block.initiative is not None:
        yield "initiative", _within("initiative", block.initiative)
    for name, bonus in block.saves.items():
        if (short := plain(name)[:3]) in ABILITIES:
            yield f"{short}_save", _within(f"{name} save", bonus)
        else:
            note("saves that are not understood", name)
    for name, bonus in block.skills.items():
        if (skill := re.sub("[ _]", "-", plain(name))) in SKILLS:
            yield skill.replace("-", "_"), _within(name, bonus)
        else:
            note("skills that are not understood", name)


def _within(what: str, value: int, least: int = -HIGHEST, most: int = HIGHEST) -> int:
    if not least <= value <= most:
        raise unusable(f"Its {what} must be from {least} to {most:,}")
    return value


def _armour_class(text: str, note: Note) -> int:
    """Of several, the first that has worn armour or a shield, or else the first."""
    text = _NOT_WORN.sub("", plain(unmarked(text[:500])))
    if not text[:1].isdigit():
        raise unusable("It has no armour class")
    classes = re.findall(r"(^\d+|(?<![\d+-])[1-3]\d\b)((?:\D|(?<=[+-])\d)*)", text)
    taken = next((value for value, about in classes if _WORN.search(about)), classes[0][0])
    if len(classes) > 1:
        note("other armour classes than the one taken", f"AC {taken}")
    return int(taken)
