"""Fifth edition: hit points, death saves, conditions and rests, from the System Reference Document 5.2.1."""

from wyrdlog import gamekit as kit
from wyrdlog.games.fifth import (
    bestiary,
    checks,
    concentration,
    conditions,
    d20,
    damage,
    defences,
    dying,
    events,
    healing,
    numbers,
    rests,
    sheet,
    text,
    timers,
)
from wyrdlog.games.fifth import fold as fold  # registers what each event does

MECHANICS = kit.Mechanics(
    rules_version=1,
    house_rules=(sheet.EDITION,),
    commands=(
        *(damage.Hit, damage.Wither, defences.Resist),
        *(checks.Check, checks.Save, checks.Attack),
        *(conditions.Afflict, conditions.Cure, concentration.Concentrate),
        *(healing.Heal, healing.Temp, dying.Aid, dying.Revive),
    ),
    starting_numbers=numbers.starting_numbers,
    bounds=numbers.bounds,
    after_adjust=numbers.after_adjust,
    gain_or_spend=numbers.gain_or_spend,
    on_timers=timers.on_timers,
    resting=kit.Resting(
        rests.rest, rests.next_rest, short=lambda *_: rests.SHORT_REST, refills_counts=True, starts_timers=True
    ),
    triggers={"turn-begins": timers.turn_begins},
    unable=d20.unable,
    initiative=d20.initiative,
    bestiary=kit.Bestiary(frozenset({"hit_points", "armor_class"}), bestiary.read),
)

GAME = kit.Game("Fifth edition", events, sheet.Sheet, MECHANICS, text.TEXT)
