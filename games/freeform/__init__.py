"""Named pools, for tables that play something else."""

from wyrdlog import gamekit as kit
from wyrdlog.games.freeform import events, pools, sheet

MECHANICS = kit.Mechanics(
    rules_version=2,
    occasions_since=2,
    commands=(pools.Hit, pools.Heal),
    starting_numbers=pools.starting_numbers,
    bounds=pools.bounds,
    after_adjust=pools.after_adjust,
    resting=kit.Resting(pools.rest, pools.next_rest),
)

GAME = kit.Game("Freeform", events, sheet.Sheet, MECHANICS)
