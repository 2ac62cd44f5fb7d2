"""`verify` and `rebuild`."""

import re
from contextlib import suppress
from typing import Annotated

from wyrdlog.app.client import Client
from wyrdlog.app.parsing.forms import ReadRequest
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text.line import Line, advice
from wyrdlog.ledger import seal
from wyrdlog.ledger.backends import File
from wyrdlog.ledger.kept import KeptEntries
from wyrdlog.projections.caches import snapshots
from wyrdlog.projections.caches.refresh import check_caches
from wyrdlog.projections.chain import Fault, check_chain, last_readable
from wyrdlog.projections.history import History
from wyrdlog.projections.names import suggestion
from wyrdlog.refusal import BadUsage, Damaged, Refusal
from wyrdlog.rules.campaign import Campaign
from wyrdlog.rules.command_codec import refuse_unless_known
from wyrdlog.rules.fields import Option
from wyrdlog.wording import counted

FAULTS_LISTED = 20
UNCOUNTED: Data = {"entries": None, "events": None}
SAVE_WHAT_IS_SOUND = "export saved.jsonl"
HOW_TO_RECOVER = (
    "Restore a backup. Or keep all that is sound with `$next`, move the damaged ledger out of this folder, "
    "and then `wyrdlog import saved.jsonl`."
)
HOW_TO_RECOVER_ON_A_SERVER = (
    "Restore a backup. Or keep all that is sound with `$next`, and `import` that into a new database."
)


class Verify(ReadRequest):
    """The file, every entry against its hash, and the caches against a full replay. A bad cache is rebuilt.
    Only a hash kept elsewhere can show that the end was cut off, or the whole chain rewritten.

    wyrdlog verify
    wyrdlog verify --head otter-lantern-frost-anvil-plum-heron
    wyrdlog verify --head 3f9a1c07be55
    """

    head: Annotated[str, Option("A seal or hash noted earlier, which must be in the chain.", "HASH")] = ""

    def run(self, client: Client) -> Reply:
        noted = _start_of_a_hash(self.head) if self.head else ""
        campaign = client.campaign
        head, faults, noted_at = last_readable(campaign.store), [], 0
        for link in check_chain(campaign.store, head.number):
            if isinstance(link, Fault):
                faults.append(link)
            elif noted and link.hash.hex().startswith(noted):
                noted_at = link.number
        found: Data = {"entries": head.number, "head": head.hash.hex(), "events": None}
        database = campaign.store.database
        flaws = [f"{flaw}."] if (flaw := database.flaw()) else []
        if faults or flaws:
            hint = HOW_TO_RECOVER if isinstance(database.backend, File) else HOW_TO_RECOVER_ON_A_SERVER
            return unsound(found, faults, hint, *flaws, next=SAVE_WHAT_IS_SOUND)
        theirs = KeptEntries(campaign.store, head.number).number_of(noted) if noted and not noted_at else 0
        if noted and not (noted_at or theirs):
            cause = f"No entry has the hash {self.head.lower()}: the end was cut off, or the chain rewritten."
            return unsound(found, [], "Look for a backup or an export that has it.", cause)

        for entry in campaign.store.entries(1, head.number):
            refuse_unless_known(entry)
        events, healed = _check_or_rebuild(campaign, History(campaign.store, head.number))
        lines = [Line(f"Sound: {counted(head.number, 'entry', 'entries')}, {counted(events, 'event')}.", "good")]
        found["events"] = events
        if self.players:  # the counts take in what is hidden
            lines, found = [Line("Sound.", "good")], found | UNCOUNTED
        if healed:
            lines.append(Line("A cache disagreed with the entries, and has been rebuilt.", "warn"))
        if noted_at:
            lines.append(Line(f"The hash that you noted is that of entry {noted_at}.", "good"))
        elif theirs:
            lines.append(Line(f"The hash that you noted is that of entry {theirs} of a merged copy.", "good"))
        lines += [Line(seal.of(head.hash), lead="Seal: "), Line(head.hash.hex(), lead="Head: ")]
        return Reply.of(found | {"ok": True, "healed": healed, "faults": [], "seal": seal.of(head.hash)}, *lines)


def _start_of_a_hash(noted: str) -> str:
    """The hex digits of a noted seal or hash. A typo is bad usage, so that no one takes it for a damaged ledger."""
    if re.fullmatch("[0-9a-f]{8,64}", noted.lower()):
        return noted.lower()
    words = re.findall(r"\w+", noted.lower())
    if len(words) < seal.SHORTEST:
        raise BadUsage(
            f"'{noted}' is not a head hash or a seal.",
            "Give a seal's six words, joined by hyphens, or at least the first 8 characters of a hash.",
        )
    for word in words:
        if word not in seal.WORDS:
            raise BadUsage(f"No seal has the word '{word}'.", suggestion(word, seal.WORDS) or "Check its spelling.")
    return seal.in_hex(words)


def unsound(data: Data, faults: list[Fault], hint: str, *causes: str, next: str = "") -> Reply:
    """The reply, with exit status 1, that lists a ledger's faults."""
    problems = [*(f"Entry {fault.entry} {fault.what}." for fault in faults), *causes]
    more = [f"... and {len(problems) - FAULTS_LISTED:,} more."] if len(problems) > FAULTS_LISTED else []
    what_to_do = advice(hint, next, tone="") if next else Line(hint)
    listed = [fault._asdict() for fault in faults]
    data |= {"ok": False, "error": problems[0], "hint": what_to_do.text, "faults": listed}
    lines = [Line(text, "harm") for text in [*problems[:FAULTS_LISTED], *more]]
    return Reply.of(data, *lines, what_to_do, exit_status=1)


def _check_or_rebuild(campaign: Campaign, history: History) -> tuple[int, bool]:
    """Check the caches, and rebuild them if need be. Returns the events counted, and whether a cache was wrong."""
    were_ours = not snapshots.STATES.is_outdated(campaign.store)
    with suppress(Damaged):  # the chain is sound, so any damage is in a cache
        if (events := check_caches(history)) is not None:
            return events, False
        if campaign.store.head().number != history.head:  # someone's correction replaced caches under us
            with campaign.writing():
                if check_caches(campaign.history) is not None:
                    return history.replay()[1], False
    try:
        return campaign.rebuild()[1], were_ours
    except Refusal as refusal:
        raise Refusal(
            f"The entries are sound, but a cache needs rebuilding. {refusal.cause}", refusal.advice, next=refusal.next
        ) from None


class Rebuild(ReadRequest):
    """Caches are disposable: this drops them all and folds the whole story. No entry is touched.

    wyrdlog rebuild
    """

    def run(self, client: Client) -> Reply:
        history, events = client.campaign.rebuild()
        history.store.database.refuse_if_a_copy()
        if self.players:
            return Reply.of(UNCOUNTED, Line("Rebuilt.", "good"))
        text = f"Rebuilt from {counted(history.head, 'entry', 'entries')} and {counted(events, 'event')}."
        return Reply.of({"entries": history.head, "events": events}, Line(text, "good"))
