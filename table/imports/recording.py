"""Putting imported rolls on the record: only the new ones, as one write."""

from bisect import bisect
from collections.abc import Sequence

from ledger.events.core import ImportFinished
from ledger.store import ROWS_A_READ, Store
from projections import versions
from projections.progress import tracked
from rules.campaign import Campaign, Draft, Signature
from rules.common.record import FinishImport, ImportRoll
from table.imports.haul import Found

NO_FIELDS = "{}"


def new_among(store: Store, found: Sequence[Found]) -> list[Found]:
    """A roll is new again once its import is taken back. One that was struck by its own number stays out."""
    head = store.head().number
    closings = store.with_verb([FinishImport.tag], 1, head)
    strikes = {
        closing: {version.ruled for version in known if version.is_out}
        for closing, known in versions.of_places(store, closings, head).items()
    }

    def went_with_its_import(version: versions.Version) -> bool:
        after = bisect(closings, version.place)
        return version.is_out and after < len(closings) and version.ruled in strikes[closings[after]]

    new: list[Found] = []
    for start in tracked(range(0, len(found), ROWS_A_READ), "Comparing"):
        batch = found[start : start + ROWS_A_READ]
        keys = {number: key for key, number in store.keyed([one.key for one in batch])}
        places = versions.of_places(store, keys, head)
        held = {keys[place] for place, known in places.items() if known and not went_with_its_import(known[-1])}
        new += (one for one in batch if one.key not in held)
    return new


def record(campaign: Campaign, new: Sequence[Found], origin: str, signature: Signature) -> int:
    """Inside `writing`. Gives the closing entry's number, which stands for them all."""
    for start in tracked(range(0, len(new), ROWS_A_READ), "Importing"):
        campaign.append(
            [
                Draft(ImportRoll.tag, NO_FIELDS, [roll], Signature(signature.author, key=key))
                for key, roll in new[start : start + ROWS_A_READ]
            ]
        )
    finished = ImportFinished(origin=origin, rolls=len(new))
    [closing] = campaign.append([Draft(FinishImport.tag, NO_FIELDS, [finished], signature)])
    return closing.number
