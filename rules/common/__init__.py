"""The commands that work the same in every game. A new one is listed here, under its module."""

from functools import cache
from importlib import import_module

from wyrdlog.rules.command import Command

_TAGS = {
    "house": ("init", "rule", "reload"),
    "newcomers": ("add",),
    "arrivals": ("import-character",),
    "roster": ("adjust", "retire", "kill", "away", "back"),
    "foes": ("summon", "import-bestiary"),
    "actions.learning": ("arm", "learn"),
    "actions.use": ("use",),
    "counts": ("gain", "spend", "pool"),
    "conditions": ("afflict", "cure"),
    "record": ("roll", "note", "reveal", "dispute", "uphold", "import-roll", "import"),
    "effects.command": ("effect",),
    "fights": ("fight",),
    "next_turn": ("next",),
    "time": ("wait", "rest"),
    "gear": ("give", "drop", "wear"),
    "consequences": ("aspect", "consequence", "treat"),
    "periods": ("session", "scene", "scenario", "milestone"),
}
SHARED = {tag: module for module, tags in _TAGS.items() for tag in tags}


@cache
def shared_command(tag: str) -> type[Command]:
    """The command with this tag. Its module is imported only now, since a one-shot line needs only one of them."""
    members = vars(import_module(f"{__name__}.{SHARED[tag]}")).values()
    return next(member for member in members if isinstance(member, type) and vars(member).get("tag") == tag)
