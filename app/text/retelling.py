"""How an entry now comes out, in clauses with no working: `Ada's attack on Orc now hits, and Orc dies`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from wyrdlog.app.text.deeds import kind_of_roll, purpose_of, when
from wyrdlog.app.text.differences import status_in_words
from wyrdlog.app.text.entry_diffs import EntryDiff, rolls_among
from wyrdlog.app.text.fates import WORDS, kind_of
from wyrdlog.app.text.titles import known_title
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Harmed, Tested
from wyrdlog.ledger.events.core import Attempted, ConditionGained, ConsequenceTaken
from wyrdlog.ledger.events.effects import EffectActed, EffectEnded
from wyrdlog.projections.character import Character
from wyrdlog.projections.queries.replayed_entries import FoldStep, ReplayedEntry
from wyrdlog.wording import capitalised, condition_name, in_the_plural, is_an_adjective, listed, source_in_words

CLAUSES_SHOWN = 5


class Clause(NamedTuple):
    subject: str
    predicate: str

    def __str__(self) -> str:
        return f"{self.subject} {self.predicate}"


def retold(change: EntryDiff) -> str:
    """A sentence for what differs in an entry that stands, or nothing if only its arithmetic does."""
    rolls = [_roll(now, change, "now ") for now in change.turned_rolls() if not change.held]
    if not (clauses := [*rolls, *_new_rolls(change), *_failed_runs(change), *harm_done(change), *marks(change)]):
        return ""
    verb, called = verb_of(change.now.version.verb), known_title(change.now.version, change.name_of)
    if clauses[0].subject.startswith(called) or verb == "next":  # which may pass several people's turns
        called = ""
    heading = " ".join(filter(None, [called, when(change.now.closing)]))
    told = _joined(clauses)
    if called and verb == "wait":
        return f"During {heading}, {told}."
    return capitalised(f"{heading}{':' if called else ','} {told}." if heading else f"{told}.")


def _joined(clauses: Sequence[Clause]) -> str:
    """`Orc takes 7 damage and dies, and Ada and Bo wake`: clauses in a row share a subject or their predicates."""
    runs = groupby(clauses[:CLAUSES_SHOWN], lambda clause: clause.subject)
    merged = [(subject, [clause.predicate for clause in run]) for subject, run in runs]
    told = []
    for predicates, alike in groupby(merged, lambda pair: pair[1]):
        subjects = [subject for subject, _ in alike]
        told.append(f"{listed(subjects)} {listed(map(in_the_plural, predicates) if subjects[1:] else predicates)}")
    *first, last = told + ["more"] * (len(clauses) > CLAUSES_SHOWN)
    return ", ".join([*first, f"and {last}"]) if first else last


def result(roll: Tested | Attempted) -> str:
    good, bad = ("hits", "misses") if purpose_of(roll) == "attack" else ("succeeds", "fails")
    return good if roll.success else bad


def damage(replayed: ReplayedEntry | None) -> dict[str, int]:
    """The damage that an entry does, by the victim's id."""
    found: dict[str, int] = {}
    for event, _, _ in _own(replayed):
        if isinstance(event, Harmed):
            found[event.who] = found.get(event.who, 0) + event.damage
    return found


def _own(replayed: ReplayedEntry | None) -> list[FoldStep]:
    return replayed.own_steps if replayed else []


def _roll(roll: Tested, change: EntryDiff, now: str = "") -> Clause:
    total = f" on a total of {roll.total}" if roll.was_rolled else ""
    return Clause(change.roll_title(roll), f"{now}{result(roll)}{total}")


def _new_rolls(change: EntryDiff) -> list[Clause]:
    """The rolls that an entry did not have before. A run of one kind, such as a night's death saves, is left out."""
    repeated = [now for _, now in change.rolls()]
    rolls = rolls_among(_own(change.now))
    kinds = Counter((roll.who, purpose_of(roll)) for roll in rolls)
    return [_roll(roll, change) for roll in rolls if roll not in repeated and kinds[roll.who, purpose_of(roll)] == 1]


def _failed_runs(change: EntryDiff) -> Iterator[Clause]:
    """`Ada fails 3 death saves`, for each run of rolls in which more fail than did."""
    old, new = (rolls_among(_own(one)) for one in (change.was, change.now))
    for kind, last in {(roll.who, purpose_of(roll)): roll for roll in new}.items():
        was, now = ([roll.success for roll in rolls if (roll.who, purpose_of(roll)) == kind] for rolls in (old, new))
        if len(now) > max(len(was), 1) and (failed := now.count(False)) > was.count(False):
            yield Clause(change.name_of(last.roller), f"fails {kind_of_roll(last, failed)}")


def _source(id: str, change: EntryDiff) -> str:
    """` from Burning`, for harm with one source that the entry's title does not name."""
    sources, acting = set(), ""
    for event, _, _ in (*_own(change.was), *_own(change.now)):
        if type(event) is EffectActed:
            acting = event.title
        elif isinstance(event, Harmed) and event.who == id:
            sources.add(acting or (event.source and source_in_words(event.by, event.source).strip('"')))
            acting = ""
    source = sources.pop() if len(sources) == 1 else ""
    return "" if source in change.title else f" from {source}"


def harm_done(change: EntryDiff) -> Iterator[Clause]:
    old, new = damage(change.was), damage(change.now)
    for id in old | new:
        name, was, now = change.name_of(id), old.get(id, 0), new.get(id, 0)
        if was != now and id not in change.held:
            instead = f" instead of {was:,}" if was else ""
            takes = f"takes {now:,} damage{instead}" if now else f"no longer takes {was:,} damage"
            yield Clause(name, takes + _source(id, change))


class Mark(NamedTuple):
    """The words for something lasting that an event does: a fate, a consequence or a condition."""

    happens: str
    no_longer_happens: str = ""


DIES, FALLS = Mark(*WORDS["dies"]), Mark(*WORDS["falls"])
FATES = {Mark(*words) for words in WORDS.values()}


def marks(change: EntryDiff, with_fates: bool = True) -> Iterator[Clause]:
    """The marks that an entry no longer leaves, and then those that it newly does."""
    old, new = _marks_of(change.was), _marks_of(change.now)
    left = _left_down(change, [id for id, mark in old if mark == DIES and (id, mark) not in new])
    for ours, others in ((old, new), (new, old)):
        for id, mark in ours:
            if (id, mark) in others or id in change.held or (mark in FATES and not with_fates):
                continue
            if mark == FALLS:  # a death implies the fall, and any fate outweighs a lesser mark
                is_implied = (id, DIES) in (*ours, *new)
            else:
                is_implied = mark not in FATES and any((id, fate) in ours for fate in FATES)
            is_told_with_the_death = with_fates and id in left and mark.happens in (left[id], FALLS.happens)
            words = mark.happens if ours is new else mark.no_longer_happens
            if words and not (is_implied or is_told_with_the_death):
                yield Clause(change.name_of(id), f"{words}, but {left[id]}" if mark == DIES and id in left else words)


def _marks_of(replayed: ReplayedEntry | None) -> dict[tuple[str, Mark], None]:
    """Each mark that an entry leaves, with the id of its bearer, once and in order."""
    return {(step.event.who, mark): None for step in _own(replayed) if (mark := _mark(step))}


def _left_down(change: EntryDiff, spared: list[str]) -> dict[str, str]:
    """`is left dying`, by id, for each of the spared whom the entry leaves neither dead nor well."""
    survivors = (who for step in _own(change.now)[-1:] for who in step.after.characters.among(spared))
    return {who.id: _is_left(who) for who in survivors if not who.dead and who.status != "alive"}


def _is_left(who: Character) -> str:
    return f"is left {status_in_words(who)}"


def _mark(step: FoldStep) -> Mark | None:
    event = step.event
    if (kind := kind_of(step)) and kind != "leaves":  # as the beaten do, when a fight ends
        return Mark(*WORDS[kind])
    if isinstance(event, ConsequenceTaken):
        return Mark(f'takes the consequence "{event.text}"', f'no longer takes the consequence "{event.text}"')
    if isinstance(event, ConditionGained):
        gains = f"becomes {event.condition}"
        if not is_an_adjective(event.condition):
            gains = f"gains the condition {condition_name(event.condition)}"
        return Mark(gains, f"no longer {gains}")
    was, now = (state.characters.get(event.who) for state in (step.before, step.after))
    if was and now and was.status != now.status and "alive" not in (was.status, now.status):
        return Mark(_is_left(now))
    if was and now and was.status != now.status and was.has("unconscious") and not now.has("unconscious"):
        return Mark("wakes")
    if type(event) is EffectEnded and event.why == "source":
        return Mark(f"loses {event.title}")
    return None
