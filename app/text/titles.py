"""What the table would call an entry, such as `Orc's attack on Ada`, `Bless` or `Bram's rope`.

A title is a noun phrase that can follow "with" or "without". It is made from a version's events, so a struck entry
has one too, and it tells players no more than they have seen.
"""

from collections.abc import Callable, Iterable, Sequence

from wyrdlog.app.text.deeds import purpose_of
from wyrdlog.ledger.duration import spoken
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Event, Harmed, Tested, actions, core
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.effects import EffectEnded, EffectGained
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.wording import listed, source_in_words

NAMES_SHOWN = 3
BY_VERB = {
    "add": "the arrival of {}",
    "summon": "the arrival of {}",
    "retire": "the departure of {}",
    "away": "{}'s absence",
    "back": "{}'s return",
    "kill": "the killing of {}",
    "revive": "{}'s return to life",
    "recurse": "{}'s Recursion",
    "echo": "{}'s Echo",
    "heal": "the healing of {}",
    "aid": "the aid to {}",
    "stabilise": "the aid to {}",
    "treat": "{}'s treatment",
    "repair": "{}'s repair",
    "temp": "the grant of temporary hit points to {}",
    "concentrate": "{}'s concentration",
    "fatigue": "{}'s Fatigue",
    "drain": "{}'s exhaustion",
    "deprive": "{}'s deprivation",
    "invoke": "{}'s invoke",
    "compel": "the compel on {}",
    "concede": "{}'s concession",
    "consequence": "{}'s consequence",
    "aspect": "the change to {}'s aspects",
    "roll": "the roll",
    "note": "the note",
    "rest": "the group's rest",
    "rule": "the house rule",
    "scene": "the change of scene",
    "milestone": "the milestone",
    "dispute": "the dispute",
}
"""The titles that a verb alone settles. The blank is for those whom the entry concerns."""
ROLLS = {
    "concentration": "save to keep concentrating",
    "critical damage": "Critical Damage Check",
    "medicine": "Medicine check",
    "first aid": "first aid",
    **{purpose: purpose for purpose in ("attack", "check", "save", "death save", "last save", "roll")},
}
"""What to call a roll, by its purpose. Any other is a save against something, such as a poison."""

NameOf = Callable[[str], str]


def names_in(*states: State) -> NameOf:
    """Finds a character's name in the first of these states that has them."""
    return lambda id: next((state.characters[id].name for state in states if id in state.characters), "someone")


def title(version: Version, name_of: NameOf) -> str:
    events, verb = decode(version.events), verb_of(version.verb)
    joined = {event.who: event.name for event in events if type(event) is core.Joined}
    whom = _some(joined.get(event.who) or name_of(event.who) for event in events if _is_on_a_sheet(event))
    if verb in BY_VERB:
        return BY_VERB[verb].format(whom or "someone")
    titles = (_by_event(event, events, verb, name_of) for event in events)
    otherwise = "a turn" if verb == "next" else f"the change to {whom}'s sheet" if whom else f"entry {version.place}"
    return next(filter(None, titles), otherwise)


def _is_on_a_sheet(event: Event) -> bool:
    return bool(event.who) and not isinstance(event, core.Rolled | EffectEnded)


def _some(names: Iterable[str]) -> str:
    return listed(dict.fromkeys(names), most=NAMES_SHOWN)


def _by_event(event: Event, events: Sequence[Event], verb: str, name_of: NameOf) -> str:
    """The title that one event gives its entry, if it says what the entry was."""
    who = name_of(event.who)
    alike = _some(name_of(other.who) for other in events if type(other) is type(event))
    match event:
        case core.FightBegan() | core.FightEnded():
            return f"the {'start' if type(event) is core.FightBegan else 'end'} of the fight"
        case core.PeriodBegan() | core.PeriodEnded() if verb == event.period:
            return f"the {'start' if type(event) is core.PeriodBegan else 'end'} of the {verb}"
        case core.TurnBegan():
            return f"the start of {who}'s turn"
        case _ if verb in ("next", "fight", "session", "scenario"):
            return ""
        case core.TimePassed():
            return f"the wait of {spoken(event.seconds)}"
        case actions.ActionUsed() | actions.Armed():
            return f"{who}'s {event.name}"
        case actions.Learned():
            return f"{who}'s {event.action.name}"
        case core.Glimpsed() if event.against:
            return f"{who}'s attack on {event.against}"
        case Tested() | core.Attempted():
            return roll_title(event, who if alike == who else "the group")
        case Harmed() | core.Glimpsed(what="hit" | "died"):
            if event.by:
                return f"{name_of(event.by)}'s {'attack' if verb == 'attack' else 'hit'} on {alike}"
            return f"the hit on {alike}" + (event.source and f" from {source_in_words('', event.source)}")
        case EffectGained() if event.kind == "effect":
            return event.title
        case EffectEnded() if verb in ("cure", "effect"):
            return f"the end of {who}'s {event.title}"
        case core.ConditionGained():
            return f"{alike} being {event.condition}"
        case core.ConditionEnded():
            return f"the end of {alike} being {event.condition}"
        case core.Counted():
            if event.amount > 0:
                return f"the gain of {event.amount:,} {event.thing} for {alike}"
            return f"{who}'s {'payment' if event.by else 'spending'} of {-event.amount:,} {event.thing}"
        case core.ItemGained():
            return f"{who}'s {event.name}" if alike == who else f"the {event.name} for {alike}"
        case core.ItemDropped():
            return f"{who}'s gift to {name_of(event.to)}" if event.to else f"the loss from {who}'s gear"
    return ""


def roll_title(roll: Tested | core.Attempted, roller: str) -> str:
    """`Ada's attack on Orc`, or `Bo's save against Drake`."""
    purpose = purpose_of(roll)
    against = roll.against and f" {'on' if purpose == 'attack' else 'against'} {roll.against}"
    return f"{roller}'s {ROLLS.get(purpose, 'save')}{against}"
