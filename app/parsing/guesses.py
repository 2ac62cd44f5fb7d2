"""What people mean by words that other tools and games have taught them."""

from contextlib import suppress

from wyrdlog.games import registry

VERBS = {
    **dict.fromkeys(("damage", "dmg", "wound", "hurt"), "hit"),
    **dict.fromkeys(("revive", "resurrect"), "adjust NAME status=alive"),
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
    "loot": "drop NAME ITEM --to NAME",
    "condition": "afflict",
    **dict.fromkeys(("initiative", "combat"), "fight start"),
    "short": "rest short",
    "long": "rest long",
}
EXPLAINED = {
    "why": ("`$next` tells why someone died, and `trace` how a number came to be what it is.", "audit NAME"),
    "recap": ("`$next` writes one for the group. Add --session N for one session.", "export recap.md --players"),
    **dict.fromkeys(
        ("travel", "journey", "march"),
        ("A journey is time passing: `$next`, such as 3 hours. Say where they went with `note`.", "wait DURATION"),
    ),
}
"""The advice and the next command, for a word whose verb would not be recognised by its name alone."""
OPTIONS = {
    "--dc": "--vs",
    "--adv": "--advantage",
    "--dis": "--disadvantage",
    "--last": "-n",
    "--limit": "-n",
    "--search": "--grep",
    "--reason": "--why",
    "--source": "--from",
}


def hint_for(verb: str) -> str:
    """A hint for a word that is no verb, from each game's guesses.toml and then from the list above."""
    guesses = [*map(_guesses_of, registry.installed()), VERBS]
    meant = dict.fromkeys(known[verb] for known in guesses if verb in known)
    return f"Did you mean {', or '.join(meant)}?" if meant else ""


def _guesses_of(game: str) -> dict[str, str]:
    import tomllib  # which a well-typed line does without

    with suppress(OSError, ValueError):  # the file only gives hints, so a bad one must not stop a campaign
        return tomllib.loads(registry.source_of(game).with_name("guesses.toml").read_text("utf-8"))
    return {}
