"""Fate Core. Consequences and their recovery, which every game may use, are in `rules.common`."""

from wyrdlog import gamekit as kit
from wyrdlog.games.fate import events, numbers, points, scenes, sheet, stress, text

MECHANICS = kit.Mechanics(
    rules_version=2,
    occasions_since=2,
    commands=(stress.Hit, points.Check, points.Invoke, points.Compel, points.Concede),
    starting_numbers=numbers.starting_numbers,
    bounds=numbers.bounds,
    triggers={"scene-ends": scenes.scene_ends, "session-starts": scenes.session_starts},
)

GAME = kit.Game("Fate Core", events, sheet.Sheet, MECHANICS, text.TEXT)
