"""An actor's items, which are their classes, features and spells as well as their gear."""

from wyrdlog.games.fifth.characters.loose import Loose, slug

ARMOUR = ("light", "medium", "heavy", "natural", "shield")
CAN_BE_EQUIPPED = ("weapon", "equipment", "consumable", "tool", "container", "backpack")
NEEDS_ATTUNEMENT = 1
"""As `attunement` was before dnd5e 3.2, which has `attuned` beside it."""


def system_of(top: Loose) -> Loose:
    """A document's own data, which was under `data` until Foundry 10."""
    return top["system"] if top.has("system") else top["data"]


class Item:
    def __init__(self, top: Loose) -> None:
        self.top, self.system = top, system_of(top)
        self.id, self.name, self.type = top["_id"].text, top["name"].text, top["type"].text

    @property
    def names(self) -> tuple[str, ...]:
        """Its name, and then what a translated world keeps of the English one."""
        return (self.name, self.top["flags.babele.originalName"].text, self.system["identifier"].text)

    @property
    def key(self) -> str:
        """What a formula calls a class or a subclass."""
        return self.system["identifier"].text or slug(self.name)

    @property
    def lacks_attunement(self) -> bool:
        attunement = self.system["attunement"].raw
        return attunement == NEEDS_ATTUNEMENT or (attunement == "required" and not self.system["attuned"])

    @property
    def is_active(self) -> bool:
        """Whether its effects apply."""
        return self.type not in CAN_BE_EQUIPPED or (bool(self.system["equipped"]) and not self.lacks_attunement)

    @property
    def armour_kind(self) -> str:
        kind = (self.system["type.value"].text or self.system["armor.type"].text) if self.type == "equipment" else ""
        return kind if kind in ARMOUR else ""

    @property
    def properties(self) -> set[str]:
        """They were an object of switches before dnd5e 3."""
        found = self.system["properties"]
        return {key for key in found.raw if found.raw[key]} if found.has() else {one.text for one in found}

    def advancements(self, type: str) -> list[Loose]:
        return [one for one in self.system["advancement"] if one["type"].raw == type]
