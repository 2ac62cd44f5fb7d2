"""Escape the Bleak Forest: the Forest's rules, with its own Recursion and its own spends."""

from dataclasses import replace

from wyrdlog.games import forest
from wyrdlog.games.escape.recursion import Echo, Lock, Recurse
from wyrdlog.games.forest import sheet


class Sheet(sheet.Sheet):
    has_doom = False


FOREST_COMMANDS = [command for command in forest.MECHANICS.commands if command.verb() not in ("recurse", "echo")]
MECHANICS = replace(forest.MECHANICS, commands=(*FOREST_COMMANDS, Recurse, Echo, Lock))

GAME = replace(forest.GAME, title="Escape the Bleak Forest", sheet=Sheet, mechanics=MECHANICS)
