"""A correction that has been worked out, and how it is written."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import Struct, json

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.corrections import Lifted, ReasonChanged, Reversed
from wyrdlog.projections.holds import Hold, events_of
from wyrdlog.projections.versions import Version
from wyrdlog.refusal import Refusal
from wyrdlog.rules.campaign import Campaign, Signature
from wyrdlog.rules.dice import DieWanted
from wyrdlog.wording import entries_listed


class Scope(Struct, frozen=True, omit_defaults=True):
    """How far a correction may reach. With nothing set, it plays everything again. Its entry keeps this."""

    only: tuple[str, ...] | None = None
    """The ids of those who may come out differently."""
    until: int = 0
    """The last place that may."""
    lifts: tuple[int, ...] = ()
    """The corrections whose holds it removes, within that reach."""
    restores: tuple[int, ...] = ()
    """The entries whose removal of holds it takes back."""


class Stored(Struct, omit_defaults=True):
    """A correction's command."""

    places: list[int]
    """Those that it names."""
    scope: Scope | None = None
    """Format 1 did not keep it."""
    lifts: int = 0
    """The correction that a `lift` names."""
    lines: int = 0
    """How many of the entries just before it are part of the same write."""


@dataclass
class Correction:
    number: int
    """The entry that it will be."""
    why: str = ""
    scope: Scope = field(default_factory=Scope)
    reverses: Sequence[int] = ()
    versions: list[Version] = field(default_factory=list)
    """Of the places whose play changes, in story order."""
    footnoted: list[Version] = field(default_factory=list)
    """Of those where only a hold, or the reason for a lapse, does."""
    holds: list[Hold] = field(default_factory=list)
    """Those that it adds."""
    lifted: list[Hold] = field(default_factory=list)
    fates: dict[str, str] = field(default_factory=dict)
    """The id and name of each who, anywhere after it, now dies, lives, joins or leaves where they did not."""
    held: dict[str, str] = field(default_factory=dict)
    """The same, of each whom it holds."""
    concerned: set[str] = field(default_factory=set)
    """Those whom the places that it names concern, as they were or as they are."""
    session: int = 0
    """The one in which it begins."""
    reaches_a_later_session: bool = False
    merges: bool = False
    rule_changes: list[Version] = field(default_factory=list)
    """Those that today's rules would have decided otherwise."""
    owed: DieWanted | None = None
    """The die for want of which the walk stopped short."""

    @property
    def supposed(self) -> list[Version]:
        return [*self.versions, *self.footnoted]

    @property
    def reaches_far(self) -> bool:
        return self.reaches_a_later_session or not self.concerned.issuperset(self.fates)


def refuse_unless_complete(correction: Correction, accept_rule_changes: bool) -> None:
    if correction.rule_changes and not accept_rule_changes:
        places = [version.place for version in correction.rule_changes]
        raise Refusal(
            f"The rules have changed since {entries_listed(places)} "
            "took place, and playing that again would change it for that reason too.",
            "See how with --dry-run. To go on under today's rules, add --accept-rule-changes.",
        )
    if correction.owed:
        raise correction.owed


def commit(campaign: Campaign, verb: str, correction: Correction, signature: Signature) -> Entry:
    scope = correction.scope
    events: list[Event] = [
        *(Reversed(entry=number) for number in correction.reverses),
        *(version.as_event() for version in correction.versions),
        *(ReasonChanged(place=was.place, reason=was.reason) for was in correction.footnoted if was.reason),
        *(Lifted(who=mark.who, place=mark.place, correction=mark.correction) for mark, _ in correction.lifted),
        *events_of(correction.holds),
    ]
    stored = Stored(
        [version.place for version in correction.versions if version.ruled == correction.number],
        scope,
        lifts=scope.lifts[0] if verb == "lift" and scope.lifts else 0,
        lines=correction.number - campaign.history.head - 1,
    )
    signed = signature._replace(why=signature.why or correction.why)
    return campaign.correct(verb, json.encode(stored).decode(), events, signed)


class _Lines(Struct):
    lines: int = 0


def lines_of(entry: Entry) -> range:
    """The entries just before this one that it speaks for: a script's placeholders, or all that a merge brought."""
    count = json.decode(entry.command, type=_Lines).lines if entry.corrects else 0
    return range(entry.number - count, entry.number)
