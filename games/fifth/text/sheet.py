"""A sheet's rows, with a reminder of every rule that is left to the table."""

from collections.abc import Iterator

from wyrdlog.gamekit import Condition, HouseRules, Row, counted, spoken
from wyrdlog.games.fifth.events import ABILITY_NAMES
from wyrdlog.games.fifth.sheet import ABILITIES, CONCENTRATION, KNOCKED_OUT, NEXT_LONG_REST, WAKING, Sheet, is_2014

INERT = "No actions, reactions, speech or concentration"
EXPOSED = "Fails Str and Dex saves. Attackers have advantage"
EFFECTS = {
    "blinded": "Fails checks that need --sight. Attacks at disadvantage; attackers have advantage",
    "charmed": "May aim no attack or harm at the charmer, whose social checks on them have advantage",
    "deafened": "Fails checks that need --hearing",
    "frightened": "Checks and attacks at disadvantage while its source is in view, and will go no nearer to it",
    "grappled": "Speed 0. Attacks at disadvantage, but for those on the grappler, who can haul them along: "
    "at half pace, unless they are Tiny or two sizes smaller",
    "incapacitated": f"{INERT}. Initiative at disadvantage",
    "invisible": "Attacks and initiative at advantage; attackers have disadvantage. They and their gear escape "
    "whatever must see its target. None of it holds against one who can see them",
    "paralyzed": f"{INERT}. Speed 0. {EXPOSED}, and any hit from within 5 feet is critical",
    "petrified": f"Stone, gear and all (but for magic items): ten times as heavy, and ageless. {INERT}. Speed 0. "
    f"{EXPOSED}. Resists all damage, and cannot be poisoned",
    "poisoned": "Checks and attacks at disadvantage",
    "prone": "Crawls, or stands for half their speed if they have any. Attacks at disadvantage; attackers have "
    "advantage within 5 feet, and disadvantage beyond",
    "restrained": "Speed 0. Attacks and Dex saves at disadvantage; attackers have advantage",
    "stunned": f"{INERT}. {EXPOSED}",
    "unconscious": f"Notices nothing, and lets go of what they held. {INERT}. Speed 0. {EXPOSED}, and any hit "
    "from within 5 feet is critical",
}
EXHAUSTION_IN_2014 = (
    "checks at disadvantage",
    "half speed",
    "attacks and saves at disadvantage",
    "half their hit point maximum",
    "speed 0",
)
DEFENCE_LABELS = {"resist": "Resists", "immune": "Immune to", "vulnerable": "Vulnerable"}


def death_saves(who: Sheet) -> str:
    return f"{counted(who.successes, 'success', 'successes')}, {counted(who.failures, 'failure')}"


def exhaustion(who: Sheet, rules: HouseRules) -> str:
    if is_2014(rules):
        return ", ".join(EXHAUSTION_IN_2014[: who.exhaustion])
    return f"-{2 * who.exhaustion} on every d20, and {5 * who.exhaustion} feet off their speed"


def _for(who: Sheet, timer: str) -> str:
    return f", for {spoken(who.timers[timer])}" if timer in who.timers else ""


def _condition(who: Sheet, held: Condition) -> str:
    source = f", from {held.source}" if held.source else ""
    effect = EFFECTS.get(held.name, "It changes no roll") if who.has(held.name) else "They are immune to it"
    return f"{held.name.title()}{source}{_for(who, held.end_timer)}. {effect}."


def rows(who: Sheet, rules: HouseRules) -> Iterator[Row]:
    asides = [f"+{who.temp} temporary" if who.temp else "", "bloodied" if who.hp and who.is_bloodied(rules) else ""]
    yield Row("Hit points", ", ".join(filter(None, asides)), gauge=who.gauges(rules)[0])
    yield Row("AC", str(who.ac))
    yield Row("Level", f"{who.level}, with hit dice {who.hit_dice}/{who.level} (d{who.hit_die})")
    scores = (f"{ability.title()} {who.score(ability)} ({who.modifier(ability):+})" for ability in ABILITIES)
    yield Row("Abilities", ", ".join(scores))
    if who.saves:
        yield Row("Saves", ", ".join(f"{ability.title()} {who.save_modifier(ability):+}" for ability in who.saves))
    for kind, label in DEFENCE_LABELS.items():
        held = [f"{what} {when} (not applied)" if when else what for own, what, when in who.defences if own == kind]
        if held:
            yield Row(label, ", ".join(held))
    yield from _troubles(who, rules)
    if who.concentration:
        yield Row("Spell", f"Concentrating on {who.concentration}{_for(who, CONCENTRATION)}.")
    if who.rest_owed:
        yield Row("Long rest", f"Interrupted: taken up now, it needs {spoken(who.rest_owed)} more.")
    elif NEXT_LONG_REST in who.timers and not who.dead:
        yield Row("Long rest", f"The next may begin in {spoken(who.timers[NEXT_LONG_REST])}.", "faint")
    if who.dead and not who.lost:
        yield Row("Revival", "Only by magic, and only if they are willing. It ends every attunement.", "faint")


def _troubles(who: Sheet, rules: HouseRules) -> Iterator[Row]:
    if who.status == "dying":
        yield Row("Death saves", f"{death_saves(who)}. One each round, until there are three of a kind.", "harm")
    elif who.status == "stable":
        yield Row("Stable", f"Regains 1 hit point in {spoken(who.timers[WAKING])}, unless hurt.", "warn")
    if who.is_out_cold:
        until = f"{_for(who, KNOCKED_OUT)} or until healed or aided" if who.hp else ", until they regain a hit point"
        yield Row("Condition", f"Unconscious{until}. {EFFECTS['unconscious']}.", "warn")
    for held in who.cases:
        yield Row("Condition", _condition(who, held), "warn")
    if who.exhaustion:
        yield Row("Exhaustion", f"Level {who.exhaustion}: {exhaustion(who, rules)}. Level 6 is death.", "warn")
    if who.drained:
        losses = (f"{ABILITY_NAMES.get(what, 'Hit point maximum')} -{amount}" for what, amount in who.drained.items())
        yield Row("Drained", f"{', '.join(losses)}, until a long rest.", "warn")


def notes(who: Sheet, rules: HouseRules) -> list[str]:
    found = [
        death_saves(who) if who.status == "dying" else "",
        f"+{who.temp} temporary" if who.temp else "",
        f"AC {who.ac}",
        "Knocked out" if KNOCKED_OUT in who.timers else "",
        *(name.title() for name in who.conditions),
        f"Exhaustion {who.exhaustion}" if who.exhaustion else "",
        f"concentrating on {who.concentration}" if who.concentration else "",
    ]
    return list(filter(None, found))
