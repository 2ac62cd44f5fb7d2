"""A stat block as every format gives it: its figures, and its passages still in words."""

from dataclasses import dataclass, field
from typing import NamedTuple

from wyrdlog.gamekit import ActionKind, Refusal

OTHER_PARTS = "other parts of a stat block"


class Passage(NamedTuple):
    """One named paragraph, such as a trait or an action."""

    kind: ActionKind
    title: str
    """Its name with any limits, as in `Fire Breath (Recharge 5-6)`."""
    text: str
    figures: str = ""
    """An attack that the file also gives in fields, put into words. It serves where `text` cannot be read."""


@dataclass(kw_only=True)
class StatBlock:
    name: str
    armour: str
    """Every armour class with its note, as in `15 (natural armor), 17 with a shield`."""
    hit_points: int
    hit_dice: str = ""
    scores: dict[str, int]
    initiative: int | None = None
    challenge: str = ""
    saves: dict[str, int] = field(default_factory=dict)
    skills: dict[str, int] = field(default_factory=dict)
    resistances: str = ""
    immunities: str = ""
    vulnerabilities: str = ""
    passages: list[Passage] = field(default_factory=list)
    legendary_rules: str = ""
    """The words that say how many legendary actions it has."""
    unused: list[tuple[str, str]] = field(default_factory=list)
    """What had no place here or had to be guessed: the kind of thing, and which it was."""


def unusable(cause: str) -> Refusal:
    return Refusal(cause, "Put that right, and import it again.")
