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
from wyrdlog.rules.live_dice import DieWanted
from wyrdlog.wording import entries_listed


class Scope(Struct, frozen=True, omit_defaults=True):
    """How far a correction may reach, as its entry stores it. With nothing set, everything is decided again."""

    only: tuple[str, ...] | None = None
    """The ids of the characters who may come out differently."""
    until: int = 0
    """The last place that may come out differently."""
    lifts: tuple[int, ...] = ()
    """The corrections whose holds are removed, within that reach."""
    restores: tuple[int, ...] = ()
    """The entries that removed holds which are now put back."""


class StoredCorrection(Struct, omit_defaults=True):
    """What a correction's entry has in place of a command."""

    places: list[int]
    """The places that were edited."""
    scope: Scope | None = None
    """Format 1 did not store the scope."""
    lifts: int = 0
    """The correction that a `lift` names."""
    lines: int = 0
    """How many of the entries just before the correction are part of the same write."""


@dataclass
class Correction:
    """Everything that a correction changes. `recompute` fills it in, and `commit` writes it."""

    number: int
    """The entry that the correction will be."""
    scope: Scope = field(default_factory=Scope)
    versions: list[Version] = field(default_factory=list)
    """The new version of each place whose play changes, in the history's order."""
    annotated: list[Version] = field(default_factory=list)
    """The new version of each place where only a hold, or the reason for a lapse, changes."""
    holds: list[Hold] = field(default_factory=list)
    lifted: list[Hold] = field(default_factory=list)
    fates: dict[str, str] = field(default_factory=dict)
    """The name, by id, of each character who now dies, lives, joins or leaves where they did not."""
    held: dict[str, str] = field(default_factory=dict)
    """The name, by id, of each character whom the new holds keep."""
    concerned: set[str] = field(default_factory=set)
    """The ids of the characters in the edited places, before or after the edit."""
    session: int = 0
    """The session in which the first change falls."""
    reaches_a_later_session: bool = False
    rule_changes: list[Version] = field(default_factory=list)
    """The versions that today's rules would decide differently, even with no edit."""
    owed: DieWanted | None = None
    """The die that the table must roll before the rest can be worked out."""

    def add_version(self, was: Version, now: Version, is_edited: bool) -> None:
        """Give a place a new version, if it was edited or comes out differently."""
        number, ruled = self.number, self.number if is_edited else was.ruled
        if is_edited or (now.standing, now.events) != (was.standing, was.events):
            self.versions.append(now._replace(entry=number, written_by=number, ruled=ruled))
        elif (now.reason, now.holds) != (was.reason, was.holds):
            self.annotated.append(was._replace(entry=number, written_by=number, reason=now.reason, holds=now.holds))

    @property
    def supposed(self) -> list[Version]:
        """All the new versions, for `History.supposing`."""
        return [*self.versions, *self.annotated]

    @property
    def edited(self) -> list[Version]:
        """The new versions of the places that were edited, and not merely decided again."""
        return [version for version in self.versions if version.ruled == self.number]


def refuse_unless_complete(correction: Correction, accept_rule_changes: bool) -> None:
    """Refuse a correction that meets a change of the rules, or that is still owed a die."""
    if correction.rule_changes and not accept_rule_changes:
        places = entries_listed([version.place for version in correction.rule_changes])
        raise Refusal(
            f"The rules have changed since {places} took place, "
            "and playing that again would change it for that reason too.",
            "See how with --dry-run. To go on under today's rules, add --accept-rule-changes.",
        )
    if correction.owed:
        raise correction.owed


def commit(campaign: Campaign, verb: str, correction: Correction, signed: Signature, reverses: Sequence[int]) -> Entry:
    """Write a correction as one entry. `reverses` are the earlier corrections that it takes back."""
    scope = correction.scope
    events: list[Event] = [
        *(Reversed(entry=number) for number in reverses),
        *(version.as_event() for version in correction.versions),
        *(ReasonChanged(place=was.place, reason=was.reason) for was in correction.annotated if was.reason),
        *(Lifted(who=mark.who, place=mark.place, correction=mark.correction) for mark, _ in correction.lifted),
        *events_of(correction.holds),
    ]
    stored = StoredCorrection(
        [version.place for version in correction.edited],
        scope,
        lifts=scope.lifts[0] if verb == "lift" and scope.lifts else 0,
        lines=correction.number - campaign.history.head - 1,
    )
    return campaign.correct(verb, json.encode(stored).decode(), events, signed)


class _Lines(Struct):
    """The one field that the stored commands of corrections and of merges have in common."""

    lines: int = 0


def lines_of(entry: Entry) -> range:
    """The earlier entries of the same write: those reserved for an inserted script, or all that a merge brought."""
    count = json.decode(entry.command, type=_Lines).lines if entry.corrects else 0
    return range(entry.number - count, entry.number)
