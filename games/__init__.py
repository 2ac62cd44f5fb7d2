"""The built-in games. Each folder holds one game's events, sheet, rules and text, and gathers them in its `GAME`."""
