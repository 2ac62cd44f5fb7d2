"""A Forest sheet's rows, and its notes for the party list and the agenda."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import get_args

from wyrdlog.gamekit import HouseRules, Row, counted, listed, spoken
from wyrdlog.games.forest.conditions import title
from wyrdlog.games.forest.events import MarkKind
from wyrdlog.games.forest.fatigue import CEILING, DEPRIVATION
from wyrdlog.games.forest.recursion import FADES_AT, LOW_DOOM
from wyrdlog.games.forest.sheet import ATTRIBUTES, FIRST_WATCH, MOST_ECHOES, Sheet, might, tier
from wyrdlog.games.forest.text.conditions import effect, ending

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
    25: "Mythic",
}
"""The word for a score, by the highest score that it describes."""
TIERS = ("", "Imposing", "Dread", "Primordial")


def descriptor(score: int) -> str:
    tops = list(DESCRIPTORS)
    return DESCRIPTORS[tops[bisect_left(tops, min(score, tops[-1]))]]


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
        yield Row("Immobilised", f"{limits} Next save in {spoken(who.timers[CEILING])}.", "harm")
    if who.lacking:
        save = spoken(who.timers[DEPRIVATION])
        yield Row("Deprived", f"Without {listed(who.lacking, 'or')}: recovers nothing. Next save in {save}.", "warn")


def _age(recursions: int) -> str:
    age = f"{counted(recursions, 'Recursion')} old" if recursions else "new"
    return f"{age}, fading" if recursions >= FADES_AT else age


def _echoes(who: Sheet) -> str:
    bank = "◆" * len(who.echo_ages) + "◇" * (MOST_ECHOES - len(who.echo_ages))
    is_open = FIRST_WATCH in who.timers and who.echo_ages and not who.dead
    window = f". The first Watch has {spoken(who.timers[FIRST_WATCH])} to run." if is_open else ""
    return f"{bank}  {'; '.join(map(_age, who.echo_ages)) or 'none banked'}{window}"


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
    coming = [f"{what} in {spoken(who.timers[timer])}" for timer, what in timers.items() if timer in who.timers]
    return ["loses 1 each round or Tick", *coming] if "bleeding" in who.conditions else coming


def agenda_notes(who: Sheet) -> list[str]:
    """Warn of fading Echoes. Each ages at a Recursion, so the dead are about to lose those that are one short."""
    fading = 0 if who.lost else sum(age + who.dead >= FADES_AT for age in who.echo_ages)
    if not fading:
        return []
    echoes = "oldest Echo fades" if fading == 1 else f"{fading} oldest Echoes fade"
    return [f"{echoes} with this Recursion" if who.dead else f"{echoes} unless spent in the first Watch"]
