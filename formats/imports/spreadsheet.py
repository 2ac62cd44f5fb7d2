"""A CSV of rolls, one to a row, as people keep them."""

import re
from collections.abc import Iterator, Mapping

from wyrdlog.formats.imports import columns, faces, figures, naturals, times
from wyrdlog.formats.imports.columns import RESULTS, Sheet, bare
from wyrdlog.formats.imports.parsed_rolls import ParsedRolls, fit, roll
from wyrdlog.projections.names import plain
from wyrdlog.projections.progress import tracked
from wyrdlog.wording import counted, listed

Cells = dict[str, str]

NOT_KNOWN = {"", "unknown", "?", "-", "\N{EM DASH}", "\N{EN DASH}", "n/a", "#n/a", "na", "none", "null", "nan"}
PUBLIC = {*NOT_KNOWN, "no", "n", "false", "f", "0", "public", "open", "everyone", "all"} - {"unknown", "?"}
"""Anything else in the secret column makes the roll secret."""

_NATURAL = re.compile(r"nat(?:ural)?\.? ?([0-9]{1,3})", re.IGNORECASE)
_SUMMARY = re.compile(r"(?:grand |sub ?)?totals?:?|sum:?|average:?", re.IGNORECASE)


def read(text: str, chosen: Mapping[str, str], order: times.Order | None) -> ParsedRolls:
    sheet = columns.sheet(text, chosen)
    findings = ParsedRolls("a spreadsheet", "csv", "row", len(sheet.rows))
    rows = dict(_rolls(sheet, findings))
    written = {line: _when(cells) for line, cells in rows.items()}
    order = order or times.order_of(written)
    d20s = _d20_purposes(sheet, rows)
    mark = figures.decimal_mark((cells["total"] for cells in rows.values()), sheet.separator)
    worded, is_dated = [], True
    for line, cells in tracked(list(rows.items()), "Reading"):
        when, total, dice = times.spelled(written[line], order), figures.read(cells["total"], mark), _dice(cells, d20s)
        is_dated = is_dated and bool(times.SPELLED.fullmatch(when))
        words = "" if total is not None or _NATURAL.fullmatch(cells["total"]) else _known(cells["total"])
        if words:
            worded.append(line)
        session = f"session {cells['session']}" if cells["session"].isdigit() else cells["session"]
        found = roll(
            speaker=cells["speaker"],
            at=", ".join(filter(None, (when, session))) if times.SPELLED.match(when) else f"{session} {when}",
            purpose=cells["purpose"],
            formula=cells["formula"],
            dice=dice,
            total=total,
            secret=cells["secret"].lower() not in PUBLIC,
            remark="; ".join(filter(None, (words and f"total {words}", cells["remark"]))),
        )
        # Spreadsheets drop the seconds from a date when they save it, and notes get edited: neither is in the key.
        minute = when[:16].removesuffix(" 00:00") if times.SPELLED.fullmatch(when) else when
        texts = (cells["speaker"], cells["session"], minute, cells["purpose"], cells["formula"].replace(" ", ""))
        findings.add((*map(plain, texts), total, [face for _, face in dice]), found)
    if is_dated:
        findings.sort()
    findings.notes += _notes(sheet, findings, worded)
    return findings


def _rolls(sheet: Sheet, findings: ParsedRolls) -> Iterator[tuple[int, Cells]]:
    width, blank = len(sheet.header), dict.fromkeys(columns.USUAL_NAMES, "")
    for line, row in sheet.rows:
        if any(row[width:]) and sheet.columns.get("remark") == width - 1:  # a note with an unquoted comma
            row = [*row[: width - 1], f"{sheet.separator} ".join(filter(None, row[width - 1 :]))]
        cells = blank | {field: row[place] for field, place in sheet.columns.items() if place < len(row)}
        if row[:width] == sheet.header:
            reason = "the header again"
        elif any(row[width:]):
            reason = "more cells than the header has"
        elif _SUMMARY.fullmatch(next(filter(None, row))):
            reason = "a row of totals"
        elif not _is_roll(cells, sheet, is_lone_cell=sum(map(bool, row)) == 1):
            reason = "no roll in the row"
        else:
            yield line, cells
            continue
        findings.skip(reason, f"line {line:,}")


def _is_roll(cells: Cells, sheet: Sheet, is_lone_cell: bool) -> bool:
    """A roll whose result no one caught is still a roll. A heading, a footnote, a sum or a row of dashes is not."""
    if is_lone_cell:
        return "speaker" not in sheet.columns and (figures.read(cells["total"]), _natural(cells)) != (None, None)
    results = [cells[field] for field in (*RESULTS, "formula")]
    signs = (cells["speaker"], cells["purpose"], any(results))
    return any(map(_known, results)) or sum(map(bool, signs)) > 1


def _when(cells: Cells) -> str:
    """A time that has its own date needs no other."""
    has_date = re.search(r"[0-9]{4}|[0-9]/[0-9]", cells["time"])
    return cells["time"] if has_date else f"{cells['date']} {cells['time']}".strip()


def _known(text: str) -> str:
    return "" if text.lower() in NOT_KNOWN else text


def _natural(cells: Cells) -> int | None:
    if isinstance(value := figures.read(cells["natural"]), int):
        return value
    found = _NATURAL.fullmatch(cells["natural"]) or _NATURAL.fullmatch(cells["total"])
    return int(found[1]) if found else None


def _named_dice(cells: Cells) -> str:
    """The formula, or else whatever names the die: its own column, or a purpose such as `d100`."""
    die = f"d{cells['die']}" if cells["die"].isdigit() else cells["die"]
    return next((text for text in (cells["formula"], die, cells["purpose"]) if faces.terms(text)), "")


def _d20_purposes(sheet: Sheet, rows: Mapping[int, Cells]) -> set[str]:
    unnamed = [cells for cells in rows.values() if not _named_dice(cells)]
    values = [(plain(cells["purpose"]), value) for cells in unnamed if (value := _natural(cells)) is not None]
    is_headed = "natural" in sheet.columns and "d20" in bare(sheet.header[sheet.columns["natural"]])
    has_nat20 = any(bare(cells[field]) == "nat20" for cells in unnamed for field in ("total", "natural"))
    return naturals.d20_purposes(values, is_headed or has_nat20)


def _dice(cells: Cells, d20s: set[str]) -> list[faces.Die]:
    named, natural = _named_dice(cells), _natural(cells)
    terms = faces.terms(named)
    if shown := re.findall(r"(?<![0-9])-?[0-9]+|(?<![0-9])[-+](?! ?[1-9])", _known(cells["faces"])):
        return list(faces.matched(named, _grouped(shown, terms)))
    if natural is not None and terms:  # of several dice, it might be the sum, or the one that was kept
        return list(faces.dice(terms[0].sides if [term.dice for term in terms] == ["1"] else None, [natural]))
    if natural is not None:
        return list(faces.dice(20 if plain(cells["purpose"]) in d20s else None, [natural]))
    is_one_die = re.fullmatch("1?d[0-9%]+", cells["formula"], re.IGNORECASE)
    return list(faces.matched(named, [[figures.read(cells["total"])]])) if is_one_die else []


def _grouped(shown: list[str], terms: list[faces.Term]) -> list[list[str]]:
    """One run of faces, cut into each term's, if there are just as many as the formula calls for."""
    counts, rest = [int(term.dice) for term in terms], iter(shown)
    if sum(counts) == len(shown):
        return [[next(rest) for _ in range(count)] for count in counts]
    return [shown]


def _notes(sheet: Sheet, findings: ParsedRolls, worded: list[int]) -> Iterator[str]:
    used = sorted(sheet.columns.items(), key=lambda column: column[1])
    yield f"Columns: {', '.join(f'{field}={fit(sheet.header[place], 30)}' for field, place in used)}."
    places = sheet.columns.values()
    if unused := [fit(name, 30) for place, name in enumerate(sheet.header) if name and place not in places]:
        yield f"Not used: {listed(unused)}. --column FIELD=HEADER changes that."
    if worded:
        yield f"Kept as a remark, being no plain number: {counted(len(worded), 'total')}, first at line {worded[0]:,}."
    if dieless := sum(sides is None for found in findings.found for sides, _ in found.roll.dice):
        yield f"Kept, but not counted towards luck, since the die is not known: {counted(dieless, 'face')}."
