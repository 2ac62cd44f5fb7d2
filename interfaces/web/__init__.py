"""The live page, and the parts that the chronicle shares with it."""
