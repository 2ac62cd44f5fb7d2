"""What people mean by words that other tools and games have taught them."""

VERBS = {
    **dict.fromkeys(("damage", "dmg", "wound", "hurt"), "hit"),
    **dict.fromkeys(("revive", "resurrect"), "recurse NAME, or adjust NAME status=alive"),
    **dict.fromkeys(("sheet", "status", "party", "list", "ls"), "show"),
    **dict.fromkeys(("delete", "remove"), "undo N, or retire NAME"),
    **dict.fromkeys(("new", "create"), "add NAME, or init TITLE"),
    "start": "session start",
    "end": "session end",
    "history": "log",
    "edit": "amend",
    "set": "adjust",
    "sleep": "rest full",
    "equip": "wear",
    "take": "give",
    "unlock": "undo N, on the entry that locked it",
}
OPTIONS = {
    "--dc": "--vs",
    "--last": "-n",
    "--limit": "-n",
    "--search": "--grep",
    "--reason": "--why",
    "--source": "--from",
}
