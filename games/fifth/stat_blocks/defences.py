"""Resistances, immunities, vulnerabilities and regeneration, as numbers of a sheet."""

import re
from collections.abc import Iterator

from wyrdlog.games.fifth.sheet import DAMAGE_TYPES, PHYSICAL, Defence
from wyrdlog.games.fifth.stat_blocks.block import StatBlock
from wyrdlog.games.fifth.stat_blocks.sheet_numbers import Note
from wyrdlog.games.fifth.stat_blocks.wording import simplified

LONGEST_PHRASE = 150
_REWORDED = (
    (r"non[- ]?magic(?:al)?", "nonmagical"),
    (r"\bb/p/s\b", "bludgeoning, piercing, slashing"),
    (r"bludgeoning; piercing; (?=(?:and )?slashing \w)", "bludgeoning, piercing, "),
    (r"; and ", ", "),
    (r"nonmagical (bludgeoning[a-z, ]{1,20}slashing)(?: damage| attacks)?", r"\1 from nonmagical attacks"),
    (r"(?<![\w ])damage(?= from)|(?<=[;,] )damage(?= from)", "all"),
    (r" damage\b", ""),
    (r"(\([^()]{1,80}\)),", r"\1;"),
    (r"\bparaly[sz](?:ed|is)\b", "paralyzed"),
    (r"\bexhausted\b", "exhaustion"),
)


def defences_of(block: StatBlock, note: Note) -> Iterator[tuple[str, int]]:
    listings = {"resist": block.resistances, "immune": block.immunities, "vulnerable": block.vulnerabilities}
    for kind, listing in listings.items():
        text = simplified(listing[: 20 * LONGEST_PHRASE])
        for pattern, replacement in _REWORDED:
            text = re.sub(pattern, replacement, text)
        for phrase in filter(None, (phrase.strip(" .,-") for phrase in text.split(";"))):
            found = [] if phrase == "none" else list(_defences(kind, phrase))
            whens = [defence.when for defence in found if defence and defence.when]
            if not all(found):
                note("defences that are not understood", phrase)
            elif any("nonmagical" not in when for when in whens):
                note("defences that hold only sometimes, and so are shown and not applied", phrase)
            elif any(len(when.split()) > 3 for when in whens):
                note("exceptions to a defence against the nonmagical, for which --magical serves", phrase)
            yield from ((defence.key, 1) for defence in found if defence)


def _defences(kind: str, phrase: str) -> Iterator[Defence | None]:
    """In `cold, piercing and slashing from wooden weapons` the last words limit all but the cold."""
    limit = re.search(r" \(| (?:from|that|while|when|except|in|with|by|if|dealt|not)\b|$", phrase)
    assert limit
    names = re.split(",? (?:and|or) |, ?", phrase[: limit.start()])
    when = " ".join(re.findall(r"[\w']+", phrase[limit.start() :]))
    for name in names:
        is_limited = name in PHYSICAL if names[-1] in PHYSICAL else limit[0] != " (" or name == names[-1]
        is_sound = " " not in name and len(when) <= LONGEST_PHRASE
        yield Defence.named(f"{kind} {name} {when if is_limited else ''}") if is_sound else None


def regeneration(text: str) -> dict[str, int]:
    """The numbers of a trait that gives back hit points each turn, unless it needs more than being alive to do so."""
    found = re.match(
        r"(?:[\w' -]{1,40} )?regains ([1-9]\d{0,2}) hit points "
        r"at the start of (?:each of )?(?:its|his|her|their) turns?"
        r"(?:\.|$| if \w+ has at least 1 hit)",
        text,
    )
    if not found:
        return {}
    halting = re.search(r"\btakes ([^.]{1,150})(?:doesn't|does not) function", text)
    halted = {f"halted_by_{kind}": 1 for kind in DAMAGE_TYPES if halting and kind in halting[1]}
    is_undying = re.search(r"(?:dies|destroyed) only if \w+ starts \w+ turn with 0", text)
    return {"regeneration": int(found[1])} | halted | ({"undying": 1} if is_undying else {})
