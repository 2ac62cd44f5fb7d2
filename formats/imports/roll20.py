"""Roll20's chat archive, as the page that a browser shows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import unescape
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wyrdlog.formats.imports import faces, markup, times
from wyrdlog.formats.imports.parsed_rolls import ARITHMETIC, NO_ROLL, TABLE_DRAW, UNREADABLE, ParsedRolls, fit, number
from wyrdlog.ledger.events.core import RollImported
from wyrdlog.projections.progress import tracked

SOURCE = "Roll20's chat archive"
PREFIX = "r20"
LONGEST_NAME_IN_WORDS = 6

_DIGITS = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"
_SECRET_CLASSES = {"private", "whisper", "gmrollresult", "secretrollresult", "supersecretrollresult", "secret"}
_HEADINGS = ("caption", "sheet-label", "sheet-title", "sheet-header", "sheet-name")
_WANTED = {"by", "tstamp", "formula", "dicegrouping", "rolled", "inlinerollresult", "dnd-2024", *_HEADINGS}
_WHISPERED = re.compile(r"\((To|From) ([^()]*(?:\([^()]*\))?)\)")
_INLINE_DIE = re.compile(r"""<span class=["']?basicdiceroll[^<>]*>([^<>]*)(?:<img[^<>]*>)?</span>(\)?)""")


class _Message(NamedTuple):
    id: str
    node: LexborNode
    classes: set[str]
    elements: dict[str, list[LexborNode]]
    """The elements inside the message, by class."""

    def text(self, name: str) -> str:
        return fit(self.elements[name][0].text(separator=" ")) if name in self.elements else ""


class ShownRoll(NamedTuple):
    """A roll as a page shows it."""

    formula: str
    groups: list[list[str]]
    """The faces of each of the formula's terms."""
    total: str
    purpose: str = ""

    def as_roll(self, speaker: str, at: str, is_secret: bool) -> RollImported:
        count, _, unit = self.total.partition(" ")  # 2 Successes
        return RollImported(
            speaker=speaker,
            at=at,
            purpose=self.purpose,
            formula=self.formula,
            dice=tuple(faces.dice_by_term(self.formula, self.groups)),
            total=number(count),
            secret=is_secret,
            remark=self.total if unit or number(count) is None else "",
        )


def time_of(id: str) -> str:
    """When a message was sent. Its id begins with that, in milliseconds."""
    if len(id) != 20 or not set(id) <= set(_DIGITS):
        return ""
    return times.of_epoch(sum(_DIGITS.index(digit) * 64**place for place, digit in enumerate(id[7::-1])))


def speaker_in(by: str) -> str:
    """The name in a message's heading. `Ann (GM):` and `(From Ann):` are Ann. `(To Ann):` does not say who spoke."""
    by = _WHISPERED.sub(lambda found: found[2] if found[1] == "From" else "", by.removesuffix(":"))
    return by.replace("(GM)", "").strip()


def read(page: LexborHTMLParser) -> ParsedRolls:
    parsed, speakers, seen = ParsedRolls(SOURCE, PREFIX), set(), set()
    by = stamp = ""
    for message in tracked(_messages(page), "Reading"):
        parsed.read += 1
        by, stamp = message.text("by") if "by" in message.elements else by, message.text("tstamp") or stamp
        speakers.add(speaker := speaker_in(by))
        where = f"message {parsed.read:,}"
        if message.id and message.id in seen:  # pages that overlap, joined into one file
            parsed.skip("a message that is there twice", where)
            continue
        seen.add(message.id)
        rolls = [("", shown) for shown in (*_typed(message), *_inline(message))]
        rolls += sheet_rolls(message.elements.get("dnd-2024", []))
        if not rolls:
            parsed.skip(_reason_for_skipping(message), where)
        elif "emote" in message.classes:
            speaker = _actor(message, speakers) or speaker
        is_secret = bool(message.classes & _SECRET_CLASSES or _WHISPERED.search(f"{by} {message.text('formula')}"))
        for character, shown in rolls:
            roll = shown.as_roll(character or speaker, time_of(message.id) or stamp, is_secret)
            parsed.add(message.id or (speaker, stamp, *shown), roll)
    if all(map(time_of, seen)):
        parsed.sort()
    return parsed


def _messages(page: LexborHTMLParser) -> list[_Message]:
    """The page's messages. An element belongs to the last message begun, even if that one was left unclosed."""
    messages: list[_Message] = []
    for node in page.css("[class], caption"):
        attributes = node.attributes
        classes = {"caption"} if node.tag == "caption" else markup.classes(node)
        if "message" in classes and "data-messageid" in attributes:
            messages.append(_Message(fit(attributes["data-messageid"]), node, classes, defaultdict(list)))
        elif messages:
            for name in classes & _WANTED:
                messages[-1].elements[name].append(node)
    return messages


def _typed(message: _Message) -> Iterator[ShownRoll]:
    """The roll of a `/roll` message."""
    if "formula" in message.elements and (total := message.text("rolled")):
        formula = _WHISPERED.sub("", message.text("formula")).strip().removeprefix("rolling")
        groups = [[die.text() for die in group.css(".didroll")] for group in message.elements.get("dicegrouping", [])]
        formula, purpose = faces.split_purpose(formula)
        yield ShownRoll(formula, groups, total, purpose)


def _inline(message: _Message) -> Iterator[ShownRoll]:
    """The rolls in a message's text, such as `[[2d6+1]]`.

    Each has a tooltip such as `Rolling 2d6+1 = (<span class="basicdiceroll">3</span>+<span ...>5</span>)+1`.
    """
    nodes = message.elements.get("inlinerollresult", [])
    heading = next(filter(None, map(message.text, _HEADINGS)), "") if nodes else ""
    for node in nodes:
        formula, groups = _formula_and_faces(node)
        if groups and (faces.terms(formula) or "t[" not in formula):
            formula, purpose = faces.split_purpose(formula)
            yield ShownRoll(formula, groups, fit(node.text()), heading or purpose)


def sheet_rolls(cards: Iterable[LexborNode]) -> Iterator[tuple[str, ShownRoll]]:
    """The character and roll on each card of the 2024 sheet. A card's total has bonuses that its formula lacks."""
    for card in cards:
        if total := card.css_first(".die__total--preferred") or card.css_first(".total__value"):
            workings = [_formula_and_faces(node) for node in card.css(".rt-formula__evaluated-string")]
            formula = ", ".join(formula for formula, groups in workings if groups)
            groups = [group for _, groups in workings for group in groups]
            result = total.attributes.get("data-result") or fit(total.text())
            shown = ShownRoll(formula, groups, result, _text_in(card, ".header__title"))
            yield _text_in(card, ".meta__character-name"), shown


def _text_in(card: LexborNode, selector: str) -> str:
    node = card.css_first(selector)
    return fit(node.text(separator=" ")) if node else ""


def _formula_and_faces(node: LexborNode) -> tuple[str, list[list[str]]]:
    """The formula in a tooltip, and the faces of each of its terms."""
    tip = _tooltip(node)
    groups: list[list[str]] = [[]]
    for face, is_last in _INLINE_DIE.findall(tip):
        groups[-1].append(face)
        if is_last:
            groups.append([])
    return tip.partition("Rolling ")[2].partition("<span")[0].rpartition(" = ")[0], list(filter(None, groups))


def _tooltip(node: LexborNode) -> str:
    attributes = node.attributes
    return unescape(attributes.get("title") or attributes.get("original-title") or "")


def _actor(emote: _Message, speakers: set[str]) -> str:
    """Which known speaker an emote is by. It has no heading, but begins with the name of whoever acts."""
    words = emote.node.text(deep=False).split()[:LONGEST_NAME_IN_WORDS]
    return next((name for count in range(len(words), 0, -1) if (name := " ".join(words[:count])) in speakers), "")


def _reason_for_skipping(message: _Message) -> str:
    inline = message.elements.get("inlinerollresult", [])
    if "formula" in message.elements or any("basicdiceroll" in _tooltip(node) for node in inline):
        return TABLE_DRAW
    if "basicdiceroll" in (message.node.html or ""):
        return UNREADABLE
    return ARITHMETIC if inline else NO_ROLL
