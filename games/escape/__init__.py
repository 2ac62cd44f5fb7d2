"""Escape the Bleak Forest: the Forest's rules, but for its spends and its Recursion.

A Recursion here has no Doom and no save. It gives a new body and empty hands.
"""

from dataclasses import replace
from typing import Annotated, Literal

from wyrdlog.gamekit import Each, NotApplicable, Turn, Word, end_all_effects, pick_text
from wyrdlog.games import forest
from wyrdlog.games.escape.offers import OFFERS
from wyrdlog.games.forest import conditions, events, recursion, sheet
from wyrdlog.games.forest.events import Attribute


class Sheet(sheet.Sheet):
    has_doom = False


class Lock(Each):
    """A Locked attribute is not rolled again at a Recursion.

    wyrdlog lock Ash corpus
    """

    tag = "escape.lock"
    summary = "Keep an attribute through Recursions"
    attribute: Annotated[Attribute, Word("ATTRIBUTE")]

    def each(self, turn: Turn, who: Sheet) -> None:
        if self.attribute in who.locked:
            cause = f"{who.name}'s {self.attribute.title()} is already Locked."
            raise NotApplicable(cause, "There is nothing to record.")
        turn.emit(events.AttributeLocked(who=who.id, attribute=self.attribute))


class Recurse(Each):
    """Unlocked attributes are rolled again. Vitality is full; Conditions, Skills and all gear go; Marks stay.

    wyrdlog recurse Ash --now
    """

    tag = "escape.recurse"
    summary = "Return from death"
    rolls = True
    takes_the_dead = True
    now: recursion.Now = False

    def each(self, turn: Turn, who: Sheet) -> None:
        recursion.refuse_unless_due(turn, who, self.now)
        end_all_effects(turn, who)
        attributes = {
            attribute: who.maxima[attribute] if attribute in who.locked else sheet.roll_attribute(turn, who, attribute)
            for attribute in sheet.ATTRIBUTES
        }
        recursion.begin_new_life(turn, who, attributes, who.vitality_from(attributes), who.items, conditions.EXTREME)
        for skill in who.marks_of("skill"):
            turn.emit(recursion.marked(who, "skill", skill, lost=True))


class Echo(Each):
    """In the first Watch, one Echo keeps an item or a Skill. At any time, two buy a Learned attempt
    and three turn a Scar into a Vow.

    wyrdlog echo Ash vow "Burnt hand"
    """

    tag = "escape.echo"
    summary = "Spend Echoes"
    on: Annotated[Literal["item", "skill", "learned", "vow"], Word("item|skill|learned|vow")]
    text: recursion.Chosen = ""

    def each(self, turn: Turn, who: Sheet) -> None:
        if self.on == "item":
            recursion.recall_item(turn, who, self.text)
        elif self.on == "skill":
            recursion.spend(turn, who, 1, self.on)
            recursion.recall_mark(turn, who, self.text, ["skill"], "skill")
        elif self.on == "learned":
            recursion.refuse_text(turn, self.text, "a Learned attempt")
            recursion.spend(turn, who, 2, self.on, at_any_time=True)
            turn.emit(events.AttemptLearned(who=who.id))
        else:
            recursion.spend(turn, who, 3, self.on, at_any_time=True)
            typed = recursion.required(self.text, who, "vow")
            scar = pick_text(typed, who.marks_of("scar"), "Scar called", "Record one with `$next`.", "mark")
            turn.emit(events.ScarTransformed(who=who.id, text=scar))


FOREST_COMMANDS = [command for command in forest.MECHANICS.commands if command.verb() not in ("recurse", "echo")]
MECHANICS = replace(forest.MECHANICS, commands=(*FOREST_COMMANDS, Recurse, Echo, Lock), offers=OFFERS)

GAME = replace(forest.GAME, title="Escape the Bleak Forest", sheet=Sheet, mechanics=MECHANICS)
