"""What an effect can do in fifth edition."""

from wyrdlog import gamekit as kit
from wyrdlog.games.fifth import d20
from wyrdlog.games.fifth.conditions import concentrate
from wyrdlog.games.fifth.damage import EVADES, HALVES, PARRIES
from wyrdlog.games.fifth.damage_rolls import pieces_of
from wyrdlog.games.fifth.sheet import ABILITIES, CONDITIONS, DAMAGE_TYPES, SKILLS, Sheet

ROLLS = {"attack": (), "check": (*ABILITIES, *SKILLS, "initiative"), "save": (*ABILITIES, "death", "concentration")}
DEFENDED_AGAINST = (*DAMAGE_TYPES, "all")


def save(turn: kit.Turn, who: Sheet, effect: kit.Effect, bonus: int | str) -> bool:
    ability = next(ability for ability in ABILITIES if ability == effect.save)
    target = d20.USUAL_TARGET if effect.vs is None else effect.vs
    against = effect.title.title() if effect.kind == "condition" else effect.title
    return d20.saving_throw(turn, who, "save", ability, target, d20.Edge(bonus), against, is_veiled=bool(effect.by))


def check_damage(amount: str) -> None:
    if len(pieces_of(amount, "")) > 1:
        raise kit.Refusal("A change to damage has one type.", "Give one for each: damage+=1d6[fire] damage+=1d4[cold].")


EFFECTS = kit.Effects[Sheet](
    rolls=lambda who, rules: ROLLS,
    edges=("advantage", "disadvantage"),
    words={
        "resist": DEFENDED_AGAINST,
        "immune": (*DEFENDED_AGAINST, *CONDITIONS),
        "vulnerable": DEFENDED_AGAINST,
        EVADES: ABILITIES,
        HALVES: ("hit",),
        d20.PASSES: ("save",),
        kit.LOSES: ("spell",),
        PARRIES: tuple("123456789"),
    },
    fixed={"temp": 'Temporary hit points never add up. Give them with `temp`, or with --each-turn "temp N".'},
    check_damage=check_damage,
    save=save,
    concentrate=concentrate,
)
