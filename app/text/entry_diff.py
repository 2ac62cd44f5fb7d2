"""One entry that a correction changes: its old narration, its new one, and why the two differ."""

from collections import Counter
from collections.abc import Iterable, Iterator

from wyrdlog.app.text.differences import difference
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.narration import abridged, die_text, labelled, own_and_held, rule_in_force, tell
from wyrdlog.ledger.events import Event, Tested
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.ledger.notation import face_name
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.holds import Layout
from wyrdlog.projections.queries.replayed_entries import FoldStep, ReplayedEntry
from wyrdlog.wording import listed

LINES_AN_ENTRY = 8


class EntryDiff:
    def __init__(self, was: ReplayedEntry | None, now: ReplayedEntry) -> None:
        self.was, self.now = was, now
        self.old, self.new = tell(was.steps) if was else [], tell(now.steps)

    @property
    def is_vital(self) -> bool:
        """Whether someone falls, dies or gets up in one version and not in the other."""
        return _statuses(self.was) != _statuses(self.now)

    @property
    def matters(self) -> bool:
        """Whether the effects differ, and not only the arithmetic. A miss that is still a miss does not matter."""
        return self.old != self.new and _effects(self.was) != _effects(self.now)

    def going_in(self) -> list[str]:
        """What differs as the entry begins, in its characters' sheets and in the house rules."""
        assert self.was
        before, after = self.was.opening, self.now.opening
        concerned = after.characters.among(page_index.characters_in([*self.was.events, *self.now.events]))
        reasons = [text for who in concerned if (text := difference(who.id, before, after))]
        rules = [rule_in_force(key, value) for key, value in after.rules.items() if before.rules.get(key) != value]
        return reasons + rules

    def outcome(self, in_full: bool) -> Iterator[Line]:
        """The `was:` and `now:` lines."""
        now, old, new = self.now, self.old, self.new
        if old == new:
            if self.was and now.version.stands:
                yield Line("The outcome is the same.", "faint")
            return
        if not in_full:
            own, held = own_and_held(now.steps)
            old, new = _differing(old, own)
            old, new = (abridged(lines, LINES_AN_ENTRY, now.number) for lines in (old, new + held))
        yield from labelled("was: ", [line._replace(tone="faint") for line in old])
        yield from labelled("now: " if old else "also: " if self.old else "", new)

    def dice(self, is_merged: bool) -> Iterator[Line]:
        """A line for each way in which the entry's dice differ: changed, set aside, back in play, owed or new."""
        old, new = _faces(self.was.events if self.was else []), _faces(self.now.events)
        ever = old.copy()
        for version in self.now.versions[:-1]:
            ever |= _faces(decode(version.events))
        unused, fresh = list((old - new).elements()), list((new - ever).elements())
        changed, given, owed = [], list[Rolled](), list[Rolled]()
        for die in fresh:
            if misread := next((other for other in unused if _is_for_the_same(die, other)), None):
                unused.remove(misread)
                changed.append(f"{die_text(misread)} to {face_name(die.sides, die.face)}")
            else:
                (owed if die.late else given).append(die)
        groups = {
            "Changed": changed,
            "Set aside": list(map(die_text, unused)),
            "Back in play": list(map(die_text, ((new & ever) - old).elements())),
            "Owed, and now rolled": list(map(die_text, owed)),
            "New": [] if is_merged else list(map(die_text, given)),
        }
        yield from (Line(f"{what}: {listed(dice)}.", "faint") for what, dice in groups.items() if dice)


def _steps(replayed: ReplayedEntry | None) -> list[FoldStep]:
    return replayed.steps[: Layout.of(replayed.events).after.start] if replayed else []


def _statuses(replayed: ReplayedEntry | None) -> list[tuple[str, str]]:
    """Each change of someone's status."""
    return [
        (now.id, now.status)
        for event, before, after in _steps(replayed)
        if (was := before.characters.get(event.who)) and (now := after.characters.get(event.who))
        if was.status != now.status
    ]


def _effects(replayed: ReplayedEntry | None) -> list[object]:
    """Whether each roll succeeded, and each sheet as it was left by what happened to it."""
    return [
        event.success if isinstance(event, Tested) else after.characters.get(event.who)
        for event, before, after in _steps(replayed)
        if isinstance(event, Tested) or after is not before
    ]


def _differing(old: list[Line], new: list[Line]) -> tuple[list[Line], list[Line]]:
    """The lines of each narration that the other lacks."""
    gone, come = [line for line in old if line not in new], [line for line in new if line not in old]
    if gone and new and not come:
        return gone, [Line("That part does not happen.", "faint")]
    return (gone, come) if come or gone else (old, new)


def _faces(events: Iterable[Event]) -> Counter[Rolled]:
    """The dice among some events. Occasions are ignored, since a die of the first release gains one when revised."""
    return Counter(event.but(occasion="", aside=False) for event in events if type(event) is Rolled)


def _is_for_the_same(die: Rolled, other: Rolled) -> bool:
    return (die.who, die.purpose, die.sides) == (other.who, other.purpose, other.sides) and die.face != other.face
