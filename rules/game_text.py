"""How a game is put into words: the rows of its sheet, and a sentence for each of its events."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from wyrdlog.ledger.events import Event
from wyrdlog.projections.character import Character, Gauge, Item
from wyrdlog.projections.house_rules import HouseRules
from wyrdlog.projections.state import State
from wyrdlog.wording import source_in_words

S = TypeVar("S", bound=Character)
E = TypeVar("E", bound=Event)
Teller = TypeVar("Teller", bound=Callable[[Any, Any], str])
Tone = Literal["", "title", "faint", "good", "warn", "harm"]


class Row(NamedTuple):
    """One line of a sheet. With a gauge, it is drawn as a bar before the text."""

    label: str
    text: str
    tone: Tone = ""
    gauge: Gauge | None = None


class Change(NamedTuple, Generic[S]):
    """What a teller is given beside its event: the character, and the whole table, before the event and after it."""

    was: S
    now: S
    before: State
    after: State

    @property
    def name(self) -> str:
        """The character's name, or "" for an event that concerns no one."""
        who = self.now or self.was
        return who.name if who else ""

    def name_of(self, id: str, otherwise: str = "someone") -> str:
        return self.before.characters[id].name if id in self.before.characters else otherwise

    def source(self, event: Any) -> str:
        """Who or what caused a harm, as in " by the wolf", or "" if the event has no source."""
        return f" by {source_in_words(event.by, self.name_of(event.by, event.source))}" if event.source else ""


def gauge_rows(who: Character, rules: HouseRules) -> list[Row]:
    return [Row(gauge.label, "", gauge=gauge) for gauge in who.gauges(rules)]


def other_gauges(who: Character, rules: HouseRules) -> list[str]:
    return [f"{label} {left}/{full}" for label, left, full in who.gauges(rules)[1:]]


class Text(NamedTuple, Generic[S]):
    """How a game's sheets are shown. Every field has a default."""

    rows: Callable[[S, HouseRules], Iterable[Row]] = gauge_rows
    notes: Callable[[S, HouseRules], list[str]] = other_gauges
    """A few words on each thing that is amiss, for the party list."""
    due: Callable[[S], list[str]] = lambda who: []
    """What is coming, such as "death save in 2 counts"."""
    gear: Callable[[Change[S]], str] | None = None
    """What taking, dropping or wearing an item does to a character, in a game where gear counts."""
    round: str = "round"
    """The game's word for a round of a fight."""
    tells_conditions: bool = False
    """Whether `rows` and `notes` list conditions. If not, the shared text does."""
    restated: tuple[str, ...] = ()
    """Keys of `facts` that only restate others, and that a list of changes leaves out."""
    terms: Mapping[str, str] = {}
    """How to say a key of `facts`, where the key itself will not do: `has Doom {}`, or `is without {}`."""
    statuses: Mapping[str, str] = {}
    """How to say a status after "is", where the status itself will not do: `{"sleep": "asleep"}`."""
    agenda_notes: Callable[[S], list[str]] = lambda who: []
    """Warnings for the agenda that are too minor for the party list."""
    options_meant: Callable[[Item], str] = lambda item: ""
    """The options of `give` that an item's name suggests, if it was given without them."""
    is_hidden: Callable[[S, HouseRules, str], bool] = lambda who, rules, number: False
    """Whether a number is kept for someone, but is on no sheet under these rules."""
    counts: Mapping[str, str] = {}
    """How to say one of a count, where the name that is typed will not do: `{"slot1": "level-1 slot"}`."""

    def count_name(self, thing: str) -> str:
        """`gold`, or `level-1 slots`."""
        return f"{self.counts[thing]}s" if thing in self.counts else thing

    def amount_of(self, thing: str, amount: int) -> str:
        """`3 gold`, `a level-1 slot` or `2 level-1 slots`."""
        if amount == 1 and thing in self.counts:
            return f"a {self.counts[thing]}"
        return f"{amount:,} {self.count_name(thing)}"


class Sentences(str):
    """A teller's words, divided so that an audit can shorten them. To all other code it is an ordinary string.

    Sentences("Ada is hit by Orc: 7 fire.", "Hit points 9 -> 2.", deed="Ada is hit by Orc")

    A teller may return a plain string instead, which counts as one sentence with no deed.
    """

    each: tuple[str, ...]
    deed: str
    """What happened, with no amount, no working and no full stop. Audits, reports and recaps quote it."""

    def __new__(cls, *sentences: str, deed: str = "") -> "Sentences":
        """Empty sentences are dropped."""
        each = tuple(filter(None, sentences))
        text = super().__new__(cls, " ".join(each))
        text.each, text.deed = each, deed
        return text


class Narrator(NamedTuple):
    tell: Callable[[Any, Any], str]
    tone: Tone
    runs_on: bool


NARRATORS: dict[type[Event], Narrator] = {}


def tells(kind: type[Event], tone: Tone = "", runs_on: bool = False) -> Callable[[Teller], Teller]:
    """Register a teller: the function that puts one type of event into words.

    `runs_on` continues the line before. An event with no teller is not shown.
    """

    def register(tell: Teller) -> Teller:
        NARRATORS[kind] = Narrator(tell, tone, runs_on)
        return tell

    return register


def says(
    kind: type[E], words: str | Callable[[E, Change[Character]], str], tone: Tone = "", runs_on: bool = False
) -> None:
    """Like `tells`, for a fixed sentence, or for a short one that reads nothing from a game's own sheet."""
    tells(kind, tone, runs_on)((lambda event, at: words) if isinstance(words, str) else words)
