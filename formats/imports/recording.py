"""Writing imported rolls to the ledger: only the new ones, as one write."""

from bisect import bisect

from wyrdlog.formats.imports.parsed_rolls import Rolls
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import ImportFinished, RollImported
from wyrdlog.ledger.store import ROWS_A_READ, Store
from wyrdlog.projections import versions
from wyrdlog.projections.progress import tracked
from wyrdlog.rules.campaign import Campaign, Draft, Signature
from wyrdlog.rules.common.record import FinishImport, ImportRoll

NO_FIELDS = "{}"


def compare(store: Store, found: Rolls) -> tuple[Rolls, list[int]]:
    """A file's rolls that the ledger lacks, and the earlier imports that show players what the file now hides.

    A roll is new again once its import is taken back. One that was struck by its own number stays out.
    """
    head = store.head().number
    closings = store.with_verb([FinishImport.tag], 1, head)
    struck_by = {
        closing: {version.ruled for version in known if version.is_out}
        for closing, known in versions.of_places(store, closings, head).items()
    }

    def went_with_its_import(version: versions.Version) -> bool:
        after = bisect(closings, version.place)
        return version.is_out and after < len(closings) and version.ruled in struck_by[closings[after]]

    every_key, new, leaking = list(found), dict(found), set[int]()
    for start in tracked(range(0, len(found), ROWS_A_READ), "Comparing"):
        keys = {number: key for key, number in store.keyed(every_key[start : start + ROWS_A_READ])}
        for place, known in versions.of_places(store, keys, head).items():
            if any(version.stands for version in known) and not went_with_its_import(known[-1]):
                new.pop(keys[place], None)
            if known and known[-1].stands and _shows_more(known[-1], found[keys[place]]):
                leaking.update(closings[bisect(closings, place) :][:1])
    return new, sorted(leaking)


def _shows_more(stored: versions.Version, now: RollImported) -> bool:
    return any(
        isinstance(was, RollImported) and not was.secret and (now.secret or was.purpose != now.purpose)
        for was in decode(stored.events)
    )


def record(campaign: Campaign, new: Rolls, origin: str, signature: Signature) -> int:
    """Write an entry for each roll, and return the number of the closing entry. Call it inside `writing`."""
    author = signature.author
    drafts = [Draft(ImportRoll.tag, NO_FIELDS, [roll], Signature(author, key=key)) for key, roll in new.items()]
    for start in tracked(range(0, len(new), ROWS_A_READ), "Importing"):
        campaign.append(drafts[start : start + ROWS_A_READ])
    finished = ImportFinished(origin=origin, rolls=len(new))
    [closing] = campaign.append([Draft(FinishImport.tag, NO_FIELDS, [finished], signature)])
    return closing.number
