"""Features, their uses, spells and slots."""

from wyrdlog.gamekit import Refills, StartingCount
from wyrdlog.games.fifth.characters import slots
from wyrdlog.games.fifth.characters.beyond.record import ABILITY_BY_ID, Record, caster_of
from wyrdlog.games.fifth.characters.hero import Spell, uses
from wyrdlog.games.fifth.characters.loose import Loose

REFILLS: dict[int, Refills] = {1: "short", 2: "long", 3: "long"}
"""By `resetType`. The third is dawn."""
MULTIPLIES = 2
ONE_BACK_IN_2024 = ("Rage", "Second Wind", "Channel Divinity", "Wild Shape")
"""A short rest gives one use of these back, which the file does not say."""
SOURCES = ("race", "class", "background", "feat")


def read(record: Record) -> None:
    hero, top = record.hero, record.top
    hero.features = record.feature_names
    _slots(record)
    for action in (one for source in SOURCES for one in top["actions"][source] if one["limitedUse"]):
        hero.counts.append(_with_its_rest(record, action, _uses(record, action["name"].text, action["limitedUse"])))
    spells = [one for group in top["classSpells"] for one in group["spells"]]
    spells += [one for source in SOURCES for one in top["spells"][source]]
    for spell in spells:
        name, limit = spell["definition.name"].text, spell["limitedUse"]
        hero.spells.append(
            Spell((name,), spell["definition.level"].number, _uses(record, name, limit) if limit else None)
        )
    hero.note("Spells of items, left out", *(one["definition.name"].text for one in top["spells.item"]))
    _casting(record, spells)


def _uses(record: Record, name: str, limit: Loose) -> StartingCount:
    most = limit["maxUses"].number
    if ability := ABILITY_BY_ID.get(limit["statModifierUsesId"].number):
        most = max(1, _combined(most, limit["operator"], record.hero.modifier(ability)))
    if limit["useProficiencyBonus"]:
        most = _combined(most, limit["proficiencyBonusOperator"], record.proficiency)
    return uses(name, most, limit["numberUsed"].number, REFILLS.get(limit["resetType"].number, "never"))


def _combined(number: int, operator: Loose, other: int) -> int:
    return number * other if operator.number == MULTIPLIES else number + other


def _with_its_rest(record: Record, action: Loose, count: StartingCount) -> StartingCount:
    if count.thing.startswith("Bardic Inspiration") and "Font of Inspiration" in record.feature_names:
        return count._replace(refills="short")
    own_class = record.class_with(action["componentId"])
    is_of_2024 = own_class and f"Core {own_class['definition.name'].text} Traits" in record.feature_names
    return count._replace(refills="short-one") if is_of_2024 and count.thing.startswith(ONE_BACK_IN_2024) else count


def _slots(record: Record) -> None:
    """With one class that has slots, its own table is used, since it may be homebrew."""
    hero, top = record.hero, record.top
    most = slots.usual_slots(hero.classes)
    casters = [own for own, one in zip(record.classes, hero.classes, strict=True) if one.casting]
    if len(casters) == 1:
        table = dict(enumerate(casters[0]["definition.spellRules.levelSpellSlots"]))
        if row := table.get(casters[0]["level"].number):
            most = {level: number.number for level, number in zip(most, row, strict=False)}
    spent = {one["level"].number: one["used"].number for one in top["spellSlots"]}
    level, number = slots.pact_slots(hero.classes)
    pact_spent = sum(one["used"].number for one in top["pactMagic"] if one["level"].number == level)
    slots.give_slots(hero, most, spent, uses(f"slot{level}", number, pact_spent, "short"))


def _casting(record: Record, spells: list[Loose]) -> None:
    """A sheet has one spell DC. It is that of their highest class that casts, or else of their other spells."""
    hero, choices = record.hero, []
    for own, one in sorted(zip(record.classes, hero.classes, strict=True), key=lambda pair: -pair[1].level):
        if caster := caster_of(own):
            choices.append((caster["spellCastingAbilityId"].number, one.key))
    choices = choices or [(spell["spellCastingAbilityId"].number, "") for spell in spells]
    if known := [(ABILITY_BY_ID[id], key) for id, key in choices if id in ABILITY_BY_ID]:
        ability, key = known[0]
        dc, attack = (record.bonus(what, f"{key}-{what}") for what in ("spell-save-dc", "spell-attacks"))
        hero.cast_with(ability, record.proficiency, dc, attack, (other for other, _ in known))
