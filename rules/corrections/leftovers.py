"""What a merge keeps of the other copy beyond its play: the dice that were not needed, and the entries as written."""

from wyrdlog.ledger.kept import Kept, KeptEntries, chain_of
from wyrdlog.projections import versions
from wyrdlog.projections.history import History
from wyrdlog.rules.corrections.copies import Copy
from wyrdlog.rules.corrections.id_map import IdMap
from wyrdlog.rules.corrections.recorded_dice import dice_as_played
from wyrdlog.rules.corrections.spare_dice import SpareDie, spare_in
from wyrdlog.rules.dice import Face, Key


class TheirDice:
    def __init__(self, ids: IdMap) -> None:
        self.ids, self.there = ids, ids.source
        self.spare = spare_in(self.there.entries[number] for number in self.there.merges)

    def places(self) -> dict[int, int]:
        """Each place here that they may have rolled for, with its number there."""
        return {ours: theirs for theirs in (*self.spare, *self.there.known) if (ours := self.ids.number(theirs))}

    def at(self, place: int) -> dict[Key, Face]:
        return self._earlier(place) | self._of(self.places().get(place, 0))

    def _earlier(self, place: int) -> dict[Key, Face]:
        """What was rolled here for the same write, when a merge that has since been undone brought it."""
        here = self.ids.target
        own, found = IdMap(here, here), dict[Key, Face]()
        for line in sorted(line for line in here.gone if own.number(line) == place):
            rolled = dice_as_played(here.history, here.known.get(line, []))
            found |= {own.key(key): Face(die.face, die.typed, die.late) for key, die in rolled.items()}
        return found

    def _of(self, theirs: int) -> dict[Key, Face]:
        rolled = dice_as_played(self.there.history, self.there.known.get(theirs, []))
        faces = self.spare.get(theirs, {}) | {key: Face(die.face, die.typed, die.late) for key, die in rolled.items()}
        return {self.ids.key(key): face for key, face in faces.items()}

    def unused_in(self, history: History) -> list[SpareDie]:
        here, places, unused = self.ids.target, self.places(), []
        again = set(map(IdMap(here, here).number, here.gone))
        had = spare_in(here.entries[number] for number in here.merges)
        for place, known in sorted(versions.of_places(history.store, places, history.head).items()):
            ours = {*dice_as_played(history, known), *had.get(place, ())}
            faces = (self._earlier(place) if place in again else {}) | self._of(places[place])
            unused += [SpareDie(place, *key, *face) for key, face in faces.items() if key not in ours]
        return unused


def entries_to_keep(here: Copy, there: Copy) -> list[Kept]:
    """Those that it keeps of yet other copies, and then its own. None is kept twice."""
    ours, theirs = (KeptEntries(copy.history.store, copy.history.head, copy.fork).by_hash for copy in (here, there))
    had = {*ours, *(entry.hash for entry in here.entries.values())}
    own = {kept.entry.hash: kept for kept in chain_of(there.history.store, there.shared + 1, there.history.head)}
    return [kept for hash, kept in (theirs | own).items() if hash not in had]
