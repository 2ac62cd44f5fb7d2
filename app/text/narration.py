"""An entry's events as lines of text. Each kind of event has a teller, a function that gives its words."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from wyrdlog.app.text import actions, builds, effects, fights, shared_events  # noqa: F401 - they register their tellers
from wyrdlog.app.text.differences import difference
from wyrdlog.app.text.line import Line, Role, advice
from wyrdlog.app.text.sources import with_its_source, with_sources
from wyrdlog.games import registry
from wyrdlog.ledger import notation
from wyrdlog.ledger.duration import spoken
from wyrdlog.ledger.events import Tested
from wyrdlog.ledger.events.core import Joined, LeftOver, Rolled, TimePassed, TimersRan
from wyrdlog.ledger.events.corrections import Held, SheetRestored
from wyrdlog.projections.holds import Layout
from wyrdlog.projections.queries.replayed_entries import FoldStep, ReplayedEntry
from wyrdlog.rules.game_text import NARRATORS, Change, Sentences, Tone
from wyrdlog.wording import listed

TONES_BY_PRIORITY: tuple[Tone, ...] = ("", "faint", "title", "good", "warn", "harm")
"""A line that tells several events takes whichever of their tones is latest here."""
MOST_DICE_SHOWN = 16
MOST_ROUTINE_SHOWN = 2
EVERY_LINE = 1_000_000


class Statement(NamedTuple):
    """A line whose sentences are still separate, so that an audit can quote only some of them."""

    sentences: tuple[str, ...]
    tone: Tone = ""
    lead: str = ""
    role: Role = ""
    steps: tuple[FoldStep, ...] = ()
    """The events that the line tells."""
    deed: str = ""
    """The first event with no working, if its teller gave that: `Mira is hit by the troll`."""

    @classmethod
    def of(cls, line: Line) -> "Statement":
        return cls((line.text,), line.tone, line.lead, line.role)

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    def line(self) -> Line:
        return Line(self.text, self.tone, self.lead, self.role)

    def prefixed(self, words: str) -> "Statement":
        return self._replace(sentences=(words + self.sentences[0], *self.sentences[1:]))

    def followed_by(self, other: "Statement") -> "Statement":
        return self._replace(
            sentences=self.sentences + other.sentences,
            tone=max(self.tone, other.tone, key=TONES_BY_PRIORITY.index),
            role=self.role or other.role,
            steps=self.steps + other.steps,
        )


def tell(steps: Sequence[FoldStep]) -> list[Line]:
    """The lines for an entry's own events, and then for the holds within it."""
    return [statement.line() for statement in statements(steps)]


def statements(steps: Sequence[FoldStep]) -> list[Statement]:
    """The lines that `tell` gives, with their sentences still separate."""
    return [*_narrate(steps, _layout(steps).own, {}), *_narrate_holds(steps, {})]


def own_and_held(steps: Sequence[FoldStep], remarks: Mapping[int, str]) -> tuple[list[Line], list[Line]]:
    """The two parts of what `tell` gives. `remarks` are sentences to add after the events with those indexes."""
    own, held = _narrate(steps, _layout(steps).own, remarks), _narrate_holds(steps, remarks)
    return [statement.line() for statement in own], [statement.line() for statement in held]


def holds_beside(steps: Sequence[FoldStep]) -> tuple[list[Line], list[Line]]:
    """The lines for the holds just before an entry, and for those just after it. They are no part of the entry."""
    layout = _layout(steps)
    return _restored(steps[layout.before]), _restored(steps[layout.after])


def _layout(steps: Sequence[FoldStep]) -> Layout:
    return Layout.of([step.event for step in steps])


def _restored(steps: Sequence[FoldStep]) -> list[Line]:
    """What a hold between two entries puts back, on sheets and in the house rules."""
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


def _narrate_holds(steps: Sequence[FoldStep], remarks: Mapping[int, str]) -> list[Statement]:
    """Each hold within an entry. The first of each correction's says which correction that is."""
    within = _layout(steps).within
    starts = [index for index in range(within.start, within.stop) if type(steps[index].event) is Held]
    lines: list[Statement] = []
    correction = None
    for start, end in pairwise([*starts, within.stop]):
        held = steps[start].event
        assert isinstance(held, Held)
        first, *rest = _narrate(steps, slice(start, end), remarks) or [_hold_with_no_events_told(steps[start:end])]
        if held.correction != correction:
            correction = held.correction
            first = first.prefixed(f"As played{_held_by([correction])}: ")._replace(role="vital")
        lines += [first, *rest]
    return lines


def _hold_with_no_events_told(steps: Sequence[FoldStep]) -> Statement:
    for event, before, after in steps:
        if type(event) is SheetRestored and (text := difference(event.who, before, after)):
            return Statement((text,))
    who = steps[0].before.characters.get(steps[0].event.who)
    return Statement((f"{who.name} is unchanged." if who else "No one else comes into it.",), "faint")


def _held_by(corrections: Iterable[int]) -> str:
    """Players are given 0 for a correction that they are not to know of."""
    known = listed(filter(None, corrections))
    return f" (held by correction {known})" if known else ""


def _narrate(steps: Sequence[FoldStep], span: slice, remarks: Mapping[int, str]) -> list[Statement]:
    """A line for each event in `span` that has a teller, unless the teller runs on from the line before."""
    lines: list[Statement] = []
    subject, when, length = "", "", 0
    is_timed = False  # once one line gives its moment, the last moment must be given too
    elapsed: dict[str, int] = {}
    latest: dict[str, int] = {}  # the last line about each character
    changed: set[str] = set()  # the characters whose change of status no line has told yet
    fresh: set[int] = set()  # the lines that begin a moment, and so do not follow from the line before
    summoned: set[str] = set()  # their attacks and gear are known from the first of their kind
    imports = builds.summed_up(steps[span])
    for index, own_step in enumerate(steps[span], span.start):
        if not (step := imports.get(index - span.start, own_step)):
            continue
        event, before, after = step
        if type(event) is LeftOver:  # it is no one's, and names an NPC only to keep it from players
            event = event.but(who="")
        who, teller = event.who, NARRATORS.get(type(event))
        if (teller is None and before is after) or who in summoned:
            continue
        if type(event) is Joined and event.summoned:
            summoned.add(who)
        if type(event) is TimePassed:
            length = event.seconds
        elif type(event) is TimersRan:
            elapsed[who], subject = elapsed.get(who, 0) + event.seconds, ""
            when = f"After {spoken(elapsed[who])}: " if is_timed or elapsed[who] < length else ""
        was, now = before.characters.get(who), after.characters.get(who)
        if was is not now and was and now and was.status != now.status:
            changed.add(who)
        if teller is None:
            continue
        change = Change(was and with_sources(was, before), now and with_sources(now, after), before, after)  # type: ignore[type-var]
        if not (text := teller.tell(with_its_source(event, before), change)):
            continue
        sentences, deed = (text.each, text.deed) if isinstance(text, Sentences) else ((text,), "")
        if was is not now and (loose := effects.not_tied_in_words(step)):
            sentences += (loose,)
        if index in remarks:
            sentences += (remarks[index],)
        line = Statement(sentences, teller.tone, "", "vital" if who in changed else "", (step,), deed)
        changed.discard(who)
        if teller.runs_on and lines and who == subject:
            lines[-1] = lines[-1].followed_by(line)
            continue
        if who != subject and (name := change.name) and not has_whole(name, line.text):
            line = line.prefixed(f"{name}: ")
        latest[who] = len(lines)
        if not subject:
            fresh.add(len(lines))
        lines.append(line.prefixed(when) if when and who in elapsed else line)
        subject, when, is_timed = who, "", is_timed or bool(when)
    for who in changed & latest.keys():
        lines[latest[who]] = lines[latest[who]]._replace(role="vital")
    return _with_routine_marked(lines, fresh) if length else lines


def _with_routine_marked(lines: list[Statement], fresh: set[int]) -> list[Statement]:
    """Mark as routine each save that was passed and led to nothing. `fresh` has the lines that begin a moment."""

    def leads_to_nothing(at: int) -> bool:
        return at + 1 in fresh or at + 1 == len(lines) or isinstance(lines[at + 1].steps[0].event, Tested)

    return [
        line._replace(role="routine") if _is_a_pass(line) and leads_to_nothing(at) else line
        for at, line in enumerate(lines)
    ]


def _is_a_pass(line: Statement) -> bool:
    """Whether a line tells of a successful test and nothing else."""
    event = line.steps[0].event
    return len(line.steps) == 1 and isinstance(event, Tested) and event.success and not line.role


def has_whole(words: str, text: str) -> bool:
    """Whether a text has these words, and not only as part of longer ones."""
    return words in text and bool(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text))


def die_text(die: Rolled) -> str:
    text = f"{notation.die_name(die.sides)} {notation.face_name(die.sides, die.face)}"
    return f"{text} set aside" if die.aside else text


def dice_of(replayed: ReplayedEntry) -> list[Rolled]:
    """An entry's own dice, which `amend --die` can change. The dice of its holds are left out."""
    return [event for event, _, _ in replayed.own_steps if type(event) is Rolled]


def dice_line(*dice: Rolled) -> tuple[Line, ...]:
    """A line that lists dice, numbered as `amend --die` counts them. With no dice there is no line."""
    shown = [f"({number}) {die_text(die)}" for number, die in enumerate(dice[:MOST_DICE_SHOWN], 1)]
    more = f", and {len(dice) - len(shown):,} more" if len(dice) > len(shown) else ""
    return (Line(f"Dice: {', '.join(shown)}{more}", "faint"),) if dice else ()


def numbered(number: int, lines: Iterable[Line]) -> list[Line]:
    return labelled(f"{number:<2}  ", lines)


def labelled(lead: str, lines: Iterable[Line]) -> list[Line]:
    """The lines with a label in the margin of the first, and the rest indented to match."""
    return [line._replace(lead=(" " * len(lead) if i else lead) + line.lead) for i, line in enumerate(lines)]


def _without_routine(lines: list[Line], number: int) -> list[Line]:
    kept = [line for line in lines if line.role != "routine"]
    if (passed := len(lines) - len(kept)) <= MOST_ROUTINE_SHOWN:
        return lines
    left_out = f"{passed:,} saves were passed, and changed nothing"
    return [
        *kept,
        advice(f"{left_out}: `$next` has them.", f"log --entry {number}")._replace(on_the_web=f"{left_out}."),
    ]


def abridged(lines: list[Line], most: int, number: int) -> list[Line]:
    """About `most` of entry `number`'s lines: the first, the last, and every change of status between them."""
    if most < EVERY_LINE:
        lines = _without_routine(lines, number)
    if len(lines) <= most:
        return lines
    middle = range(most // 2, len(lines) - (most - 1) // 2)
    shown: list[Line] = []
    is_first_gap = True
    for is_kept, indexes in groupby(range(len(lines)), lambda index: index not in middle or lines[index].is_vital):
        run = [lines[index] for index in indexes]
        if is_kept or len(run) == 1:
            shown += run
        else:
            gap = f"... {len(run):,} more lines"
            text = f"{gap}: `$next` has them all ..." if is_first_gap else f"{gap} ..."
            shown.append(advice(text, f"log --entry {number}")._replace(on_the_web=f"{gap} ..."))
            is_first_gap = False
    return shown
