"""Fills in what a line leaves unsaid in a fight: who attacks, and with what.

All of it is worked out from the state that the line is typed in, so no shorthand is ever stored.
"""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Annotated

from wyrdlog.app.parsing import effects, flags, grammar, values
from wyrdlog.app.parsing.grammar import Sorted
from wyrdlog.ledger.events.actions import Action, SavedAttack
from wyrdlog.projections.character import Character
from wyrdlog.projections.names import called, fitting, namesakes, pick, plain
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.command import Command, members
from wyrdlog.rules.common.bare import require_a_sheet
from wyrdlog.rules.fields import NO_SAVED_ATTACK, Form, Kind, Option, Word, fields_of
from wyrdlog.rules.game import game_of, mechanics_of
from wyrdlog.wording import listed, quoted

Options = dict[str, list[str]]


class MoreThanAnAttack(Exception):
    """The saved attack that a line names has a cost or more lines, so the line is read again as a `use`."""


def in_full(
    verb: str, given: Sorted, forms: Sequence[type[Command]], state: State, name_history: values.NameHistory
) -> Sorted:
    """The words of a line, with any shorthand of `attack`, `fight`, `effect` or `summon` written out."""
    if verb == "attack":
        return _attack_in_full(given, forms, state, name_history)
    if verb == "fight":
        return _totals_apart(given, state)
    if verb == "effect":
        return _title_as_one_word(given)
    return _kind_as_one_word(given) if verb == "summon" else given


def _totals_apart(given: Sorted, state: State) -> Sorted:
    """Turn the totals in `fight start Ben=9,Ada` and `fight place Wolf 12` into `--total` options."""
    action, words = given.positional[:1], given.positional[1:]
    if words[1:] and re.fullmatch("[-+]?[0-9]+", words[-1]) and "place".startswith(action[0].lower()):
        names, totals = words[:-1], [f"{','.join(words[:-1])}={words[-1]}"]
    else:
        whole = [word for word in words if "=" not in word or namesakes(word, state.characters)]
        parts = [part for word in words for part in ([word] if word in whole else word.strip(",").split(","))]
        totals = [part for part in parts if "=" in part and part not in whole]
        names = [part.rpartition("=")[0] if part in totals else part for part in parts]
    options = given.options | ({"--total": [*given.options.get("--total", ()), *totals]} if totals else {})
    return given._replace(options=options, positional=[*action, *names])


def _title_as_one_word(given: Sorted) -> Sorted:
    """Join the words of an effect's title, so that `effect Ada Hunter's Mark damage+=1d6` needs no quotes."""
    name, words = given.positional[:1], list[str]()
    for word in given.positional[1:]:  # `attack += d4 + 1` and `resist=fire, cold` are each one change
        is_open = words and "=" in words[-1] and (words[-1][-1] in "=+-," or word[:1] in ("+", "-"))
        if is_open or (words and re.match("[-+]?=", word)):
            words[-1] += word
        else:
            words.append(word)
    title = list(takewhile(lambda word: not re.search("=|^[-+][0-9]", word), words))
    if words and not title:
        raise BadUsage(
            "An effect needs a title before its changes.", "Write: $next", next="effect NAME TITLE [CHANGE]..."
        )
    return given._replace(positional=[*name, " ".join(title), *words[len(title) :]]) if title else given


def _attack_in_full(
    given: Sorted, forms: Sequence[type[Command]], state: State, name_history: values.NameHistory
) -> Sorted:
    """Add the attacker and their saved attack. A typed option replaces a saved one of the same name."""
    options, positional = dict(given.options), with_the_attacker(given.positional, state, name_history)
    wanted = options.pop("--with", [""])[-1]
    if positional:
        attackers = state.characters.among(members(state, values.names(positional[0], state, name_history)))
        options = _shared_attack([who for who in attackers if not who.dead] or attackers, wanted, options, forms)
    return given._replace(options=options, positional=positional)


def with_the_attacker(names: list[str], state: State, name_history: values.NameHistory) -> list[str]:
    """The names of an attack. One alone is the target, and the attacker is whoever's turn it is."""
    if len(names) != 1:
        return names
    attacker = whose_turn(state)
    if values.names(names[0], state, name_history) == (attacker.id,):
        raise BadUsage(
            f"It is {attacker.name}'s own turn, so they would attack themselves.",
            "Pass the turn on with `next`, or write: $next",
            next="attack NAME TARGET",
        )
    return [attacker.name, *names]


def whose_turn(state: State) -> Character:
    who = state.acting
    if who is None:
        verb = "next" if state.fight else "fight start"
        raise BadUsage(
            "`attack` needs NAME and TARGET, since it is no one's turn.",
            f"Write: $next, or give someone the turn with `{verb}`.",
            next="attack NAME TARGET",
        )
    return who


def _shared_attack(
    attackers: Sequence[Character], wanted: str, typed: Options, forms: Sequence[type[Command]]
) -> Options:
    """The typed options, on top of the saved attack that all of the attackers have. A group that differs is refused."""

    def on_top_of(saved: SavedAttack | None) -> Options:
        kept = grammar.sort("attack", saved.options, (*forms,)).options if saved else {}
        kept |= {"--damage": [saved.damage]} if saved and saved.damage else {}
        if typed.get("--damage", [""])[-1].endswith("]"):  # its labels leave no part for a saved type
            kept.pop("--type", None)
        return kept | typed

    first, *others = [on_top_of(_attack_of(who, wanted)) for who in attackers] or [typed]
    if any(other != first for other in others):
        cause = f"{listed(who.name for who in attackers)} do not have the same attack."
        raise Refusal(cause, "Name them one by one.")
    return first


def action_to_attack_with(who: Character, wanted: str) -> Action | None:
    """The action called `wanted`, or with no name their first that begins with an attack."""
    attacks = [(name, action) for name, action in who.actions.items() if action.attack]
    if not wanted:
        return attacks[0][1] if attacks else None
    if plain(wanted) == NO_SAVED_ATTACK and not called(wanted, attacks):
        return None
    choices = called(wanted, who.actions.items()) or fitting(wanted, attacks) or fitting(wanted, who.actions.items())
    arm = f"arm {quoted(who.name)} {quoted(wanted)} DAMAGE"
    return pick(wanted, choices or attacks, f"attack of {who.name}'s called", "Keep one with `$next`.", arm)


def _attack_of(who: Character, wanted: str) -> SavedAttack | None:
    action = action_to_attack_with(who, wanted)
    if action and not action.is_only_an_attack:
        raise MoreThanAnAttack
    return action.attack if action else None


class AnyAttack(Form):
    words: Annotated[tuple[str, ...], Word("WORD", Kind.COMMAND)]
    saved: Annotated[str, Option("", "ATTACK", name="--with")]
    damage: Annotated[str, Option("", "AMOUNT")]


def rolls_to_attack(who: Character, state: State) -> bool:
    return bool(mechanics_of(who).command("attack")) and who.rolls_to_attack(state.rules)


def _leading_names(words: Sequence[str]) -> tuple[list[str], Sorted]:
    """The words before the first option, and all of the words sorted."""
    given = grammar.sort("attack", words, (AnyAttack,))
    return list(takewhile(lambda word: not flags.is_no_value(word), given.positional)), given


def verb_armed_for(words: Sequence[str], state: State, name_history: values.NameHistory) -> str:
    """The verb whose options an `arm` line takes: `attack`, or `hit` in a game with no roll to attack."""
    names, _ = _leading_names(words)
    armed = state.characters.among(members(state, values.names(names[0], state, name_history))) if names else []
    for who in armed:
        require_a_sheet(who, "`arm`")
    return "attack" if all(rolls_to_attack(who, state) for who in armed) else "hit"


def as_a_hit(words: Sequence[str], state: State, name_history: values.NameHistory) -> list[str] | None:
    """The words of the `hit` that an `attack` stands for in a game with no roll to attack, or else None."""
    names, given = _leading_names(words)
    if len(names) == 1 and state.fight:
        who = whose_turn(state)
    elif len(names) == 2 and not values.is_group(names[0], state):
        who = state.characters[values.name(names[0], state, name_history)]
    else:
        return None
    require_a_sheet(who, "`attack`")
    if rolls_to_attack(who, state):
        return None
    saved = _attack_of(who, given.options.get("--with", [""])[-1])
    if saved is None and given.options.keys() >= {"--with", "--damage"}:
        saved = SavedAttack("", "")
    if saved is None:
        name = quoted(who.name)
        raise Refusal(
            f"{game_of(who).title} has no attack roll, so `attack` there is only for a saved attack.",
            f"Deal the damage with `$next`, or keep an attack with `wyrdlog arm {name} ATTACK DAMAGE`.",
            next=f"hit TARGET AMOUNT --from {name}",
        )
    options = [*saved.options, *given.positional[len(names) :]]
    targets = state.characters.among(members(state, values.names(names[-1], state, name_history)))
    if "--speed" in saved.options and not any(mechanics_of(target).timing_track for target in targets):
        del options[(at := options.index("--speed")) : at + 2]  # a fight with them goes by rounds
    return [names[-1], given.options.get("--damage", [saved.damage])[-1], f"--from={who.name}", *options]


def as_an_effect_ended(words: Sequence[str], state: State, name_history: values.NameHistory) -> list[str] | None:
    """The words of the `effect --off` that a `cure` stands for, if it names an effect."""
    names, given = _leading_names(words)
    title = names[1:] and effects.cured_effect(names[0], " ".join(names[1:]), state, name_history)
    return [names[0], title, "--off", *given.positional[len(names) :]] if title else None


def arm_command(
    given: Sorted, forms: Sequence[type[Command]], state: State, name_history: values.NameHistory
) -> Command:
    """The `arm` command. Its options are tried now on the forms of `attack` or `hit`, so that none fails mid-fight."""

    options = {flag: texts for flag, texts in given.options.items() if flag not in ("--why", "--by")}
    if misplaced := listed(flag for flag in options if flag in ("--damage", "--with", "--dice", "--from")):
        raise BadUsage(f"`arm` takes no {misplaced}.", "Write: $next", next="arm NAME ATTACK DAMAGE [OPTION]...")
    words = [*given.positional[:2], " ".join(given.positional[2:])] if given.positional[2:] else given.positional
    from wyrdlog.rules.common.actions.learning import Arm  # which other lines do without

    arm = grammar.fill("arm", Sorted({}, words, words), Arm, state, name_history)
    for form in forms:
        from_arm = {Kind.NAMES: arm.who, Kind.NAME: arm.who[0], Kind.AMOUNT: arm.damage}
        known = {field.name: from_arm[kind] for field in fields_of(form) if (kind := field.spelling.kind) in from_arm}
        grammar.fill("arm", given, form, state, name_history, known).check_words()
    return arm.but(options=as_words(options))


def as_words(options: Options) -> tuple[str, ...]:
    return tuple(word for flag, texts in options.items() for text in texts for word in _option(flag, text))


def _option(flag: str, text: str) -> list[str]:
    """An option as words that will be read back the same way."""
    if flags.option_in(text) or text.endswith(","):
        return [f"{flag}={text}"]
    return [flag, text] if text else [flag]


def _kind_as_one_word(given: Sorted) -> Sorted:
    """Join the words of the kind, so that `summon dire wolf 2` needs no quotes."""
    words = given.positional
    end = len(words) - 1 if len(words) > 1 and words[-1].lstrip("+-").isdigit() else len(words)
    return given._replace(positional=[" ".join(words[:end]), *words[end:]]) if words else given
