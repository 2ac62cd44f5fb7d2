"""A sheet's numbers: how they start, their bounds, and how they carry over to a changed rules file."""

from collections.abc import Iterable, Mapping, Sequence

from wyrdlog.gamekit import LARGEST_NUMBER, Adjusted, HouseRules, PoolSet, Refusal, Turn, quoted
from wyrdlog.games.rulesfile.events import CountdownBegan, CountdownEnded
from wyrdlog.games.rulesfile.results import begin_countdown
from wyrdlog.games.rulesfile.rulebook import Number, Rulebook, seconds_in, stored
from wyrdlog.games.rulesfile.sheet import Sheet


def default_numbers(who: Sheet, rules: HouseRules) -> dict[str, int]:
    numbers = {}
    for name, number in who.book(rules).numbers.items():
        if number.has_a_maximum:
            numbers[f"max_{name}"] = number.boxes or number.start
        numbers[name] = number.start
    return numbers


def starting_numbers(turn: Turn, who: Sheet, given: dict[str, int]) -> dict[str, int]:
    """A new character's numbers. A pool starts full, whichever of its two numbers is given."""
    numbers = default_numbers(who, turn.state.rules)
    for name, number in who.book(turn.state.rules).numbers.items():
        if number.kind == "pool":
            numbers[name] = numbers[f"max_{name}"] = given.get(f"max_{name}", given.get(name, number.start))
    return numbers | given


def bounds(who: Sheet, rules: HouseRules) -> dict[str, tuple[int, int]]:
    found = dict.fromkeys(who.values, (-LARGEST_NUMBER, LARGEST_NUMBER))  # for any that the file no longer has
    for name, number in who.book(rules).numbers.items():
        if number.has_a_maximum:
            found |= {f"max_{name}": number.range, name: (0, who.maximum(name))}
        else:
            found[name] = number.range
    return found


# Reloading


def update_sheet(turn: Turn, who: Sheet, old_rules: HouseRules) -> None:
    old, new = who.book(old_rules), who.book(turn.state.rules)
    if who.state in old.statuses and who.state not in new.statuses:
        raise Refusal(
            f"{who.name} is {who.state}, and the changed rules of {new.name} have no such status.",
            "Keep it in `statuses` until no one has it, or first `$next`.",
            next=f"adjust {quoted(who.name)} status=alive",
        )
    values = _counts_taken_over(who, new) | who.values
    for name, value in convert_numbers(who, values, old_rules, turn.state.rules).items():
        if who.values.get(name) != value:
            turn.emit(Adjusted(who=who.id, field=name, value=value))
    for name, count in list(who.counts.items()):
        if name in new.numbers and new.numbers[name].kind == "track" and count.refills != "never":
            turn.emit(PoolSet(who=who.id, thing=name, left=0, most=who.maximum(name), refills="never"))
    _follow_countdowns(turn, who, old, new)


def _counts_taken_over(who: Sheet, book: Rulebook) -> dict[str, int]:
    """The values of any counts whose names the new file uses for numbers of its own."""
    found = {}
    for name, count in who.counts.items():
        if name in book.numbers and name not in who.values:
            if count.most and book.numbers[name].kind == "pool":
                found[f"max_{name}"] = count.most
            found[name] = count.left
    return found


def convert_numbers(
    who: Sheet, values: Mapping[str, int], old_rules: HouseRules, new_rules: HouseRules
) -> dict[str, int]:
    """A sheet's numbers under one file, changed to fit another. Any that the new file lacks are left as they are."""
    old, found = who.book(old_rules).numbers, dict(values)
    for name, number in who.book(new_rules).numbers.items():
        value, limit, (least, most) = values.get(name), f"max_{name}", number.range
        if number.has_a_maximum:
            value, most = _gauge(old.get(name), number, value, values.get(limit))
            found[limit] = most
            most += max(0, values.get(name, 0) - values.get(limit, most))  # what an effect on the maximum brought
        else:
            found.pop(limit, None)
        found[name] = max(least, min(most, number.start if value is None else value))
    return found


def _gauge(old: Number | None, new: Number, value: int | None, maximum: int | None) -> tuple[int, int]:
    """The new value and maximum of a pool or track.

    A track's boxes follow the file, unless the GM set them. What a pool has lost is what a track has marked: 8 of 10
    becomes 2 boxes marked, and the other way about.
    """
    usual, most = new.boxes or new.start, new.range[1]
    if value is None:
        return new.start, usual
    if maximum is None or (old and not old.has_a_maximum):
        return value, new.boxes or min(most, max(usual, value))
    if old and old.kind == "pool" and new.kind == "track":
        return maximum - value, usual
    if old and old.kind == "track" and new.kind == "pool":
        full = min(most, usual or maximum)
        return full - value, full
    return value, usual if old and new.kind == "track" and maximum == old.boxes else min(most, maximum)


def _follow_countdowns(turn: Turn, who: Sheet, old: Rulebook, new: Rulebook) -> None:
    """Stop countdowns that are gone, cut others to their new length, and start any that a status now has."""
    for name, left in who.countdowns.items():
        if name not in new.countdown:
            turn.emit(CountdownEnded(who=who.id, countdown=name))
        elif left > (seconds := seconds_in(new.countdown[name].after)):
            turn.emit(CountdownBegan(who=who.id, countdown=name, seconds=seconds))
    if who.state in new.statuses and who.state not in old.countdown:
        begin_countdown(turn, who, who.state)


def check_reload(sheets: Sequence[Sheet], text: str, earlier: Iterable[str]) -> None:
    """Refuse to bring back a removed pool as a track, or a removed track as a pool.

    Sheets keep a removed number, but only the file that had it says whether it counts what is left or what is marked.
    """
    new, books = stored(text), map(stored, earlier)
    returning = {name for name in new.gauged if any(f"max_{name}" in who.values for who in sheets)}
    returning -= next(books).numbers.keys()
    while returning and (book := next(books, None)):
        for name in sorted(returning & book.numbers.keys()):
            if (was := book.numbers[name]).has_a_maximum and was.kind != new.numbers[name].kind:
                raise Refusal(
                    f"{name} was a {was.kind} when it was taken out, and sheets still have it as one.",
                    f"Put it back as a {was.kind} and reload, and then change its kind. Or give it another name.",
                )
        returning -= book.numbers.keys()


def dropped_labels(old_rules: str, new_rules: str) -> list[str]:
    old, new = stored(old_rules), stored(new_rules)
    return [old.label(name) for name in old.numbers if name not in new.numbers]
