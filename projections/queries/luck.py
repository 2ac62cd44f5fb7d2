"""How a run of dice compares with fair ones."""

from math import erfc, sqrt
from typing import NamedTuple

from wyrdlog.ledger.notation import faces_of

FEWEST_DICE = 30
"""Below this, the normal approximation is poor and nothing much can be shown anyway."""
MOST_BARS = 20


class Luck(NamedTuple):
    """The faces that one kind of die has shown."""

    sides: int
    counts: dict[int, int]
    """How often each face came up."""

    @property
    def dice(self) -> int:
        return sum(self.counts.values())

    @property
    def mean(self) -> float:
        return sum(face * count for face, count in self.counts.items()) / self.dice

    @property
    def fair_mean(self) -> float:
        faces = faces_of(self.sides)
        return (faces[0] + faces[-1]) / 2

    @property
    def chance(self) -> float | None:
        """The chance that fair dice would average at least this far from the middle, or None for too few dice."""
        variance = (len(faces_of(self.sides)) ** 2 - 1) / 12
        if self.dice < FEWEST_DICE or not variance:
            return None
        return erfc(abs(self.mean - self.fair_mean) / sqrt(2 * variance / self.dice))

    def histogram(self) -> list[tuple[range, int]]:
        """The faces in at most `MOST_BARS` ranges, with how often each range came up."""
        faces = faces_of(self.sides)
        step = -(-len(faces) // MOST_BARS)
        runs = [faces[start : start + step] for start in range(0, len(faces), step)]
        return [(run, sum(self.counts.get(face, 0) for face in run)) for run in runs]
