"""Where two copies cannot both be right: both edited one entry, both took turns in one fight, or one set a number
that the other changed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Adjusted, FightBegan, FightEnded, TurnBegan
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.fold import after
from wyrdlog.projections.history import END
from wyrdlog.projections.queries.characters import place_of
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position, Version
from wyrdlog.rules.common.numbers import number_called
from wyrdlog.rules.common.roster import Adjust
from wyrdlog.rules.corrections.copies import Copy, Write
from wyrdlog.rules.corrections.id_map import IdMap
from wyrdlog.rules.corrections.recorded_dice import command_of
from wyrdlog.rules.corrections.reversal import Change, are_equivalent

Number = tuple[str, str]
"""A character's id, and a number on their sheet."""


class Conflict(NamedTuple):
    kind: Literal["edit", "turns", "number"]
    ours: list[Write]
    theirs: list[Write]
    place: int = 0
    """The entry of our copy that both edited, or that began the fight."""
    number: Number = ("", "")


class Side:
    """The writes that only one of the copies has. `ids` gives everything the numbers of the ledger merged into."""

    def __init__(self, copy: Copy, writes: Sequence[Write], ids: IdMap) -> None:
        self.copy, self.writes, self.ids = copy, writes, ids
        self.edits: dict[int, list[tuple[Write, Change]]] = defaultdict(list)
        """This side's edits of the places that both copies have, by place."""
        for write in writes:
            for change in write.changes:
                if change.was and change.now.place not in copy.gone and (place := ids.number(change.now.place)):
                    self.edits[place].append((write, change))

    def ends_of(self, place: int) -> tuple[Version, Version]:
        """The version that a place had before these writes, and the one that it has now."""
        _, first = self.edits[place][0]
        assert first.was
        return first.was, first.latest

    def made(self) -> Iterator[tuple[Write, Version]]:
        """Each standing place, as it is now, with the write that made it or gave it its verb."""
        for write in self.writes:
            for was, now, (*_, latest) in write.changes:
                if latest.stands and now.verb == latest.verb and not (was and was.stands and was.verb == now.verb):
                    yield write, latest

    def with_dependents(self, writes: Iterable[Write]) -> list[Write]:
        """These writes, and every later write that edits a place which they made."""
        chosen = set(writes)
        made = {place for write in chosen for place in write.made}
        return [w for w in self.writes if w in chosen or any(change.now.place in made for change in w.changes)]


def conflicts(ours: Side, theirs: Side) -> tuple[list[Conflict], set[int]]:
    """The conflicts, and the places where the copies agree, which their edits must leave as they are here."""
    found, agreed = [], set()
    for place in sorted(ours.edits.keys() & theirs.edits.keys()):
        (our_first, our_last), (their_first, their_last) = ours.ends_of(place), theirs.ends_of(place)
        mine, other = ([write for write, _ in side.edits[place]] for side in (ours, theirs))
        scopes = [side.ids.scope(writes[-1]) for side, writes in ((ours, mine), (theirs, other))]
        is_alike = are_equivalent(ours.ids.version(our_last), theirs.ids.version(their_last))
        if are_equivalent(their_first, their_last) or (is_alike and len({(s.only, s.until) for s in scopes}) == 1):
            agreed.add(place)
        elif not are_equivalent(our_first, our_last):
            found.append(Conflict("edit", mine, other, place))
    for place in theirs.edits.keys() - ours.edits.keys():
        _, now, of_place = theirs.edits[place][-1][1]
        ours_is = ours.ids.version(ours.copy.history.place(place).versions[-1])
        if not are_equivalent(now, of_place[-1]) and are_equivalent(ours_is, theirs.ids.version(of_place[-1])):
            agreed.add(place)  # in their copy, an edit that we already have came after their new ones
    return [*found, *_of_turns(ours, theirs), *_of_numbers(ours, theirs)], agreed


def _of_turns(ours: Side, theirs: Side) -> Iterator[Conflict]:
    """Conflicts over turns. Their turn in a fight conflicts with ours in that fight, or in any that we began since.

    Ending a fight counts as a turn in it, unless that is all that both did. A fight that only they began would take the
    place of one that is under way here, so it conflicts with our turns in that.
    """
    mine, other = _turns_taken(ours), _turns_taken(theirs)
    ends = {write for write, version in (*mine, *other) if FightEnded in map(type, decode(version.events))}
    fights: dict[int, list[Write]] = defaultdict(list)
    starts = _fights_since(theirs.copy, min(version.position for _, version in other)) if mine and other else []
    is_under_way = starts and ours.copy.history.state().fight
    under_way = _fights_since(ours.copy, END)[0].place if is_under_way else 0
    for write, version in other:
        if start := next((began.place for began in starts if began.position <= version.position), 0):
            fights[theirs.ids.number(start) or under_way].append(write)
    for start, writes in fights.items():
        began = ours.copy.history.place(start).position
        later = [write for write, version in mine if version.position >= began]
        if start and later and not ends.issuperset([*later, *writes]):
            yield Conflict("turns", ours.with_dependents(later), theirs.with_dependents(writes), start)


def _turns_taken(side: Side) -> list[tuple[Write, Version]]:
    return [made for made in side.made() if {TurnBegan, FightEnded} & set(map(type, decode(made[1].events)))]


def _fights_since(copy: Copy, position: Position) -> list[Version]:
    """The places that began fights, latest first, back to the fight that was under way at a position."""
    found = []
    view = HistoryView(copy.history)
    for replayed in view.backwards(page_index.verb("fight"), lambda _, at: FightBegan in map(type, at)):
        found.append(replayed.version)
        if replayed.version.position <= position:
            break
    return found


def _of_numbers(ours: Side, theirs: Side) -> Iterator[Conflict]:
    """Conflicts where one copy set a number and the other changed it, unless both set it and now agree."""
    our_sets, their_sets = _set_by(ours), _set_by(theirs)
    our_changes, their_changes = _changed_by(ours, their_sets), _changed_by(theirs, our_sets)
    for number in sorted(our_sets | their_sets):
        mine, other = our_sets.get(number, []), their_sets.get(number, [])
        if mine and other and _today(ours, number) == _today(theirs, number):
            continue
        mine, other = [*mine, *our_changes.get(number, ())], [*other, *their_changes.get(number, ())]
        if mine and other:
            yield Conflict("number", ours.with_dependents(mine), theirs.with_dependents(other), number=number)


def _set_by(side: Side) -> dict[Number, list[Write]]:
    """The numbers that this side's `adjust` commands set outright, and do not add to, each with those writes."""
    found: dict[Number, list[Write]] = defaultdict(list)
    for write, version in side.made():
        if version.verb == Adjust.tag:
            command = command_of(version)
            assert isinstance(command, Adjust)
            sheets = side.copy.history.state_at(version).characters
            for event in decode(version.events):
                if type(event) is Adjusted and side.ids.number(place_of(event.who)):
                    names = {number_called(sheets[event.who], name): (sign, to) for name, sign, to in command.settings}
                    is_its_maximum = "/" in names.get(event.field.removeprefix("max_"), ("", ""))[1]
                    if is_its_maximum or names.get(event.field, ("",))[0] == "=":
                        found[side.ids.id(event.who), event.field].append(write)
    return found


def _changed_by(side: Side, numbers: Iterable[Number]) -> dict[Number, list[Write]]:
    """The given numbers that this side's writes leave changed, each with the writes that moved it."""
    history, moves = side.copy.history, defaultdict[Number, list[tuple[Write, int]]](list)
    state, head = State(), 0
    for write in side.writes if (numbers := list(numbers)) else ():
        before = state if head == write.numbers[0] - 1 else history.as_recorded(write.numbers[0] - 1).state()
        head = write.numbers[-1]
        state = history.as_recorded(head).state() if write.entry.corrects else after(before, decode(write.entry.events))
        ids = {side.ids.id(id): id for id in before.characters.ids_differing_from(state.characters)}
        for id, field in numbers:
            was, now = (_value(at, ids.get(id, ""), field) for at in (before, state))
            if was is not None and now is not None and was != now:
                moves[id, field].append((write, now - was))
    return {number: [write for write, _ in found] for number, found in moves.items() if sum(by for _, by in found)}


def _today(side: Side, number: Number) -> int | None:
    state = side.copy.history.state()
    return _value(state, next((id for id in state.characters if side.ids.id(id) == number[0]), ""), number[1])


def _value(state: State, id: str, field: str) -> int | None:
    """A character's own number, under any effect."""
    who = state.characters.get(id)
    return who.own_number(field) if who and field in who.numbers() else None
