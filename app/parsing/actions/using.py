"""The words of `use`, made into the steps and the costs that it stores."""

from collections.abc import Iterator, Sequence

from wyrdlog.app.parsing import flags, grammar
from wyrdlog.app.parsing.actions.names import Naming, action_called, cost_of, living, the_same_for
from wyrdlog.app.parsing.actions.reading import Reading
from wyrdlog.app.parsing.actions.stand_ins import StandIns
from wyrdlog.app.parsing.forms import Rolling, commands_for, games_in
from wyrdlog.app.parsing.grammar import Sorted
from wyrdlog.app.parsing.shorthand import AnyAttack, Options, as_words
from wyrdlog.projections.character import Character
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage
from wyrdlog.rules.command import members
from wyrdlog.rules.command_codec import Mixed, parts_of
from wyrdlog.rules.common.actions.steps import Step
from wyrdlog.rules.common.actions.use import Use
from wyrdlog.rules.common.effects.command import GiveEffect
from wyrdlog.rules.common.effects.endings import CONCENTRATION_TERMS
from wyrdlog.wording import quoted

USUAL_LINES = ("effect", "afflict", "revive", "temp", "wither", "check", "save", "hit", "attack", "aid")
"""The verbs whose options can be typed on `use`."""


def sort(words: Sequence[str], state: State, is_an_attack: bool = False) -> Sorted:
    forms = [form for verb in USUAL_LINES for form in commands_for(verb, games_in(state))]
    given = grammar.sort("use", words, (*forms, *[AnyAttack] * is_an_attack, Use, Rolling))
    for option in filter(None, map(flags.option_in, given.positional)):
        raise grammar.UnknownOption("use", option.flag, list(grammar.options_by_flag([*forms, Use, Rolling])))
    return given


def used(naming: Naming, options: Options, state: State, as_an_attack: bool = False) -> Use:
    """The command for an action that has been named. Those of a group must each come to the same."""
    known = {"who": naming.who, "action": naming.action, "targets": naming.targets, "as_an_attack": as_an_attack}
    terms = living(naming.who, state)[0].effects.get(CONCENTRATION_TERMS)
    if "--again" in options and terms and terms.title == naming.action and terms.used_with:
        options = sort(terms.used_with, state).options | options
    own = grammar.options_by_flag([Use, Rolling]).keys() - {"--plus"}
    typed = {flag: texts for flag, texts in options.items() if flag not in own}
    use = grammar.fill("use", Sorted(options, [], []), Use, state, known=known)
    use = the_same_for(naming.who, state, naming.action, lambda who: _in_full(use, who, typed, state))
    return use.but(options=as_words({flag: texts for flag, texts in typed.items() if flag != "--plus"}))


def _in_full(use: Use, who: Character, typed: Options, state: State) -> Use:
    """A `use`, with the steps and the costs that it has for one user."""
    targets = state.characters.among(members(state, use.targets))
    casting = use.casting._replace(is_on_foes=bool(targets) and all(target.npc != who.npc for target in targets))
    reading = Reading(action_called(use.action, who, is_whole=True), who, state, casting)
    action = reading.prepared.action
    standing = [line for line in reading.lines if line.is_standing]
    others = [line for line in reading.lines if not line.is_standing]
    chosen = standing if standing and not (targets and others) else others
    if use.amount and not any("amount" in word for line in reading.lines for word in line.words):
        typed = typed | {"--amount": [str(use.amount)]}
    steps = StandIns(who, targets, state).steps(chosen, typed, first_only=use.as_an_attack)
    _refuse_idle_targets(use, len(use.targets) if not use.is_for_a_group else 0, steps)
    parts = [parts_of(step.command)[0] for step in steps]
    kept_up = [(line, part) for line, part in zip(chosen, parts, strict=True) if vars(part).get("concentration")]
    lengths = [length for _, part in kept_up if (length := vars(part).get("lasting"))]
    costs = () if use.free or use.again else (*reading.costs, *map(cost_of, use.also_costs))
    leaves = [*filter(None, reading.leaves)]
    if reading.is_aimed and not targets and chosen is not standing:
        if not (kept_up or action.kind == "spell"):
            cause = f"{action.name} needs a target."
            raise BadUsage(cause, "Write: $next", next=f"use {quoted(who.name)} {quoted(action.name)} TARGETS")
        steps, leaves = list(_with_no_target(steps)), ["whom it reaches, since no target is named", *leaves]
    return use.but(
        steps=tuple(_without_plus(step) for step in steps if not (use.again and _is_a_reminder(step))),
        plus=max((part.plus for part in parts), key=len, default=()),
        costs=costs,
        concentrates_on=kept_up[-1][0].source.action.name if kept_up else "",
        lasting=max(lengths, key=lambda length: length.seconds, default=None),
        cast_at=reading.prepared.level or None,
        leaves="; ".join(leaves),
        needs_no_action=action.kind == "trait",
        is_a_spell=reading.has_a_spell,
    )


def _refuse_idle_targets(use: Use, targets: int, steps: Sequence[Step]) -> None:
    name = use.action
    for_others = [step for step in steps if step.is_for_others]
    if use.targets not in ((), use.who) and not for_others and not all(map(_is_a_reminder, steps)):
        raise BadUsage(f"{name} is only for its user.", "Leave out the target, or name them as the one who uses it.")
    is_shared = for_others and all(step.share or step.link for step in for_others)
    if is_shared and targets > (most := max(step.share for step in steps)) > 0:
        raise BadUsage(f"{name} can reach {most} at most, and {targets} are named.", "Name one for each, or fewer.")


def _with_no_target(steps: Sequence[Step]) -> Iterator[Step]:
    is_dropped = False
    for step in steps:
        is_dropped = step.is_for_others or (is_dropped and bool(step.link))
        if not is_dropped:
            yield step


def _is_a_reminder(step: Step) -> bool:
    """Whether a step only notes on its user that something is going on."""
    command = step.command
    return isinstance(command, GiveEffect) and not (command.changes or step.link or step.is_for_others)


def _without_plus(step: Step) -> Step:
    """The `use` keeps --plus for all of its steps, since it may name a secret effect."""
    if '"plus"' not in step.text:
        return step
    bare = Step.of(Mixed.of([part.but(plus=()) for part in parts_of(step.command)]))
    return step._replace(text=bare.text)
