"""Finds the characters in a file, or says what else it is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from wyrdlog.app import files
from wyrdlog.formats.imports import loose
from wyrdlog.formats.imports.parsed_rolls import fit
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.game import working_games
from wyrdlog.rules.mechanics import NoCharacter, ReadCharacter

LARGEST_FILE = 50 * 2**20
CHARACTERS_SNIFFED = 2**18
SIGNS = ({"baseHitPoints"}, {"isAssignedToPlayer"}, {"prototypeToken"}, {"abilities", "attributes", "proficient"})
"""Keys that show what a file was meant to be, though it cannot be parsed."""
EXPORT_AGAIN = "Export the character again."
BY_HAND = "Characters come in from D&D Beyond or Foundry. Give any other their numbers with `$next`."


class Found(NamedTuple):
    characters: list[tuple[str, ReadCharacter]]
    """Each with the name of their game."""
    skipped: list[Refusal]


def read(path: Path, encoding: str | None) -> Found | None:
    """The characters in a file, or None if it is no file of characters. One that has none to use is refused."""
    if not path.is_file():
        return None
    try:
        records = _records(_text(path, encoding))
    except BadUsage:
        raise
    except Refusal as refusal:
        _refuse_if_known(path, refusal)
        return None
    found = Found([], [])
    for record in records:
        try:
            found.characters.extend(_read(record))
        except Refusal as refusal:
            found.skipped.append(refusal)
        if not any(found):
            return None
    if found.skipped and not found.characters:
        first = min(found.skipped, key=lambda refusal: isinstance(refusal, NoCharacter))
        cause = f"It has no player character to use. {first.cause}" if found.skipped[1:] else first.cause
        raise Refusal(f"Cannot import {path}. {fit(cause)}", first.advice, next=first.next)
    return found if found.characters else None


def _text(path: Path, encoding: str | None) -> str:
    if path.stat().st_size > LARGEST_FILE:
        cause = f"It is larger than {LARGEST_FILE // 2**20} MB, which is the most for characters."
        raise Refusal(cause, "Export each character alone.")
    return files.read_text(path, LARGEST_FILE, encoding or "UTF-8")


def _refuse_if_known(path: Path, fault: Refusal) -> None:
    """Refuse a file that is not JSON, if it is a PDF or begins as a character does."""
    with suppress(OSError), path.open("rb") as file:
        if file.read(5) == b"%PDF-":
            hint = "For a character, import their JSON from D&D Beyond or Foundry. For a monster, save its text."
            raise Refusal(f"Cannot import {path}. It is a PDF.", hint)
    keys = loose.keys_near_the_start(path, CHARACTERS_SNIFFED)
    if "speaker" not in keys and any(sign <= keys for sign in SIGNS):
        raise Refusal(f"Cannot import {path} as a character. {fault.cause}", fault.advice)


def _records(text: str) -> list[Any]:
    """One JSON value, the members of a list, or the documents of a database that has one on each line."""
    try:
        whole = loose.load(text)
    except ValueError as fault:
        lines = [line for line in re.split("[\r\n]+", text) if line.strip()]
        if not (lines and "_id" in loose.an_object(lines[0])) or "speaker" in loose.an_object(lines[0]):
            raise Refusal(f"Its JSON is damaged: {fault}.", EXPORT_AGAIN) from None
        return _documents(lines)
    return whole if isinstance(whole, list) else [whole]


def _documents(lines: list[str]) -> list[Any]:
    """The last line for an id wins, and may delete it. So a damaged line could leave an older one in force."""
    by_id = {}
    for number, line in enumerate(lines, 1):
        if not (document := loose.an_object(line)):
            raise Refusal(f"Line {number:,} is damaged.", "Close Foundry, and copy the file again.")
        by_id[str(document.get("_id"))] = document
    return [document for document in by_id.values() if "_id" in document and not document.get("$$deleted")]


def _read(record: Any) -> Iterator[tuple[str, ReadCharacter]]:
    top = loose.an_object(record)
    if loose.an_object(top.get("build")).keys() >= {"class", "ancestry"}:
        raise Refusal("It is a Pathfinder character from Pathbuilder.", BY_HAND, next="add")
    if "attribs" in top or "attribs" in loose.an_object(top.get("character")):
        raise Refusal("It is a character from Roll20.", BY_HAND, next="add")
    for name, game in working_games().items():
        if game.read_character and (character := game.read_character(record)):
            yield name, character
            return
