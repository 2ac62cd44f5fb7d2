"""A trait or an action in the JSON of 5e-bits or Open5e, whose limits and attack are put back into words."""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from wyrdlog.gamekit import ActionKind, plain
from wyrdlog.games.fifth.stat_blocks.block import Passage

KINDS: dict[str, ActionKind] = {"BONUS_ACTION": "bonus", "REACTION": "reaction", "LEGENDARY_ACTION": "legendary"}


class Named(Struct):
    name: str


def name_in(reference: str | Named) -> str:
    """A name that is given bare, in an object, or as the end of an address."""
    if isinstance(reference, Named):
        return reference.name
    return reference.rstrip("/").rpartition("/")[2] if reference.startswith(("http", "/")) else reference


class Usage(Struct):
    type: str = ""
    times: int | None = None
    min_value: int | None = None
    param: int | None = None
    rest_types: tuple[str, ...] = ("short",)

    def __str__(self) -> str:
        kind, number = plain(self.type).replace("_", " "), self.times or self.min_value or self.param
        if "rest" in kind:
            return f"{number or 1}/{' or '.join(self.rest_types)} rest"
        return {
            "per day": f"{number}/day",
            "recharge on roll": f"recharge {number}",
            "recharge": f"recharge {number}",
        }.get(kind, kind)


class Damage(Struct):
    damage_dice: str
    damage_bonus: int | None = None
    damage_type: str | Named | None = None
    dc: Any = None

    def __str__(self) -> str:
        bonus = f"{self.damage_bonus:+}" if self.damage_bonus else ""
        return f"{self.damage_dice}{bonus} {name_in(self.damage_type or '')} damage"


class Entry(Struct):
    name: str = ""
    desc: str | list[str] = ""
    usage: Usage | str = ""
    attack_bonus: int | None = None
    damage: Any = None
    damage_dice: str = ""
    damage_bonus: int | None = None
    # The rest are of Open5e's second version.
    action_type: str = ""
    order_in_statblock: int = 0
    usage_limits: Usage | None = None
    uses_type: str = ""
    uses_param: int | None = None
    legendary_cost: int = 1
    legendary_action_cost: int = 1
    limited_to_form: str = ""

    def place(self) -> int:
        return self.order_in_statblock

    def as_a_passage(self, kind: ActionKind) -> Passage:
        text = self.desc if isinstance(self.desc, str) else "\n".join(self.desc)
        usage = self.usage or self.usage_limits or Usage(self.uses_type, param=self.uses_param)
        cost = max(self.legendary_cost, self.legendary_action_cost)
        limits = [str(usage), self.limited_to_form, f"costs {cost} actions" if cost > 1 else ""]
        return Passage(KINDS.get(self.action_type, kind), f"{self.name} ({';'.join(limits)})", text, self._attack(text))

    def _attack(self, text: str) -> str:
        """Its attack in words. Old files give a bonus of 0 to what is no attack, and list damage that needs a save."""
        parts = self._damage()
        if self.attack_bonus is None or not parts or not (self.attack_bonus or "attack:" in plain(text)):
            return ""
        sure = [parts[0], *(part for part in parts[1:] if not part.dc and (" plus " in text or not text))]
        reach = "Ranged" if plain(text).startswith("ranged") else "Melee"
        more = "Other damage may follow." if len(sure) < len(parts) else ""
        return f"{reach} Attack: {self.attack_bonus:+}. Hit: {' plus '.join(map(str, sure))}. {more}"

    def _damage(self) -> list[Damage]:
        if self.damage_dice:
            return [Damage(self.damage_dice, self.damage_bonus)]
        with suppress(msgspec.ValidationError, LookupError, TypeError):
            return msgspec.convert([_first_choice(part) for part in self.damage], list[Damage], strict=False)
        return []


def _first_choice(part: Any) -> Any:
    if "from" not in part:
        return part
    return (part["from"]["options"] if "options" in part["from"] else part["from"])[0]
