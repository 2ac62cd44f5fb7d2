"""The book's names for what other tools call spells, features and potions."""

import re
from functools import cache

from wyrdlog.games.fifth import book
from wyrdlog.games.fifth.characters.loose import slug

CLASS_OF = {
    "Rage": "barbarian",
    "Reckless Attack": "barbarian",
    "Bardic Inspiration": "bard",
    "Second Wind": "fighter",
    "Lay on Hands": "paladin",
    "Sneak Attack": "rogue",
    "Uncanny Dodge": "rogue",
    "Evasion": "rogue",
}
"""The features of the book that a class gives."""
RENAMED = {
    "bigbys-hand": "arcane-hand",
    "mordenkainens-sword": "arcane-sword",
    "nystuls-magic-aura": "arcanists-magic-aura",
    "feeblemind": "befuddlement",
    "branding-smite": "shining-smite",
}
_INVENTOR = re.compile("^(bigby|drawmij|evard|leomund|melf|mordenkainen|nystul|otiluke|otto|rary|tasha|tenser)s-")
_POTION = re.compile("potion-of-(?:(greater|superior|supreme)-)?healing(?:-(greater|superior|supreme))?")


@cache
def _spells() -> dict[str, str]:
    return {slug(name): name for name in book.spell_names()}


def spell_called(name: str) -> str | None:
    """The book's name for a spell, even from `Melf's Acid Arrow`, `Bless (Legacy)` and `Segen / Bless`."""
    for key in map(slug, (name, *re.split(r"[/|()\[\]]", name))):
        if found := _spells().get(key) or _spells().get(RENAMED.get(key) or _INVENTOR.sub("", key)):
            return found
    return None


def feature_called(name: str) -> str | None:
    """The book's name for a feature, even from `Rage (Enter)`, `Lay on Hands Pool` and `Lay On Hands: Healing Pool`."""
    keys = {slug(part).removesuffix("-pool") for part in re.split(r"[/|\[\]]", re.split("[(:]", name)[0])}
    return next((feature for feature in CLASS_OF if slug(feature) in keys), None)


def potion_called(name: str) -> str | None:
    """The book's name for a potion, even from `Potion of Healing (Greater)`."""
    found = _POTION.fullmatch(slug(name))
    if not found:
        return None
    strength = found[1] or found[2]
    return f"Potion of {strength.title()} Healing" if strength else "Potion of Healing"
