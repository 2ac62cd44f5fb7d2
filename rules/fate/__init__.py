"""Fate Core. Consequences and their recovery, which every game may use, are in `rules.common`."""

from rules.fate import points, scenes, sheet, stress
from rules.game import Game

GAME = Game(
    commands=(stress.Hit, points.Check, points.Invoke, points.Compel, points.Concede),
    enrol=sheet.enrol,
    bounds=sheet.bounds,
    statuses=("taken-out",),
    scene_ends=scenes.scene_ends,
    session_starts=scenes.session_starts,
    extra_mild_slots=stress.extra_mild_slots,
)
