"""Aetherfall: wounds and exhaustion that make every roll worse, and a clock for the dying."""

from wyrdlog import gamekit as kit
from wyrdlog.games.aetherfall import checks, dying, events, harm, numbers, recovery, sheet, text

MECHANICS = kit.Mechanics(
    rules_version=2,
    occasions_since=2,
    house_rules=(sheet.TIER_CHANGE,),
    commands=(harm.Hit, harm.Drain, checks.Check, dying.Aid, recovery.Heal, recovery.Repair),
    starting_numbers=numbers.starting_numbers,
    bounds=numbers.bounds,
    after_adjust=numbers.after_adjust,
    resting=kit.Resting(recovery.rest, recovery.next_rest, takes_care=True),
    timing_track=kit.TimingTrack(dying.run_track, dying.refuse_longer_wait),
)

GAME = kit.Game("Aetherfall", events, sheet.Sheet, MECHANICS, text.TEXT)
