"""The top of a stat block in text: its labelled fields and its table of scores."""

import re

from wyrdlog.gamekit import plain
from wyrdlog.games.fifth.sheet import ABILITIES, modifier
from wyrdlog.games.fifth.stat_blocks.block import StatBlock, unusable
from wyrdlog.games.fifth.stat_blocks.wording import ABILITY

LONGEST = 5_000
LABELS = {
    "armour": "armou?r class|ac",
    "initiative": "initiative",
    "hit_points": "hit points|hp",
    "saves": "saving throws|saves",
    "skills": "skills",
    "vulnerabilities": "(?:damage )?vulnerabilit(?:ies|y)",
    "resistances": "(?:damage )?resistances?",
    "immunities": "(?:damage |condition )?immunit(?:ies|y)",
    "challenge": "challenge(?: rating)?|cr",
    "other": r"speed|senses|languages?|gear|proficiency bonus|habitat|treasure|str(?= dex|:? \d)",
}
_LABEL = re.compile(rf"\b(?:{'|'.join(f'(?P<{key}>{words})' for key, words in LABELS.items())})\b:?")


def is_a_field(title: str) -> bool:
    """Whether what looks like a passage's title is a field, such as `Speed 30 ft` or `Languages Common`."""
    label = _LABEL.match(title := plain(title))
    if not label:
        return bool(re.fullmatch(ABILITY, title))
    may_begin_a_trait = label[0] in ("speed", "initiative", "challenge", "treasure", "gear")
    return not (may_begin_a_trait and re.fullmatch(r"[a-z' -]+", title[label.end() :]))


def read(name: str, text: str) -> StatBlock:
    text = plain(text[:LONGEST])
    fields = _fields(text)
    hit_points = re.match(r"\d{1,3}(?:,\d{3})+|\d{1,9}\b", fields["hit_points"])
    if not hit_points:
        raise unusable("It has no hit points")
    rows = _rows(text)
    scores = {ability: row[0] or max(1, 10 + 2 * sum(row[1:2])) for ability, row in rows.items()}
    saves = {
        name: row[2] for name in ABILITIES if len(row := rows.get(name, [])) > 2 and row[2] != modifier(scores[name])
    }
    initiative = re.match(r"[+-] ?\d{1,3}\b", fields["initiative"])
    return StatBlock(
        name=name,
        armour=fields["armour"],
        hit_points=int(hit_points[0].replace(",", "")),
        hit_dice=fields["hit_points"][hit_points.end() :],
        scores=scores,
        initiative=int(initiative[0].replace(" ", "")) if initiative else None,
        challenge=fields["challenge"],
        saves=saves | bonuses(fields["saves"]),
        skills=bonuses(fields["skills"]),
        resistances=fields["resistances"],
        immunities=fields["immunities"],
        vulnerabilities=fields["vulnerabilities"],
        unused=[("scores that are missing, and so are guessed", name) for name, row in rows.items() if not row[0]],
    )


def bonuses(text: str) -> dict[str, int]:
    """`Con +5, Wis +2` by name."""
    found = re.findall(r"([a-z][a-z ]{1,30}?):? ?([+-] ?\d{1,3}|\d{1,3})\b", plain(text))
    return {name: int(bonus.replace(" ", "")) for name, bonus in found}


def _fields(text: str) -> dict[str, str]:
    values: dict[str, list[str]] = {key: [] for key in LABELS}
    labels = list(_LABEL.finditer(text))
    for label, end in zip(labels, [*(label.start() for label in labels[1:]), len(text)], strict=True):
        values[label.lastgroup or "other"].append(text[label.end() : end].strip(" ,;"))
    return {key: "; ".join(found) for key, found in values.items()}


def _rows(text: str) -> dict[str, list[int]]:
    """Each ability's score, modifier and save, as far as they are given. A score that is missing is 0.

    A score belongs to the earliest ability that lacks one, so the names may be a row above or a column beside.
    """
    found = re.search(rf"\bstr(?:ength)?\b(?:{ABILITY}|mod|save|score|ability|[^a-z])*", text)
    table = re.sub(r"\b([a-z]{3}(?: \d+)?) \1\b", r"\1", found[0] if found else "")  # a merged cell, written twice
    named: list[str] = []
    figures: list[list[int]] = []
    for word, sign, figure in re.findall(rf"({ABILITY})(?=( [+-])?)|(\(?(?:[+-] ?)?\d{{1,9}})", table):
        if word:
            named.append(word[:3])
            figures += [[0]] if sign and len(figures) == len(named) - 1 else []
        elif figure.isdigit() and int(figure) and len(figures) < len(named):
            figures.append([int(figure)])
        elif figures:
            figures[-1].append(int(figure.lstrip("(").replace(" ", "")))
    return dict(reversed(list(zip(named, figures, strict=False))))
