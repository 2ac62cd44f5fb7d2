"""A D&D Beyond character. The file has their choices and gear, and none of the totals."""

from wyrdlog.gamekit import Refusal
from wyrdlog.games.fifth.characters.beyond import armour, belongings, numbers, powers, weapons
from wyrdlog.games.fifth.characters.beyond.record import Record
from wyrdlog.games.fifth.characters.hero import Hero
from wyrdlog.games.fifth.characters.loose import Loose


def read(root: Loose) -> Hero | None:
    for top in (root, *(root[key] for key in ("data", "character") if root.has(key))):
        if top.has("baseHitPoints") or top.has("stats", "classes", "modifiers"):
            record = Record(top)
            for part in (numbers, armour, weapons, powers, belongings):
                part.read(record)
            return record.hero
    is_an_error = root.has("success", "message") and not root["success"]
    if is_an_error or root.has("errorCode") or root.has("serverMessage"):
        raise Refusal(
            "It is D&D Beyond's error reply, which is what it gives for a private character.",
            "Set the character's privacy to Public, and save the file again.",
        )
    return None
