"""Changing the past. Read `recompute.py` first: it has the whole idea.

correcting   edits, recompute, route, redecide, recorded_dice, correction
scopes       holding, existing_holds, held_events
taking back  undo (the latest write), reversal (any correction), diff (what either changed)
merging      merging, copies, id_map, conflicts, hiding
"""
