"""The line that was most likely meant, when words are left over or out of order. It is offered, and never played."""

from collections.abc import Iterable, Mapping, Sequence

from wyrdlog.app.parsing import values
from wyrdlog.refusal import Refusal
from wyrdlog.rules.fields import FormField, Kind
from wyrdlog.wording import quoted


def line_of(verb: str, words: Iterable[str], options: Mapping[str, Sequence[str]]) -> str:
    """A line as it must be typed. A switch has the empty value."""
    parts = [verb, *map(quoted, words)]
    for flag, texts in options.items():
        parts += [f"{flag}{'=' if text.startswith('-') else ' '}{quoted(text)}" if text else flag for text in texts]
    return " ".join(parts)


def put_right(typed: Sequence[str], fields: Sequence[FormField], options: Mapping[str, FormField]) -> list[str]:
    """More words than `fields` take, with the options or the quotes that they lack; or nothing, if that is unclear."""
    kept, strays = list(typed[: len(fields)]), typed[len(fields) :]
    named = [_as_an_option(word.lower(), options) for word in strays]
    if all(named):
        return [*kept, *(word for option in named for word in option)]
    last = fields[-1].spelling if fields else None
    if last and last.kind is Kind.ENTRY and "--why" in options and not strays[0].isdecimal():
        return [*kept, "--why", " ".join(strays)]
    if last and last.metavar == "ITEM":
        name, count = [kept.pop(), *strays], list[str]()
        if "--count" in options and (name[0].isdecimal() or name[-1].isdecimal()):
            count = ["--count", name.pop(0 if name[0].isdecimal() else -1)]
        return [*kept, " ".join(name), *count]
    return []


def _as_an_option(word: str, options: Mapping[str, FormField]) -> list[str]:
    """`--type fire` for `fire`, or `--half` for `half`.

    A word that several options take belongs to the one with the whole scale, if the others borrow only part of it.
    """
    if (switch := options.get(f"--{word}")) and switch.type is bool:
        return [f"--{word}"]
    scales = {flag: set(values.choices(field)) for flag, field in options.items() if word in values.choices(field)}
    whole = [flag for flag, scale in scales.items() if all(other <= scale for other in scales.values())]
    return [whole[0], word] if len(whole) == 1 else []


def with_the_amount_last(typed: Sequence[str], fields: Sequence[FormField]) -> list[str]:
    """`Cora gp 50`, for `Cora 50 gp`; or nothing, if an amount does not stand where a thing belongs."""
    at = len(fields) - 2
    if at < 0 or len(typed) < len(fields) or fields[at].spelling.metavar != "THING":
        return []
    amount, thing = typed[at], " ".join(typed[at + 1 :])
    is_swapped = fields[-1].spelling.kind is Kind.AMOUNT and _is_an_amount(amount) and not _is_an_amount(thing)
    return [*typed[:at], thing, amount] if is_swapped and thing[:1].isalpha() else []


def _is_an_amount(text: str) -> bool:
    try:
        values.amount(text)
    except Refusal:
        return False
    return True
