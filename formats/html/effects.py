"""A character's effects as HTML. A fight may have hundreds, and few change at a time, so each is marked up once."""

from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from wyrdlog.app.text.line import inert
from wyrdlog.ledger.duration import ROUND
from wyrdlog.projections.character import Character, Effect
from wyrdlog.rules.common.effects.text import NO_END, clock, doing, until

MOST_ON_A_TILE = 3
"""With more, a tile gives only their titles until it is unfolded."""
TITLE = Markup('<em class="{}">{}</em>')
SECRET = Markup(" <mark>secret</mark>")
ROW = Markup('<span>{} {} <small class="{}">{}</small></span> ')


class Listed(NamedTuple):
    title: Markup
    in_brief: Markup
    in_full: Markup
    """With its source, and every way in which it ends."""
    is_ending: bool
    """It will be over within a round."""


def of(who: Character) -> list[Listed]:
    return [_listed(effect) for effect in who.effects_in_force()]


def rows(effects: list[Listed], in_brief: bool = False) -> Markup:
    """It is all spans, since a tile may be a button."""
    return Markup("".join(effect.in_brief if in_brief else effect.in_full for effect in effects))


def titles(effects: list[Listed]) -> Markup:
    return Markup(", ".join(effect.title for effect in sorted(effects, key=lambda effect: not effect.is_ending)))


@lru_cache(1024)
def _listed(effect: Effect) -> Listed:
    is_ending = effect.seconds_left <= ROUND
    tone, ends = "warn" * is_ending, until(effect) or NO_END
    source = f"from {effect.source}, " if effect.source and not effect.rests_on else ""
    title = TITLE.format(tone, inert(effect.title)) + SECRET * effect.secret
    brief, full = (
        ROW.format(title, inert(doing(effect)), tone, inert(end)) for end in (clock(effect) or ends, source + ends)
    )
    return Listed(title, brief, full, is_ending)
