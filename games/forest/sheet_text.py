"""A Forest sheet's rows, and its notes for the party list and the agenda."""

from collections import Counter
from collections.abc import Iterator
from typing import get_args

from wyrdlog.gamekit import Condition, HouseRules, Row, counted, lasts, listed, roughly
from wyrdlog.games.forest.conditions import LEVELS, injuries, title
from wyrdlog.games.forest.events import MarkKind
from wyrdlog.games.forest.fatigue import CEILING, DEPRIVATION
from wyrdlog.games.forest.recursion import FADES_AT, LOW_DOOM
from wyrdlog.games.forest.sheet import ATTRIBUTES, FIRST_WATCH, MOST_ECHOES, Sheet, might, tier

DESCRIPTORS = {
    2: "Awful",
    4: "Terrible",
    6: "Poor",
    8: "Mediocre",
    11: "Average",
    13: "Good",
    15: "Great",
    17: "Excellent",
    18: "Outstanding",
    20: "Superb",
    22: "Fantastic",
    23: "Epic",
    24: "Legendary",
}
"""The word for a score, by the highest score that it describes. Any score above these is Mythic."""
TIERS = ("", "Imposing", "Dread", "Primordial")


def descriptor(score: int) -> str:
    return next((word for highest, word in DESCRIPTORS.items() if score <= highest), "Mythic")


def rows(who: Sheet, rules: HouseRules) -> Iterator[Row]:
    vitality, *scores = who.gauges(rules)
    yield Row("Vitality", "" if who.vitality or who.dead else "Impaired: damage goes to attributes", gauge=vitality)
    for attribute, gauge in zip(ATTRIBUTES, scores, strict=True):
        text = f"{who.modifier(attribute):+} {descriptor(gauge.left)}"
        if points := might(gauge.left):
            text += f", Might {points} ({TIERS[tier(points)]})"
        yield Row(gauge.label, f"{text}, Locked" if attribute in who.locked else text, gauge=gauge)
    load = who.load(rules)
    yield Row("Armour", str(who.armour_rating()))
    yield Row("Load", f"{who.slots_used}/{who.slots} slots, {load.band}. Movement {who.movement(rules)}.")
    yield from _fatigue(who)
    penalty = " (-1 on the Doom save)" if who.doom in LOW_DOOM else ""
    doom = f"Doom {who.doom}{penalty}, " if who.has_doom else ""
    followers = f"up to {counted(who.followers, 'follower')}" if who.followers else "no followers"
    yield Row("Road", f"{doom}Degree {who.degree}, {followers}")
    yield Row("Echoes", _echoes(who))
    if who.learned:
        yield Row("Learned", f"{counted(who.learned, 'attempt')} free of Mishap dice")
    if who.lost_items and not who.dead:
        yield Row("Left behind", listed((item.name for item in who.lost_items.values()), most=100), "faint")
    for name in who.all_conditions(rules):
        if name != "fatigued":
            for held in who.conditions.get(name) or [None]:
                yield Row("Condition", f"{title(name)}, {ending(who, name, held)}: {effect(who, name, held)}.", "warn")
    for kind in get_args(MarkKind):
        if marks := [*who.marks_of(kind), *(f"{text} (lost)" for text in who.marks_of(kind, lost=True))]:
            yield Row(f"{kind.title()}s", "; ".join(marks))
    if who.lost:
        yield Row("Lost", "A Fragment now, who may have something to tell others.", "faint")
        yield Row("Successor", "Starts one Degree lower, with Skills and Marks to suit.", "faint")


def _fatigue(who: Sheet) -> Iterator[Row]:
    ceiling = who.fatigue_ceiling
    within, over = min(who.fatigue, ceiling), max(0, who.fatigue - ceiling)
    beyond = "|" + "●" * min(over, 10) if over else ""
    markers = "●" * within + "○" * (ceiling - within) + beyond if ceiling <= 20 else ""
    slots = f", filling {counted(who.fatigue, 'slot')}" if who.fatigue > 0 else ""
    yield Row("Fatigue", f"{markers}  {who.fatigue} of a Ceiling of {ceiling}{slots}".strip(), "warn" if slots else "")
    if who.dead:
        return
    if who.held_by_ceiling:
        limits = "Can only speak and make saves, until a Short Rest with food and water."
        yield Row("Immobilised", f"{limits} Next save in {roughly(who.timers[CEILING])}.", "harm")
    if who.lacking:
        save = roughly(who.timers[DEPRIVATION])
        yield Row("Deprived", f"Without {listed(who.lacking, 'or')}: recovers nothing. Next save in {save}.", "warn")


def _age(recursions: int) -> str:
    age = f"from {counted(recursions, 'Recursion')} ago" if recursions else "new"
    return f"{age}, fading" if recursions >= FADES_AT else age


def _echoes(who: Sheet) -> str:
    bank = "◆" * len(who.echo_ages) + "◇" * (MOST_ECHOES - len(who.echo_ages))
    if not who.echo_ages:
        return f"{bank}  none banked"
    ages = "; ".join(f"{count} {_age(age)}" for age, count in Counter(who.echo_ages).items())
    if FIRST_WATCH in who.timers and not who.dead:
        return f"{bank}  {ages}. The first Watch has {roughly(who.timers[FIRST_WATCH])} to run."
    return f"{bank}  {ages}. To spend in the first Watch after returning from death."


def notes(who: Sheet, rules: HouseRules) -> list[str]:
    notes = [f"{label} {left}/{full}" for label, left, full in who.gauges(rules)[1:] if left < full]
    notes += [title(name) for name in who.all_conditions(rules) if name != "fatigued"]
    if who.fatigue:
        notes.append(f"Fatigue {who.fatigue}/{who.fatigue_ceiling}")
    notes += [f"no {need}" for need in who.lacking]
    if who.echo_ages:
        notes.append(counted(len(who.echo_ages), "Echo", "Echoes"))
    return notes


def due(who: Sheet) -> list[str]:
    if who.dead:
        return [] if who.lost or who.npc else ["Recursion is due"]
    timers = {CEILING: "Ceiling save", DEPRIVATION: "deprivation save"}
    timers |= {held.repeat_timer: "disease" for held in who.conditions.get("diseased", ())}
    timers |= {FIRST_WATCH: "Echoes close"} if who.echo_ages else {}
    coming = [f"{what} in {roughly(who.timers[timer])}" for timer, what in timers.items() if timer in who.timers]
    return ["bleeds 1 each round or Tick", *coming] if "bleeding" in who.conditions else coming


def agenda_notes(who: Sheet) -> list[str]:
    """Warn of fading Echoes. Each ages at a Recursion, so the dead are about to lose those that are one short."""
    fading = 0 if who.lost else sum(age + who.dead >= FADES_AT for age in who.echo_ages)
    if not fading:
        return []
    echoes = "oldest Echo fades" if fading == 1 else f"{fading} oldest Echoes fade"
    return [f"{echoes} with this Recursion" if who.dead else f"{echoes} unless spent in the first Watch"]


# What each Condition does and when it ends, in a line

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
OFTEN = {"diseased": "each day", "restrained": "each round of a fight, or else each Tick"}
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
        parts += [held.damage and f"{held.damage} damage in {roughly(who.timers[held.repeat_timer])}"]
        parts += [f"{held.save.title()} save{f' against {held.vs}' if held.vs else ''}" if held.save else ""]
    return "; ".join(filter(None, parts))


def ending(who: Sheet, name: str, held: Condition | None) -> str:
    until = INJURY_ENDS[LEVELS[name][1]] if name in LEVELS else ENDS.get(name, "")
    if held and held.save:
        often = OFTEN.get(name, "as each of their turns ends, or else each Tick")
        often = often if held.repeat_timer in who.timers or name != "dominated" else "when the GM calls for it"
        until = ", or ".join(filter(None, (until, f"until they make a save (one {often})")))
    return ", or ".join(filter(None, (held and lasts(who, held.end_timer), until))) or "until cured"
