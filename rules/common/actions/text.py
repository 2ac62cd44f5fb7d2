"""An action's lines in plain words, for a sheet: `attack --bonus 4 --damage 1d4 --type fire` is `+4, 1d4 fire`.

It reads only the words, so it serves every game. An option that it does not know is given by its own name.
"""

import re
from collections.abc import Sequence

from wyrdlog.ledger.events.actions import SavedAttack
from wyrdlog.ledger.events.effects import Modifier
from wyrdlog.rules.common.effects.change_text import ROLLED, WORDS, changes_in_words

Options = dict[str, str]

LEADS = {"then": "then ", "else": "otherwise ", "self": "on themselves, ", "always": "always "}
VERBS = {
    "hit": "deals {}",
    "heal": "heals {}",
    "temp": "gives {} temporary hit points",
    "afflict": "{}",
    "cure": "ends {}",
    "use": "{}",
    "cast": "{}",
    "kill": "kills",
    "revive": "revives",
    "wither": "drains {}",
    "gain": "gains {}",
    "spend": "spends {}",
    "roll": "rolls {}",
}
OPTIONS = {
    "bonus": "{} to the roll",
    "half": "half on a success",
    "ends-before": "until {} next turn starts",
    "ends-after": "until {} next turn ends",
    "concentration": "with concentration",
    "save": "until they save ({})",
    "uses": "for {} of their rolls",
    "optional": "when asked for",
    "each-turn": "{} each turn",
    "advantage": "with {} advantage",
    "disadvantage": "with {} disadvantage",
    "vs": "against {}",
    "level": "at level {}",
    "free": "at no cost",
    "choose": "as {}",
    "cause": "by {}",
    "ability": "from {}",
    "attribute": "of {}",
    "pool": "of {}",
    "might": "Might {}",
    "pierce": "piercing {} armour",
    "bypass": "past armour",
    "knock-out": "to knock out",
    "off": "ended",
}
NOTED = {
    "--again --choose": "use it again and choose",
    "with --again": "using it again",
    "--again": "use it again",
    "add --critical": "a critical hit",
    "add --damage": "make it",
    "--free": "at no cost",
    "--amount": "with the amount",
    "--type": "one being given",
}
"""How a note of what is left to the table says an option. Any other is said by its bare name."""
_AN_OPTION = r"(?<!\S)--[a-z][a-z-]*|(?<=\()--[a-z]+"
WHOSE = {"self": "the user's", "target": "the target's"}


def attack_in_words(attack: SavedAttack) -> str:
    """A saved attack, such as `Dagger +4, 1d4+2 piercing`."""
    name = attack.name[:1].upper() + attack.name[1:]
    return _attack(name, {"damage": attack.damage} | _words_and_options(attack.options)[1])


def note_in_words(note: str) -> str:
    """What an action leaves to the table, for those who type nothing: `--ranged if afar` is `ranged if afar`."""
    said = re.sub("|".join([*NOTED, _AN_OPTION]), lambda found: NOTED.get(found[0], found[0].removeprefix("--")), note)
    return said.replace("`", "")


def options_in(note: str) -> list[str]:
    return list(dict.fromkeys(re.findall(_AN_OPTION, note)))


def line_in_words(line: Sequence[str]) -> str:
    """One line of an action, such as `then Str save against 12`."""
    first, *rest = line or [""]
    first = first.lower()
    if first in LEADS and rest:
        return LEADS[first] + line_in_words(rest)
    if times := re.fullmatch("(.*[0-9}])[x\N{MULTIPLICATION SIGN}]", first):
        return line_in_words(rest) + {"1": "", "2": " twice"}.get(times[1], f" {times[1]} times")
    words, options = _words_and_options(rest)
    if first == "attack":
        return _attack("attack", options)
    what = " ".join(words)
    if first in ("save", "check"):
        target = f"against {options.pop('vs')}" if "vs" in options else ""
        opening = f"{what.title()} {first} {target}"
    elif first == "effect":
        opening = _effect(words)
    else:
        opening = VERBS.get(first, f"{first} {{}}").format(_damage(what, options) if first == "hit" else what)
    return _joined(opening, *_terms(options))


def _words_and_options(words: Sequence[str]) -> tuple[list[str], Options]:
    """The words before the first option, and each option's value by its bare name."""
    plain: list[str] = []
    options: dict[str, list[str]] = {}
    latest = plain
    for word in words:
        if word.startswith("--"):
            name, _, word = word[2:].partition("=")
            latest = options.setdefault(name, [])
        latest.append(word)
    return plain, {name: " ".join(value).strip() for name, value in options.items()}


def _attack(name: str, options: Options) -> str:
    bonus = _signed(options.pop("bonus")) if "bonus" in options else ""
    figures = _joined(bonus, _damage(options.pop("damage", ""), options))
    return _joined(f"{name} {figures}", *_terms(options))


def _damage(amount: str, options: Options) -> str:
    """An amount with its types, as in `2d6 cold + 1d6 fire`. It takes `type` out of the options."""
    labelled = re.sub(r"\[(\w+)\](\+?)", lambda part: f" {part[1]}{part[2] and ' + '}", amount)
    return f"{labelled} {options.pop('type', '')}".strip()


def _effect(words: Sequence[str]) -> str:
    title, modifiers = [], []
    for word in words:
        if change := re.fullmatch(r"(\w+)\.?([^=]*?)([-+]?=)(.+)", word):
            on, only, operator, value = change.groups()
            on, only = (on, only) if on in ROLLED or on in WORDS else ("number", on)
            modifiers.append(Modifier(on, only, operator, value))  # type: ignore[arg-type]
        else:
            title.append(word)
    return " ".join(title) + (f" ({changes_in_words(modifiers)})" if modifiers else "")


def _terms(options: Options) -> list[str]:
    """The options that are left, each in words."""
    damage = _damage(options.pop("damage", ""), options)
    if options.get("save"):
        options["save"] = options["save"].title() + (f" against {options.pop('vs')}" if "vs" in options else "")
    return [damage, *(_term(name, value) for name, value in options.items())]


def _term(name: str, value: str) -> str:
    if name == "each-turn":
        value = line_in_words(value.split())
    elif name == "bonus":
        value = _signed(value)
    elif name.startswith("ends-"):
        value = WHOSE.get(value, f"{value}'s")
    return OPTIONS[name].format(value) if name in OPTIONS else f"{name.replace('-', ' ')} {value}"


def _signed(bonus: str) -> str:
    return bonus if bonus.startswith(("+", "-")) else f"+{bonus}"


def _joined(*parts: str) -> str:
    return ", ".join(" ".join(part.split()) for part in parts if part)
