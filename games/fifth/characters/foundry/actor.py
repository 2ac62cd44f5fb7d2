"""An actor with their effects applied, and the values that their formulas refer to."""

import math
import re
from collections.abc import Mapping
from functools import cached_property

from wyrdlog.games.fifth.characters.foundry import effects, formulas
from wyrdlog.games.fifth.characters.foundry.items import Item, system_of
from wyrdlog.games.fifth.characters.hero import Casting, Class, Damage, Hero, lacking
from wyrdlog.games.fifth.characters.loose import Loose, slug

CASTING = {"full": Casting(1), "half": Casting(2), "third": Casting(3), "artificer": Casting(2, rounds_up=True)}
Known = Mapping[str, object]
"""References that have a value only in one formula, such as a weapon's `mod`."""
NO_MORE: Known = {}


class Actor:
    def __init__(self, top: Loose) -> None:
        self.system, self.items = system_of(top), [*map(Item, top["items"])]
        if not (name := top["name"].text):
            raise lacking("The actor", "name")
        self.classes = [item for item in self.of_type("class") if item.system["levels"].number > 0]
        self.hero = Hero(name, "Foundry", [self._class(item, name) for item in self.classes])
        version = top["_stats.systemVersion"].text or top["flags.exportSource.systemVersion"].text
        copies_effects = not top.has("system") or bool(re.match(r"[0-2]\.", version))
        in_force = list(effects.in_force(top, self.items, copies_effects))
        flags = top["flags"] if top["flags"].has() else Loose({})
        effects.apply(in_force, self.system, flags)
        self.flags = flags["dnd5e"]
        for item in self.items:
            effects.apply(effects.enchantments_on(item), item.system, Loose(None))
        self.hero.leave_out(*(effects.name_of(effect) for effect in in_force if effects.is_passing(effect)))

    def of_type(self, *types: str) -> list[Item]:
        return [item for item in self.items if item.type in types]

    @cached_property
    def is_of_2024(self) -> bool:
        sources = (item.system["source"] for item in self.of_type("class", "subclass"))
        return any(source.has("rules") and source["rules"].raw == "2024" for source in sources)

    def casting_of(self, own_class: Item) -> tuple[str, str]:
        """The progression and the ability that a class casts with. Its subclass may give them."""
        subclasses = [one for one in self.of_type("subclass") if one.system["classIdentifier"].raw == own_class.key]
        for casting in (item.system["spellcasting"] for item in (*subclasses, own_class)):
            progression, ability = (casting["progression"], casting["ability"].text) if casting.has() else (casting, "")
            if progression.text not in ("", "none"):
                return progression.text, ability
        return "", ""

    def _class(self, item: Item, hero: str) -> Class:
        system, progression = item.system, self.casting_of(item)[0]
        if not (die := re.fullmatch(r"1?d([0-9]{1,3})", system["hd.denomination"].text or system["hitDice"].text)):
            raise lacking(hero, "hit die")
        level, spent = system["levels"].number, system["hd.spent"].number or system["hitDiceUsed"].number
        return Class(item.name, item.key, level, int(die[1]), spent, CASTING.get(progression), progression == "pact")

    # Formulas

    def exactly(self, formula: Loose, known: Known = NO_MORE) -> float | None:
        """What a number or a formula comes to. It is None if there is none, or with a note if it cannot be read."""
        if not formula.is_given:
            return None
        try:
            return formulas.value(self._filled_in(formula, known))
        except formulas.BadFormula:
            self._note(formula)
            return None

    def number(self, formula: Loose, known: Known = NO_MORE) -> int:
        return math.floor(self.exactly(formula, known) or 0)

    def bonus(self, *sums: Loose) -> int:
        """The total of some bonuses to a roll. A sheet has no place for their dice."""
        total = 0
        for formula in sums:
            parts = self.damage(formula, "")
            total += sum(part.bonus for part in parts)
            self.hero.note(
                "Dice left out of bonuses", *(f"{die} ({formula.path})" for part in parts for die in part.dice)
            )
        return total

    def damage(self, formula: Loose, type: str, known: Known = NO_MORE) -> list[Damage]:
        try:
            return formulas.damage(self._filled_in(formula, known), type) if formula.is_given else []
        except formulas.BadFormula:
            self._note(formula)
            return []

    def _note(self, formula: Loose) -> None:
        formula.faults.append(f"{formula.path} ({formula.raw})" if isinstance(formula.raw, str) else formula.path)

    def _filled_in(self, formula: Loose, known: Known) -> str:
        if not isinstance(formula.raw, str | int | float):
            raise formulas.BadFormula
        text = str(int(formula.raw) if isinstance(formula.raw, bool) else formula.raw)
        return formulas.filled_in(text, lambda path: known[path] if path in known else self._look_up(path))

    def _look_up(self, path: str) -> object:
        hero = self.hero
        match path.split("."):
            case ["prof"] | ["attributes", "prof"]:
                return hero.proficiency
            case ["details", "level"]:
                return hero.level
            case ["abilities", ability, "mod"] if ability in hero.scores:
                return hero.modifier(ability)
            case ["abilities", ability, "value"] if ability in hero.scores:
                return hero.scores[ability]
            case ["classes", key, "levels"]:
                return sum(one.level for one in hero.classes if one.key == key)
            case ["scale", owner, key, *part]:
                return self._scale(owner, key, "".join(part))
        if (number := Loose(self.system.raw)[path].maybe_number) is None:
            raise formulas.BadFormula
        return number

    def _scale(self, owner: str, key: str, part: str) -> object:
        """A value that goes by level, such as `@scale.barbarian.rages`."""
        levels = {one.key: one.level for one in self.hero.classes}
        for item in (item for item in self.of_type("class", "subclass", "race") if item.key == owner):
            level = levels.get(item.system["classIdentifier"].text or owner, self.hero.level)
            for scale in item.advancements("ScaleValue"):
                if key == (scale["configuration.identifier"].text or slug(scale["title"].text)):
                    steps = (scale["configuration.scale"][str(at)] for at in range(level, 0, -1))
                    return _scale_value(next(filter(None, steps), Loose({"value": 0})), part)
        raise formulas.BadFormula


def _scale_value(step: Loose, part: str) -> object:
    number, faces = step["number"].number or step["n"].number, step["faces"].number or step["die"].number
    if not faces:
        return step["value"].number
    return {"faces": faces, "number": number, "die": f"d{faces}"}.get(part, f"{number or ''}d{faces}")
