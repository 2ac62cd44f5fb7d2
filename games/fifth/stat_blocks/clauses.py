"""The clauses that can follow a hit or a failed save, each without its subject or its duration."""

import re

from wyrdlog.games.fifth.stat_blocks.reading import CONDITION, SIZE
from wyrdlog.games.fifth.stat_blocks.wording import ABILITY, DICE

_HAS = r"(?:has|have|gains?|suffers?) "
_CONDITIONS = rf"(?:{CONDITION})(?:(?:,? and |, )(?:{CONDITION})\b)*"

GIVES_CONDITIONS = re.compile(
    rf"(?:(?:is|are|be|becomes?|falls?|{_HAS}the) )?(?:(?:also|magically|knocked) )*(?P<names>{_CONDITIONS})"
    r"(?: conditions?)?(?: or (?:be )?pushed [\w' ()]{1,80})?(?: by (?:webbing|it|the \w+)| with \w+ \w+(?=$))?"
    r"(?: \(escape dc (?P<escape>\d\d?)\)(?: from [\w' ]{1,40}?(?=,|$))?)?"
    rf"(?P<limit> if (?:it is an? {SIZE} creature|it is a creature|the [\w ]{{1,30}} isn't already [\w ]{{1,40}})"
    r"(?: and the \w+ doesn't have [\w ]{1,40})?)?"
)
REPEATS_THE_SAVE = re.compile(
    r"(?:can |must )?(?:repeats?|re-saves?)(?: the (?:save|saving throw))? at (?:the )?end of "
    r"(?:each of (?:its|their) turns|its next turn(?: if it is still \w+)?)"
)
MUST_SAVE = re.compile("must save")

CHANGES = {
    r"takes? a -(\d) penalty to (?:its )?ac": r"ac-=\1",
    rf"{_HAS}disadvantage on the next attack roll it makes": "attack=disadvantage --uses 1",
    rf"{_HAS}disadvantage on (?:all )?attack rolls": "attack=disadvantage",
    rf"{_HAS}disadvantage on (?:ability checks and attack rolls|attack rolls and ability checks)": (
        "attack=disadvantage check=disadvantage"
    ),
    rf"{_HAS}disadvantage on saving throws to maintain concentration": "save.concentration=disadvantage",
    rf"{_HAS}disadvantage on (?=(?:{ABILITY}) )(\w{{3}})\w* saving throws and all ability checks": (
        r"save.\1=disadvantage check=disadvantage"
    ),
    rf"{_HAS}disadvantage on strength-based (?:d20 tests|attack rolls, strength checks, and strength saving throws)": (
        "check.str=disadvantage save.str=disadvantage"
    ),
    rf"subtracts ({DICE}) from its damage rolls": r"damage-=\1",
    rf"rolls ({DICE}) whenever it makes an ability check or attack roll and subtracts [\w ]{{1,50}}": (
        r"attack-=\1 check-=\1"
    ),
}
"""The words of an effect, and its changes."""

LINES = {
    rf"(?=(?:{ABILITY}) )(\w{{3}})\w* score (?:decreases|is reduced) by ({DICE})": r"wither \2 --ability \1",
    rf"hit point maximum (?:decreases|is reduced) by ({DICE})": r"wither \1",
    r"(?:gains?|suffers?) (?:1|one) (?:exhaustion level|level of exhaustion)": "afflict exhaustion",
    r"is no longer grappled": "cure grappled",
    r"starts burning": "effect Burning --each-turn 'hit 1d4 --type fire'",
}
"""The words of something that has a line of its own."""

HINDRANCES = {
    r"speed is halved": "speed halved",
    r"speed (?:decreases|is reduced) by (\d\d?) (?:feet|ft)": r"speed -\1 feet",
    r"speed (?:is|becomes|is reduced to) 0": "speed 0",
    r"can't (?:take|use) reactions": "no reactions",
    r"can't take a bonus action or reaction": "no bonus action or reaction",
    r"can't regain hit points": "no healing",
    r"can (?:take|use) either an action or a bonus action on its turn, (?:but )?not both": "action or bonus action",
    r"can move or take one action on its turn, not both": "move or action",
}
"""What lasts, but only the table can apply. A reminder keeps its time."""

LABELS = {
    r"(?:(?:is|be) )?(push|pull)ed (?:up to )?(\d{1,3}) (?:feet|ft)[\w' ]{0,60}?": r"\2-foot \1",
    r"the [\w -]{1,30} (push|pull)e?s the target (?:up to )?(\d{1,3}) feet[\w' ]{0,40}?": r"\2-foot \1",
    rf"takes? ({DICE}) (\w+) damage at the (?:start|end) of each of [\w' ]{{1,40}} turns": r"\1 \2 each turn",
    rf"loses? ({DICE}) hit points at the start of each of its turns": r"\1 hit points lost each turn",
    r"(?:have its )?hit point maximum (?:decreases|is reduced|reduced) by an amount equal to the (\w+ )?damage taken": (
        r"maximum HP falls by the \1damage"
    ),
    r"the [\w ]{1,30} regains hit points equal to that amount": "it heals as much",
    r"is immune to [\w' -]{1,60} for (?:the next )?24 hours": "a day's immunity after a save",
    r"is suffocating": "suffocation",
    r"(?:at which point|when) it repeats the save": "a second save as it ends",
    r"the [\w ]{1,30} can't (?:bite|constrict|use its \w+ on) another target": "one target held at a time",
}
"""What is understood, but has no line."""
