"""Now part of `dates.py`."""

from wyrdlog.projections.queries.dates import last_played_by

__all__ = ["last_played_by"]
