"""Writing imported rolls to the ledger: only the new ones, as one write."""

from bisect import bisect
from collections.abc import Sequence
from typing import NamedTuple

from wyrdlog.formats.imports.parsed_rolls import KeyedRoll
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import ImportFinished, RollImported
from wyrdlog.ledger.store import ROWS_A_READ, Store
from wyrdlog.projections import versions
from wyrdlog.projections.progress import tracked
from wyrdlog.rules.campaign import Campaign, Draft, Signature
from wyrdlog.rules.common.record import FinishImport, ImportRoll

NO_FIELDS = "{}"


class Compared(NamedTuple):
    new: list[KeyedRoll]
    leaking: list[int]
    """The closing entries of earlier imports that show players something which the file now hides."""


def compare(store: Store, found: Sequence[KeyedRoll]) -> Compared:
    """Find which of a file's rolls the ledger lacks.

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

    new: list[KeyedRoll] = []
    leaking: set[int] = set()
    for start in tracked(range(0, len(found), ROWS_A_READ), "Comparing"):
        batch = found[start : start + ROWS_A_READ]
        keys = {number: key for key, number in store.keyed([one.key for one in batch])}
        places = versions.of_places(store, keys, head)
        counted = {place: known for place, known in places.items() if any(version.stands for version in known)}
        stored = {keys[place] for place, known in counted.items() if not went_with_its_import(known[-1])}
        new += (one for one in batch if one.key not in stored)
        rolls = dict(batch)
        for place, known in places.items():
            if known and known[-1].stands and _shows_more(known[-1], rolls[keys[place]]):
                leaking.update(closings[bisect(closings, place) :][:1])
    return Compared(new, sorted(leaking))


def _shows_more(stored: versions.Version, now: RollImported) -> bool:
    return any(
        isinstance(was, RollImported) and not was.secret and (now.secret or was.purpose != now.purpose)
        for was in decode(stored.events)
    )


def record(campaign: Campaign, new: Sequence[KeyedRoll], origin: str, signature: Signature) -> int:
    """Write an entry for each roll, and return the number of the closing entry. Call it inside `writing`."""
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
