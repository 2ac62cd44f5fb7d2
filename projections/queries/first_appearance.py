"""Now part of `characters.py`."""

from wyrdlog.projections.queries.characters import ids_in, joined_event, place_of

__all__ = ["ids_in", "joined_event", "place_of"]
