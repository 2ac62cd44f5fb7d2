"""An audit, told so as to settle an argument: the answers first, on one screen."""

from collections.abc import Iterator, Sequence
from math import ceil

from wyrdlog.app.reply import Data
from wyrdlog.app.text.audit_steps import roll_in_brief
from wyrdlog.app.text.audit_view import AuditView
from wyrdlog.app.text.line import Line, bar, wrapped
from wyrdlog.app.text.narration import numbered
from wyrdlog.rules.odds.death_odds import Odds
from wyrdlog.wording import counted, entries_listed

MOST_ROWS, WIDTH = 25, 80
STEPS_CHARTED = 7
CAUSES_TOLD = 3
CELLS = 8


def percent(odds: Odds) -> str:
    """An estimate gives its margin, or near either end only a bound, so that no death is ever called impossible."""
    figure = float(odds.chance) * 100
    if odds.samples:
        margin = ceil(odds.margin * 100)
        if round(figure) <= margin:
            return f"under {ceil(figure) + margin}%"
        return f"over {int(figure) - margin}%" if round(figure) + margin >= 100 else f"{figure:.0f}% ±{margin}"
    if 0 < odds.chance < 1 and not 0.05 <= figure < 99.95:
        return "under 0.1%" if figure < 1 else "over 99.9%"
    return f"{figure:.1f}".removesuffix(".0") + "%"


def _rows(lines: Sequence[Line]) -> int:
    return sum(len(list(wrapped(line, WIDTH))) for line in lines)


def _clipped(line: Line, rows: int) -> Line:
    """As many whole sentences as fit, or else as many words. A second row begins with a sentence if it can."""
    text = " ".join(line.text.split())[: (rows + 1) * WIDTH]
    while _rows([line._replace(text=text)]) > rows:
        if sentences := text.removesuffix("...").rpartition(". ")[0]:
            text = f"{sentences}."
        else:
            words = text.removesuffix("...")
            text = f"{(words.rpartition(' ')[0] or words[:-1]).rstrip(',:;')}..."
    by_sentence = line._replace(text=".\n".join(text.rsplit(". ", 1)))
    if line.lead and _rows([line._replace(text=text)]) == _rows([by_sentence]) == 2:
        return by_sentence
    return line._replace(text=text)


# The answers


def going_in(audit: AuditView) -> Line:
    odds = audit.death_chance
    where = f", at entry {audit.start}," if audit.start else ","
    if odds.samples:
        how = f"{percent(odds)}, estimated from {counted(odds.samples, 'trial')}"
    elif not odds.chance:
        return Line("The rules have changed since: under today's, this death could not happen.")
    elif 1 < odds.chance.denominator < 10**4:
        how = f"{percent(odds)} (exactly {odds.chance})"
    else:
        how = percent(odds)
    return Line(f"Going in{where} the chance of this death was {how}.")


def turning_point(audit: AuditView) -> Iterator[Line]:
    if audit.turning_point:
        before, after = audit.swings[audit.turning_point]
        if before.chance < after.chance:
            yield Line(f"It turned at entry {audit.turning_point}: from {percent(before)} to {percent(after)}.")
        elif before.samples:
            yield Line("It never turned: it was all but certain from the start.")
        else:
            yield Line("It never turned: no fall of the dice would have changed it.")


def charted(audit: AuditView) -> list[int]:
    """The first step, the last, and those that moved the odds most."""
    places, swings = list(audit.swings), audit.swings

    def rank(place: int) -> tuple[bool, float]:
        is_key = place in (places[0], places[-1], audit.turning_point)
        return is_key, abs(float(swings[place][1].chance - swings[place][0].chance))

    chosen = sorted(places, key=rank)[-STEPS_CHARTED:]
    return [place for place in places if place in chosen]


def chart_title(audit: AuditView) -> str:
    steps = len(audit.swings)
    which = f"{STEPS_CHARTED} of the {steps:,} steps" if steps > STEPS_CHARTED else "each step"
    return f"The chance of it just before {which}:"


def _chart(audit: AuditView) -> Iterator[Line]:
    places = charted(audit)
    figures = {place: percent(audit.swings[place][0]) for place in places}
    digits, letters = len(str(max(places))), max(map(len, figures.values()))
    yield Line(chart_title(audit), "faint")
    for place in places:
        lead = f"{place:>{digits}} {bar(float(audit.swings[place][0].chance), CELLS)} {figures[place]:>{letters}}  "
        yield Line(audit.gist(place), "harm" if place == audit.turning_point else "", lead)


def _causes(audit: AuditView, heading: str, places: Sequence[int], most: int) -> Iterator[Line]:
    """The latest; but a thorn, or armour left off, is easier to forget than a blow, and so comes first."""
    chosen = sorted(places, key=lambda place: place == audit.fatal or not audit.is_a_blow(place))[-most:]
    told = [place for place in places if place in chosen]
    more = f" ({len(told)} of {len(places)})" if len(told) < len(places) else ""
    if places:
        yield Line(f"{heading}{more}:", "title")
    for place in told:
        yield Line(audit.gist(place), "", f"{place:>{len(str(audit.fatal))}} ")


def what_decided_it(audit: AuditView) -> Iterator[Line]:
    name, roles = audit.name, audit.chain
    harms = [place for place in audit.decisive if roles[place] == "harm"]
    timing = [place for place in audit.decisive if roles[place] == "timing"]
    heading = f"{name} would have lived without {'any one of these' if len(harms) > 1 else 'this'}"
    yield from _causes(audit, heading, harms, CAUSES_TOLD)
    if not harms:
        blows = [place for place, role in roles.items() if role == "harm"]
        yield from _causes(audit, "No one harm decided it alone. It came of these", blows, CAUSES_TOLD)
    yield from _causes(audit, "Help that did not come", [place for place in roles if roles[place] == "no help"], 2)
    if miss := audit.nearest_miss():
        place, test = miss
        roll = roll_in_brief(test)
        yield Line(f"{audit.lives_by(test)} on the roll in entry {place} ({roll}) and {name} lives.", "title")
    if timing:
        yield Line(f"Not to blame: {_few(timing)} mattered only by timing.")
    if audit.unproven:
        yield Line(f"Tried and not proven, as too many dice would be owed: {_few(audit.unproven)}.", "faint")


def _few(places: Sequence[int]) -> str:
    return entries_listed(places) if len(places) <= CAUSES_TOLD else f"entry {places[-1]} and {len(places) - 1} more"


def rulings(audit: AuditView) -> Iterator[Line]:
    disputes, corrected = audit.disputes(), audit.corrected()
    amends = f" The GM has ruled on {_few(corrected)}." if corrected else ""
    if not disputes:
        yield Line(f"None of it is in dispute.{amends}")
    elif len(disputes) > 1:
        yield Line(f"{len(disputes)} of its entries are in dispute. {disputes[-1].text}", "warn")
    else:
        yield disputes[0]


def summary(audit: AuditView) -> list[Line]:
    """Each line has one row, and then a second for as long as there is room, the answers before the chart."""
    opening = [Line(audit.cause, "title"), going_in(audit), *turning_point(audit), Line()]
    lines = [*opening, *_chart(audit), Line(), *what_decided_it(audit), *rulings(audit)]
    fitted = [_clipped(line, 1) for line in lines]
    for i in [*range(len(opening)), *reversed(range(len(opening), len(lines)))]:
        if _rows(fitted) < MOST_ROWS:
            fitted[i] = _clipped(lines[i], 2)
    return fitted


# Every step


def weight(audit: AuditView, place: int) -> str:
    parts = []
    if place in audit.swings:
        before, after = audit.swings[place]
        parts.append(f"Chance of this death: {percent(before)} before, {percent(after)} after.")
    if place in audit.decisive:
        kind = "Decisive" if audit.chain[place] != "timing" else "Decisive only by its timing"
        parts.append(f"{kind}: without it, {audit.name} lives.")
    return " ".join(parts)


def lines(audit: AuditView, in_full: bool) -> Iterator[Line]:
    yield from summary(audit)
    if in_full:
        yield Line()
        for number, told in audit.steps:
            verdict = Line(weight(audit, number), "title" if number in audit.decisive else "")
            yield from numbered(number, [*told, verdict] if verdict.text else told)


def data(audit: AuditView) -> Data:
    odds = audit.death_chance
    return {
        "name": audit.name,
        "life": audit.life,
        "cause": audit.cause,
        "start": audit.start,
        "fatal": audit.fatal,
        "chain": list(audit.chain),
        "roles": audit.chain,
        "decisive": audit.decisive,
        "unproven": audit.unproven,
        "death_chance": float(odds.chance),
        "exact": not odds.samples,
        "whole_table": audit.is_whole_table,
        "margin": odds.margin,
        "fraction": None if odds.samples or odds.chance.denominator > 10**100 else str(odds.chance),
        "odds": {place: float(before.chance) for place, (before, _) in audit.swings.items()},
        "turning_point": audit.turning_point,
        "without": {
            place: {"death_chance": float(odds.chance), "exact": not odds.samples}
            for place, odds in audit.without.items()
        },
        "steps": [{"entry": told.number, "text": "\n".join(line.text for line in told.lines)} for told in audit.steps],
    }
