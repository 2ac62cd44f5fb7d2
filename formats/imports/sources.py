"""Reads the rolls in any file, by finding which tool wrote it. The content decides that, and never the name."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from wyrdlog.app import files
from wyrdlog.formats.imports import foundry, foundry_log, foundry_world, roll20, spreadsheet, times
from wyrdlog.formats.imports.parsed_rolls import ParsedRolls
from wyrdlog.refusal import BadUsage, Refusal

LARGEST_FILE = 200 * 2**20
OPENING = 4_000
"""How many characters of a file are looked at to tell its format."""

SAVE_AS_CSV = "Save the sheet as CSV in UTF-8, and import that."
OTHER_ENCODING = (
    "Save it again as UTF-8, or name its encoding: --encoding windows-1252 for a plain CSV from Excel in a Western "
    "language, or --encoding utf-16 for its Unicode text."
)
NOT_TEXT = {
    ".xlsx": SAVE_AS_CSV,
    ".xls": SAVE_AS_CSV,
    ".ods": SAVE_AS_CSV,
    ".ldb": foundry_world.WHICH_FOLDER,
    ".log": f"Save it again as UTF-8, unless it is from a Foundry world. {foundry_world.WHICH_FOLDER}",
    ".zip": "Unpack it first.",
}


def read(path: Path, columns: Mapping[str, str], order: times.Order | None, encoding: str | None) -> ParsedRolls:
    try:
        if folder := foundry_world.folder_of(path):
            if columns or order or encoding:
                raise BadUsage(f"--column, --dates and --encoding do not apply to {path}.", "Leave them out.")
            with naming_the_file(path):
                return foundry_world.read(folder, LARGEST_FILE)
        text = _text(path, encoding or "UTF-8")
    except OSError as error:
        raise files.trouble_with(path, error) from None
    with naming_the_file(path):
        return of_text(text, columns, order)


@contextmanager
def naming_the_file(path: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise type(refusal)(f"Cannot import {path}. {refusal.cause}", refusal.advice, next=refusal.next) from None


def _text(path: Path, encoding: str) -> str:
    try:
        return files.read_text(path, LARGEST_FILE, encoding)
    except files.NotText as refusal:
        raise Refusal(refusal.cause, NOT_TEXT.get(path.suffix.lower(), OTHER_ENCODING)) from None


def of_text(text: str, columns: Mapping[str, str], order: times.Order | None) -> ParsedRolls:
    opening = text.lstrip()[:OPENING]
    if not opening:
        raise Refusal("It is empty.", "Export it again.")
    parsed = _chat_log(text, opening)
    if parsed and (columns or order):
        raise BadUsage(f"--column and --dates are for spreadsheets, and this is {parsed.source}.", "Leave them out.")
    return parsed or spreadsheet.read(text, columns, order)


def _chat_log(text: str, opening: str) -> ParsedRolls | None:
    """The rolls in a chat log of Roll20's or Foundry's, or None if the text is neither."""
    if re.match(r'\{\s*["}]|\[\s*[\[\]{]', opening):
        return foundry.read(text, {})
    if opening.startswith("<") or re.search("<div [^<>]*data-messageid=", opening):
        return roll20.read(text)
    is_headed = any(foundry_log.HEADING.match(line.strip()) for line in opening.splitlines())
    if is_headed and (foundry_log.RULE in text or foundry_log.HEADING.match(opening)):
        return foundry_log.read(text)
    is_json_below_a_title = re.search(r'^(?:\{"|[\[{]\r?$)', opening, re.MULTILINE)
    return foundry.read(text, {}) if is_json_below_a_title else None
