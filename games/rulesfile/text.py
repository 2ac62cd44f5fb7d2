"""The sheets and events of a rules file's characters, in words."""

from collections.abc import Iterator

from wyrdlog.gamekit import Change, Gauge, HouseRules, Row, Sentences, Text, adding_up, moved_by, says, spoken, tells
from wyrdlog.games.rulesfile import events
from wyrdlog.games.rulesfile.sheet import Sheet

MOST_BOXES_DRAWN = 20


def rows(who: Sheet, rules: HouseRules) -> Iterator[Row]:
    book, plain = who.book(rules), []
    for name, number in book.numbers.items():
        label, value, most = book.label(name), who.value(name), who.maximum(name)
        if number.kind == "pool" and most:
            yield Row(label, "", gauge=Gauge(label, value, most))
        elif number.kind == "track":
            boxes = "[x]" * value + "[ ]" * (most - value) if most <= MOST_BOXES_DRAWN else ""
            yield Row(label, f"{boxes} {value}/{most}".strip(), "warn" if value and name in book.harms else "")
        else:
            plain.append(f"{label} {value:,}")
    if plain:
        yield Row("Numbers", ", ".join(plain))
    for coming in due(who):
        yield Row("Countdown", f"{coming}.", "harm")


def notes(who: Sheet, rules: HouseRules) -> list[str]:
    book = who.book(rules)
    return [
        f"{book.label(name)} {who.value(name)}/{who.maximum(name)}"
        for name, number in book.numbers.items()
        if number.has_a_maximum
        and who.room(book, name) < who.maximum(name)
        and (number.kind == "track" or [name] != book.harms[:1])
    ]


def due(who: Sheet) -> list[str]:
    return [f"{name.capitalize()}: {spoken(left)} left" for name, left in who.countdowns.items()]


def is_hidden(who: Sheet, rules: HouseRules, number: str) -> bool:
    """Whether a reload has taken a number out of the file."""
    return number in who.values and {number, number.removeprefix("max_")}.isdisjoint(who.book(rules).numbers)


def _moves(changes: dict[str, int], at: Change[Sheet]) -> str:
    label = at.now.book(at.after.rules).label
    return ", ".join(f"{label(name)} {at.was.value(name)} -> {at.now.value(name)}" for name in changes)


@tells(events.Hurt, "warn")
def hurt(event: events.Hurt, at: Change[Sheet]) -> str:
    moves = _moves(event.changes, at)
    if not event.is_hit:
        return f"{at.name}: {moves}." if moves else f"{at.name} has no room for {event.damage} more."
    armour = f" ({event.damage + event.stopped}, less {event.stopped} for armour)" if event.stopped > 0 else ""
    deed = f"{at.name} is hit{at.source(event)}"
    return Sentences(f"{deed} for {event.damage}{armour}{moves and f': {moves}'}.", deed=deed)


@tells(events.Moved, runs_on=True)
def moved(event: events.Moved, at: Change[Sheet]) -> str:
    return f"{_moves(event.changes, at)}." if event.changes else ""


@tells(events.StatusChanged, "warn")
def status_changed(event: events.StatusChanged, at: Change[Sheet]) -> str:
    return f"{at.name} is {'back on their feet' if event.status == 'alive' else event.status}."


@tells(events.CountdownBegan, "harm", runs_on=True)
def countdown_began(event: events.CountdownBegan, at: Change[Sheet]) -> str:
    lead = "Time" if event.countdown == at.now.state else f"{event.countdown.capitalize()}: time"
    return f"{lead} runs out in {spoken(event.seconds)}."


@tells(events.CountdownEnded, "good", runs_on=True)
def countdown_ended(event: events.CountdownEnded, at: Change[Sheet]) -> str:
    if event.ran_out:
        return ""
    return "Time no longer runs out." if event.countdown == at.now.state else f"No longer {event.countdown}."


@tells(events.Tried)
def tried(event: events.Tried, at: Change[Sheet]) -> str:
    book = at.now.book(at.after.rules)
    number = f" with {book.label(event.number)}" if event.number else ""
    deed = f"attacks {event.against}" if event.against else f"{event.purpose.split()[0]}s"
    working = adding_up(event.rolled, event.total, event.applied)
    needed = f", needed {event.target} or {'less' if event.under else 'more'}{moved_by(event.applied)}"
    outcome = "Success" if event.success else "Failed"
    always = [roll.always_pass + roll.always_fail for roll in (book.check, book.save, book.attack) if roll]
    if event.success != (event.spare >= 0) and any(event.rolled in rolls for rolls in always):
        outcome += f", as {event.rolled} always is" if event.success else f", as {event.rolled} always does"
    return Sentences(f"{at.name} {deed}{number}: {event.dice} {event.rolled}{working}{needed}.", f"{outcome}.")


says(events.RestSpoiled, lambda event, at: f"{at.name} is {event.state}, and misses what the rest would bring.", "warn")
says(events.Aided, lambda event, at: f"{at.name} is given aid.", "good")


TEXT = Text[Sheet](rows=rows, notes=notes, due=due, is_hidden=is_hidden, statuses={"coma": "in a coma"})
