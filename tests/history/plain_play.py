"""The chance of a death by deciding the stored commands again, with nothing watched, skipped or read in bands."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import accumulate
from math import sqrt
from random import Random

from wyrdlog.ledger.duration import ROUND, Duration
from wyrdlog.ledger.notation import faces_of
from wyrdlog.refusal import Refusal
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import decide
from wyrdlog.rules.common.time import Wait
from wyrdlog.rules.dice import Dice, Face, FunctionDice

MOST_PLAYS = 12_000
FAILS_DEATH_SAVES = Fraction(3239, 8000)
"""The chance that a dying character of the fifth edition dies, if left alone."""


class Unrolled(Exception):
    pass


class Given(Dice):
    def __init__(self, faces):
        self.faces = iter(faces)

    def face(self, call, reading=None):
        for face in self.faces:
            return Face(face)
        raise Unrolled(call.sides)


class PlainPlay:
    """The entries of a danger, for everyone.

    Short of the whole table, all but the victim and those on whom their effects rest are set back before each.
    """

    def __init__(self, replayed_entries, id, is_whole_table, trials):
        self.id, self.is_whole_table, self.trials = id, is_whole_table, trials
        self.commands = {p.number: command_codec.load(p.version.verb, p.version.command) for p in replayed_entries}

    def play(self, replayed, state, dice):
        if not self.is_whole_table:
            sheets, state, ids = state.characters, replayed.before.fork(), [self.id]
            for id in ids:
                state.characters.put(id, sheets[id])
                ids += {effect.by for effect in sheets[id].effects.values() if effect.rests_on} - {*ids}
        with suppress(Refusal):
            return decide(self.commands[replayed.number], state, dice, replayed.number).state
        return state

    def waits(self, state, dice):
        """After the last entry, one who is dying is left alone until something falls due."""
        who = state.characters[self.id]
        if who.status != "dying":
            return state
        wait = Wait(duration=Duration(min(who.timers.values(), default=ROUND) // ROUND, "round"), through=True)
        return decide(wait, state.only([self.id, *who.awaited_healers()]), dice, 0).state

    def enumerated(self, replayed_entries, start, falls=False):
        """Every face of every die, or None if that is too many. With `falls`, the chance of going down at all."""
        tables, self.plays = [(start, Fraction(1))], 0
        for replayed in replayed_entries:
            tables = [(state, chance) for state, chance in tables if not falls or self.status(state) == "alive"]
            if (tables := self.every_way(tables, partial(self.play, replayed))) is None:
                return None
        if falls:
            return 1 - sum(chance for state, chance in tables if self.status(state) == "alive")
        deaths = 0
        while tables:
            deaths += sum(chance for state, chance in tables if state.characters[self.id].dead)
            tables = self.every_way([table for table in tables if self.status(table[0]) == "dying"], self.waits)
        return None if tables is None else deaths

    def status(self, state):
        return state.characters[self.id].status

    def every_way(self, tables, play):
        untried, states, chances = [(state, (), chance) for state, chance in tables], {}, Counter()
        while untried:
            self.plays += 1
            if self.plays > MOST_PLAYS:
                return None
            state, faces, chance = untried.pop()
            try:
                end = play(state, Given(faces))
            except Unrolled as die:
                sides = faces_of(die.args[0])
                untried += [(state, (*faces, face), chance / len(sides)) for face in sides]
            else:
                states[key := repr(list(end.characters.values()))] = end
                chances[key] += chance
        return [(states[key], chance) for key, chance in chances.items()]

    def simulated(self, replayed_entries, start, falls=False):
        random, deaths, times_down = Random(0), 0, 0
        dice = FunctionDice(lambda call: Face(random.choice(faces_of(call.sides))))
        for _ in range(self.trials):
            states = list(accumulate(replayed_entries, lambda state, one: self.play(one, state, dice), initial=start))
            times_down += any(self.status(state) != "alive" for state in states)
            state = states[-1]
            while self.status(state) == "dying":
                state = self.waits(state, dice)
            deaths += state.characters[self.id].dead
        return (times_down if falls else deaths) / self.trials

    def is_near(self, figure, share):
        """Whether a share of the trials is within four standard errors of a figure."""
        return abs(share - figure) <= 4 * sqrt(figure * (1 - figure) / self.trials) + 1 / self.trials

    def agrees(self, figure, replayed_entries, start, falls=False):
        if (exact := self.enumerated(replayed_entries, start, falls)) is not None:
            return figure == float(exact)
        return self.is_near(figure, self.simulated(replayed_entries, start, falls))
