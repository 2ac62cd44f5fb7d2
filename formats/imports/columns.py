"""Finding a spreadsheet's header, and what each of its columns holds."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice
from typing import NamedTuple

from wyrdlog.formats.imports import faces
from wyrdlog.formats.imports.parsed_rolls import LONGEST_NAME, fit, number
from wyrdlog.projections.names import plain
from wyrdlog.refusal import Refusal
from wyrdlog.wording import listed

USUAL_NAMES = {
    "speaker": "character, character name, speaker, pc, who, roller, rolled by, actor, name, player, player name, "
    "sender, user, username, author",
    "session": "session, episode, session number, session no, ep",
    "date": "date, day, session date",
    "time": "time, timestamp, date time, when, at, rolled at, created at",
    "purpose": "purpose, type of roll, roll type, skill, check, reason, for, action, label, flavor, flavour, type, "
    "title, description",
    "formula": "formula, roll formula, dice formula, notation, dice notation, expression",
    "die": "die, die type, dice type, die size, sides",
    "faces": "faces, dice results, die results, individual rolls, individual dice",
    "natural": "natural, natural value, natural roll, nat, raw, raw roll, die roll, die result, face, unmodified, d20",
    "total": "total, total value, roll total, total roll, result, roll result, final, value, score, results",
    "secret": "secret, whisper, whispered, private, hidden, blind, gm only, visibility",
    "remark": "notes, note, remark, remarks, comment, comments",
}
"""The headers that each field may have, the likeliest first."""
VAGUE_NAMES = ("roll", "rolls", "rolled", "dice", "diceroll", "dicerolled")
"""Headers whose field is told by what the column holds."""
RESULTS = {"total", "natural", "faces"}
SEPARATORS = ",;\t|"
ROWS_SEARCHED = 50
MOST_COLUMNS = 1_000

_AMBIGUOUS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_FRACTION = re.compile(r"[+-]?[0-9]+([.,])(?:[0-9]{1,2}|[0-9]{4,})")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([., '])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Spreadsheet(NamedTuple):
    header: list[str]
    columns: dict[str, int]
    """Each field's index in a row."""
    rows: list[Row]
    separator: str


def header_key(header: str) -> str:
    """A header in the form for comparing, in which `Type of Roll`, `type_of_roll` and `TypeOfRoll?` are equal."""
    return re.sub(r"[\W_]", "", plain(header[:LONGEST_NAME])) or header


_USUAL = {field: [header_key(name) for name in names.split(",")] for field, names in USUAL_NAMES.items()}


def parse(text: str, chosen: Mapping[str, str]) -> Spreadsheet:
    """A CSV's rows, and the column for each field. `chosen` gives the header for each field that the user named."""
    separator, header = _header(text, chosen)
    rows = [row for row in _rows(text, separator, strict=True) if row.line > header.line]
    names = list(map(header_key, header.cells))
    if {"entry", "verb", "standing"} <= set(names):
        raise Refusal("It is wyrdlog's own spreadsheet, which is only for reading.", "Import a .jsonl export instead.")
    columns = _named(names, chosen)
    for index, name in enumerate(names):
        if name in VAGUE_NAMES and index not in columns.values():
            values = [row.cells[index] for row in rows if any(row.cells[index : index + 1])]
            columns.setdefault(_by_content(values[:ROWS_SEARCHED], "total" in columns), index)
    has = f"Its columns are {listed((fit(cell, 30) for cell in header.cells if cell), most=20)}."
    for wanted in chosen.values():
        if header_key(wanted) not in names:
            raise Refusal(f"It has no column called '{wanted}'.", has)
    if not columns.keys() & RESULTS:
        raise Refusal(
            "It is no log of Roll20's or Foundry's, and has no column that is known to hold the rolls.",
            f"{has} Name the one with --column total=HEADER.",
        )
    return Spreadsheet(header.cells, columns, rows, separator)


def _header(text: str, chosen: Mapping[str, str]) -> tuple[str, Row]:
    """The separator and the header: the early row that has the most known names, or else the most cells."""
    candidates: list[tuple[tuple[int, int, int], str, Row]] = []
    for separator in SEPARATORS:
        with suppress(Refusal):  # under the wrong separator a cell may be of any length
            for row in islice(_rows(text, separator, strict=False), ROWS_SEARCHED):
                names = [header_key(cell) for cell in row.cells[:MOST_COLUMNS] if cell]
                known = len(_named(names, chosen)) + len(set(names) & set(VAGUE_NAMES))
                candidates.append(((known, 0 if known else len(names), -row.line), separator, row))
    if not candidates:
        raise Refusal("It has no rows that can be read.", "`$next` lists what can be read.", next="import --help")
    _, separator, header = max(candidates, key=lambda candidate: candidate[0])
    if len(header.cells) > MOST_COLUMNS:
        raise Refusal(f"It has more than {MOST_COLUMNS:,} columns.", "Keep only those about the rolls.")
    return separator, header


def _rows(text: str, separator: str, strict: bool) -> Iterator[Row]:
    reader = csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(cells := list(map(fit, cells))):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as fault:
        raise Refusal(f"The row at line {line} cannot be read ({fault}).", 'Look for a stray " there.') from None


def _named(names: Sequence[str], chosen: Mapping[str, str]) -> dict[str, int]:
    """The column for each field whose header was chosen, or is a usual one."""
    columns = {
        field: names.index(header_key(header)) for field, header in chosen.items() if header_key(header) in names
    }
    free = set(names) - {header_key(header) for header in chosen.values()}
    for field, usual in _USUAL.items():
        if name := next((name for name in usual if name in free), None):
            columns.setdefault(field, names.index(name))
    return columns


def _by_content(values: Sequence[str], has_total: bool) -> str:
    """The field that a column holds, going by its values. One called Roll or Dice may hold almost anything."""

    def kind(value: str) -> str:
        if number_in(value) is not None or re.match("nat ?[0-9]", value.lower()):
            return "natural" if has_total else "total"
        return "formula" if faces.terms(value) else "purpose" if re.search(r"[^\W\d]", value) else "faces"

    kinds = list(map(kind, values))
    if "faces" in kinds and set(kinds) <= {"faces", "natural"}:
        return "faces"
    return max(kinds, key=kinds.count, default="total")


# Numbers as spreadsheets format them


def decimal_mark(column: Iterable[str], separator: str) -> str:
    """A column's decimal mark, going by its fractions, or else by commas between the cells. Empty if neither tells."""
    marks = {found[1] for text in column if (found := _FRACTION.fullmatch(text))}
    return marks.pop() if len(marks) == 1 else "." if separator == "," and not marks else ""


def number_in(text: str, mark: str = "") -> int | float | None:
    """The number in a cell, or None. `1,234` and `1.234` are read only if the decimal mark is known."""
    text = plain(text).removeprefix("'").replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
    if negative := re.fullmatch(r"\((.+)\)|(.+)-", text):
        text = f"-{negative[1] or negative[2]}"
    if not mark and _AMBIGUOUS.fullmatch(text):
        return None
    if (grouped := _GROUPED.fullmatch(text)) and grouped[1] != mark:
        text = text.replace(grouped[1], "")
    return number(text.replace(",", "."))
