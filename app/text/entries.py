"""Entries as a log shows them: what happened, and what has been ruled on it since."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from wyrdlog.app.parsing.spelling import spell
from wyrdlog.app.reply import Data
from wyrdlog.app.text.deeds import sources_of
from wyrdlog.app.text.defences import defence_in, is_play
from wyrdlog.app.text.differences import changed_sheets
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.narration import EVERY_LINE as EVERY_LINE
from wyrdlog.app.text.narration import (
    abridged,
    dice_line,
    dice_of,
    die_text,
    holds_beside,
    numbered,
    own_and_held,
    tell,
)
from wyrdlog.app.text.titles import names_seen, title
from wyrdlog.ledger.entry import REACT, Entry, verb_of
from wyrdlog.ledger.events import Event, Harmed
from wyrdlog.ledger.events.codec import decode, decode_each, spelled_out
from wyrdlog.ledger.events.corrections import Redid, Reversed, Rewritten, Undid
from wyrdlog.ledger.kept import MERGE
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.characters import ids_in, joined_event, place_of
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.players_filter import lifted_by, named_by
from wyrdlog.projections.queries.public import is_a_death, is_harm_or_death
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.rules.dice import keyed, purpose_in_words
from wyrdlog.rules.turn import NOT_IN_PLAY
from wyrdlog.wording import counted, entries_listed, listed, sentence

LINES_IN_A_LOG = 12
PAST_TENSES = {"undo": "struck", "redo": "reinstated", "amend": "amended", "insert": "inserted", "merge": "merged"}


def local_time(at: str) -> str:
    return f"{datetime.fromisoformat(at).astimezone():%Y-%m-%d %H:%M}"


def body(
    view: HistoryView, replayed: ReplayedEntry, most: int = LINES_IN_A_LOG, remarks: Mapping[int, str] = {}
) -> list[Line]:
    """An entry's lines, without its number. Its events are abridged to about `most` lines."""
    before, after = holds_beside(replayed.steps)
    return [*before, *_with_disputes(view, replayed, most, remarks), *after]


def _with_disputes(view: HistoryView, replayed: ReplayedEntry, most: int, remarks: Mapping[int, str]) -> Iterator[Line]:
    yield from body_without_disputes(view, replayed, most, remarks)
    if replayed.number == view.history.head:  # a dispute is a later entry
        return
    if dispute := dispute_of(view, replayed.number):
        yield Line(f"In dispute, {dispute}", "warn")
    if by := view.upholding(replayed.number):
        text = f"Upheld after a dispute, by {by.author} (entry {by.number})"
        yield Line(sentence(f"{text}: {by.why}" if by.why else text), "faint")


def in_a_log(
    view: HistoryView,
    replayed: ReplayedEntry,
    most: int = LINES_IN_A_LOG,
    above: Iterable[Line] = (),
    below: Iterable[Line] = (),
) -> list[Line]:
    """An entry's lines beside its number, between any holds that come before and after it."""
    before, after = holds_beside(replayed.steps)
    return [*before, *numbered(replayed.number, [*above, *_with_disputes(view, replayed, most, {}), *below]), *after]


def body_without_disputes(
    view: HistoryView, replayed: ReplayedEntry, most: int = LINES_IN_A_LOG, remarks: Mapping[int, str] = {}
) -> list[Line]:
    """The lines of an entry that only a correction can change: its events, its dice and its rulings."""
    why = [Line(f"Why: {replayed.entry.why}", "faint")] if replayed.entry.why else []
    if not replayed.versions:
        return [Line(_answer(view, replayed.entry) or correction_text(replayed.entry), "faint"), *why]
    version = replayed.version
    own, held = own_and_held(replayed.steps, remarks)
    if version.stands:
        if not own and not held:
            own = [Line(f"{_command(view, replayed, version)}: nothing changes.")]
        lines = [*abridged([*own, *held], most, replayed.number), *dice_line(*dice_of(replayed))]
    else:
        what = _command(view, replayed, version) if version.command else title(version, names_seen(view, replayed))
        lines = [Line(f"[{version.standing}] {what}", "faint")]
        lines += abridged(held, most, replayed.number)
    if replayed.versions[0].entry == version.root:
        lines += why
    lines += overturned(view, replayed)
    if version.entry != version.root:
        return [*lines, *rulings(view, replayed)]
    return [*lines, Line(reason(version, view.history, replayed.opening), "faint")] if version.reason else lines


def in_a_line(view: HistoryView, replayed: ReplayedEntry) -> str:
    """An entry as it stands: its words if they are one line, and otherwise its title."""
    if replayed.version.stands and len(tell(replayed.own_steps)) > 1:
        return f"{title(replayed.version, names_seen(view, replayed))}."
    return body_without_disputes(view, replayed)[0].text


def _answer(view: HistoryView, entry: Entry) -> str:
    """The log's line for a correction that only declares a defence."""
    defence = defence_in(view, entry.number)
    return defence and f"{defence}, against {entries_listed(named_by(entry.number, decode(entry.events)))}."


def correction_text(entry: Entry, in_brief: bool = False) -> str:
    """A correction's own line in the log: what it did and, unless `in_brief`, which later entries it changed."""
    events = decode(entry.events)
    text = f"{what_was_corrected(entry, events)}."
    others = [event for event in events if isinstance(event, Rewritten) and event.ruled != entry.number]
    for word, standing in (("Revised", "stands"), ("Lapsed", "lapsed")):
        if not in_brief and (places := [event.path[-1] for event in others if event.standing == standing]):
            text += f" {word}: {listed(places)}."
    return text


def what_was_corrected(entry: Entry, events: list[Event]) -> str:
    if events and isinstance(events[0], Undid | Redid):
        return f"Entry {events[0].entry} is {'undone' if isinstance(events[0], Undid) else 'redone'}"
    if reversed := [event.entry for event in events if isinstance(event, Reversed)]:
        return f"{entries_listed(reversed).capitalize()} {'is' if len(reversed) == 1 else 'are'} taken back"
    if entry.verb == MERGE:
        return "Another copy is merged"
    if entry.verb == "lift" and lifted_by(entry):
        return f"The holds of correction {lifted_by(entry)} are lifted"
    if not (named := named_by(entry.number, events)):
        return "A correction from another copy changes nothing here"
    if entry.verb == REACT:
        return "A reaction"
    if entry.verb == "insert":
        path = next(event.path for event in events if isinstance(event, Rewritten) and event.path[-1] in named)
        what = "Something forgotten is" if named == [entry.number] else counted(len(named), "line is", "lines are")
        return f"{what} inserted{f' before entry {path[-2]}' if len(path) > 1 else ''}"
    return f"{entries_listed(named).capitalize()} {'is' if len(named) == 1 else 'are'} {PAST_TENSES[entry.verb]}"


def rulings(view: HistoryView, replayed: ReplayedEntry) -> Iterator[Line]:
    """A line for each correction that changed an entry, oldest first."""
    revisions = [
        (was, version)
        for was, version in zip([None, *replayed.versions], replayed.versions, strict=False)
        if version.entry != version.root and not (was and _essentials(was) == _essentials(version))
    ]
    for was, version in revisions:
        by = view.signature(version.entry)
        if by and by.verb == REACT and version.stands:
            if text := f"Played again after the reaction in entry {by.number}." if was else by.why and f"Why: {by.why}":
                yield Line(text, "faint")
            continue
        if by and version.stands and (defence := defence_in(view, by.number)):
            yield Line(f"Played again after {defence}, by {by.author} (entry {by.number}).", "faint")
            continue
        if by and was is None and by.verb != MERGE and (line := view.signature(version.place)):
            by = by._replace(author=line.author, why=line.why or by.why)  # a script's lines each have their own
        text = _what_was_ruled(was, version, by)
        if by:
            text += f" by {by.author}, {local_time(by.at)} (entry {by.number})"
        text = sentence(f"{text}: {by.why}" if by and by.why else text)
        if was and by and version.stands and version.ruled == version.entry and by.verb == "amend":
            difference = _before_amending(view, replayed, was, version)
            text += f" Before: {difference}" if difference else ""
        if replayed.version.reason and version is revisions[-1][1]:  # an earlier reason may no longer be true
            text += f" {reason(replayed.version, view.history, replayed.opening)}"
        yield Line(text, "faint")


def _essentials(version: Version) -> tuple[object, ...]:
    """What makes one version differ from another. Its holds and its reason for lapsing are only footnotes."""
    return version.standing, version.events, version.command, version.ruled


def is_corrected(view: HistoryView, replayed: ReplayedEntry) -> bool:
    """A reaction or a defence is play, and so is what it does to the blow."""
    first, *later = replayed.versions
    if first.written_by != first.root and not is_play(view, first.written_by):
        return True
    has_changed = _essentials(first) != _essentials(replayed.version)
    return has_changed and not all(is_play(view, version.written_by) for version in later)


def reason(version: Version, history: History, state: State | None = None) -> str:
    """Why a version lapsed. The rules cannot name someone who is not in play, but the history can."""
    text, ids = version.reason, sorted(ids_in(version.command))
    for place in set(map(place_of, ids)):
        if (unnamed := NOT_IN_PLAY.format(place)) in text:
            absent = [id for id in ids if place_of(id) == place and not (state and id in state.characters)]
            names = listed((joined.name for id in absent if (joined := joined_event(history, id))), "or")
            text = text.replace(unnamed, f"{names or 'Someone in it'} is not in play at this point.")
    return text


def dispute_of(view: HistoryView, place: int) -> str:
    """`by Jo (entry 14): she had cover`, or nothing if the entry is not in dispute."""
    by = view.signature(view.disputes[place]) if place in view.disputes else None
    return f"by {by.author} (entry {by.number}): {by.why}" if by else ""


def _what_was_ruled(was: Version | None, version: Version, by: Entry | None) -> str:
    if version.standing == "undone":
        return "Undone"
    if version.written_by != version.entry:
        return "Put back as it was"
    if version.ruled == version.entry:
        if by and by.verb == "undo" and not version.is_out:
            return "Put back as it was"
        return "Struck" if version.is_out else PAST_TENSES.get(by.verb, "corrected").title() if by else "Corrected"
    if by and by.verb == REACT:
        return "Lapsed after a reaction"
    if not version.stands:
        return "Lapsed after a correction" if was is None or was.stands else "Still lapsed after a correction"
    return "Revised after a correction" if was and was.stands else "Revived after a correction"


def _command(view: HistoryView, replayed: ReplayedEntry, version: Version) -> str:
    """A version's command, as it would be typed."""
    named = ids_in(version.command)
    return spell(version, replayed.opening.only(named), replayed.closing.only(named), history=view.history)


def _before_amending(view: HistoryView, replayed: ReplayedEntry, was: Version, now: Version) -> str:
    """The command that an amendment replaced, with any dice that it changed."""
    dice = keyed(decode(now.events))
    changed = [die_text(die) for key, die in keyed(decode(was.events)).items() if dice.get(key, die).face != die.face]
    if not was.command:  # the players' filter has withheld it
        return listed(changed)
    command = _command(view, replayed, was)
    return f"{command}, with {listed(changed)}" if changed else command


def dice_in_full(view: HistoryView, replayed: ReplayedEntry) -> Iterator[Line]:
    """A line for each die: whose it was, what it was for, and whether it was typed or rolled."""
    for number, die in enumerate(dice_of(replayed), 1):
        name = view.name_in(replayed, die.who)
        whose = f"{name}'s " if name else ""
        how, when = "typed" if die.typed else "rolled", " at a correction" if die.late else ""
        purpose = purpose_in_words(die.purpose, replayed.version.verb)
        yield Line(f"{die_text(die)}: {whose}{purpose}, {how}{when}", "faint", f"Die {number}: ")


def data(view: HistoryView, replayed: ReplayedEntry) -> Data:
    """An entry as `--json` gives it."""
    entry = replayed.entry
    found: Data = {"entry": entry.number, "at": entry.at, "by": entry.author, "why": entry.why}
    found["text"] = "\n".join(line.text for line in body(view, replayed))
    if not replayed.versions:
        named = named_by(entry.number, decode(entry.events))
        return found | {"verb": entry.verb, "standing": "correction", "names": named}
    day = view.played_on(replayed)
    return found | {
        "verb": verb_of(replayed.version.verb),
        "command": _command(view, replayed, replayed.version),
        "standing": replayed.version.standing,
        "disputed": replayed.number in view.disputes,
        "events": [spelled_out(event) for event in replayed.events],
        "dice": [{"die": number, **die.fields()} for number, die in enumerate(dice_of(replayed), 1)],
        "changes": changed_sheets(replayed.opening, replayed.closing),
        "versions": [
            {
                "entry": version.entry if version.entry == entry.number or view.signature(version.entry) else None,
                "standing": version.standing,
                "command": _command(view, replayed, version),
            }
            for version in replayed.versions
        ],
        **({"played_on": day} if day else {}),
    }


# For players, who get no report of a correction


def overturned(view: HistoryView, replayed: ReplayedEntry) -> list[Line]:
    """A line for any harm and deaths that an entry once had and now lacks: `The 7 harm to Mira is overturned.`"""
    if not view.for_players or (len(replayed.versions) < 2 and all(version.stands for version in replayed.versions)):
        return []
    once: dict[tuple[str, bool], list[Event]] = {}
    for events in decode_each([version.events for version in since_any_reaction(view, replayed.versions)]):
        once |= _by_victim(events)
    still = _by_victim(replayed.events)
    gone: list[str] = []
    for (id, is_death), events in once.items():
        if (id, is_death) not in still and (name := view.name_in(replayed, id)):
            the = "the" if gone else "The"
            if is_death:  # a foe may be called "the Warden"
                gone.append(f"{re.sub('^the(?= )', the, name)}'s death")
            else:
                gone.append(f"{the} {_harm(name, events)}")
    return [Line(f"{listed(gone)} {'is' if len(gone) == 1 else 'are'} overturned.", "good")] if gone else []


def since_any_reaction(view: HistoryView, versions: list[Version]) -> list[Version]:
    """A blow's versions from the last that a reaction or a defence gave it. What they turned aside never happened."""
    answered = (at for at, version in enumerate(versions[1:], 1) if is_play(view, version.written_by))
    return versions[max(answered, default=0) :]


def _by_victim(events: Iterable[Event]) -> dict[tuple[str, bool], list[Event]]:
    """The harm and the deaths among some events, by the victim's id and by whether it is a death."""
    found: dict[tuple[str, bool], list[Event]] = {}
    for event in filter(is_harm_or_death, events):
        found.setdefault((event.who, is_a_death(event)), []).append(event)
    return found


def _harm(name: str, events: list[Event]) -> str:
    harms = [event for event in events if isinstance(event, Harmed)]
    if not harms:
        return f"hit on {name}"
    sources = listed(sources_of(harms))
    return f"{sum(harm.damage for harm in harms):,} harm to {name}{sources and f' from {sources}'}"
