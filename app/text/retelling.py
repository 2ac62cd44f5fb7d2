"""How an entry now comes out, in clauses with no working: `Ada's attack on Orc now hits, and Orc now dies`."""

from collections import Counter
from collections.abc import Iterator

from wyrdlog.app.text.deeds import capitalised, kind_of_roll, purpose_of, when
from wyrdlog.app.text.differences import status_in_words
from wyrdlog.app.text.entry_diffs import EntryDiff, rolls_among
from wyrdlog.app.text.fates import WORDS, agreeing, kind_of
from wyrdlog.app.text.titles import known_title
from wyrdlog.ledger.events import Harmed, Tested
from wyrdlog.ledger.events.core import Attempted, ConditionGained, ConsequenceTaken
from wyrdlog.ledger.events.effects import EffectActed, EffectEnded
from wyrdlog.projections.character import Character
from wyrdlog.projections.queries.replayed_entries import FoldStep, ReplayedEntry
from wyrdlog.wording import condition_name, is_an_adjective, source_in_words

CLAUSES_SHOWN = 5
A_WAIT = "the wait of "


def retold(change: EntryDiff) -> str:
    """A sentence for what differs in an entry that stands, or nothing if only its arithmetic does."""
    rolls = [_roll(now, change, "now ") for now in change.turned_rolls() if not change.held]
    if not (clauses := [*rolls, *_new_rolls(change), *_failed_runs(change), *_harm(change), *marks(change)]):
        return ""
    called = known_title(change.now.version, change.name_of)
    if clauses[0].startswith(called) or change.now.version.verb == "next":  # which may pass several people's turns
        called = ""
    heading = " ".join(filter(None, [called, when(change.now.closing)]))
    *first, last = clauses if len(clauses) <= CLAUSES_SHOWN else [*clauses[:CLAUSES_SHOWN], "more"]
    told = ", ".join([*first, f"and {last}"]) if first else last
    if called.startswith(A_WAIT):
        return f"During {heading}, {told}."
    return capitalised(f"{heading}{':' if called else ','} {told}." if heading else f"{told}.")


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
    return f"{change.roll_title(roll)} {now}{result(roll)}{total}"


def _new_rolls(change: EntryDiff) -> list[str]:
    """The rolls that it did not have, but for a run of one kind, such as the death saves of a night."""
    repeated = [now for _, now in change.rolls()]
    rolls = rolls_among(_own(change.now))
    kinds = Counter((roll.who, purpose_of(roll)) for roll in rolls)
    return [_roll(roll, change) for roll in rolls if roll not in repeated and kinds[roll.who, purpose_of(roll)] == 1]


def _failed_runs(change: EntryDiff) -> Iterator[str]:
    """How many of a run of rolls now fail, where more of them do."""
    old, new = (rolls_among(_own(one)) for one in (change.was, change.now))
    for kind, last in {(roll.who, purpose_of(roll)): roll for roll in new}.items():
        was, now = ([roll.success for roll in rolls if (roll.who, purpose_of(roll)) == kind] for rolls in (old, new))
        if len(now) > max(len(was), 1) and (failed := now.count(False)) > was.count(False):
            yield f"{change.name_of(last.roller)} fails {kind_of_roll(last, failed)}"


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


def _harm(change: EntryDiff) -> Iterator[str]:
    old, new = damage(change.was), damage(change.now)
    for id in old | new:
        name, was, now = change.name_of(id), old.get(id, 0), new.get(id, 0)
        if was != now and id not in change.held:
            instead = f" instead of {was:,}" if was else ""
            takes = f"takes {now:,} damage{instead}" if now else f"no longer takes {was:,} damage"
            yield f"{name} {takes}{_source(id, change)}"


def marks(change: EntryDiff, with_fates: bool = True) -> Iterator[str]:
    """The fates, consequences and conditions that only one version has."""
    old, new = (
        {(step.event.who, words): None for step in _own(one) if (words := _mark(step))}
        for one in (change.was, change.now)
    )
    left = _left_down(change, [id for id, words in old if words == WORDS["dies"] and (id, words) not in new])
    for ours, others, which in ((old, new, 1), (new, old, 0)):
        fated = {id for id, words in ours if words in WORDS.values()}
        dead = {id for id, words in (*ours, *new) if words == WORDS["dies"]}
        for id, words in ours:
            if words in WORDS.values() and not with_fates:
                continue
            goes_without_saying = id in dead if words == WORDS["falls"] else id in fated and words not in WORDS.values()
            goes_without_saying |= with_fates and id in left and words[0] in (left[id], WORDS["falls"][0])
            if (id, words) not in others and id not in change.held and words[which] and not goes_without_saying:
                but = f", but {left[id]}" if id in left and words == WORDS["dies"] else ""
                yield agreeing([change.name_of(id)], words[which] + but)


def _left_down(change: EntryDiff, spared: list[str]) -> dict[str, str]:
    """`is left dying`, by id, for each of the spared whom the entry leaves neither dead nor well."""
    survivors = (who for step in _own(change.now)[-1:] for who in step.after.characters.among(spared))
    return {who.id: _is_left(who) for who in survivors if not who.dead and who.status != "alive"}


def _is_left(who: Character) -> str:
    return f"is left {status_in_words(who)}"


def _mark(step: FoldStep) -> tuple[str, str] | None:
    """The words for something lasting that an event does, when it happens and when it no longer does."""
    event = step.event
    if (kind := kind_of(step)) and kind != "leaves":  # as the beaten do, when a fight ends
        return WORDS[kind]
    if isinstance(event, ConsequenceTaken):
        return f'takes the consequence "{event.text}"', f'no longer takes the consequence "{event.text}"'
    if isinstance(event, ConditionGained):
        gains = f"becomes {event.condition}"
        if not is_an_adjective(event.condition):
            gains = f"gains the condition {condition_name(event.condition)}"
        return gains, f"no longer {gains}"
    was, now = (state.characters.get(event.who) for state in (step.before, step.after))
    if was and now and was.status != now.status and "alive" not in (was.status, now.status):
        return _is_left(now), ""
    if was and now and was.status != now.status and was.has("unconscious") and not now.has("unconscious"):
        return "wakes", ""
    if type(event) is EffectEnded and event.why == "source":
        return f"loses {event.title}", ""
    return None
