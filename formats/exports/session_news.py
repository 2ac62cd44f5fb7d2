"""What someone who missed a session would want to know, as plain sentences under a few headings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from wyrdlog.app.access.accepted import reason_given
from wyrdlog.app.text.fates import FALLS, WORDS, kind_of
from wyrdlog.app.text.narration import statements
from wyrdlog.formats.exports.fight_news import FightNews, blame, clash, death
from wyrdlog.formats.exports.loot_news import LootNews
from wyrdlog.formats.exports.ruling_news import RulingNews, TurnedDeath
from wyrdlog.ledger.duration import DAY, spoken
from wyrdlog.ledger.events import Event, Harmed, core
from wyrdlog.ledger.events.codec import decode
from wyrdlog.projections import versions
from wyrdlog.projections.character import DYING, Character, is_player_character
from wyrdlog.projections.queries.as_played import AsPlayed
from wyrdlog.projections.queries.deaths import Deaths
from wyrdlog.projections.queries.notes import Note
from wyrdlog.projections.queries.public import is_a_death
from wyrdlog.projections.queries.replayed_entries import FoldStep, ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position
from wyrdlog.wording import agreeing, capitalised, listed, number_in_words, sentence

LULL = 600
"""A wait of this many seconds ends a fight that has no turns."""
UNTITLED = "Later"
TOLD_APART = (
    *(core.FightBegan, core.FightEnded, core.SceneNamed),
    *(core.Disputed, core.Upheld, core.ItemGained, core.ItemDropped),
)


@dataclass
class Time:
    """One rest or long wait, or several with nothing to tell between them."""

    is_a_rest: bool
    seconds: int = 0
    news: dict[str, None] = field(default_factory=dict)

    def text(self) -> str:
        length = spoken(self.seconds)
        passing = f"{length} {'passes' if length.split()[:-1] == ['1'] else 'pass'}."
        return " ".join([f"There is a rest of {length}." if self.is_a_rest else passing, *self.news])


@dataclass
class Shared:
    """What befalls one character, or several in a row. The words are written for one."""

    words: str
    names: list[str] = field(default_factory=list)

    def text(self) -> str:
        return sentence(capitalised(agreeing(self.names, self.words, len(self.names))))


Story = list[str | FightNews | Time | Shared]


@dataclass
class Scene:
    title: str = ""
    story: Story = field(default_factory=list)


class SessionNews:
    """One session's news, built up entry by entry.

    `first` is where the recap begins, and `held` are the deaths that holds keep or reverse.
    """

    def __init__(self, as_played: AsPlayed, first: Position, held: Deaths, overturned: Sequence[TurnedDeath]) -> None:
        self.view, self.as_played = as_played.view, as_played
        self.first, self.held, self.overturned = first, held, overturned
        self.scenes = [Scene()]
        self.fight: FightNews | None = None
        self.rulings = RulingNews(self.view, held, as_played.stretches)
        self.loot = LootNews()
        self.died: dict[str, Position] = {}
        """Where the story last had each character die, by id."""
        self.ended: State | None = None
        """The state at `session end`, once that has come."""

    @property
    def story(self) -> Story:
        return self.scenes[-1].story

    def sections(self) -> list[tuple[str, list[str]]]:
        """Each heading, with what goes under it. A scene with no title needs one only to end a scene that has."""
        found: list[tuple[str, list[str]]] = [("", [])]
        for scene in self.scenes:
            if told := [text for item in scene.story if (text := item if isinstance(item, str) else item.text())]:
                if not scene.title and found[-1][0] in ("", UNTITLED):
                    found[-1][1].extend(told)
                else:
                    found.append((scene.title or UNTITLED, told))
        return [*found, ("Won and spent", self.loot.items()), ("Rulings", self.rulings.items())]

    def add(self, replayed: ReplayedEntry) -> None:
        if not replayed.versions:
            self._add_correction(replayed)
            return
        fight = self.fight
        if played := self.as_played.entry(replayed):
            why = reason_given(replayed.entry.why) if played.version.entry == played.version.root else ""
            fight = self._add_play(played, why)
        self._add_kept_deaths(replayed, played.events if played else ())
        self.rulings.add(replayed, fight.deaths if fight else ())
        if any(type(event) is core.PeriodEnded and event.period == "session" for event in replayed.events):
            self.scenes.append(Scene("After the session"))
            self.ended = replayed.after

    def _add_play(self, replayed: ReplayedEntry, why: str) -> FightNews | None:
        """Returns the fight that the entry is part of, if any."""
        fight, told, events = self.fight, list[FoldStep](), list[Event]()
        for step in replayed.steps:
            events.append(event := step.event)
            self._follow_the_fight(step, events)
            self._follow_the_time(step)
            self.loot.add(step)
            fight = self.fight or fight
            who = step.before.characters.get(event.who) or step.after.characters.get(event.who)
            if who and is_a_death(event):
                if self.held.get((who.id, replayed.number), True):
                    self._tell(replayed, told)
                    told = []
                    self._add_death(replayed, event, events)
            elif who and not who.npc and kind_of(step) == "joins" and not who.succeeds:
                if is_player_character(who):
                    self._add_arrival(who.name)
            elif who and not (who.npc or self._is_a_friend_fighting(who.id, step)) and (words := _recovery(step)):
                self._tell(replayed, told)
                told = []
                self._share(who.name, words)
            elif (
                type(event) is core.ConsequenceTaken and self.fight and who and self._is_a_friend_fighting(who.id, step)
            ):
                self.fight.add_consequence(who.name, event)
            elif self._is_news(step, who):
                told.append(step)
        self._tell(replayed, told, why)
        if not self.fight:
            self._add_wasting(replayed)
        return fight

    def _add_wasting(self, replayed: ReplayedEntry) -> None:
        """Tell of each player character whom passing time has harmed, and has left in danger but on their feet."""
        if not any(type(event) is core.TimePassed for event in replayed.events):
            return
        harmed = dict.fromkeys(event.who for event in replayed.events if isinstance(event, Harmed) and event.damage)
        for who in replayed.closing.characters.among(harmed):
            if not who.npc and who.status == "alive" and who.dangers():
                cause = blame(replayed.events, who.id, replayed.opening)
                self._meanwhile(f"{who.name} is left badly hurt{cause and f' by {cause}'}.")

    def _meanwhile(self, text: str) -> None:
        """Add a sentence to the rest or long wait that is being told, so that one in several parts stays one."""
        if self.story and isinstance(last := self.story[-1], Time):
            last.news[text] = None
        elif text not in self.story[-1:]:
            self.story.append(text)

    def _add_arrival(self, name: str) -> None:
        if self.fight and self.fight.has_turns:
            self.fight.add_news(f"{name} {WORDS['joins'][0]}")
        else:
            self._share(name, WORDS["joins"][0])

    def _share(self, name: str, words: str) -> None:
        if not (self.story and isinstance(last := self.story[-1], Shared) and last.words == words):
            self.story.append(last := Shared(words))
        last.names.append(name)

    def _tell(self, replayed: ReplayedEntry, steps: list[FoldStep], why: str = "") -> None:
        """What befalls those in a fight is told with the fight, so that it keeps its place among the deaths."""
        if not steps:
            return
        text = " ".join([*_sentences(steps, replayed.events), *self._outdated(replayed, steps)])
        text += f" {sentence(f'The reason: {why}')}" if why else ""
        if self.fight and all(
            type(step.event) is not core.Noted and self._is_a_friend_fighting(step.event.who, step) for step in steps
        ):
            self.fight.add_news(text)
        elif text:
            self.story.append(text)

    def _is_a_friend_fighting(self, id: str, step: FoldStep) -> bool:
        who = step.after.characters.get(id)
        return bool(self.fight and who and not who.npc and who.name in self.fight.sheets)

    def _outdated(self, replayed: ReplayedEntry, steps: list[FoldStep]) -> Iterator[str]:
        """A warning for a note that was written while someone whom it names was thought to have died."""
        position, written = replayed.version.position, replayed.version.ruled or replayed.number
        since = [one for one in self.overturned if one.position < position and written < one.by]
        for event, before, _ in steps:
            if type(event) is core.Noted:
                note = Note(replayed.number, position, event)
                named = (one for one in since if note.names(one.id, one.name) and not self._dies_anyway(one, before))
                if names := dict.fromkeys(f"{one.name}'s" for one in named):
                    deaths = "death was" if len(names) == 1 else "deaths were"
                    yield f"(Written before {listed(names)} {deaths} overturned.)"

    def _dies_anyway(self, overturned: TurnedDeath, state: State) -> bool:
        """Whether that life has ended by now all the same. Players have no foe's sheet to go by."""
        who = state.characters.get(overturned.id)
        has_ended = who and (who.dead or who.life > overturned.life)
        return bool(has_ended) or self.died.get(overturned.id, overturned.position) > overturned.position

    def _add_correction(self, correction: ReplayedEntry) -> None:
        """A correction of play from before the recap begins is news of the session in which it was made."""
        history = self.view.history
        places = filter(None, map(versions.place_rewritten_by, decode(correction.entry.events)))
        latest = [known[-1] for known in versions.of_places(history.store, places, history.head).values()]
        for replayed in self.view.places([version for version in latest if version.position < self.first]):
            self.rulings.add(replayed, only=correction.number)

    def _follow_the_fight(self, step: FoldStep, events: list[Event]) -> None:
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
            self.fight.add(step, events)

    def _follow_the_time(self, step: FoldStep) -> None:
        event = step.event
        if type(event) is core.PeriodBegan and event.period != "session" and (event.title or not self.ended):
            self.scenes.append(Scene(event.title))
        elif type(event) is core.SceneNamed:
            self.scenes[-1].title = event.title
        elif type(event) is core.TimePassed and event.seconds and (event.resting or event.seconds >= DAY):
            if not (self.story and isinstance(last := self.story[-1], Time) and last.is_a_rest == event.resting):
                self.story.append(last := Time(event.resting))
            last.seconds += event.seconds

    def _add_death(self, replayed: ReplayedEntry, event: Event, events: Sequence[Event]) -> None:
        """`events` are those that lead up to it."""
        if not (name := self.view.name_in(replayed, event.who)):
            return
        self.died[event.who] = replayed.version.position
        words = death(event, blame(events, event.who, replayed.opening))
        if self.fight and name in self.fight.sheets:
            self.fight.add_death(name, words)
        else:
            self._share(name, words)

    def _add_kept_deaths(self, replayed: ReplayedEntry, told: Sequence[Event]) -> None:
        """The deaths that a hold keeps but that `told` lacks. Players are not given a foe's as it was played."""
        if not self.held or len(replayed.versions) == 1:
            return
        earlier = [decode(version.events) for version in replayed.versions]
        deaths = {event.who: (event, events) for events in earlier for event in events if is_a_death(event)}
        for id, (event, events) in deaths.items():
            is_told = any(is_a_death(one) and one.who == id for one in told)
            if self.held.get((id, replayed.number)) and not is_told:
                self._add_death(replayed, event, events)

    def _is_news(self, step: FoldStep, who: Character | None) -> bool:
        event, kind = step.event, kind_of(step)
        if type(event) is core.Noted:
            return True
        if isinstance(event, TOLD_APART) or type(event) is core.RuleChanged:
            return False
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
        return kind == "returns" or event.lasts


def _recovery(step: FoldStep) -> str:
    """The words for someone whom an event leaves alive, and no longer dying."""
    was, now = (state.characters.get(step.event.who) for state in (step.before, step.after))
    if not (was and now and was.status == DYING) or now.dead or now.status == DYING:
        return ""
    return "is back up" if now.status == "alive" else "is stabilised"


def _sentences(steps: list[FoldStep], events: Sequence[Event]) -> list[str]:
    """An entry's news. A return to life or an arrival stands for all that it does to the sheet."""
    fates: dict[str, list[str]] = {}
    summed_up = set()
    for step in steps:
        if (kind := kind_of(step)) in ("joins", "returns", "falls"):
            by = kind == "falls" and blame(events, step.event.who, step.before)
            words = f"is felled by {by}" if by else WORDS[kind][0]
            fates.setdefault(words, []).append(step.after.characters[step.event.who].name)
            summed_up.add(step.event.who)
    told = [f"{capitalised(agreeing(names, words))}." for words, names in fates.items()]
    for plain, alike in groupby((step for step in steps if step.event.who not in summed_up), _plain):
        told += [plain] if plain else [line.text for line in statements(list(alike))]
    return told


def _plain(step: FoldStep) -> str:
    """A note in the GM's own words, or an event without the log's working, if there are such words for it."""
    event, before, after = step
    who = after.characters.get(event.who)
    if type(event) is core.Noted:
        labels = ["secret"] * event.secret + ([f"about {who.name}"] if who else [])
        text = f"{event.text}." if event.text[-1:].isalnum() else event.text
        return f"{capitalised(', '.join(labels))}: {text}" if labels else text
    if type(event) is core.RecoveryStarted and who:
        was = before.characters[who.id].consequences[event.consequence].text
        return f'{who.name}\'s "{was}" begins to mend' + (f', and is now "{event.text}".' if event.text != was else ".")
    if type(event) is core.Adjusted and who and not kind_of(step):
        words = number_in_words(event.field)
        return f"{who.name}'s {words[0].lower()}{words[1:]} is now {event.value:,}."
    return " ".join(sentence(line.deed) for line in statements([step]) if line.deed)
