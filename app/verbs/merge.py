"""`merge`. The merging itself is in `rules/corrections/merging.py`."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from wyrdlog.app import ledgers
from wyrdlog.app.client import Client
from wyrdlog.app.questions import asking
from wyrdlog.app.reply import Reply
from wyrdlog.app.text import merges
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.report import Report
from wyrdlog.app.verbs.correction_steps import Correcting
from wyrdlog.app.verbs.play import signature
from wyrdlog.formats.imports import ledger_export
from wyrdlog.ledger.database import Database
from wyrdlog.ledger.kept import MERGE
from wyrdlog.ledger.store import Store
from wyrdlog.projections import versions
from wyrdlog.projections.chain import first_fault
from wyrdlog.projections.history import History
from wyrdlog.refusal import Refusal, Unreadable
from wyrdlog.rules.corrections import merging
from wyrdlog.rules.corrections.correction import Correction, refuse_unless_complete
from wyrdlog.rules.corrections.merging import Preference
from wyrdlog.rules.fields import Kind, Option, Word
from wyrdlog.rules.live_dice import DieWanted, LiveDice

SQLITE_ENDINGS = ("", "-journal", "-wal")
"""A ledger's own file, and those in which SQLite may have left its latest writes."""
GIVE_A_LEDGER = "Give a .wyrd file or a .jsonl export."


class Merge(Correcting):
    """The copy's new entries and corrections are played after ours, with their dice, authors and dates.
    Conflicts are refused until you say whose to keep. The copy is never changed, and one `undo` takes it all back.

    wyrdlog merge "campaign (conflicted copy).wyrd" --dry-run
    wyrdlog merge laptop.jsonl --prefer theirs
    """

    file: Annotated[str, Word("FILE", Kind.PATH)]
    prefer: Annotated[Preference | None, Option("Whose entries to keep, where the two conflict.", "ours|theirs")] = None

    @classmethod
    def offers(cls, field: str) -> bool:
        return field not in ("only", "until", "lift")

    def run(self, client: Client) -> Reply:
        owed = self.owed_dice()
        with _scratch_copy(Path(self.file), client.campaign.store) as theirs:

            def attempt(answers: list[str]) -> Reply:
                options = self.but(prefer=answers[-1]) if answers else self
                with client.writing(self.dry_run, in_steps=True):
                    reply = options.merge(client, theirs, owed)
                    if self.dry_run:  # word the reply now, before what it reads is rolled back
                        reply = Reply.of(reply.data(), *reply.lines())
                return reply

            return asking(client, owed, attempt)

    def merge(self, client: Client, theirs: History, owed: LiveDice) -> Reply:
        campaign = client.campaign
        before, state = campaign.history, campaign.state
        merge = merging.Merge(before, theirs, self.prefer)
        if merge.conflicts and not self.prefer:
            raise merges.conflicting(merge, self.file)
        if merge.brings_nothing:
            merges.refuse_if_different(merge, state, self.file)
            line = Line(f"{self.file} has nothing that this ledger lacks.", "good")
            return Reply.of({"merged": 0, "lapsed": [], "dropped": [], "entry": None, "dry_run": self.dry_run}, line)
        notes, data = merges.notes(merge), merges.data(merge)
        campaign.pending_dice.fill(owed, f"{MERGE} {theirs.store.head().hash.hex()}")
        try:
            entry = merge.play(campaign, owed, signature(client, self))
        except merging.CannotMerge as refusal:
            raise merges.cannot_merge(refusal, merge, self.file) from None
        except DieWanted as wanted:
            if not self.dry_run:
                raise
            reply = self.dry_run_reply(Report(Correction(0, owed=wanted), before, before, None))
        else:
            owed.refuse_extra_faces()
            merges.refuse_if_different(merge, campaign.state, self.file)
            report = Report.of_write(campaign.history, entry, (state, campaign.state))
            report.correction.rule_changes = merge.rule_changes
            notes += merges.afterwards(merge, campaign.state)
            if self.dry_run:
                reply = self.dry_run_reply(replace(report, is_written=False))
            else:
                refuse_unless_complete(report.correction, self.accept_rule_changes)
                campaign.pending_dice.spend(owed)
                reply = self.reply(entry, report, campaign.history)
        return Reply(lambda: reply.data() | data, lambda: [*reply.lines(), *notes])


@contextmanager
def _scratch_copy(path: Path, ours: Store) -> Iterator[History]:
    """The other copy's history, read from a temporary copy of its file, since even to open a ledger may write to it."""
    with TemporaryDirectory() as folder:
        scratch = str(Path(folder, "copy.wyrd"))
        if ledger_export.is_export(path):
            with closing(Client(scratch)) as client:
                if ledger_export.restore(client, path, dry_run=False).data()["skipped"]:
                    raise Refusal(f"{path} was exported from a damaged ledger.", ledger_export.FROM_A_SOUND_COPY)
        else:
            _copy(path, scratch)
        with closing(Database(scratch, ledgers.set_aside)) as database:
            database.name = database.backend.name = str(path)  # the name that refusals give
            try:
                database.open_schema()
            except Refusal as refusal:
                if type(refusal) is Unreadable:  # its own hint says to upgrade
                    raise
                raise Refusal(refusal.cause, GIVE_A_LEDGER) from None
            store = next((store for store in Store.all_in(database) if store.uid == ours.uid), None)
            if store is None:
                raise Refusal(
                    f"{path} is no copy of {ours.title}: the two were begun apart.",
                    "Only a copy or an export of this campaign can be merged.",
                )
            if fault := first_fault(store):
                raise Refusal(f"{path} is damaged, so nothing was merged: {fault}", "Use a backup of that copy.")
            with database.writing(store.row):
                theirs = History.latest(store)
                versions.rebuild(store, theirs.head)
            yield theirs


def _copy(path: Path, scratch: str) -> None:
    try:
        for ending in SQLITE_ENDINGS:
            if not ending or Path(f"{path}{ending}").exists():
                shutil.copyfile(f"{path}{ending}", scratch + ending)
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.", GIVE_A_LEDGER) from None
