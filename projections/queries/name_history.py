"""Now part of `characters.py`."""

from wyrdlog.projections.queries.characters import aliases, ids_ever_named

__all__ = ["aliases", "ids_ever_named"]
