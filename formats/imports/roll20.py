"""Roll20's chat archive. A saved page has its messages as the HTML that a browser shows, or as data, or both."""

import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import unescape
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wyrdlog.formats.imports import faces, loose, markup, times
from wyrdlog.formats.imports.loose import Object, a_list, a_text, an_object, pluck
from wyrdlog.formats.imports.parsed_rolls import ARITHMETIC, NO_ROLL, TABLE_DRAW, UNREADABLE, ParsedRolls, fit, number
from wyrdlog.ledger.events.core import RollImported
from wyrdlog.ledger.notation import FATE
from wyrdlog.projections.progress import tracked
from wyrdlog.refusal import Refusal

SOURCE = "Roll20's chat archive"
PREFIX = "r20"
LONGEST_NAME_IN_WORDS = 6
PUBLIC_TYPES = ("general", "rollresult", "advancedroll", "emote", "desc")
"""Any other type of message is taken to be secret."""

_DIGITS = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"
_SECRET_CLASSES = {"private", "whisper", "gmrollresult", "secretrollresult", "supersecretrollresult", "secret"}
_HEADINGS = ("caption", "sheet-label", "sheet-title", "sheet-header", "sheet-name")
_WANTED = {"by", "tstamp", "formula", "dicegrouping", "rolled", "inlinerollresult", "dnd-2024", *_HEADINGS}
_WHISPERED = re.compile(r"\((To|From) ([^()]*(?:\([^()]*\))?)\)")
_INLINE_DIE = re.compile(r"""<span class=["']?basicdiceroll[^<>]*>([^<>]*)(?:<img[^<>]*>)?</span>(\)?)""")
_DATA = re.compile(r"""\bmsgdata\s*=\s*["']([^"']*)""")
_TEMPLATE_HEADING = re.compile(r"\{\{(?:rname|name|title)=([^{}]+)\}\}|\{\{rname=\^\{([^{}]+)\}")


def read(text: str) -> ParsedRolls:
    """The rolls in a saved page. Its HTML comes first, being what the table saw."""
    parsed = _read_html(markup.parse(text))
    if parsed.read:
        return parsed
    if data := _DATA.search(text):
        return _read_data(data[1])
    raise Refusal(
        "It is a web page with none of Roll20's chat messages.",
        "Open the game's chat archive, show it on one page, and save that.",
    )


class _Message(NamedTuple):
    id: str
    node: LexborNode
    classes: set[str]
    elements: dict[str, list[LexborNode]]
    """The elements inside the message, by class."""

    def text(self, name: str) -> str:
        return fit(self.elements[name][0].text(separator=" ")) if name in self.elements else ""


class _ShownRoll(NamedTuple):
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


def _time_of(id: str) -> str:
    """When a message was sent. Its id begins with that, in milliseconds."""
    if len(id) != 20 or not set(id) <= set(_DIGITS):
        return ""
    return times.of_epoch(sum(_DIGITS.index(digit) * 64**place for place, digit in enumerate(id[7::-1])))


def _speaker_in(by: str) -> str:
    """The name in a message's heading. `Ann (GM):` and `(From Ann):` are Ann. `(To Ann):` does not say who spoke."""
    by = _WHISPERED.sub(lambda found: found[2] if found[1] == "From" else "", by.removesuffix(":"))
    return by.replace("(GM)", "").strip()


def _read_html(page: LexborHTMLParser) -> ParsedRolls:
    parsed, speakers, seen = ParsedRolls(SOURCE, PREFIX), set(), set()
    by = stamp = ""
    for message in tracked(_messages(page), "Reading"):
        parsed.read += 1
        by, stamp = message.text("by") if "by" in message.elements else by, message.text("tstamp") or stamp
        speakers.add(speaker := _speaker_in(by))
        where = f"message {parsed.read:,}"
        if message.id and message.id in seen:  # pages that overlap, joined into one file
            parsed.skip("a message that is there twice", where)
            continue
        seen.add(message.id)
        rolls = [("", shown) for shown in (*_typed(message), *_inline(message))]
        rolls += _sheet_rolls(message.elements.get("dnd-2024", []))
        if not rolls:
            parsed.skip(_reason_for_skipping(message), where)
        elif "emote" in message.classes:
            speaker = _actor(message, speakers) or speaker
        is_secret = bool(message.classes & _SECRET_CLASSES or _WHISPERED.search(f"{by} {message.text('formula')}"))
        for character, shown in rolls:
            roll = shown.as_roll(character or speaker, _time_of(message.id) or stamp, is_secret)
            parsed.add(message.id or (speaker, stamp, *shown), roll)
    if all(map(_time_of, seen)):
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


def _typed(message: _Message) -> Iterator[_ShownRoll]:
    """The roll of a `/roll` message."""
    if "formula" in message.elements and (total := message.text("rolled")):
        formula = _WHISPERED.sub("", message.text("formula")).strip().removeprefix("rolling")
        groups = [[die.text() for die in group.css(".didroll")] for group in message.elements.get("dicegrouping", [])]
        formula, purpose = faces.split_purpose(formula)
        yield _ShownRoll(formula, groups, total, purpose)


def _inline(message: _Message) -> Iterator[_ShownRoll]:
    """The rolls in a message's text, such as `[[2d6+1]]`.

    Each has a tooltip such as `Rolling 2d6+1 = (<span class="basicdiceroll">3</span>+<span ...>5</span>)+1`.
    """
    nodes = message.elements.get("inlinerollresult", [])
    heading = next(filter(None, map(message.text, _HEADINGS)), "") if nodes else ""
    for node in nodes:
        formula, groups = _formula_and_faces(node)
        if groups and (faces.terms(formula) or "t[" not in formula):
            formula, purpose = faces.split_purpose(formula)
            yield _ShownRoll(formula, groups, fit(node.text()), heading or purpose)


def _sheet_rolls(cards: Iterable[LexborNode]) -> Iterator[tuple[str, _ShownRoll]]:
    """The character and roll on each card of the 2024 sheet. A card's total has bonuses that its formula lacks."""
    for card in cards:
        if total := card.css_first(".die__total--preferred") or card.css_first(".total__value"):
            workings = [_formula_and_faces(node) for node in card.css(".rt-formula__evaluated-string")]
            formula = ", ".join(formula for formula, groups in workings if groups)
            groups = [group for _, groups in workings for group in groups]
            result = total.attributes.get("data-result") or fit(total.text())
            shown = _ShownRoll(formula, groups, result, _text_in(card, ".header__title"))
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


# The archive as the page's source has it: pages of messages by id, as base64 JSON in `msgdata`


def _read_data(encoded: str) -> ParsedRolls:
    try:
        pages = loose.load(b64decode(encoded))
    except ValueError:
        raise Refusal("Its `msgdata` is cut short or damaged.", "Save the chat archive again.") from None
    messages = {id: message for page in a_list(pages) or [pages] for id, message in an_object(page).items()}
    parsed = ParsedRolls(SOURCE, PREFIX, read=len(messages))
    for id, message in tracked(list(messages.items()), "Reading"):
        if reason := _add_rolls(parsed, fit(id), an_object(message)):
            parsed.skip(reason, f"message {id}")
    parsed.sort()
    return parsed


def _add_rolls(parsed: ParsedRolls, id: str, message: Object) -> str:
    """Adds a message's rolls. If it has none, returns the reason for skipping it."""
    is_typed = a_text(message.get("type")).endswith("rollresult")
    rolls = [(message.get("origRoll"), message.get("content"), True)] if is_typed else []
    for inline in map(an_object, a_list(message.get("inlinerolls"))):
        rolls.append((inline.get("expression"), inline.get("results"), False))
    content = a_text(message.get("content"))
    named = _TEMPLATE_HEADING.search(content)
    heading = fit(named[1] or named[2]) if named else ""
    speaker = _speaker_in(fit(message.get("who")))
    at = _time_of(id) or times.of_epoch(message.get(".priority"))
    is_secret = message.get("type") not in PUBLIC_TYPES or any(map(message.get, ("secret", "target", "whisper")))
    reason = UNREADABLE if message.get("rolls") or "basicdiceroll" in content else NO_ROLL
    found_so_far = len(parsed.found)
    for typed, stored, needs_no_dice in rolls:
        result = an_object(stored)
        terms = [term for term in loose.within(result, ["rolls"]) if term.get("type") == "R"]
        dice = tuple(die for term in terms if not term.get("table") for die in _dice(term))
        if (total := number(result.get("total"))) is None:
            reason = UNREADABLE
        elif not dice and (terms or not needs_no_dice):
            reason = TABLE_DRAW if any(term.get("table") for term in terms) else ARITHMETIC
        else:
            formula, purpose = faces.split_purpose(a_text(typed))
            roll = RollImported(purpose=heading or purpose, formula=formula, dice=dice, total=total)
            parsed.add(id, roll.but(speaker=speaker, at=at, secret=is_secret))
    cards = markup.fragment(content).css(".dnd-2024") if "dnd-2024" in content else []
    for character, shown in _sheet_rolls(cards):
        parsed.add(id, shown.as_roll(character or speaker, at, is_secret))
    return reason if len(parsed.found) == found_so_far else ""


def _dice(term: Object) -> list[faces.Die]:
    sides = FATE if term.get("fate") else faces.sides_of(term.get("sides"))
    is_altered = an_object(term.get("mods")).keys() & {"compounding", "penetrating"}
    return list(faces.dice(None if is_altered else sides, pluck(term.get("results"), "v")))
