"""What the oracle asks of a hold: that it keeps its scope, changes only its own parts, and never erases anything.

The last is checked by remembering what each hold found and left when it was made. If it ever finds anything else in
its parts, then it is erasing what a later correction or a merge put there.
"""

from collections import Counter

from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Counted, ItemDropped, ItemGained
from wyrdlog.projections.fold import after
from wyrdlog.projections.holds import events_of, holds_in, in_force
from wyrdlog.projections.names import plain
from wyrdlog.rules.dice import keyed

IDENTITY = ("name", "player", "npc", "minion", "succeeds")


def parts(state, id):
    """The parts of a character's sheet, worked out here and not by the product."""
    if not (who := state.characters.get(id)):
        return {}
    fields = dict(vars(who))
    found = {field: fields.pop(field) for field in IDENTITY}
    found |= {f"count {thing}": count for thing, count in fields.pop("counts").items()}
    found |= {f"item {plain(item.name)}": (id, item) for id, item in fields.pop("items").items()}
    # Order counts: a bare `attack` uses the first saved attack.
    return found | {"body": {key: [*one.items()] if isinstance(one, dict) else one for key, one in fields.items()}}


def among(state, hold):
    found = parts(state, hold.mark.who)
    return {part: found.get(part) for part in hold.mark.parts}


def changed(before, since):
    """Each id with a part that differs. A name does not count for someone in play in only one state."""
    found = set()
    for id in {*before.characters, *since.characters}:
        if before.characters.get(id) is not since.characters.get(id):
            was, now = parts(before, id), parts(since, id)
            differing = (part for part in was | now if was.get(part) != now.get(part))
            found |= {(id, part) for part in differing if (was and now) or part not in IDENTITY}
    return found


def check_place(version, tried, state, remembered):
    """Check a place's holds, and return the state after it. `tried` is what its command comes to on `state`."""
    holds = holds_in(version.holds)
    within, decided = in_force(holds, "within"), tried.events if tried else []
    assert not any(set(hold.mark.parts) & set(IDENTITY) or not hold.mark.parts for hold in holds)
    stored = decode(version.events) if version.stands else []
    unheld, held = after(state, decided), after(state, [*stored, *events_of(within)])
    if not within:
        assert stored == decided, version.place
        assert not (tried and tried.unrolled), f"entry {version.place} needs a die that the ledger never rolled"
    else:
        assert keyed(stored) == (keyed(tried.real_events) if tried else {}), version.place
        assert changed(unheld, held) <= {(hold.mark.who, part) for hold in within for part in hold.mark.parts}
        check_trades([*stored, *events_of(within)])
    for hold in within:
        effect, stopped = (among(state, hold), among(held, hold)), among(unheld, hold)
        assert remembered.setdefault((version.place, hold.key), effect) == effect, (version.place, hold.key)
        unrolled = frozenset(tried.unrolled if tried else ())
        assert remembered.setdefault((version.place, hold.key, unrolled), stopped) == stopped, (version.place, hold.key)
    for hold in in_force(holds, "after"):
        found, held = held, after(held, hold.events)
        assert changed(found, held) == {(hold.mark.who, part) for part in hold.mark.parts}, version.place
        effect = among(found, hold), among(held, hold)
        assert remembered.setdefault((version.place, hold.key), effect) == effect, (version.place, hold.key)
    names = [plain(who.name) for who in held.characters.values()]
    assert len(names) == len(set(names)), version.place
    return held


def check_trades(events):
    """Check that whatever one character pays or hands over, another gets."""
    paid = Counter()
    for event in events:
        if isinstance(event, Counted) and event.by:
            paid[event.thing] += event.amount
    assert not any(paid.values())
    handed = sum(event.count for event in events if isinstance(event, ItemDropped) and event.to)
    assert not handed or handed == sum(event.count for event in events if isinstance(event, ItemGained))


def check_only(names, before, since):
    states = (*before.values(), *since.values())
    free = {id for state in states for id, who in state.characters.items() if who.name in names}
    for place in before:
        assert {id for id, part in changed(before[place], since[place]) if part not in IDENTITY} <= free, place


def check_until(until, before, since):
    for place in list(since)[list(since).index(until) :]:
        if place in before:
            assert all(part in IDENTITY for _, part in changed(before[place], since[place])), place
