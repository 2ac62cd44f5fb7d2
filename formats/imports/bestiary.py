"""A bestiary: monsters in JSON or text, each of which a game reads into a foe. It comes in as one secret entry."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from wyrdlog.app import files
from wyrdlog.app.client import Client
from wyrdlog.app.questions import middle_face
from wyrdlog.app.reply import Reply
from wyrdlog.app.text import sheets
from wyrdlog.app.text.line import Line, advice, with_an_option
from wyrdlog.formats.imports import foundry_log
from wyrdlog.formats.imports.parsed_rolls import fit
from wyrdlog.formats.imports.recording import NO_FIELDS
from wyrdlog.ledger.events.core import BestiaryImported, Foe
from wyrdlog.projections.names import plain
from wyrdlog.projections.queries import foe_types
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.campaign import Draft, Signature
from wyrdlog.rules.command import decide
from wyrdlog.rules.common.foes import ImportBestiary, Summon
from wyrdlog.rules.dice import FunctionDice
from wyrdlog.rules.game import game_named, mechanics_named, working_games
from wyrdlog.rules.mechanics import Bestiary
from wyrdlog.wording import counted, listed

LARGEST_FILE = 20 * 2**20
MOST_KINDS = 5_000
LONGEST_NAME = 80
"""This leaves room for the number that `summon` adds."""
CHARACTERS_SNIFFED = 2**20
SKIPS_SHOWN = 10
SHEETS_SHOWN = 3
SPREADSHEETS = (".csv", ".tsv")

_JSON_START = re.compile(r'^[ \t\r\[]*+\{\s*+"|\A\s*+\[\s*+(?:\d++|null)\s*+,', re.MULTILINE)
_CHAT_LOG = re.compile(rf"data-messageid=|\bmsgdata\b|^{foundry_log.HEADING.pattern}", re.MULTILINE)


def game_of(path: Path) -> str | None:
    """The game whose monsters a file holds, by what is near its start. A log that quotes a stat block holds none."""
    opening = _opening(path)
    if not opening or path.suffix.lower() in SPREADSHEETS or _CHAT_LOG.search(opening):
        return None
    is_json = _JSON_START.search(opening)
    bestiaries = ((name, game.bestiary()) for name, game in working_games().items() if game.bestiary)
    return next((name for name, each in bestiaries if (each.is_in_json if is_json else each.is_in_text)(opening)), None)


def _opening(path: Path) -> str:
    """A file's start, whatever its encoding, so that one that cannot be read is still refused as a bestiary."""
    with suppress(OSError):
        if path.is_file():
            with path.open(encoding="utf-8-sig", errors="ignore") as file:
                return file.read(CHARACTERS_SNIFFED).replace("\0", "")
    return ""


class _ParsedBestiary:
    """The foes in a file, the monsters that had to be skipped, and whatever of the rest the game does not use."""

    def __init__(self, path: Path, game: str) -> None:
        self.foes: dict[str, Foe] = {}
        self.skipped: list[str] = []
        self.unused: dict[str, list[str]] = {}
        load = mechanics_named(game).bestiary
        assert load
        self.bestiary = load()
        self.records = _records(path, self.bestiary)
        for number, (written, record) in enumerate(self.records, 1):
            name = fit(written, LONGEST_NAME)
            try:
                self.add(name, record, game)
            except Refusal as refusal:
                self.skipped.append(f"{name or f'Monster {number}'}: {fit(refusal.cause).removesuffix('.')}.")
        if not self.foes:
            raise Refusal(
                f"Cannot import {path}. It has no monster that can be used. {' '.join(self.skipped[:1])}".strip(),
                "Put that right, and import it again.",
            )

    def add(self, name: str, record: Any, game: str) -> None:
        if not name or plain(name) in self.foes:
            raise Refusal("An earlier one has that name" if name else "It has no name", "")
        self.foes[plain(name)] = self.bestiary.read(record, game, self.note)._replace(name=name)

    def note(self, what: str, where: str) -> None:
        self.unused.setdefault(what, []).append(fit(where))


def _records(path: Path, bestiary: Bestiary) -> list[tuple[str, Any]]:
    text = files.read_text(path, LARGEST_FILE)
    found = bestiary.monsters(_parsed(path, text) if _JSON_START.search(text, 0, CHARACTERS_SNIFFED) else text)
    if len(found) > MOST_KINDS:
        raise Refusal(f"{path} has more than {MOST_KINDS:,} monsters.", "Split it into parts.")
    return found


def _parsed(path: Path, text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        cause = f"Cannot import {path}. It is not sound JSON at line {error.lineno}: {error.msg}."
        raise Refusal(cause, "A bestiary is one list of monsters, with nothing before or after it.") from None
    except (RecursionError, ValueError):
        raise Refusal(f"Cannot import {path}. It nests too deep, or has too long a number.", "Check it.") from None


def import_foes(client: Client, path: Path, game: str, signature: Signature, dry_run: bool) -> Reply:
    """Write one entry with each foe in the file that is new, or that differs from the one of its name."""
    campaign, parsed, entry = client.campaign, _ParsedBestiary(path, game), None
    with client.writing(dry_run):
        known = {plain(foe.name): foe for foe in foe_types.bestiary(campaign.history)}
        new = tuple(foe for name, foe in parsed.foes.items() if known.get(name) != foe)
        if new and not dry_run:
            event = BestiaryImported(origin=fit(path.name), foes=new, secret=True)
            entry = campaign.append([Draft(ImportBestiary.tag, NO_FIELDS, [event], signature)])[0].number
    data = {
        "source": "a bestiary",
        "read": len(parsed.records),
        "kinds": len(new),
        "already": len(parsed.foes) - len(new),
        "skipped": len(parsed.skipped),
        "notes": parsed.skipped,
        "unused": [{"what": what, "count": len(where), "where": where} for what, where in parsed.unused.items()],
        "entry": entry,
        "dry_run": dry_run,
    }
    return Reply.of(data, *_lines(parsed, game, new, dry_run))


def _lines(parsed: _ParsedBestiary, game: str, foes: Sequence[Foe], dry_run: bool) -> Iterator[Line]:
    new = len(foes)
    yield Line(f"Read {counted(len(parsed.records), 'monster')} of {game_named(game).title}.", "title")
    summary = f"{'Would import' if dry_run else 'Imported'} {counted(new, 'kind')}" if new else "No new kinds"
    if already := len(parsed.foes) - new:
        summary += f"; {already:,} came in before"
    yield Line(f"{summary}.", "good" if new else "warn")
    if dry_run:
        yield from _to_check(foes)
    yield from (Line(text, "warn", "Skipped ") for text in parsed.skipped[:SKIPS_SHOWN])
    if more := parsed.skipped[SKIPS_SHOWN:]:
        yield with_an_option(f"Skipped {len(more):,} more.", "--json lists them.", "warn")
    if parsed.unused:
        yield Line("Not used, or guessed, and so yours to play from the book:")
    for what, where in sorted(parsed.unused.items(), key=lambda found: -len(found[1])):
        yield Line(f"{what}: {len(where):,} ({'such as ' if where[1:] else ''}{where[0]})", lead="    ")
    if new and not dry_run:
        yield advice("`$next` lists them, and `wyrdlog summon KIND N` brings them in.", "bestiary")


def _to_check(foes: Sequence[Foe]) -> Iterator[Line]:
    """The first few foes as `summon` would make them, and the names of the rest."""
    for foe in foes[:SHEETS_SHOWN]:
        state = decide(Summon(kind=foe.name, foe=foe, numbers=(0,)), State(), FunctionDice(middle_face), 1).state
        for who in state.characters.values():
            yield from sheets.sheet(who, state)
    if rest := foes[SHEETS_SHOWN:]:
        yield Line(f"The others are {listed(foe.name for foe in rest)}.")
