"""Where two copies cannot both be right: rulings on one entry, turns of one fight, and a number that one set."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Adjusted, FightBegan, TurnBegan
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.fold import after
from wyrdlog.projections.queries.first_appearance import place_of
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position, Version
from wyrdlog.rules.common.numbers import number_called
from wyrdlog.rules.common.roster import Adjust
from wyrdlog.rules.corrections.copies import Copy, Write
from wyrdlog.rules.corrections.id_map import IdMap
from wyrdlog.rules.corrections.recorded_dice import command_of
from wyrdlog.rules.corrections.reversal import Ruled, are_one_ruling

Number = tuple[str, str]
"""A character's id, and a number on their sheet."""


class Conflict(NamedTuple):
    kind: Literal["ruling", "turns", "number"]
    ours: list[Write]
    theirs: list[Write]
    place: int = 0
    """The entry here that both ruled on, or that began the fight."""
    number: Number = ("", "")


class Side:
    """The writes that only one of the copies has. `ids` gives everything the numbers of the ledger merged into."""

    def __init__(self, copy: Copy, writes: Sequence[Write], ids: IdMap) -> None:
        self.copy, self.writes, self.ids = copy, writes, ids
        self.rulings: dict[int, list[tuple[Write, Ruled]]] = defaultdict(list)
        """On the places that both copies have."""
        for write in writes:
            for ruled in write.ruled:
                if ruled.was and ruled.now.place not in copy.gone and (place := ids.number(ruled.now.place)):
                    self.rulings[place].append((write, ruled))

    def ends_of(self, place: int) -> tuple[Version, Version]:
        """A place before these writes, and now."""
        was, _, known = self.rulings[place][0][1]
        assert was
        return was, known[-1]

    def made(self) -> Iterator[tuple[Write, Version]]:
        """Each standing place, as it is now, with the write that made it or gave it its verb."""
        for write in self.writes:
            for was, now, known in write.ruled:
                if (
                    known[-1].stands
                    and now.verb == known[-1].verb
                    and not (was and was.stands and was.verb == now.verb)
                ):
                    yield write, known[-1]

    def and_what_rests_on(self, writes: Iterable[Write]) -> list[Write]:
        """With all later rulings on the places that they made."""
        chosen = set(writes)
        made = {place for write in chosen for place in write.made}
        return [w for w in self.writes if w in chosen or any(ruled.now.place in made for ruled in w.ruled)]


def conflicts(ours: Side, theirs: Side) -> tuple[list[Conflict], set[int]]:
    """Also the places that their rulings must leave as they are here."""
    found, agreed = [], set()
    for place in sorted(ours.rulings.keys() & theirs.rulings.keys()):
        (our_first, our_last), (their_first, their_last) = ours.ends_of(place), theirs.ends_of(place)
        mine, other = ([write for write, _ in side.rulings[place]] for side in (ours, theirs))
        scopes = [side.ids.scope(writes[-1]) for side, writes in ((ours, mine), (theirs, other))]
        is_alike = are_one_ruling(ours.ids.version(our_last), theirs.ids.version(their_last))
        if are_one_ruling(their_first, their_last) or (is_alike and len({(s.only, s.until) for s in scopes}) == 1):
            agreed.add(place)
        elif not are_one_ruling(our_first, our_last):
            found.append(Conflict("ruling", mine, other, place))
    for place in theirs.rulings.keys() - ours.rulings.keys():
        _, now, known = theirs.rulings[place][-1][1]
        ours_is = ours.ids.version(ours.copy.history.place(place).versions[-1])
        if not are_one_ruling(now, known[-1]) and are_one_ruling(ours_is, theirs.ids.version(known[-1])):
            agreed.add(place)  # a ruling that this copy has already came after them there
    return [*found, *_of_turns(ours, theirs), *_of_numbers(ours, theirs)], agreed


def _of_turns(ours: Side, theirs: Side) -> Iterator[Conflict]:
    """Their turn would also land in any fight that this copy has begun since."""
    mine, other = ([found for found in side.made() if _has(found[1], TurnBegan)] for side in (ours, theirs))
    fights: dict[int, list[Write]] = defaultdict(list)
    starts = _fights_since(theirs.copy, min(version.position for _, version in other)) if mine and other else []
    for write, version in other:
        if start := next((began.place for began in starts if began.position <= version.position), 0):
            fights[theirs.ids.number(start)].append(write)
    for start, writes in fights.items():
        began = ours.copy.history.place(start).position
        if start and (later := [write for write, version in mine if version.position > began]):
            yield Conflict("turns", ours.and_what_rests_on(later), theirs.and_what_rests_on(writes), start)


def _has(version: Version, kind: type) -> bool:
    return kind in map(type, decode(version.events))


def _fights_since(copy: Copy, position: Position) -> list[Version]:
    """The places that began them, latest first, back to the one that was under way there."""
    found = []
    for replayed in HistoryView(copy.history).backwards(
        page_index.verb("fight"), lambda _, at: FightBegan in map(type, at)
    ):
        found.append(replayed.version)
        if replayed.version.position <= position:
            break
    return found


def _of_numbers(ours: Side, theirs: Side) -> Iterator[Conflict]:
    our_sets, their_sets = _set_by(ours), _set_by(theirs)
    our_changes, their_changes = _changed_by(ours, their_sets), _changed_by(theirs, our_sets)
    for number in sorted(our_sets | their_sets):
        mine, other = our_sets.get(number, []), their_sets.get(number, [])
        if mine and other and _today(ours, number) == _today(theirs, number):
            continue
        mine, other = [*mine, *our_changes.get(number, ())], [*other, *their_changes.get(number, ())]
        if mine and other:
            yield Conflict("number", ours.and_what_rests_on(mine), theirs.and_what_rests_on(other), number=number)


def _set_by(side: Side) -> dict[Number, list[Write]]:
    """The numbers that an `adjust` sets, as against adding to."""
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
    """Those of these numbers that end up changed, each with the writes that moved it."""
    history, moves = side.copy.history, defaultdict[Number, list[tuple[Write, int]]](list)
    state, head = State(), 0
    for write in side.writes if (numbers := list(numbers)) else ():
        before = state if head == write.numbers[0] - 1 else history.as_recorded(write.numbers[0] - 1).state()
        head = write.numbers[-1]
        state = history.as_recorded(head).state() if write.entry.corrects else after(before, decode(write.entry.events))
        ids = {side.ids.id(id): id for id in before.characters.apart_from(state.characters)}
        for id, field in numbers:
            was, now = (_value(at, ids.get(id, ""), field) for at in (before, state))
            if was is not None and now is not None and was != now:
                moves[id, field].append((write, now - was))
    return {number: [write for write, _ in found] for number, found in moves.items() if sum(by for _, by in found)}


def _today(side: Side, number: Number) -> int | None:
    state = side.copy.history.state()
    return _value(state, next((id for id in state.characters if side.ids.id(id) == number[0]), ""), number[1])


def _value(state: State, id: str, field: str) -> int | None:
    who = state.characters.get(id)
    return who.numbers().get(field) if who else None
