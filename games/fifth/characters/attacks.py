"""Weapons, as actions of one `attack` line."""

from wyrdlog.gamekit import Action, Refusal, notation
from wyrdlog.games.fifth.characters.hero import Damage, Hero, Weapon
from wyrdlog.games.fifth.sheet import DAMAGE_TYPES

LARGEST_BONUS = 100


def of(hero: Hero) -> list[Action]:
    """Their attacks: those that are equipped first, and of those the best."""
    ranked = []
    for weapon in hero.weapons:
        if (average := _average(weapon)) is None or abs(weapon.bonus) > LARGEST_BONUS:
            hero.note("Weapons with no attack that can be read", weapon.name)
        else:
            ranked.append(((weapon.is_equipped, average * (weapon.bonus + 8)), weapon))
    return [_action(weapon) for _, weapon in sorted(ranked, key=lambda pair: pair[0], reverse=True)]


def _average(weapon: Weapon) -> float | None:
    try:
        return sum(notation.extremes(notation.parse("+".join(map(_amount, _by_type(weapon.damage)))))) / 2
    except Refusal:
        return None


def _by_type(parts: tuple[Damage, ...]) -> list[Damage]:
    """One part for each type. A part of no known type joins the first."""
    summed: dict[str, Damage] = {}
    for dice, bonus, type in parts:
        type = type if type in DAMAGE_TYPES else parts[0].type
        so_far = summed.get(type, Damage((), 0, type))
        summed[type] = Damage((*so_far.dice, *dice), so_far.bonus + bonus, type)
    return list(summed.values())


def _amount(part: Damage) -> str:
    if not part.dice:
        return str(max(0, part.bonus))
    return "+".join(part.dice) + (f"{part.bonus:+}" if part.bonus else "")


def _action(weapon: Weapon) -> Action:
    """Damage of another type than the weapon's own goes first with a label, and `--type` names the rest."""
    own, *others = _by_type(weapon.damage)
    amount = "+".join([*(f"{_amount(part)}[{part.type}]" for part in others if part.dice or part.bonus), _amount(own)])
    line = ["attack", "--damage", amount, "--bonus", str(weapon.bonus)]
    line += ["--type", own.type] if own.type in DAMAGE_TYPES else []
    line += ["--ranged"] * weapon.is_ranged + ["--magical"] * weapon.is_magical
    return Action(weapon.name, (tuple(line),))
