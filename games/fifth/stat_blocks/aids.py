"""Reads the few actions that help and roll no d20: Parry, Legendary Resistance and healing."""

import re

from wyrdlog.games.fifth.stat_blocks.reading import THE_REST, Reading
from wyrdlog.games.fifth.stat_blocks.wording import DICE, sentences

LEGENDARY_RESISTANCE = "legendary resistance"
_SOON = ("--ends-before", "self")


def read(name: str, text: str) -> Reading | None:
    if name.lower() == LEGENDARY_RESISTANCE:
        line = ("self", "effect", name, "passes=save", *_SOON)
        return Reading([line], [THE_REST] * (len(sentences(text)) > 1))
    if parry := re.search(
        r"\badds ([1-9]) to (?:its|his|her|their) ac against (?:one|that|the) [\w ]{0,12}attack", text
    ):
        reading = Reading([("self", "effect", name, f"parries={parry[1]}", *_SOON)])
        more = [sentence for sentence in sentences(text[parry.end() :])[1:] if not sentence.startswith("to do so")]
        reading.leave("melee attacks only" if "melee" in text else "", THE_REST if more else "")
        return reading
    healing = re.match(
        rf"(?:[\w ]{{1,40}} touches [\w ]{{1,50}}\. (?P<other>the target)|the [\w-]{{1,30}}) (?:magically )?"
        rf"regains (?P<amount>{DICE}|\d{{1,3}}) hit points(?:\.?$|(?P<more>\. | and ))",
        text,
    )
    if healing:
        heal = ("heal", healing["amount"])
        return Reading([heal if healing["other"] else ("self", *heal)], [THE_REST] if healing["more"] else [])
    return None
