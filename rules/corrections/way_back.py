"""The way back: merging a copy that already has all of this one must give the sheets that it has."""

from typing import Any

from wyrdlog.projections.state import State
from wyrdlog.rules.corrections.id_map import IdMap


def differences(merged: State, ids: IdMap) -> list[str]:
    """The names on any sheets that are not as they are in the other copy."""
    theirs = ids.source.history.state()
    mine = {id: _sheet(merged, id) for id in merged.characters}
    other = {ids.id(id): _sheet(theirs, id) for id in theirs.characters}
    names = [sheet["name"] for id, sheet in (other | mine).items() if mine.get(id) != other.get(id)]
    return [*dict.fromkeys(names), *(["the house rules"] if merged.rules != theirs.rules else [])]


def _sheet(state: State, id: str) -> dict[str, Any]:
    """All that can be seen of it, with no id, and in no order that depends on which copy came first."""
    who = state.characters[id]
    facts = who.facts(state.rules) | {"id": "", "succeeds": "", "timers": [*who.timers.values()]}
    facts |= {"numbers": who.numbers(), "pools": who.counts, "gear": [*who.items.values()]}
    return {key: sorted(map(repr, value)) if isinstance(value, list) else value for key, value in facts.items()}
