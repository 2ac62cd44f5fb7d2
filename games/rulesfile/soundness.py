"""Checks a well-formed rules file for what would make it unplayable: a name that means nothing, or a loop."""

import re
from collections.abc import Collection, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from wyrdlog.gamekit import HOUR, Character, Refusal, listed, registry, suggestion
from wyrdlog.games.rulesfile.rulebook import NAMED_RESTS, Number, Result, Rulebook

Path = tuple[str | int, ...]

FATES = ("alive", "dead", "lost")
MOST_NUMBERS = 60
TAKEN = {*Character(id="", name="", game="").facts({}), "error", "retired"}
KEYS = {
    "stat": ("start", "least", "most"),
    "count": ("start", "most"),
    "pool": ("start", "most", "overflow", "harm"),
    "track": ("start", "boxes", "overflow", "harm"),
}


class Mistake(Refusal):
    """A fault in a rules file, with the keys that lead to it. The reader turns those into a line number."""

    def __init__(self, path: Path, cause: str, hint: str, next: str = "") -> None:
        super().__init__(cause, hint, next=next)
        self.path = path


def choices_hint(typed: str, known: Collection[str]) -> str:
    return suggestion(typed, known) or (f"It can be {listed(known, 'or', 20)}." if known else "Declare one first.")


def _require_known(path: Path, name: str, known: Collection[str], what: str) -> None:
    if name not in known:
        raise Mistake(path, f"there is no {what} called '{name}'.", choices_hint(name, known))


def _require_gauge(book: Rulebook, path: Path, name: str) -> None:
    _require_known(path, name, book.gauged, "pool or track")


def check(book: Rulebook) -> None:
    if registry.word_for(f":{book.name}") in registry.installed():
        raise Mistake(("name",), f"wyrdlog already has a game called {book.name}.", "Give yours another name.")
    if not 0 < len(book.numbers) <= MOST_NUMBERS:
        raise Mistake(("numbers",), f"a game has 1 to {MOST_NUMBERS} numbers.", "Keep any others with `$next`.", "gain")
    for fate in FATES:
        if fate in book.statuses:
            raise Mistake(("statuses",), f"every game has the status '{fate}'.", "Leave it out of this list.")
    for name, number in book.numbers.items():
        _check_number(book, name, number)
    _check_rolls_and_hits(book)
    _check_triggers_and_rests(book)
    for path, result in _results(book):
        _check_result(book, path, result)
    _refuse_a_loop(book)


def _check_number(book: Rulebook, name: str, number: Number) -> None:
    path = ("numbers", name)
    if not re.fullmatch(r"(?!max_)[^\W\d_]\w{0,29}", name) or name != name.casefold():
        hint = 'Use one word in small letters, such as hit_points. Its `label` can be anything: label = "HP".'
        raise Mistake(path, f"'{name}' cannot name a number.", hint)
    if name in TAKEN:
        raise Mistake(path, f"'{name}' already means something on a sheet.", "Give the number another name.")
    if key := min(number.model_fields_set - {"kind", "label", *KEYS[number.kind]}, default=""):
        raise Mistake((*path, key), f"a {number.kind} has no `{key}`.", f"It takes {listed(KEYS[number.kind])}.")
    if number.kind == "track" and number.boxes < 1:
        raise Mistake(path, f"the track {name} has no boxes.", "Say how many: boxes = 6.")
    least, most = (0, number.boxes) if number.kind == "track" else number.range
    if not least <= number.start <= most:
        cause = f"{name} starts at {number.start}, and must be from {least:,} to {most:,}."
        raise Mistake((*path, "start"), cause, "Give it a `start` in that range.")
    if number.overflow:
        _require_gauge(book, (*path, "overflow"), number.overflow)


def _check_rolls_and_hits(book: Rulebook) -> None:
    if book.hit:
        _require_gauge(book, ("hit", "to"), book.hit.to)
        if book.hit.buffer == book.hit.to:
            raise Mistake(("hit", "buffer"), "a number cannot be its own buffer.", "Leave `buffer` out.")
    for table, part, keys in (("hit", book.hit, ("less", "buffer")), ("attack", book.attack, ("using", "against"))):
        for key in keys:
            if name := getattr(part, key, ""):
                _require_known((table, key), name, book.numbers, "number")
    if book.attack and not book.hit:
        raise Mistake(("attack",), "an attack's damage has nowhere to go.", 'Add [hit], with to = "NUMBER".')
    for table, roll in (("check", book.check), ("save", book.save), ("attack", book.attack)):
        if roll and (both := set(roll.always_pass) & set(roll.always_fail)):
            raise Mistake((table, "always_fail"), f"{min(both)} both passes and fails.", "Keep it in one list.")


def _check_triggers_and_rests(book: Rulebook) -> None:
    for name, triggers in book.when.items():
        _require_gauge(book, ("when", name), name)
        kind = book.numbers[name].kind
        wrong, right = ("empty", "full") if kind == "track" else ("full", "empty")
        if getattr(triggers, wrong):
            raise Mistake(("when", name, wrong), f"harm never leaves a {kind} {wrong}.", f"Did you mean {right}?")
    for name in book.aid:
        _require_known(("aid", name), name, _states(book), "status, countdown or condition")
    if book.seconds_of_rest("short") >= book.seconds_of_rest("long"):
        raise Mistake(("short_rest",), "a short rest must be shorter than a long one.", "Make it less than 8 hours.")
    for length, rest in book.rest.items():
        try:
            seconds = book.seconds_of_rest(length)
        except ValueError:
            hint = suggestion(length, NAMED_RESTS) or 'Write any, short, long, or a length such as "1 week".'
            raise Mistake(("rest", length), f"'{length}' is not a length of rest.", hint) from None
        if rest.repeats and seconds < HOUR:
            raise Mistake(("rest", length, "repeats"), "so short a rest cannot repeat.", "Make it an hour or more.")


def _states(book: Rulebook) -> list[str]:
    conditions = [result.condition for _, result in _results(book) if result.condition]
    return list(dict.fromkeys([*book.statuses, *book.countdown, *conditions]))


def _results(book: Rulebook) -> Iterator[tuple[Path, Result]]:
    yield from _within(("heal",), book.heal)
    yield from _within(("session",), book.session)
    for name, triggers in book.when.items():
        for trigger, result in triggers:
            yield from _within(("when", name, trigger), result)
    for name, countdown in book.countdown.items():
        yield from _within(("countdown", name, "then"), countdown.then)
    for table, results in (("aid", book.aid), ("rest", book.rest)):
        for name, result in results.items():
            yield from _within((table, name), result)


def _within(path: Path, result: Result | None) -> Iterator[tuple[Path, Result]]:
    if result:
        yield path, result
        yield from _within((*path, "pass"), result.passed)
        yield from _within((*path, "fail"), result.failed)


def _check_result(book: Rulebook, path: Path, result: Result) -> None:
    for key in ("lose", "gain", "restore"):
        for name in getattr(result, key):
            _require_known((*path, key, name), name, book.numbers, "number")
    for name in result.end:
        _require_known((*path, "end"), name, _states(book), "status, countdown or condition")
    if result.status and result.status not in (statuses := [*book.statuses, *FATES]):
        hint = suggestion(result.status, statuses) or f'List it at the top: statuses = ["{result.status}"].'
        raise Mistake((*path, "status"), f"there is no status called '{result.status}'.", hint)
    if result.countdown:
        _require_known((*path, "countdown"), result.countdown, book.countdown, "countdown")
    if not result.save:
        if result.passed or result.failed or result.vs is not None:
            raise Mistake(path, "nothing is rolled here, to pass or fail.", 'Add save = "NUMBER".')
        return
    _require_known((*path, "save"), result.save, book.numbers, "number")
    roll = book.saving_roll
    if not roll:
        raise Mistake((*path, "save"), "the file does not say how a save is rolled.", "Add [save], with its dice.")
    if roll.needs_a_target and result.vs is None:
        raise Mistake((*path, "save"), "this save has no target.", "Add vs = 10, here or under [save].")


def _refuse_a_loop(book: Rulebook) -> None:
    """Refuse a file in which harm to one number leads at once, through others, back to the same number."""
    links: dict[tuple[str, str], Path] = {
        (name, number.overflow): ("numbers", name, "overflow")
        for name, number in book.numbers.items()
        if number.overflow
    }
    for path, result in _results(book):
        for key, way, amounts in (("lose", -1, result.lose), ("gain", 1, result.gain)):
            for name in amounts:
                if path[0] == "when" and book.numbers[name].worse == way:
                    links[str(path[1]), name] = (*path, key, name)
    graph: TopologicalSorter[str] = TopologicalSorter()
    for first, second in links:
        graph.add(second, first)
    try:
        graph.prepare()
    except CycleError as error:
        loop = error.args[1]
        cause = f"harm would go round for ever: {' -> '.join(loop)}."
        last = max(pairwise(loop), key=list(links).index)
        raise Mistake(links[last], cause, "Take out one step of that loop.") from None
