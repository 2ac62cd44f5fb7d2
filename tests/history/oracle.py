"""A seeded state machine: play in all games, mixed with every kind of correction, undo and redo.

Beside the ledger it keeps its own naive history, a plain list of commands. After each step, playing that list from
nothing must give the ledger's state, in the same order, and the events or the reason for lapsing of every place.
Every reply is also told as text. `oracle_holds.py` has what is asked of holds, and `oracle_copies.py` plays three
of these machines and merges them. A line that the product refuses must write nothing. No check is ever skipped.

docs/reliability.md has the command for a long run.
"""

import os
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from tests.generated import check_invariants
from tests.history import oracle_holds
from wyrdlog.games.fifth.events import RegenerationFellDue
from wyrdlog.ledger.events import Tested
from wyrdlog.ledger.events.actions import ActionUsed
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Died, Placed, RechargeRolled, RoundBegan
from wyrdlog.ledger.events.corrections import SheetRestored
from wyrdlog.ledger.events.effects import EffectActed, EffectEnded, EffectGained, NumberShifted
from wyrdlog.ledger.notation import faces_of
from wyrdlog.projections.fold import after
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal, Unreadable
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Choice
from wyrdlog.rules.corrections.recorded_dice import command_of, decide_with
from wyrdlog.rules.corrections.redecide import held_ids
from wyrdlog.rules.dice import keyed
from wyrdlog.rules.fields import PARTY, Kind
from wyrdlog.wording import quoted

STEPS_A_CAMPAIGN = 50
CAMPAIGNS = int(os.environ.get("WYRDLOG_STEPS", 500)) // STEPS_A_CAMPAIGN
FIRST_SEED = int(os.environ.get("WYRDLOG_SEED", 0))
REPORTED = ("revised", "lapsed", "sheets", "fates", "held")


def seeds(share):
    """The seeds for a test that plays this share of `CAMPAIGNS`."""
    return range(FIRST_SEED, FIRST_SEED + max(1, int(CAMPAIGNS * share)))


class Told(NamedTuple):
    number: int
    command: object
    dice: dict
    is_out: bool = False


class Machine:
    """One copy. Each write is given a reason that no other has, by which it is known in every copy."""

    def __init__(self, gm, random, lines, reasons):
        self.gm, self.random, self.lines, self.reasons = gm, random, lines, reasons
        self.counts = Counter()
        self.history = []
        self.undoable, self.redoable = [], []
        self.ever_rolled = {}
        self.as_recorded = {}
        self.holds = {}
        self.replaced = {}
        """For each correction, the places that it edited, as they were before."""
        self.edits = {}
        """For each place, by its reason, the reasons of all the edits of it that this copy has."""
        self.brought = {}
        """For each merge that stands, the reasons that it added to `edits`."""

    def open_with(self, opening, lines_before):
        """`lines_before` lines are played before the first step, so that there is already much to correct."""
        for line in opening.strip().splitlines():
            self.write(line)
        self.undoable.pop(0)
        for _ in range(lines_before):
            with suppress(Refusal):
                self.play()

    @property
    def campaign(self):
        return self.gm.client.campaign

    def step(self):
        moves = [self.play] * 10 + [self.strike, self.amend, self.insert, self.undo] * 2
        moves += [self.lift, self.reinstate, self.add_option, self.misread, self.redo, self.dispute, self.reverse]
        while True:
            head = self.campaign.history.head
            try:
                (move := self.random.choice(moves))()
                break
            except Refusal as refusal:
                assert not isinstance(refusal, Unreadable)
                assert self.campaign.store.head().number == head
        self.counts[move.__name__] += 1
        self.check()

    def say(self, line):
        self.reason = next(self.reasons)
        return self.gm.play(f"{line} --why {self.reason}")

    # Moves

    def play(self):
        line = next(self.lines)
        (self.react if line.startswith("react ") else self.write)(line)

    def react(self, line):
        """It goes just before a blow that stands: one at its user, one at or by whomever it names, or a turn's save."""
        latest = self.latest_versions()
        number = self.correct(line) if self.random.random() < 0.5 else self.say(line)["entry"]
        reaction, at = self.told(number), len(self.history)
        for blow in self.latest_versions()[number].path[-2:-1]:
            at = [told.number for told in self.history].index(blow)
            assert latest[blow].stands and reaction.command.is_a_reaction
            answered, named = self.history[at].command, {*reaction.command.targets}
            assert (
                answered.subjects() & {*reaction.command.who, *named, PARTY}
                or answered.named(Kind.NAMES, Kind.SOURCE) & named
                or (latest[blow].verb in ("next", "fight") and '"success":false' in latest[blow].events)
            )
        self.became([*self.history[:at], reaction, *self.history[at:]])
        self.counts["react"] += 1

    def dispute(self):
        self.write(f"{self.random.choice(['dispute', 'uphold'])} {self.some_place()}")

    def write(self, line):
        number = self.say(line)["entry"]
        self.became([*self.history, self.told(number)])

    def strike(self):
        numbers = {self.some_place() for _ in range(self.random.choice([1, 1, 2]))}
        self.correct(f"undo {' '.join(map(str, numbers))}")
        self.became([told._replace(is_out=True) if told.number in numbers else told for told in self.history], numbers)

    def reinstate(self):
        self.replace(self.random.choice([told.number for told in self.history if told.is_out] or [2]), "redo {}")

    def amend(self):
        self.replace(self.some_place(), "amend {} " + quoted(next(self.lines)))

    def add_option(self):
        options = ["--bonus 9", "--bonus -9", "--bypass", "--secret", "--npc", "--free", "--level 3"]
        self.replace(self.some_place(), "amend {} " + self.random.choice(options))

    def misread(self):
        number = self.some_place()
        for key in list(keyed(decode(self.campaign.history.place(number).versions[-1].events)))[:1]:
            face = self.random.choice(faces_of(key[2]))
            return self.replace(number, f"amend {{}} --die 1={face}", misread={key: face})
        raise Refusal("It has no dice.", "")

    def replace(self, number, line, misread=None):
        self.correct(line.replace("{}", str(number), 1))
        new = self.told(number)
        for key, face in (misread or {}).items():
            assert key not in new.dice or new.dice[key].face == face
            if key in new.dice:
                self.ever_rolled[number] = self.ever_rolled[number] | {key: new.dice[key]}
        self.became([new if told.number == number else told for told in self.history], [number])

    def insert(self):
        anchor = self.some_place()
        number = self.correct(f"insert {anchor} {quoted(next(self.lines))}")
        at = [told.number for told in self.history].index(anchor)
        self.became([*self.history[:at], self.told(number), *self.history[at:]])

    def lift(self, number=None):
        holders = sorted(set().union(*(version.holders for version in self.latest_versions().values())))
        self.correct(f"lift {number or self.random.choice(holders or [1])}")
        self.became(self.history)

    def reverse(self):
        """`undo N`, of a correction or a merge."""
        number = self.random.choice([number for number in self.replaced if number not in self.ever_rolled] or [1])
        self.correct(f"undo {number}")
        then, latest = self.replaced[number], self.latest_versions()
        for place, told in then.items():
            if not told.is_out and latest[place].stands:
                dice = self.told(place).dice
                assert all(told.dice.get(key, die).face == die.face for key, die in dice.items())
                self.ever_rolled[place] = self.ever_rolled[place] | dice
        history = [then.get(told.number, told) for told in self.history]
        if self.campaign.store.entry(number).verb != "merge":
            return self.became(history, then)
        self.became(history)
        self.replaced.pop(self.campaign.history.head)
        return self.have_merged({merge: edits for merge, edits in self.brought.items() if merge != number})

    def have_merged(self, brought):
        edits = dict(self.edits)
        for merge in self.brought.keys() - brought.keys():
            edits |= {place: edits[place] - had for place, had in self.brought[merge].items()}
        for merge in brought.keys() - self.brought.keys():
            edits |= {place: edits.get(place, set()) | had for place, had in brought[merge].items()}
        self.edits, self.brought = edits, brought

    def undo(self):
        self.step_back_or_on("undo", self.undoable, self.redoable)

    def redo(self):
        self.step_back_or_on("redo", self.redoable, self.undoable)

    # The naive story

    def some_place(self):
        """A random place: mostly one of play, and sometimes one of the opening entries."""
        return self.random.choice(self.history[self.random.choice([1, 8, 8, 8]) :] or self.history).number

    def correct(self, line):
        scope, before = self.random.choice(["", "", "only", "until"]), self.states()
        everyone = list(self.campaign.state.characters.values())
        only = self.random.sample(everyone, min(2, len(everyone)))[: self.random.randint(1, 2)]
        until = self.some_place()
        names = quoted(",".join(who.name for who in only))
        line += {"": "", "only": f" --only {names}", "until": f" --until {until}"}[scope]
        try:
            dry_run = self.gm.play(f"{line} --dry-run\n{line} --dry-run --full")
        except Choice as choice:
            if choice.answers[0][0] != "--lift":
                raise
            self.counts["reached a hold"] += 1
            line += f" {' '.join(map(quoted, self.random.choice(choice.answers[:1] if scope else choice.answers)))}"
            dry_run = self.gm.play(f"{line} --dry-run")
        done = self.say(f"{line} --roll-owed")
        self.gm.play(f"log --entry {done['entry']}")
        if not dry_run["owed"]:
            assert all(dry_run[key] == done[key] for key in REPORTED)
        if scope == "only":
            oracle_holds.check_only({who.name for who in only}, before, self.states())
        elif scope == "until":
            oracle_holds.check_until(until, before, self.states())
        return done["entry"]

    def states(self):
        """The state after each place and its holds, in the history's order."""
        state, found = State(), {}
        for place, version in self.latest_versions().items():
            state = found[place] = after(state, decode(version.played))
        return found

    def step_back_or_on(self, verb, source, sink):
        dry_run, done = self.gm.play(f"{verb} --dry-run"), self.say(verb)
        assert dry_run["sheets"] == done["sheets"]
        sink.append((self.history, self.brought))
        history, brought = source.pop()
        then, was = {told.number: told for told in history}, self.history
        # A place that was not there yet stays where it is, undone.
        self.history = [then.get(told.number) or told._replace(is_out=True) for told in self.history]
        for told in self.history:
            self.ever_rolled[told.number] = self.ever_rolled[told.number] | told.dice
        if self.brought != brought:
            self.have_merged(brought)
        else:
            written = self.replaced.get(number := done[f"{verb}ne"], {}).keys() | {number} & self.ever_rolled.keys()
            self.note_edits(was, written)

    def told(self, number):
        version = self.campaign.history.place(number).versions[-1]
        return Told(number, command_codec.load(version.verb, version.command), keyed(decode(version.events)))

    def reason_of(self, place):
        return self.campaign.store.entry(place).why

    def became(self, history, ruled=()):
        self.undoable.append((was := self.history, self.brought))
        self.redoable = []
        latest = self.latest_versions()
        for told in history:  # no correction ever rolls a die again
            known, dice = self.ever_rolled.get(told.number, {}), keyed(decode(latest[told.number].events))
            if latest[told.number].stands or told.number not in self.ever_rolled:
                assert all(known.get(key, die).face == die.face for key, die in dice.items())
                self.ever_rolled[told.number] = known | dice
        self.history = [told._replace(dice=self.ever_rolled[told.number]) for told in history]
        self.note_edits(was, {*ruled} | {told.number for told in history} - {told.number for told in was})

    def note_edits(self, was, places):
        before = {told.number: told._replace(is_out=True) for told in self.history} | {
            told.number: told for told in was
        }
        self.replaced[self.campaign.history.head] = {place: before[place] for place in places}
        is_play = self.campaign.history.head in places  # a lift rules on no place, and is noted under none
        reasons = [*map(self.reason_of, places), *([] if is_play else [""])]
        self.edits = self.edits | {reason: self.edits.get(reason, set()) | {self.reason} for reason in reasons}

    def latest_versions(self):
        return latest_versions(self.campaign.history)

    def oracle(self):
        """Decide every command afresh. A hold is folded as it is stored, once it is seen to keep its promises."""
        state, latest = State(), self.latest_versions()
        assert [(told.number, told.is_out) for told in self.history] == [(at, v.is_out) for at, v in latest.items()]
        for number, command, _, is_out in self.history:
            version = latest[number]
            dice = self.ever_rolled[number]
            if version.stands and held_ids(version):  # which a `lift`, since undone, may have rolled more for
                dice = {key: dice[key] for key in keyed(decode(version.events))}
            tried = None if is_out else decide_with(dice, command, state, number)
            assert version.reason == (tried.reason if tried else ""), number
            state = oracle_holds.check_place(version, tried, state, self.holds)
        return state

    def check(self):
        expected, history = self.oracle(), self.campaign.history
        check_invariants(expected, is_held=any(version.holds for version in self.latest_versions().values()))
        self.check_graves()
        for state in (self.campaign.state, history.state(), history.replay()[0]):  # held, by snapshots, and without
            assert state.is_identical_to(expected)
            assert list(state.characters) == list(expected.characters)
        self.as_recorded[history.head] = expected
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
        return deaths

    def check_as_recorded(self, heads):
        for head in heads:
            assert self.campaign.history.as_recorded(head).state() == self.as_recorded[head]

    def check_at_the_end(self):
        gm = self.gm
        self.check_as_recorded(self.as_recorded)
        self.counts.update(lasting_things(self.latest_versions().values()))
        self.counts.update(uses(self.latest_versions().values()))
        assert gm.play("verify")["healed"] is False
        gm.play("rebuild")
        self.check_as_recorded(self.as_recorded)
        assert gm.play("log --all")["entries"]
        assert gm.play("log --all --players")["entries"]
        assert sum(who["deaths"] for who in gm.play("stats")["characters"]) == len(self.check_graves())
        for who in self.campaign.state.characters.values():
            assert not who.dead or gm.play(f"audit {quoted(who.name)}")["cause"]


def lasting_things(versions):
    """A word for each thing that effects and turns did in a history, so that a run can show that it reached them."""
    for version in versions:
        for event in decode(version.played):
            if type(event) is EffectEnded:
                yield f"ended: {event.why}"
            elif type(event) is RoundBegan and event.round == 3:
                yield "third round"
            elif isinstance(event, Tested) and event.applied:
                yield "changed roll"
            elif type(event) is SheetRestored and event.sheet and event.sheet["effects"]:
                yield "restored with effects"
            elif type(event) in (EffectGained, EffectActed, NumberShifted, Placed, RechargeRolled, RegenerationFellDue):
                yield event.tag


def uses(versions):
    """Likewise, a word for each kind of `use` in a history."""
    for version in (version for version in versions if version.verb == "use"):
        use, events = command_of(version), decode(version.played)
        yield f"use {version.standing}"
        kinds = {
            "with a cost": use.costs,
            "with then or else": any(step.link for step in use.steps),
            "shared out": any(step.share for step in use.steps),
            "with concentration": use.concentrates_on,
            "by a group": sum(type(event) is ActionUsed for event in events) > 1,
            "as an attack": use.as_an_attack,
            "as a reaction": use.is_a_reaction,
            "in secret": use.secret,
            "played again": version.entry != version.place,
            "held": version.holds,
        }
        yield from (f"use {kind}" for kind, is_so in kinds.items() if is_so and version.stands)


@lru_cache(maxsize=3)
def latest_versions(history):
    places = (place for page in range(1, history.last_page + 1) for place in history.page(page))
    return {place.number: place.versions[-1] for place in places if place.versions}
