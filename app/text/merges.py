"""What a merge says beyond a correction's report: its conflicts, what it dropped, and why it may be refused."""

from collections.abc import Iterator

from wyrdlog.app.parsing.spelling import spell
from wyrdlog.app.reply import Data
from wyrdlog.app.text.entries import what_was_corrected
from wyrdlog.app.text.line import Line
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events.codec import decode
from wyrdlog.projections.queries.characters import ids_in, joined_event, place_of
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Choice
from wyrdlog.rules.corrections.conflicts import Conflict
from wyrdlog.rules.corrections.copies import Copy, Write
from wyrdlog.rules.corrections.holding import ReachesAHold
from wyrdlog.rules.corrections.id_map import IdMap
from wyrdlog.rules.corrections.merging import CannotMerge, Merge
from wyrdlog.wording import entries_listed, listed, quoted

CONFLICTS_SHOWN = 8
WRITES_SHOWN = 3


def _typed(write: Write, copy: Copy) -> str:
    """A write in a few words, much as it was typed."""
    if not write.changes or write.changes[1:]:
        return what_was_corrected(write.entry, decode(write.entry.events))
    version = write.changes[0].now
    command = spell(version, copy.history.state_at(version), history=copy.history)
    return command if write.is_play else f"{'undo' if version.is_out else write.entry.verb}: {command}"


def _listed_writes(writes: list[Write], copy: Copy) -> str:
    shown = [f"entry {write.number} ({_typed(write, copy)})" for write in writes[:WRITES_SHOWN]]
    return listed([*shown, *([f"{len(writes) - len(shown):,} more"] if writes[WRITES_SHOWN:] else [])])


def _conflict(conflict: Conflict, merge: Merge) -> str:
    if conflict.kind == "edit":
        what = f"Both ruled on entry {conflict.place}"
    elif conflict.kind == "turns":
        what = f"Both took turns in the fight that began in entry {conflict.place}, or one ended it or began another"
    else:
        id, field = conflict.number
        who = merge.here.history.state().characters.get(id) or joined_event(merge.here.history, id)
        what = f"One set {who.name if who else 'someone'}'s {field.replace('_', ' ')}, and the other changed it"
    ours, theirs = _listed_writes(conflict.ours, merge.here), _listed_writes(conflict.theirs, merge.there)
    return f"{what}: ours in {ours}, theirs in {theirs}."


def conflicting(merge: Merge, file: str) -> Choice:
    """The question that lists a merge's conflicts, and asks whose writes to keep."""
    shown = [_conflict(conflict, merge) for conflict in merge.conflicts[:CONFLICTS_SHOWN]]
    more = [f"There are {len(merge.conflicts) - len(shown):,} more."] if merge.conflicts[CONFLICTS_SHOWN:] else []
    return Choice(
        " ".join([f"{file} conflicts with this ledger, so nothing was merged.", *shown, *more]),
        "Add --prefer ours or --prefer theirs. The other side's entries in each conflict are dropped, and listed.",
        [["--prefer", "ours"], ["--prefer", "theirs"]],
    )


def _replace_it(file: str) -> str:
    return f"To have the same sheets in both, replace this file with {quoted(file)}. Nothing of this one is lost."


def cannot_merge(refused: CannotMerge, merge: Merge, file: str) -> Refusal:
    hint, command = "Merge the other way instead, or take that entry back in the other copy.", ""
    if merge.they_have_all_of_ours:
        hint = f"It already has all of this ledger. {_replace_it(file)}"
    elif isinstance(held := refused.refusal, ReachesAHold) and held.correction <= merge.here.history.head:
        hint, command = "Remove that hold with `$next`, and merge again.", held.next
    is_ours = refused.write in merge.here.writes
    what = _listed_writes([refused.write], merge.here if is_ours else merge.there)
    problem = f"our {what} cannot be dropped" if is_ours else f"its {what} cannot be made here"
    return Refusal(f"{file} was not merged: {problem}. {refused.cause}", hint, next=command)


def refuse_if_different(merge: Merge, merged: State, file: str) -> None:
    """Refuse a merge that should leave both copies with the same sheets, and does not."""
    if names := merge.unexpected_differences(merged):
        raise Refusal(
            f"{file} already has all of this ledger, but in another order, and a merge would leave "
            f"{listed(names, most=6)} different here.",
            _replace_it(file),
        )


def _dropped(merge: Merge) -> list[tuple[str, Write, Copy]]:
    sides = (("ours", merge.here.writes, merge.here), ("theirs", merge.incoming.writes, merge.there))
    return [(whose, write, copy) for whose, writes, copy in sides for write in writes if write.origin in merge.dropped]


def data(merge: Merge) -> Data:
    dropped = [
        {"copy": whose, "entry": write.number, "command": _typed(write, copy)} for whose, write, copy in _dropped(merge)
    ]
    return {"merged": sum(write.origin not in merge.dropped for write in merge.incoming.writes), "dropped": dropped}


def notes(merge: Merge) -> list[Line]:
    """The warnings that are known before the merge is played."""
    shown = [
        Line(f"Dropped, of {whose}: {_listed_writes([write], copy)}, by {write.entry.author}.", "warn")
        for whose, write, copy in _dropped(merge)
    ]
    if all(any(verb_of(now.verb) == "session" for _, now in side.made()) for side in (merge.ours, merge.theirs)):
        text = "Both copies have new sessions, and theirs now follow ours. Merging the other way puts theirs first."
        shown.append(Line(text, "warn"))
    return [Line(), *shown] if shown else []


def afterwards(merge: Merge, state: State) -> Iterator[Line]:
    """The warnings that are known after the merge. A correction's report lacks them, since it sees only our copy."""
    if merge.hidden:
        yield Line(f"Kept from the players, as one of the copies had it: {entries_listed(merge.hidden)}.", "warn")
    for theirs in merge.there.history.state().characters.values():
        if (ours := state.characters.get(merge.ids.id(theirs.id))) and ours.dead != theirs.dead:
            yield Line(f"{ours.name} is {ours.status} here, and {theirs.status} in the other copy.", "warn")
    here, own = merge.here, IdMap(merge.here, merge.here)
    again = {line for line in here.gone if own.number(line)}
    stranded = [
        place
        for place, of_place in here.versions.items()
        if of_place and of_place[-1].reason and again.intersection(map(place_of, ids_in(of_place[-1].command)))
    ]
    if stranded:
        text = f"Still lapsed, since they were played on what an undone merge had brought: {entries_listed(stranded)}."
        yield Line(f"{text} If they still happened, record them again.", "warn")
