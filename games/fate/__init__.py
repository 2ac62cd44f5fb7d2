"""Fate Core. Consequences and their recovery, which every game may use, are in `rules.common`."""

from wyrdlog import gamekit as kit
from wyrdlog.games.fate import events, offers, rules, sheet, text

MECHANICS = kit.Mechanics[sheet.Sheet](
    rules_version=2,
    occasions_since=2,
    commands=(rules.Hit, rules.Check, rules.Invoke, rules.Compel, rules.Concede),
    starting_numbers=rules.starting_numbers,
    bounds=rules.bounds,
    effects=kit.Effects(rolls=lambda who, rules: {"check": ()}, reach_treatment=True),
    offers=offers.OFFERS,
    triggers={"scene-ends": rules.scene_ends, "session-starts": rules.session_starts},
)

GAME = kit.Game("Fate Core", events, sheet.Sheet, MECHANICS, text.TEXT)
