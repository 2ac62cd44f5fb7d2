"""The words of `learn`, made into actions and tried out."""

from collections.abc import Sequence
from contextlib import suppress

from wyrdlog.app.parsing import lines
from wyrdlog.app.parsing.actions.names import cost_of, the_same_for
from wyrdlog.app.parsing.actions.reading import Reading, book_of
from wyrdlog.app.parsing.actions.stand_ins import StandIns, standing_steps
from wyrdlog.ledger.events.actions import Action
from wyrdlog.projections.character import Character
from wyrdlog.projections.names import called, pick
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.common.actions.learning import Learn
from wyrdlog.rules.common.actions.steps import Step
from wyrdlog.rules.common.bare import require_a_sheet
from wyrdlog.rules.common.effects.command import LONGEST_TITLE, GiveEffect
from wyrdlog.rules.common.effects.modifiers import read_all
from wyrdlog.rules.fields import Kind
from wyrdlog.rules.game import mechanics_of
from wyrdlog.wording import quoted


def with_its_actions(learn: Learn, state: State) -> Learn:
    if learn.off:
        return learn.but(action=" ".join([learn.action, *learn.lines]), lines=())
    return the_same_for(learn.who, state, "game or level", lambda who: _learned_by(learn, who, state))


def _learned_by(learn: Learn, who: Character, state: State) -> Learn:
    require_a_sheet(who, "`learn`")
    costs, whole = tuple(map(cost_of, learn.costs)), " ".join([learn.action, *learn.lines])
    names, book = [name for name in whole.split(",") if name.strip()], book_of(who)
    if not learn.lines or all(called(name, book) for name in names):
        how = f'learn {quoted(who.name)} {quoted(learn.action)} "LINE"'
        if not book:
            raise BadUsage(f"{who.name}'s game has no book to take it from.", "Give its lines: $next", next=how)
        found = [pick(name.strip(), book, "spell or feature in the book called") for name in names]
        kinds = [Reading(action, who, state, is_a_trial=True).prepared.action.kind for action in found]
        actions = [action._replace(costs=costs, kind=kind) for action, kind in zip(found, kinds, strict=True)]
    else:
        if len(learn.action) > LONGEST_TITLE or "," in learn.action:
            raise BadUsage(f"An action's name has {LONGEST_TITLE} letters at most, and no comma.", "Choose another.")
        words = tuple(tuple(lines.spelled_out(lines.split(line))) for line in learn.lines)
        actions = [Action(learn.action, words, costs, leaves=learn.leaves)]
        _try_out(actions[0], who, state)
    steps = tuple(step for action in actions for step in standing_steps(action, who, state))
    return learn.but(actions=tuple(actions), steps=steps)


def _try_out(action: Action, who: Character, state: State) -> None:
    """Read an action's lines now, so that none fails mid-fight. They must suit some game at the table."""
    read = Reading(action, who, state, is_a_trial=True).lines
    others = {other.game: other for other in state.characters.values() if other.game != who.game}
    for target in others.values():
        with suppress(Refusal):
            _check(StandIns(who, [target], state).steps(read, {}), who, target, state)
            return
    _check(StandIns(who, [], state).steps(read, {}), who, who, state)


def _check(steps: Sequence[Step], who: Character, target: Character, state: State) -> None:
    for command in (step.command for step in steps):
        if isinstance(command, GiveEffect):
            read_all(who if command.named(Kind.NAMES) == {"self"} else target, command.changes, state.rules, [])
        if vars(command).get("concentration") and not mechanics_of(who).effects.concentrate:
            raise BadUsage(f"{who.name}'s game has no concentration.", "Leave out --concentration.")
