"""Questions about the history. Start with `history_view.py`, through which logs, sheets and exports read it."""
