"""Stat blocks in text or Markdown, in the layout of 2014 or of 2024."""

import re
from collections.abc import Sequence
from itertools import pairwise

from wyrdlog.gamekit import ActionKind, plain
from wyrdlog.games.fifth.stat_blocks import text_fields, titles
from wyrdlog.games.fifth.stat_blocks.block import OTHER_PARTS, Passage, StatBlock
from wyrdlog.games.fifth.stat_blocks.markup import Line, lines_of

SECTIONS: dict[str, ActionKind] = {
    **dict.fromkeys(("traits", "special traits", "special abilities", "features"), "trait"),
    **dict.fromkeys(("actions", "action", "attacks"), "action"),
    **dict.fromkeys(("bonus actions", "bonus action"), "bonus"),
    **dict.fromkeys(("reactions", "reaction"), "reaction"),
    **dict.fromkeys(("legendary actions", "legendary action"), "legendary"),
}
OTHER_SECTIONS = ("lair actions", "mythic actions", "villain actions", "regional effects", "description")
LINES_TO_THE_SCORES = 12
"""How far below an armour class the speed or the scores may be."""

_SIZE = re.compile(r"(?:tiny|small|medium|large|huge|gargantuan)\b", re.IGNORECASE)
_FIRST_FIELD = re.compile(r"(?:armou?r class|ac|hit points|hp)(?::? ?\d+(?![\d;)]|, h)|:?$)", re.IGNORECASE)
_LATER_FIELD = re.compile(r"(?:.{0,80} )?(?:speed:?(?: \d|$)|str\b)", re.IGNORECASE)
_SPELL_LIST = re.compile(r"at will|/day|\bslots?\)", re.IGNORECASE)


def is_in(text: str) -> bool:
    """Whether text has a line that gives an armour class, and hit points too."""
    has_armour = re.search(r"(?im)^(?:[^\w\n]|_){0,12}(?:armou?r\sclass|ac)[\W_]{1,12}\d", text)
    return bool(has_armour and re.search(r"(?i)(?<![a-z])(?:hit\spoints|hp)(?![a-z])", text))


def split(text: str) -> list[list[Line]]:
    """The lines of each stat block, from its name on."""
    lines = list(lines_of(text))
    starts: list[int] = []
    last_field = -LINES_TO_THE_SCORES
    for at, line in enumerate(lines):
        below = lines[at : at + LINES_TO_THE_SCORES]
        if _FIRST_FIELD.match(line.text) and any(_LATER_FIELD.match(later.text) for later in below):
            if at - last_field > 4 or any(_LATER_FIELD.match(each.text) for each in lines[last_field:at]):
                starts.append(_name_above(lines, at))
            last_field = at
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)]) if start < end]


def _name_above(lines: Sequence[Line], first_field: int) -> int:
    """Where the name is: above the line of size and type, which may be broken in two or missing."""
    for at in range(first_field - 1, max(0, first_field - 4), -1):
        if lines[at].is_a_heading and not _is_a_type(lines[at]):
            return at
        if _is_a_type(lines[at]):
            return at - 1
    return max(0, first_field - 1)


def _is_a_type(line: Line) -> bool:
    types = (
        "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead"
    )
    return bool(_SIZE.match(line.text) and re.search(f"(?i),|{types}", line.text))


def name_of(lines: Sequence[Line]) -> str:
    name = lines[0].text
    if _FIRST_FIELD.match(name) or (_is_a_type(lines[0]) and "," in name) or (name.endswith(".") and len(name) > 30):
        return ""
    return name.title().replace("'S", "'s") if name.isupper() else name


def read(lines: Sequence[Line]) -> StatBlock:
    first_field = next(at for at, line in enumerate(lines) if _FIRST_FIELD.match(line.text))
    body = next((at for at in range(first_field, len(lines)) if _ends_the_fields(lines[at])), len(lines))
    block = text_fields.read(name_of(lines), " ".join(line.text for line in lines[first_field:body]))
    _read_passages(block, lines[body:])
    return block


def _section(line: Line) -> str:
    name = plain(line.text).partition(" (")[0].rstrip(":")
    return name if name in SECTIONS or name in OTHER_SECTIONS else ""


def _ends_the_fields(line: Line) -> bool:
    opening = titles.opening(line)
    return bool(_section(line) or (opening and not text_fields.is_a_field(opening.title)))


def _read_passages(block: StatBlock, lines: Sequence[Line]) -> None:
    kind: ActionKind | None = "trait"
    found: list[tuple[ActionKind, str, list[str]]] = []
    rules: list[str] = []
    text: list[str] = []
    for line in _with_whole_titles(lines):
        opening = titles.opening(line)
        if section := _section(line):
            kind = SECTIONS.get(section)
            text = rules if kind == "legendary" else []
            block.unused += [] if kind or section == "description" else [(OTHER_PARTS, section)]
        elif kind and opening and (opening.is_sure or _may_end(text)):
            text = [opening.text]
            found.append((kind, opening.title, text))
        elif line.is_a_heading:
            kind, text = None, []
        elif not (line.text.isdigit() and _may_end(text)):  # a page's number
            text.append(line.text)
    block.passages = [Passage(kind, title, _joined(text)) for kind, title, text in found]
    block.legendary_rules = _joined(rules)


def _with_whole_titles(lines: Sequence[Line]) -> list[Line]:
    """Lines, with any title that is broken within its brackets made one again."""
    whole: list[Line] = []
    for line in lines:
        if whole and re.fullmatch(r"[A-Z][^.:()]{1,60}\([^()]{0,60}", whole[-1].text):
            whole[-1] = whole[-1]._replace(text=f"{whole[-1].text} {line.text}")
        else:
            whole.append(line)
    return whole


def _may_end(text: Sequence[str]) -> bool:
    """Whether a passage could stop here. A list of spells has no full stop."""
    if not text or text[-1].endswith((".", "!", ":", '."', ".)", "combat")):
        return True
    return not text[-1].endswith(",") and any(_SPELL_LIST.search(line) for line in text[-4:])


def _joined(lines: Sequence[str]) -> str:
    """Lines as one text, with the words that a line's end broke made whole."""
    return re.sub(r"(?<=\d-)\n|(?<=[a-z])-\n(?=[a-z])", "", "\n".join(lines)).replace("\n", " ").strip()
