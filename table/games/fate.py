"""How Fate Core looks."""

from collections.abc import Iterator

from ledger.events import fate
from ledger.wording import counted
from projections.character import HouseRules
from projections.fate import TRACKS, Sheet
from rules.fate.points import LADDER
from rules.fate.stress import ABSORBS, open_slots
from table.games import Row
from table.text import signed
from table.views.narration import Moment, tells


def rung(value: int) -> str:
    nearest = min(LADDER, key=lambda rung: abs(LADDER[rung] - value))
    side = "below " if value < LADDER[nearest] else "beyond " if value > LADDER[nearest] else ""
    return f"{side}{nearest.title()} ({value:+})"


def rows(who: Sheet, rules: HouseRules) -> Iterator[Row]:
    for track, skill in zip(TRACKS, ("Physique", "Will"), strict=True):
        boxes = " ".join(f"{box}[{'x' if box in who.stress[track] else ' '}]" for box in who.boxes(track))
        extra = ", and a second mild slot" * who.has_second_mild(track)
        yield Row(
            track.title(),
            f"{boxes}  {skill} {who.skill(track):+}{extra}",
            "warn" if who.stress[track] else "",
        )
    yield Row("Can take", ", ".join(f"{slot} ({ABSORBS[slot]})" for slot in open_slots(who)) or "no consequence")
    yield Row("Fate points", f"{who.fate_points} (refresh {who.refresh})")


def notes(who: Sheet, rules: HouseRules) -> list[str]:
    stress = [f"{track} stress {'+'.join(map(str, boxes))}" for track, boxes in who.stress.items() if boxes]
    return [*stress, counted(who.fate_points, "fate point")]


def due(who: Sheet) -> list[str]:
    return []


def _points(at: Moment) -> str:
    return f"Fate points {at.was.fate_points} -> {at.now.fate_points}."


@tells(fate.HitTaken, "warn")
def _(event: fate.HitTaken, at: Moment) -> str:
    return f"{at.name} is hit{at.source(event)}: {counted(event.damage, f'{event.track} shift')}."


@tells(fate.StressChecked, "warn", runs_on=True)
def _(event: fate.StressChecked, at: Moment) -> str:
    return f"Stress box {event.box} is checked."


@tells(fate.TakenOut, "harm")
def _(event: fate.TakenOut, at: Moment) -> str:
    return f"{at.name} is taken out, until the scene ends."


@tells(fate.StressCleared, "good")
def _(event: fate.StressCleared, at: Moment) -> str:
    if at.was.taken_out:
        return f"{at.name} is back in play, clear of stress."
    return f"{at.name}'s stress clears." * any(at.was.stress.values())


@tells(fate.Checked)
def _(event: fate.Checked, at: Moment) -> str:
    shifts = counted(abs(event.shifts), "shift")
    if event.shifts > 0:
        outcome = f"Success{' with style' * (event.shifts >= 3)}, by {shifts}"
    else:
        outcome = f"Failed, by {shifts}" if event.shifts else "A tie"
    dice = f"4dF {event.total - event.bonus:+}{signed(event.bonus)}"
    return f"{at.name}'s check: {dice} = {rung(event.total)}, against {rung(event.target)}. {outcome}."


@tells(fate.Invoked)
def _(event: fate.Invoked, at: Moment) -> str:
    gain = "a reroll" if event.reroll else "+2"
    return f'{at.name} invokes "{event.aspect}" for {gain}. {_points(at) if event.cost else "It is free."}'


@tells(fate.Compelled)
def _(event: fate.Compelled, at: Moment) -> str:
    return f'{at.name} {"accepts" if event.points > 0 else "refuses"} a compel on "{event.aspect}". {_points(at)}'


@tells(fate.Conceded)
def _(event: fate.Conceded, at: Moment) -> str:
    return f"{at.name} concedes. {_points(at)}"


@tells(fate.Refreshed, "good")
def _(event: fate.Refreshed, at: Moment) -> str:
    return f"{at.name} refreshes. {_points(at)}"
