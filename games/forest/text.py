"""A sentence for each Forest event, and the game's `TEXT`."""

from typing import get_args

from wyrdlog.gamekit import (
    Change,
    Condition,
    Item,
    Sentences,
    Text,
    adding_up,
    counted,
    listed,
    moved_by,
    plain,
    says,
    signed,
    tells,
)
from wyrdlog.games.forest import events, sheet_text
from wyrdlog.games.forest.conditions import EXTREME, NAMES, TO_END, described, level_of, title
from wyrdlog.games.forest.sheet import ATTRIBUTES, SHIELDS, Sheet

PURPOSES = {
    "critical-damage": "Critical Damage Check",
    "fatigue-ceiling": "Save against the Ceiling",
    "last-save": "Last save, at 1 Corpus",
    "deprivation": "Save against deprivation",
    "restrained": "Save to break free",
    "frightened": "Save against fear",
}
AT_ZERO = {"anima": "unresponsive", "spiritus": "in a coma"}
SPENDS = {
    "item": "an item",
    "vitality": "Vitality",
    "mark": "a Mark",
    "skill": "a Skill",
    "learned": "a Learned attempt",
    "vow": "a Vow",
}


def _what_was_tried(event: events.D20Tested, name: str) -> str:
    if event.purpose in PURPOSES:
        return PURPOSES[event.purpose]
    if event.purpose in NAMES:
        return f"Save to end {title(event.purpose)}"
    if event.purpose == TO_END:
        return f"Save to end {event.against}"
    if event.purpose == "attack":
        return f"{name} attacks {event.against}"
    if event.purpose == "doom":
        return f"{name}'s Doom save"
    if event.purpose == "first-aid":
        return f"{name} gives {'themselves' if event.against == name else event.against} first aid"
    against = f" against {event.against}" if event.against else ""
    return f"{name}'s {event.attribute.title()} {event.purpose}{against}"


@tells(events.D20Tested)
def d20_tested(event: events.D20Tested, at: Change[Sheet]) -> str:
    might = f" (Might {event.might})" if event.might else ""
    total = adding_up(event.face, event.total, event.applied)
    outcome = "Success" if event.success else "Failed"
    is_natural = event.face in (1, 20) and event.success != (event.total >= event.target)
    natural = f" on a natural {event.face}" if is_natural else ""
    what = _what_was_tried(event, at.name)
    return Sentences(
        f"{what}{might}: d20 {event.face}{total}, needed {event.target}{moved_by(event.applied)}.",
        f"{outcome}{natural}.",
    )


# Damage


@tells(events.HitTaken, "warn")
def hit_taken(event: events.HitTaken, at: Change[Sheet]) -> str:
    added = ((event.melee, "Corpus"), (event.might, "Might"))
    taken = ((-event.absorbed, "on the shield"), (-event.armour, "armour"))
    before, after = ("".join(f"{signed(n)} {what}" for n, what in terms if n) for terms in (added, taken))
    force = f"{event.amount}{before}"
    if event.halved:
        force = f"half of ({force})" if before else f"half of {force}"
    result = f" = {event.damage}" if event.damage else ", so no damage"
    working = f"{force}{after}{result}" if before or after or event.halved else force
    where = f" in the {event.to.title()}" if event.to != "corpus" else ""
    deed = f"{at.name} is hit{where}{at.source(event)}"
    return Sentences(f"{deed}: {working}.", deed=deed)


@tells(events.Suffered, "warn")
def suffered(event: events.Suffered, at: Change[Sheet]) -> str:
    return Sentences(f"{at.name} loses {event.damage} to {event.source}.", deed=f"{at.name} is hurt by {event.source}")


@tells(events.VitalityLost, "warn", runs_on=True)
@tells(events.VitalityRegained, "good", runs_on=True)
def vitality_changed(event: events.VitalityLost | events.VitalityRegained, at: Change[Sheet]) -> str:
    return f"Vitality {at.was.vitality} -> {at.now.vitality}."


@tells(events.AttributeLost, "harm")
@tells(events.AttributeRegained, "good", runs_on=True)
def attribute_changed(event: events.AttributeLost | events.AttributeRegained, at: Change[Sheet]) -> str:
    was, now = at.was.scores[event.attribute], at.now.scores[event.attribute]
    state = "" if was and now else AT_ZERO.get(event.attribute, "")
    change = f"{'No longer' if now else 'Now'} {state}." if state else ""
    return Sentences(f"{event.attribute.title()} {was} -> {now}.", change)


@tells(events.MaximumLost, "harm")
def maximum_lost(event: events.MaximumLost, at: Change[Sheet]) -> str:
    name, was, now = event.attribute.title(), at.was.maxima[event.attribute], at.now.maxima[event.attribute]
    deed = f"{at.name}'s maximum {name} falls to {now} for good"
    return Sentences(f"The harm lasts: maximum {name} {was} -> {now}, for good.", deed=deed)


@tells(events.DefenceSpent)
def defence_spent(event: events.DefenceSpent, at: Change[Sheet]) -> str:
    if event.overwhelmed:
        return f"{at.name}'s {event.defence} is used up at once, against Tier III Might."
    return f"{at.name} declares {event.defence}."


@tells(events.ShieldDamaged, runs_on=True)
@tells(events.ShieldRepaired, "good")
def durability_changed(event: events.ShieldDamaged | events.ShieldRepaired, at: Change[Sheet]) -> str:
    was, now = at.was.items[event.item], at.now.items[event.item]
    return f"Durability of {now.name} {was.durability} -> {now.durability}."


@tells(events.ShieldDestroyed, "warn", runs_on=True)
def shield_destroyed(event: events.ShieldDestroyed, at: Change[Sheet]) -> str:
    return Sentences("It is destroyed.", deed=f"{at.name}'s {at.was.items[event.item].name} is destroyed")


says(events.SlayingWithstood, "One hit cannot fell a Tier III creature.", runs_on=True)

# Conditions, rest and healing


@tells(events.ConditionGained, "warn", runs_on=True)
def condition_gained(event: events.ConditionGained, at: Change[Sheet]) -> str:
    name, source = event.condition, at.source(event)
    if source and not name.endswith(("ed", "bound")):
        source = f" (caused{source})"
    cases, until = len(at.now.conditions[name]), sheet_text.ending(at.now, name, Condition.of(event))
    had = len(at.was.conditions.get(name, ()))
    beside = f"That makes {cases} cases, each on its own terms." if cases > had > 0 else ""
    what = f"{title(name)} Condition" if level_of(name) == EXTREME else title(name)
    unsaved = name in ("restrained", "frightened") and not event.save
    hint = "The rules give a repeated save, which --save ATTRIBUTE adds." if unsaved else ""
    return Sentences(f"{what}{source}, {until}.", beside, hint)


@tells(events.ConditionEnded, "good", runs_on=True)
def condition_ended(event: events.ConditionEnded, at: Change[Sheet]) -> str:
    name, cases = title(event.condition), at.was.conditions[event.condition]
    if event.case is not None:
        terms = next(described(held) for held in cases if held.case == event.case)
        return f"One case ends{f' ({terms})' if terms else ''}, but they are still {name}."
    if len(cases) > 1:
        return f"No longer {name}: all {len(cases)} cases end."
    return f"The {name} Condition ends." if level_of(event.condition) == EXTREME else f"No longer {name}."


@tells(events.Healed, "good")
def healed(event: events.Healed, at: Change[Sheet]) -> str:
    order = f" ({('', '1st', '2nd', '3rd')[event.order]} Order)" if event.order else ""
    amount = f" for {event.amount}" if event.amount else ""
    return f"{at.name} is healed{amount}{order}."


@tells(events.RecoveryBlocked, "warn", runs_on=True)
def recovery_blocked(event: events.RecoveryBlocked, at: Change[Sheet]) -> str:
    cause = f"while {event.cause}" if event.cause in events.BLOCKING_CONDITIONS else event.cause
    return f"Nothing is restored {cause}."


says(events.RestCompleted, lambda event, at: f"{at.name} has a {'Full' if event.full else 'Short'} Rest.", "good")

# Fatigue


@tells(events.FatigueMarked, "warn", runs_on=True)
@tells(events.FatigueRemoved, "good", runs_on=True)
def fatigue_changed(event: events.FatigueMarked | events.FatigueRemoved, at: Change[Sheet]) -> str:
    rules = at.after.rules
    ceiling = f", of a Ceiling of {at.now.fatigue_ceiling}" if isinstance(event, events.FatigueMarked) else ""
    is_stuck = at.now.load(rules).band == "Immobile" != at.was.load(rules).band
    stuck = "The pack is full: Immobile until something is dropped." if is_stuck else ""
    return Sentences(f"Fatigue {at.was.fatigue} -> {at.now.fatigue}{ceiling}.", stuck)


says(events.CeilingPassed, "Immobilised, until a Short Rest with food and water.", "harm", runs_on=True)
says(events.CeilingLifted, "No longer held by the Ceiling.", "good", runs_on=True)
says(events.Deprived, lambda event, at: f"{at.name} goes without {event.need}.", "warn")
says(events.Provided, lambda event, at: f"{at.name} no longer lacks {event.need}.", "good")

# Marks, Recursion and Echoes


@tells(events.Marked)
def marked(event: events.Marked, at: Change[Sheet]) -> str:
    return f'{at.name} {"loses" if event.lost else "gains"} the {event.kind.title()} "{event.text}".'


@tells(events.DoomSpent, runs_on=True)
def doom_spent(event: events.DoomSpent, at: Change[Sheet]) -> str:
    return f"Doom {at.was.doom} -> {at.now.doom}."


@tells(events.Lost, "harm")
def lost(event: events.Lost, at: Change[Sheet]) -> str:
    doom = "" if at.now.doom else ", with no Doom left"
    return f"{at.name} is lost for good{doom}, and becomes a Fragment."


@tells(events.Recursed, "good")
def recursed(event: events.Recursed, at: Change[Sheet]) -> str:
    scores = "".join(f", {name.title()} {event.attributes[name]}" for name in ATTRIBUTES if not at.now.has_doom)
    left = listed(item.name for item in at.now.lost_items.values())
    left = left and f" Left behind: {left}."
    return f"{at.name} returns for life {at.now.life}: Vitality {event.vitality}{scores}.{left}"


@tells(events.EchoBanked, "good")
def echo_banked(event: events.EchoBanked, at: Change[Sheet]) -> str:
    return f"An Echo is banked, making {len(at.now.echo_ages)}."


@tells(events.EchoesSpent)
def echoes_spent(event: events.EchoesSpent, at: Change[Sheet]) -> str:
    echoes = counted(event.echoes, "Echo", "Echoes")
    deed = f"{at.name} spends {echoes} on {SPENDS.get(event.on, event.on)}"
    return Sentences(f"{deed}, leaving {len(at.now.echo_ages)}.", deed=deed)


@tells(events.EchoesFaded, "warn", runs_on=True)
def echoes_faded(event: events.EchoesFaded, at: Change[Sheet]) -> str:
    return f"{counted(event.echoes, 'old Echo fades', 'old Echoes fade')}, leaving {len(at.now.echo_ages)}."


says(events.ScarTransformed, lambda event, at: f'The Scar "{event.text}" becomes a Vow.', "good")
says(events.AttributeLocked, lambda event, at: f"{at.name}'s {event.attribute.title()} is Locked.")
says(events.EchoForgone, "The bank is full, so this death brings no Echo.", "warn")
says(events.FirstWatchEnded, lambda event, at: f"{at.name}'s first Watch is over.")
says(events.AttemptLearned, "It is kept until a check uses it.", "good", runs_on=True)
says(events.LearnedAttemptUsed, lambda event, at: f"{at.name} uses a Learned attempt: ignore its Mishap dice.")


def options_meant(item: Item) -> str:
    kind = plain(item.name)
    return f"--shield {kind}" if kind in SHIELDS and not (item.shield or item.armour) else ""


def gear(at: Change[Sheet]) -> str:
    rules, text = at.after.rules, f" Slots {at.now.slots_used}/{at.now.slots}."
    if at.was.armour_rating() != at.now.armour_rating():
        text += f" Armour {at.was.armour_rating()} -> {at.now.armour_rating()}."
    if at.was.movement(rules) != at.now.movement(rules):
        text += f" Movement {at.was.movement(rules)} -> {at.now.movement(rules)}."
    for id, item in at.now.items.items():
        if id not in at.was.items and options_meant(item):
            text += " It is only carried. For it to guard them, drop it, and give it again as a shield."
    return text


TEXT = Text(
    sheet_text.rows,
    sheet_text.notes,
    sheet_text.due,
    gear=gear,
    options_meant=options_meant,
    agenda_notes=sheet_text.agenda_notes,
    tells_conditions=True,
    restated=("echo_ages", "impaired", "slots", "slots_used", "fatigue_ceiling"),
    statuses={"coma": "in a coma"},
    terms={
        **{key: f"has {key.title()} {{}}" for key in ("armour", "doom", "degree", "fatigue", "echoes", "movement")},
        **{f"{kind}s": f'has the {kind.title()} "{{}}"' for kind in get_args(events.MarkKind)},
        "learned": "has attempts free of Mishap dice: {}",
        "deprived": "is without {}",
        "immobilised": "is Immobilised",
    },
)
