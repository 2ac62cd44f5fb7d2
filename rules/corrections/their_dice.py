"""The dice that the other copy rolled, in our numbers. A merge takes an owed die from these before it asks for one."""

from wyrdlog.projections import versions
from wyrdlog.projections.history import History
from wyrdlog.rules.corrections.copies import Copy
from wyrdlog.rules.corrections.id_map import IdMap
from wyrdlog.rules.corrections.recorded_dice import dice_as_played
from wyrdlog.rules.corrections.spare_dice import SpareDie, spare_in
from wyrdlog.rules.dice import Face, Key


class TheirDice:
    def __init__(self, ids: IdMap) -> None:
        self.ids, self.here, self.there = ids, ids.target, ids.source
        self.spare = _spare_of(self.there)

    def at(self, place: int) -> dict[Key, Face]:
        """Every die that either copy has rolled for the write which now makes this place of ours."""
        return self._from_undone_merges(place) | self._rolled_there(self._places().get(place, 0))

    def unused_in(self, merged: History) -> list[SpareDie]:
        """The dice that the merged history has not used, and does not yet store as spare."""
        here, places, unused = self.here, self._places(), []
        merged_again, had = set(map(IdMap(here, here).number, here.gone)), _spare_of(here)
        for place, of_place in sorted(versions.of_places(merged.store, places, merged.head).items()):
            ours = {*dice_as_played(merged, of_place), *had.get(place, ())}
            faces = self._from_undone_merges(place) if place in merged_again else {}
            faces |= self._rolled_there(places[place])
            unused += [SpareDie(place, *key, *face) for key, face in faces.items() if key not in ours]
        return unused

    def _places(self) -> dict[int, int]:
        """Each of our places that they may have rolled for, with its number in their copy."""
        return {ours: theirs for theirs in (*self.spare, *self.there.versions) if (ours := self.ids.number(theirs))}

    def _rolled_there(self, theirs: int) -> dict[Key, Face]:
        faces = self.spare.get(theirs, {}) | _rolled(self.there, theirs)
        return {self.ids.key(key): face for key, face in faces.items()}

    def _from_undone_merges(self, place: int) -> dict[Key, Face]:
        """The dice that we rolled for the same write, when a merge that has since been undone brought it."""
        own = IdMap(self.here, self.here)
        lines = sorted(line for line in self.here.gone if own.number(line) == place)
        return {own.key(key): face for line in lines for key, face in _rolled(self.here, line).items()}


def _rolled(copy: Copy, place: int) -> dict[Key, Face]:
    return {key: Face.of(die) for key, die in dice_as_played(copy.history, copy.versions.get(place, [])).items()}


def _spare_of(copy: Copy) -> dict[int, dict[Key, Face]]:
    return spare_in(copy.entries[number] for number in copy.merges)
