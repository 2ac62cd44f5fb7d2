"""The text and the JSON of an audit. The text is meant to settle an argument, so its answers fit on one screen."""

from collections.abc import Iterator, Sequence
from math import ceil

from wyrdlog.app.reply import Data
from wyrdlog.app.text.audit_view import AuditView, roll_in_brief
from wyrdlog.app.text.line import Line, bar, wrapped
from wyrdlog.app.text.narration import Statement, numbered
from wyrdlog.rules.odds.death_odds import Odds
from wyrdlog.wording import counted, entries_listed

MOST_ROWS, WIDTH = 25, 80
STEPS_CHARTED = 7
CAUSES_SHOWN = 3
BAR_WIDTH = 8


def percent(odds: Odds) -> str:
    """`6.8%`, or `40% ±2` for an estimate. Near either end it is only a bound, so no death is called impossible."""
    figure = float(odds.chance) * 100
    if odds.samples:
        margin = ceil(odds.margin * 100)
        if round(figure) <= margin:
            return f"under {ceil(figure) + margin}%"
        return f"over {int(figure) - margin}%" if round(figure) + margin >= 100 else f"{figure:.0f}% ±{margin}"
    if 0 < odds.chance < 1 and not 0.05 <= figure < 99.95:
        return "under 0.1%" if figure < 1 else "over 99.9%"
    return f"{figure:.1f}".removesuffix(".0") + "%"


def _height(*lines: Line) -> int:
    return sum(len(list(wrapped(line, WIDTH))) for line in lines)


def _clipped(statement: Statement, rows: int) -> Line:
    """As many whole sentences as fit, or else as many words. A second row begins with a sentence if it can."""

    def line(text: str) -> Line:
        return Line(text, statement.tone, statement.lead)

    sentences = [" ".join(sentence.split()) for sentence in statement.sentences]
    while len(sentences) > 1 and _height(line(" ".join(sentences))) > rows:
        sentences.pop()
    text = words = " ".join(sentences)[: (rows + 1) * WIDTH]
    while _height(line(text)) > rows:
        words = (words.rpartition(" ")[0] or words[:-1]).rstrip(",:;.")
        text = f"{words}..."
    *earlier, last = sentences
    by_sentence = line(f"{' '.join(earlier)}\n{last}")
    takes_two_rows = _height(line(text)) == _height(by_sentence) == 2
    return by_sentence if earlier and statement.lead and takes_two_rows else line(text)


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
    """The steps to chart: the first, the last, and those that moved the odds most."""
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


def _chart(audit: AuditView) -> Iterator[Line | Statement]:
    places = charted(audit)
    figures = {place: percent(audit.swings[place][0]) for place in places}
    digits, letters = len(str(max(places))), max(map(len, figures.values()))
    yield Line(chart_title(audit), "faint")
    for place in places:
        lead = f"{place:>{digits}} {bar(float(audit.swings[place][0].chance), BAR_WIDTH)} {figures[place]:>{letters}}  "
        yield Statement(audit.summary(place), "harm" if place == audit.turning_point else "", lead)


def _causes(audit: AuditView, heading: str, places: Sequence[int], most: int) -> Iterator[Line | Statement]:
    """A heading, and the latest `most` of these steps under it.

    A thorn, or armour left off, is easier to forget than a blow, so such steps are chosen before blows.
    """
    chosen = sorted(places, key=lambda place: place == audit.fatal or not audit.is_a_blow(place))[-most:]
    shown = [place for place in places if place in chosen]
    more = f" ({len(shown)} of {len(places)})" if len(shown) < len(places) else ""
    if places:
        yield Line(f"{heading}{more}:", "title")
    for place in shown:
        yield Statement(audit.summary(place), "", f"{place:>{len(str(audit.fatal))}} ")


def what_decided_it(audit: AuditView) -> Iterator[Line | Statement]:
    name, roles = audit.name, audit.chain
    harms = [place for place in audit.decisive if roles[place] == "harm"]
    timing = [place for place in audit.decisive if roles[place] == "timing"]
    heading = f"{name} would have lived without {'any one of these' if len(harms) > 1 else 'this'}"
    yield from _causes(audit, heading, harms, CAUSES_SHOWN)
    if not harms:
        blows = [place for place, role in roles.items() if role == "harm"]
        yield from _causes(audit, "No one harm decided it alone. It came of these", blows, CAUSES_SHOWN)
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
    """`entries 4 and 7`, or `entry 9 and 5 more`."""
    return entries_listed(places) if len(places) <= CAUSES_SHOWN else f"entry {places[-1]} and {len(places) - 1} more"


def rulings(audit: AuditView) -> Iterator[Statement]:
    """Which of the steps are in dispute, or else which were corrected."""
    disputes, corrected = audit.disputes(), audit.corrected()
    if disputes:
        place, dispute = disputes[-1]
        count = [f"{len(disputes)} of its entries are in dispute."] if len(disputes) > 1 else []
        yield Statement((*count, f"Entry {place} is in dispute, {dispute}"), "warn")
    else:
        ruled = [f"The GM has ruled on {_few(corrected)}."] if corrected else []
        yield Statement(("None of it is in dispute.", *ruled))


def summary(audit: AuditView) -> list[Line]:
    """The answers, within one screen. Each line gets one row, and a second while there is room, the chart's last."""
    opening = [Line(audit.cause, "title"), going_in(audit), *turning_point(audit), Line()]
    lines: list[Line | Statement] = [*opening, *_chart(audit), Line(), *what_decided_it(audit), *rulings(audit)]
    statements = [Statement.of(line) if isinstance(line, Line) else line for line in lines]
    fitted = [_clipped(statement, 1) for statement in statements]
    for i in [*range(len(opening)), *reversed(range(len(opening), len(lines)))]:
        if _height(*fitted) < MOST_ROWS:
            fitted[i] = _clipped(statements[i], 2)
    return fitted


# The rest: every step in full, and the JSON


def weight(audit: AuditView, place: int) -> str:
    """How a step moved the odds, and whether it was decisive."""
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
        for number, body in audit.steps.items():
            verdict = Line(weight(audit, number), "title" if number in audit.decisive else "")
            yield from numbered(number, [*body, verdict] if verdict.text else body)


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
        "steps": [
            {"entry": place, "text": "\n".join(line.text for line in body)} for place, body in audit.steps.items()
        ],
    }
