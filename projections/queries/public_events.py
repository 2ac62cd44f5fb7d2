"""Now part of `public.py`."""

from wyrdlog.projections.queries.public import is_harm_or_death

__all__ = ["is_harm_or_death"]
