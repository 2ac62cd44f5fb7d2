"""How an entry now comes out, in clauses with no working: `Ada's attack on Orc now hits, and Orc now dies`."""

from collections import Counter
from collections.abc import Iterator

from wyrdlog.app.text.deeds import capitalised, purpose_of, when
from wyrdlog.app.text.entry_diffs import EntryDiff
from wyrdlog.app.text.fates import WORDS, agreeing, kind_of
from wyrdlog.app.text.titles import roll_title
from wyrdlog.ledger.events import Harmed, Tested
from wyrdlog.ledger.events.core import Attempted, ConditionGained, ConsequenceTaken
from wyrdlog.ledger.events.effects import EffectEnded
from wyrdlog.projections.queries.replayed_entries import FoldStep, ReplayedEntry

CLAUSES_SHOWN = 5


def retold(change: EntryDiff) -> str:
    """A sentence for what differs in an entry that stands, or nothing if only its arithmetic does."""
    rolls = [_roll(now, change, "now ") for now in change.turned_rolls() if not change.held]
    if not (clauses := [*rolls, *_new_rolls(change), *_harm(change), *_marks(change)]):
        return ""
    setting = [] if clauses[0].startswith(change.title) else [change.title]
    heading = " ".join(filter(None, [*setting, when(change.now.closing)]))
    *first, last = clauses if len(clauses) <= CLAUSES_SHOWN else [*clauses[:CLAUSES_SHOWN], "more"]
    told = ", ".join([*first, f"and {last}"]) if first else last
    return capitalised(f"{heading}: {told}." if heading else f"{told}.")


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


def _roll(roll: Tested, change: EntryDiff, now: str = "") -> str:
    total = f" on a total of {roll.total}" if roll.was_rolled else ""
    return f"{roll_title(roll, change.name_of(roll.who))} {now}{result(roll)}{total}"


def _new_rolls(change: EntryDiff) -> list[str]:
    """The rolls that it did not have, but for a run of one kind, such as the death saves of a night."""
    repeated = [now for _, now in change.rolls()]
    rolls = [event for event, _, _ in _own(change.now) if isinstance(event, Tested)]
    kinds = Counter((roll.who, purpose_of(roll)) for roll in rolls)
    return [_roll(roll, change) for roll in rolls if roll not in repeated and kinds[roll.who, purpose_of(roll)] == 1]


def _harm(change: EntryDiff) -> Iterator[str]:
    old, new = damage(change.was), damage(change.now)
    for id in old | new:
        name, was, now = change.name_of(id), old.get(id, 0), new.get(id, 0)
        if was != now and id not in change.held:
            instead = f" instead of {was:,}" if was else ""
            yield f"{name} takes {now:,} damage{instead}" if now else f"{name} no longer takes {was:,} damage"


def _marks(change: EntryDiff) -> Iterator[str]:
    """The fates, consequences and conditions that only one version has."""
    old, new = (
        {(step.event.who, words): None for step in _own(one) if (words := _mark(step))}
        for one in (change.was, change.now)
    )
    for marks, others, which in ((old, new, 1), (new, old, 0)):
        fated = {id for id, words in marks if words in WORDS.values()}
        dead = {id for id, words in (*marks, *new) if words == WORDS["dies"]}
        for id, words in marks:
            goes_without_saying = id in dead if words == WORDS["falls"] else id in fated and words not in WORDS.values()
            if (id, words) not in others and id not in change.held and words[which] and not goes_without_saying:
                yield agreeing([change.name_of(id)], words[which])


def _mark(step: FoldStep) -> tuple[str, str] | None:
    """The words for something lasting that an event does, when it happens and when it no longer does."""
    event = step.event
    if (kind := kind_of(step)) and kind != "leaves":  # as the beaten do, when a fight ends
        return WORDS[kind]
    if isinstance(event, ConsequenceTaken):
        return f'takes the consequence "{event.text}"', f'no longer takes the consequence "{event.text}"'
    if isinstance(event, ConditionGained):
        return f"becomes {event.condition}", f"no longer becomes {event.condition}"
    if type(event) is EffectEnded and event.why == "source":
        return f"loses {event.title}", ""
    return None
