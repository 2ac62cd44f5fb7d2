"""How the Bleak Forest looks."""

from table.games.forest import events
from table.games.forest.sheet import due, notes, rows

__all__ = ["due", "events", "notes", "rows"]
