"""What a rules file says follows from a roll, from harm, and from time."""

from collections.abc import Iterator

from wyrdlog import gamekit as kit
from wyrdlog.games.rulesfile import events
from wyrdlog.games.rulesfile.rulebook import AttackRoll, Result, Roll, Rulebook, Triggers, seconds_in
from wyrdlog.games.rulesfile.sheet import Sheet


def succeeds(
    bearing: kit.Bearing, who: Sheet, roll: Roll, purpose: str, number: str, vs: int | None, foe: Sheet | None = None
) -> bool:
    """Roll and record a test. Over: dice + number + bonus reach the target. Under: the dice stay within it + bonus."""
    under = roll.succeeds == "under"
    is_private = False
    if vs is None and foe and isinstance(roll, AttackRoll) and roll.against in foe.values:
        vs, is_private = foe.value(roll.against), foe.npc
    if vs is None or not under:
        bearing.takes_from_the_sheet(lambda sheet: sheet.value(number), under)
    if vs is None:
        vs = who.value(number) if under and number else roll.vs
    if vs is None:
        raise kit.Refusal(f"That {purpose} has no target.", "Name a number, or add --vs N." if under else "Add --vs N.")

    def total_and_target(rolled: int, added: int) -> tuple[int, int]:
        return (rolled, vs + added) if under else (rolled + who.value(number) + added, vs)

    def passes(rolled: int, added: int) -> bool:
        total, target = total_and_target(rolled, added)
        is_enough = total <= target if under else total >= target
        return rolled in roll.always_pass or (is_enough and rolled not in roll.always_fail)

    if isinstance(bearing.turn.dice, kit.WorstDice):  # which cannot know whether high or low is bad here
        return False
    thrown = bearing.throw(purpose, roll.dice, passes, under=under)
    total, target = total_and_target(thrown.kept, thrown.added)
    return bearing.record(
        events.Tried(
            who=who.id,
            purpose=purpose,
            number=number,
            dice=roll.dice,
            rolled=thrown.kept,
            total=total,
            target=target,
            success=passes(thrown.kept, thrown.added),
            applied=thrown.applied,
            under=under,
            against=foe.name if foe else "",
            target_is="private" if is_private else "open",
        )
    ).success


def rolls(who: Sheet, rules: kit.HouseRules) -> dict[str, list[str]]:
    """The rolls that a character's file describes. Any of its numbers may be rolled with."""
    book = who.book(rules)
    kinds = {"attack": book.attack, "check": book.check or book.save, "save": book.saving_roll}
    return {kind: list(book.numbers) for kind, roll in kinds.items() if roll}


def fells_at_zero(who: Sheet, rules: kit.HouseRules, number: str) -> bool:
    triggers = who.book(rules).when.get(number)
    return bool(triggers and triggers.empty)


def check_save(who: Sheet, rules: kit.HouseRules, effect: kit.Effect) -> None:
    if (roll := who.book(rules).saving_roll) and roll.needs_a_target and effect.vs is None:
        raise kit.Refusal("That save has no target.", "Add --vs N.")


def save(turn: kit.Turn, who: Sheet, effect: kit.Effect, bonus: int | str) -> bool:
    """Roll the save that would end an effect. A reloaded file may no longer say how."""
    book, bearing = who.book(turn.state.rules), kit.Bearing(turn, who, "save", [effect.save], bonus)
    if not (roll := book.saving_roll) or (roll.needs_a_target and effect.vs is None):
        return False
    return succeeds(bearing, who, roll, "save", effect.save, effect.vs)


# Harm, and the results that it sets off


def hit(turn: kit.Turn, who: Sheet, amount: int, source: kit.Ref | None, to: str, bypass: bool = False) -> None:
    """Apply a hit to one number. Armour and the buffer guard only the number that hits usually go to."""
    book = who.book(turn.state.rules)
    guard = book.hit if book.hit and to == book.hit.to else None
    stopped = min(amount, who.value(guard.less)) if guard and not bypass and amount else 0
    path = [guard.buffer] if guard and guard.buffer else []
    shares = _shared_out(who, book, list(dict.fromkeys([*path, *book.chain(to)])), amount - stopped)
    changes = _changes(book, shares)
    turn.emit(
        events.Hurt(
            who=who.id,
            damage=amount - stopped,
            changes=changes,
            is_hit=True,
            stopped=stopped,
            **kit.source_fields(source),
        )
    )
    _follow_up(turn, who, shares, kit.hit_from(source))


def gain_or_spend(turn: kit.Turn, who: Sheet, name: str, amount: int) -> bool:
    book = who.book(turn.state.rules)
    if name not in book.gauged:
        return False
    move(turn, who, name, amount, f"{'too much' if amount > 0 else 'the loss of'} {book.label(name)}")
    return True


def move(turn: kit.Turn, who: Sheet, name: str, amount: int, cause: str) -> None:
    """Change a number. A change for the worse overflows into the next, and sets off the file's triggers."""
    book = who.book(turn.state.rules)
    number = book.numbers[name]
    if number.has_a_maximum and amount * number.worse > 0:
        shares = _shared_out(who, book, list(book.chain(name)), abs(amount))
        changes = _changes(book, shares)
        if any(reached in book.harms for reached in shares):
            turn.emit(events.Hurt(who=who.id, damage=abs(amount), changes=changes))
        else:
            turn.emit(events.Moved(who=who.id, changes=changes))
        _follow_up(turn, who, shares, cause)
        return
    least, most = (0, who.maximum(name)) if number.has_a_maximum else number.range
    if change := max(least, min(most, who.value(name) + amount)) - who.value(name):
        turn.emit(events.Moved(who=who.id, changes={name: change}))


Shares = dict[str, tuple[int, int]]
"""For each number that harm reached: how much came to it, and how much it had room for."""


def _shared_out(who: Sheet, book: Rulebook, path: list[str], amount: int) -> Shares:
    shares = {}
    for name in path:
        if amount > 0:
            shares[name] = amount, who.room(book, name)
            amount -= who.room(book, name)
    return shares


def _changes(book: Rulebook, shares: Shares) -> dict[str, int]:
    return {name: min(share) * book.numbers[name].worse for name, share in shares.items() if min(share)}


def _follow_up(turn: kit.Turn, who: Sheet, shares: Shares, cause: str) -> None:
    """Apply the triggers that harm set off: the furthest number and the gravest first, so the dead roll no saves."""
    book = who.book(turn.state.rules)
    for name, (came, room) in reversed(shares.items()):
        for result in _triggered(book.when.get(name), name, came, room, who.maximum(name)):
            apply(turn, who, result, cause)


def _triggered(when: Triggers | None, name: str, came: int, room: int, maximum: int) -> Iterator[Result | None]:
    if when is None:
        return
    if came > room:
        yield when.overflows
    # A track that clears itself is found full only if `adjust` or an effect left it so. It must not stick there.
    if came >= room and (room or (when.full and name in when.full.restore)):
        yield when.empty or when.full
    if when.heavy and came >= (maximum / 2 if when.heavy.at_least == "half" else when.heavy.at_least):
        yield when.heavy
    if room:
        yield when.touched


def apply(turn: kit.Turn, who: Sheet, result: Result | None, cause: str) -> None:
    if result is None or result.unless in who.states:
        return
    book = who.book(turn.state.rules)
    for way, purpose, amounts in ((-1, "loss", result.lose), (1, "gain", result.gain)):
        for name, amount in amounts.items():
            if not who.dead:
                move(turn, who, name, way * turn.points(who, f"{purpose} {name}", amount), cause)
    if who.dead:
        return
    _restore(turn, who, book, result.restore)
    for name in result.end:
        _end(turn, who, name)
    if result.condition and result.condition not in who.conditions:
        turn.emit(kit.ConditionGained(who=who.id, condition=result.condition))
    if result.status:
        _become(turn, who, result.status, cause)
    if result.countdown and not who.dead:
        begin_countdown(turn, who, result.countdown)
    if result.save and not who.dead and (roll := book.saving_roll):
        bearing = kit.Bearing(turn, who, "save", [result.save])
        passed = succeeds(bearing, who, roll, f"save {result.save}", result.save, result.vs)
        apply(turn, who, result.passed if passed else result.failed, cause)


def _restore(turn: kit.Turn, who: Sheet, book: Rulebook, names: list[str]) -> None:
    changes = {}
    for name in names:
        number = book.numbers[name]
        whole = {"pool": who.maximum(name), "track": 0}.get(number.kind, number.start)
        if whole != who.value(name):
            changes[name] = whole - who.value(name)
    if changes:
        turn.emit(events.Moved(who=who.id, changes=changes))


def _end(turn: kit.Turn, who: Sheet, name: str) -> None:
    if who.state == name:
        turn.emit(events.StatusChanged(who=who.id, status="alive"))
    if name in who.countdowns:
        turn.emit(events.CountdownEnded(who=who.id, countdown=name))
    kit.end_conditions(turn, who, name)


def _become(turn: kit.Turn, who: Sheet, status: str, cause: str) -> None:
    if status in ("dead", "lost") or (who.minion and status != "alive"):
        turn.emit(kit.Died(who=who.id, cause=cause))
        if status == "lost":
            turn.emit(events.StatusChanged(who=who.id, status=status))
    elif status != who.state:
        turn.emit(events.StatusChanged(who=who.id, status=status))
        begin_countdown(turn, who, status)


def begin_countdown(turn: kit.Turn, who: Sheet, name: str) -> None:
    """Start the countdown of this name, if the file has one and it is not already running."""
    countdown = who.book(turn.state.rules).countdown.get(name)
    if countdown and name not in who.countdowns:
        turn.emit(events.CountdownBegan(who=who.id, countdown=name, seconds=seconds_in(countdown.after)))


# What time, rest and a new session bring


def on_timers(turn: kit.Turn, who: Sheet, timers: list[str], passing: kit.Passing) -> None:
    for name in list(who.countdowns):
        if who.countdowns.get(name, 1) > 0:
            continue
        countdown = who.book(turn.state.rules).countdown.get(name)
        turn.emit(events.CountdownEnded(who=who.id, countdown=name, ran_out=True))
        if countdown:
            if countdown.repeats:  # first, so that what follows can end it
                begin_countdown(turn, who, name)
            with turn.occasion(f"after {kit.spoken(passing.now)}"):
                apply(turn, who, countdown.then, f"time ran out while {name}")


def short_rest(who: Sheet, rules: kit.HouseRules) -> int:
    return who.book(rules).seconds_of_rest("short")


def rest(turn: kit.Turn, who: Sheet, passing: kit.Passing, seconds: int) -> None:
    """Apply the result of each length of rest that was reached in the last so many seconds, in order."""
    book, rested, due = who.book(turn.state.rules), passing.rested, []
    for length, result in book.rest.items():
        step = book.seconds_of_rest(length)
        last = rested if result.repeats else min(rested, step)
        due += [(moment, result) for moment in range(((rested - seconds) // step + 1) * step, last + 1, step)]
    for moment, result in sorted(due, key=lambda pair: pair[0]):
        with turn.occasion(f"after {kit.spoken(moment)}" if result.repeats else "rest"):
            apply(turn, who, result, "what a rest brought")
    for state in dict.fromkeys(result.unless for _, result in due if result.unless in who.states):
        turn.emit(events.RestSpoiled(who=who.id, state=state))


def session_starts(turn: kit.Turn, who: Sheet) -> None:
    if not who.npc:
        apply(turn, kit.alive(turn, who.id), who.book(turn.state.rules).session, "what a new session brought")
