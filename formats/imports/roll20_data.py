"""Roll20's chat archive, as the page's source has it: pages of messages by id, as base64 JSON in `msgdata`."""

import re
from base64 import b64decode

from wyrdlog.formats.imports import faces, loose, markup, parsed_rolls, roll20, times
from wyrdlog.formats.imports.loose import Object, a_list, a_text, an_object, pluck
from wyrdlog.formats.imports.parsed_rolls import ParsedRolls, fit, number
from wyrdlog.ledger.events.core import RollImported
from wyrdlog.ledger.notation import FATE
from wyrdlog.projections.progress import tracked
from wyrdlog.refusal import Refusal

VARIABLE = re.compile(r"""\bmsgdata\s*=\s*["']([^"']*)""")
PUBLIC_TYPES = ("general", "rollresult", "advancedroll", "emote", "desc")
"""Any other type of message is taken to be secret."""

_HEADING = re.compile(r"\{\{(?:rname|name|title)=([^{}]+)\}\}|\{\{rname=\^\{([^{}]+)\}")


def read(encoded: str) -> ParsedRolls:
    try:
        pages = loose.load(b64decode(encoded))
    except ValueError:
        raise Refusal("Its `msgdata` is cut short or damaged.", "Save the chat archive again.") from None
    messages = {id: message for page in a_list(pages) or [pages] for id, message in an_object(page).items()}
    parsed = ParsedRolls(roll20.SOURCE, roll20.PREFIX, read=len(messages))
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
    named = _HEADING.search(content)
    heading = fit(named[1] or named[2]) if named else ""
    speaker = roll20.speaker_in(fit(message.get("who")))
    at = roll20.time_of(id) or times.of_epoch(message.get(".priority"))
    is_secret = message.get("type") not in PUBLIC_TYPES or any(map(message.get, ("secret", "target", "whisper")))
    reason = parsed_rolls.UNREADABLE if message.get("rolls") or "basicdiceroll" in content else parsed_rolls.NO_ROLL
    found_so_far = len(parsed.found)
    for typed, stored, needs_no_dice in rolls:
        result = an_object(stored)
        terms = [term for term in loose.within(result, ["rolls"]) if term.get("type") == "R"]
        dice = tuple(die for term in terms if not term.get("table") for die in _dice(term))
        if (total := number(result.get("total"))) is None:
            reason = parsed_rolls.UNREADABLE
        elif not dice and (terms or not needs_no_dice):
            reason = parsed_rolls.TABLE_DRAW if any(term.get("table") for term in terms) else parsed_rolls.ARITHMETIC
        else:
            formula, purpose = faces.split_purpose(a_text(typed))
            roll = RollImported(purpose=heading or purpose, formula=formula, dice=dice, total=total)
            parsed.add(id, roll.but(speaker=speaker, at=at, secret=is_secret))
    cards = markup.fragment(content).css(".dnd-2024") if "dnd-2024" in content else []
    for character, shown in roll20.sheet_rolls(cards):
        parsed.add(id, shown.as_roll(character or speaker, at, is_secret))
    return reason if len(parsed.found) == found_so_far else ""


def _dice(term: Object) -> list[faces.Die]:
    sides = FATE if term.get("fate") else faces.sides_of(term.get("sides"))
    is_altered = an_object(term.get("mods")).keys() & {"compounding", "penetrating"}
    return list(faces.dice(None if is_altered else sides, pluck(term.get("results"), "v")))
