"""A player's buttons in the Forest: first aid, Echoes and a shield."""

from collections.abc import Iterator, Sequence

from wyrdlog import gamekit as kit
from wyrdlog.games.forest import events
from wyrdlog.games.forest.recursion import IDENTITY_MARKS
from wyrdlog.games.forest.sheet import Sheet


def shared_moves(who: Sheet, party: Sequence[kit.Character], state: kit.State) -> Iterator[kit.Move]:
    """First aid, and the return from death."""
    if who.dead:
        back = kit.Move("Recursion", "Return from death", ("recurse", who.name))
        must_wait = state.in_session and who.died_this_session and not who.lost
        yield back._replace(is_tried=False, why_not="once this session has ended") if must_wait else back
        return
    for patient in party:
        if "bleeding" in patient.conditions:
            aid = kit.Move("First aid, for a Tick", patient.name, ("aid", patient.name, "--healer", who.name))
            yield aid._replace(is_tried=False, why_not="after the fight: it takes ten minutes") if state.fight else aid


def echo(who: Sheet, label: str, on: str, *text: str, asks: str = "") -> kit.Move:
    return kit.Move("Spend Echoes", label, ("echo", who.name, on, "--", *text), asks)


def recalled(who: Sheet, kinds: Sequence[str], on: str) -> Iterator[kit.Move]:
    """Buying back each lost item, and each lost Mark of these kinds."""
    yield from (echo(who, f"Recall {item.name}", "item", item.name) for item in who.lost_items.values())
    yield from (echo(who, f"Recall {one.text}", on, one.text) for one in who.marks if one.lost and one.kind in kinds)


def moves(who: Sheet, party: Sequence[kit.Character], state: kit.State) -> Iterator[kit.Move]:
    yield from shared_moves(who, party, state)
    if who.echo_ages:
        is_full = who.vitality >= who.max_vitality
        yield echo(who, "d6 Vitality", "vitality")._replace(why_not="Vitality is already full" if is_full else "")
        yield echo(who, "Knowledge", "knowledge", asks="What did you see as you died?")
        yield from recalled(who, IDENTITY_MARKS, "mark")


def defences(who: Sheet, blow: Sequence[kit.Event]) -> Iterator[kit.Move]:
    hits = [event for event in blow if isinstance(event, events.HitTaken)]
    if who.best_shield and hits and all(hit.who == who.id and not hit.absorbed for hit in hits):
        yield kit.Move("Shield", "Absorb the Blow", ("--absorb",))


OFFERS = kit.Offers[Sheet](moves, seat_verbs=("echo",), defences=defences)
