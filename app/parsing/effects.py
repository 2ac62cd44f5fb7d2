"""The words of a line that name an effect: `--plus TITLE`, `cure NAME TITLE`, and the line of an `--each-turn`."""

from collections.abc import Callable, Iterable, Sequence

from wyrdlog.app.parsing import lines, values
from wyrdlog.projections.character import Character, Effect
from wyrdlog.projections.names import called, fitting, namesakes, pick
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Command, members
from wyrdlog.rules.common.effects.rolls import ATTACKED, DAMAGE
from wyrdlog.rules.fields import PARTY, Kind, Ref
from wyrdlog.wording import counted, listed, quoted

EACH_TURN = ("hit", "heal", "temp")


def cured_effect(name: str, typed: str, state: State, name_history: values.NameHistory) -> str:
    """The title of the effect that `cure NAME WORDS` ends, or nothing if the words are for a condition."""
    named = state.characters.among(members(state, values.names(name, state, name_history)))
    titles = [(effect.title, effect.title.casefold()) for who in named for effect in who.effects_in_force()]
    conditions = [(name, name) for who in named for name in who.facts(state.rules)["conditions"]] if titles else []
    if (
        not fitting(typed, titles)
        or called(typed, conditions)
        or (fitting(typed, conditions) and not called(typed, titles))
    ):
        return ""
    chosen = pick(typed, titles, "effect called")
    return next(title for title, folded in titles if folded == chosen)


def with_whole_titles(command: Command, state: State) -> Command:
    """A command with each `--plus` spelled out. One that could do nothing for this roll is refused."""
    on = {*command.rolls_with, *[DAMAGE] * (command.is_an_attack or "attack" in command.rolls_with)}
    rollers = command.named(Kind.NAMES, Kind.NAME) | (command.named(Kind.SOURCE) if command.is_an_attack else set())
    named = state.characters.among(members(state, [*rollers]))
    is_attacked = {who.id for who in named if "attack" in on and who.id in command.subjects()}
    optional = [
        (effect.title, effect)
        for who in named
        for effect in optional_on(who, *({ATTACKED} if who.id in is_attacked else on))
    ]
    titles, name = [], listed((who.name for who in named if who.id not in is_attacked), "or")
    for typed in command.plus:
        hint = f"It must have been given with --optional, and change this roll. {name} has no such effect."
        titles.append(
            title := pick(typed, ((title, title) for title, _ in optional), "optional effect here called", hint)
        )
        if titles.count(title) > (uses := max(effect.uses or 1 for own, effect in optional if own == title)):
            raise Refusal(f"{title} can be used only {counted(uses, 'time')} on this roll.", "Ask for it less often.")
    return command.but(plus=tuple(titles))


def still_offered(titles: Iterable[str], state: State) -> list[str]:
    """The titles, from an entry's `--plus`, of the effects that no correction has since struck or retitled."""
    offered = {effect.title for who in state.characters.values() for effect in who.effects.values() if effect.optional}
    return [title for title in titles if title in offered]


def optional_on(who: Character, *on: str) -> list[Effect]:
    """A character's optional effects that change any of these things."""
    return [one for one in who.effects_in_force() if one.optional and any(change.on in on for change in one.modifiers)]


def with_its_line(command: Command, state: State, parse: Callable[[str, Sequence[str]], Command]) -> Command:
    """An `effect` with its `--each-turn` read, for each of those named, so that it cannot fail to parse mid-fight."""
    fields = vars(command)
    verb, *words = lines.split(fields["each_turn"]) or [""]
    named = state.characters.among(members(state, fields["who"]))
    how = f"Write it in quotes and with no name, like --each-turn {quoted('hit 1d4')}."
    if (verb := verb.lower()) not in EACH_TURN or not words or namesakes(words[0], state.characters):
        raise BadUsage(f"--each-turn takes a whole {listed(EACH_TURN, 'or')}.", how)
    parsed = [parse(verb, [who.name, *words]) for who in named]
    if not parsed:
        return command
    if (line := parsed[0]).named(Kind.SOURCE, Kind.NAME) or line.secret or line.plus:
        raise BadUsage(
            "The line of --each-turn can name no one, and is not itself secret.",
            "Give --from or --secret to the effect.",
        )
    source = {"source": Ref("", fields["title"])} if verb == "hit" and not vars(line).get("source", True) else {}
    return command.but(each_turn_command=(line.tag, command_codec.dump(line.but(who=(PARTY,), **source))))
