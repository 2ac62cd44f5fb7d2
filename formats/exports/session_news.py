"""What someone who missed a session would want to know, as plain sentences under a few headings."""

from collections import Counter
from collections.abc import Iterator

from wyrdlog.app.text.deeds import capitalised
from wyrdlog.app.text.differences import with_the
from wyrdlog.app.text.fates import FALLS, WORDS, agreeing, kind_of
from wyrdlog.app.text.narration import tell
from wyrdlog.app.text.shared_events import stack
from wyrdlog.formats.exports.fight_news import FightNews, clash, death
from wyrdlog.formats.exports.ruling_news import RulingNews
from wyrdlog.ledger.events import Event, core
from wyrdlog.ledger.events.codec import decode
from wyrdlog.projections import versions
from wyrdlog.projections.character import Character, Count
from wyrdlog.projections.queries.deaths import Deaths
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.public import is_a_death
from wyrdlog.projections.queries.replayed_entries import FoldStep, ReplayedEntry
from wyrdlog.projections.versions import Position
from wyrdlog.wording import listed, sentence

LULL = 600
"""A wait of this many seconds ends a fight that has no turns."""
TOLD_APART = (core.FightBegan, core.FightEnded, core.Disputed, core.Upheld, core.ItemGained, core.ItemDropped)


class SessionNews:
    """`first` is where the recap begins, and `held` are the deaths that holds keep or reverse."""

    def __init__(self, view: HistoryView, first: Position, held: Deaths) -> None:
        self.view, self.first, self.held = view, first, held
        self.story: list[str | FightNews] = []
        self.newcomers: list[str] = []
        self.fight: FightNews | None = None
        self.rulings = RulingNews(view, held)
        self.won: dict[str, Counter[tuple[str, bool]]] = {}
        """For each name, how much they gained of each thing, and whether that is an item."""
        self.spent: dict[str, Counter[tuple[str, bool]]] = {}

    def sections(self) -> dict[str, list[str]]:
        arrivals = [f"{capitalised(agreeing(self.newcomers, WORDS['joins'][0], len(self.newcomers)))}."]
        story = [text for item in self.story if (text := item if isinstance(item, str) else item.text())]
        return {
            "": arrivals * bool(self.newcomers) + story,
            "Won and spent": [*_totals(self.won, "gains"), *_totals(self.spent, "parts with")],
            "Rulings": self.rulings.items(),
        }

    def add(self, replayed: ReplayedEntry) -> None:
        if not replayed.versions:
            self._add_correction(replayed)
            return
        fight, told = self.fight, list[FoldStep]()
        for step in replayed.steps:
            self._follow_the_fight(step)
            fight = self.fight or fight
            who = step.before.characters.get(step.event.who) or step.after.characters.get(step.event.who)
            if who and is_a_death(step.event):
                if self.held.get((who.id, replayed.number), True):
                    self._add_death(who.name, step.event)
            elif who and not who.npc and kind_of(step) == "joins" and not who.succeeds:
                self.newcomers.append(who.name)
            elif who and not who.npc and self._add_gain(step, who):
                continue
            elif self._is_news(step, who):
                told.append(step)
        self._add_kept_deaths(replayed)
        if told:
            why = replayed.entry.why if replayed.version.entry == replayed.version.root else ""
            self.story.append(" ".join([*_sentences(told), *([sentence(f"The reason: {why}")] if why else [])]))
        self.rulings.add(replayed, fight.deaths if fight else ())

    def _add_correction(self, correction: ReplayedEntry) -> None:
        """A correction of play from before the recap begins is news of the session in which it was made."""
        history = self.view.history
        places = filter(None, map(versions.place_rewritten_by, decode(correction.entry.events)))
        latest = [known[-1] for known in versions.of_places(history.store, places, history.head).values()]
        for replayed in self.view.places([version for version in latest if version.position < self.first]):
            self.rulings.add(replayed, only=correction.number)

    def _follow_the_fight(self, step: FoldStep) -> None:
        event, before, after = step
        if self.fight:
            is_a_lull = type(event) is core.TimePassed and event.seconds >= LULL
            is_cut_short = is_a_lull or type(event) in (core.PeriodBegan, core.PeriodEnded) or after.fight
            if type(event) is core.FightBegan or (not after.fight if self.fight.has_turns else is_cut_short):
                self.fight.end(before)
                self.fight = None
        if not self.fight and (after.fight or clash(step)):
            self.fight = FightNews(has_turns=bool(after.fight))
            self.story.append(self.fight)
        if self.fight:
            self.fight.add(step)

    def _add_death(self, name: str, event: Event) -> None:
        if self.fight and name in self.fight.sheets:
            self.fight.deaths[name] = event
        else:
            self.story.append(death(name, event))

    def _add_kept_deaths(self, replayed: ReplayedEntry) -> None:
        """The deaths that the table played here, which a hold keeps though the corrected entry lacks them."""
        if self.held and len(replayed.versions) > 1:
            earlier = (event for version in replayed.versions for event in decode(version.events))
            for id, event in {event.who: event for event in earlier if is_a_death(event)}.items():
                is_told = any(is_a_death(one) and one.who == id for one in replayed.events)
                if self.held.get((id, replayed.number)) and not is_told and (name := self.view.name_in(replayed, id)):
                    self._add_death(name, event)

    def _add_gain(self, step: FoldStep, who: Character) -> bool:
        """Count money, experience and gear, but not what a rest refills. Returns whether the event is one of those."""
        event = step.event
        if type(event) is core.Counted:
            if not event.refill and step.after.characters[who.id].counts.get(event.thing, Count()).refills == "never":
                totals = self.won if event.amount > 0 else self.spent
                totals.setdefault(who.name, Counter())[event.thing, False] += abs(event.amount)
        elif type(event) is core.ItemGained:
            self.won.setdefault(who.name, Counter())[event.name, True] += event.count
        elif type(event) is core.ItemDropped:
            thing, won = (who.items[event.item].name, True), self.won.setdefault(who.name, Counter())
            just_won = min(won[thing], event.count)
            won[thing] -= just_won
            self.spent.setdefault(who.name, Counter())[thing] += event.count - just_won
        else:
            return False
        return True

    def _is_news(self, step: FoldStep, who: Character | None) -> bool:
        event, kind = step.event, kind_of(step)
        if type(event) is core.Noted:
            return True
        if type(event) is core.PeriodBegan:
            return event.period != "session" and bool(event.title)
        if who and who.npc:  # how a foe fell is told with the fight, and their gear does not matter
            return kind == "returns"
        if (
            kind in FALLS
            or event.withdraws
            or (event.lasts and who and who.status != "alive" and not (kind or who.dead))
        ):
            return not self.fight
        if type(event) is core.Adjusted and not kind:
            return event.field == "level" or event.field.startswith("max_")
        return kind == "returns" or (event.lasts and not isinstance(event, TOLD_APART))


def _sentences(steps: list[FoldStep]) -> list[str]:
    """An entry's news. A return to life or an arrival stands for all that it does to the sheet."""
    fates: dict[str, list[str]] = {}
    summed_up = set()
    for step in steps:
        if (kind := kind_of(step)) in ("joins", "returns", "falls"):
            fates.setdefault(WORDS[kind][0], []).append(step.after.characters[step.event.who].name)
            summed_up.add(step.event.who)
    others = [step for step in steps if step.event.who not in summed_up]
    plain = [text for step in others if (text := _plain(step))]
    told = [line.text for line in tell([step for step in others if not _plain(step)])]
    return [*(f"{capitalised(agreeing(names, words))}." for words, names in fates.items()), *plain, *told]


def _plain(step: FoldStep) -> str:
    """A note or a scene in the GM's own words."""
    event, _, after = step
    if type(event) is core.Noted:
        who = after.characters.get(event.who)
        labels = ["secret"] * event.secret + ([f"about {who.name}"] if who else [])
        text = f"{event.text}." if event.text[-1:].isalnum() else event.text
        return f"{capitalised(', '.join(labels))}: {text}" if labels else text
    return sentence(f"Scene: {event.title}") if isinstance(event, core.PeriodBegan | core.SceneNamed) else ""


def _totals(totals: dict[str, Counter[tuple[str, bool]]], verb: str) -> Iterator[str]:
    """A sentence for each character, or for several who have the same amounts of things."""
    havers: dict[str, list[str]] = {}
    for name, things in totals.items():
        for (thing, is_an_item), count in (+things).items():
            item = with_the(thing) if count == 1 else stack(thing, count)
            havers.setdefault(item if is_an_item else f"{count:,} {thing}", []).append(name)
    alike: dict[tuple[str, ...], list[str]] = {}
    for what, names in havers.items():
        alike.setdefault(tuple(names), []).append(what)
    for group, whats in sorted(alike.items(), key=lambda pair: -len(pair[0])):
        each = " each" * (len(group) > 1)
        yield f"{capitalised(agreeing(group, verb, len(group)))} {listed(whats, most=len(whats))}{each}."
