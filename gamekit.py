"""Everything that a game may import from wyrdlog. The built-in games import nothing else.

`__all__` is the index, in the order that a game is written. docs/adding-a-game.md builds a small game from it.
"""

# isort: off
# fmt: off
from wyrdlog.projections.state import State
from pydantic import Field as Limits

from wyrdlog.games import registry
from wyrdlog.ledger import notation
from wyrdlog.ledger.duration import DAY, HOUR, ROUND, SECONDS, TICK, WATCH, WEEK, Duration, roughly, spoken
from wyrdlog.ledger.events import Applied, Bookkeeping, Concealable, Event, Harmed, Secretive, Tested
from wyrdlog.ledger.events.actions import Action, ActionKind, Cost, SavedAttack, Words
from wyrdlog.ledger.events.builds import Build, Carried, StartingCount
from wyrdlog.ledger.events.core import (
    Adjusted, Allowance, Attempted, ConditionEnded, ConditionGained, ConsequenceCleared, Died, Foe, PoolSet,
    Recharge, Refills, Severity, SpeedUsed, Tended, TurnBegan, TimerStarted, TimerStopped,
)
from wyrdlog.projections.character import Character, Condition, Effect, Gauge, Item, PausedRest, Shift
from wyrdlog.projections.fold_effects import condition_ended, condition_gained
from wyrdlog.projections.handlers import on_sheet
from wyrdlog.projections.house_rules import HouseRule, HouseRules
from wyrdlog.projections.names import NoSuchName, pick, pick_by_any_word, pick_text, plain, suggestion
from wyrdlog.refusal import Refusal, too_new
from wyrdlog.rules.command import (
    Choice, Command, NotApplicable, TypedAt, alive, hit_from, members, refuse_in_a_fight, source_fields,
)
from wyrdlog.rules.common.acting import (
    Attacking, SeatBonus, Tending, able_healer, healing, refuse_without_damage, unable_to_tend,
)
from wyrdlog.rules.common.clock import WorstDice, pass_time, refuse_if_deadly
from wyrdlog.rules.common.conditions import (
    Afflict, Cure, begin_case, end_conditions, is_from, longer_time, terms_of, unable_by,
)
from wyrdlog.rules.common.consequences import Replaces, free_consequence_slots, replaceable_aspects, take_consequence
from wyrdlog.rules.common.counts import refill_counts
from wyrdlog.rules.common.effects.endings import CONCENTRATION, CONCENTRATION_TERMS, end_all_effects, end_effect
from wyrdlog.rules.common.effects.rolls import DAMAGE, LOSES, Bearing, Boost, Thrown
from wyrdlog.rules.common.effects.terms import Afflicting, ForATime, is_only_timed
from wyrdlog.rules.common.effects.text import lasts
from wyrdlog.rules.common.gear import ItemName, find_item, gain_item, require_item
from wyrdlog.rules.common.numbers import keep_in_bounds
from wyrdlog.rules.dice import AMOUNT, Reading
from wyrdlog.rules.each import Each, of_another_game, participants, refuse_if_unable
from wyrdlog.rules.fields import (
    LARGEST_NUMBER, Amount, Bonus, Form, Id, Kind, Natural, Option, Positive, Prose, Ref, Source, Speed, Through,
    Word,
)
from wyrdlog.rules.game import Game
from wyrdlog.rules.game_text import Change, Row, Sentences, Text, says, tells
from wyrdlog.rules.mechanics import (
    CHECK, LONG_REST, SHORT_REST, Bestiary, Book, Casting, Effects, Initiative, Interpreter, Mechanics, NoteUnused,
    Passing, NoCharacter, Prepared, ReadCharacter, Resting, RulesFile, TimingTrack, Unable,
)
from wyrdlog.rules.offers import Move, Offers
from wyrdlog.rules.turn import Purpose, Turn
from wyrdlog.wording import adding_up, counted, hyphenated, listed, moved_by, quoted, signed

__all__ = [  # noqa: RUF022 - in the order that a game is written
    # 1. Events: the bases for a game's own, and the shared ones that its rules may emit
    "Event", "Harmed", "Tested", "Concealable", "Secretive", "Bookkeeping",
    "Died", "Adjusted", "TimerStarted", "TimerStopped", "ConditionGained", "ConditionEnded",
    # 2. The sheet, and the handlers that apply events to it
    "Character", "Gauge", "Condition", "Item", "on_sheet", "HouseRule", "HouseRules",
    # 3. Commands: their bases, the types of their fields, and their refusals
    "Each", "Command", "Form", "Turn", "State", "TypedAt",
    "alive", "members", "participants", "hit_from", "source_fields",
    "Word", "Option", "Kind", "Limits", "LARGEST_NUMBER", "Natural", "Positive", "Prose", "Id", "Ref",
    "Amount", "Bonus", "SeatBonus", "Source",
    "Refusal", "NotApplicable", "Choice", "of_another_game",
    # 4. Text
    "Text", "Row", "Change", "Sentences", "tells", "says",
    "listed", "counted", "quoted", "signed", "adding_up", "moved_by", "spoken", "roughly",
    # 5. The whole game
    "Game", "Mechanics", "Passing", "Resting", "TimingTrack", "Unable", "Initiative",

    # The rest are for a game that builds on a shared rule.
    # Attacks and aid. `Attempted` and `Tended` are what players see of a roll that involves an NPC.
    "Attacking", "refuse_without_damage", "refuse_if_unable", "Attempted",
    "Tending", "able_healer", "unable_to_tend", "Tended", "healing",
    # Effects: what they can do in the game, and what bears on one roll
    "Effects", "Effect", "Bearing", "Boost", "Thrown", "Applied", "DAMAGE", "LOSES", "Shift",
    "end_effect", "end_all_effects",
    # Actions, and a book of them
    "Action", "ActionKind", "Cost", "Allowance", "Book", "Casting", "Prepared",
    # The buttons of a player's seat
    "Offers", "Move",
    # Conditions and concentration, and the ways in which they end
    "Afflict", "Cure", "longer_time", "is_from", "unable_by", "end_conditions", "lasts",
    "ForATime", "Afflicting", "terms_of", "is_only_timed", "begin_case", "CONCENTRATION", "CONCENTRATION_TERMS",
    "condition_gained", "condition_ended",
    # Consequences
    "Severity", "Replaces", "free_consequence_slots", "replaceable_aspects", "take_consequence", "ConsequenceCleared",
    # Gear, counts and numbers
    "ItemName", "find_item", "require_item", "gain_item", "refill_counts", "PoolSet", "keep_in_bounds",
    # Time, in seconds
    "ROUND", "TICK", "HOUR", "WATCH", "DAY", "WEEK", "SECONDS", "Duration", "SHORT_REST", "LONG_REST",
    "PausedRest", "Through", "pass_time", "refuse_if_deadly", "refuse_in_a_fight", "TurnBegan", "Speed", "SpeedUsed",
    # Dice
    "notation", "AMOUNT", "Purpose", "Reading", "WorstDice",
    # Matching what was typed
    "plain", "hyphenated", "pick", "pick_by_any_word", "pick_text", "suggestion", "NoSuchName",
    # Reading monsters, and rules files
    "Bestiary", "Foe", "SavedAttack", "Words", "Recharge",
    "NoteUnused", "Interpreter", "RulesFile", "registry", "too_new",
    # Reading characters
    "ReadCharacter", "Build", "StartingCount", "Refills", "Carried", "NoCharacter", "CHECK",
]
