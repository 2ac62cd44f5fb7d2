"""Foundry's chat messages: `messages.db`, which has one to a line, or any JSON that holds them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from wyrdlog.formats.imports import faces, loose, markup, times
from wyrdlog.formats.imports.loose import Object, a_list, a_text, an_object, pluck
from wyrdlog.formats.imports.parsed_rolls import NO_ROLL, UNREADABLE, ParsedRolls, fit, fitted, number
from wyrdlog.ledger.events.core import RollImported
from wyrdlog.ledger.notation import FATE
from wyrdlog.projections.progress import tracked
from wyrdlog.refusal import Refusal

SOURCE = "Foundry's messages"
PREFIX = "fvtt"

_HOLDS_DICE = ("dice", "terms", "rolls", "roll", "term", "operands")
"""Where a roll keeps its terms, and where pools, parentheses and functions keep theirs."""
_INLINE = re.compile(r"""data-roll=["'](%7B[^"]*)""")
_SHOWS_A_ROLL = re.compile(r"""class=["'][^"'<>]{0,200}(?<![\w-])(?:dice-(?:total|result|formula)|roll-result)\b""")
_RESULT = re.compile(r"""data-result=["']([0-9]{1,3})["']""")


def read(text: str, users: Mapping[str, str]) -> ParsedRolls:
    """The rolls in JSON text. `users` gives each user's name, by id."""
    parsed = ParsedRolls(SOURCE, PREFIX)
    messages = _latest(_objects(text, parsed), parsed)
    if not parsed.read:
        cause = "It is JSON, but holds none of Foundry's chat messages."
        raise Refusal(cause, "`$next` lists what can be read.", next="import --help")
    if any("channel_id" in message for _, message in messages):
        raise _from_discord()
    return _add_all(parsed, messages, users)


def of_messages(by_id: Mapping[str, Object], users: Mapping[str, str]) -> ParsedRolls:
    """The rolls in messages that came from a world's database."""
    parsed, messages = ParsedRolls(SOURCE, PREFIX, read=len(by_id)), []
    for id, message in by_id.items():
        if message:
            messages.append((f"message {id}", {"_id": id} | message))
        else:
            parsed.skip("a message that is not a JSON object", f"message {id}")
    return _add_all(parsed, messages, users)


def _from_discord() -> Refusal:
    return Refusal(
        "It is a chat exported from Discord, whose dice bots' rolls cannot be read.",
        "Put the rolls in a CSV with the columns Character and Total, and import that.",
    )


def _add_all(parsed: ParsedRolls, messages: list[tuple[str, Object]], users: Mapping[str, str]) -> ParsedRolls:
    for where, message in tracked(sorted(messages, key=lambda pair: _milliseconds(pair[1])), "Reading"):
        _add_rolls(parsed, where, message, users)
    return parsed


def _objects(text: str, parsed: ParsedRolls) -> Iterator[tuple[str, Object]]:
    """Every object in the file that may be a message, with where it is. The file is one JSON value, or one a line."""
    try:
        whole = loose.load(text)
    except ValueError as fault:
        lines = [(count, line) for count, line in enumerate(re.split("\r\n?|\n", text), 1) if line.strip()]
        if not any(line.startswith("{") and an_object(line) for _, line in lines[:5]) or text.lstrip()[0] == "[":
            raise Refusal(f"Its JSON cannot be read: {fault}.", "Export it again.") from None
        for count, line in lines:
            if message := an_object(line):
                yield f"line {count:,}", message
            else:
                parsed.skip("a line that is not a JSON object", f"line {count:,}")
    else:
        if isinstance(whole, dict) and whole.keys() >= {"guild", "channel"}:
            raise _from_discord()
        yield from ((f"message {count:,}", message) for count, message in enumerate(_messages_in(whole), 1))


def _messages_in(whole: object) -> Iterator[Object]:
    """The messages at any depth of some JSON, so that a list, an object by id and `{"messages": ...}` all work."""
    pending: list[tuple[str, object]] = [("", whole)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, list):
            pending += (("", item) for item in reversed(value))
        elif isinstance(value, dict) and _is_message(value):
            id = key.removeprefix("!messages!")
            yield ({"_id": id} if re.fullmatch("[0-9A-Za-z]{16}", id) else {}) | value
        elif isinstance(value, dict):
            pending += reversed(value.items())


def _is_message(value: Object) -> bool:
    marks = value.keys() & {"speaker", "whisper", "timestamp", "content", "rolls", "roll", "flavor"}
    return "$$deleted" in value or (len(marks) > 1 and "playerid" not in value)


def _latest(stored: Iterable[tuple[str, Object]], parsed: ParsedRolls) -> list[tuple[str, Object]]:
    """The last copy of each message, unless that deletes it. `messages.db` adds a line for every edit."""
    latest = {_id(message) or where: (where, message) for where, message in stored if _is_message(message)}
    parsed.read = len(latest)
    for where, message in latest.values():
        if message.get("$$deleted"):
            parsed.skip("a deleted message", where)
    return [(where, message) for where, message in latest.values() if not message.get("$$deleted")]


def _id(message: Object) -> str:
    return a_text(message.get("_id")) or a_text(message.get("id"))


def _milliseconds(message: Object) -> float:
    return times.milliseconds(message.get("timestamp") or an_object(message.get("_stats")).get("createdTime"))


def _add_rolls(parsed: ParsedRolls, where: str, message: Object, users: Mapping[str, str]) -> None:
    content = a_text(message.get("content"))
    stored = message.get("rolls") or message.get("roll") or []
    kept = [(an_object(one), False) for one in a_list(stored) or [stored] if one]
    # A roll's key has its place in the message and, with no id, its stored total. So cards come last.
    rolls = [(_stored_roll(one, content, hidden), number(one.get("total"))) for one, hidden in kept or _inline(message)]
    if not kept:
        rolls += ((drawn, drawn.total) for drawn in _drawn_rolls(content))
    if not rolls:
        parsed.skip(UNREADABLE if _SHOWS_A_ROLL.search(content) else NO_ROLL, where)
        return
    at = times.of_epoch(_milliseconds(message)) or fit(message.get("timestamp"))
    flavor = markup.visible_text(message.get("flavor")).strip()
    id, speaker = fit(_id(message)), _speaker(message, users)
    is_secret = bool(message.get("whisper") or message.get("blind"))
    for one, stored_total in rolls:
        roll = fitted(one.but(speaker=speaker, at=at, purpose=flavor or one.purpose, secret=is_secret or one.secret))
        if roll.total is None and not roll.dice:
            parsed.skip(UNREADABLE, where)
        else:
            parsed.add(id or (roll.speaker, at, roll.formula, stored_total, roll.dice), roll)


def _stored_roll(stored: Object, content: str, is_hidden: bool) -> RollImported:
    formula = a_text(stored.get("formula"))
    return RollImported(
        purpose=markup.visible_text(an_object(stored.get("options")).get("flavor")),
        formula=markup.visible_text(formula) if markup.may_hide(formula) else formula,
        dice=tuple(_dice(stored)),
        total=_total_of(stored, content),
        secret=is_hidden,
    )


def _inline(message: Object) -> Iterator[tuple[Object, bool]]:
    """Rolls in the text, such as `[[1d6]]`, and whether each is in a part that players cannot see.

    Beside a message's own rolls they are often the same ones again.
    """
    content = a_text(message.get("content"))
    found = [data.partition("' ")[0].partition("'>")[0] for data in _INLINE.findall(content)]
    seen = Counter(markup.visible_attributes(content, "data-roll") if found and markup.may_hide(content) else found)
    for data in found:
        seen[data] -= 1
        one = an_object(_unescaped(data))
        if not one or any(_dice(one)):  # one that is damaged is still reported
            yield one, seen[data] < 0


def _unescaped(data: str) -> str:
    """Undoes JavaScript's `escape()` on JSON: `%E9` is Latin-1, and `%u043E` is JSON's own `\\u043E`."""
    return unquote(data.replace("%u", "\\u"), "latin-1")


def _speaker(message: Object, users: Mapping[str, str]) -> str:
    """Who sent a message. With no alias and no known user it is an id, which still tells players apart."""
    user = message.get("author") or message.get("user")
    name = fit(an_object(message.get("speaker")).get("alias")) or fit(message.get("alias"))
    name = name or fit(an_object(user).get("name")) or users.get(a_text(user), "")
    return name or (f"user {fit(user)}" if fit(user) else "")


def _dice(stored: Object) -> Iterator[faces.Die]:
    for term in loose.within(stored, _HOLDS_DICE):
        if "faces" in term:
            kind = term.get("class")
            sides = FATE if kind == "FateDie" else None if kind == "Coin" else faces.sides_of(term["faces"])
            yield from faces.dice(sides, pluck(term.get("results"), "result"))


# What a message's HTML says of its rolls, where the stored ones are missing or misleading


def _drawn_rolls(content: str) -> list[RollImported]:
    """The rolls drawn on a message's card. Modules such as Midi QOL store theirs nowhere else."""
    if "dice-total" not in content:
        return []
    try:
        card = markup.fragment(content)
    except Refusal:
        return []
    drawn = [(box, total) for total in card.css(".dice-total") if (box := _box(total))]
    name = card.css_first(".item-name")
    purpose = markup.visible_text(name.html) if name and not markup.is_hidden(name) else ""
    return [_roll_in(box, total, purpose) for box, total in drawn]


def _box(total: LexborNode) -> LexborNode | None:
    """The element round one roll's total. None for a second total in it, such as the damage halved."""
    box = next((node for node in markup.ancestors(total) if markup.classes(node) & {"dice-result", "dice-roll"}), None)
    first = box.css_first(".dice-total") if box else None
    return box if first and first.mem_id == total.mem_id else None


def _roll_in(box: LexborNode, total: LexborNode, purpose: str) -> RollImported:
    formula, shown = box.css_first(".dice-formula"), box.css(".dice-rolls .roll")
    dice = tuple(die for face in shown for die in faces.dice(_sides(face), [face.text()]))
    figure = next(iter(total.text(separator=" ").split()), "")
    return RollImported(
        purpose=purpose,
        formula=markup.visible_text(formula.html) if formula else "",
        dice=dice,
        total=number(figure) if formula or dice else None,
        secret=any(map(markup.is_hidden, filter(None, (total, formula, *shown)))),
    )


def _sides(face: LexborNode) -> int | None:
    classes = markup.classes(face)
    if classes & {"fatedie", "coin"}:
        return FATE if "fatedie" in classes else None
    return next((faces.sides_of(name[1:]) for name in sorted(classes) if re.fullmatch("d[0-9]+", name)), None)


def _total_of(stored: Object, content: str) -> int | float | None:
    """A stored roll's total, put right for Call of Cthulhu.

    That system stores the sum of every tens die and the units die, with each 0 as 10. Whether a second tens die was
    a bonus or a penalty is told only by the result on the card.
    """
    terms = [term for term in loose.within(stored, ["terms"]) if "faces" in term]
    tens = _digits(filter(_is_tens, terms))
    units = _digits(term for term in terms if not _is_tens(term))
    if not tens or len(units) != 1:
        return number(stored.get("total"))
    possible = {10 * ten + units[0] or 100 for ten in tens}
    if len(possible) > 1:
        possible &= set(map(int, _RESULT.findall(content)))
    return possible.pop() if len(possible) == 1 else None


def _is_tens(term: Object) -> bool:
    return a_text(term.get("class")).startswith("CoC7DecaderDie")


def _digits(terms: Iterable[Object]) -> list[int]:
    return [face % 10 for term in terms for face in pluck(term.get("results"), "result") if isinstance(face, int)]
