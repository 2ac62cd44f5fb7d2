"""The chance of a death by deciding the stored commands again, with nothing watched, skipped or read in bands."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from math import sqrt
from random import Random

from wyrdlog.ledger.notation import faces_of
from wyrdlog.refusal import Refusal
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import decide
from wyrdlog.rules.dice import Dice, Face, FunctionDice

MOST_PLAYS = 12_000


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

    def enumerated(self, replayed_entries, start):
        """Every face of every die, or None if that is too many."""
        tables, plays = [(start, Fraction(1))], 0
        for replayed in replayed_entries:
            untried, states, chances = [(state, (), chance) for state, chance in tables], {}, Counter()
            while untried:
                if (plays := plays + 1) > MOST_PLAYS:
                    return None
                state, faces, chance = untried.pop()
                try:
                    end = self.play(replayed, state, Given(faces))
                except Unrolled as die:
                    sides = faces_of(die.args[0])
                    untried += [(state, (*faces, face), chance / len(sides)) for face in sides]
                else:
                    states[key := repr(list(end.characters.values()))] = end
                    chances[key] += chance
            tables = [(states[key], chance) for key, chance in chances.items()]
        return sum(chance for state, chance in tables if state.characters[self.id].dead)

    def simulated(self, replayed_entries, start):
        random, deaths = Random(0), 0
        dice = FunctionDice(lambda call: Face(random.choice(faces_of(call.sides))))
        for _ in range(self.trials):
            state = start
            for replayed in replayed_entries:
                state = self.play(replayed, state, dice)
            deaths += state.characters[self.id].dead
        return deaths / self.trials

    def is_near(self, figure, share):
        """Whether a share of the trials is within four standard errors of a figure."""
        return abs(share - figure) <= 4 * sqrt(figure * (1 - figure) / self.trials) + 1 / self.trials

    def agrees(self, figure, replayed_entries, start):
        if (exact := self.enumerated(replayed_entries, start)) is not None:
            return figure == float(exact)
        return self.is_near(figure, self.simulated(replayed_entries, start))
