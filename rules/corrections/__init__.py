"""Changing the past. Read `recompute.py` first: it has the whole idea.

correcting   edits, recompute, redecide, state_pair, recorded_dice, route, correction
scopes       holding, existing_holds, held_events, by_character
taking back  undo (the latest write), reversal (any correction), diff (what either changed)
merging      merging, copies, id_map, conflicts, hiding, their_dice, spare_dice
"""
