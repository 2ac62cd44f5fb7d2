"""Every verb, by purpose: its summary, and where its form is."""

from collections.abc import Iterable
from functools import cache
from inspect import cleandoc
from typing import NamedTuple

from wyrdlog.rules.command import Command
from wyrdlog.rules.game import game_named, mechanics_named, working_games


class Verb(NamedTuple):
    summary: str
    request: str = ""
    """Its class in `app.verbs`, which is imported only when it is used. A verb of play has commands instead."""
    is_local: bool = False
    """It names a file or takes over the terminal, so the web page refuses it."""


GROUPS = {
    "Getting started": {
        "open": Verb("Open your campaigns in the browser, and do everything there", "opening.Open", is_local=True),
        "demo": Verb("Watch a death, its audit, and the forgotten blessing that undoes it", "demo.Demo", is_local=True),
        "init": Verb("Begin a campaign", is_local=True),
        "rule": Verb("List the house rules, or change one"),
        "games": Verb("List the games, or print a rules file to start from", "listings.Games"),
        "reload": Verb("Load a changed rules file"),
        "play": Verb("Open the shell, which answers at once", "shell.Play", is_local=True),
        "completion": Verb("Set up Tab completion in bash, zsh or fish", "shell.Completion", is_local=True),
        "run": Verb("Play a script of lines, all or none", "run.Run", is_local=True),
    },
    "Characters": {
        "add": Verb("Add a character"),
        "summon": Verb("Add foes of a kind, from play or from the book"),
        "bestiary": Verb("List the kinds that can be summoned", "listings.Bestiary"),
        "arm": Verb("Keep an attack, to use without typing it again"),
        "learn": Verb("Keep an action: a name, a cost and some lines"),
        "adjust": Verb("Set anything on a sheet, on the GM's word"),
        "retire": Verb("Take a character out of play"),
        "away": Verb("Take someone offstage: out of the party, of fights and of time"),
        "back": Verb("Bring them back"),
        "gain": Verb("Gain money, experience, or anything else that is counted"),
        "spend": Verb("Spend it, or pay it to someone"),
        "pool": Verb("Give a count a maximum, and say what refills it"),
        "give": Verb("Give an item"),
        "drop": Verb("Drop, use up or hand over an item"),
        "wear": Verb("Put an item on, or take it off"),
        "repair": Verb("Mend a shield or armour"),
        "aspect": Verb("Record an aspect"),
    },
    "Play": {
        "roll": Verb("Roll dice"),
        "check": Verb("Roll against a target"),
        "save": Verb("Roll to resist"),
        "attack": Verb("Roll to hit, and deal the damage"),
        "use": Verb("Cast a spell, or use any other action, as one entry"),
        "react": Verb("Use an action in answer to the latest blow, which is played again", "react.React"),
        "hit": Verb("Deal damage"),
        "heal": Verb("Restore what was lost"),
        "aid": Verb("Give first aid, or other help to the wounded"),
        "afflict": Verb("Give a condition"),
        "effect": Verb("Give something that lasts and changes rolls or numbers, such as a blessing or cover"),
        "cure": Verb("End a condition or an effect"),
        "consequence": Verb("Take a lasting consequence"),
        "treat": Verb("Try to start a consequence's recovery"),
        "kill": Verb("Record a death"),
        "note": Verb("Write something down"),
    },
    "A fight": {
        "fight": Verb("Start a fight, place someone in its order, or end it"),
        "next": Verb("Pass the turn on"),
        "reveal": Verb("Show the players a foe who lay in wait"),
    },
    "Time": {
        "wait": Verb("Let time pass, resolving what falls due"),
        "rest": Verb("Let time pass, and recover"),
        "session": Verb("Start or end a session"),
        "scene": Verb("End this scene and begin the next"),
        "scenario": Verb("End this scenario and begin the next"),
        "milestone": Verb("Reach a milestone"),
    },
    "Reading": {
        "show": Verb("Show a sheet or the party, now or at any moment", "show.Show"),
        "log": Verb("List entries, with their corrections", "log.Log"),
        "search": Verb("Find entries by their words, in any order", "log.SearchFor"),
        "trace": Verb("Follow a count, a number or an item through the story", "trace.TraceThing"),
        "agenda": Verb("List what is outstanding", "listings.Agenda"),
        "replay": Verb("Tell the story again, step by step", "log.Replay"),
        "audit": Verb("Show how a character died, and the odds of it", "audit.Audit"),
        "stats": Verb("Show luck, harm, closest calls and deaths", "stats.Stats"),
        "serve": Verb("Open the live page, for the GM and the players", "serve.Serve", is_local=True),
        "seats": Verb("Show each player's link as a QR code, or replace one", "serve.Seats", is_local=True),
    },
    "Corrections": {
        "undo": Verb("Take back the last write, or strike an old entry", "corrections.Undo"),
        "redo": Verb("Reverse an undo, or reinstate an entry", "corrections.Redo"),
        "amend": Verb("Change an old entry, keeping its dice", "corrections.Amend"),
        "insert": Verb("Put something forgotten in its place", "corrections.Insert"),
        "lift": Verb("Remove a correction's holds, and play everything again", "corrections.Lift"),
        "dispute": Verb("Flag a ruling, and play on"),
        "uphold": Verb("Settle a dispute in the ruling's favour"),
        "disputes": Verb("List the open disputes, or every ruling", "log.Disputes"),
    },
    "Keeping it safe": {
        "export": Verb("Write a chronicle, a recap, a spreadsheet or the ledger", "export.Export", is_local=True),
        "import": Verb(
            "Read in monsters, a character, an export, or another tool's rolls", "importing.Import", is_local=True
        ),
        "merge": Verb("Join a copy that has gone its own way", "merge.Merge", is_local=True),
        "backup": Verb("Make a consistent copy, even during play", "export.Backup", is_local=True),
        "verify": Verb("Check the hash chain and the caches", "upkeep.Verify"),
        "rebuild": Verb("Drop the caches and replay everything", "upkeep.Rebuild"),
    },
}

VERBS = {name: verb for group in GROUPS.values() for name, verb in group.items()}
"""The engine's own verbs, and those that most games have."""


def verb_named(name: str) -> Verb:
    """A name that is not listed may be a game's verb of play, so it gets a blank."""
    return VERBS.get(name, Verb(""))


def only_reads(verb: str) -> bool:
    """Whether a verb writes nothing and names no file, and so takes `--players` and can be answered anywhere."""
    return (verb in GROUPS["Reading"] or verb in ("bestiary", "disputes")) and not verb_named(verb).is_local


def is_for_the_terminal(verb: str) -> bool:
    return verb in GROUPS["Keeping it safe"] or verb_named(verb).is_local


def _summary(command: type[Command]) -> str:
    description = " ".join(cleandoc(command.__doc__ or "").partition("\n\n")[0].split())
    return command.summary or description.partition(". ")[0].removesuffix(".")


def _by_game(games: Iterable[str] | None) -> dict[str, dict[str, Verb]]:
    """Some games' own verbs, under their titles. A verb that two games have is listed under the first."""
    groups, known = {}, set(VERBS)
    for game in working_games(games):
        commands = mechanics_named(game).commands
        if verbs := {command.verb(): Verb(_summary(command)) for command in commands if command.verb() not in known}:
            groups[game_named(game).title] = verbs
            known.update(verbs)
    return groups


@cache
def all_groups() -> dict[str, dict[str, Verb]]:
    """The groups above, and one for each game that has verbs of its own. This loads every game."""
    groups, at = list(GROUPS.items()), list(GROUPS).index("Reading")
    return dict([*groups[:at], *_by_game(None).items(), *groups[at:]])


def all_verbs() -> dict[str, Verb]:
    return {name: verb for group in all_groups().values() for name, verb in group.items()}


def groups_for(played: list[str]) -> dict[str, dict[str, Verb]]:
    """The verbs of these games first, and those of other games last."""
    if not played:
        return all_groups()
    ours = _by_game(played)
    listed = {*VERBS, *(name for verbs in ours.values() for name in verbs)}
    others = {name: verb for name, verb in all_verbs().items() if name not in listed}
    at_the_table = {heading: GROUPS[heading] for heading in ("Play", "A fight", "Time", "Characters")}
    return ours | at_the_table | GROUPS | ({"Other games": others} if others else {})
