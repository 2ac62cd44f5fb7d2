"""All that a game in another package imports. docs/adding-a-game.md builds one from it."""

from pydantic import Field as Limits

from wyrdlog.ledger.events import Concealable, Event, Harmed, Tested
from wyrdlog.ledger.events.core import Died, TimerStarted, TimerStopped
from wyrdlog.projections.character import Character, Gauge
from wyrdlog.projections.fold import on_sheet
from wyrdlog.projections.house_rules import HouseRule, HouseRules
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Choice, Command, NotApplicable, hit_from, source_fields
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import Amount, Bonus, Id, Kind, Natural, Option, Positive, Source, Word
from wyrdlog.rules.game import Game
from wyrdlog.rules.game_text import Change, Row, Text, tells
from wyrdlog.rules.mechanics import Mechanics, Passing, Unable
from wyrdlog.rules.turn import Turn

__all__ = [  # noqa: RUF022 - in the order that a game is written
    # Events
    "Event", "Harmed", "Tested", "Concealable", "Died", "TimerStarted", "TimerStopped",
    # The sheet
    "Character", "Gauge", "on_sheet", "HouseRule", "HouseRules",
    # Commands, and their words
    "Command", "Each", "Turn", "Refusal", "NotApplicable", "Choice", "hit_from", "source_fields",
    "Word", "Option", "Kind", "Amount", "Bonus", "Source", "Id", "Natural", "Positive", "Limits",
    # Text
    "Text", "Row", "Change", "tells",
    # The whole
    "Game", "Mechanics", "Passing", "Unable",
]  # fmt: skip
