"""One fight in a few sentences, for a recap: who fought whom, who fell, and how it ended."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from string import digits
from typing import Literal, NamedTuple

from wyrdlog.app.text.deeds import effect_behind, purpose_of, when
from wyrdlog.app.text.fates import FALLS, kind_of
from wyrdlog.app.text.shared_events import stack
from wyrdlog.app.text.sources import with_its_source
from wyrdlog.ledger.events import Event, Harmed, Tested
from wyrdlog.ledger.events.core import Attempted, ConsequenceTaken, Died, FightBegan, Glimpsed
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.character import Character
from wyrdlog.projections.queries.characters import place_of
from wyrdlog.projections.queries.public import defeat_in
from wyrdlog.projections.queries.replayed_entries import FoldStep
from wyrdlog.projections.state import State
from wyrdlog.rules.common.effects.terms import UNTOLD
from wyrdlog.rules.game import text_of
from wyrdlog.wording import A_HIT, agreeing, capitalised, cause_in_words, listed, sentence, source_in_words

NAMES_SHOWN = 8
TAKEN_OUT = "is taken out"
KILLED = "is killed by"


def clash(step: FoldStep) -> tuple[str, str] | None:
    """The names of the attacker and the target, if an event is a blow or an attack between two characters."""
    event, before, _ = step
    if not (who := before.characters.get(event.who)):
        return None
    if isinstance(event, Harmed | Glimpsed) and (by := before.characters.get(event.by)) and not by.is_bare:
        return by.name, who.name
    if isinstance(event, Tested | Attempted | Glimpsed) and event.against:
        is_an_attack = isinstance(event, Glimpsed) or purpose_of(event) == "attack"
        return (who.name, event.against) if is_an_attack else None
    return None


def blame(events: Sequence[Event], id: str, state: State) -> str:
    """Who or what did the last harm to someone among these events, such as `Voss`, `the trap` or `Voss's Burning`."""
    harm = next((event for event in reversed(events) if event.who == id and _is_a_blow(event)), None)
    if not isinstance(harm, Harmed | Glimpsed):
        return ""
    source = with_its_source(harm, state).source if isinstance(harm, Harmed) else harm.source
    if source in ("", UNTOLD):
        return ""
    if by := state.characters.get(harm.by):
        return by.name
    return effect_behind(harm, state) or source_in_words(harm.by, harm.source)


def _is_a_blow(event: Event) -> bool:
    return isinstance(event, Harmed) or (type(event) is Glimpsed and event.what == "hit")


def death(event: Event, blamed: str) -> str:
    """What follows the name. Of an NPC's death, players know only the blow that they saw."""
    if blamed and (type(event) is not Died or event.cause.startswith(A_HIT)):
        return f"{KILLED} {blamed}"
    return f"dies{cause_in_words(event.cause)}" if type(event) is Died else "dies"


class Beat(NamedTuple):
    """Something to tell of one fighter, in its turn. A fate and consequences are put into words only at the end."""

    name: str
    kind: Literal["fate", "consequences", "concession", "death", "news"]
    text: str = ""
    taken: tuple[ConsequenceTaken, ...] = ()


class FightNews:
    """One fight, built up event by event. It goes by names, since players know no more of a foe whom they miss."""

    def __init__(self, has_turns: bool) -> None:
        self.has_turns = has_turns
        """Whether it began with `fight start`, and not only with a blow."""
        self.sheets: dict[str, Character] = {}
        """The latest sheet of each character who has come into it."""
        self.clashes: dict[tuple[str, str], None] = {}
        self.dangers: dict[str, None] = {}
        """The sources of harm that are not characters, such as `the troll`."""
        self.fallen: dict[str, str] = {}
        """Who or what last felled each, if that is known."""
        self.withdrawn: dict[str, None] = {}
        self.defeats: dict[str, str] = {}
        """How players have seen each foe put out of the fight."""
        self.deaths: dict[str, str] = {}
        """The words for each death."""
        self.course: list[Beat] = []
        self.ending = "The fight is not over." if has_turns else ""

    def add(self, step: FoldStep, events: Sequence[Event]) -> None:
        """`events` are those of its entry, so far."""
        event, before, after = step
        ids = event.order if type(event) is FightBegan else sorted(page_index.characters_in([event]))
        pair = clash(step)
        for who in after.characters.among(ids):
            was_dead = (before.characters.get(who.id) or who).dead
            comes_in = (self.has_turns or isinstance(event, Harmed | Glimpsed)) and not (who.is_bare or was_dead)
            if pair or comes_in or who.name in self.sheets:
                self.sheets[who.name] = who
        if pair:
            self.clashes[pair] = None
            self.defeats.pop(pair[0], None)  # who is back on their feet
        elif isinstance(event, Harmed) and event.source and self.has_turns:
            self.dangers[source_in_words(event.by, event.source)] = None
        if not (subject := before.characters.get(event.who)) or subject.name not in self.sheets:
            return
        defeat = defeat_in(event)
        if event.withdraws or defeat == "concedes":
            self.withdrawn[subject.name] = None
            self.course.append(Beat(subject.name, "concession", "concedes"))
        elif defeat or kind_of(step) in FALLS:
            self.fallen[subject.name] = blame(events, subject.id, before)
            if defeat:
                self.defeats[subject.name] = defeat
            self._move_to_the_end(Beat(subject.name, "fate"))

    def add_death(self, name: str, words: str) -> None:
        self.deaths[name] = words
        self.course.append(Beat(name, "death", words))

    def add_consequence(self, name: str, event: ConsequenceTaken) -> None:
        """It is told with those that they took before, unless something else has befallen them since."""
        taken: tuple[ConsequenceTaken, ...] = (event,)
        if (theirs := [beat for beat in self.course if beat.name == name]) and theirs[-1].taken:
            self.course.remove(theirs[-1])
            taken = (*theirs[-1].taken, event)
        self.course.append(Beat(name, "consequences", taken=taken))

    def add_news(self, text: str) -> None:
        self.course.append(Beat("", "news", text))

    def _move_to_the_end(self, beat: Beat) -> None:
        self.course = [*(one for one in self.course if one != beat), beat]

    def end(self, state: State) -> None:
        """`state` is the last in which it was on."""
        self.ending = f"The fight ends {moment}." if self.has_turns and (moment := when(state)) else ""

    def text(self) -> str:
        party, allies, foes = self._sides()
        against = listed(_counted(foes) or self.dangers, most=NAMES_SHOWN)
        up = [self.sheets[name] for name in party if self._is_still_in(name) and not self.sheets[name].dead]
        hurt = [who.name for who in up if who.dangers()]
        clauses = [*self._course(foes), *([_clause(hurt, "is left badly hurt")] if hurt else [])]
        if party and against:
            opening = self._ambush(foes) or f"{_clause([*party, *allies], 'fights')} {against}"
            clauses = [opening, *clauses, *(self._left_standing(party, foes, hurt) if self.has_turns else ())]
        elif self.clashes and (against or self.has_turns):
            clauses = [f"{against or listed(party)} fight among themselves", *clauses]
        else:  # this reader has seen no foe
            return _sentences(clauses)
        return _sentences([*clauses, self.ending])

    def _sides(self) -> tuple[list[str], list[str], list[str]]:
        """The names of the party, of the NPCs who fought only the party's enemies, and of all the rest."""
        known = sorted(self.sheets, key=lambda name: (place_of(self.sheets[name].id), name))
        party = [name for name in known if not self.sheets[name].npc]
        others = dict.fromkeys(name for names in (known, *self.clashes) for name in names if name not in party)
        involved = {name for pair in self.clashes if set(pair) & set(party) for name in pair}
        allies = {by for by, to in self.clashes if by not in involved and to in involved}
        return party, [name for name in others if name in allies], [name for name in others if name not in allies]

    def _ambush(self, foes: list[str]) -> str:
        """`Wolf attacks Ada`, for a fight with no turns in which only foes struck."""
        if self.has_turns or not self.clashes or any(by not in foes for by, _ in self.clashes):
            return ""
        attackers, targets = (list(dict.fromkeys(names)) for names in zip(*self.clashes, strict=True))
        return f"{_clause(attackers, 'attacks')} {listed(targets, most=NAMES_SHOWN)}"

    def _left_standing(self, party: list[str], foes: list[str], hurt: list[str]) -> Iterator[str]:
        """Players have no foe's sheet, so they are not told which foes are left."""
        with_sheets = (name for name in foes if name in self.sheets and self.sheets[name].game)
        if standing := list(filter(self._is_still_in, with_sheets)):
            yield _clause(standing, "is left standing")
        if {*hurt, *self.fallen, *self.withdrawn, *self.deaths}.isdisjoint(party):
            yield "no one in the party falls"

    def _course(self, foes: list[str]) -> Iterator[str]:
        """What befalls the fighters, in order. Those who meet the same fate one after another share a sentence."""
        told = [(beat, self._words(beat, beat.name in foes)) for beat in self.course]
        for words, alike in groupby((pair for pair in told if pair[1] or pair[0].text), lambda pair: pair[1]):
            beats = [beat for beat, _ in alike]
            names = list(dict.fromkeys(beat.name for beat in beats))
            yield from [_clause(names, words)] if words else (beat.text for beat in beats)

    def _words(self, beat: Beat, is_a_foe: bool) -> str:
        """What follows the fighter's name, unless the beat has a sentence of its own."""
        if beat.kind == "news":
            return ""
        if beat.kind == "consequences":
            taken = [f'"{one.text}" ({one.severity})' for one in beat.taken]
            return f"takes the consequence{'s' * (len(taken) > 1)} {listed(taken)}"
        if beat.kind == "death" and is_a_foe and not beat.text.startswith(KILLED):
            return "dies"
        if beat.kind != "fate":
            return beat.text
        name = beat.name
        state, by = self._state_of(name), self.fallen.get(name)
        if name in self.deaths:
            told = self._words(Beat(name, "death", self.deaths[name]), is_a_foe)
            return f"is felled by {by}" if by and by not in told else ""
        if not by or (is_a_foe and not state):
            return state or "goes down, but is back up by the end" * (not is_a_foe)
        if state == "goes down":
            return f"is felled by {by}"
        if state == TAKEN_OUT:
            return f"{state} by {by}"
        return f"is felled by {by}, " + (f"and {state.removeprefix('is ')}" if state else "but is back up by the end")

    def _is_still_in(self, name: str) -> bool:
        return not (name in self.withdrawn or self._state_of(name))

    def _state_of(self, name: str) -> str:
        """What has become of someone, or nothing if they are on their feet for all that this reader knows."""
        who = self.sheets.get(name)
        if name in self.deaths:
            return "dies"
        if name in self.defeats:
            return self.defeats[name]
        if not (who and who.game) or who.dead or who.status == "alive":
            return ""
        if who.is_beaten:
            return TAKEN_OUT
        return "is left " + text_of(who).statuses.get(who.status, {"stable": "unconscious"}.get(who.status, who.status))


def _sentences(clauses: Iterable[str]) -> str:
    return " ".join(sentence(capitalised(clause)) for clause in clauses if clause)


def _clause(names: list[str], words: str) -> str:
    return agreeing(names, words, NAMES_SHOWN)


def _counted(names: Iterable[str]) -> list[str]:
    """Names, with Wolf1 and Wolf2 as `Wolf x2`."""
    stems = {name: name.rstrip(digits).strip() for name in names}
    counts = Counter(stems.values())
    return list(dict.fromkeys(stack(stem, counts[stem]) if counts[stem] > 1 else name for name, stem in stems.items()))
