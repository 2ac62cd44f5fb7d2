"""Whether a spreadsheet's natural values are a d20's, where it does not say what was rolled."""

import re
from collections import defaultdict
from collections.abc import Iterable

FEWEST_VALUES = 20
SHARE_THAT_FITS = 0.95
"""Sheets kept by people have slips."""
FEWEST_TO_RULE_OUT = 10
"""A d20 stays at 12 or under for this long less than once in a hundred tries."""

_OTHER_DICE = re.compile(r"damage|dmg|heal|hit (?:point|di)|\bhp\b|percent")


def d20_purposes(naturals: Iterable[tuple[str, int]], names_a_d20: bool) -> set[str]:
    """The purposes whose values are a d20's, given each row's purpose and natural value."""
    by_purpose = defaultdict(list)
    for purpose, value in naturals:
        by_purpose[purpose].append(value)
    likely = {purpose: values for purpose, values in by_purpose.items() if not _is_another_die(purpose, values)}
    every = [value for values in likely.values() for value in values]
    looks_so = len(every) >= FEWEST_VALUES and 20 in every and _share_that_fits(every) >= SHARE_THAT_FITS
    return set(likely) if names_a_d20 or looks_so else set()


def _is_another_die(purpose: str, values: list[int]) -> bool:
    is_small = len(values) >= FEWEST_TO_RULE_OUT and max(values) <= 12
    return bool(_OTHER_DICE.search(purpose)) or is_small or _share_that_fits(values) <= 0.75


def _share_that_fits(values: list[int]) -> float:
    return sum(1 <= value <= 20 for value in values) / len(values)
