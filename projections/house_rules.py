"""House rules: a table's choice between readings of a rule."""

from collections.abc import Mapping
from typing import NamedTuple

from wyrdlog.refusal import too_new

HouseRules = Mapping[str, str]


class HouseRule(NamedTuple):
    key: str
    values: tuple[str, ...]
    """The first is how the game was played before there was a choice, so it holds where a campaign names none."""
    meaning: str
    default: str = ""
    """The value for new campaigns, if that is not the first."""
    labels: tuple[str, ...] = ()
    """What the page calls each value, in their order, where its own word will not do."""

    def under(self, house_rules: HouseRules) -> str:
        """This rule's value in a campaign."""
        value = house_rules.get(self.key, self.values[0])
        if value not in self.values:
            raise too_new(f"the house rule {self.key}={value}")
        return value
