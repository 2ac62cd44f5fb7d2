"""An effect's changes in words, such as `+1d4 to attacks and saves`."""

from collections.abc import Iterable

from wyrdlog.ledger.events.effects import Modifier
from wyrdlog.wording import listed, number_in_words

ROLLED = {"attack": "attacks", "check": "checks", "save": "saves", "attacked": "attacks on them", "damage": "damage"}
WORDS = {
    "resist": "resists",
    "immune": "immune to",
    "vulnerable": "vulnerable to",
    "halves": "halves the next",
    "loses": "loses their next",
    "passes": "makes good their next failed",
    "parries": "parries the next hit by",
    "evades": "takes half damage or none on a save of",
}


def changes_in_words(modifiers: Iterable[Modifier]) -> str:
    alike: dict[str, list[str]] = {}
    for modifier in modifiers:
        how, what = _in_words(modifier)
        alike.setdefault(how, []).append(what)
    return ", ".join(f"{how} {listed(whats)}".strip() for how, whats in alike.items())


def _in_words(modifier: Modifier) -> tuple[str, str]:
    on, only, operator, value = modifier
    if on in ROLLED:
        rolls = f"{only.replace('-', ' ').replace('_', ' ').title()} {ROLLED[on]}".strip()
        return f"{value.replace('-', ' ')} on" if operator == "=" else f"{operator[0]}{value} to", rolls
    if only and value.endswith("+"):
        return f"{number_in_words(only)} at least {value[:-1]}", ""
    if only:
        return f"{number_in_words(only)} {f'set to {value}' if operator == '=' else operator[0] + value}", ""
    return f"{WORDS.get(on, f'{on}:')} {listed(value.split(','))}", ""
