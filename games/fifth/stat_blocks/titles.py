"""The title of a passage: how to know one at the start of a line, and the limits that it sets."""

import re
from typing import NamedTuple, cast

from wyrdlog.gamekit import Allowance, Recharge, plain
from wyrdlog.games.fifth.stat_blocks.markup import Line

LONGEST_NAME = 60
LONGEST_COUNT = 40

_TITLE = re.compile(
    r"(?:\d{1,2}[.:] )?((?:Variant: )?[^\W\d][^.:!?()]{0,70}?(?: ?\([^()]{1,90}\)){0,2}) ?([.:!])(?: |$)"
)
_SMALL_WORDS = {"a", "an", "and", "as", "at", "by", "for", "from", "in", "into", "of", "on", "or", "the", "to", "with"}
_AN_ATTACK = re.compile(r"(?:melee|ranged)[a-z ]{0,30} attack(?: roll)?:", re.IGNORECASE)
_NO_TITLE = re.compile(r"at will|cantrips|hit\b|failure|success|trigger|response|\w+ saving throw", re.IGNORECASE)


class Opening(NamedTuple):
    title: str
    text: str
    is_sure: bool
    """Whether it is a title even after a line that ends no sentence."""


def opening(line: Line) -> Opening | None:
    """The title that a line begins with, if it looks as if it has one."""
    found = _TITLE.match(line.text)
    if not found:
        return None
    title, text = found[1], line.text[found.end() :]
    if found[2] == ":" and _NO_TITLE.match(title):
        return None
    words = title.partition("(")[0].split()
    is_capitalised = title[0].isupper() and all(word[0].isupper() or word in _SMALL_WORDS for word in words)
    is_sure = line.starts_bold or bool(_AN_ATTACK.match(text) and title[0].isupper())
    is_likely = is_capitalised and (found[2] != ":" or title == "Multiattack")
    return Opening(title, text, is_sure) if is_sure or is_likely else None


class Title(NamedTuple):
    name: str
    allowance: Allowance | None = None
    legendary_cost: int = 1
    notes: tuple[str, ...] = ()
    """Its other limits, such as `bear form only`."""


def read(title: str) -> Title:
    name = re.sub(r"\([^()]*\)", "", title).strip(" .:")
    found = Title(" ".join(name.split())[:LONGEST_NAME].strip())
    for bracket in re.findall(r"\(([^()]*)\)", plain(title)):
        for note in filter(None, map(str.strip, re.split("[;,]", bracket))):
            found = _limited(found, note)
    return found


def count_called(name: str) -> str:
    return plain(name)[:LONGEST_COUNT].strip()


def _limited(title: Title, note: str) -> Title:
    count = count_called(title.name)
    if roll := re.fullmatch(r"recharges?:? (?:on (?:a )?)?([2-6])(?: ?(?:-+|to|or|\N{EM DASH}) ?6)?", note):
        recharge = cast(Recharge, "6" if roll[1] == "6" else f"{roll[1]}-6")
        return title._replace(allowance=Allowance(count, 1, recharge))
    if uses := re.fullmatch(
        r"(?:([1-9]\d?) ?(?:/|per) ?|recharges? \D{0,20}?)(day|turn|(?:short|long)\D*rest|rest)", note
    ):
        most = int(uses[1] or 1)
        if uses[2] == "turn":
            return title._replace(allowance=Allowance(count, most, "turn"))
        is_short = "short" in note or uses[2] == "rest"
        return title._replace(allowance=Allowance(count, most, "short" if is_short else "long"))
    if cost := re.fullmatch(r"(?:costs? )?([1-9]) (?:legendary )?(?:actions?|uses?)", note):
        return title._replace(legendary_cost=int(cost[1]))
    return title._replace(notes=(*title.notes, note.removeprefix("or ")[:LONGEST_COUNT]))
