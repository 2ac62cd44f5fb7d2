"""One entry that a correction changes, as it was and as it is now."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from wyrdlog.app.text.deeds import purpose_of
from wyrdlog.app.text.differences import difference
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.narration import abridged, die_text, labelled, rule_in_force, tell
from wyrdlog.app.text.titles import NameOf, known_title, names_in, roll_title
from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Bookkeeping, Event, Harmed, Tested
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.ledger.events.corrections import Held
from wyrdlog.ledger.events.effects import EffectEnded, NumberShifted
from wyrdlog.ledger.notation import face_name
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.history import History
from wyrdlog.projections.holds import Layout
from wyrdlog.projections.queries.replayed_entries import FoldStep, PageReader, ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.wording import listed

LINES_AN_ENTRY = 6
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


class EntryDiff:
    """An entry's old narration, its new one, and why the two differ. One that is inserted or merged has no `was`."""

    def __init__(self, was: ReplayedEntry | None, now: ReplayedEntry) -> None:
        self.was, self.now = was, now

    @classmethod
    def of_the_latest(cls, entry: Entry, before: State, after: State, is_undone: bool) -> "EntryDiff":
        """The latest entry of play as a bare `undo` or `redo` changes it, from today's two states alone."""
        version, without = Version.original(entry), after if is_undone else before
        played = ReplayedEntry.of(entry, [version], without, decode(entry.events))
        undone = ReplayedEntry(entry, [version._replace(standing="undone", ruled=entry.number)], without, [])
        return cls(played, undone) if is_undone else cls(undone, played)

    @cached_property
    def old(self) -> list[Line]:
        return tell(self.was.steps) if self.was else []

    @cached_property
    def new(self) -> list[Line]:
        return tell(self.now.steps)

    @property
    def name_of(self) -> NameOf:
        return names_in(*(state for one in (self.now, self.was) if one for state in (one.opening, one.closing)))

    @property
    def title(self) -> str:
        return self.title_of(self.now)

    def title_of(self, replayed: ReplayedEntry) -> str:
        """What to call the entry as it was or as it is: its title, or else its first line in quotes."""
        if known := known_title(replayed.version, self.name_of):
            return known
        told = (line.text.rstrip(".").replace('"', "'") for line in tell(replayed.steps) or self.old)
        return next((f'"{text}"' for text in told), f"entry {replayed.number}")

    def roll_title(self, roll: Tested) -> str:
        """What to call one of the entry's rolls, such as `Orc's second attack on Ada`."""
        alike = [event for event in self.now.events if isinstance(event, Tested) and _is_the_roll(event, roll)]
        is_one_of_several = purpose_of(roll) == "attack" and len(alike) > 1
        which = next((word for word, one in zip(ORDINALS, alike, strict=False) if one is roll), "later")
        return roll_title(roll, self.name_of, which=which * is_one_of_several)

    @property
    def is_edited(self) -> bool:
        """Whether the correction rules on this entry, and does not only play it again."""
        return not self.was or self.was.version.ruled != self.now.version.ruled

    @property
    def is_new(self) -> bool:
        """Whether the correction puts it into the story, for the first time or again."""
        return not self.was or self.was.version.is_out

    @property
    def held(self) -> set[str]:
        """The ids of those for whom the entry stays as it was played."""
        return {event.who for event, _, _ in _steps(self.now) if type(event) is Held}

    @property
    def is_vital(self) -> bool:
        """Whether someone falls, dies or gets up in one version and not in the other."""
        return _statuses(self.was) != _statuses(self.now)

    def turned_rolls(self) -> list[Tested]:
        """The rolls that now come out the other way."""
        return [now for was, now in self.rolls() if was.success != now.success]

    def rolls(self) -> Iterator[tuple[Tested, Tested]]:
        """Each roll that is made in both versions, as it was and as it is."""
        earlier = rolls_among(_steps(self.was))
        for now in rolls_among(self.now.own_steps):
            if was := next((one for one in earlier if _is_the_roll(one, now)), None):
                earlier.remove(was)
                yield was, now

    def going_in(self) -> list[str]:
        """What differs as the entry begins, in its characters' sheets and in the house rules."""
        assert self.was
        before, after = self.was.opening, self.now.opening
        events = [event for event in (*self.was.events, *self.now.events) if not _follows_from_another(event)]
        concerned = after.characters.among(page_index.characters_in(events))
        reasons = [text for who in concerned if (text := difference(who.id, before, after))]
        rules = [rule_in_force(key, value) for key, value in after.rules.items() if before.rules.get(key) != value]
        return reasons + rules

    def in_full(self) -> Iterator[Line]:
        """The `was:` and `now:` lines, with all of both narrations."""
        if self.old != self.new:
            yield from labelled("was: ", _faint(self.old))
            yield from labelled("now: " if self.old else "", self.new)
        elif self.was and self.now.version.stands:
            yield Line("The outcome is the same.", "faint")

    def in_brief(self) -> Iterator[Line]:
        """An edited entry as it was and as it is, without whoever is held."""
        old, new = (_told_without(self.held, one) for one in (self.was, self.now))
        if old == new:
            return
        if len(old) > LINES_AN_ENTRY or len(new) > LINES_AN_ENTRY:
            old, new = _differing(old, new)
        old, new = (abridged(lines, LINES_AN_ENTRY, self.now.number) for lines in (old, new))
        yield from labelled("was: ", _faint(old))
        yield from labelled("now: " if old else "", new)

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


def entry_diffs(versions: Sequence[Version], before: History, after: History) -> list[EntryDiff]:
    """The entries at these versions' places, in the history's order."""
    earlier = {replayed.number: replayed for replayed in PageReader(before).places(versions)}
    return [EntryDiff(earlier.get(now.number), now) for now in PageReader(after).places(versions)]


def rolls_among(steps: Iterable[FoldStep]) -> list[Tested]:
    return list(filter(None, (step.event.as_a_roll() for step in steps)))


def targets(replayed: ReplayedEntry | None) -> list[str]:
    """The ids of those whom an entry attacks or harms."""
    if not replayed:
        return []
    events = [step.event for step in replayed.own_steps]
    ids = [event.who for event in events if isinstance(event, Harmed)]
    if names := {one.against for one in events if isinstance(one, Tested) and purpose_of(one) == "attack"}:
        ids += [who.id for who in replayed.opening.characters.values() if who.name in names]
    return list(dict.fromkeys(ids))


def _follows_from_another(event: Event) -> bool:
    """Whether an event is a side effect of another. Its character's sheet then does not explain the entry."""
    return isinstance(event, Bookkeeping | NumberShifted) or (type(event) is EffectEnded and event.why == "source")


def _steps(replayed: ReplayedEntry | None) -> list[FoldStep]:
    """An entry's steps, without those of any hold that follows it."""
    return replayed.steps[: Layout.of(replayed.events).after.start] if replayed else []


def _statuses(replayed: ReplayedEntry | None) -> list[tuple[str, str]]:
    """Each change of someone's status."""
    return [
        (now.id, now.status)
        for event, before, after in _steps(replayed)
        if (was := before.characters.get(event.who)) and (now := after.characters.get(event.who))
        if was.status != now.status
    ]


def _is_the_roll(one: Tested, other: Tested) -> bool:
    return (one.who, purpose_of(one), one.against) == (other.who, purpose_of(other), other.against)


def _told_without(ids: Collection[str], replayed: ReplayedEntry | None) -> list[Line]:
    return tell([step for step in replayed.own_steps if step.event.who not in ids]) if replayed else []


def _faint(lines: list[Line]) -> list[Line]:
    return [line._replace(tone="faint") for line in lines]


def _differing(old: list[Line], new: list[Line]) -> tuple[list[Line], list[Line]]:
    """The lines of each narration that the other lacks, unless that would leave nothing to compare."""
    gone, come = [line for line in old if line not in new], [line for line in new if line not in old]
    return (gone, come) if come and gone else (old, new)


def _faces(events: Iterable[Event]) -> Counter[Rolled]:
    """The dice among some events. Occasions are ignored, since a die of the first release gains one when revised."""
    return Counter(event.but(occasion="", aside=False) for event in events if type(event) is Rolled)


def _is_for_the_same(die: Rolled, other: Rolled) -> bool:
    return (die.who, die.purpose, die.sides) == (other.who, other.purpose, other.sides) and die.face != other.face
