"""The odds of a death, in plain words."""

import re
from collections.abc import Iterator
from fractions import Fraction
from math import ceil

from wyrdlog.app.text.audit_view import AuditView
from wyrdlog.app.text.line import Line
from wyrdlog.projections.queries.death_trail import is_down
from wyrdlog.rules.odds.death_odds import Odds
from wyrdlog.wording import counted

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


def going_in(audit: AuditView) -> Line:
    """The odds as the last danger began, in plain words."""
    death, fall, name = audit.death_chance, audit.fall_chance, audit.name
    where = f"Going into entry {audit.start}," if audit.start else "Going in,"
    if not (death.samples or death.chance):
        return Line("The rules have changed since: under today's, this death could not happen.")
    unaided = " if no more help came" if audit.lay_dying else ""
    if is_certain(audit) and audit.had_no_dice and not audit.nearest_miss():
        return Line(f"{where} the dice had no say: the harm was entered with no roll, so there are no odds.")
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
        if after.chance - before.chance >= LEAST_TURN and before.rise_to(after):
            yield Line(f"It turned at entry {audit.turning_point}, from {percent(before)} to {percent(after)}.")
