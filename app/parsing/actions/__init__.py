"""From the words of an action to the commands that `use` stores. Start at `verbs.py`.

`names` finds whose action it is, `reading` lays out its lines, and `stand_ins` parses them with `self` and `target`.
"""
