"""What each Condition does and when it ends, in a line."""

from wyrdlog.gamekit import Condition, spoken
from wyrdlog.games.forest.conditions import LEVELS, injuries, title
from wyrdlog.games.forest.sheet import Sheet

EFFECTS = {
    "bleeding": "loses 1 Vitality each round of a fight, or else each Tick; rest restores no points",
    "blinded": "Extreme Disadvantage to attack and on checks that need sight; attackers have Moderate Advantage",
    "bound": "must stay within 3 m of what binds them, though free to attack and cast",
    "charmed": "sees the charmer as a friend, and will do them no deliberate harm",
    "cursed": "under lasting magic, on its own terms",
    "diseased": "the disease takes its toll once a day",
    "distracted": "Anima checks are at Moderate Disadvantage",
    "dominated": "obeys spoken orders, short of suicide; saves again when one would harm an ally or break a Vow or "
    "deep belief",
    "encumbered": "cannot run",
    "exhausted": "-1 on every check and save; cannot run",
    "frightened": "flees the source as fast as they can, and may not attack",
    "locked": "no spells, powers or sigils",
    "petrified": "can neither move nor act; armour counts as 6",
    "poisoned": "-1 on Corpus checks and saves",
    "prone": "attackers have Moderate Advantage in melee and Moderate Disadvantage at range",
    "restrained": "no movement or physical action; attackers have Moderate Advantage",
    "sickened": "-1 on every check and save; keeps nothing down, so rest gives nothing",
    "slowed": "half movement, one action a round, and Moderate Disadvantage to attack",
    "stunned": "takes no action; attackers have Moderate Advantage",
}
INJURY_EFFECTS = ("-1", "Moderate Disadvantage", "Major Disadvantage", "Extreme Disadvantage")
INJURY_ENDS = (
    "until a Short Rest or any healing",
    "until a Full Rest or 2nd Order healing",
    "until 3rd Order healing",
    "until cured",
)
ENDS = {
    "bleeding": "until first aid, a herb or any healing",
    "charmed": "until the charmer or an ally of theirs harms them",
    "cursed": "until its own remedy is found",
    "diseased": "until given a cure that matches its rank",
    "dominated": "until they throw it off",
    "encumbered": "until the pack is lighter",
    "exhausted": "until a Full Rest",
    "prone": "until they spend a Move to stand",
}


def effect(who: Sheet, name: str, held: Condition | None) -> str:
    if name in LEVELS:
        attribute, level = LEVELS[name]
        worst = [injury for injury in injuries(who) if LEVELS[injury][0] == attribute][-1]
        hindrance = f"{INJURY_EFFECTS[level]} on {attribute.title()} rolls; Vitality returns at half pace"
        parts = [hindrance if name == worst else f"adds nothing while {title(worst)} lasts"]
    else:
        parts = [EFFECTS.get(name, "")]  # an old correction may have brought in another game's condition
    if held:
        parts += [held.effect, held.source and f"from {held.source}"]
        parts += [held.damage and f"{held.damage} damage in {spoken(who.timers[held.repeat_timer])}"]
        parts += [f"{held.save.title()} save{f' against {held.vs}' if held.vs else ''}" if held.save else ""]
    return "; ".join(filter(None, parts))


def ending(who: Sheet, name: str, held: Condition | None) -> str:
    until = INJURY_ENDS[LEVELS[name][1]] if name in LEVELS else ENDS.get(name, "")
    if held and held.save:
        often = "each day" if name == "diseased" else "each round of a fight, or else each Tick"
        until = ", or ".join(filter(None, (until, f"until they make a save (one {often})")))
    if held and held.end_timer in who.timers:
        return ", or ".join(filter(None, (f"for {spoken(who.timers[held.end_timer])}", until)))
    return until or "until cured"
