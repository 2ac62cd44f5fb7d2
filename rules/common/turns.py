"""What happens as a fighter's turn begins and ends, whoever gives them the turn."""

from wyrdlog.ledger.events.core import PauseEnded, TurnBegan
from wyrdlog.ledger.events.effects import EffectActed
from wyrdlog.projections.character import Character, Effect
from wyrdlog.refusal import Refusal, Unreadable
from wyrdlog.rules import command_codec
from wyrdlog.rules.common.counts import recharge_counts
from wyrdlog.rules.common.effects import countdowns
from wyrdlog.rules.common.effects.rolls import dice_label
from wyrdlog.rules.dice import DiceRefusal
from wyrdlog.rules.fields import Ref
from wyrdlog.rules.game import mechanics_of, run_trigger
from wyrdlog.rules.turn import Turn


class Turns:
    """The turns that one command begins and ends."""

    def __init__(self, turn: Turn, withdrawn: tuple[str, ...] = ()) -> None:
        self.turn, self.withdrawn = turn, withdrawn
        self.bearers = countdowns.waiting_on_turns(turn)

    def _fighter(self, id: str) -> Character | None:
        who = self.turn.state.characters.get(id)
        return self.turn.sheet(id) if who and who.can_take_a_turn and id not in self.withdrawn else None

    def give(self, id: str, count: int | None) -> None:
        if id in self.turn.state.characters:
            self.turn.emit(TurnBegan(who=id, count=count))
        if self.turn.asked.meaning > 1 and (who := self._fighter(id)):
            interrupt_rest(self.turn, who)
        self.begin(id)

    def begin(self, id: str) -> None:
        """Start a turn. `--each-turn` lines come before effects run down, so one that lasts a round is played once."""
        turn = self.turn
        for effect in who.effects_in_force() if (who := self._fighter(id)) else ():
            if effect.each_turn_command and (who := self._fighter(id)) and effect.effect in who.effects:
                _play_line(turn, who, effect, *effect.each_turn_command)
        countdowns.turn_begins(turn, self.bearers, id)
        if who := self._fighter(id):
            recharge_counts(turn, who)
            run_trigger(turn, who, "turn-begins")
            turn.settle()

    def end(self, id: str) -> None:
        if who := self._fighter(id):
            countdowns.save_as_the_turn_ends(self.turn, who)
            if self.turn.asked.meaning > 1:
                run_trigger(self.turn, who, "turn-ends")
        countdowns.turn_ends(self.turn, self.bearers, id)

    def pass_over(self, ids: tuple[str, ...]) -> None:
        """Begin and end the turns of skipped fighters. Effects count by them, and a correction may revive a fighter."""
        for id in ids:
            self.begin(id)
            self.end(id)


def interrupt_rest(turn: Turn, who: Character) -> None:
    """End a fighter's paused rest. Any fight does that, however short."""
    if paused := who.paused_rest:
        turn.emit(PauseEnded(who=who.id))
        mechanics_of(who).resting.interrupted(turn, who, paused)


def _play_line(turn: Turn, who: Character, effect: Effect, tag: str, text: str) -> None:
    """Play an effect's line. One that the rules refuse, or that needs a player's choice, is left to the table."""
    command = command_codec.load(tag, text).but(who=(who.id,))
    if effect.secret and vars(command).get("source") == Ref("", effect.title):  # which players would be told
        command = command.but(source=None)
    acted = EffectActed(who=who.id, title=effect.title, secret=effect.secret)
    try:
        with turn.another_line(dice_label(effect.title)), turn.in_secret(effect.secret or who.npc):
            if not vars(command).get("source"):  # or else the line is told as the effect's
                turn.emit(acted)
            command.decide(turn)
    except (DiceRefusal, Unreadable):
        raise
    except Refusal:
        turn.emit(acted.but(left_to_the_table=effect.each_turn))
