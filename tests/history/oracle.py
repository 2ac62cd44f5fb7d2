"""A seeded state machine: play in all games, mixed with every kind of correction, undo, redo and merge.

Beside the ledger it keeps its own naive story, a plain list of commands. After each step, playing
that list from nothing must give the ledger's state, in the same order, and the events or the
reason for lapsing of every place. Every reply is also told as text. A hold is checked against what it
promises: after `--only` everyone else, and after `--until` everyone, is at every later place just as before.
Now and then a second machine plays on in a copy. Merged each way, the two must have one story and the same sheets.

docs/reliability.md has the command for a long run.
"""

import os
import shutil
from contextlib import closing
from copy import copy
from functools import lru_cache
from typing import NamedTuple

from tests.generated import check_invariants
from tests.gm import GM
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Died
from wyrdlog.ledger.events.history import Held, SheetRestored
from wyrdlog.ledger.notation import faces_of
from wyrdlog.ledger.refusal import Refusal
from wyrdlog.ledger.wording import quoted
from wyrdlog.projections.fold import after as after_events
from wyrdlog.projections.state import State
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import decide
from wyrdlog.rules.corrections.bystanders import keeping
from wyrdlog.rules.corrections.recall import StandIns
from wyrdlog.rules.dice import AMOUNT, DieWanted, LiveDice, Recorded, keyed

STEPS_A_CAMPAIGN = 50
CAMPAIGNS = int(os.environ.get("WYRDLOG_STEPS", 500)) // STEPS_A_CAMPAIGN
REPORTED = ("revised", "lapsed", "sheets", "fates", "held")


def identity(state):
    return state.setting(), tuple(who.frozen() for who in state.characters.values())


class Told(NamedTuple):
    number: int
    command: object
    dice: dict
    is_out: bool = False


class Machine:
    def __init__(self, gm, random, opening, lines, folder):
        self.gm, self.random, self.lines, self.folder = gm, random, lines, folder
        self.laptop, self.is_apart = None, False
        self.has_tangled_holds = False
        """Since the copies parted, it has undone a `lift`, or removed one correction's holds from among others."""
        self.was_owed = False
        """Since the copies parted, one of its own corrections has been owed dice."""
        self.steps = []
        """Its own, and its laptop's."""
        self.story = []
        self.undoable, self.redoable = [], []
        self.ever_rolled = {}
        self.as_recorded = {}
        for line in opening.strip().splitlines():
            self.write(line)
        self.undoable.pop(0)

    @property
    def campaign(self):
        return self.gm.table.campaign

    def step(self):
        moves = [self.play] * 10 + [self.strike, self.amend, self.insert, self.undo] * 2
        moves += [self.lift, self.reinstate, self.add_option, self.misread, self.redo, self.dispute]
        if not self.is_apart and self.random.random() < 1 / 16:
            self.merge()
            return
        while True:
            head, holders = self.campaign.story.head, self.holders()
            try:
                (move := self.random.choice(moves))()
                break
            except Refusal:
                assert self.campaign.store.head().number == head
        self.steps.append(move.__name__)
        self.has_tangled_holds |= len(holders) > 1 and not holders <= self.holders()
        self.check()

    # Moves

    def play(self):
        self.write(next(self.lines))

    def dispute(self):
        self.write(f"{self.random.choice(['dispute', 'uphold'])} {self.some_place()} --why because")

    def write(self, line):
        number = self.gm.entry(line)
        self.became([*self.story, self.told(number)])

    def strike(self):
        numbers = {self.some_place() for _ in range(self.random.choice([1, 1, 2]))}
        self.correct(f"undo {' '.join(map(str, numbers))}")
        self.became([told._replace(is_out=True) if told.number in numbers else told for told in self.story])

    def reinstate(self):
        self.replace(self.random.choice([told.number for told in self.story if told.is_out] or [2]), "redo {}")

    def amend(self):
        self.replace(self.some_place(), "amend {} " + quoted(next(self.lines)))

    def add_option(self):
        self.replace(self.some_place(), "amend {} " + self.random.choice(["--bonus 9", "--bonus -9", "--bypass"]))

    def misread(self):
        number = self.some_place()
        for key in list(keyed(decode(self.campaign.story.place(number).versions[-1].events)))[:1]:
            face = self.random.choice(faces_of(key[2]))
            return self.replace(number, f"amend {{}} --die 1={face}", misread={key: face})
        raise Refusal("It has no dice.", "")

    def replace(self, number, line, misread=None):
        self.correct(line.format(number))
        new = self.told(number)
        for key, face in (misread or {}).items():
            assert key not in new.dice or new.dice[key].face == face
            if key in new.dice:
                self.ever_rolled[number] = self.ever_rolled[number] | {key: new.dice[key]}
        self.became([new if told.number == number else told for told in self.story])

    def insert(self):
        anchor = self.some_place()
        number = self.correct(f"insert {anchor} {quoted(next(self.lines))}")
        at = [told.number for told in self.story].index(anchor)
        self.became([*self.story[:at], self.told(number), *self.story[at:]])

    def lift(self):
        self.correct(f"lift {self.random.choice(sorted(self.holders()) or [1])}", may_be_scoped=False)
        self.became(self.story)

    def undo(self):
        holders = self.holders()
        self.step_back_or_on("undo")
        self.has_tangled_holds |= not self.holders() <= holders
        self.redoable.append(self.story)
        self.go_back_to(self.undoable.pop())

    def redo(self):
        self.step_back_or_on("redo")
        self.undoable.append(self.story)
        self.go_back_to(self.redoable.pop())

    # Two copies

    def merge(self):
        """The laptop is a fresh copy, or the one from last time. It merges ours from before our merge, or after."""
        if self.laptop is None or self.random.random() < 0.5:
            self.laptop = self.parted()
        laptop, self.is_apart = self.laptop, True
        for _ in range(self.random.randint(2, 12)):
            self.random.choice([self, laptop]).step()
        self.is_apart, before = False, self.copied()
        was_owed_dice = self.take_in(laptop.copied())  # which the laptop would otherwise roll for itself
        laptop.take_in(self.copied() if was_owed_dice or self.random.random() < 0.5 else before)
        is_tangled = self.has_tangled_holds or laptop.has_tangled_holds  # the limit in docs/merging.md
        if not is_tangled and not self.rolled_a_die_apart(laptop):
            for ours, theirs in zip(self.outline(), laptop.outline(), strict=True):
                assert all(mine == other or None in (mine, other) for mine, other in zip(ours, theirs, strict=True))
            assert sheets(self.gm) == sheets(laptop.gm)
        for ours, theirs in ((self, laptop), (laptop, self)):
            again = ours.gm.play(f"merge {quoted(theirs.copied())} {'--dry-run' * is_tangled}")
            assert (again["merged"], again.get("entry")) == (0, None)

    def rolled_a_die_apart(self, laptop):
        """A correction in one copy was owed a die that the other has rolled too: another limit in docs/merging.md."""
        places = zip(self.outline(), laptop.outline(), strict=False)
        dice = (pair for mine, other in places for pair in zip(mine[2] or (), other[2] or (), strict=False))
        return any(
            face != other and (late or other_late) and late <= self.was_owed and other_late <= laptop.was_owed
            for (face, late), (other, other_late) in dice
        )

    def copied(self):
        """A SQLite file as it is, and PostgreSQL by way of an export."""
        path = str(self.folder / f"{len(list(self.folder.iterdir()))}.wyrd")
        if self.gm.address.endswith(".wyrd"):
            return shutil.copy(self.gm.address, path)
        self.gm.play(f"export {quoted(path + '.jsonl')}")
        with closing((restored := GM(path)).table):
            restored.play(f"import {quoted(path + '.jsonl')}")
        return path

    def parted(self):
        if self.laptop:
            self.laptop.gm.table.close()
        self.has_tangled_holds = self.was_owed = False
        laptop = copy(self)
        laptop.gm, laptop.is_apart = GM(self.copied(), author="Jo"), True
        for name in ("undoable", "redoable", "ever_rolled", "as_recorded"):
            setattr(laptop, name, copy(getattr(self, name)))
        return laptop

    def take_in(self, path):
        ours, rehearsed = [told.number for told in self.story], self.gm.play(f"merge {quoted(path)} --dry-run")
        done = self.gm.play(f"merge {quoted(path)} --roll-owed")
        if done["entry"] is None:
            return False
        if not rehearsed["owed"]:
            assert all(rehearsed[key] == done[key] for key in REPORTED)
        self.gm.play(f"log --entry {done['entry']}")
        latest = self.latest_versions()
        assert [place for place in latest if place in ours] == ours
        for place in done["named"]:  # whose dice may have been amended there
            self.ever_rolled[place] = self.ever_rolled.get(place, {}) | self.told(place).dice
        self.became([self.told(place)._replace(is_out=version.is_out) for place, version in latest.items()])
        self.check()
        return bool(rehearsed["owed"])

    def outline(self):
        """The story, in terms that are the same in both copies. The dice of those who are held count for nothing."""
        return [
            (version.verb, version.stands, faces(version) if version.stands and not version.after else None)
            for version in self.latest_versions().values()
            if not version.is_out
        ]

    # The naive story

    def some_place(self):
        """Mostly play, and sometimes the opening."""
        return self.random.choice(self.story[self.random.choice([1, 8, 8, 8]) :] or self.story).number

    def correct(self, line, may_be_scoped=True):
        scope, before = self.random.choice(["", "", "only", "until"]) * may_be_scoped, self.states()
        everyone = list(self.campaign.state.characters.values())
        only = self.random.sample(everyone, min(2, len(everyone)))[: self.random.randint(1, 2)]
        until = self.some_place()
        names = quoted(",".join(who.name for who in only))
        line += {"": "", "only": f" --only {names}", "until": f" --until {until}"}[scope]
        rehearsed = self.gm.play(f"{line} --dry-run\n{line} --dry-run --full")
        done = self.gm.play(f"{line} --roll-owed")
        self.gm.play(f"log --entry {done['entry']}")
        if not rehearsed["owed"]:
            assert all(rehearsed[key] == done[key] for key in REPORTED)
        self.was_owed |= bool(rehearsed["owed"])
        after = self.states()
        for place in before:
            if scope == "only":
                free = {id for state in (*before.values(), *after.values()) for id in ids_of(only, state)}
                assert others(before[place], free) == others(after[place], free), (line, place)
            elif scope == "until" and list(after).index(place) > list(after).index(until):
                assert identity(before[place]) == identity(after[place]), (line, place)
                assert place not in done["revised"] + done["lapsed"]
        return done["entry"]

    def holders(self):
        held = [event for version in self.latest_versions().values() for event in decode(version.played)]
        return {event.correction for event in held if isinstance(event, Held)}

    def states(self):
        """After each place, in story order."""
        state, found = State(), {}
        for place, version in self.latest_versions().items():
            state = found[place] = after_events(state, decode(version.played))
        return found

    def step_back_or_on(self, verb):
        assert self.gm.play(f"{verb} --dry-run")["sheets"] == self.gm.play(verb)["sheets"]

    def told(self, number):
        version = self.campaign.story.place(number).versions[-1]
        return Told(number, command_codec.load(version.verb, version.command), keyed(decode(version.events)))

    def became(self, story):
        self.undoable.append(self.story)
        self.redoable = []
        latest = self.latest_versions()
        for told in story:  # no correction ever rolls a die again
            known, dice = self.ever_rolled.get(told.number, {}), keyed(decode(latest[told.number].events))
            assert all(known.get(key, die).face == die.face for key, die in dice.items())
            self.ever_rolled[told.number] = known | dice
        self.story = [told._replace(dice=self.ever_rolled[told.number]) for told in story]

    def go_back_to(self, story):
        """A place that was not there yet stays where it is, undone."""
        then = {told.number: told for told in story}
        self.story = [then.get(told.number) or told._replace(is_out=True) for told in self.story]
        for told in self.story:
            self.ever_rolled[told.number] = self.ever_rolled[told.number] | told.dice

    def latest_versions(self):
        return latest_versions(self.campaign.story)

    def oracle(self):
        """Holds are taken as they are stored, since `correct` has checked them. All else is decided here."""
        state, outcomes, no_more, latest = State(), {}, LiveDice(), self.latest_versions()
        no_more.asks_for = "table"
        for number, command, _, is_out in self.story:
            state = after_events(state, decode(latest[number].before or "[]"))
            hold, rolled = decode(latest[number].after or "[]"), self.ever_rolled[number]
            held = {event.who for event in hold}
            try:
                if not is_out:
                    turn = decide(command, state, Recorded(rolled, StandIns() if held else no_more), number)
                    # An amount that falls only on the held is not rolled, even if a `lift` since undone once rolled it.
                    kept = keyed(decode(latest[number].events)) if held else rolled
                    unrolled = [
                        die for key, die in keyed(turn.events).items() if key not in (rolled if key.owner else kept)
                    ]
                    events = [event for event in turn.events if not any(event is die for die in unrolled)]
                    outcomes[number] = keeping(held, [], events)
                    state = after_events(state, outcomes[number])
            except DieWanted:
                raise AssertionError(f"entry {number} needs a die that the ledger never rolled") from None
            except Refusal as lapse:
                outcomes[number] = lapse.cause
            state = after_events(state, hold)
        return state, outcomes

    def check(self):
        (expected, outcomes), story = self.oracle(), self.campaign.story
        in_story = [version for version in self.latest_versions().values() if not version.is_out]
        assert [version.place for version in in_story] == list(outcomes)
        for version in in_story:
            stored, decided = version.reason or decode(version.events), outcomes[version.place]
            if version.after and version.stands:  # when an amount is first needed can turn on a held one's stand-in
                stored, decided = (sorted(events, key=is_an_amount) for events in (stored, decided))
            assert stored == decided, version.place
        check_invariants(expected)
        self.check_graves()
        for state in (self.campaign.state, story.state(), story.replay()[0]):  # held, by snapshots, and without
            assert state == expected
            assert identity(state) == identity(expected)
        self.as_recorded[story.head] = expected
        self.check_as_recorded(self.random.sample(list(self.as_recorded), 1))

    def check_graves(self):
        """Whoever lies dead has a death on record, and no hold reverses one that is not there."""
        deaths = set()
        for place, version in self.latest_versions().items():
            for event in decode(version.played):
                if isinstance(event, Died):
                    deaths.add((event.who, place))
                elif isinstance(event, SheetRestored):
                    undone = {(event.who, at) for at in event.reversed_deaths}
                    assert deaths >= undone
                    deaths = deaths - undone | {(event.who, death.place) for death in event.played_deaths}
        for who in self.campaign.state.characters.values():
            assert not who.dead or any(id == who.id for id, _ in deaths), who.name

    def check_as_recorded(self, heads):
        for head in heads:
            assert self.campaign.story.as_recorded(head).state() == self.as_recorded[head]


@lru_cache(maxsize=1)
def latest_versions(story):
    places = (place for page in range(1, story.last_page + 1) for place in story.page(page))
    return {place.number: place.versions[-1] for place in places if place.versions}


def is_an_amount(event):
    return getattr(event, "purpose", "") == AMOUNT


def faces(version):
    return [(die.face, die.late) for die in keyed(decode(version.events)).values()]


def ids_of(characters, state):
    return [id for id, who in state.characters.items() if who.name in [one.name for one in characters]]


def others(state, free):
    return {id: who.frozen() for id, who in state.characters.items() if id not in free}


def sheets(gm):
    characters = gm.play("show")["characters"]
    return [{key: value for key, value in who.items() if key not in ("id", "succeeds")} for who in characters]


def run(gm, random, opening, lines, folder):
    machine = Machine(gm, random, opening, lines, folder)
    while len(machine.steps) < STEPS_A_CAMPAIGN:
        machine.step()
    machine.check_as_recorded(machine.as_recorded)
    assert gm.play("verify")["healed"] is False
    gm.play("rebuild")
    machine.check_as_recorded(machine.as_recorded)
    assert gm.play("log --all")["entries"]
    assert gm.play("log --all --players")["entries"]
    for who in machine.campaign.state.characters.values():
        try:
            assert not who.dead or gm.play(f"audit {quoted(who.name)}")["cause"]
        except Refusal as refusal:
            if not (machine.laptop and "another copy" in refusal.cause):  # the limit in docs/merging.md
                raise
    if machine.laptop:
        machine.laptop.gm.table.close()
