"""`import`: a whole ledger, characters, a bestiary, or the rolls in another program's log."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from wyrdlog.app.client import Client
from wyrdlog.app.parsing import values
from wyrdlog.app.parsing.forms import Request, Signed
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line, advice, with_an_option
from wyrdlog.app.verbs.play import signature
from wyrdlog.formats.imports import bestiary, character_files, characters, ledger_export, recording, sources
from wyrdlog.formats.imports.columns import USUAL_NAMES
from wyrdlog.formats.imports.parsed_rolls import ParsedRolls, Rolls, fit
from wyrdlog.formats.imports.times import Order
from wyrdlog.projections.names import NoSuchName, pick_text, plain, suggestion
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage
from wyrdlog.rules.fields import Kind, Option, Word
from wyrdlog.wording import counted, entries_listed, listed

SPEAKERS_SHOWN = 8
SPEAKERS_IN_A_DRY_RUN = 200


class Import(Request, Signed):
    """A character from D&D Beyond or Foundry; stat blocks as text, Markdown or JSON; a .jsonl export; or the rolls in
    Roll20's chat archive, a Foundry world's folder or log, or a CSV. Only what is new is added, and one `undo` takes it
    all back. Importing a character again changes what they are, and leaves what play has done to them.

    wyrdlog import cora.json --player Sam
    wyrdlog import chat-archive.html --as "Sam=Mira" --dry-run
    wyrdlog import Data/worlds/ashes
    wyrdlog import rolls.csv --column speaker=Hero --column total=Outcome
    wyrdlog --ledger copy.wyrd import campaign.jsonl
    """

    file: Annotated[str, Word("FILE", Kind.PATH)]
    aliases: Annotated[
        tuple[str, ...], Option("Give a speaker's rolls to a character.", "SPEAKER=NAME", name="--as")
    ] = ()
    column: Annotated[tuple[str, ...], Option(f"A CSV's column for {listed(USUAL_NAMES, 'or')}.", "FIELD=HEADER")] = ()
    dates: Annotated[Order | None, Option("Whether a CSV's 01/02/2024 has the day or month first.", "dmy|mdy")] = None
    encoding: Annotated[str | None, Option("The file's encoding, if not UTF-8, such as windows-1252.", "NAME")] = None
    secret: Annotated[bool, Option("Keep all these rolls out of everything that players see.")] = False
    public: Annotated[bool, Option("Let players see the rolls of a log that does not mark its whispers.")] = False
    only: Annotated[str, Option("The one character to take, from a file that has several.", "NAME")] = ""
    player: Annotated[str, Option("Who plays the character.", "WHO")] = ""
    npc: Annotated[bool, Option("The character is one of the GM's. Players never see the sheet.")] = False
    dry_run: Annotated[bool, Option("Say what would be imported, and write nothing.")] = False

    def run(self, client: Client) -> Reply:
        path = Path(self.file)
        is_for_rolls = self.aliases or self.column or self.dates or self.encoding or self.secret or self.public
        is_export = ledger_export.is_export(path)
        if not is_export and (found := character_files.read(path, self.encoding)):
            if self.aliases or self.column or self.dates or self.secret or self.public:
                hint = "--only, --player, --npc, --encoding and --dry-run apply."
                raise BadUsage(f"{path} holds a character, and no rolls.", hint)
            wishes = characters.Wishes(self.only, self.player, self.npc, self.dry_run)
            return characters.bring_in(client, path, found, wishes, signature(client, self))
        if path.exists() and (self.only or self.player or self.npc):
            raise BadUsage(f"{path} holds no character.", "Leave out --only, --player and --npc.")
        if is_export:
            if is_for_rolls:
                raise BadUsage(f"{path} is a whole ledger, and comes in just as it is.", "Only --dry-run applies.")
            return ledger_export.restore(client, path, self.dry_run)
        if game := bestiary.game_of(path):
            if is_for_rolls:
                raise BadUsage(f"{path} is a bestiary, which players never see.", "Only --dry-run applies.")
            return bestiary.import_foes(client, path, game, signature(client, self), self.dry_run)
        campaign, entry = client.campaign, None
        parsed = sources.read(path, self._columns(), self.dates, self.encoding)
        if may_have_whispers := parsed.hides_whispers and not self.public:
            fact = "This log does not mark whispers, so all its rolls are secret."
            parsed.notes.append(with_an_option(fact, "--public shows them."))
        with client.writing(self.dry_run):
            ids = self._ids_by_speaker(parsed, campaign.state)
            new, leaking = recording.compare(campaign.store, parsed.found)
            is_secret = self.secret or may_have_whispers
            new = {key: roll.but(who=ids[roll.speaker], secret=roll.secret or is_secret) for key, roll in new.items()}
            if new and not self.dry_run:
                entry = recording.record(campaign, new, fit(path.name), signature(client, self))
        if leaking:
            fact = "Players can read something in these rolls, as they came in before, that the file hides."
            how = f"To hide it, strike {entries_listed(leaking)} and import the file again."
            parsed.notes += [
                Line(f"{fact} {how}"),
                advice("To strike: `$next`.", f"undo {' '.join(map(str, leaking))}"),
            ]
        return _reply(parsed, new, entry, self.dry_run)

    def _columns(self) -> dict[str, str]:
        pairs = (_pair(text, text.partition("="), "--column FIELD=HEADER") for text in self.column)
        return {pick_text(field, USUAL_NAMES, "field called"): header for field, header in pairs}

    def _ids_by_speaker(self, parsed: ParsedRolls, state: State) -> dict[str, str]:
        """The id of each speaker's character, by name or by `--as`. It is empty for a speaker who has none."""
        speakers = sorted({roll.speaker for roll in parsed.found.values()})
        ids = {plain(who.name): id for id, who in state.characters.items()}
        known = set(map(plain, speakers))
        for text in self.aliases:
            speaker, name = _pair(text, text.rpartition("="), "--as SPEAKER=NAME")
            if plain(speaker) not in known:
                raise NoSuchName(
                    f"No one called '{speaker}' rolls in {self.file}.",
                    suggestion(speaker, speakers) or "--dry-run lists those who do.",
                )
            ids[plain(speaker)] = values.name(name, state)
        return {speaker: ids.get(plain(speaker), "") for speaker in speakers}


def _pair(text: str, parts: tuple[str, str, str], form: str) -> tuple[str, str]:
    left, right = parts[0].strip(), parts[2].strip()
    if not left or not right:
        hint = f'Write {form}, in "quotes" if it has spaces.'
        raise BadUsage(f"'{text}' needs something on both sides of an =.", hint)
    return left, right


def _reply(parsed: ParsedRolls, new: Rolls, entry: int | None, dry_run: bool) -> Reply:
    unmatched = Counter(roll.speaker for roll in new.values() if roll.speaker and not roll.who)
    secret, already = sum(roll.secret for roll in new.values()), len(parsed.found) - len(new)
    data = {
        "source": parsed.source,
        "read": parsed.read,
        "rolls": len(new),
        "secret": secret,
        "already": already,
        "skipped": parsed.skipped.total(),
        "reasons": [
            {"reason": why, "count": times, "example": parsed.examples[why]} for why, times in parsed.skipped.items()
        ],
        "unmatched": dict(unmatched.most_common()),
        "notes": [note.text for note in parsed.notes],
        "entry": entry,
        "dry_run": dry_run,
    }
    summary = f"{'Would import' if dry_run else 'Imported'} {counted(len(new), 'roll')}" if new else "No new rolls"
    if secret:
        summary += f", {secret:,} of them secret"
    if already:
        summary += f"; {counted(already, 'roll')} came in before"
    lines = [
        Line(f"Read {counted(parsed.read, parsed.unit)} from {parsed.source}.", "title"),
        Line(f"{summary}.", "good" if new else "warn"),
    ]
    for why, times in parsed.skipped.most_common():
        such_as = "such as " if times > 1 else ""
        lines.append(Line(f"{times:,}: {why} ({such_as}{parsed.examples[why]})", lead="Skipped "))
    lines += parsed.notes
    if unmatched:
        speakers = (f"{name} ({count:,})" for name, count in unmatched.most_common())
        names = listed(speakers, most=SPEAKERS_IN_A_DRY_RUN if dry_run else SPEAKERS_SHOWN)
        how = "Add" if dry_run else "`undo`, and import again with"
        lines.append(with_an_option(f"Not characters here: {names}.", f"{how} --as SPEAKER=NAME to match them."))
    if entry:
        lines.append(advice(f"`$next` takes it all back, and so will `wyrdlog undo {entry}` later.", "undo"))
    return Reply.of(data, *lines)
