"""What was made of a passage: its lines, and labels for all that they leave to the table."""

import re
from dataclasses import dataclass, field

from wyrdlog.gamekit import Words
from wyrdlog.games.fifth.sheet import CONDITIONS
from wyrdlog.games.fifth.stat_blocks.damage import DAMAGE

THE_REST = "the rest of its text"
ALL_OF_IT = "all of it"
LONGEST_LEAVES = 190
OTHER_STATES = ("cursed", "diseased", "swallowed", "engulfed")
"""These are no conditions of the rules, and `afflict` only shows them."""

CONDITION = "|".join(condition for condition in (*CONDITIONS, *OTHER_STATES) if condition != "exhaustion")
SIZE = r"(?:tiny|small|medium|large|huge) or smaller"


@dataclass
class Reading:
    lines: list[Words] = field(default_factory=list)
    leaves: list[str] = field(default_factory=list)
    needs_a_hold: bool = False
    """Whether its target must already be grappled, charmed or the like."""

    def leave(self, *labels: str) -> None:
        self.leaves += filter(None, labels)

    def leave_sizes(self, text: str) -> None:
        self.leave(*(f"{size.capitalize()} only" for size in re.findall(SIZE, text)))

    def summary(self) -> str:
        """The labels as one, with as many as fit."""
        labels = [label for label in dict.fromkeys(self.leaves) if label != THE_REST]
        rest = [THE_REST] if THE_REST in self.leaves else []
        while len("; ".join(labels + rest)) > LONGEST_LEAVES:
            labels, rest = labels[:-1], [THE_REST]
        return "; ".join(labels + rest)


def harms_named(text: str) -> str:
    """The damage and conditions that some words name."""
    amounts = [f"{found['dice']} {found['type'] or 'damage'}" for found in re.finditer(DAMAGE, text)]
    conditions = re.findall(rf"\b(?:{CONDITION})\b", re.sub(r"(?:instead of|while) [\w ]{1,40}", "", text))
    return ", ".join(dict.fromkeys([*amounts, *conditions]))
