"""What the table would call an entry, such as `Orc's attack on Ada`, `Bless` or `Bram's rope`.

A title is a noun phrase that can follow "with" or "without". It is made from a version's events, so a struck entry
has one too, and it tells players no more than they have seen.
"""

from collections.abc import Callable, Iterable, Sequence

from wyrdlog.app.parsing.targets import aimed_at
from wyrdlog.app.text.deeds import purpose_of
from wyrdlog.ledger.duration import spoken
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Bookkeeping, Event, Harmed, Tested, actions, core
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.effects import EffectEnded, EffectGained
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.rules.corrections.recorded_dice import command_of
from wyrdlog.wording import condition_name, counted, is_an_adjective, listed, source_in_words, with_the

NAMES_SHOWN = 3
PARTY = "party"
A_HIT_ON, AN_ATTACK_ON = "'s hit on ", "'s attack on "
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
    "provide": "the provision for {}",
    "adjust": "the change to {}'s sheet",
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
    **{purpose: purpose for purpose in ("attack", "check", "save", "death save", "last save", "treatment", "roll")},
}
"""What to call a roll, by its purpose. Any other is a save against something, such as a poison."""
TOWARDS = {"attack": "on", "first aid": "for"}

NameOf = Callable[[str], str]


def names_in(*states: State) -> NameOf:
    """Finds a character's name in the first of these states that has them."""
    return lambda id: next((state.characters[id].name for state in states if id in state.characters), "someone")


def names_seen(view: HistoryView, replayed: ReplayedEntry) -> NameOf:
    """Finds a character's name in an entry, even one that no longer stands, if this reader may know it."""
    return lambda id: view.name_in(replayed, id) or "someone"


def title(version: Version, name_of: NameOf) -> str:
    return known_title(version, name_of) or f"entry {version.place}"


def are_alike(title: str, other: str) -> bool:
    """Whether a listener would take two titles for one thing, as with an attack and a hit between the same two."""
    return title.replace(A_HIT_ON, AN_ATTACK_ON) == other.replace(A_HIT_ON, AN_ATTACK_ON)


def known_title(version: Version, name_of: NameOf) -> str:
    """Nothing, if neither the verb nor any event says what the entry was."""
    events, verb = decode(version.events), verb_of(version.verb)
    named = aimed_at(command_of(version)) if version.command else set()
    if verb in BY_VERB:
        joined = {event.who: event.name for event in events if type(event) is core.Joined}
        ids = concerned(events)
        if named and not joined:
            ids = [*(id for id in ids if id in named), *sorted(named)]
        whom = "the party" if PARTY in named else _some(joined.get(id) or name_of(id) for id in ids)
        return BY_VERB[verb].format(whom or "someone")
    titles = (_by_event(event, events, verb, name_of, PARTY in named) for event in events)
    return next(filter(None, titles), "a turn" if verb == "next" else "")


def concerned(events: Iterable[Event]) -> list[str]:
    """The ids of those to whom these events do something, beyond a die or a place in the order of turns."""
    asides = core.Rolled | core.TurnBegan | core.Placed | Bookkeeping | EffectEnded
    return [event.who for event in events if event.who and not isinstance(event, asides)]


def _some(names: Iterable[str]) -> str:
    return listed(dict.fromkeys(names), most=NAMES_SHOWN)


def _by_event(event: Event, events: Sequence[Event], verb: str, name_of: NameOf, is_the_party: bool) -> str:
    """The title that one event gives its entry, if it says what the entry was."""
    who = name_of(event.who)
    alike = _some(name_of(other.who) for other in events if type(other) is type(event))
    alike = "the party" if is_the_party else alike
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
        case core.CountsPassed():
            return f"the wait of {counted(event.counts, 'count')}"
        case actions.ActionUsed() | actions.Armed():
            return f"{who}'s {event.name}"
        case actions.Learned():
            return f"{who}'s {event.action.name}"
        case core.Glimpsed() if event.against:
            return f"{who}'s attack on {event.against}"
        case Tested() | core.Attempted():
            rolls = (one for one in events if type(one) is type(event) and purpose_of(one) == purpose_of(event))
            is_shared = len({roll.who for roll in rolls}) > 1
            return roll_title(event, name_of, ("the party" if is_the_party else "the group") * is_shared)
        case Harmed() | core.Glimpsed(what="hit" | "died"):
            if event.by:
                return name_of(event.by) + (AN_ATTACK_ON if verb == "attack" else A_HIT_ON) + alike
            return f"the hit on {alike}" + (event.source and f" from {source_in_words('', event.source)}")
        case EffectGained() if event.kind == "effect":
            return event.title
        case EffectEnded() if verb in ("cure", "effect"):
            return f"the end of {who}'s {event.title}"
        case core.ConditionGained():
            return _with_condition(alike, event.condition)
        case core.ConditionEnded():
            return f"the end of {_with_condition(alike, event.condition)}"
        case core.Counted():
            if event.amount > 0:
                return f"the gain of {event.amount:,} {event.thing} for {alike}"
            return f"{who}'s {'payment' if event.by else 'spending'} of {-event.amount:,} {event.thing}"
        case core.ItemGained():
            is_plain = alike == who and with_the(event.name) != event.name
            return f"{who}'s {event.name}" if is_plain else f"{with_the(event.name)} for {alike}"
        case core.ItemDropped():
            return f"{who}'s gift to {name_of(event.to)}" if event.to else f"the loss from {who}'s gear"
    return ""


def _with_condition(whom: str, condition: str) -> str:
    follows_being = is_an_adjective(condition) and not condition.endswith("ing")
    return f"{whom} being {condition}" if follows_being else f"{whom}'s {condition_name(condition)}"


def roll_title(roll: Tested | core.Attempted, name_of: NameOf, group: str = "", which: str = "") -> str:
    """`Ada's second attack on Orc`, `the party's Dexterity save`, or `Bo's Medicine check for Ada`."""
    purpose, roller = purpose_of(roll), roll.roller if isinstance(roll, Tested) else roll.who
    trait = getattr(roll, "trait", "") if purpose in ("check", "save") else ""  # a game may name what is tested
    whom = roll.against and f"{TOWARDS.get(purpose, 'against')} {roll.against}"
    if roller != roll.who:
        whom = f"for {name_of(roll.who)}"
    kind = ROLLS.get(purpose, "save" if whom else f"{purpose.removesuffix(' save')} save")
    return " ".join(filter(None, [f"{group or name_of(roller)}'s", which, trait, kind, whom]))
