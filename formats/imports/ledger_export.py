"""Importing an export: it creates the campaign, or extends the same one, or refuses one that has diverged."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from wyrdlog.app import files, ledgers
from wyrdlog.app.client import Client
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line
from wyrdlog.formats.imports import loose
from wyrdlog.ledger import export, formats
from wyrdlog.ledger.entry import GENESIS, Entry
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import CampaignBegan
from wyrdlog.refusal import Damaged, Refusal
from wyrdlog.rules import command_codec
from wyrdlog.rules.campaign import Campaign
from wyrdlog.wording import counted

FIRST_LINE = 100_000
LONGEST_LINE = 256 * 2**20
"""One correction can hold many entries' events."""
FROM_A_SOUND_COPY = "Export it again, or use an older export or a backup."


def is_export(path: Path) -> bool:
    """Whether a file begins as an export does. An edited export counts, so that its refusal can name the line."""
    return "wyrdlog" in loose.keys_near_the_start(path, FIRST_LINE)


def restore(client: Client, path: Path, dry_run: bool) -> Reply:
    """Copy an export's entries into the campaign that it came from, which is made if the ledger lacks it."""
    source = _Export(path)
    entries = source.entries()
    first = next(entries, None)
    began = next(iter(decode(formats.upcast(first, source.campaign, GENESIS).events)), None) if first else None
    if first is None or not isinstance(began, CampaignBegan):
        raise Refusal(f"{path} does not have the entry that begins its campaign.", FROM_A_SOUND_COPY)

    with client.writing(dry_run, in_steps=True) as stack:
        if store := ledgers.holding(client.address, source.campaign):
            stack.callback(store.database.close)
            stack.enter_context(store.database.writing(store.row))
        campaign = Campaign(store) if store else stack.enter_context(client.creating(source.campaign, began.title))
        try:
            added = campaign.copy_in(chain([first], entries))
        except Damaged as fault:
            cause = f"{path} does not add up, so nothing was imported. {fault.cause}"
            raise Refusal(cause, FROM_A_SOUND_COPY) from None
        head = campaign.store.head()

    already = source.sound - added
    summary = f"{began.title} {'would gain' if dry_run else 'gains'} {counted(added, 'entry', 'entries')}"
    lines = [Line(f"{summary}, beside {already:,} that it had." if already else f"{summary}.", "good")]
    if source.gap:
        left_out = counted(source.after_the_gap, "later entry", "later entries")
        warning = f"Entry {source.gap} was damaged when this was exported. It and {left_out} are left out."
        lines.append(Line(warning, "warn"))
    counts = {"entries": head.number, "added": added, "rolls": 0, "already": already, "skipped": source.after_the_gap}
    lines.append(Line(head.hash.hex(), lead="Head: "))
    return Reply.of(counts | {"head": head.hash.hex(), "dry_run": dry_run}, *lines)


@dataclass
class _Export:
    """An export being read. A gap is where its ledger was damaged, and only the entries before that are sound."""

    path: Path
    campaign: str = ""
    sound: int = 0
    gap: int = 0
    after_the_gap: int = 0

    def entries(self) -> Iterator[Entry]:
        """The sound entries. Refuses one with the wrong number or hash, or with an unknown command."""
        previous = GENESIS
        for number, text in files.read_lines(self.path, LONGEST_LINE, "Importing"):
            try:
                line = export.load(text)
                if isinstance(line, export.Gap):
                    self.gap = self.gap or line.unsound
                elif self.gap:  # these were decided on a state that can no longer be known
                    self.after_the_gap += 1
                else:
                    self.campaign = self.campaign or line.campaign
                    entry = self.checked(line, previous)
                    previous, self.sound = entry.hash, entry.number
                    yield entry
            except (ValueError, Damaged) as fault:
                cause = f"{self.path}, line {number}: {str(fault).rstrip('.')}. Nothing was imported."
                raise Refusal(cause, FROM_A_SOUND_COPY) from None

    def checked(self, line: export.ExportLine, previous: bytes) -> Entry:
        entry = line.entry
        if entry.number != self.sound + 1:
            raise ValueError(f"entry {self.sound + 1} should come next, not {entry.number}")
        if line.campaign != self.campaign or entry.digest(self.campaign, previous) != entry.hash:
            raise ValueError(f"entry {entry.number} has been changed, for its hash is wrong")
        command_codec.refuse_unless_known(formats.upcast(entry, self.campaign, previous))
        return entry
