"""An imported character, in a few lines."""

from collections.abc import Iterator, Sequence

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.actions import Forgot, Learned
from wyrdlog.ledger.events.builds import CharacterImported, CountRemoved
from wyrdlog.ledger.events.core import Counted, ItemDropped, ItemGained, ItemWorn, PoolSet
from wyrdlog.projections.character import Character
from wyrdlog.projections.queries.replayed_entries import FoldStep
from wyrdlog.rules.game import text_of
from wyrdlog.rules.game_text import Change, says, tells
from wyrdlog.wording import counted, listed, sentence

SUMMED_UP: tuple[type[Event], ...] = (
    Counted,
    PoolSet,
    CountRemoved,
    ItemGained,
    ItemDropped,
    ItemWorn,
    Learned,
    Forgot,
)
NAMES_SHOWN = 8


def summed_up(steps: Sequence[FoldStep]) -> dict[int, FoldStep | None]:
    """By index, the steps of an import that go untold, and its last step stretched back to cover them."""
    told: dict[int, FoldStep | None] = {}
    for last, step in enumerate(steps):
        if type(step.event) is CharacterImported:
            own = [at for at in range(last) if steps[at].event.who == step.event.who]
            covered = [at for at in own if isinstance(steps[at].event, SUMMED_UP)]
            told |= {**dict.fromkeys(covered), last: step._replace(before=steps[min(covered, default=last)].before)}
    return told


@tells(CharacterImported)
def imported(event: CharacterImported, at: Change[Character]) -> str:
    who = at.now
    if not event.is_new:
        return " ".join([f"{who.name} is imported again from {event.tool}: {event.calling}.", *_changes(at.was, who)])
    spells = sum(action.kind == "spell" for action in who.actions.values())
    sizes = {"attack": len(who.attacks), "spell": spells, "feature": len(who.actions) - len(who.attacks) - spells}
    sizes |= {"count": len(who.counts), "item": len(who.items)}
    what = listed(counted(size, noun) for noun, size in sizes.items() if size)
    return sentence(f"{who.name} comes from {event.tool}: {event.calling}{what and f', with {what}'}")


def _holdings(who: Character) -> dict[tuple[str, str], object]:
    """A weapon is both an item and an action."""
    return {
        **{(thing, "count"): count for thing, count in who.counts.items()},
        **{(item.name, "item"): item for item in who.items.values()},
        **{(name, "action"): action for name, action in who.actions.items()},
    }


def _changes(was: Character, now: Character) -> Iterator[str]:
    old, new = _holdings(was), _holdings(now)
    for label, keys in {
        "New": [key for key in new if key not in old],
        "Changed": [key for key in new if old.get(key, new[key]) != new[key]],
        "Gone": [key for key in old if key not in new],
    }.items():
        if names := dict.fromkeys(_with_its_amount(now, name) if kind == "count" else name for name, kind in keys):
            yield f"{label}: {listed(names, most=NAMES_SHOWN)}."


def _with_its_amount(who: Character, thing: str) -> str:
    count = who.counts.get(thing)
    name = text_of(who).count_name(thing)
    return f"{name} {count.left:,}{f'/{count.most:,}' if count.most else ''}" if count else thing


says(CountRemoved, lambda event, at: f"{at.name} no longer has {event.thing}.")
