"""From a stored command back to the words that would type it."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from wyrdlog.app.parsing import flags, grammar, values
from wyrdlog.ledger.entry import verb_of
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.characters import joined_event
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Command, members
from wyrdlog.rules.fields import NO_SAVED_ATTACK, PARTY, FormField, Kind, Word, fields_of
from wyrdlog.wording import quoted


def spell(version: Version, *states: State, history: History | None = None) -> str:
    """A version's command as a line. Names come from the first of these states that has them, or else the history."""
    if not version.command:  # the players' filter has withheld it
        return verb_of(version.verb)
    parts = command_codec.parts_of(command := command_codec.load(version.verb, version.command))
    ids = command.named(Kind.NAMES, Kind.NAME, Kind.SOURCE, Kind.RENAMING)
    names = {who.id: who.name for state in reversed(states) for who in state.characters.among(ids)} | {PARTY: PARTY}
    for id in command.named(Kind.NAMES, Kind.NAME) - names.keys():
        if history and (joined := joined_event(history, id)):
            names[id] = joined.name
    words = dict(field for part in parts for field in _fields(part, names))
    verb = parts[0].verb()
    if parts[0].is_an_attack:  # `hit TARGET AMOUNT --from NAME` was typed as an attack
        verb, (_, attacker), (target, amount) = "attack", words.pop("--from"), (words.pop(at) for at in (0, 1))
        words = {0: [attacker, *target], "--damage": ["--damage", *amount], **words}
    if vars(command).get("as_an_attack"):  # a `use` that was typed as one
        verb, words["--with"] = "attack", ["--with", *words.pop(1)]
    elif verb == "attack" and _would_take_a_saved_attack(parts[0], words.keys(), states):
        words["--with"] = ["--with", NO_SAVED_ATTACK]
    return " ".join([verb, *(quoted(word) for group in words.values() for word in group)])


def _would_take_a_saved_attack(attack: Command, given: Collection[object], states: Sequence[State]) -> bool:
    """Whether these options alone would mean something else, because of what the attackers have saved or not."""
    ids = attack.named(Kind.SOURCE if attack.is_an_attack else Kind.NAMES)
    for who in states[0].characters.among(members(states[0], [*ids])) if states else ():
        if not (saved := next(iter(who.attacks.values()), None)):
            if attack.is_an_attack:
                return True
        elif any(one.flag not in given for one in map(flags.option_in, ("--damage", *saved.options)) if one):
            return True
    return False


def _fields(command: Command, names: dict[str, str]) -> Iterator[tuple[object, list[str]]]:
    """The words for each field that is not at its default, under a key that is the same in every game's command."""
    fields = sorted(fields_of(type(command)), key=lambda field: not isinstance(field.spelling, Word))
    for position, field in enumerate(fields):
        value, flag = getattr(command, field.name), values.flag(field)
        if value == field.default:
            continue
        if grammar.is_switch(field):
            yield flag, [flag]
            continue
        if field.spelling.kind is Kind.COMMAND:
            yield position, list(value)
            continue
        is_several = grammar.takes_many(field) and field.spelling.kind is not Kind.NAMES
        texts = [_as_a_value(_word(one, field, names)) for one in (value if is_several else [value])]
        yield flag or position, [word for text in texts for word in (flag, text) if word]


def _as_a_value(text: str) -> str:
    """Pad a value that would pass for an option or for part of a list. The spaces are stripped when it is read."""
    return f" {text} " if text == "--" or text.endswith(",") or flags.option_in(text) else text


def _word(value: Any, field: FormField, names: dict[str, str]) -> str:
    match field.spelling.kind:
        case Kind.NAMES:
            return ",".join(names.get(id, "someone") for id in value)
        case Kind.NAME:
            return names.get(value, "someone")
        case Kind.SOURCE:
            return str(names.get(value.id, value.name))
        case Kind.ITEM:
            return str(value.name)
        case Kind.SETTING:
            return "".join(value)
        case Kind.RENAMING:
            return f"{names.get(value.id, 'someone')}={value.name}"
        case Kind.TOTAL:
            return f"{','.join(names.get(id, 'someone') for id in value.ids)}={value.total}"
        case Kind.DURATION:
            words = [word for word, meaning in field.spelling.words.items() if meaning == value]
            return words[0] if words else str(value).replace(" ", "").replace(",", "")
    return str(value)
