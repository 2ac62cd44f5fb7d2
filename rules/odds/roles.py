"""What part each step played in a death: harm, help that did not come, or only timing."""

from collections.abc import Sequence, Set
from itertools import takewhile
from typing import Literal

from wyrdlog.ledger.events import Harmed
from wyrdlog.projections.queries.death_trail import is_a_break, is_down, mends, worsens
from wyrdlog.projections.state import State
from wyrdlog.rules.common.acting import Tending, unable_to_tend
from wyrdlog.rules.odds.steps import Step, is_harmed_at_their_turn, passes_time

Role = Literal["harm", "no help", "timing"]


def roles_of(victim: str, chain: Sequence[Step], causes: Set[int], falls: Set[int]) -> dict[int, Role]:
    """The role of each step in the chain. Tending is help that did not come if nothing mended the victim after it."""
    roles: dict[int, Role] = {}
    has_mended, fatal = False, chain[-1]
    for step in reversed(chain):
        has_mended = has_mended or mends(step.opening, step.after, victim)
        is_a_cause = step.place in causes or _is_in_the_last_life(step, fatal, victim)
        is_tending = isinstance(step.command, Tending) and victim in step.command.subjects()
        only_runs_out = step.is_time and not blows(step, victim)
        does_harm = step is fatal or (worsens(step.opening, step.after, victim) and not only_runs_out)
        is_only_time = passes_time(step.replayed) and not is_harmed_at_their_turn(step.replayed, victim)
        if is_a_cause and (_fails_a_roll(step, victim) or (does_harm and not is_only_time)):
            roles[step.place] = "harm"
        elif (step.place in falls and step is not fatal) or (is_tending and not has_mended):
            roles[step.place] = "no help"
        else:
            roles[step.place] = "timing"
    return dict(reversed(roles.items()))


def blows(step: Step, victim: str) -> list[Harmed]:
    """The harm that a step aims at the victim. It counts even if their armour would always have turned it."""
    return [event for event in step.replayed.events if isinstance(event, Harmed) and event.who == victim]


def _fails_a_roll(step: Step, id: str) -> bool:
    rolls = filter(None, (event.as_a_roll() for event in step.replayed.events))
    return any(roll.roller == id and not roll.success for roll in rolls)


def _is_in_the_last_life(step: Step, fatal: Step, victim: str) -> bool:
    """Whether a step is in the life that ended. A blow in an earlier life can only have moved what came after."""
    then, last = step.after.characters.get(victim), fatal.after.characters[victim]
    return then is not None and not then.dead and then.life == last.life


def healers_falls(victim: str, steps: Sequence[Step]) -> set[int]:
    """The place of each step that disabled someone who might have helped."""
    return {*_falls_of_the_awaited(victim, steps), *_falls_of_known_healers(victim, steps)}


def _falls_of_the_awaited(victim: str, steps: Sequence[Step]) -> list[int]:
    """The places at which a healer fell whose help was on its way to the victim, or lapsed."""
    needed: set[str] = set()
    places = []
    for step in reversed(steps):
        who = step.opening.characters.get(victim)
        if who is None or who.dead:
            break
        healers = set(who.awaited_healers())
        if step.version.standing == "lapsed" and victim in step.named:
            healers |= step.healers
        needed |= {healer for healer in healers - {victim} if not _can_tend(step.after, healer)}
        if fallen := {healer for healer in needed if _can_tend(step.opening, healer)}:
            needed -= fallen
            places.append(step.place)
    return places


def _falls_of_known_healers(victim: str, steps: Sequence[Step]) -> list[int]:
    """The places in this scene at which a friend fell who has healed before, and who was still down at the death."""
    end = steps[-1].opening
    if not is_down(end, victim):
        return []
    friends = end.characters.among({id for step in steps for id in step.healers} - {victim})
    helpless = [who.id for who in friends if who.npc == end.characters[victim].npc and unable_to_tend(who)]
    recent = list(takewhile(lambda step: not is_a_break(step.replayed), reversed(steps[:-1])))
    falls = (next((step.place for step in recent if _can_tend(step.opening, id)), 0) for id in helpless)
    return [place for place in falls if place]


def _can_tend(state: State, id: str) -> bool:
    return id in state.characters and not unable_to_tend(state.characters[id])
