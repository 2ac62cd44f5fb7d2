"""A CSV of rolls, one to a row, as people keep them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from wyrdlog.app.text.line import Line, with_an_option
from wyrdlog.formats.imports import columns, faces, times
from wyrdlog.formats.imports.columns import RESULTS, Spreadsheet, header_key, number_in
from wyrdlog.formats.imports.parsed_rolls import ParsedRolls, fit
from wyrdlog.ledger.events.core import RollImported
from wyrdlog.projections.names import plain
from wyrdlog.projections.progress import tracked
from wyrdlog.wording import counted, listed

Cells = dict[str, str]
"""One row's text, by field."""

NOT_KNOWN = {"", "unknown", "?", "-", "\N{EM DASH}", "\N{EN DASH}", "n/a", "#n/a", "na", "none", "null", "nan"}
PUBLIC = {*NOT_KNOWN, "no", "n", "false", "f", "0", "public", "open", "everyone", "all"} - {"unknown", "?"}
"""Anything else in the secret column makes the roll secret."""
FEWEST_VALUES = 20
SHARE_THAT_FITS = 0.95
"""Sheets kept by people have slips."""
FEWEST_TO_RULE_OUT = 10
"""A d20 stays at 12 or under for this long less than once in a hundred tries."""

_NATURAL = re.compile(r"nat(?:ural)?\.? ?([0-9]{1,3})", re.IGNORECASE)
_SUMMARY = re.compile(r"(?:grand |sub ?)?totals?:?|sum:?|average:?", re.IGNORECASE)
_OTHER_DICE = re.compile(r"damage|dmg|heal|hit (?:point|di)|\bhp\b|percent")


def read(text: str, chosen: Mapping[str, str], order: times.Order | None) -> ParsedRolls:
    table = columns.parse(text, chosen)
    parsed = ParsedRolls("a spreadsheet", "csv", "row", len(table.rows))
    rows = dict(_rolls(table, parsed))
    written = {line: _time(cells) for line, cells in rows.items()}
    order = order or times.order_of(written)
    d20s = _d20_purposes(table, rows)
    mark = columns.decimal_mark((cells["total"] for cells in rows.values()), table.separator)
    unread_totals, is_dated = [], True
    for line, cells in tracked(list(rows.items()), "Reading"):
        when, total, dice = times.spelled(written[line], order), number_in(cells["total"], mark), _dice(cells, d20s)
        is_dated = is_dated and bool(times.SPELLED.fullmatch(when))
        words = "" if total is not None or _NATURAL.fullmatch(cells["total"]) else _known(cells["total"])
        if words:
            unread_totals.append(line)
        session = f"session {cells['session']}" if cells["session"].isdigit() else cells["session"]
        roll = RollImported(
            speaker=cells["speaker"],
            at=", ".join(filter(None, (when, session))) if times.SPELLED.match(when) else f"{session} {when}",
            purpose=cells["purpose"],
            formula=cells["formula"],
            dice=tuple(dice),
            total=total,
            secret=cells["secret"].lower() not in PUBLIC,
            remark="; ".join(filter(None, (words and f"total {words}", cells["remark"]))),
        )
        # Spreadsheets drop the seconds from a date when they save it, and notes get edited: neither is in the key.
        minute = when[:16].removesuffix(" 00:00") if times.SPELLED.fullmatch(when) else when
        texts = (cells["speaker"], cells["session"], minute, cells["purpose"], cells["formula"].replace(" ", ""))
        parsed.add((*map(plain, texts), total, [face for _, face in dice]), roll)
    if is_dated:
        parsed.sort()
    parsed.notes += _notes(table, parsed, unread_totals)
    return parsed


def _rolls(table: Spreadsheet, parsed: ParsedRolls) -> Iterator[tuple[int, Cells]]:
    """The line number and cells of each row that is a roll. The other rows are noted as skipped."""
    width, blank = len(table.header), dict.fromkeys(columns.USUAL_NAMES, "")
    for line, row in table.rows:
        if any(row[width:]) and table.columns.get("remark") == width - 1:  # a note with an unquoted comma
            row = [*row[: width - 1], f"{table.separator} ".join(filter(None, row[width - 1 :]))]
        cells = blank | {field: row[index] for field, index in table.columns.items() if index < len(row)}
        if row[:width] == table.header:
            reason = "the header again"
        elif any(row[width:]):
            reason = "more cells than the header has"
        elif _SUMMARY.fullmatch(next(filter(None, row))):
            reason = "a row of totals"
        elif not _is_roll(cells, table, is_lone_cell=sum(map(bool, row)) == 1):
            reason = "no roll in the row"
        else:
            yield line, cells
            continue
        parsed.skip(reason, f"line {line:,}")


def _is_roll(cells: Cells, table: Spreadsheet, is_lone_cell: bool) -> bool:
    """Whether a row is a roll, even one whose result no one caught. A heading, a footnote or a row of dashes is not."""
    if is_lone_cell:
        return "speaker" not in table.columns and (number_in(cells["total"]), _natural(cells)) != (None, None)
    results = [cells[field] for field in (*RESULTS, "formula")]
    signs = (cells["speaker"], cells["purpose"], any(results))
    return any(map(_known, results)) or sum(map(bool, signs)) > 1


def _time(cells: Cells) -> str:
    """A row's date and time as written. A time that has its own date needs no other."""
    has_date = re.search(r"[0-9]{4}|[0-9]/[0-9]", cells["time"])
    return cells["time"] if has_date else f"{cells['date']} {cells['time']}".strip()


def _known(text: str) -> str:
    return "" if text.lower() in NOT_KNOWN else text


def _natural(cells: Cells) -> int | None:
    """The face before any bonus, from its own column or from a total such as `Nat 20`."""
    if isinstance(value := number_in(cells["natural"]), int):
        return value
    found = _NATURAL.fullmatch(cells["natural"]) or _NATURAL.fullmatch(cells["total"])
    return int(found[1]) if found else None


def _named_dice(cells: Cells) -> str:
    """The formula, or else whatever names the die: its own column, or a purpose such as `d100`."""
    die = f"d{cells['die']}" if cells["die"].isdigit() else cells["die"]
    return next((text for text in (cells["formula"], die, cells["purpose"]) if faces.terms(text)), "")


def _dice(cells: Cells, d20s: set[str]) -> list[faces.Die]:
    named, natural = _named_dice(cells), _natural(cells)
    terms = faces.terms(named)
    if shown := re.findall(r"(?<![0-9])-?[0-9]+|(?<![0-9])[-+](?! ?[1-9])", _known(cells["faces"])):
        return list(faces.dice_by_term(named, _grouped(shown, terms)))
    if natural is not None and terms:  # of several dice, it might be the sum, or the one that was kept
        return list(faces.dice(terms[0].sides if [term.dice for term in terms] == ["1"] else None, [natural]))
    if natural is not None:
        return list(faces.dice(20 if plain(cells["purpose"]) in d20s else None, [natural]))
    is_one_die = re.fullmatch("1?d[0-9%]+", cells["formula"], re.IGNORECASE)
    return list(faces.dice_by_term(named, [[number_in(cells["total"])]])) if is_one_die else []


def _grouped(shown: list[str], terms: list[faces.Term]) -> list[list[str]]:
    """One run of faces, cut into each term's, if there are just as many as the formula calls for."""
    counts, rest = [int(term.dice) for term in terms], iter(shown)
    if sum(counts) == len(shown):
        return [[next(rest) for _ in range(count)] for count in counts]
    return [shown]


def _notes(table: Spreadsheet, parsed: ParsedRolls, unread_totals: list[int]) -> Iterator[Line]:
    """What to tell the user of how the columns were read."""
    used = sorted(table.columns.items(), key=lambda column: column[1])
    yield Line(f"Columns: {', '.join(f'{field}={fit(table.header[index], 30)}' for field, index in used)}.")
    indexes = table.columns.values()
    if unused := [fit(name, 30) for index, name in enumerate(table.header) if name and index not in indexes]:
        yield with_an_option(f"Not used: {listed(unused)}.", "--column FIELD=HEADER changes that.")
    if unread_totals:
        totals = counted(len(unread_totals), "total")
        yield Line(f"Kept as a remark, being no plain number: {totals}, first at line {unread_totals[0]:,}.")
    if dieless := sum(sides is None for roll in parsed.found.values() for sides, _ in roll.dice):
        yield Line(f"Kept, but not counted towards luck, since the die is not known: {counted(dieless, 'face')}.")


# Whether natural values are a d20's, where a sheet does not say what was rolled


def _d20_purposes(table: Spreadsheet, rows: Mapping[int, Cells]) -> set[str]:
    """The purposes whose natural values are a d20's, among the rows that name no die."""
    unnamed = [cells for cells in rows.values() if not _named_dice(cells)]
    by_purpose = defaultdict(list)
    for cells in unnamed:
        if (value := _natural(cells)) is not None:
            by_purpose[plain(cells["purpose"])].append(value)
    likely = {purpose: values for purpose, values in by_purpose.items() if not _is_another_die(purpose, values)}
    every = [value for values in likely.values() for value in values]
    looks_so = len(every) >= FEWEST_VALUES and 20 in every and _share_that_fits(every) >= SHARE_THAT_FITS
    is_headed = "natural" in table.columns and "d20" in header_key(table.header[table.columns["natural"]])
    has_nat20 = any(header_key(cells[field]) == "nat20" for cells in unnamed for field in ("total", "natural"))
    return set(likely) if is_headed or has_nat20 or looks_so else set()


def _is_another_die(purpose: str, values: list[int]) -> bool:
    is_small = len(values) >= FEWEST_TO_RULE_OUT and max(values) <= 12
    return bool(_OTHER_DICE.search(purpose)) or is_small or _share_that_fits(values) <= 0.75


def _share_that_fits(values: list[int]) -> float:
    return sum(1 <= value <= 20 for value in values) / len(values)
