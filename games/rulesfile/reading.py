"""Reads a rules file's text into its rules, or refuses it with the number of the faulty line."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, get_args
from unicodedata import normalize

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from wyrdlog.gamekit import Refusal, RulesFile, registry
from wyrdlog.games.rulesfile.rulebook import Part, Rulebook
from wyrdlog.games.rulesfile.soundness import Mistake, Path, check, choices_hint

MOST_CHARACTERS = 20_000
MOST_LINES = 400
MOST_LEVELS = 12
"""The limit on tables and lists inside one another. Each part of a dotted key is a level."""
EXPECTED = {
    "int_type": "a whole number, with no quotes",
    "string_type": 'text, in "quotes"',
    "bool_type": "true or false, with no quotes",
    "list_type": "a list, in [brackets]",
    "dict_type": "a table, such as { hp = 1 }",
    "model_type": "a table: keys and values in { braces }, or under one [heading]",
}

_KEY_PART = re.compile(r"""[\w-]+|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?""")
_LONG_TEXT = r'"""(?:\\[\s\S]|[^\\])*?(?:"{3,5}|\\?\Z)' r"|'''[\s\S]*?(?:'{3,5}|\Z)"
_KEYS = re.compile(rf"#.*|{_LONG_TEXT}|(?P<key>(?:{_KEY_PART.pattern})(?:[ \t]*\.[ \t]*(?:{_KEY_PART.pattern}))*+)")
"""Finds dotted keys, and passes over comments and text."""


def read(text: str, file_name: str) -> RulesFile:
    lines = re.split(r"\r\n|\r|\n", normalize("NFC", text).rstrip())
    if len(text) > MOST_CHARACTERS or len(lines) > MOST_LINES:
        raise Refusal(
            f"{file_name} is too long for a rules file.",
            f"One may have {MOST_LINES} lines and {MOST_CHARACTERS:,} characters.",
        )
    try:
        book = _validated(_parsed(lines, file_name), file_name)
    except Mistake as mistake:
        cause = f"{file_name}, line {_line_of(mistake.path, lines)}: {mistake.cause}"
        raise Refusal(cause, mistake.advice, next=mistake.next) from None
    rules = book.model_dump_json(by_alias=True, exclude_defaults=True)
    return RulesFile(f"{registry.interpreter()}:{book.name}", rules)


def _parsed(lines: list[str], file_name: str) -> dict[str, Any]:
    text = "\n".join(lines)
    for token in _KEYS.finditer(text):  # tomllib's time and memory grow with the square of a key's parts
        if len(_KEY_PART.findall(token["key"] or "")) > MOST_LEVELS:
            raise _too_deep(file_name, text.count("\n", 0, token.start()) + 1)
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).partition(" (at ")
        number = int(found[1]) if (found := re.match(r"line (\d+)", where)) else len(lines)
        hint = 'Write key = value, with text in "quotes", and give each key once.'
        if re.search("[\u2018\u2019\u201c\u201d]", lines[number - 1]):
            hint = 'It has curly quotes. Type straight ones (") in a plain text editor.'
        elif re.search("[\xa0\u200b\u202f\ufeff]", lines[number - 1]):
            hint = "It has a no-break or invisible space. Type the line again in a plain text editor."
        raise Refusal(f"{file_name}, line {number}: this is not TOML ({cause}).", hint) from None
    except (RecursionError, ValueError):
        raise Refusal(f"{file_name} has a value that is too long or too deeply nested.", "Simplify it.") from None
    if path := next(_paths_too_deep(data), None):
        raise _too_deep(file_name, _line_of(path, lines))
    return data


def _paths_too_deep(value: object, path: Path = ()) -> Iterator[Path]:
    if len(path) > MOST_LEVELS:
        yield path
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _paths_too_deep(inner, (*path, key))


def _too_deep(file_name: str, line: int) -> Refusal:
    return Refusal(
        f"{file_name}, line {line}: this is too deeply nested.",
        f"A rules file may have {MOST_LEVELS} levels of dotted keys, {{ braces }} and [brackets] together.",
    )


def _validated(data: dict[str, Any], file_name: str) -> Rulebook:
    try:
        book = Rulebook.model_validate(data)
    except ValidationError as error:  # a misspelt key is also a missing one, and the spelling is what to tell
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        with suppress(LookupError, StopIteration):  # a minor release of pydantic may change `ctx` and `loc`
            raise _explained(fault) from None
        where = ".".join(map(str, fault["loc"]))
        raise Refusal(f"{file_name}, at `{where}`: {fault['msg']}.", "Put that right, and load it again.") from None
    check(book)
    return book


def _explained(fault: ErrorDetails) -> Mistake:
    path, kind = fault["loc"], fault["type"]
    key = next(str(part) for part in reversed(path) if isinstance(part, str))
    if kind == "extra_forbidden":
        return Mistake(path, f"there is no key '{key}' here.", choices_hint(key, _keys_at(path[:-1])))
    if kind == "missing":
        whole = f"`{'.'.join(map(str, path[:-1]))}`" if path[:-1] else "the file"
        return Mistake(path, f"{whole} has no `{key}`.", "Add it. `$next` has files to start from.", "games")
    if "at_least" in path:
        return Mistake(path, "`at_least` cannot be that.", 'Give a number from 1 up, or "half".')
    if kind == "literal_error":
        words = re.findall("'(.+?)'", fault["ctx"]["expected"])
        return Mistake(path, f"`{key}` cannot be '{fault['input']}'.", choices_hint(str(fault["input"]), words))
    if kind == "value_error":
        return Mistake(path, *fault["ctx"]["error"].args)  # each validator gives a cause and a hint
    hint = f"It must be {EXPECTED[kind]}." if kind in EXPECTED else f"{fault['msg'].replace('Input', 'It')}."
    return Mistake(path, f"`{key}` cannot be that.", hint)


def _keys_at(path: Path) -> list[str]:
    """The keys that the table at this path may have."""
    fields = _fields_in(Rulebook)
    steps = iter(path)
    for step in steps:
        annotation = fields[str(step)]
        if getattr(annotation, "__origin__", None) is dict:
            next(steps)  # a name of the GM's own
        fields = _fields_in(annotation)
    return list(fields)


def _fields_in(annotation: Any) -> dict[str, Any]:
    kinds = (annotation, *get_args(annotation))
    part = next(kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Part))
    part.model_rebuild()
    return {field.alias or name: field.annotation for name, field in part.model_fields.items()}


def _line_of(path: Path, lines: list[str]) -> int:
    """The line on which a path appears. tomllib keeps no positions, so this parses longer and longer prefixes."""
    best, deepest, start = 1, 0, 1
    for end in range(1, len(lines) + 1):
        with suppress(tomllib.TOMLDecodeError):
            if (depth := _depth(tomllib.loads("\n".join(lines[:end])), path)) > deepest:
                best, deepest = start, depth
            start = end + 1
    return best


def _depth(data: Any, path: Path) -> int:
    if path and isinstance(data, dict) and path[0] in data:
        return 1 + _depth(data[path[0]], path[1:])
    return 0
