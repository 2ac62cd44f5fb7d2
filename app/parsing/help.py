"""Each verb's help, made from its forms. The command reference is made from them too."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from inspect import cleandoc
from typing import NamedTuple

from wyrdlog.app.catalogue import all_verbs, groups_for
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import grammar, values
from wyrdlog.app.parsing.forms import (
    Rolling,
    Signed,
    commands_for,
    game_title,
    games_in,
    refuse_if_unknown,
    request_type,
    usual_spelling,
)
from wyrdlog.app.parsing.game_files import game_words
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line
from wyrdlog.games import registry
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.fields import Form, FormField, Option
from wyrdlog.rules.game import working_games


class Section(NamedTuple):
    """The help for one form of a verb."""

    game: str
    usage: str
    description: str
    options: list[tuple[str, str]]
    examples: list[str]


def sections(verb: str, games: Iterable[str] | None = None) -> Iterator[Section]:
    if request := request_type(verb):
        yield _section(verb, "", request)
        return
    for command in commands_for(verb, games):
        yield _section(verb, game_title(command), command, Rolling if command.rolls else Signed)


def _section(verb: str, game: str, form: type[Form], *extras: type[Form]) -> Section:
    description, _, examples = cleandoc(form.__doc__ or "").partition("\n\n")
    options = [_option(field) for part in (form, *extras) for field in grammar.options_of(part)]
    options.sort(key=lambda option: option[0].split()[0] in ("--why", "--by", "--players"))
    return Section(game, grammar.usage(verb, form), " ".join(description.split()), options, examples.splitlines())


def _option(field: FormField) -> tuple[str, str]:
    assert isinstance(field.spelling, Option)
    text, choices = field.spelling.help, list(values.choices(field))
    if field.spelling.metavar == "GAME":
        choices = [*game_words(State()), "or FILE.toml"]
    if choices and field.spelling.metavar in ("GAME", "KIND", "ATTRIBUTE"):
        text = f"{text.removesuffix('.')}: {', '.join(choices)}."
    if not field.is_required and field.default:
        text += f" Default: {field.default}."
    return f"{values.flag(field)} {field.spelling.metavar}".strip(), text


def games_played(client: Client) -> list[str]:
    """The games that the campaign plays. With no ledger, or a bad one, there are none."""
    with suppress(Refusal, OSError):
        return games_in(client.campaign.state)
    return []


def help_for(verb: str, client: Client) -> Reply:
    played = games_played(client)
    lines = list(_all(played) if verb in ("help", "--help", "-h") else _one(usual_spelling(verb), played))
    return Reply.of({"help": "\n".join(line.lead + line.text for line in lines)}, *lines)


def _all(played: list[str]) -> Iterator[Line]:
    groups = groups_for(played)
    width = max(map(len, groups)) + 2
    for purpose, verbs in groups.items():
        yield Line(", ".join(verbs), lead=purpose.ljust(width))
    yield Line("`help VERB` explains one, with examples.", "faint")


def _sample_lines(verb: str, played: list[str]) -> list[str]:
    """The first and last lines with this verb in the sample party of each game that is played."""
    scripts = filter(None, (registry.samples().get(registry.word_for(game)) for game in played))
    found = ([line for line in path.read_text("utf-8").splitlines() if line.startswith(f"{verb} ")] for path in scripts)
    return [f"wyrdlog {line}" for lines in found for line in dict.fromkeys([*lines[:1], *lines[-1:]])]


def _one(verb: str, played: list[str]) -> Iterator[Line]:
    """One verb's help: in full for the games that are played here, and in a line for each other game."""
    refuse_if_unknown(verb)
    yield Line(f"{all_verbs()[verb].summary}.", "title")
    every = list(sections(verb))
    ours = list(sections(verb, working_games(played))) or every
    for game, usage, description, options, examples in ours:
        yield Line()
        yield Line(f"wyrdlog {usage} [OPTIONS]", "title", f"{game or 'Usage'}: ")
        yield Line(description, lead="  ")
        yield Line()
        width = max((len(flag) for flag, _ in options), default=0)
        yield from (Line(text, lead=f"  {flag:{width}}  ") for flag, text in options)
        if options:
            yield Line()
        if verb == "add" and (own := _sample_lines(verb, played)):  # the numbers of a sheet differ from game to game
            examples = [*own, *(example for example in examples if "=" not in example)]
        yield from (Line(example, lead="  Example: ") for example in examples)
    if others := [section for section in every if section not in ours]:
        yield Line()
        yield from (Line(f"wyrdlog {other.usage}", "faint", f"{other.game or 'Other games'}: ") for other in others)
