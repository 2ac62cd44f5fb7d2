"""Now part of `statistics.py`."""

from wyrdlog.projections.queries.statistics import Luck

__all__ = ["Luck"]
