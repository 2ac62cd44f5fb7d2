"""Fate Core's sheets and events, in words."""

from collections.abc import Iterator

from wyrdlog.gamekit import Change, HouseRules, Row, Sentences, Text, counted, says, signed, tells
from wyrdlog.games.fate import events
from wyrdlog.games.fate.rules import ABSORBS, LADDER, open_slots
from wyrdlog.games.fate.sheet import TRACKS, Sheet


def rung(value: int) -> str:
    nearest = min(LADDER, key=lambda rung: abs(LADDER[rung] - value))
    side = "below " if value < LADDER[nearest] else "beyond " if value > LADDER[nearest] else ""
    return f"{side}{nearest.title()} ({value:+})"


def rows(who: Sheet, rules: HouseRules) -> Iterator[Row]:
    for track, skill in zip(TRACKS, ("Physique", "Will"), strict=True):
        boxes = " ".join(f"{box}[{'x' if box in who.stress[track] else ' '}]" for box in who.boxes(track))
        extra = ", and a second mild slot" if who.has_second_mild(track) else ""
        yield Row(track.title(), f"{boxes}  {skill} {who.skill(track):+}{extra}", "warn" if who.stress[track] else "")
    yield Row("Can take", ", ".join(f"{slot} ({ABSORBS[slot]})" for slot in open_slots(who)) or "no consequence")
    yield Row("Fate points", f"{who.fate_points} (refresh {who.refresh})")


def notes(who: Sheet, rules: HouseRules) -> list[str]:
    stress = [f"{track} stress {'+'.join(map(str, boxes))}" for track, boxes in who.stress.items() if boxes]
    return [*stress, counted(who.fate_points, "fate point")]


def _points(at: Change[Sheet]) -> str:
    return f"Fate points {at.was.fate_points} -> {at.now.fate_points}."


@tells(events.StressChecked, "warn", runs_on=True)
def stress_checked(event: events.StressChecked, at: Change[Sheet]) -> str:
    return Sentences(f"Stress box {event.box} is checked.", deed=f"{at.name} checks {event.track} box {event.box}")


@tells(events.HitTaken, "warn")
def hit_taken(event: events.HitTaken, at: Change[Sheet]) -> str:
    deed = f"{at.name} is hit{at.source(event)}"
    return Sentences(f"{deed}: {counted(event.damage, f'{event.track} shift')}.", deed=deed)


@tells(events.StressCleared, "good")
def stress_cleared(event: events.StressCleared, at: Change[Sheet]) -> str:
    if at.was.taken_out:
        return f"{at.name} is back in play, clear of stress."
    return f"{at.name}'s stress clears." if any(at.was.stress.values()) else ""


@tells(events.Checked)
def checked(event: events.Checked, at: Change[Sheet]) -> str:
    shifts = counted(abs(event.shifts), "shift")
    if event.shifts > 0:
        outcome = f"Success with style, by {shifts}" if event.shifts >= 3 else f"Success, by {shifts}"
    else:
        outcome = f"Failed, by {shifts}" if event.shifts else "A tie"
    effects = "".join(f"{signed(one.amount)} ({one.title})" for one in event.applied if one.amount)
    dice = f"4dF {event.total - event.bonus - sum(one.amount for one in event.applied):+}{signed(event.bonus)}{effects}"
    return f"{at.name}'s check: {dice} = {rung(event.total)}, against {rung(event.target)}. {outcome}."


@tells(events.Invoked)
def invoked(event: events.Invoked, at: Change[Sheet]) -> str:
    gain = "a reroll" if event.reroll else "+2"
    return f'{at.name} invokes "{event.aspect}" for {gain}. {_points(at) if event.cost else "It is free."}'


@tells(events.Compelled)
def compelled(event: events.Compelled, at: Change[Sheet]) -> str:
    return f'{at.name} {"accepts" if event.points > 0 else "refuses"} a compel on "{event.aspect}". {_points(at)}'


@tells(events.Conceded)
def conceded(event: events.Conceded, at: Change[Sheet]) -> str:
    return Sentences(f"{at.name} concedes.", _points(at), deed=f"{at.name} concedes")


@tells(events.Refreshed, "good")
def refreshed(event: events.Refreshed, at: Change[Sheet]) -> str:
    return f"{at.name} refreshes. {_points(at)}"


says(events.TakenOut, lambda event, at: f"{at.name} is taken out, until the scene ends.", "harm")


TERMS: dict[str, str] = {
    **{str(track): f"has {track} stress box {{}} checked" for track in TRACKS},
    "physique": "has Physique {}",
    "will": "has Will {}",
    "fate_points": "has {} fate points",
}
TEXT = Text(rows, notes, terms=TERMS, round="exchange")
