"""Escape the Bleak Forest: the Forest's rules, with its own Recursion and its own spends."""

from rules import forest
from rules.escape.recursion import Echo, Lock, Recurse

GAME = forest.GAME._replace(
    commands=(
        *(command for command in forest.GAME.commands if command.verb() not in ("recurse", "echo")),
        *(Recurse, Echo, Lock),
    )
)
