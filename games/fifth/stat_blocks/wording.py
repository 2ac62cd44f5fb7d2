"""Brings the wordings of both editions, and of other publishers, to one that the rest can read.

In it all is lower case, `7 (2d4 + 2)` is `2d4+2`, and a save is `<con 13>. failure: ... success: ...`.
"""

import re

from wyrdlog.games.fifth.events import ABILITY_NAMES
from wyrdlog.games.fifth.stat_blocks.markup import unmarked

LONGEST_TEXT = 6_000
"""No more of a passage than this is read, which bounds the time that any pattern can take."""

ABILITY = "|".join(f"{name.lower()}|{ability}" for ability, name in ABILITY_NAMES.items())
DICE = r"[1-9]\d?d[1-9]\d{0,2}(?:[+-]\d{1,3}(?:d[1-9]\d?)?){0,3}"
SAVE = re.compile(r"<(\w{3}) (\d\d?)>")

_SAVE = r"<\w{3} \d\d?>"
_FAILED = r"on a (?:failed save|failed saving throw|failure|fail|failed one)"
_SUCCEEDED = r"on a (?:successful save|successful saving throw|successful one|success)"
_HALF = r"(?:only )?half(?: as much| the| that)?(?: \w+)??(?: damage)?"

_SPELLINGS = (
    (r" ?(?:\N{EM DASH}|--) ?", ", "),
    (r"\bft\b\.?(?= hit:)", "ft."),
    (r"\bft\.(?! hit:)", "ft"),
    (r"\bhp\b", "hit points"),
    (r" ([.,:])", r"\1"),
    (r"(\dd\d{1,3}) ?([+-]) ?(?=\d)", r"\1\2"),
    (rf"\b\d{{1,4}} ?\( ?({DICE}) ?\)", r"\1"),
    (rf"\(({DICE})\)", r"\1"),
    (r"\bspell[- ]casting", "spellcasting"),
)
_SAVES = (
    (rf"\b(?=({ABILITY}) )(\w{{3}})\w* saving throw: dc (\d\d?)\b", r"<\2 \3>"),
    (rf"(?:\ban? )?\bdc (\d\d?) (?=(?:{ABILITY})\b)(\w{{3}})\w*(?: saving throw| save|(?= half| negates))", r"<\2 \1>"),
    (rf"(?:\ban? )?\b(?=(?:{ABILITY}) )(\w{{3}})\w* (?:saving throw|save) \(dc (\d\d?)\)", r"<\1 \2>"),
    (rf"({_SAVE}) against [\w' ]{{1,40}}?(?= or |[.,])", r"\1"),
    (rf"(?:is subjected to the following effect|must make the following saving throw)\. ({_SAVE})", r"must save \1"),
    (
        rf"(?:must (?:then |also )?(?:succeed on|succeed|make on|make)|makes|succeeds on|(?<=target):) ({_SAVE})",
        r" must save \1",
    ),
    (rf"that fails ({_SAVE}) ", r"must save \1 or "),
    (rf"({_SAVE}),? (?:taking|and takes?) ([^.]{{1,200}}?),? {_FAILED}", r"\1. failure: \2"),
    (rf"({_SAVE})\. ([\w ]{{1,30}} takes [^.]{{1,200}}?),? {_FAILED}", r"\1. failure: \2"),
    (r"(?<=\. )a (?:creature|target) that succeeds(?: on the (?:save|saving throw))? (?=takes)", "success: "),
    (rf"(?:,? or|,? and|, taking) (?:takes? )?{_HALF} {_SUCCEEDED}", ". success: half damage"),
    (
        rf"(?:: | takes )({DICE}[^.:<]{{1,120}}?)"
        rf"(?: \((?=<)|,? or {_HALF} (?:with|on) a successful )({_SAVE})(?: half\)|(?=\.))",
        r" must save \2. failure: \1. success: half damage",
    ),
    (rf"({_SAVE}),? or (?:else )?", r"\1. failure: "),
    (rf"(?<=\. )(?:{_FAILED}|if the (?:saving throw|save) fails),", "failure:"),
    (rf"(?<=\. )(?:{_SUCCEEDED}|if the (?:saving throw|save) (?:is successful|succeeds)),", "success:"),
    (
        r"if the (?:saving throw fails|save fails|target fails the saving throw) by (\d+) or more,",
        r"failure by \1 or more:",
    ),
    (rf"(?<=success: )(?:(?:it|(?:the|a) (?:target|creature)) )?takes {_HALF}(?=[.,]| and)", "half damage"),
    (r",? ending (?:the|this) (?:\w+ )?(?:effect|condition)(?: on (?:itself|the target))?(?: early)? on a success", ""),
    (
        r"at the end of each of its turns, ([\w ]{1,30} repeats? the (?:save|saving throw))",
        r"\1 at the end of each of its turns",
    ),
    (" {2,}", " "),
)


def simplified(text: str) -> str:
    return _reworded(unmarked(text[:LONGEST_TEXT]).lower(), _SPELLINGS)


def with_plain_saves(text: str) -> str:
    """Simplified text, with each save and what follows from it in the one form."""
    return _reworded(text, _SAVES)


def _reworded(text: str, rules: tuple[tuple[str, str], ...]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def sentences(text: str) -> list[str]:
    return [sentence for part in re.split(r"\.(?: |$)", text) if (sentence := part.strip(" ,;"))]
