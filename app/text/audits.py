"""The text and the JSON of an audit. The text is meant to settle an argument, so its answers fit on one screen."""

import re
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from math import ceil

from wyrdlog.app.reply import Data
from wyrdlog.app.text.audit_steps import bears_on, tells_of_anyone
from wyrdlog.app.text.audit_story import story
from wyrdlog.app.text.audit_view import AuditView
from wyrdlog.app.text.deeds import blows_on, kind_of_roll, roll_in_brief
from wyrdlog.app.text.line import Line, bar, wrapped
from wyrdlog.app.text.narration import Statement, numbered
from wyrdlog.projections.queries.death_trail import is_down
from wyrdlog.rules.odds.death_odds import Odds
from wyrdlog.wording import counted, entries_listed, listed

MOST_ROWS, WIDTH = 25, 80
STORY_ROWS, ROWS_A_STEP = 7, 3
STEPS_ON_A_PAGE = 12
MOST_OLDER, MOST_LISTED = 3, 6
BAR_WIDTH = 6
LEAST_TURN = Fraction(1, 20)
ROUND_ODDS = 20
"""A fraction is given as it is up to this denominator, and rounded past it."""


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
    """The odds as the last danger began, in plain words."""
    death, fall, name = audit.death_chance, audit.fall_chance, audit.name
    where = f"Going into entry {audit.start}," if audit.start else "Going in,"
    if not (death.samples or death.chance):
        return Line("The rules have changed since: under today's, this death could not happen.")
    unaided = " if no more help came" if audit.lay_dying else ""
    if is_certain(audit):
        but = (
            ", unless a foe was stopped first"
            if audit.nearest_miss()
            else ": as they were entered, these steps kill however the dice fall"
        )
        return Line(f"{where} the death was certain{unaided}{but}.")
    chances = f"had {_a_chance(death)} of dying"
    if audit.start and is_down(audit.seen[audit.start].before, audit.id):
        chances = f"was already down, and {chances}"
    elif fall == Odds(Fraction(1)):
        chances = f"was sure to go down, and {chances}"
    elif percent(fall) != percent(death):
        chances = f"had {_a_chance(fall)} of going down, and {_a_chance(death)} of dying"
    how = f"estimated from {counted(death.samples, 'trial')}" if death.samples else _times_in(death.chance)
    return Line(f"{where} {name} {chances}{unaided}{how and f' ({how})'}.")


def is_certain(audit: AuditView) -> bool:
    return audit.death_chance == Odds(Fraction(1))


def _a_chance(odds: Odds) -> str:
    figure = percent(odds)
    if not figure[0].isdigit():
        return f"a chance of {figure}"
    article = "an" if re.match(r"8|11\b|18\b", figure) else "a"
    return f"{article} {figure} chance"


def _times_in(chance: Fraction) -> str:
    """`7 in 10` or `about 1 in 40`, or nothing where a percentage is plainer."""
    if not Fraction(1, 1_000) <= chance <= Fraction(19, 20):
        return ""
    near = chance
    if chance.denominator > ROUND_ODDS:
        rounded = (Fraction(round(chance * whole), whole) for whole in (2, 3, 4, 5, 10))
        near = min(Fraction(1, round(1 / chance)), *rounded, key=lambda near: abs(near - chance))
    return f"{'about ' * (near != chance)}{near.numerator} in {near.denominator}" if near < 1 else ""


def turning_point(audit: AuditView) -> Iterator[Line]:
    if audit.turning_point and audit.turning_point != audit.fatal:
        before, after = audit.swings[audit.turning_point]
        if after.chance - before.chance >= LEAST_TURN:
            yield Line(f"It turned at entry {audit.turning_point}, from {percent(before)} to {percent(after)}.")


def by_weight(audit: AuditView) -> list[int]:
    """The steps that are worth telling, the weightiest first. The last danger comes before any older blow."""
    miss, saviours = audit.nearest_miss(), _saviours(audit)
    key = [audit.fatal, audit.fall, miss and miss[0], audit.turning_point, audit.start]

    def weight(place: int) -> tuple[bool, bool, bool, Fraction, bool, bool]:
        replayed, is_recent, decides = audit.seen[place], place in audit.swings, place in saviours
        hurts = any(harm.damage for blow in blows_on(audit.id, replayed) for harm in blow.harms)
        turns = is_recent and any(one.kind in ("status", "help", "failed help") for one in audit.happenings[place])
        is_easily_forgotten = turns or audit.chain[place] == "no help" or (decides and not hurts)
        before, after = audit.swings.get(place, (audit.death_chance,) * 2)
        swing = abs(after.chance - before.chance) - Fraction(before.margin + after.margin)
        swing = max(swing, Fraction(0)) * tells_of_anyone(audit.id, replayed)
        bears = bears_on(audit.id, replayed)
        return place in key, is_easily_forgotten, is_recent and (decides or hurts), swing, decides, hurts or bears

    weights = {place: weight(place) for place in reversed(audit.chain)}
    places = [place for place in sorted(weights, key=weights.__getitem__, reverse=True) if any(weights[place])]
    older = [place for place in places if place not in audit.swings]
    return [place for place in places if place not in older[MOST_OLDER:]]


def _saviours(audit: AuditView) -> list[int]:
    """The decisive steps that did something, and did not only let time pass."""
    return [place for place in audit.decisive if audit.chain[place] != "timing"]


def in_order(audit: AuditView, places: Collection[int]) -> list[int]:
    return [place for place in audit.chain if place in places]


def chart_title(audit: AuditView, shown: int, steps: int) -> str:
    figures = "" if is_certain(audit) else ", and the chance of death after each step"
    return f"How it went{figures}{f' ({shown} of {steps:,} steps)' if shown < steps else ''}:"


def _chart(audit: AuditView, rows: int) -> Iterator[Line]:
    """As many of the weightiest steps as fit in so many rows. One from before the last danger has no figure."""
    places = by_weight(audit)
    figures = {place: percent(after) for place, (_, after) in audit.swings.items() if place in places[:rows]}
    digits, letters = len(str(max(places, default=0))), max(map(len, figures.values()), default=0)
    columns = {place: "" if place in figures else "before" for place in places[:rows]}
    for place in () if is_certain(audit) else figures:
        columns[place] = f"{bar(float(audit.swings[place][1].chance), BAR_WIDTH)} {figures[place]:>{letters}}"
    width = max(map(len, columns.values()), default=0)
    lines: dict[int, Line] = {}
    for place in places[:rows]:
        lead = f"{place:>{digits}} {columns[place]:<{width}}{' ' * (1 + bool(width))}"
        line = _clipped(Statement(audit.summary(place), "harm" if place == audit.fatal else "", lead), ROWS_A_STEP)
        if _height(*lines.values(), line) > rows:
            break
        lines[place] = line
    yield Line(chart_title(audit, len(lines), len(places)), "faint")
    yield from map(lines.__getitem__, in_order(audit, lines))


def what_decided_it(audit: AuditView) -> Iterator[Line]:
    name, saviours = audit.name, _saviours(audit)
    if proven := [place for place in saviours if place not in audit.unproven]:
        yield Line(f"{name} would have lived without {_any_one(proven)}.", "title")
    if unproven := [place for place in saviours if place in audit.unproven]:
        yield Line(f"{name} would very likely have lived without {_any_one(unproven)}.")
    if not saviours:
        yield Line(f"No one blow decided it: without any one, {name} could still have died.", "title")
    if miss := audit.nearest_miss():
        place, test = miss
        roll = f"{kind_of_roll(test).partition(' ')[2]} in entry {place} ({roll_in_brief(test)})"
        yield Line(f"{audit.lives_by(test)} on the {roll}, and {name} would have lived.", "title")
    if audit.loss:
        yield Line(f"{name} was then {audit.loss}.")


def _any_one(places: Sequence[int]) -> str:
    if len(places) > MOST_LISTED:
        return f"any one of {entries_listed(places[-3:])}, or of {len(places) - 3:,} earlier ones"
    if len(places) == 2:
        return f"entry {places[0]}, or without entry {places[1]}"
    return f"{'any one of ' * (len(places) > 1)}{entries_listed(places)}"


def _few(places: Sequence[int]) -> str:
    """`entries 4 and 7`, or the last few of many."""
    if len(places) <= MOST_LISTED:
        return entries_listed(places)
    return f"{len(places):,} entries, the last of them {listed(places[-3:])}"


def rulings(audit: AuditView) -> Iterator[Statement]:
    """Which of the steps are in dispute, or else which were corrected."""
    disputes, corrected = audit.disputes(), audit.corrected()
    if disputes:
        place, dispute = max(reversed(disputes), key=lambda dispute: dispute[0] in audit.decisive)
        others = [other for other, _ in disputes if other != place]
        yield Statement((f"Entry {place} is in dispute, {dispute}",), "warn")
        if others:
            yield Statement((f"So {'is' if len(others) == 1 else 'are'} {_few(others)}.",), "warn")
    else:
        ruled = [f"The GM has ruled on {_few(corrected)}."] if corrected else []
        yield Statement(("None of it is in dispute.", *ruled))


def summary(audit: AuditView) -> list[Line]:
    """The answers, within one screen. The steps get whatever room the rest leave."""
    odds = Statement(tuple(line.text for line in (going_in(audit), *turning_point(audit))))
    opening = [_clipped(Statement(story(audit), "title"), STORY_ROWS), Line(), _clipped(odds, 3), Line()]
    verdicts = [*map(Statement.of, what_decided_it(audit)), *rulings(audit)]
    closing = [Line(), *(_clipped(verdict, 2) for verdict in verdicts)]
    return [*opening, *_chart(audit, MOST_ROWS - 1 - _height(*opening, *closing)), *closing]


# The rest: every step in full, and the JSON


def weight(audit: AuditView, place: int) -> str:
    """How a step moved the odds, and whether it was decisive."""
    parts = []
    if place in audit.swings:
        before, after = audit.swings[place]
        parts.append(f"Chance of death: {percent(before)} before, {percent(after)} after.")
    if place in audit.decisive:
        is_timing = audit.chain[place] == "timing"
        would = "would very likely" if place in audit.unproven else "would"
        lives = f"only by its timing: without it, {audit.name} is alive at entry {audit.fatal}"
        parts.append(f"It mattered {lives}." if is_timing else f"Without it, {audit.name} {would} have lived.")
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
        "story": " ".join(story(audit)),
        "start": audit.start,
        "fatal": audit.fatal,
        "chain": list(audit.chain),
        "roles": audit.chain,
        "decisive": audit.decisive,
        "unproven": audit.unproven,
        "death_chance": float(odds.chance),
        "fall_chance": float(audit.fall_chance.chance),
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
