"""Every verb, by purpose. This is all that `wyrdlog --help` needs, so it imports nothing."""

from typing import NamedTuple


class Verb(NamedTuple):
    summary: str
    home: str = ""
    """Its class in `table.verbs`. A verb of play has none: its commands are in `rules`."""
    is_local: bool = False
    """It names a file or takes over the terminal, so the web page refuses it."""


GROUPS = {
    "Getting started": {
        "demo": Verb("Watch a death, its audit, and the ruling undone", "demo.Demo", is_local=True),
        "init": Verb("Begin a campaign", is_local=True),
        "rule": Verb("List the house rules, or change one"),
        "play": Verb("Open the shell, which answers at once", "sittings.Play", is_local=True),
        "completion": Verb("Set up Tab completion in bash, zsh or fish", "sittings.Completion", is_local=True),
        "run": Verb("Play a script of lines, all or none", "sittings.Run", is_local=True),
    },
    "Characters": {
        "add": Verb("Add a character"),
        "adjust": Verb("Set anything on a sheet, on the GM's word"),
        "retire": Verb("Take a character out of play"),
        "give": Verb("Give an item"),
        "drop": Verb("Drop or use up an item"),
        "wear": Verb("Put an item on, or take it off"),
        "repair": Verb("Mend a shield or armour"),
        "aspect": Verb("Record an aspect"),
    },
    "Play": {
        "roll": Verb("Roll dice"),
        "check": Verb("Roll against a target"),
        "hit": Verb("Deal damage"),
        "heal": Verb("Restore what was lost"),
        "aid": Verb("Give first aid, Medicine, Mend or a potion"),
        "consequence": Verb("Take a lasting consequence"),
        "treat": Verb("Try to start a consequence's recovery"),
        "kill": Verb("Record a death"),
        "note": Verb("Write something down"),
    },
    "Time": {
        "wait": Verb("Let time pass, resolving what falls due"),
        "rest": Verb("Let time pass, and recover"),
        "session": Verb("Start or end a session"),
        "scene": Verb("End this scene and begin the next"),
        "scenario": Verb("End this scenario and begin the next"),
        "milestone": Verb("Reach a milestone"),
    },
    "Bleak Forest": {
        "attack": Verb("Roll to hit, and deal the damage"),
        "save": Verb("Roll to resist"),
        "afflict": Verb("Give a Condition"),
        "cure": Verb("End a Condition"),
        "fatigue": Verb("Mark Fatigue"),
        "deprive": Verb("Go without food, water or rest"),
        "provide": Verb("Have food or water again"),
        "mark": Verb("Record a Vow, Scar, Knot, Fragment or Skill"),
        "lock": Verb("Keep an attribute through Recursions (Escape)"),
        "recurse": Verb("Return from death"),
        "echo": Verb("Spend Echoes"),
    },
    "Aetherfall": {
        "drain": Verb("Deal exhaustion"),
    },
    "Fate": {
        "invoke": Verb("Spend a fate point on a check"),
        "compel": Verb("Accept or refuse a compel"),
        "concede": Verb("Give up a conflict, for fate points"),
    },
    "Reading": {
        "show": Verb("Show a sheet or the party, now or at any moment", "show.Show"),
        "log": Verb("List entries, with their corrections", "log.Log"),
        "replay": Verb("Tell the story again, step by step", "log.Replay"),
        "audit": Verb("Show how a character died, and the odds of it", "audit.Audit"),
        "stats": Verb("Show luck, harm, closest calls and deaths", "stats.Stats"),
        "serve": Verb("Open the live page, for the GM and the players", "serve.Serve", is_local=True),
    },
    "Corrections": {
        "undo": Verb("Take back the last write, or strike an old entry", "corrections.Undo"),
        "redo": Verb("Reverse an undo, or reinstate an entry", "corrections.Redo"),
        "amend": Verb("Change an old entry, keeping its dice", "corrections.Amend"),
        "insert": Verb("Put something forgotten in its place", "corrections.Insert"),
        "dispute": Verb("Flag a ruling, and play on"),
        "uphold": Verb("Settle a dispute in the ruling's favour"),
        "disputes": Verb("List the open disputes", "log.Disputes"),
    },
    "Keeping it safe": {
        "export": Verb("Write a chronicle, a recap, a spreadsheet or the ledger", "export.Export", is_local=True),
        "import": Verb("Read in an export, or rolls from Roll20, Foundry or a CSV", "importing.Import", is_local=True),
        "backup": Verb("Make a consistent copy, even during play", "export.Backup", is_local=True),
        "verify": Verb("Check the hash chain and the caches", "upkeep.Verify"),
        "rebuild": Verb("Drop the caches and replay everything", "upkeep.Rebuild"),
    },
}

VERBS = {name: verb for group in GROUPS.values() for name, verb in group.items()}
