"""The words of `use` and `learn`: whose action it is, which, and on whom."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from wyrdlog.app.parsing import flags, grammar, lines, shorthand, values
from wyrdlog.app.parsing.action_lines import StandIns, standing_steps
from wyrdlog.app.parsing.action_names import Naming, action_called, named_in, targets_in
from wyrdlog.app.parsing.action_reading import Reading, book_of
from wyrdlog.app.parsing.forms import Rolling, commands_for, games_in
from wyrdlog.app.parsing.grammar import Sorted
from wyrdlog.app.parsing.shorthand import AnyAttack, Options, as_words
from wyrdlog.ledger.events.actions import Action, Cost
from wyrdlog.projections.character import Character
from wyrdlog.projections.names import called, pick, plain
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.command import Command, members
from wyrdlog.rules.command_codec import Mixed, parts_of
from wyrdlog.rules.common.actions.learning import Learn
from wyrdlog.rules.common.actions.steps import Step, names_a_target
from wyrdlog.rules.common.actions.use import Use
from wyrdlog.rules.common.effects.command import LONGEST_TITLE, GiveEffect
from wyrdlog.rules.common.effects.endings import CONCENTRATION_TERMS
from wyrdlog.rules.common.effects.modifiers import read_all
from wyrdlog.rules.fields import Kind
from wyrdlog.rules.game import mechanics_of
from wyrdlog.wording import listed, quoted

USUAL_LINES = ("effect", "afflict", "revive", "temp", "wither", "check", "save", "hit", "attack")
"""The verbs whose options can be typed on `use`."""


def parse(verb: str, words: Sequence[str], state: State, name_history: values.NameHistory) -> tuple[Command, Sorted]:
    """The command for `use`, for `learn`, or for an `attack` with more than one line. Then the words, sorted."""
    if verb == "learn":
        given = grammar.sort(verb, words, (Learn, Rolling))
        return _learn(grammar.fill(verb, given, Learn, state, name_history), state), given
    given = sort(words, state, is_an_attack=verb == "attack")
    if verb != "attack":
        return used(named_in(given.positional, state, name_history), given.options, state), given
    names = shorthand.with_the_attacker(given.positional, state, name_history)
    if len(names) != 2:
        raise BadUsage("`attack` takes NAME and TARGET.", "Write: $next", next="attack NAME TARGET")
    wanted = given.options.pop("--with", [""])[-1]
    who, target = values.names(names[0], state, name_history), values.name(names[1], state, name_history)
    actions = [shorthand.action_to_attack_with(one, wanted) for one in _living(who, state)]
    if not actions[0] or any(action != actions[0] for action in actions):
        raise _not_alike(who, state, "attack")
    return used(Naming(who, actions[0].name, (target,)), given.options, state, as_an_attack=True), given


def sort(words: Sequence[str], state: State, is_an_attack: bool = False) -> Sorted:
    forms = [form for verb in USUAL_LINES for form in commands_for(verb, games_in(state))]
    given = grammar.sort("use", words, (*forms, *[AnyAttack] * is_an_attack, Use, Rolling))
    for option in filter(None, map(flags.option_in, given.positional)):
        raise grammar.UnknownOption("use", option.flag, list(grammar.options_by_flag([*forms, Use, Rolling])))
    return given


def _living(who: Sequence[str], state: State) -> list[Character]:
    named = state.characters.among(members(state, who))
    if not named:
        raise Refusal("None of them is in play.", "See who is with `$next`.", next="show")
    return [one for one in named if not one.dead] or named


def _not_alike(who: Sequence[str], state: State, what: str) -> Refusal:
    names = listed(one.name for one in _living(who, state))
    return Refusal(f"{names} do not have the same {what}.", "Name them one by one.")


# use


def used(naming: Naming, options: Options, state: State, as_an_attack: bool = False) -> Use:
    """The command for an action that has been named. Those of a group must each come to the same."""
    known = {"who": naming.who, "action": naming.action, "targets": naming.targets, "as_an_attack": as_an_attack}
    terms = _living(naming.who, state)[0].effects.get(CONCENTRATION_TERMS)
    if "--again" in options and terms and terms.title == naming.action and terms.used_with:
        options = sort(terms.used_with, state).options | options
    own = grammar.options_by_flag([Use, Rolling]).keys() - {"--plus"}
    typed = {flag: texts for flag, texts in options.items() if flag not in own}
    use = grammar.fill("use", Sorted(options, [], []), Use, state, known=known)
    first, *others = [_in_full(use, who, typed, state) for who in _living(naming.who, state)]
    if any(other != first for other in others):
        raise _not_alike(naming.who, state, naming.action)
    return first.but(options=as_words({flag: texts for flag, texts in typed.items() if flag != "--plus"}))


def _in_full(use: Use, who: Character, typed: Options, state: State) -> Use:
    """A `use`, with the steps and the costs that it has for one user."""
    targets = state.characters.among(members(state, use.targets))
    casting = use.casting._replace(is_on_foes=bool(targets) and all(target.npc != who.npc for target in targets))
    reading = Reading(action_called(use.action, who, is_whole=True), who, state, casting)
    action = reading.prepared.action
    standing = [line for line in reading.lines if line.is_standing]
    others = [line for line in reading.lines if not line.is_standing]
    chosen = standing if standing and not (targets and others) else others
    steps = StandIns(who, targets, state).steps(chosen, typed, first_only=use.as_an_attack)
    _refuse_idle_words(use, reading, len(use.targets) if not use.is_for_a_group else 0, steps)
    parts = [parts_of(step.command)[0] for step in steps]
    kept_up = [(line, part) for line, part in zip(chosen, parts, strict=True) if vars(part).get("concentration")]
    lengths = [length for _, part in kept_up if (length := vars(part).get("lasting"))]
    costs = () if use.free or use.again else (*reading.costs, *map(_cost, use.also_costs))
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
    )


def _refuse_idle_words(use: Use, reading: Reading, targets: int, steps: Sequence[Step]) -> None:
    name = use.action
    if use.amount and not any("amount" in word for line in reading.lines for word in line.words):
        raise BadUsage(f"{name} takes no --amount.", "Leave it out. For damage that was rolled, give --damage.")
    for_others = [step for step in steps if names_a_target(step.command)]
    if use.targets not in ((), use.who) and not for_others and not all(map(_is_a_reminder, steps)):
        raise BadUsage(f"{name} is only for its user.", "Leave out the target, or name them as the one who uses it.")
    is_shared = for_others and all(step.share or step.link for step in for_others)
    if is_shared and targets > (most := max(step.share for step in steps)) > 0:
        raise BadUsage(f"{name} can reach {most} at most, and {targets} are named.", "Name one for each, or fewer.")


def _with_no_target(steps: Sequence[Step]) -> Iterator[Step]:
    is_dropped = False
    for step in steps:
        is_dropped = names_a_target(step.command) or (is_dropped and bool(step.link))
        if not is_dropped:
            yield step


def _is_a_reminder(step: Step) -> bool:
    """Whether a step only notes on its user that something is going on."""
    command = step.command
    return isinstance(command, GiveEffect) and not (command.changes or step.link or names_a_target(command))


def _without_plus(step: Step) -> Step:
    """The `use` keeps --plus for all of its steps, since it may name a secret effect."""
    if '"plus"' not in step.text:
        return step
    bare = Step.of(Mixed.of([part.but(plus=()) for part in parts_of(step.command)]))
    return step._replace(text=bare.text)


def _cost(text: str) -> Cost:
    thing, _, amount = text.partition("=")
    if not (plain(thing) and re.fullmatch("([1-9][0-9]{0,5})?", amount.strip())):
        raise BadUsage(f"'{text}' is not a cost.", "Write a count or an item, as in --costs slot2 or --costs ki=3.")
    return Cost(plain(thing), int(amount.strip() or 1))


class _Played(NamedTuple):
    naming: Naming
    options: Options


def _as_played(use: Use, state: State) -> _Played:
    own = {"--level": use.level, "--choose": use.choose, "--amount": use.amount}
    options = {flag: [str(value)] for flag, value in own.items() if value}
    options |= {
        flag: [""] for flag, is_on in (("--free", use.free), ("--again", use.again), ("--secret", use.secret)) if is_on
    }
    options |= {flag: [*texts] for flag, texts in (("--costs", use.also_costs), ("--plus", use.plus)) if texts}
    return _Played(Naming(use.who, use.action, use.targets), sort(use.options, state).options | options)


def _again(use: Use, played: _Played, state: State) -> Use:
    anew = used(played.naming, played.options, state, use.as_an_attack)
    return anew.but(turn_of=use.turn_of, is_a_reaction=use.is_a_reaction)


def amended(
    command: Command, words: Sequence[str], state: State, name_history: values.NameHistory
) -> tuple[Command, Sorted]:
    """A `use` with more options. It is read again, on the sheets as they were at its place."""
    if not isinstance(command, Use):
        raise BadUsage("What was learned is amended as a whole.", 'Give it all: "learn NAME ACTION [LINE]...".')
    given, (naming, options) = sort(words, state), _as_played(command, state)
    if given.positional:
        raise BadUsage(f"'{given.positional[0]}' is not an option.", "Give the whole command, or options alone.")
    plus = {"--plus": [*command.plus, *given.options["--plus"]]} if "--plus" in given.options else {}
    if given.options.keys() <= grammar.options_by_flag([Rolling]).keys():
        return command, given
    return _again(command, _Played(naming, options | given.options | plus), state), given


def retargeted(use: Use, text: str, state: State, name_history: values.NameHistory) -> Use:
    naming, options = _as_played(use, state)
    return _again(use, _Played(naming._replace(targets=targets_in(text, state, name_history)), options), state)


# learn


def _learn(learn: Learn, state: State) -> Learn:
    if learn.off:
        return learn.but(action=" ".join([learn.action, *learn.lines]), lines=())
    first, *others = [_learned_by(learn, who, state) for who in _living(learn.who, state)]
    if any(other != first for other in others):
        raise _not_alike(learn.who, state, "game or level")
    return first


def _learned_by(learn: Learn, who: Character, state: State) -> Learn:
    costs, whole = tuple(map(_cost, learn.costs)), " ".join([learn.action, *learn.lines])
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
            return _check(StandIns(who, [target], state).steps(read, {}), who, target, state)
    return _check(StandIns(who, [], state).steps(read, {}), who, who, state)


def _check(steps: Sequence[Step], who: Character, target: Character, state: State) -> None:
    for command in (step.command for step in steps):
        if isinstance(command, GiveEffect):
            read_all(who if command.named(Kind.NAMES) == {"self"} else target, command.changes, state.rules, [])
        if vars(command).get("concentration") and not mechanics_of(who).effects.concentrate:
            raise BadUsage(f"{who.name}'s game has no concentration.", "Leave out --concentration.")
