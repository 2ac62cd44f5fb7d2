"""From a `Hero` to the numbers, counts, gear and actions of a sheet."""

from collections.abc import Iterator

from wyrdlog.gamekit import Action, Build, Carried, Cost, ReadCharacter, listed
from wyrdlog.games.fifth import book
from wyrdlog.games.fifth.characters import attacks, names
from wyrdlog.games.fifth.characters.hero import CLASSES, COINS, Hero, Spell
from wyrdlog.games.fifth.sheet import ABILITIES, SKILL_NUMBERS, SKILLS, SLOTS

OF_PLAY = ("hp", "temp", "hit_dice")
ROLLED_WITH = {
    **{f"{ability}_save": ability for ability in ABILITIES},
    **{number: SKILLS[skill] for number, skill in SKILL_NUMBERS.items()},
}


def of(hero: Hero) -> ReadCharacter:
    numbers = _numbers(hero)
    plain = {name: hero.modifier(ability) for name, ability in ROLLED_WITH.items()}
    gear = [Carried(names.potion_called(name) or name, number, worn) for name, number, worn in hero.gear if number > 0]
    features = _features(hero)
    potions = dict.fromkeys(filter(None, (names.potion_called(item.name) for item in gear)))
    by_class = {name: level for name, level in features.items() if level != hero.level and _grows(name)}
    from_the_book = [Action(name, is_in_the_book=True, level=by_class.get(name, 0)) for name in (*features, *potions)]
    counts = [count._replace(thing=names.feature_called(count.thing) or count.thing) for count in hero.counts]
    counts += [one.free_uses._replace(thing=_in_the_book(one) or one.names[0]) for one in hero.spells if one.free_uses]
    build = Build(
        tool=hero.tool,
        calling=" / ".join(f"{one.name} {one.level}" for one in hero.classes),
        numbers={name: value for name, value in numbers.items() if name not in OF_PLAY and value != plain.get(name)},
        implied=plain,
        at_first={name: numbers[name] for name in OF_PLAY},
        pools=tuple(count for count in counts if count.most > 0),
        money={coin: hero.coins[coin] for coin in COINS if hero.coins.get(coin, 0) > 0},
        gear=tuple(gear),
        actions=(*attacks.of(hero), *from_the_book, *_spells(hero)),
    )
    for name in (one.name for one in hero.classes if one.key not in CLASSES):
        hero.guess(f"{name} is homebrew or unknown, so only the numbers that the file gives for it are used")
    return ReadCharacter(hero.name, build, hero.notes, features)


def _numbers(hero: Hero) -> dict[str, int]:
    main = max(hero.classes, key=lambda one: (one.level, one.hit_die))
    if any(one.hit_die != main.hit_die for one in hero.classes):
        own = listed(f"{one.level}d{one.hit_die}" for one in hero.classes)
        hero.guess(f"a sheet has one size of hit die, so {own} became {hero.level}d{main.hit_die}")
    return {
        **hero.scores,
        **hero.numbers,
        "level": hero.level,
        "hit_die": main.hit_die,
        "hit_dice": sum(max(0, one.level - max(0, one.dice_spent)) for one in hero.classes),
        "hp": max(0, min(hero.numbers["hp"], hero.numbers["max_hp"])),
        "temp": max(0, hero.numbers["temp"]),
        **{defence.key: 1 for defence in sorted(hero.defences)},
    }


def _features(hero: Hero) -> dict[str, int]:
    """The features of the book that they have, each with their level in its class."""
    levels = {one.key: one.level for one in hero.classes}
    features = filter(None, map(names.feature_called, hero.features))
    return {feature: levels.get(names.CLASS_OF[feature], hero.level) for feature in features}


def _grows(feature: str) -> bool:
    return any("level" in line for line in book.entry(feature).lines)


def _in_the_book(spell: Spell) -> str | None:
    return next(filter(None, map(names.spell_called, spell.names)), None)


def _spells(hero: Hero) -> Iterator[Action]:
    """A spell costs its own uses, unless they can also cast it with a slot. A warlock casts at their slots' level."""
    lowest = min((SLOTS[count.thing] for count in hero.counts if count.thing in SLOTS), default=0)
    for spell in sorted(hero.spells, key=lambda one: (one.level, one.names, bool(one.free_uses) == bool(lowest))):
        if not (name := _in_the_book(spell)):
            hero.note("Spells that the book lacks", spell.names[0])
        elif spell.free_uses and spell.free_uses.most > 0:
            yield Action(name, costs=(Cost(name.lower()),), kind="spell", is_in_the_book=True)
        else:
            yield Action(name, kind="spell", is_in_the_book=True, level=lowest if 0 < spell.level < lowest else 0)
