"""Foundry's exported chat log. A roll ends its message, as a formula, each term's value, and the total.

[8/15/2026, 6:55:09 PM] Mira
17
1d20 + 6 = 11 + 6 = 17
---------------------------
"""

import re
from collections.abc import Iterator

from wyrdlog.formats.imports import faces
from wyrdlog.formats.imports.parsed_rolls import NO_ROLL, ParsedRolls, fit, number
from wyrdlog.ledger.events.core import RollImported
from wyrdlog.projections.progress import tracked

HEADING = re.compile(r"\[([^\[\]\n]{0,40}\d[:.]\d\d[^\[\]\n]{0,40})\](.*)")
RULE = "-" * 27

_OPERATOR = re.compile(r" ([-+*/]) ")
_STARTS_AS_FORMULA = re.compile(r"[-+0-9({]|d[0-9f%]|[a-z]+\(", re.IGNORECASE)


def read(text: str) -> ParsedRolls:
    parsed = ParsedRolls("Foundry's text log", "log")
    for first, lines in tracked(_blocks(text), "Reading"):
        parsed.read += 1
        # Only the file's first block can have a title above its heading.
        start = next((i for i, line in enumerate(lines) if HEADING.match(line)), 0) if parsed.read == 1 else 0
        heading, body = HEADING.match(lines[start]), lines[start + 1 :]
        rolls = list(_rolls(body))[::-1]
        if not heading or not rolls:
            parsed.skip(NO_ROLL if heading else "a block with no [time] and speaker", f"line {first:,}")
            continue
        at, speaker = fit(heading[1]), fit(heading[2])
        # Up to v9, the flavour stands between the total and the roll. Any other text is chat, and may be a whisper.
        purpose = body[1] if len(body) == 3 and len(rolls) == 1 and number(body[0]) == rolls[0][2] else ""
        for formula, values, total in rolls:
            dice = tuple(_dice(formula, values))
            roll = RollImported(speaker=speaker, at=at, purpose=purpose, formula=formula, dice=dice, total=total)
            parsed.add((at, speaker, formula, values, total), roll)
    parsed.hides_whispers = bool(parsed.found)
    return parsed


def _blocks(text: str) -> list[tuple[int, list[str]]]:
    """Each message between rules of dashes: the number of its first line, and its lines that are not blank."""
    blocks: list[tuple[int, list[str]]] = []
    is_open = False
    for count, raw in enumerate(re.split("\r\n?|\n", text), 1):
        line = " ".join(raw.split())
        if line == RULE:
            is_open = False
        elif line and is_open:
            blocks[-1][1].append(line)
        elif line:
            blocks.append((count, [line]))
            is_open = True
    return blocks


def _rolls(body: list[str]) -> Iterator[tuple[str, str, int | float]]:
    """The formula, the terms' values and the total of each roll that ends a message, the last first."""
    for line in reversed(body):
        *working, last = line.rsplit(" = ", 2)
        if len(working) != 2 or (total := number(last)) is None or not _STARTS_AS_FORMULA.match(line):
            return
        if faces.terms(working[0]):
            yield working[0], working[1], total


def _dice(formula: str, values: str) -> Iterator[faces.Die]:
    """The faces that can be known. The log gives only each term's sum, so the term must be one plain die."""
    terms, sums = _OPERATOR.split(faces.unlabelled(formula)), _OPERATOR.split(values)
    if len(terms) == len(sums) and terms[1::2] == sums[1::2]:
        for term, value in zip(terms, sums, strict=True):
            if die := re.fullmatch("1?d([0-9]+|f|%)", term.strip(), re.IGNORECASE):
                yield from faces.dice(faces.sides_of(die[1]), [value])
