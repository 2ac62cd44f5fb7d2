"""Aetherfall: wounds and exhaustion that make every roll worse, and a clock for the dying."""

from wyrdlog import gamekit as kit
from wyrdlog.games.aetherfall import dying, events, offers, rules, sheet, text

MECHANICS = kit.Mechanics(
    rules_version=2,
    occasions_since=2,
    house_rules=(sheet.TIER_CHANGE,),
    commands=(rules.Hit, rules.Drain, rules.Check, dying.Aid, rules.Heal, rules.Repair),
    starting_numbers=rules.starting_numbers,
    bounds=rules.bounds,
    after_adjust=rules.after_adjust,
    resting=kit.Resting(rules.rest, rules.next_rest, takes_care=True),
    effects=kit.Effects(rolls=lambda who, rules: {"check": ("medicine", "repair")}, fells_at_zero=lambda *_: False),
    offers=offers.OFFERS,
    timing_track=kit.TimingTrack(dying.run_track, dying.refuse_longer_wait),
)

GAME = kit.Game("Aetherfall", events, sheet.Sheet, MECHANICS, text.TEXT)
