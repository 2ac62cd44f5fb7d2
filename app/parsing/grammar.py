"""From a verb's words to its forms, by what their fields declare."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar, get_origin

from pydantic import TypeAdapter, ValidationError

from wyrdlog.app.parsing import flags, guesses, strays, values
from wyrdlog.app.parsing.forms import Signed
from wyrdlog.ledger.notation import ADVANTAGE
from wyrdlog.projections.names import suggestion
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage
from wyrdlog.rules.command import Command
from wyrdlog.rules.fields import Form, FormField, Kind, Word, fields_of
from wyrdlog.wording import listed, quoted

F = TypeVar("F", bound=Form)
Forms = tuple[type[Form], ...]

OPTIONS_HINTED = 7
SEE_HELP = "See `$next`."
GLOBAL_OPTIONS = ("--ledger", "--campaign")
_BROKEN_LIMITS = {
    "greater_than_equal": ("minimum", "should be greater than or equal to {}"),
    "less_than_equal": ("maximum", "should be less than or equal to {}"),
    "string_too_long": ("maxLength", "should have at most {} characters"),
}


class UnknownOption(BadUsage):
    def __init__(self, verb: str, flag: str, known: Sequence[str]) -> None:
        meant = guesses.OPTIONS.get(flag)
        hint = f"Did you mean {meant}?" if meant in known else suggestion(flag, known)
        next = "" if hint else f"{verb} --help"
        if flag in GLOBAL_OPTIONS:
            hint, next = "Put it before the verb: $next", f"{flag} ... {verb}"
        super().__init__(f"`{verb}` has no option {flag}.", hint or SEE_HELP, next=next)
        self.flag = flag


class Sorted(NamedTuple):
    """Words sorted into options and the rest, but not yet understood."""

    options: dict[str, list[str]]
    positional: list[str]
    as_typed: list[str]


def options_of(form: type[Form]) -> list[FormField]:
    return [field for field in fields_of(form) if values.flag(field)]


def words_of(form: type[Form]) -> list[FormField]:
    return [field for field in fields_of(form) if isinstance(field.spelling, Word)]


def is_switch(field: FormField) -> bool:
    return field.type is bool


def takes_many(field: FormField) -> bool:
    if field.spelling.kind is Kind.NAMES:
        return field.spelling.metavar.endswith("...")
    return get_origin(field.type) is tuple


def options_by_flag(forms: Sequence[type[Form]]) -> dict[str, FormField]:
    return {values.flag(field): field for form in forms for field in options_of(form)}


@cache
def _vocabulary(forms: Forms) -> tuple[dict[str, FormField], set[Kind]]:
    return options_by_flag(forms), {field.spelling.kind for form in forms for field in fields_of(form)}


def sort(verb: str, words: Sequence[str], forms: Forms) -> Sorted:
    """Sort words into options and the rest. An unknown option is refused: as text, `--secrte` would be published."""
    known, kinds = _vocabulary(forms)
    found = Sorted({}, [], _joined(words, Kind.DURATION in kinds))
    rest = iter(found.as_typed)
    for word in rest:
        option = flags.option_in(word)
        if word == "--":
            found.positional.extend(rest)
        elif option and option.flag in known:
            found.options.setdefault(option.flag, []).append(_value(verb, option, rest, known))
        elif "--plus" in known and flags.asks_for_an_effect(word):
            found.options.setdefault("--plus", []).append(word[1:])
        elif option and Kind.COMMAND not in kinds:
            raise UnknownOption(verb, option.flag, list(known))
        else:
            found.positional.append(word)
    return found


def _value(verb: str, option: flags.Given, rest: Iterator[str], known: Mapping[str, FormField]) -> str:
    hint, help = "", f"{verb} --help"
    if is_switch(known[option.flag]):
        if option.value is not None:
            raise BadUsage(f"Option '{option.flag}' does not take a value.", SEE_HELP, next=help)
        return ""
    if option.value is not None:
        return option.value
    value = next(rest, None)
    if value is None or flags.option_in(value):
        if words := values.choices(known[option.flag]):
            hint = f"Give one, such as {listed(words, 'or', 20)}."
        elif value:
            hint = f"If {value} is meant as its value, write {option.flag}={quoted(value)}."
        raise BadUsage(f"Option '{option.flag}' requires an argument.", hint or SEE_HELP, next="" if hint else help)
    return value


def _joined(words: Sequence[str], has_duration: bool) -> list[str]:
    """Join the words that make one value: `Mira, Bo`, or `3 hours`, or `3 hours 20 minutes`."""
    joined: list[str] = []
    for word in words:
        last = joined[-1] if joined else ""
        is_unit = has_duration and word.lower() in values.UNITS and re.fullmatch(values.NUMBER, last)
        if is_unit or (last.endswith(",") and "=" not in last and word != "--" and not flags.option_in(word)):
            joined[-1] += f" {word}"
        else:
            joined.append(word)
        if has_duration and len(joined) > 1 and all(map(values.spans, joined[-2:])):
            joined[-2:] = [" ".join(joined[-2:])]
    return joined


def fill(
    verb: str,
    words: Sorted,
    form: type[F],
    state: State,
    name_history: values.NameHistory = values.no_one,
    known: Mapping[str, Any] | None = None,
) -> F:
    """Fill in a form from sorted words. With `known` fields, only the options are read, and they add to those."""
    fields, living_first = dict(known or {}), not getattr(form, "takes_the_dead", False)
    given = [] if known is not None else _positional_fields(verb, words, form)
    given += [
        (field, words.options[flag]) for field in fields_of(form) if (flag := values.flag(field)) in words.options
    ]
    for field, texts in given:
        if is_switch(field):
            fields[field.name] = True
        elif takes_many(field):
            read = [values.read(text, field, state, name_history, fields, living_first) for text in texts]
            fields[field.name] = sum(read, ()) if field.spelling.kind is Kind.NAMES else tuple(read)
        elif len(set(texts)) > 1:
            raise BadUsage(f"{values.label(field)} is given twice.", "Give it once.")
        else:
            fields[field.name] = values.read(texts[0], field, state, name_history, fields, living_first)
    try:
        return form.as_typed(fields)
    except ValidationError:
        hint = f"Write: $next{_example_of_a_file(form, fields)}"
        raise BadUsage(f"{_why_not(verb, form, fields)}.", hint, next=usage(verb, form)) from None


def _example_of_a_file(form: type[Form], given: Mapping[str, Any]) -> str:
    """The first example from a verb's help, if it lacks a file: `FILE` alone does not say what to call one."""
    lacks_one = any(field.spelling.kind is Kind.PATH and field.name not in given for field in words_of(form))
    example = re.search(r"^ *(wyrdlog .+)", form.__doc__ or "", re.MULTILINE)
    return f", as in `{example[1]}`." if lacks_one and example else ""


def _why_not(verb: str, form: type[Form], given: dict[str, Any]) -> str:
    for field in fields_of(form):
        if field.name not in given and field.is_required:
            return f"`{verb}` needs {values.label(field)}"
        if field.name in given and (fault := _fault_in(given[field.name], field)):
            return f"{values.label(field)} {fault}"
    return f"`{verb}` cannot take those words"


def _fault_in(value: object, field: FormField) -> str:
    """What is wrong with a field's value, in words to follow its name, or nothing.

    Of a pydantic error only the `type` is stable, so the limit is read from the field's schema.
    """
    adapter = TypeAdapter[Any](field.annotation)
    try:
        adapter.validate_python(value)
    except ValidationError as error:
        fault, schema = error.errors()[0], adapter.json_schema()
        key, words = _BROKEN_LIMITS.get(fault["type"], ("", ""))
        limits = [part[key] for part in (schema, *schema.get("anyOf", ())) if key in part]
        return words.format(limits[0]) if limits else f"cannot be that: {fault['msg']}"
    return ""


def _positional_fields(verb: str, words: Sorted, form: type[Form]) -> list[tuple[FormField, list[Any]]]:
    fields, positional = words_of(form), words.positional
    given = [(field, [word]) for field, word in zip(fields, positional, strict=False)]
    if meant := strays.with_the_amount_last(positional, fields):
        line = strays.line_of(verb, meant, words.options)
        raise BadUsage(f"`{verb}` takes the thing first, and then how much.", "Write: $next", next=line)
    if len(positional) <= len(fields):
        return given
    if fields:
        last, rest = fields[-1], positional[len(fields) - 1 :]
        if takes_many(last):
            return [*given[:-1], (last, rest)]
        if _is_one_value(last.spelling.kind, rest, words.as_typed):
            return [*given[:-1], (last, [" ".join(rest)])]
    cause = f"`{verb}` does not know what to do with '{positional[len(fields)]}'."
    options = options_by_flag([form, Signed] if issubclass(form, Command) else [form])
    if meant := strays.put_right(positional, fields, {flag: options[flag] for flag in options.keys() - words.options}):
        raise BadUsage(cause, "Did you mean `$next`?", next=strays.line_of(verb, meant, words.options))
    # A stray word is most likely an amount or a name that has lost its option.
    likely = sorted(options_of(form), key=lambda field: (field.spelling.kind is Kind.PLAIN, is_switch(field)))
    hinted = dict.fromkeys([*map(values.flag, likely[:OPTIONS_HINTED]), "--why"])
    raise BadUsage(
        cause,
        f'Write: $next. All else needs an option ({", ".join(hinted)}), and a value with spaces needs "quotes".',
        next=usage(verb, form),
    )


def _is_one_value(kind: Kind, rest: list[str], as_typed: list[str]) -> bool:
    """Whether the last words are one value, as text and dice need no quotes. An option cannot part them."""
    if not any(as_typed[i : i + len(rest)] == rest for i in range(len(as_typed))):
        return False
    if kind in (Kind.AMOUNT, Kind.NOTATION):
        later = re.sub(ADVANTAGE, "", " ".join(rest).lower()).partition("[")[0].split()[1:]
        return not any(re.match(r"[^\W\d]{3}", word) for word in later)
    return kind is Kind.PROSE


def parse(verb: str, words: Sequence[str], form: type[F]) -> F:
    """Fill in a form that needs no state, because it names no character by id."""
    return fill(verb, sort(verb, words, (form,)), form, State())


def usage(verb: str, form: type[Form]) -> str:
    parts = [verb]
    for field in words_of(form):
        word = field.spelling.metavar.removesuffix("...")
        word = word if field.is_required else f"[{word}]"
        parts.append(f"{word}..." if takes_many(field) else word)
    parts += [f"{values.flag(field)} {field.spelling.metavar}" for field in options_of(form) if field.is_required]
    return " ".join(parts)
