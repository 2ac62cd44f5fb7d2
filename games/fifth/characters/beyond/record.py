"""A D&D Beyond character's classes, the modifiers that are in force, and what the player has customised."""

from collections.abc import Iterator
from enum import IntEnum

from wyrdlog.games.fifth.characters.hero import Casting, Class, Hero, lacking
from wyrdlog.games.fifth.characters.loose import Loose, slug
from wyrdlog.games.fifth.sheet import ABILITIES

ABILITY_BY_ID: dict[int, str] = dict(enumerate(ABILITIES, 1))
ADDS_PROFICIENCY = 1
ROUNDS_UP = 2


class Custom(IntEnum):
    """The `typeId` of one of the `characterValues`."""

    AC = 1
    AC_MAGIC = 2
    AC_MISC = 3
    BASE_ARMOUR = 4
    NAME = 8
    DAMAGE_BONUS = 10
    TO_HIT_BONUS = 12
    TO_HIT = 13
    OFF_HAND = 18
    SKILL = 23
    SKILL_MISC = 24
    SKILL_MAGIC = 25
    SKILL_PROFICIENCY = 26
    SKILL_ABILITY = 27
    PACT_WEAPON = 28
    HEX_WEAPON = 29
    SAVE = 38
    SAVE_MISC = 39
    SAVE_MAGIC = 40
    SAVE_PROFICIENCY = 41


class Record:
    def __init__(self, top: Loose) -> None:
        self.top = top
        if not (name := top["name"].text):
            raise lacking("The character", "name")
        self.classes = sorted((one for one in top["classes"] if one["level"].number > 0), key=_is_a_later_class)
        self.hero = Hero(name, "D&D Beyond", [_class(one, name) for one in self.classes])
        self.features = [
            (feature, one) for one in self.classes for feature in _features(one) if self._has_reached(feature, one)
        ]
        """Each class feature that they have, with its class."""
        self.feature_names = [feature["definition.name"].text for feature, _ in self.features]
        self.equipped = [item for item in top["inventory"] if item["equipped"]]
        self.modifiers = [*self._own_modifiers(), *(one for item in top["inventory"] for one in self._of_gear(item))]
        self._customs = {
            (one["typeId"].number, str(one["valueId"].raw or "")): one["value"] for one in top["characterValues"]
        }

    def custom(self, kind: Custom, id: object = "") -> Loose:
        return self._customs.get((kind, str(id)), Loose(None))

    def name_of(self, thing: Loose) -> str:
        return self.custom(Custom.NAME, thing["id"].raw).text or thing["definition.name"].text

    def class_with(self, component: Loose) -> Loose | None:
        """The class whose feature has this id."""
        return next((one for feature, one in self.features if feature["definition.id"].raw == component.raw), None)

    def matching(self, type: str, *subtypes: str) -> list[Loose]:
        return [one for one in self.modifiers if one["type"].raw == type and one["subType"].raw in subtypes]

    def always(self, type: str, *subtypes: str) -> list[Loose]:
        """Those modifiers that have no restriction."""
        return [one for one in self.matching(type, *subtypes) if not one["restriction"].text]

    def bonus(self, *subtypes: str) -> int:
        return sum(map(self.amount, self.always("bonus", *subtypes)))

    def amount(self, modifier: Loose) -> int:
        """A modifier's number, with any ability modifier and proficiency bonus that it adds."""
        is_proficient = ADDS_PROFICIENCY in (kind.raw for kind in modifier["bonusTypes"])
        ability = ABILITY_BY_ID.get(modifier["statId"].number, "")
        return value_of(modifier) + self.hero.modifier(ability) + is_proficient * self.proficiency

    @property
    def proficiency(self) -> int:
        return self.hero.proficiency + sum(map(value_of, self.always("bonus", "proficiency-bonus")))

    def granted_by(self, item: Loose) -> list[Loose]:
        """An item's modifiers, without any that wait for attunement."""
        own = [*item["definition.grantedModifiers"]] or [
            one for one in self.top["modifiers.item"] if one["componentId"].raw == item["definition.id"].raw
        ]
        return [one for one in own if item["isAttuned"] or not one["requiresAttunement"]]

    def _of_gear(self, item: Loose) -> list[Loose]:
        """What an item does for its wearer. What a weapon does for its own attacks is not among these."""
        kind = item["definition.filterType"].text
        if not item["equipped"] or kind in ("Potion", "Scroll"):
            return []
        return [one for one in self.granted_by(item) if kind != "Weapon" or one["type"].raw != "damage"]

    def _has_reached(self, feature: Loose, own_class: Loose) -> bool:
        replaced = [one["affectedClassFeatureId"].raw for one in self.top["optionalClassFeatures"]]
        is_replaced = feature["definition.id"].is_given and feature["definition.id"].raw in replaced
        return feature["definition.requiredLevel"].number <= own_class["level"].number and not is_replaced

    def _own_modifiers(self) -> Iterator[Loose]:
        modifiers = self.top["modifiers"]
        replaced = [one["affectedRacialTraitId"].raw for one in self.top["optionalOrigins"]]
        has_other_increases = self._background_raises_scores()
        for one in modifiers["race"]:
            is_replaced = one["componentId"].is_given and one["componentId"].raw in replaced
            if not is_replaced and not (has_other_increases and _raises_a_score(one)):
                yield one
        yield from filter(self._is_in_force, modifiers["class"])
        yield from (*modifiers["background"], *modifiers["feat"])

    def _background_raises_scores(self) -> bool:
        """A 2024 background does so by a hidden feat. The increases of their species are then listed, but void."""
        feats = [
            feat["definition.id"].raw
            for feat in self.top["feats"]
            if any(tag["tagName"].raw == "__INITIAL_ASI" for tag in feat["definition.categories"])
        ]
        return any(one["componentId"].raw in feats and _raises_a_score(one) for one in self.top["modifiers.feat"])

    def _is_in_force(self, modifier: Loose) -> bool:
        """A file may list what comes at a later level, only with a first class, or only in a rage."""
        for own_class in self.classes:
            for feature in _features(own_class):
                if feature["definition.id"].raw == modifier["componentId"].raw:
                    is_lost = own_class is not self.classes[0] and modifier["availableToMulticlass"].raw is False
                    is_passing = feature["definition.name"].raw == "Rage"
                    return self._has_reached(feature, own_class) and not (is_lost or is_passing)
        return True


def value_of(modifier: Loose) -> int:
    return modifier["value"].number or modifier["fixedValue"].number


def caster_of(own_class: Loose) -> Loose | None:
    """The definition of a class or of its subclass, whichever casts spells."""
    return next(
        (own_class[key] for key in ("definition", "subclassDefinition") if own_class[key]["canCastSpells"]), None
    )


def _raises_a_score(modifier: Loose) -> bool:
    return modifier["type"].raw == "bonus" and modifier["subType"].text.endswith("-score")


def _is_a_later_class(own_class: Loose) -> bool:
    return not own_class["isStartingClass"]


def _features(own_class: Loose) -> list[Loose]:
    return [*own_class["classFeatures"]]


def _class(own: Loose, hero: str) -> Class:
    name, rules = own["definition.name"].text, own["definition.spellRules"]
    if not (hit_die := own["definition.hitDice"].number):
        raise lacking(hero, "hit die")
    key = slug(name).removesuffix("-legacy")
    has_pact = key == "warlock" or any(one["definition.name"].raw == "Pact Magic" for one in _features(own))
    divisor, rounding = max(1, rules["multiClassSpellSlotDivisor"].number), rules["multiClassSpellSlotRounding"].number
    casting = Casting(divisor, rounding == ROUNDS_UP) if caster_of(own) and not has_pact else None
    return Class(name, key, own["level"].number, hit_die, own["hitDiceUsed"].number, casting, has_pact)
