"""An audit as one reader may see it. The odds are worked out with every secret, and no secret gets past this file."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import takewhile

from wyrdlog.app.text import entries
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.narration import Statement, holds_beside, statements
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Harmed, Tested
from wyrdlog.ledger.events.actions import ActionUsed
from wyrdlog.ledger.events.core import Died, Glimpsed, Placed, Rolled, TurnBegan
from wyrdlog.ledger.events.effects import EffectActed
from wyrdlog.projections import versions
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.queries import death_trail
from wyrdlog.projections.queries.characters import ids_in
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import FoldStep, PageReader, ReplayedEntry
from wyrdlog.projections.queries.statistics import Grave
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import Refusal
from wyrdlog.rules.game_text import Change
from wyrdlog.rules.odds.audit import Role, audit_of
from wyrdlog.rules.odds.death_odds import Odds
from wyrdlog.rules.odds.steps import is_harmed_at_their_turn, passes_time
from wyrdlog.wording import cause_in_words, counted, listed, sentence, source_in_words

LINES_A_STEP = 20
WIDEST_NEAR_MISS = 5


def audits_of(view: HistoryView, graves: Iterable[Grave]) -> Iterator["AuditView"]:
    """The audit of each of these deaths that can be audited here."""
    for grave in graves:
        death = next(death_trail.deaths(view, grave.id, grave.entry), None)
        if death and not death.is_from_a_copy:
            yield AuditView(view, death)


def not_a_death(entry: int) -> Refusal:
    return Refusal(f"They did not die in entry {entry}.", "A correction may have saved them: see the graveyard.")


class AuditView:
    """The fields of an `Audit` without the entries that are hidden from the reader, and the words for the rest."""

    def __init__(self, view: HistoryView, death: death_trail.Death, start: Position | None = None) -> None:
        if death.is_from_a_copy:
            raise Refusal(
                f"{death.who.name} died in another copy of the campaign, and only a merged hold keeps that death here.",
                "Audit it in that copy.",
            )
        self._view, self._death = view, death
        audit, self._without = audit_of(view.history, death, start)
        self._audit = audit
        self.name, self.life, self.fatal = death.who.name, death.who.life, death.replayed.number

        history = death.history
        places = versions.of_places(history.store, {audit.start, *audit.chain}, history.head)
        latest = [known[-1] for known in places.values()]
        self._unfiltered = {replayed.number: replayed for replayed in PageReader(history).places(latest)}
        self._seen = seen = {shown.number: shown for shown in map(self._as_seen, self._unfiltered.values()) if shown}

        self.start = audit.start if audit.start in seen else None
        self.turning_point = audit.turning_point if audit.turning_point in seen else None
        self.death_chance = audit.death_chance
        self.is_whole_table = None if view.for_players else audit.is_whole_table
        self.chain: dict[int, Role] = {place: role for place, role in audit.chain.items() if place in seen}
        self.swings = {place: swing for place, swing in audit.swings().items() if place in seen}
        self.decisive = [place for place in audit.decisive if place in seen]
        self.unproven = [place for place in audit.unproven if place in seen]

    def _as_seen(self, unfiltered: ReplayedEntry) -> ReplayedEntry | None:
        return death_trail.as_seen(self._view, self._death, unfiltered)

    @property
    def without(self) -> dict[int, Odds]:
        return {place: odds for place, odds in self._without().items() if place in self._seen}

    @cached_property
    def _aftermath(self) -> list[ReplayedEntry]:
        """The entries about the victim while they lay dead."""
        return list(death_trail.while_dead(HistoryView(self._death.history), self._death))

    @cached_property
    def cause(self) -> str:
        """The sentence that says who died, in which entry, and of what."""
        life = f" (life {self.life})" if self.life > 1 else ""
        id, fatal = self._death.who.id, self._as_seen(self._death.replayed)
        causes = [event.cause for event in (fatal.events if fatal else ()) if type(event) is Died and event.who == id]
        how = cause_in_words(causes[-1].removesuffix(".")) if causes else ""
        text = f"{self.name}{life} died in entry {self.fatal}{how}"
        for later in self._aftermath:
            if (now := later.after.characters.get(id)) and now.lost:
                where = f" in entry {later.number}" if self._as_seen(later) else ""
                return f"{text}; and was lost for good{where}."
        return f"{text}."

    def summary(self, place: int) -> tuple[str, ...]:
        return _summarise(self._view, self._seen[place], self._death.who.id)

    def is_a_blow(self, place: int) -> bool:
        return bool(_blows_on(self._death.who.id, self._seen[place]))

    def nearest_miss(self) -> tuple[int, Tested] | None:
        """The failed roll that came closest to saving them, of those that surely would have."""
        misses = [
            (place, test)
            for place, index in reversed(self._audit.saving)
            if place in self._seen
            and isinstance(test := self._unfiltered[place].events[index].veiled(), Tested)
            and -test.spare <= WIDEST_NEAR_MISS
            and test in self._seen[place].events
        ]
        return max(misses, key=lambda miss: miss[1].spare, default=None)

    def lives_by(self, test: Tested) -> str:
        """What a failed roll lacked: `One more`, or `3 less` in a game that rolls under."""
        gap, way = abs(test.spare), "more" if test.total < test.target else "less"
        return f"{'One' if gap == 1 else gap} {way}"

    def disputes(self) -> list[tuple[int, str]]:
        """Each step that is in dispute, with who disputes it and why."""
        return [(place, dispute) for place in self.chain if (dispute := entries.dispute_of(self._view, place))]

    def corrected(self) -> list[int]:
        return [place for place in self.chain if self._seen[place].version.ruled]

    @cached_property
    def steps(self) -> dict[int, list[Line]]:
        """Every step in full: the chain, the victim's other rolls and corrections, and what followed the death."""
        first, last = self._unfiltered[self._audit.start].version.position, self._death.replayed.version.position
        older = [replayed for replayed in self._unfiltered.values() if replayed.version.position < first]
        danger = HistoryView(self._death.history).forwards(first=first, last=last)
        steps = {}
        for unfiltered in [*older, *danger, *self._aftermath]:
            # What has no versions is a correction's own line, which shares its number with what it inserted.
            if unfiltered.versions and self._is_worth_telling(unfiltered) and (replayed := self._as_seen(unfiltered)):
                lines = entries.body(self._view, replayed, LINES_A_STEP, self._margins(unfiltered, replayed))
                recorded = f"Recorded by {replayed.entry.author}, {entries.local_time(replayed.entry.at)}."
                steps[unfiltered.number] = [*lines, Line(recorded, "faint")]
        return steps

    def _is_worth_telling(self, unfiltered: ReplayedEntry) -> bool:
        """Whether an entry is in the chain, or concerns the victim and was visibly rolled or corrected."""
        if unfiltered.number in self.chain:
            return True
        concerned = ids_in(unfiltered.version.command) | page_index.characters_in(unfiltered.events)
        if self._death.who.id not in concerned or not (seen := self._as_seen(unfiltered)):
            return False
        is_an_npc_attack = any(type(event) is Glimpsed and event.against for event in seen.events)  # it shows no dice
        return len(seen.versions) > 1 or Rolled in map(type, seen.events) or is_an_npc_attack

    def _margins(self, unfiltered: ReplayedEntry, replayed: ReplayedEntry) -> dict[int, str]:
        """For each roll in an entry, by its index, a sentence on how near it came."""
        saving = [unfiltered.events[index].veiled() for place, index in self._audit.saving if place == replayed.number]
        margins = {}
        for index, event in enumerate(replayed.events):
            if isinstance(event, Tested) and event.success == (event.spare >= 0):  # not decided by a natural roll
                if event.success:
                    margins[index] = f"{event.spare} to spare." if event.spare else "Nothing to spare."
                elif event.veiled() in saving:
                    margins[index] = f"{self.lives_by(event)} and {self.name} lives."
                else:
                    margins[index] = f"Missed by {-event.spare}."
        return margins


# The summary of one step: what happened, and what it cost or gave the victim


def _summarise(view: HistoryView, replayed: ReplayedEntry, victim: str) -> tuple[str, ...]:
    """The sentences of a step's summary: `Ada is hit by Orc (17 against 15).` and `Hit points 7 -> 0.`"""
    theirs = statements(
        [s for s in replayed.steps if s.event.who == victim and type(s.event) not in (TurnBegan, Placed)]
    )
    is_time, blows = passes_time(replayed), _blows_on(victim, replayed)
    is_time = is_time and not is_harmed_at_their_turn(replayed, victim)
    if blows and not is_time:
        opening = Statement((_blow(replayed, blows),))
    elif theirs and not is_time:
        opening = theirs[0]
    else:
        opening = _missed_attack(view, replayed) or _first_line(view, replayed)
        if theirs and opening.steps and opening.steps[0].event.who:  # a turn's first line may be anyone's
            opening = Statement((_blow(replayed, blows),)) if blows else theirs[0]
    if moves := _gauge_moves(replayed.before, replayed.after, victim):
        *earlier, last = opening.sentences
        return opening.sentences if _gives_figures(opening) else (*earlier, sentence(last), f"{moves}.")
    if not theirs or not (is_time or blows):
        return opening.sentences
    # No gauge moved, as for someone who is already down, so the last sentence about them says what came of it.
    if (who := replayed.after.characters.get(victim)) and who.dead:
        return (*opening.sentences, f"{who.name} dies.")
    if blows and theirs[-1].steps == (blows[0],) and len(theirs[-1].sentences) == 1:
        return theirs[-1].sentences  # the blow came to nothing, and its working says why
    return tuple(dict.fromkeys((*opening.sentences, theirs[-1].sentences[-1])))


def _blows_on(victim: str, replayed: ReplayedEntry) -> list[FoldStep]:
    return [step for step in replayed.steps if isinstance(step.event, Harmed) and step.event.who == victim]


def roll_in_brief(roll: Tested) -> str:
    return f"{roll.total} against {roll.target}"


def _gauge_moves(before: State, after: State, victim: str) -> str:
    """`Vitality 5 -> 0, Corpus 14 -> 9`, or nothing if no gauge moved."""
    was, now = _gauges(before, victim), _gauges(after, victim)
    return ", ".join(f"{label} {was[label]} -> {left}" for label, left in now.items() if was.get(label, left) != left)


def _gauges(state: State, victim: str) -> dict[str, int]:
    who = state.characters.get(victim)
    return {gauge.label: gauge.left for gauge in who.gauges(state.rules)} if who else {}


def _gives_figures(line: Statement) -> bool:
    """Whether a line tells an event that changed a number on a sheet. Its teller is trusted to give those."""
    sheets = (
        (before.characters.get(event.who), after.characters.get(event.who)) for event, before, after in line.steps
    )
    return any(was and now and was.life == now.life and was.numbers() != now.numbers() for was, now in sheets)


def _blow(replayed: ReplayedEntry, blows: list[FoldStep]) -> str:
    """A sentence that says who struck, and gives the attack or save that let the blow land."""
    harm, before, after = first = blows[0]
    assert isinstance(harm, Harmed)
    at = Change(before.characters[harm.who], after.characters[harm.who], before, after)
    deed = "".join(line.deed for line in statements([first])) or f"{at.name} is harmed{at.source(harm)}"
    earlier = [step.event for step in takewhile(lambda step: step is not first, replayed.steps)]
    told = [event for event in earlier if type(event) is not Rolled]
    if told and type(acted := told[-1]) is EffectActed:
        deed = f"{deed} by {source_in_words('', acted.title)}"
    elif used := [event.name for event in told if type(event) is ActionUsed and event.who == harm.by]:
        deed = f"{deed} with {used[-1]}"
    if later := [step.event for step in blows[1:] if isinstance(step.event, Harmed)]:
        sources = dict.fromkeys(one.source for one in later)
        by_whom = "" if sources.keys() <= {harm.source, ""} else f" by {listed(filter(None, sources))}"
        return f"{deed}, and {counted(len(later), 'more time')}{by_whom}."
    rolls = [event for event in earlier if isinstance(event, Tested) and event.who in (harm.who, harm.by)]
    if not rolls or not rolls[-1].was_rolled:
        return f"{deed}."
    return f"{deed} ({'save ' if rolls[-1].who == harm.who else ''}{roll_in_brief(rolls[-1])})."


def _missed_attack(view: HistoryView, replayed: ReplayedEntry) -> Statement | None:
    """Who missed whom, if the entry is one attack that failed."""
    rolls = [event for event in replayed.events if isinstance(event, Tested)]
    if verb_of(replayed.version.verb) != "attack" or len(rolls) != 1 or rolls[0].success:
        return None
    attacker, target = view.name_in(replayed, rolls[0].who), rolls[0].against
    return Statement((f"{attacker} misses {target} ({roll_in_brief(rolls[0])}).",)) if attacker and target else None


def _first_line(view: HistoryView, replayed: ReplayedEntry) -> Statement:
    """The first line that the log has for an entry."""
    held_before, _ = holds_beside(replayed.steps)
    lines = statements(replayed.steps) if replayed.version.stands and not held_before else []
    return lines[0] if lines else Statement.of(entries.body(view, replayed)[0])
