"""A file from the page that makes a campaign in the folder: a backup or an export to restore, or a rules file."""

from contextlib import closing
from pathlib import Path

from wyrdlog.app import dispatch, new_campaigns, shelf, uploads
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import game_files
from wyrdlog.app.reply import Reply
from wyrdlog.app.shelf import Shelved
from wyrdlog.app.text.line import Line
from wyrdlog.app.uploads import Choices, Control, Preview
from wyrdlog.games import registry
from wyrdlog.refusal import Damaged, Refusal
from wyrdlog.wording import counted

TITLE = Control("title", "The campaign's title")


def preview(folder: Path, author: str, path: Path, choices: Choices) -> tuple[Preview, str]:
    """The preview, and what it rests on: the file that would be replaced, as it is now."""
    trial = path.with_name("trial") / path.with_suffix(".wyrd").name
    trial.parent.mkdir()
    warnings = _make(trial, author, path, choices)
    new = shelf.look_into(trial)[0]
    if uploads.kind_of(path) == "rules":
        game = registry.title_in(game_files.read(path).game)
        lines = [Line(f"{path.name} has the rules of {game}.", "title"), Line(f"{new.title} would begin in it.")]
        return Preview(Reply.of({}, *lines), {TITLE.name}, "Begin"), ""
    lines = [Line(f"{path.name} holds {new.title}, with {_entries(new)}.", "title"), *warnings]
    if not (old := shelf.find(folder, new.uid)):
        return Preview(Reply.of({}, *lines), set(), "Restore"), ""
    if shelf.look_into(old.path)[1:]:
        raise Refusal(f"{old.title} is in {old.path.name}, with other campaigns.", "Move that file away first.")
    lines += [
        Line(f"That campaign is here already, with {_entries(old)}. This copy would take its place.", "warn"),
        Line("The present file would be kept beside it, under another name."),
        Line("To join the two instead, open the campaign and drop this file on its page."),
    ]
    return Preview(Reply.of({}, *lines), set(), "Replace it"), f"{old.entries} {old.changed}"


def confirm(folder: Path, author: str, path: Path, choices: Choices) -> Shelved:
    with shelf.unshelved(folder) as ledger:
        _make(ledger, author, path, choices)
        return shelf.shelve(ledger, folder)


def _make(ledger: Path, author: str, path: Path, choices: Choices) -> list[Line]:
    """Make the ledger, and return any warnings."""
    kind = uploads.kind_of(path)
    if kind == "other":
        raise Refusal(
            f"{path.name} is no backup, export or rules file.",
            "For a character, a stat block or rolls, open a campaign first, and drop the file on its page.",
        )
    if kind == "rules":
        title = choices.get(TITLE.name) or registry.title_in(game_files.read(path).game)
        new_campaigns.play_into(ledger, author, title, str(path))
        return []
    source, words = (path, ["backup", str(ledger)]) if kind == "ledger" else (ledger, ["import", str(path)])
    try:
        with closing(Client(str(source), author=author)) as client:
            reply = dispatch.run(client, words)
    except Damaged:
        raise Refusal(f"{path.name} is damaged, so it cannot be restored.", "Try an older backup.") from None
    return [line for line in reply.lines() if line.tone == "warn" and kind == "export"]


def _entries(campaign: Shelved) -> str:
    return counted(campaign.entries, "entry", "entries")
