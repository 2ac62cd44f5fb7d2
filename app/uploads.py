"""A file from the page, as a verb's dry run and then as its write. The file is a scratch copy, never the GM's own.

The page has no options to type, so each one that a reply suggests becomes a `Control` under the preview.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from wyrdlog.app import as_gm, dispatch, shelf
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import game_files
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.markup import options_in
from wyrdlog.formats.imports import ledger_export
from wyrdlog.games import registry
from wyrdlog.projections.character import is_player_character
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage
from wyrdlog.rules.common.house import files_held

MOST_SPEAKERS = 30

Kind = Literal["ledger", "export", "rules", "other"]
Choices = Mapping[str, str]
"""What each control is set to, by its name. A switch that is off, or a box that is empty, is left out."""


class Control(NamedTuple):
    name: str
    """The option that it sets. `as:Sam` set to Mira is `--as Sam=Mira`."""
    label: str
    kind: Literal["text", "switch", "menu", "buttons"] = "text"
    answers: tuple[tuple[str, str], ...] = ()
    """Each value, with what the page calls it."""


ENCODINGS = (("", "UTF-8"), ("windows-1252", "Excel's plain CSV (Western)"), ("utf-16", "Unicode text (UTF-16)"))
CONTROLS = (
    Control("only", "Take only the character called"),
    Control("player", "Their player"),
    Control("npc", "An NPC: players never see the sheet", "switch"),
    Control("encoding", "How the file was saved", "menu", ENCODINGS),
    Control("dates", "01/02/2024 is", "buttons", (("dmy", "1 February"), ("mdy", "January 2"))),
    Control("column:total", "The column of totals is called"),
    Control("column:speaker", "The column of who rolled is called"),
    Control("secret", "Keep all these rolls from the players", "switch"),
    Control("public", "Let the players see these rolls", "switch"),
    Control(
        "prefer",
        "Where they conflict, keep",
        "buttons",
        (("ours", "Ours, from here"), ("theirs", "Theirs, from the file")),
    ),
    Control("dice", "The missing dice, in order, such as 14,3"),
    Control("roll-owed", "Roll any missing dice for me", "switch"),
    Control("accept-rule-changes", "Go on under today's rules", "switch"),
)
NEWCOMER = Control("newcomer", "The first character to play it")


class Preview(NamedTuple):
    reply: Reply
    offered: set[str]
    """The names of the controls that bear on it."""
    deed: str = ""
    """What the button that confirms it says. There is none while nothing would be written, or an answer is wanted."""


def file_name(given: str) -> str:
    """A safe name for the scratch copy. It keeps the ending, by which a rules file or a spreadsheet is known."""
    stem, ending = re.split(r"(?=\.[A-Za-z0-9]{1,8}\Z)|\Z", re.split(r"[/\\]", given)[-1], maxsplit=1)
    return shelf.stem_for(stem, otherwise="Upload") + ending


def kind_of(path: Path) -> Kind:
    with path.open("rb") as file:
        if file.read(15) == b"SQLite format 3" or path.suffix.lower() in (".wyrd", ".bak"):
            return "ledger"
    return "rules" if path.suffix.lower() == ".toml" else "export" if ledger_export.is_export(path) else "other"


def preview(client: Client, path: Path, choices: Choices) -> Preview:
    verb, *words = _words(client, path, choices)
    if verb in ("reload", "add"):
        return _preview_rules(client, path, [verb, *words], choices)
    reply = dispatch.run(client, [verb, "--dry-run", *words])
    data, offered = reply.data(), suggested(line.text for line in reply.lines() if line.role == "advice")
    if verb == "merge":
        offered |= {"accept-rule-changes"} if data.get("rule_changes") else set()
        is_waiting = any(
            data.get(wanted) and answer not in choices
            for wanted, answer in (("owed", "roll-owed"), ("rule_changes", "accept-rule-changes"))
        )
        return Preview(reply, offered, "Merge" if (data["merged"] or data["dropped"]) and not is_waiting else "")
    if characters := data.get("characters"):
        offered |= {"npc", "only" if characters[1:] else "player"}
    elif data.get("rolls"):
        offered |= {"secret", *(f"as:{speaker}" for speaker in list(data["unmatched"])[:MOST_SPEAKERS])}
    is_new = data.get("rolls") or data.get("kinds") or any(one["changed"] for one in characters or ())
    return Preview(reply, offered, "Import" if is_new else "")


def _preview_rules(client: Client, path: Path, words: list[str], choices: Choices) -> Preview:
    """Verbs of play have no dry run, so this one is played and rolled back."""
    title = registry.title_in(game_files.read(path).game)
    if words[0] == "reload":
        with client.writing(dry_run=True, in_steps=True):
            told = [*dispatch.run(client, words).lines()]
        lines = [Line(f"{path.name} would change the rules of {title}, from now on:", "title")]
        return Preview(Reply.of({}, *lines, *(line._replace(lead="") for line in told)), set(), "Change the rules")
    lines = [Line(f"{path.name} has the rules of {title}.", "title")]
    if name := choices.get(NEWCOMER.name):
        with client.writing(dry_run=True, in_steps=True):
            dispatch.run(client, words)
        return Preview(Reply.of({}, *lines, Line(f"{name} would join, and play it.")), {NEWCOMER.name}, "Add")
    how = "A game comes into a campaign with its first character. For a new campaign in it, drop the file on the list."
    return Preview(Reply.of({}, *lines, Line(how)), {NEWCOMER.name})


def confirm(client: Client, path: Path, choices: Choices, request_key: str, head: str) -> Reply:
    """Write what was previewed at `head`. Sent again under the same key, it only tells of that entry."""
    return as_gm.play(client, _words(client, path, choices), request_key, request_key, head)


def _words(client: Client, path: Path, choices: Choices) -> list[str]:
    if (kind := kind_of(path)) != "rules":
        return ["import" if kind == "other" else "merge", *_options(choices), "--", str(path)]
    if registry.word_for(game_files.read(path).game) in files_held(client.campaign.state):
        return ["reload", "--", str(path)]
    return ["add", f"--game={path}", "--", choices.get(NEWCOMER.name, "")]


def _options(choices: Choices) -> Iterator[str]:
    known = {control.name: control for control in CONTROLS}
    for name, value in choices.items():
        option, _, subject = name.partition(":")
        if name not in known and option != "as":
            raise BadUsage(f"There is no choice called '{name}'.", "Reload the page.")
        if subject:
            yield f"--{option}={subject}={value}"
        else:
            yield f"--{option}" if option != "as" and known[name].kind == "switch" else f"--{option}={value}"


def suggested(texts: Iterable[str]) -> set[str]:
    """The controls for the options that some advice names."""
    options = {option for text in texts for option in options_in(text)}
    return {control.name for control in CONTROLS if control.name.partition(":")[0] in options}


def controls(names: set[str], state: State) -> list[Data]:
    party = (("", "No character"), *((who.name, who.name) for who in state.characters.having(is_player_character)))
    speakers = [Control(name, f"{name[3:]} rolls for", "menu", party) for name in sorted(names) if name[:3] == "as:"]
    every = (*CONTROLS, NEWCOMER, *(speakers if party[1:] else ()))
    return [control._asdict() for control in every if control.name in names]
