"""An entry's events as sentences. Each kind of event registers how it is told."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from wyrdlog.app.text import fights, shared_events  # noqa: F401 - it registers their tellers
from wyrdlog.app.text.differences import difference
from wyrdlog.app.text.line import Line, Role
from wyrdlog.games import registry
from wyrdlog.ledger import notation
from wyrdlog.ledger.duration import spoken
from wyrdlog.ledger.events.core import Joined, Rolled, TimePassed, TimersRan
from wyrdlog.ledger.events.corrections import Held, SheetRestored
from wyrdlog.projections.holds import Layout
from wyrdlog.projections.queries.replayed_entries import FoldStep, ReplayedEntry
from wyrdlog.rules.game import telling_of
from wyrdlog.rules.game_text import Change, Tone
from wyrdlog.wording import listed

GRAVITY: tuple[Tone, ...] = ("", "faint", "title", "good", "warn", "harm")
MOST_DICE_SHOWN = 16


def tell(steps: Sequence[FoldStep], remarks: Mapping[int, str] = {}) -> list[Line]:
    """An entry and the holds within it. `remarks` are added to the telling of the steps with those indexes."""
    return [*own_lines(steps, remarks), *holds_within(steps, remarks)]


def _layout(steps: Sequence[FoldStep]) -> Layout:
    return Layout.of([step.event for step in steps])


def own_lines(steps: Sequence[FoldStep], remarks: Mapping[int, str] = {}) -> list[Line]:
    own = _layout(steps).own
    return _sentences(steps[own], remarks, own.start)


def holds_beside(steps: Sequence[FoldStep]) -> tuple[list[Line], list[Line]]:
    """Those just before an entry, and just after it. They are no part of it."""
    layout = _layout(steps)
    return _put_back(steps[layout.before]), _put_back(steps[layout.after])


def _put_back(steps: Sequence[FoldStep]) -> list[Line]:
    if not steps:
        return []
    before, after = steps[0].before, steps[-1].after
    by = _held_by(dict.fromkeys(event.correction for event, _, _ in steps if type(event) is Held))
    changes = [difference(id, before, after) for id in dict.fromkeys(step.event.who for step in steps) if id]
    was, now = before.rules, after.rules
    changes += [rule_in_force(key, now.get(key)) for key in was | now if was.get(key) != now.get(key)]
    return [Line(f"From here on, all is as it was played{by}.", "title"), *map(Line, filter(None, changes))]


def rule_in_force(key: str, value: str | None) -> str:
    if registry.is_from_a_file(key):
        return f"The rules of {registry.title_in(key)} differ."
    return f"House rule {key} is {value or 'as usual'}."


def holds_within(steps: Sequence[FoldStep], remarks: Mapping[int, str] = {}) -> list[Line]:
    within = _layout(steps).within
    starts = [index for index in range(within.start, within.stop) if type(steps[index].event) is Held]
    lines: list[Line] = []
    label = ""
    for start, end in pairwise([*starts, within.stop]):
        held, part = steps[start].event, steps[start:end]
        assert isinstance(held, Held)
        told = _sentences(part, remarks, start)
        for event, before, after in part:
            if type(event) is SheetRestored and not told and (text := difference(event.who, before, after)):
                told = [Line(text)]
        if not told:
            who = part[0].before.characters.get(held.who)
            told = [Line(f"{who.name} is unchanged." if who else "No one else comes into it.", "faint")]
        if label != (label := f"As played{_held_by([held.correction])}:"):
            told[0] = told[0]._replace(text=f"{label} {told[0].text}", role="vital")
        lines += told
    return lines


def _held_by(corrections: Iterable[int]) -> str:
    """Players are given 0 for a correction that they are not to know of."""
    known = listed(filter(None, corrections))
    return f" (held by correction {known})" if known else ""


def _sentences(steps: Iterable[FoldStep], remarks: Mapping[int, str], first: int) -> list[Line]:
    lines: list[Line] = []
    subject, when, length = "", "", 0
    is_timed = False  # once one line gives its moment, the last moment must be given too
    elapsed: dict[str, int] = {}
    latest: dict[str, int] = {}  # the last line about each character
    changed: set[str] = set()  # those whose change of status no line has told yet
    summoned: set[str] = set()  # their attacks and gear are known from the first of their kind
    for index, (event, before, after) in enumerate(steps, first):
        who, telling = event.who, telling_of(type(event))
        if (telling is None and before is after) or who in summoned:
            continue
        if type(event) is Joined and event.summoned:
            summoned.add(who)
        if type(event) is TimePassed:
            length = event.seconds
        elif type(event) is TimersRan:
            elapsed[who], subject = elapsed.get(who, 0) + event.seconds, ""
            when = time_in(elapsed[who]) if is_timed or elapsed[who] < length else ""
        was, now = before.characters.get(who), after.characters.get(who)
        if was is not now and was and now and was.status != now.status:
            changed.add(who)
        if telling is None or not (text := telling.tell(event, change := Change(was, now, before, after))):  # type: ignore[type-var]
            continue
        if index in remarks:
            text += remarks[index]
        role: Role = "vital" if who in changed else ""
        changed.discard(who)
        if telling.runs_on and lines and who == subject:
            last = lines[-1]
            tone = max(last.tone, telling.tone, key=GRAVITY.index)
            lines[-1] = Line(f"{last.text} {text}", tone, role=last.role or role)
            continue
        if who != subject and (name := change.name) and not _mention_of(name).search(text):
            text = f"{name}: {text}"
        latest[who] = len(lines)
        lines.append(Line(when + text if who in elapsed else text, telling.tone, "", role))
        subject, when, is_timed = who, "", is_timed or bool(when)
    for who in changed & latest.keys():
        lines[latest[who]] = lines[latest[who]]._replace(role="vital")
    return lines


def time_in(seconds: int) -> str:
    """It leads the line of something that fell due part way through an entry."""
    return f"After {spoken(seconds)}: "


@lru_cache
def _mention_of(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")


def die_text(die: Rolled) -> str:
    text = f"{notation.die_name(die.sides)} {notation.face_name(die.sides, die.face)}"
    return f"{text} set aside" if die.aside else text


def dice_of(replayed: ReplayedEntry) -> list[Rolled]:
    """Its own, which `amend --die` can change, and not those of a held part."""
    return [event for event, _, _ in replayed.own_steps if type(event) is Rolled]


def dice_line(*dice: Rolled) -> tuple[Line, ...]:
    """Numbered as `amend --die` counts them."""
    shown = [f"({number}) {die_text(die)}" for number, die in enumerate(dice[:MOST_DICE_SHOWN], 1)]
    more = f", and {len(dice) - len(shown):,} more" if len(dice) > len(shown) else ""
    return (Line(f"Dice: {', '.join(shown)}{more}", "faint"),) if dice else ()


def numbered(number: int, lines: Iterable[Line]) -> list[Line]:
    """Lines hung beside their entry's number."""
    lead = f"{number:<2}  "
    return [line._replace(lead=(" " * len(lead) if i else lead) + line.lead) for i, line in enumerate(lines)]


def abridged(lines: list[Line], most: int, number: int) -> list[Line]:
    """The first lines and the last, and every change of status between them."""
    if len(lines) <= most:
        return lines
    middle = range(most // 2, len(lines) - (most - 1) // 2)
    told: list[Line] = []
    where = f": `wyrdlog log --entry {number}` has them all"
    for is_kept, indexes in groupby(range(len(lines)), lambda index: index not in middle or lines[index].is_vital):
        run = [lines[index] for index in indexes]
        if is_kept or len(run) == 1:
            told += run
        else:
            gap = f"... {len(run):,} more lines"
            told.append(Line(f"{gap}{where} ...", "faint", role="advice", on_the_web=f"{gap} ..."))
            where = ""
    return told
