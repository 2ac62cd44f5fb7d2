"""A stat block's passages as the things that it can do, each with a name of its own and its limits."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from wyrdlog.gamekit import ActionKind, Allowance, plain
from wyrdlog.games.fifth.stat_blocks import titles
from wyrdlog.games.fifth.stat_blocks.block import Passage
from wyrdlog.games.fifth.stat_blocks.markup import lines_of, unmarked
from wyrdlog.games.fifth.stat_blocks.wording import LONGEST_TEXT, simplified

_OFFERS = re.compile(r"of the following(?! spells)|detailed below")
_ONCE_A_ROUND = re.compile(
    r"(?:failure or success: )?the [\w -]{1,40} can't take this action again until the start of its next turn\.?"
)


class Item(NamedTuple):
    kind: ActionKind
    title: titles.Title
    text: str
    """In the wording of `wording.simplified`."""
    figures: str


def items_of(passages: list[Passage]) -> list[Item]:
    """An item for each passage. Choices within one, such as two breaths, replace it and share its uses."""
    items: list[Item] = []
    offer: Item | None = None
    for passage in passages:
        item, *options = map(_item, _with_options(passage))
        if options:
            items += [_sharing(option, item) for option in options]
        elif offer and _is_offered(item, offer):
            items = [each for each in items if each is not offer] + [_sharing(item, offer)]
        else:
            items.append(item)
            offer = item if item.kind != "trait" and _OFFERS.search(item.text) else None
    return items


def _item(passage: Passage) -> Item:
    title, text = titles.read(unmarked(passage.title[:300])), simplified(passage.text)
    if not title.allowance and _ONCE_A_ROUND.search(text):
        title = title._replace(allowance=Allowance(titles.count_called(title.name), 1, "turn"))
        text = _ONCE_A_ROUND.sub("", text).strip()
    return Item(passage.kind, title, text, simplified(passage.figures))


def _with_options(passage: Passage) -> list[Passage]:
    """A passage, and then each option that has a line of its own within it."""
    lines = list(lines_of(passage.text[:LONGEST_TEXT]))
    if passage.kind == "trait" or not lines or not _OFFERS.search(lines[0].text):
        return [passage]
    found = [passage._replace(text=lines[0].text)]
    for line in lines[1:]:
        if opening := titles.opening(line):
            found.append(Passage(passage.kind, opening.title, opening.text))
        else:
            found[-1] = found[-1]._replace(text=f"{found[-1].text} {line.text}")
    return found


def _is_offered(item: Item, offer: Item) -> bool:
    last_word = plain(item.title.name).rpartition(" ")[2]
    return item.kind == offer.kind and not item.title.allowance and last_word in plain(offer.title.name)


def _sharing(option: Item, offer: Item) -> Item:
    return option._replace(title=offer.title._replace(name=option.title.name))


def names_for(name: str, kind: str) -> Iterator[str]:
    """The names to try for an action until one is free: `Bite`, `Bite (legendary)`, `Bite 2`."""
    stem = name[: titles.LONGEST_NAME - 12]
    yield from [name] if kind == "action" else [name, f"{stem} ({kind})"]
    yield from (f"{stem} {number}" for number in count(2))
