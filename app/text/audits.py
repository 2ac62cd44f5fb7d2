"""The text and the JSON of an audit. The text is meant to settle an argument, so its answers fit on one screen."""

from collections.abc import Iterator, Sequence

from wyrdlog.app.reply import Data
from wyrdlog.app.text import audit_chart
from wyrdlog.app.text.audit_story import story
from wyrdlog.app.text.audit_view import AuditView
from wyrdlog.app.text.deeds import roll_in_brief, roll_noun
from wyrdlog.app.text.fitting import clipped, height
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.narration import Statement, numbered
from wyrdlog.app.text.odds import going_in, percent, turning_point
from wyrdlog.wording import entries_listed, listed

MOST_ROWS, STORY_ROWS = 25, 7
MOST_LISTED = 6
OTHERS_AS_PLAYED = (
    "There were too many outcomes to follow for everyone, so these odds take the others as they really fared: "
    "a foe who lived to strike always does, though the blow may miss."
)


def what_decided_it(audit: AuditView) -> Iterator[Line]:
    name, saviours = audit.name, audit.saviours
    if proven := [place for place in saviours if place not in audit.unproven]:
        yield Line(f"{name} would have lived without {_any_one(proven)}.", "title")
    if unproven := [place for place in saviours if place in audit.unproven]:
        yield Line(f"{name} would very likely have lived without {_any_one(unproven)}.")
    if not saviours:
        yield Line(f"No one blow decided it: without any one, {name} could still have died.", "title")
    if miss := audit.nearest_miss():
        place, test = miss
        roll = f"{roll_noun(test)} in entry {place} ({roll_in_brief(test)})"
        yield Line(f"{audit.lives_by(test)} on the {roll}, and {name} would have lived.", "title")
    if audit.is_held:
        yield Line("This is as it was played. A correction has since changed it, but the death was kept.")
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
    opening = [clipped(Statement(story(audit), "title"), STORY_ROWS), Line(), clipped(odds, 3), Line()]
    verdicts = [*map(Statement.of, what_decided_it(audit)), *rulings(audit)]
    closing = [Line(), *(clipped(verdict, 2) for verdict in verdicts)]
    return [*opening, *audit_chart.lines(audit, MOST_ROWS - 1 - height(*opening, *closing)), *closing]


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
        if audit.is_whole_table is False:  # it is None for players
            yield Line(OTHERS_AS_PLAYED, "faint")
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
