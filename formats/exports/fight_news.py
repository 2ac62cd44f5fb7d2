"""One fight in a few sentences, for a recap: who fought whom, who fell, and how it ended."""

from collections import Counter
from collections.abc import Iterable, Iterator
from string import digits

from wyrdlog.app.text.deeds import capitalised, purpose_of, when
from wyrdlog.app.text.fates import FALLS, agreeing, kind_of
from wyrdlog.app.text.shared_events import stack
from wyrdlog.ledger.events import Event, Harmed, Tested
from wyrdlog.ledger.events.core import Attempted, Died, FightBegan, Glimpsed
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.character import Character
from wyrdlog.projections.queries.characters import place_of
from wyrdlog.projections.queries.public import defeat_in
from wyrdlog.projections.queries.replayed_entries import FoldStep
from wyrdlog.projections.state import State
from wyrdlog.rules.game import text_of
from wyrdlog.wording import cause_in_words, listed, sentence, source_in_words

NAMES_SHOWN = 8


def clash(step: FoldStep) -> tuple[str, str] | None:
    """The names of the attacker and the target, if an event is a blow or an attack between two characters."""
    event, before, _ = step
    if not (who := before.characters.get(event.who)):
        return None
    if isinstance(event, Harmed | Glimpsed) and (by := before.characters.get(event.by)):
        return by.name, who.name
    if isinstance(event, Tested | Attempted | Glimpsed) and event.against:
        is_an_attack = isinstance(event, Glimpsed) or purpose_of(event) == "attack"
        return (who.name, event.against) if is_an_attack else None
    return None


def death(name: str, event: Event) -> str:
    """Players are not given the cause of an NPC's death."""
    return sentence(capitalised(f"{name} dies{cause_in_words(event.cause) if type(event) is Died else ''}"))


class FightNews:
    """It goes by names, since players know no more than that of a foe whom they attack and miss."""

    def __init__(self, has_turns: bool) -> None:
        self.has_turns = has_turns
        """Whether it began with `fight start`, and not only with a blow."""
        self.sheets: dict[str, Character] = {}
        """The latest sheet of each character who has come into it."""
        self.clashes: dict[tuple[str, str], None] = {}
        self.dangers: dict[str, None] = {}
        """The sources of harm that are not characters, such as `the troll`."""
        self.fallen: dict[str, None] = {}
        self.withdrawn: dict[str, None] = {}
        self.defeats: dict[str, str] = {}
        """How players have seen each foe put out of the fight."""
        self.deaths: dict[str, Event] = {}
        self.ending = "The fight is not over." if has_turns else ""

    def add(self, step: FoldStep) -> None:
        event, before, after = step
        ids = event.order if type(event) is FightBegan else sorted(page_index.characters_in([event]))
        pair = clash(step)
        for who in after.characters.among(ids):
            if self.has_turns or pair or who.name in self.sheets or isinstance(event, Harmed | Glimpsed):
                self.sheets[who.name] = who
        if pair:
            self.clashes[pair] = None
        elif isinstance(event, Harmed) and event.source and self.has_turns:
            self.dangers[source_in_words(event.by, event.source)] = None
        if kind_of(step) in FALLS:
            self.fallen[before.characters[event.who].name] = None
        if defeat := defeat_in(event):
            self.defeats[before.characters[event.who].name] = defeat
        elif pair and pair[0] in self.defeats:  # who is back on their feet
            del self.defeats[pair[0]]
        if event.withdraws and event.who in before.characters:
            self.withdrawn[before.characters[event.who].name] = None

    def end(self, state: State) -> None:
        """`state` is the last in which it was on."""
        self.ending = f"The fight ends {moment}." if self.has_turns and (moment := when(state)) else ""

    def text(self) -> str:
        known = sorted(self.sheets, key=lambda name: (place_of(self.sheets[name].id), name))
        party = [name for name in known if not self.sheets[name].npc]
        others = dict.fromkeys(name for names in (known, *self.clashes) for name in names if name not in party)
        enemies = {name for pair in self.clashes if set(pair) & set(party) for name in pair}
        allies = [
            name
            for name in others
            if name not in enemies and any(by == name and to in enemies for by, to in self.clashes)
        ]
        foes = [name for name in others if name not in allies]
        against = listed(_counted(foes) or self.dangers, most=NAMES_SHOWN)
        fates = [*self._foes(foes), *self._friends([*party, *allies])]
        if party and against:
            if self.has_turns and not any(name in (*self.fallen, *self.withdrawn, *self.deaths) for name in party):
                fates.append("no one in the party falls")
            clauses = [f"{_clause([*party, *allies], 'fights')} {against}", *fates, self.ending]
        elif self.clashes and (against or self.has_turns):
            clauses = [f"{against or listed(party)} fight among themselves", *fates, self.ending]
        else:  # this reader has seen no foe
            clauses = fates
        return " ".join(sentence(capitalised(clause)) for clause in clauses if clause)

    def _foes(self, foes: list[str]) -> Iterator[str]:
        """How the foes end up, the dead first. Players have no foe's sheet, so are not told who is left standing."""
        states = {name: self._state_of(name) for name in foes}
        for words in sorted(dict.fromkeys(filter(None, states.values())), key=lambda words: words != "dies"):
            yield _clause([name for name in foes if states[name] == words], words)
        standing = [name for name in foes if not states[name] and name in self.sheets and self.sheets[name].game]
        if standing and self.has_turns:
            yield _clause(standing, "is left standing")

    def _friends(self, friends: list[str]) -> Iterator[str]:
        alike: dict[str, list[str]] = {}
        for name in friends:
            if name not in self.deaths and (name in self.fallen or name in self.withdrawn):
                alike.setdefault(self._state_of(name) or "goes down, but is back up by the end", []).append(name)
        yield from (_clause(names, words) for words, names in alike.items())
        for name in friends:
            if name in self.deaths:
                yield death(name, self.deaths[name])

    def _state_of(self, name: str) -> str:
        """What has become of someone, or nothing if they are still in the fight for all that this reader knows."""
        who = self.sheets.get(name)
        if name in self.deaths:
            return "dies"
        if name in self.withdrawn:
            return "concedes"
        if name in self.defeats:
            return self.defeats[name]
        if not (who and who.game) or who.dead or who.status == "alive":
            return ""
        if who.is_beaten:
            return "is taken out"
        return "is left " + text_of(who).statuses.get(who.status, {"stable": "unconscious"}.get(who.status, who.status))


def _clause(names: list[str], words: str) -> str:
    return agreeing(names, words, NAMES_SHOWN)


def _counted(names: Iterable[str]) -> list[str]:
    """Names, with Wolf1 and Wolf2 as `Wolf x2`."""
    stems = {name: name.rstrip(digits).strip() for name in names}
    counts = Counter(stems.values())
    return list(dict.fromkeys(stack(stem, counts[stem]) if counts[stem] > 1 else name for name, stem in stems.items()))
