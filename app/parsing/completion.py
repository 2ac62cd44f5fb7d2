"""What could be typed next, for the shell and for bash, zsh and fish."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from wyrdlog.app.catalogue import all_verbs
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import grammar, values
from wyrdlog.app.parsing.actions.reading import book_of
from wyrdlog.app.parsing.forms import Rolling, Signed, commands_for, games_in, request_type, usual_spelling
from wyrdlog.app.parsing.game_files import game_words
from wyrdlog.games import registry
from wyrdlog.projections.character import Character
from wyrdlog.projections.names import plain
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import members
from wyrdlog.rules.common.effects.modifiers import changeable
from wyrdlog.rules.common.foes import books_in
from wyrdlog.rules.common.house import house_rules
from wyrdlog.rules.fields import PARTY, Form, FormField, Kind, Option, Word
from wyrdlog.rules.game import mechanics_of


class Offer(NamedTuple):
    word: str
    help: str = ""


FILES = Offer("")
"""The offer that means "any file". Each interface lists files in its own way."""


def complete(client: Client, words: Sequence[str], typed: str) -> list[Offer]:
    """The offers that begin with what is typed of the word after `words`."""
    state = State(game=registry.default())
    with suppress(Refusal):
        if words:
            state = client.campaign.view(for_players=True).state() if "--players" in words else client.campaign.state
    offers = dict.fromkeys(offer for offer in _offers(state, list(words), typed) if offer.word.isprintable())
    return [offer for offer in offers if offer is FILES or plain(offer.word).startswith(plain(typed))]


def _offers(state: State, words: list[str], typed: str) -> Iterator[Offer]:
    if not words or words == ["help"]:
        yield from (Offer(name, verb.summary) for name, verb in all_verbs().items())
        return
    verb, *rest = words
    if (verb := usual_spelling(verb, games_in(state))) not in all_verbs():
        return
    forms = _forms(verb, state, ())
    flags = grammar.options_by_flag(forms)
    positional = [
        word
        for before, word in zip(words, rest, strict=False)
        if not word.startswith("-") and (before not in flags or grammar.is_switch(flags[before]))
    ]
    named = _named(state, positional[:1])
    if named:
        forms = _forms(verb, state, named)
        flags = grammar.options_by_flag(forms)

    if verb in ("use", "react", "learn") and words[-1] not in flags and not typed.startswith("-"):
        yield from map(Offer, _of_an_action(verb, state, named, positional, typed))
    elif words[-1] in flags and not grammar.is_switch(flags[words[-1]]):
        yield from _values(flags[words[-1]], verb, state, named, typed)
    elif typed.startswith("-"):
        yield from (
            Offer(flag, field.spelling.help) for flag, field in flags.items() if isinstance(field.spelling, Option)
        )
    else:
        for fields in map(grammar.words_of, forms):
            if fields and fields[-1].spelling.metavar == "COMMAND" and positional:
                yield from _offers(state, rest[1:], typed)
            elif len(positional) < len(fields) or (fields and grammar.takes_many(fields[-1])):
                yield from _values(fields[min(len(positional), len(fields) - 1)], verb, state, named, typed)


def _of_an_action(verb: str, state: State, named: list[Character], positional: list[str], typed: str) -> list[str]:
    """Names and actions. Those in the book are offered only once something is typed, since there are so many."""
    names = [typed[: typed.rfind(",") + 1] + who.name for who in state.characters.values()]
    user = named[0] if named else state.acting if verb == "use" else None
    if len(positional) > bool(named) or not user:
        return [] if verb == "learn" and positional else names
    in_the_book = [name for name, _ in book_of(user)] if typed else []
    return [*user.actions, *in_the_book, *([] if named else names)]


def _forms(verb: str, state: State, named: Sequence[Character]) -> list[type[Form]]:
    if request := request_type(verb):
        return [request]
    commands = commands_for(verb, [who.game for who in named] or games_in(state))
    return [*commands, Rolling if any(command.rolls for command in commands) else Signed]


def _named(state: State, words: list[str]) -> list[Character]:
    with suppress(Refusal):
        return [state.characters[id] for word in words for id in members(state, values.names(word, state))]
    return []


def _values(field: FormField, verb: str, state: State, named: list[Character], typed: str) -> Iterable[Offer]:
    kind, names = field.spelling.kind, [who.name for who in state.characters.values()]
    facts = [who.facts(state.rules) for who in named]
    words: Iterable[str]
    if kind is Kind.PATH:
        return [FILES]
    if field.spelling.metavar == "GAME":
        known = [word for word in game_words(state) if word.startswith(plain(typed))]
        return map(Offer, known) if known and verb != "reload" else [FILES]
    if verb == "summon":
        words = [name for book in books_in(state).values() for name in book.foes()] if typed else []
    elif verb == "trace" and field.name == "thing":
        from wyrdlog.app.parsing.things import worth_offering  # which loads all that tells an entry

        words = [thing.name for thing in worth_offering(state.characters.having(lambda who: not who.npc), state.rules)]
    elif verb == "games":
        words = registry.shipped()
    elif kind is Kind.NAMES:
        chosen = typed[: typed.rfind(",") + 1]
        words = [chosen + name for name in (*names, PARTY)]
    elif kind in (Kind.NAME, Kind.SOURCE, Kind.ANYONE):
        words = names
    elif kind is Kind.ITEM:
        words = [name for sheet in facts for name in sheet["items"]]
    elif kind is Kind.SETTING and verb in ("rule", "init"):
        words = [f"{key}={value}" for key, rule in house_rules().items() for value in rule.values]
    elif kind is Kind.SETTING and verb == "effect":
        words = [f"{what}+=" for who in named for what in changeable(who, state.rules)]
    elif values.flag(field) == "--plus":
        rollers = state.characters.values() if state.fight else named  # the name may be the target's
        words = dict.fromkeys(one.title for who in rollers for one in who.effects_in_force() if one.optional)
    elif kind is Kind.SETTING:
        words = [f"{number}=" for who in named for number in (*who.numbers(), "name", "player", "status")]
    elif field.spelling.metavar == "ASPECT":
        words = [aspect for who in named for aspect in who.aspects]
    elif values.flag(field) == "--with":
        words = [name for who in named for name in who.attacks]
    elif verb == "cure" and named:
        words = [name for sheet in facts for name in (*sheet.get("conditions", ()), *sheet["effects"])]
    elif isinstance(field.spelling, Word) and field.spelling.offers:
        words = [word for who in named if mechanics_of(who).command(verb) for word in field.spelling.offers(who)]
    else:
        words = values.choices(field)
    return map(Offer, words)
