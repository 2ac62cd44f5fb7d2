"""The Bleak Forest, under its core rule of death and Recursion."""

from wyrdlog import gamekit as kit
from wyrdlog.games.forest import (
    checks,
    conditions,
    damage,
    effects,
    events,
    fatigue,
    offers,
    recovery,
    recursion,
    sheet,
    text,
    timers,
)
from wyrdlog.games.forest import fold as fold  # registers what each event does

MECHANICS = kit.Mechanics(
    rules_version=3,
    occasions_since=2,
    house_rules=(conditions.EXPIRY, recursion.ECHO_EXPIRY, sheet.IMMOBILE),
    commands=(
        *(damage.Hit, damage.Repair),
        *(checks.Check, checks.Save, checks.Attack),
        *(conditions.Afflict, conditions.Cure),
        *(recovery.Heal, recovery.Aid),
        *(fatigue.Fatigue, fatigue.Deprive, fatigue.Provide),
        *(recursion.Mark, recursion.Recurse, recursion.Echo),
    ),
    starting_numbers=sheet.starting_numbers,
    bounds=sheet.bounds,
    after_adjust=fatigue.after_adjust,
    on_timers=timers.on_timers,
    resting=kit.Resting(recovery.rest, recovery.next_rest),
    effects=effects.EFFECTS,
    triggers={"turn-ends": timers.turn_ends},
    offers=offers.OFFERS,
    unable=conditions.unable,
    shields=sheet.SHIELDS,
)

GAME = kit.Game("Bleak Forest", events, sheet.Sheet, MECHANICS, text.TEXT)
